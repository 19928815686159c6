//! Operations across a subgroup, all of whose four invocations are active.

use super::Kernel;

const HEAD: &str = "OpCapability Float16 OpCapability GroupNonUniformVote
    OpCapability GroupNonUniformBallot OpCapability GroupNonUniformArithmetic
    OpCapability GroupNonUniformShuffle OpCapability GroupNonUniformShuffleRelative
    OpCapability GroupNonUniformClustered OpCapability GroupNonUniformQuad";

/// `%x` is 2, 3, 4 and 5, and `%odd` is true in the second and the last. The scope `%c3` is the
/// subgroup.
#[track_caller]
fn gives(body: &str, results: [u32; 4]) {
    let start = "%x = OpIAdd %uint %id %c2 %low = OpBitwiseAnd %uint %id %c1
        %odd = OpIEqual %bool %low %c1 %mask = OpGroupNonUniformBallot %four %c3 %odd";
    let kernel = Kernel {
        head: HEAD,
        declarations: "%four = OpTypeVector %uint 4 %two = OpTypeVector %uint 2
            %half = OpTypeFloat 16",
        body: &format!("{start}\n{body}"),
        ..Kernel::default()
    };
    kernel.gives(results);
}

#[test]
fn reductions_scans_and_shuffles_keep_their_operands_apart() {
    for (operation, results) in [
        ("IMul %uint %c3 Reduce %x", [120; 4]),
        ("IAdd %uint %c3 InclusiveScan %x", [2, 5, 9, 14]),
        ("BitwiseXor %uint %c3 ExclusiveScan %x", [0, 2, 1, 5]),
        ("UMax %uint %c3 ClusteredReduce %x %c2", [3, 3, 5, 5]),
        ("ShuffleXor %uint %c3 %x %c3", [5, 4, 3, 2]),
        ("Shuffle %uint %c3 %x %low", [2, 3, 2, 3]),
        ("QuadSwap %uint %c3 %x %c1", [4, 5, 2, 3]),
        ("BallotBitCount %uint %c3 ExclusiveScan %mask", [0, 0, 1, 1]),
        ("BallotFindMSB %uint %c3 %mask", [3; 4]),
    ] {
        gives(&format!("%result = OpGroupNonUniform{operation}"), results);
    }
}

#[test]
fn booleans_vectors_and_halves_go_across_too() {
    for (operation, results) in [
        ("Elect %bool %c3", [1, 0, 0, 0]),
        ("InverseBallot %bool %c3 %mask", [0, 1, 0, 1]),
        ("LogicalXor %bool %c3 InclusiveScan %odd", [0, 1, 1, 0]),
        ("AllEqual %bool %c3 %mask", [1; 4]),
        ("AllEqual %bool %c3 %both", [0; 4]),
    ] {
        let body = format!(
            "%both = OpCompositeConstruct %two %c1 %x %flag = OpGroupNonUniform{operation}
            %result = OpSelect %uint %flag %c1 %c0"
        );
        gives(&body, results);
    }
    gives(
        "%h = OpConvertUToF %half %x OpControlBarrier %c3 %c3 %c0
        %sum = OpGroupNonUniformFAdd %half %c3 Reduce %h %result = OpConvertFToU %uint %sum",
        [14; 4],
    );
}
