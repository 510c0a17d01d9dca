# The map's `lines` take their toolkit and status from here.
schema_version: 2
cuda:
  bindings:
    package_roots:
      cuda_bindings_12: {toolkit_version: "12.9.1", release_status: maintenance}
      cuda_bindings: {toolkit_version: "13.4.2", release_status: current}
