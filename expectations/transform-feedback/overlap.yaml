version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - '`single` overlaps `pair` at byte 4 of buffer 0'
