version: 2
source: 670c1ac119a22086
script: 3b68d17b30d57480
profiles:
  default:
    status: pass
    diagnostics:
    - '`Block` is declared with different members'
