//! The whole polynomials that each sum or product of integers is in. Regrouping changes their
//! parts, but not them.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Inst, Op, Value};

/// Of those that one value is in. Each of them changes with the value.
const MOST_POLYNOMIALS: usize = 64;

/// Their hashes, by the sum or the product.
pub(super) type Polynomials = FxHashMap<Value, Vec<u64>>;

pub(super) fn find(function: &Function, fingerprint: impl Fn(Value) -> u64) -> Polynomials {
    let parts = |value| {
        let operation = function.values.as_operation(value)?;
        matches!(operation.op, Op::IAdd | Op::ISub | Op::IMul).then(|| operation.args())
    };
    let mut operations = Vec::new();
    function.body.walk(&mut |inst| {
        if let Inst::Op(value) = *inst {
            operations.extend(parts(value).map(|args| (value, args)));
        }
    });
    let mut polynomials = Polynomials::default();
    for (value, args) in operations.into_iter().rev() {
        let wholes = polynomials.entry(value);
        let wholes = wholes.or_insert_with(|| vec![fingerprint(value)]).clone();
        for &part in args.iter().filter(|&&it| parts(it).is_some()) {
            let all = polynomials.entry(part).or_default();
            all.extend(&wholes);
            all.sort_unstable();
            all.dedup();
            all.truncate(MOST_POLYNOMIALS);
        }
    }
    polynomials
}
