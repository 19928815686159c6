version: 2
source: 71b181d20d23a07f
script: 5f269818960d6785
profiles:
  default:
    status: pass
    diagnostics:
    - the function `value` is never defined
