version: 1
profiles:
  default:
    status: skip
    reason: requires GL_NONE_such_extension
