programs:
  binding-array: {api: vulkan, stages: {cs: binding-array.wgsl}, script: binding-array.script}
  continuing:
    {api: vulkan, stages: {cs: continuing.wgsl}, constants: {steps: 6}, script: continuing.script}
  halves: {api: vulkan, stages: {cs: halves.wgsl}, script: halves.script}
  subgroups: {api: vulkan, stages: {cs: subgroups.wgsl}, script: subgroups.script}
  varyings: {api: vulkan, stages: {vs: varyings.wgsl, fs: varyings.wgsl}, script: varyings.script}
  workgroup-sum: {api: vulkan, stages: {cs: workgroup-sum.wgsl}, script: workgroup-sum.script}
