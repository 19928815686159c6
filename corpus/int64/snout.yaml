# The expectations show what lowering to 32-bit code costs.
profiles: [default, unoptimized, soft64]
