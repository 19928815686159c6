programs:
  sum:
    api: vulkan
    stages: {cs: sum.comp}
    defines: {COUNT: 3}
    constants: {0: 2}
    script: sum.script
