version: 2
source: 693b10412ec206e5
script: 9cd7e8c6e936b80a
profiles:
  default:
    status: pass
    diagnostics:
    - '`single` overlaps `pair` at byte 4 of buffer 0'
