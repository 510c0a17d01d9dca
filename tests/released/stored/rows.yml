linux:
  tests:
    - {kit: "1.9", gpu: false, env: {MODE: slow}}
    - {kit: "2.1", gpu: true, name: newest}
