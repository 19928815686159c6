version: 2
source: fe5f0ac8537560dd
script: e4fd3f98792283f5
profiles:
  default:
    status: pass
    diagnostics:
    - the compute shader does not declare a workgroup size
