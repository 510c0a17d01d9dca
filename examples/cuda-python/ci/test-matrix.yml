# A small stand-in for the project's own file: one row for each kind of toolkit.
linux:
  pull-request:
    - {ARCH: amd64, PY_VER: "3.10", CUDA_VER: 12.9.1}
    - {ARCH: amd64, PY_VER: "3.13", CUDA_VER: 13.0.2}
    - {ARCH: arm64, PY_VER: "3.14", CUDA_VER: 13.4.2}
windows:
  pull-request:
    - {ARCH: amd64, PY_VER: "3.12", CUDA_VER: 12.9.1}
    - {ARCH: amd64, PY_VER: "3.14", CUDA_VER: 13.4.2}
