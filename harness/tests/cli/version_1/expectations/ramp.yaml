version: 1
source: 84654cb66359de15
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
          instructions: 10
          loops: 0
          branches: 0
          textures: 0
          memory: 0
          live: 2
          executed: 160
    outputs:
      color0@1:
        size: 4x4
        hash: f8581f3df55c25d6
