version: 2
source: 3bf4dc744bbb6c08
script: f97c76eed8962b3b
profiles:
  default:
    status: pass
    diagnostics:
    - '`value` is declared with different initialisers'
