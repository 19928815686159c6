//! A module in the style of rust-gpu: Vulkan's memory model, bytes, lines, a loop that matches on
//! an `Option`, and blocks that only a panic would reach.

use super::{Kernel, first_loop};

/// `for i in 0..10 { sum += (i * id) as u8 as u32 }`, and then a checked `words[id]`.
const KERNEL: Kernel<'_> = Kernel {
    head: "OpCapability Int8 OpCapability VulkanMemoryModel",
    interface: "",
    notes: "%file = OpString \"src/lib.rs\"",
    declarations: "%byte = OpTypeInt 8 0 %c50 = OpConstant %uint 50
        %option = OpTypeStruct %uint %uint
        %no_option = OpUndef %option %no_number = OpUndef %uint
        %true = OpConstantTrue %bool %false = OpConstantFalse %bool",
    body: "OpLine %file 9 4
        %length = OpArrayLength %uint %buffer 0
        %scale = OpIMul %uint %id %c50
        OpBranch %top
        %top = OpLabel
        %i = OpPhi %uint %c0 %entry %following %latch
        %sum = OpPhi %uint %c0 %entry %kept %latch
        OpLine %file 11 13
        OpLoopMerge %done %latch None
        OpBranch %test
        %test = OpLabel
        %has_more = OpULessThan %bool %i %c10
        OpSelectionMerge %made None
        OpBranchConditional %has_more %some %none
        %some = OpLabel
        %stepped = OpIAdd %uint %i %c1
        %tagged = OpCompositeInsert %option %c1 %no_option 0
        %full = OpCompositeInsert %option %i %tagged 1
        OpBranch %made
        %none = OpLabel
        %empty = OpCompositeInsert %option %c0 %no_option 0
        OpBranch %made
        %made = OpLabel
        %following = OpPhi %uint %stepped %some %i %none
        %item = OpPhi %option %full %some %empty %none
        %tag = OpCompositeExtract %uint %item 0
        OpNoLine
        OpSelectionMerge %matched None
        OpSwitch %tag %never 0 %leave 1 %work
        %never = OpLabel
        OpUnreachable
        %leave = OpLabel
        OpBranch %matched
        %work = OpLabel
        OpLine %file 12 8
        %number = OpCompositeExtract %uint %item 1
        %product = OpIMul %uint %number %scale
        %small = OpUConvert %byte %product
        %term = OpUConvert %uint %small
        %more = OpIAdd %uint %sum %term
        OpBranch %matched
        %matched = OpLabel
        %kept = OpPhi %uint %no_number %leave %more %work
        %again = OpPhi %bool %false %leave %true %work
        OpBranch %latch
        %latch = OpLabel
        OpBranchConditional %again %top %done
        %done = OpLabel
        %fits = OpULessThan %bool %id %length
        OpSelectionMerge %fine None
        OpBranchConditional %fits %fine %panic
        %panic = OpLabel
        OpReturn
        %dead = OpLabel
        OpUnreachable
        %fine = OpLabel
        %result = OpCopyObject %uint %sum",
    script: "",
};

#[test]
fn it_runs_and_its_loop_has_a_place_and_a_count() {
    let sum = |id: u32| (0..10).map(|i| i * id * 50 % 256).sum();
    let found = first_loop(&KERNEL.gives([0, 1, 2, 3].map(sum)));
    assert_eq!(found["file"], "src/lib.rs");
    assert_eq!(found["line"], 11);
    assert_eq!(found["trips"], 10);
}
