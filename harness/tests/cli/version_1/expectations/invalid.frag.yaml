version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - the initialiser must be `int`, not `float`
