//! Guesses at how to change a case, so that it meets a goal or stops having a fault.

use fastrand::Rng;
use snout_compiler::alone::{Aim, Goal, Home, Launch, Nature};
use snout_compiler::reflection::ScalarType;

use super::data::{is_float, is_signed};
use super::subject::Subject;
use crate::record::{Case, Spread, Term};

/// The most workgroups along an axis, unless they are very small.
const MOST_GROUPS: u32 = 4;

/// Ranges that suit angles, distances, weights and the like.
const FLOAT_RANGES: [[f64; 2]; 12] = [
    [0.0, 1.0],
    [0.0, 0.0625],
    [-0.001953125, 0.001953125],
    [0.25, 0.5],
    [0.875, 1.125],
    [0.5, 1.0],
    [-1.0, 0.0],
    [1.0, 4.0],
    [-8.0, -1.0],
    [4.0, 40.0],
    [-20.0, 20.0],
    [100.0, 1000.0],
];

/// Bits that are near 1 both as a half and as the top of a single.
const PLAUSIBLE_BITS: [f64; 2] = [0x3c00 as f64, 0x4080 as f64];

pub(super) struct Mutator<'a> {
    subject: &'a Subject<'a>,
    pub(super) random: Rng,
    /// The sizes that the code works in: its constants, and the workgroup's.
    sizes: Vec<f64>,
}

impl<'a> Mutator<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, seed: u64) -> Mutator<'a> {
        let constants = subject.goals().iter().flat_map(|it| &it.constants).copied();
        let is_size = |it: &f64| it.fract() == 0.0 && (2.0..=2048.0).contains(it);
        let mut sizes: Vec<f64> = constants.filter(is_size).chain([4.0, 32.0]).collect();
        if let Launch::Dispatch { invocations } = subject.interface().launch {
            sizes.push(invocations.into());
        }
        sizes.sort_by(f64::total_cmp);
        sizes.dedup();
        Mutator {
            subject,
            random: Rng::with_seed(seed),
            sizes,
        }
    }

    pub(super) fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.random.u32(..all.len() as u32) as usize]
    }

    pub(super) fn one_in(&mut self, count: u32) -> bool {
        self.random.u32(..count) == 0
    }

    /// The variables that decide a goal, and that neither the user nor the device has fixed.
    pub(super) fn levers(&self, goal: &Goal) -> Vec<usize> {
        let variables = &self.subject.interface().variables;
        let is_free = |&it: &usize| {
            let is_fixed = matches!(variables[it].nature, Nature::Below(_) | Nature::PatchSize);
            self.subject.pins[it].is_none() && !is_fixed
        };
        goal.inputs.iter().copied().filter(is_free).collect()
    }

    /// Sets a few of the variables that decide a goal.
    pub(super) fn towards(&mut self, case: &mut Case, goal: &Goal) {
        let levers = self.levers(goal);
        if levers.is_empty() {
            return;
        }
        let first = self.pick(&levers);
        let term = self.term(first, goal);
        self.set(case, first, term);
        for _ in 0..self.pick(&[0, 0, 0, 1, 1, 2, 4]).min(levers.len() - 1) {
            let next = self.pick(&levers);
            // Equal values meet an equality, and sizes that belong together agree.
            let is_alike = self.scalar(next) == self.scalar(first) && self.one_in(2);
            let term = if is_alike {
                term
            } else {
                self.term(next, goal)
            };
            self.set(case, next, term);
        }
    }

    fn scalar(&self, variable: usize) -> ScalarType {
        self.subject.interface().variables[variable].ty.scalar
    }

    fn set(&mut self, case: &mut Case, index: usize, mut term: Term) {
        let variable = &self.subject.interface().variables[index];
        let components = variable.ty.components() as usize;
        let mut component =
            (components > 1 && self.one_in(3)).then(|| self.random.u32(..components as u32));
        if let (Home::Groups { axes }, Launch::Dispatch { invocations }) =
            (&variable.home, self.subject.interface().launch)
        {
            let read: Vec<u32> = (0..3).filter(|&axis| axes[axis as usize]).collect();
            let axis = self.pick(if read.is_empty() { &[0] } else { &read });
            let most = if axis == 0 {
                MOST_GROUPS.max(64 / invocations)
            } else {
                MOST_GROUPS
            };
            component = Some(axis);
            term = Term::Exactly(self.random.u32(1..=most).into());
        }
        let mut spread = Spread::from(term);
        if let Some(component) = component {
            let old = case
                .set
                .get(&variable.name)
                .map_or(&[Term::Usual][..], |it| &it.0);
            spread.0 = old.iter().copied().cycle().take(components).collect();
            spread.0[component as usize] = term;
        }
        match spread.0.iter().all(|&it| it == Term::Usual) {
            true => case.set.remove(&variable.name),
            false => case.set.insert(variable.name.clone(), spread),
        }
    }

    fn term(&mut self, variable: usize, goal: &Goal) -> Term {
        let scalar = self.scalar(variable);
        let constant = (!goal.constants.is_empty()).then(|| self.pick(&goal.constants));
        let constant = constant.filter(|it| it.abs() < 1e30 && self.one_in(2));
        match constant {
            _ if self.one_in(12) => Term::Usual,
            _ if scalar == ScalarType::Bool => Term::Exactly(self.pick(&[0.0, 1.0])),
            Some(constant) if is_float(scalar) => self.near(constant, goal),
            None if is_float(scalar) => self.float(goal),
            _ if goal.aim.is_avoided() => self.small(),
            Some(constant) => {
                let number = match self.random.u32(..4) {
                    0 => constant * self.pick(&[2.0, 3.0, 4.0, 8.0]) + self.pick(&[0.0, 0.0, 1.0]),
                    _ => constant + self.pick(&[0.0, 0.0, -1.0, 1.0]),
                };
                Term::Exactly(number.round())
            }
            None => self.integer(scalar),
        }
    }

    fn near(&mut self, constant: f64, goal: &Goal) -> Term {
        // The shortest text of a single gives its bits back.
        let short = |number: f64| (number as f32).to_string().parse().unwrap_or(number);
        let reach = constant.abs().max(0.0625) * self.pick(&[0.0625, 0.5, 2.0]);
        let [below, above] = self.pick(&[[reach, reach], [reach, 0.0], [0.0, reach]]);
        match goal.aim == Aim::Tie || self.one_in(4) {
            true if constant as f32 as f64 == constant => Term::Exactly(short(constant)),
            true => Term::Exactly(constant),
            false => Term::Between(short(constant - below), short(constant + above)),
        }
    }

    fn float(&mut self, goal: &Goal) -> Term {
        if goal.aim == Aim::Tie || !goal.aim.is_avoided() && self.one_in(6) {
            return Term::Exactly(self.pick(&[0.0, 0.0, 1.0, 0.5, -1.0]));
        }
        let [least, most] = self.pick(&FLOAT_RANGES);
        Term::Between(least, most)
    }

    fn small(&mut self) -> Term {
        match self.random.u32(..8) {
            0 => Term::Between(0.0, 1.0),
            1 => self.packed(),
            _ => Term::Exactly(self.pick(&[0.0, 1.0, 1.0, 1.0, 2.0, 3.0])),
        }
    }

    /// Several small numbers in the bytes of a word.
    fn packed(&mut self) -> Term {
        let bytes = [(); 4].map(|()| self.pick(&[0, 0, 1, 2, 3, 5, 7, 9]));
        Term::Exactly(u32::from_le_bytes(bytes).into())
    }

    fn integer(&mut self, scalar: ScalarType) -> Term {
        let size = self.sizes[self.random.u32(..self.sizes.len() as u32) as usize];
        match self.random.u32(..16) {
            0..3 => Term::Exactly(self.random.u32(0..=8).into()),
            3..7 => Term::Exactly(size * self.pick(&[1.0, 1.0, 2.0, 3.0, 4.0])),
            7..9 => {
                Term::Exactly(size * self.pick(&[1.0, 2.0]) + self.pick(&[-3.0, -1.0, 1.0, 5.0]))
            }
            9..11 => {
                let bits = self.random.u32(3..12);
                Term::Exactly(self.random.u32(1 << bits..2 << bits).into())
            }
            11 => Term::Between(0.0, self.pick(&[1.0, 3.0, 15.0, size])),
            12 => self.packed(),
            13 if is_signed(scalar) => Term::Between(-4.0, self.pick(&[-1.0, 4.0])),
            13 => Term::Exactly(u32::MAX.into()),
            14 => {
                let scale = if scalar.size() > 2 { 65536.0 } else { 1.0 };
                Term::Between(PLAUSIBLE_BITS[0] * scale, PLAUSIBLE_BITS[1] * scale)
            }
            _ => Term::Bits,
        }
    }
}
