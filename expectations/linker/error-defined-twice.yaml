version: 2
source: 2f2fda869abac789
script: 5f269818960d6785
profiles:
  default:
    status: pass
    diagnostics:
    - the function `value` is defined twice
