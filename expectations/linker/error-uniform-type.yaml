version: 2
source: eb414fe1c27f2afb
script: 5f269818960d6785
profiles:
  default:
    status: pass
    diagnostics:
    - '`value` is declared with different types'
