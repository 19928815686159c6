version: 2
source: 1c132f22153ebf61
script: 5f269818960d6785
profiles:
  default:
    status: pass
    diagnostics:
    - the function `ping` is recursive
