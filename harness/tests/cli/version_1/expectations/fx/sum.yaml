version: 1
source: b8bf84d5487edbd0
profiles:
  default:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 3
          loops: 0
          branches: 0
          textures: 0
          memory: 2
          live: 1
          executed: 3
        loops:
          main#1:
            trips: 3
            unrolled: true
    outputs:
      ssbo0@1: '00000006'
