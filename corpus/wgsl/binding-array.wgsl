// Each invocation reads the buffer of its own number from an array with no size, and adds the
// length of that buffer's array.
enable wgpu_binding_array;

struct Table { words: array<u32> }

@group(0) @binding(0) var<storage, read_write> sums: array<u32>;
@group(1) @binding(0) var<storage> tables: binding_array<Table>;

@compute @workgroup_size(3)
fn gather(@builtin(local_invocation_index) id: u32) {
    sums[id] = tables[id].words[0] + arrayLength(&tables[id].words);
}
