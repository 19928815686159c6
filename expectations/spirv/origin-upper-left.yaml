version: 2
source: 5c9215724eb9f33d
script: 52185dd5a5059335
profiles:
  default:
    status: pass
    shaders:
      vs:
        stats:
          instructions: 8
          loops: 0
          branches: 0
          textures: 0
          memory: 0
          live: 4
          executed: 32
      fs:
        stats:
          instructions: 24
          loops: 0
          branches: 0
          textures: 0
          memory: 1
          live: 6
          executed: 384
    outputs:
      color0@1:
        size: 4x4
        hash: 2123b2e5a427acef
