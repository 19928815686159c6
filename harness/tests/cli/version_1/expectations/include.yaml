version: 1
source: dcc3940f3f30395e
profiles:
  default:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 1
          loops: 0
          branches: 0
          textures: 0
          memory: 1
          live: 0
          executed: 1
    outputs:
      ssbo0@1: '00000003'
