version: 2
source: 71f121a1c8390af2
script: a6378d23dffb0bc0
profiles:
  default:
    status: pass
    diagnostics:
    - '`Block` is declared with different member layouts'
