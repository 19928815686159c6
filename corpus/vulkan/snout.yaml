programs:
  linked-list:
    api: vulkan
    stages: {cs: linked-list.comp}
    script: linked-list.script
  reference-arithmetic:
    api: vulkan
    stages: {cs: reference-arithmetic.comp}
    script: reference-arithmetic.script
  wild-address:
    api: vulkan
    stages: {cs: wild-address.comp}
    script: wild-address.script
  scalar-layout:
    api: vulkan
    stages: {cs: scalar-layout.comp}
    script: scalar-layout.script
  shared-blocks:
    api: vulkan
    stages: {cs: shared-blocks.comp}
    script: shared-blocks.script
  null-initializers:
    api: vulkan
    stages: {cs: null-initializers.comp}
    constants: {0: 5}
    script: null-initializers.script
  bindless:
    api: vulkan
    stages: {cs: bindless.comp}
    script: bindless.script
  texel-buffers:
    api: vulkan
    stages: {cs: texel-buffers.comp}
    script: texel-buffers.script
  input-attachment:
    api: vulkan
    stages: {vs: plain.vert, fs: input-attachment.frag}
    script: input-attachment.script
  multiview:
    api: vulkan
    stages: {vs: multiview.vert, fs: multiview.frag}
    script: multiview.script
  barycentrics:
    api: vulkan
    stages: {vs: barycentrics.vert, fs: barycentrics.frag}
    script: barycentrics.script
  specialized-varyings:
    api: vulkan
    stages: {vs: specialized-varyings.vert, fs: specialized-varyings.frag}
    constants: {0: 3}
    script: specialized-varyings.script
  small-constants:
    api: vulkan
    stages: {cs: small-constants.comp}
    constants: {0: -3, 1: 0.1}
    script: small-constants.script
