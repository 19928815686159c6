use super::*;

fn rule(text: &'static str) -> Rule {
    Rule(Entry::new(text).unwrap())
}

fn counterexample(text: &'static str) -> Example {
    match rule(text).check(None).verdict() {
        Verdict::Refuted(example) => example.clone(),
        other => panic!("`{text}` is {other:?}"),
    }
}

#[test]
fn every_rule_passes_its_tests_and_every_inexact_one_has_a_witness() {
    let mut faults = Vec::new();
    for rule in Rule::all() {
        let report = rule.check(None);
        if *report.verdict() != Verdict::Tested {
            faults.push(format!("{}: {:?}", rule.name(), report.verdict()));
        } else if !rule.is_exact() && report.witness.is_none() {
            faults.push(format!("{} has no witness", rule.name()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_inexact_fsat_comparisons_fail_for_nan_when_marked_exact() {
    for name in ["fsat-less", "fsat-at-most", "fsat-less-than-one"] {
        let rule = Rule::all().find(|rule| rule.name() == name).unwrap();
        assert!(!rule.is_exact());
        let report = rule.as_exact().check(None);
        assert_eq!(report.cases.len(), 3);
        for case in report.cases {
            let Verdict::Refuted(example) = case.verdict else {
                panic!("{name} holds at {}", case.label);
            };
            assert!(example.to_string().contains("a = NaN"), "{example}");
            assert_eq!((example.before, example.after), (true.into(), false.into()));
        }
    }
}

#[test]
fn an_exact_rule_must_keep_the_sign_of_zero() {
    let example = counterexample("exact wrong: fadd(a, 0) => a");
    assert_eq!(example.to_string(), "a = -0.0: 0.0 becomes -0.0");
}

#[test]
fn each_size_is_checked_on_its_own() {
    let report = rule("exact wrong: ishl(a, 32) => a").check(None);
    let cases = report.cases.iter();
    let held: Vec<_> = cases
        .map(|it| (&*it.label, it.verdict == Verdict::Tested))
        .collect();
    let smaller = [("i32/i8", true), ("i32/i16", true)];
    assert_eq!(
        held,
        [[("i32", true), ("i32/i64", false)], smaller].concat()
    );
}

#[test]
fn an_inexact_rule_must_hold_for_plain_numbers() {
    counterexample("inexact wrong: fneg(fsub(a, b)) => fsub(a, b)");
    counterexample("inexact wrong: fpow(a, 3) => fmul(a, a)");
    counterexample("inexact wrong: fsqrt(fmul(a, b)) => fmul(fsqrt(a), fsqrt(b))");
}

#[test]
fn an_inexact_rule_has_no_excuse_for_integers() {
    // Each holds for small numbers, and fails where an integer wraps or is long.
    for text in [
        "inexact wrong: idiv(imul(a, 2), 2) => a",
        "inexact wrong: ilt(a, iadd(a, 1)) => true",
        "inexact wrong: select(ilt(a, iadd(a, 1)), b:f32, c) => b",
        "inexact wrong: fadd(b, i2f32(ishr(iabs(a), 20))) => b",
    ] {
        counterexample(text);
    }
    let right = rule("inexact right: isub(iadd(a, b), b) => a").check(None);
    assert_eq!(*right.verdict(), Verdict::Tested);
}

#[test]
fn a_rule_that_never_applies_is_not_called_tested() {
    for text in [
        "exact ill-typed: fadd(a, b) => iadd(a, b)",
        "exact never: iadd(a, #b) => a if ult(b, 0)",
    ] {
        assert_eq!(*rule(text).check(None).verdict(), Verdict::Vacuous);
    }
}

struct Answer(Result<&'static str, &'static str>);

impl Solver for Answer {
    fn solve(&self, _: &str) -> Result<String, String> {
        self.0.map(str::to_owned).map_err(str::to_owned)
    }
}

#[test]
fn only_unsat_is_a_proof() {
    let verdict = |answer| {
        let report = rule("exact right: iadd(a:i32, 0) => a").check(Some(&Answer(answer)));
        report.verdict().clone()
    };
    assert_eq!(verdict(Ok("unsat\n")), Verdict::Proved);
    assert_eq!(verdict(Err("late")), Verdict::Unproved("late".to_owned()));
    for answer in [
        "",
        "unknown\n",
        "(error \"x\")\nunsat\n",
        "sat\n#x00000001\n",
    ] {
        assert!(
            matches!(verdict(Ok(answer)), Verdict::Unproved(_)),
            "{answer}"
        );
    }
}

#[test]
fn the_names_of_variables_mean_nothing_to_the_solver() {
    struct Listener(std::cell::RefCell<String>);
    impl Solver for Listener {
        fn solve(&self, script: &str) -> Result<String, String> {
            self.0.borrow_mut().push_str(script);
            Ok("unknown\n".to_owned())
        }
    }
    let script = |text| {
        let listener = Listener(Default::default());
        rule(text).check(Some(&listener));
        listener.0.into_inner()
    };
    let plain = script("exact swap: iadd(a:i32, b) => iadd(b, a)");
    assert!(plain.contains("(check-sat)"));
    assert_eq!(
        script("exact swap: iadd(v1:i32, v0) => iadd(v0, v1)"),
        plain
    );
}

#[test]
fn a_meaning_that_the_solver_gets_wrong_is_reported() {
    let error = check_meaning(Op::BitCount, &Answer(Ok("#x00000005\n"))).unwrap_err();
    assert_eq!(error, "bit_count(0) is 0, but the solver gives #x00000005");
}

#[test]
fn a_counterexample_from_either_source_refutes() {
    let is_refuted = |text, answer| {
        let report = rule(text).check(Some(&Answer(Ok(answer))));
        matches!(report.verdict(), Verdict::Refuted(_))
    };
    assert!(is_refuted("exact wrong: iadd(a:i32, 1) => a", "unsat\n"));
    let rare = "exact wrong: ieq(a:i32, 0x12345678) => false";
    assert!(!is_refuted(rare, "unknown\n"));
    assert!(is_refuted(rare, "sat\n#x12345678\n"));
    let inexact = "inexact wrong: ieq(a:i32, 0x12345678) => false";
    assert!(is_refuted(inexact, "sat\n#x12345678\n"));
}
