version: 2
source: 54df6ad2f2863bc8
script: 64843e473568f45a
profiles:
  default:
    status: pass
    diagnostics:
    - '`Places` is declared with different types'
