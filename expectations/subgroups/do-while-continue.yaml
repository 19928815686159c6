version: 2
source: 23a0b02569d30f8b
script: 031530771b408467
profiles:
  default:
    status: pass
    shaders:
      cs:
        stats:
          instructions: 12
          loops: 1
          branches: 4
          textures: 0
          memory: 4
          live: 4
          cycles: 4651
          registers: 2
          executed: 104
        loops:
          main#1:
            trips: null
            unrolled: false
    outputs:
      ssbo0@1: 00000002 00000002 00000016 00000016
