// A half has 11 significant bits. So 2048 + 1 is a tie that goes to the even 2048, 47 * 47 = 2209
// goes to 2208, and the single 0.1 becomes 1638 / 2^14, whose bits are 0x2e66.
enable f16;

struct Data { halves: vec4h, single: f32, results: vec2h, rounded: f16 }

@group(0) @binding(0) var<storage, read_write> data: Data;

@compute @workgroup_size(1)
fn narrow() {
    data.results = vec2(data.halves.x + data.halves.y, data.halves.z * data.halves.z);
    data.rounded = f16(data.single);
}
