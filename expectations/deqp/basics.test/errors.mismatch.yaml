version: 2
source: c90a5d47574c2e9a
script: 74cac43949799997
profiles:
  default:
    status: pass
    diagnostics:
    - '`crossing` does not match the vertex shader''s output: `vec4` against `vec2`'
