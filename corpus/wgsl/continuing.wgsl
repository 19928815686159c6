// `continue` still runs the `continuing` block, whose `break if` ends the loop after i = 5. The
// odd numbers add up to 1 + 3 + 5 = 9, and the block runs 6 times.
override steps: u32;

@group(0) @binding(0) var<storage, read_write> results: vec2u;

fn bump(counter: ptr<function, u32>) {
    *counter += 1;
}

@compute @workgroup_size(1)
fn count() {
    var i = 0u;
    var sum = 0u;
    loop {
        if i % 2 == 0 {
            continue;
        }
        sum += i;
        continuing {
            bump(&i);
            break if i == steps;
        }
    }
    results = vec2(sum, i);
}
