version: 1
source: 36ce4bf643ace626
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
    outputs:
      image0@1:
        size: 2x2
        hash: 853dbf64d2e3db0f
        colors:
          '#000000ff': 3
          '#ff0000ff': 1
        rects:
        - '2x1 at 0,0 is #000000ff'
        - '1x1 at 0,1 is #000000ff'
        - '1x1 at 1,1 is #ff0000ff'
      ssbo0@1: 7fc00000
