version: 1
source: 9e2a85d91fb8a667
profiles:
  default:
    status: fail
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
