version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - '`value` is declared with different types'
