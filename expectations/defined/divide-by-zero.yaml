version: 1
source: ced62ba81060123c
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
          memory: 6
          live: 4
          executed: 35
    outputs:
      ssbo0@1: ffffffff 00000029 ffffffff ffffffff 00000011 ffffffef
