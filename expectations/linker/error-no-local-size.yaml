version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - the compute shader does not declare a workgroup size
