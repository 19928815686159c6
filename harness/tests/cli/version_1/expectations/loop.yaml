version: 1
source: 9411fba3987d80fe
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
            trips: 4
            unrolled: true
    outputs:
      ssbo0@1: '00000006'
  unoptimized:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 10
          loops: 1
          branches: 1
          textures: 0
          memory: 2
          live: 2
          executed: 39
        loops:
          main#1:
            trips: 4
            unrolled: false
    outputs:
      ssbo0@1: '00000006'
