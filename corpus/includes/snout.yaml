programs:
  series:
    api: vulkan
    stages: {cs: series.comp}
    include: [lib]
    defines: {TERMS: 4}
    constants: {0: 3}
    script: series.script
    variants:
      SQUARES: {}
      CUBES: {defines: {CUBES}, script: cubes.script}
