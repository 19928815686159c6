// Workgroup memory starts as zero, so each group's total is 0 + 1 + … + 31 = 496, times its number
// counted from 1.
@group(0) @binding(0) var<storage, read_write> totals: array<u32>;

var<workgroup> total: atomic<u32>;

@compute @workgroup_size(32)
fn sum(@builtin(local_invocation_index) id: u32, @builtin(workgroup_id) group: vec3u) {
    atomicAdd(&total, id * (group.x + 1));
    workgroupBarrier();
    if id == 0 {
        totals[group.x] = atomicLoad(&total);
    }
}
