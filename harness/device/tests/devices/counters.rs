//! What the device counts: operations, back edges and steps.

use snout_device::cpu::CpuDevice;
use snout_device::{Counters, Device, Error, Options, Stage, TripRange};

use crate::support::{LANES, assemble, counting_loops, devices, kernel, run};

tests! {
    executed_counts_each_lanes_own_operations,
    trips_are_counted_for_each_entry,
    the_step_budget_is_each_invocations_own,
    an_endless_loop_is_stopped,
}

/// Lane `i` takes `i` back edges, with two operations in each pass.
const COUNT_UP: &str = "OpBranch %77
    %77 = OpLabel
    %n = OpPhi %uint %u0 %entry %next %77
    %next = OpIAdd %uint %n %u1
    %again = OpULessThan %bool %n %i
    OpLoopMerge %done %77 None
    OpBranchConditional %again %77 %done
    %done = OpLabel
    OpStore %out %n
    OpReturn";

fn counters(module: &[u32]) -> Counters {
    let mut all = devices().map(|mut device| {
        device.reset(&counting_loops());
        run(&mut device, module, &[]).unwrap().1
    });
    let first = all.next().unwrap();
    all.for_each(|other| assert_eq!(other, first));
    first
}

fn executed_counts_each_lanes_own_operations() {
    let module = assemble(COUNT_UP);
    // The load of the index, the passes, and the store.
    let expected: u64 = (0..LANES.into()).map(|i: u64| 1 + 2 * (i + 1) + 1).sum();
    let counted = counters(&module);
    assert_eq!(counted.executed, expected);
    assert_eq!(counted.loops[0].header, 77);

    let (_, uncounted) = run(&mut CpuDevice::new(), &module, &[]).unwrap();
    assert_eq!((uncounted.executed, uncounted.loops.len()), (expected, 0));
}

fn trips_are_counted_for_each_entry() {
    let module = kernel(
        "uint f(uint i) {
            uint sum = 0;
            for (uint a = 0; a < 4; a++)
                for (uint b = 0; b < a + 2; b++) sum++;
            while (i > 1000) i--;
            if (i > 1000) while (i > 0) i--;
            for (uint c = 0; ; c++)
                do { if (c == 3 + i % 5) return sum; } while (false);
        }",
    );
    let loops = counters(&module).loops;
    assert!(loops.iter().all(|counts| counts.discarded.is_none()));
    let found: Vec<_> = loops.iter().map(|counts| counts.left).collect();
    let expected = [(4, 4), (2, 5), (0, 0), (3, 7), (0, 0)];
    assert_eq!(
        found,
        expected.map(|(min, max)| Some(TripRange { min, max }))
    );
}

fn the_step_budget_is_each_invocations_own() {
    let limited = |module: &[u32], step_limit| {
        let mut device = CpuDevice::new();
        let mut options = Options::default();
        options.step_limit = step_limit;
        device.reset(&options);
        run(&mut device, module, &[]).map(drop)
    };
    // The last lane enters two blocks with one operation each, and the loop's block 70 times.
    let module = assemble(COUNT_UP);
    let most = 2 * 2 + 3 * u64::from(LANES);
    assert_eq!(limited(&module, most), Ok(()));
    assert_eq!(
        limited(&module, most - 1),
        Err(Error::StepLimit {
            stage: Stage::Compute,
            maximum: most - 1
        })
    );

    // One lane after another does some 1,200 steps of work, which is 84,000 for the batch.
    let in_turn = kernel(
        "uint f(uint i) {
            uint sum = 0;
            for (uint turn = 0; turn < 70; turn++)
                if (turn == i) for (uint n = 0; n < 100; n++) sum++;
            return sum;
        }",
    );
    assert_eq!(limited(&in_turn, 5000), Ok(()));
}

fn an_endless_loop_is_stopped() {
    let module = assemble(
        "OpBranch %loop
        %loop = OpLabel
        OpLoopMerge %done %loop None
        OpBranch %loop
        %done = OpLabel
        OpUnreachable",
    );
    let error = run(&mut CpuDevice::new(), &module, &[]).unwrap_err();
    assert!(
        error.to_string().starts_with("over the limit on steps"),
        "{error}"
    );
}
