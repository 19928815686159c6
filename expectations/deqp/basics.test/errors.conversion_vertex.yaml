version: 2
source: c704d43dccfd15ba
script: e2f8dbb55c68c093
profiles:
  default:
    status: pass
    diagnostics:
    - the initialiser must be `float`, not `int`
