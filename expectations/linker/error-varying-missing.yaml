version: 2
source: 763dbdded5d99209
script: 5f269818960d6785
profiles:
  default:
    status: pass
    diagnostics:
    - '`shade` is not an output of the vertex shader'
