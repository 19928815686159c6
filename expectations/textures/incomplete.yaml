version: 1
source: 8598e9f879fca0ab
profiles:
  default:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 17
          loops: 0
          branches: 0
          textures: 1
          memory: 1
          live: 4
          executed: 100
    outputs:
      ssbo0@1: '00000008'
      ssbo0@2: '00000008'
      ssbo0@3: '00000008'
      ssbo0@4: 00001f48
