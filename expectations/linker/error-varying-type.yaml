version: 2
source: e21c8579abc55bea
script: 5f269818960d6785
profiles:
  default:
    status: pass
    diagnostics:
    - '`shade` does not match the vertex shader''s output: `vec4` against `vec3`'
