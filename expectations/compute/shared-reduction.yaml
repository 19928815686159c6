version: 1
source: ea86075e155f1abc
profiles:
  default:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 56
          loops: 0
          branches: 7
          textures: 0
          memory: 21
          live: 4
          executed: 2046
        loops:
          main#1:
            trips: 6
            unrolled: true
    outputs:
      ssbo0@1: 000017a0 000047a0
