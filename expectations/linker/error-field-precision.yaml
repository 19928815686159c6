version: 2
source: 7189500164f136a6
script: 098448617d2f722c
profiles:
  default:
    status: pass
    diagnostics:
    - '`light` is declared with different precisions'
