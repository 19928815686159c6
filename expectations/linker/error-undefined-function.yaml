version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - the function `value` is never defined
