//! A status, seen against what was expected.

use crate::record::Status;

/// How one run of a test counts. But for `Changed`, these are deqp-runner's statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    Pass,
    Warn,
    Skip,
    /// It failed as its `xfail` mark or the baseline says.
    ExpectedFail,
    /// It is on the list of tests whose result varies.
    KnownFlake,
    /// It differs from its expectation, in a way that counts.
    Changed,
    /// It has this status, which is better than its `xfail` mark or the baseline says.
    Improved(Status),
    Fail,
    Crash,
    Timeout,
}

impl Grade {
    /// The grade of `status`, for a test that was `expected` to fail in some way.
    pub(super) fn new(status: Status, expected: Option<Status>) -> Grade {
        match (status, expected.filter(|expected| expected.is_failure())) {
            (_, Some(expected)) if status == expected => Grade::ExpectedFail,
            (Status::Crash, _) => Grade::Crash,
            (Status::Timeout, _) => Grade::Timeout,
            (_, Some(_)) => Grade::Improved(status),
            (Status::Pass, None) => Grade::Pass,
            (Status::Warn, None) => Grade::Warn,
            (Status::Skip, None) => Grade::Skip,
            (Status::Fail, None) => Grade::Fail,
        }
    }

    /// Whether it makes the command fail.
    pub(crate) fn is_failure(self) -> bool {
        self >= Grade::Changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_expected_kind_of_failure_is_excused() {
        use Status::{Crash, Fail, Pass, Skip, Timeout};
        for (status, expected, grade, fails) in [
            (Fail, None, Grade::Fail, true),
            (Fail, Some(Skip), Grade::Fail, true),
            (Fail, Some(Fail), Grade::ExpectedFail, false),
            (Crash, Some(Fail), Grade::Crash, true),
            (Timeout, Some(Crash), Grade::Timeout, true),
            (Fail, Some(Crash), Grade::Improved(Fail), true),
            (Pass, Some(Fail), Grade::Improved(Pass), true),
            (Pass, Some(Skip), Grade::Pass, false),
        ] {
            assert_eq!(
                (Grade::new(status, expected), grade.is_failure()),
                (grade, fails)
            );
        }
    }
}
