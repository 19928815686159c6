version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - '`shade` is not an output of the vertex shader'
