version: 2
source: b9f24277fe5def48
script: e2f8dbb55c68c093
profiles:
  default:
    status: pass
    diagnostics:
    - the initialiser must be `float`, not `int`
