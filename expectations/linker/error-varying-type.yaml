version: 1
profiles:
  default:
    status: pass
    diagnostics:
    - '`shade` does not match the vertex shader''s output: `vec4` against `vec3`'
