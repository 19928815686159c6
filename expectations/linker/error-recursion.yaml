version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - the function `ping` is recursive
