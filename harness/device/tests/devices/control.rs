//! Lanes that part ways. Each expected value is the same function written in Rust.

use crate::support::{assemble, check, check_module, kernel};

tests! {
    lanes_leave_a_loop_at_different_times,
    break_continue_and_return_in_nested_loops,
    switch_with_fall_through_and_continue,
    calls_under_divergence_with_pointer_parameters,
    a_functions_variables_start_afresh_at_each_call,
    phis_change_all_at_once,
    a_value_outlives_its_loop_without_a_phi,
    switch_on_a_wide_value,
    blocks_may_come_in_any_dominating_order,
    calls_that_no_lane_makes_cost_nothing,
}

fn lanes_leave_a_loop_at_different_times() {
    let source = "uint f(uint i) {
        uint steps = 0;
        for (uint n = i + 1; n != 1; steps++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        return steps;
    }";
    check(source, |i| {
        let next = |&n: &u32| (n != 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
        std::iter::successors(Some(i + 1), next).count() as u32 - 1
    });
}

fn break_continue_and_return_in_nested_loops() {
    let source = "uint f(uint i) {
        uint sum = 0, a = 0;
        do {
            if ((a + i) % 3 == 0) continue;
            for (uint b = 0; b < 9; b++) {
                if (b * a > i) break;
                if (sum > 200 + i) return sum + 10000;
                sum += a + b;
            }
        } while (++a < i % 11);
        return sum;
    }";
    check(source, |i| {
        let mut sum = 0;
        for a in (0..(i % 11).max(1)).filter(|a| (a + i) % 3 != 0) {
            for b in (0..9).take_while(|b| b * a <= i) {
                if sum > 200 + i {
                    return sum + 10000;
                }
                sum += a + b;
            }
        }
        sum
    });
}

fn switch_with_fall_through_and_continue() {
    let source = "uint f(uint i) {
        uint x = 1;
        for (uint n = 0; n < 4; n++) {
            switch ((i + n * n) % 6) {
                case 4: x += 3;
                case 0: x *= 5; break;
                default: x += 7;
                case 2: if (i > 30) continue;
                case 1: x ^= 9;
            }
            x++;
        }
        return x;
    }";
    check(source, |i| {
        (0..4).fold(1, |x, n| match (i + n * n) % 6 {
            4 => (x + 3) * 5 + 1,
            0 => x * 5 + 1,
            1 => (x ^ 9) + 1,
            case => {
                let x = if case == 2 { x } else { x + 7 };
                if i > 30 { x } else { (x ^ 9) + 1 }
            }
        })
    });
}

fn calls_under_divergence_with_pointer_parameters() {
    let source = "struct Pair { uint a; uvec2 b; };
    uint calls = 100;
    Pair split(inout uint list[3], uint at) {
        calls++;
        if (at == 2) return Pair(7, uvec2(8, 9));
        list[at] += 10;
        return Pair(list[0], uvec2(list[1], list[2]));
    }
    uint f(uint i) {
        uint list[3] = uint[](1, 2, 3);
        Pair last = Pair(0, uvec2(0));
        for (uint n = 0; n < i % 4; n++) last = split(list, (i + n) % 3);
        return calls * 1000000 + last.a * 10000 + last.b.x * 100 + last.b.y;
    }";
    check(source, |i| {
        let (mut list, mut last) = ([1, 2, 3], [0; 3]);
        for at in (0..i % 4).map(|n| (i + n) as usize % 3) {
            last = [7, 8, 9];
            if at != 2 {
                list[at] += 10;
                last = list;
            }
        }
        (100 + i % 4) * 1_000_000 + last[0] * 10_000 + last[1] * 100 + last[2]
    });
}

fn a_functions_variables_start_afresh_at_each_call() {
    let source = "uint g(uint i) { uint unset[2]; unset[i % 2] += i; return unset[0] + unset[1]; }
    uint f(uint i) { return g(i) + g(i + 1); }";
    check_module(&kernel(source), &[], |i| 2 * i + 1);
}

fn phis_change_all_at_once() {
    let module = assemble(
        "OpBranch %loop
        %loop = OpLabel
        %a = OpPhi %uint %u1 %entry %b %loop
        %b = OpPhi %uint %u2 %entry %a %loop
        %n = OpPhi %uint %u0 %entry %next %loop
        %next = OpIAdd %uint %n %u1
        %again = OpULessThan %bool %n %i
        OpLoopMerge %done %loop None
        OpBranchConditional %again %loop %done
        %done = OpLabel
        OpStore %out %a
        OpReturn",
    );
    check_module(&module, &[], |i| 1 + i % 2);
}

fn a_value_outlives_its_loop_without_a_phi() {
    let module = assemble(
        "OpBranch %loop
        %loop = OpLabel
        %old = OpLoad %uint %out
        %triple = OpIMul %uint %old %u3
        %new = OpIAdd %uint %old %u1
        OpStore %out %new
        %again = OpULessThan %bool %old %i
        OpLoopMerge %done %loop None
        OpBranchConditional %again %loop %done
        %done = OpLabel
        OpStore %out %triple
        OpReturn",
    );
    check_module(&module, &[], |i| 3 * i);
}

fn switch_on_a_wide_value() {
    let module = assemble(
        "%wide = OpUConvert %ulong %i
        %shifted = OpShiftLeftLogical %ulong %wide %i
        OpSelectionMerge %done None
        OpSwitch %shifted %done 8 %small 0x2000000000 %large 0x100000008 %large
        %small = OpLabel
        OpBranch %done
        %large = OpLabel
        OpBranch %done
        %done = OpLabel
        %which = OpPhi %uint %u0 %entry %u1 %small %u2 %large
        OpStore %out %which
        OpReturn",
    );
    check_module(&module, &[], |i| match i {
        2 => 1,
        32 => 2,
        _ => 0,
    });
}

fn blocks_may_come_in_any_dominating_order() {
    // Lanes must meet at the merge block, though it comes first: there all see lane 1's store.
    let module = assemble(
        "%odd = OpBitwiseAnd %uint %i %u1
        %is_odd = OpIEqual %bool %odd %u1
        OpSelectionMerge %merge None
        OpBranchConditional %is_odd %then %merge
        %merge = OpLabel
        %second = OpAccessChain %word_pointer %buffer %u0 %u1
        %seen = OpLoad %uint %second
        OpStore %out %seen
        OpReturn
        %then = OpLabel
        OpStore %out %u4
        OpBranch %merge",
    );
    check_module(&module, &[], |_| 4);
}

fn calls_that_no_lane_makes_cost_nothing() {
    let mut source = String::from("uint g0(uint x) { return x + 1; }\n");
    for level in 1..=64 {
        source += &format!(
            "uint g{level}(uint x) {{ return g{0}(g{0}(x)); }}\n",
            level - 1
        );
    }
    source += "uint f(uint i) { if (i > 1000) return g64(i); return g5(i); }";
    check_module(&kernel(&source), &[], |i| i + 32);
}
