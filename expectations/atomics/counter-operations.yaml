version: 2
source: 48d58209f331e28d
script: 63f7139a2682639e
profiles:
  default:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 17
          loops: 0
          branches: 0
          textures: 0
          memory: 16
          live: 1
          executed: 29
    outputs:
      ssbo0@1: 00000000 00000002 ffffffff 0000000c 00000009 0000001d 0000001d 0000001e
      counters0@1: 0000001e
