//! Each form of structured control flow, and calls.

use super::{Kernel, first_loop};

#[test]
fn cases_fall_through_in_any_order_and_from_the_default() {
    // 2 falls to the default, and that to 0. Each case adds a digit.
    let body = "
        OpSelectionMerge %merge None
        OpSwitch %id %default 2 %two 0 %zero 1 %merge
        %two = OpLabel
        OpBranch %default
        %default = OpLabel
        %x = OpPhi %uint %c0 %entry %c2 %two
        %x10 = OpIMul %uint %x %c10
        %y = OpIAdd %uint %x10 %c3
        OpBranch %zero
        %zero = OpLabel
        %z = OpPhi %uint %c0 %entry %y %default
        %z10 = OpIMul %uint %z %c10
        %w = OpIAdd %uint %z10 %c1
        OpBranch %merge
        %merge = OpLabel
        %result = OpPhi %uint %c10 %entry %w %zero";
    Kernel::of(body).gives([1, 10, 231, 31]);
}

#[test]
fn a_switch_with_only_a_default_is_left_early_and_its_values_are_used_after_it() {
    let body = "
        OpSelectionMerge %merge None
        OpSwitch %c0 %start
        %start = OpLabel
        %tens = OpIMul %uint %id %c10
        %is_one = OpIEqual %bool %id %c1
        OpBranchConditional %is_one %merge %rest
        %rest = OpLabel
        OpBranch %merge
        %unreached = OpLabel
        OpBranch %merge
        %merge = OpLabel
        %units = OpPhi %uint %c1 %start %c2 %rest %c3 %unreached
        %result = OpIAdd %uint %tens %units";
    Kernel::of(body).gives([2, 11, 22, 32]);
}

#[test]
fn a_selector_may_have_64_bits() {
    let body = "
        %wide = OpUConvert %ulong %id
        %selector = OpShiftLeftLogical %ulong %wide %c32
        OpSelectionMerge %merge None
        OpSwitch %selector %merge 0x200000000 %high 0 %low
        %high = OpLabel
        OpBranch %merge
        %low = OpLabel
        OpBranch %merge
        %merge = OpLabel
        %result = OpPhi %uint %c3 %entry %c2 %high %c1 %low";
    let kernel = Kernel::of(body).declaring("%c32 = OpConstant %uint 32");
    kernel.gives([1, 3, 2, 3]);
}

#[test]
fn a_continue_in_a_switch_reaches_a_conditional_back_edge() {
    // i = 0; do { switch (i) { case 1: continue; } sum += id; } while (++i < 10);
    let body = "
        OpBranch %header
        %header = OpLabel
        %i = OpPhi %uint %c0 %entry %next %latch
        %sum = OpPhi %uint %c0 %entry %result %latch
        OpLoopMerge %exit %latch None
        OpBranch %start
        %start = OpLabel
        OpSelectionMerge %add None
        OpSwitch %i %add 1 %skip
        %skip = OpLabel
        OpBranch %latch
        %add = OpLabel
        %more = OpIAdd %uint %sum %id
        OpBranch %latch
        %latch = OpLabel
        %result = OpPhi %uint %sum %skip %more %add
        %next = OpIAdd %uint %i %c1
        %again = OpULessThan %bool %next %c10
        OpBranchConditional %again %header %exit
        %exit = OpLabel";
    let project = Kernel::of(body).gives([0, 9, 18, 27]);
    assert_eq!(first_loop(&project)["trips"], 9);
}

/// A loop of one block, whose two phis exchange their values three times.
const EXCHANGE: &str = "
    OpBranch %loop
    %loop = OpLabel
    %i = OpPhi %uint %c0 %entry %next %loop
    %result = OpPhi %uint %c10 %entry %other %loop
    %other = OpPhi %uint %id %entry %result %loop
    %next = OpIAdd %uint %i %c1
    %done = OpIEqual %bool %i %c3
    OpLoopMerge %exit %loop None
    OpBranchConditional %done %exit %loop
    %exit = OpLabel";

#[test]
fn phis_take_their_values_all_at_once() {
    let project = Kernel::of(EXCHANGE).gives([0, 1, 2, 3]);
    let found = first_loop(&project);
    assert_eq!(found["name"], "main#1");
    assert_eq!(found["trips"], 3);
}

#[test]
fn both_kinds_of_debug_line_give_a_loop_its_place() {
    let plain = EXCHANGE.replace("OpLoopMerge", "OpLine %file 10 5 OpLoopMerge");
    let line = "%line = OpExtInst %void %debug DebugLine %source %c10 %c10 %c1 %c1";
    let non_semantic = EXCHANGE.replace("%done =", &format!("{line} %done ="));
    for body in [plain, non_semantic] {
        let kernel = Kernel {
            head: "OpExtension \"SPV_KHR_non_semantic_info\"
                %debug = OpExtInstImport \"NonSemantic.Shader.DebugInfo.100\"",
            notes: "%file = OpString \"water.hlsl\"",
            declarations: "%source = OpExtInst %void %debug DebugSource %file",
            body: &body,
            ..Kernel::default()
        };
        let found = first_loop(&kernel.gives([0, 1, 2, 3]));
        assert_eq!(found["file"], "water.hlsl");
        assert_eq!(found["line"], 10);
    }
}

#[test]
fn a_variable_that_is_passed_twice_is_one_variable() {
    let callee = "
        %signature = OpTypeFunction %uint %to_local %to_local
        %bump = OpFunction %uint None %signature
        %p = OpFunctionParameter %to_local
        %q = OpFunctionParameter %to_local
        %start = OpLabel
        %old = OpLoad %uint %p
        %new = OpIAdd %uint %old %c1
        OpStore %p %new
        %seen = OpLoad %uint %q
        OpReturnValue %seen
        OpFunctionEnd";
    let body = "
        OpStore %a %id
        %same = OpFunctionCall %uint %bump %a %a
        %apart = OpFunctionCall %uint %bump %a %b
        %now = OpLoad %uint %a
        %tens = OpIMul %uint %same %c10
        %both = OpIAdd %uint %tens %apart
        %result = OpIAdd %uint %both %now";
    Kernel::of(body).declaring(callee).gives([12, 23, 34, 45]);
}

#[test]
fn nesting_is_read_up_to_the_limit() {
    for (depth, status, message) in [(1000, 0, "1 passed"), (5000, 1, "nested control flow")] {
        let mut body = "%c = OpIEqual %bool %id %c1\n".to_owned();
        for level in 0..depth {
            body += &format!(
                "OpSelectionMerge %m{level} None OpBranchConditional %c %t{level} %m{level}
                %t{level} = OpLabel\n"
            );
        }
        body += "OpStore %a %c3\n";
        for level in (0..depth).rev() {
            body += &format!("OpBranch %m{level} %m{level} = OpLabel\n");
        }
        body += "%result = OpLoad %uint %a";
        let project = Kernel::of(&body).project(&[0, 3, 0, 0]);
        project.snout("run corpus").exits(status).says(message);
    }
}

#[test]
fn a_loop_keeps_its_controls_and_needs_no_line() {
    let body = "OpBranch %top
        %top = OpLabel
        %i = OpPhi %uint %c0 %entry %next %top
        %sum = OpPhi %uint %c0 %entry %result %top
        %result = OpIAdd %uint %sum %id
        OpStore %own %result
        %next = OpIAdd %uint %i %c1
        %again = OpULessThan %bool %next %c3
        OpLoopMerge %done %top None
        OpBranchConditional %again %top %done
        %done = OpLabel";
    let free = Kernel::of(body).gives([0, 3, 6, 9]);
    assert_eq!(first_loop(&free)["unrolled"], true);
    let said = free.snout("compile corpus/k.spv");
    said.exits(0).says("loop main#").never_says("at line 0");

    let body = body.replace("None", "DontUnroll|MinIterations|MaxIterations 2 7");
    let kept = Kernel::of(&body).gives([0, 3, 6, 9]);
    assert_eq!(first_loop(&kept)["unrolled"], false);
    kept.snout("compile corpus/k.spv -o again.spv").exits(0);
    let bytes = std::fs::read(kept.path("again.spv")).unwrap();
    let words = snout_spirv::words_from_bytes(&bytes).unwrap();
    let mut code = snout_spirv::Module::read(&words, &[]).unwrap().code();
    let merge = code.find(|it| it.op == spirv::Op::LoopMerge).unwrap();
    assert_eq!(merge.after(2), [0x32, 2, 7]);
}
