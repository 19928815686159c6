version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - '`Block` is declared with different members'
