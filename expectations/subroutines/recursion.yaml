version: 2
source: fa0c301551f34f32
script: 3b6c50b93d2b44f4
profiles:
  default:
    status: pass
    diagnostics:
    - the function `Step` is recursive
