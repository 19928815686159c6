// [config]
// expect_result: fail
// glsl_version: 1.10
// [end config]
int i = 1.0;
