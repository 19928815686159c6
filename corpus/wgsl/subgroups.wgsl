// Four invocations, which any subgroup holds, have the values 1 to 4. Their sum is 10, the
// products before each are 1, 1, 2 and 6, and the even values are those of bits 1 and 3.
@group(0) @binding(0) var<storage, read_write> results: array<vec4u, 4>;

@compute @workgroup_size(4)
fn exchange(@builtin(subgroup_invocation_id) id: u32) {
    let value = id + 1;
    results[id] = vec4(
        subgroupAdd(value),
        subgroupExclusiveMul(value),
        subgroupBallot(value % 2 == 0).x,
        subgroupShuffleXor(value, 3u),
    );
}
