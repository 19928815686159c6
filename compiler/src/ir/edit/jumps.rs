//! Finds the jumps that reach a construct, and gives jumps a new target.

use std::mem;

use spirv::SelectionControl;

use crate::ir::{Block, If, Inst, Jump, Loop, SourceLoc, Switch, Type, Value, Values};

/// A set of kinds of jump.
#[derive(Clone, Copy)]
struct Jumps(u8);

impl Jumps {
    /// Those that only ever leave the one block that they end.
    const LOCAL: Jumps = Jumps::of(&[Jump::Merge, Jump::Repeat]);

    const fn of(jumps: &[Jump]) -> Jumps {
        match jumps {
            [] => Jumps(0),
            [first, rest @ ..] => Jumps(1 << *first as u8 | Jumps::of(rest).0),
        }
    }

    fn contains(self, jump: Jump) -> bool {
        self.0 >> jump as u8 & 1 != 0
    }

    /// Those of them that reach past `construct` from inside it.
    fn passing(self, construct: &Inst) -> Jumps {
        let caught = match construct {
            Inst::If(_) => Jumps(0),
            Inst::Switch(_) => const { Jumps::of(&[Jump::Leave]) },
            Inst::Loop(_) => const { Jumps::of(&[Jump::Leave, Jump::Break, Jump::Continue]) },
            _ => self,
        };
        Jumps(self.0 & !(caught.0 | Jumps::LOCAL.0))
    }

    /// Whether any of them leaves `construct`.
    fn leave(self, construct: &Inst) -> bool {
        let passing = self.passing(construct);
        let exits = |block: &Block| {
            let mut constructs = block.insts.iter().filter(|it| it.is_construct());
            passing.contains(block.jump) || constructs.any(|it| passing.leave(it))
        };
        passing.0 != 0 && construct.blocks().any(exits)
    }
}

impl From<Jump> for Jumps {
    fn from(jump: Jump) -> Jumps {
        Jumps(1 << jump as u8)
    }
}

impl Inst {
    /// Whether this is a construct, and such a jump inside it reaches past it.
    pub(crate) fn lets_through(&self, jump: Jump) -> bool {
        self.is_construct() && Jumps::from(jump).passing(self).contains(jump)
    }

    /// Whether such a jump leaves this construct.
    #[inline]
    pub(crate) fn is_left_by(&self, jump: Jump) -> bool {
        self.is_construct() && Jumps::from(jump).leave(self)
    }

    /// Whether any of these jumps leaves this construct.
    #[inline]
    pub(crate) fn is_left_by_any(&self, jumps: &[Jump]) -> bool {
        self.is_construct() && Jumps::of(jumps).leave(self)
    }

    /// The jump that reaches the results of this construct.
    pub(crate) fn result_jump(&self) -> Option<Jump> {
        match self {
            Inst::If(_) => Some(Jump::Merge),
            Inst::Switch(_) => Some(Jump::Leave),
            Inst::Loop(_) => Some(Jump::Break),
            _ => None,
        }
    }

    /// The results of a construct, which unlike other instructions can have any number.
    pub(crate) fn construct_results(&mut self) -> Option<&mut Vec<Value>> {
        match self {
            Inst::If(it) => Some(&mut it.results),
            Inst::Switch(it) => Some(&mut it.results),
            Inst::Loop(it) => Some(&mut it.results),
            _ => None,
        }
    }
}

impl Block {
    /// Whether this block, or one inside it, leaves this block by such a jump.
    pub(crate) fn has_exit(&self, jump: Jump) -> bool {
        self.jump == jump || self.has_early_exit(jump)
    }

    /// Whether a block inside this one leaves this one by such a jump.
    pub(crate) fn has_early_exit(&self, jump: Jump) -> bool {
        !Jumps::LOCAL.contains(jump) && self.insts.iter().any(|inst| inst.is_left_by(jump))
    }

    /// Visits the blocks that leave this one by such a jump, itself last.
    pub(crate) fn for_each_exit<'a>(&'a self, jump: Jump, visit: &mut impl FnMut(&'a Block)) {
        if !Jumps::LOCAL.contains(jump) {
            let constructs = self.insts.iter().filter(|it| it.lets_through(jump));
            for block in constructs.flat_map(Inst::blocks) {
                block.for_each_exit(jump, visit);
            }
        }
        if self.jump == jump {
            visit(self);
        }
    }

    /// Like [`for_each_exit`](Self::for_each_exit), for changing the jumps.
    pub(crate) fn for_each_exit_mut(&mut self, jump: Jump, visit: &mut impl FnMut(&mut Block)) {
        if !Jumps::LOCAL.contains(jump) {
            let constructs = self.insts.iter_mut().filter(|it| it.lets_through(jump));
            for block in constructs.flat_map(Inst::blocks_mut) {
                block.for_each_exit_mut(jump, visit);
            }
        }
        if self.jump == jump {
            visit(self);
        }
    }
}

/// The parameters or results that each kind of jump gives its arguments to, at some point of a walk.
#[derive(Clone, Copy, Default)]
pub(crate) struct Phis<'a> {
    merge: &'a [Value],
    leave: &'a [Value],
    exit: &'a [Value],
    next: &'a [Value],
    top: &'a [Value],
}

impl<'a> Phis<'a> {
    pub(crate) fn of(self, jump: Jump) -> &'a [Value] {
        match jump {
            Jump::Merge => self.merge,
            Jump::Leave => self.leave,
            Jump::Break => self.exit,
            Jump::Continue => self.next,
            Jump::Repeat => self.top,
            Jump::Return | Jump::Discard | Jump::Unreachable => &[],
        }
    }

    /// Those for the blocks of `construct`.
    pub(crate) fn inside(mut self, construct: &'a Inst) -> Phis<'a> {
        match construct {
            Inst::If(it) => self.merge = &it.results,
            Inst::Switch(it) => self.leave = &it.results,
            Inst::Loop(it) => return Phis::of_loop(it),
            _ => {}
        }
        self
    }

    pub(crate) fn of_loop(it: &'a Loop) -> Phis<'a> {
        Phis {
            exit: &it.results,
            next: &it.continuing.params,
            top: &it.body.params,
            ..Phis::default()
        }
    }
}

/// Makes every such `jump` out of `block` arrive at its end, with arguments of these `types`.
///
/// Afterwards the block itself ends in `jump`, and no block inside it does. It may be wrapped in a
/// scope. That would catch a [`Jump::Leave`], so none may leave the block. What is added comes from
/// `loc`.
pub(crate) fn enclose(
    block: &mut Block,
    jump: Jump,
    types: &[Type],
    values: &mut Values,
    loc: SourceLoc,
) {
    if block.jump == jump && !block.has_early_exit(jump) {
        return;
    }
    let params = mem::take(&mut block.params);
    lift(block, jump, types, values, loc);
    block.for_each_exit_mut(jump, &mut |exit| exit.jump = Jump::Leave);
    let results: Vec<Value> = types.iter().map(|&ty| values.opaque(ty)).collect();
    let default = mem::replace(block, Block::jumping(jump, results.clone()));
    block.params = params;
    block.insts.push(Inst::Switch(Box::new(Switch {
        selector: values.zero(Type::I32),
        cases: Vec::new(),
        default,
        results,
        hint: SelectionControl::NONE,
        loc,
    })));
}

/// Moves such jumps out of the loops and switches in `block`, so that only `if`s hold them.
fn lift(block: &mut Block, jump: Jump, types: &[Type], values: &mut Values, loc: SourceLoc) {
    for mut inst in mem::take(&mut block.insts) {
        let mut resume = None;
        if inst.is_left_by(jump) {
            inst.blocks_mut()
                .for_each(|inner| lift(inner, jump, types, values, loc));
            if !matches!(inst, Inst::If(_)) {
                resume = relay(&mut inst, jump, types, values, loc);
            }
        }
        block.insts.push(inst);
        block.insts.extend(resume);
    }
}

/// Makes such jumps end `construct` in its usual way, with their arguments and a flag as further
/// results. Returns the `if` that takes the jump up again after it.
fn relay(
    construct: &mut Inst,
    jump: Jump,
    types: &[Type],
    values: &mut Values,
    loc: SourceLoc,
) -> Option<Inst> {
    let usual = construct.result_jump()?;
    let own_types = values.types(construct.results());
    let no_results: Vec<Value> = own_types.into_iter().map(|ty| values.zero(ty)).collect();
    let no_arguments: Vec<Value> = types.iter().map(|&ty| values.zero(ty)).collect();
    let yes = values.constant(true);
    let no = values.constant(false);
    for block in construct.blocks_mut() {
        block.for_each_exit_mut(usual, &mut |exit| {
            exit.args.extend(no_arguments.iter().chain([&no]));
        });
        block.for_each_exit_mut(jump, &mut |exit| {
            exit.jump = usual;
            exit.args = [&no_results[..], &exit.args, &[yes]].concat();
        });
    }
    let arguments: Vec<Value> = types.iter().map(|&ty| values.opaque(ty)).collect();
    let jumped = values.opaque(Type::Bool);
    construct
        .construct_results()?
        .extend(arguments.iter().chain([&jumped]));
    Some(Inst::If(Box::new(If {
        condition: jumped,
        then: Block::jumping(jump, arguments),
        otherwise: Block::jumping(Jump::Merge, Vec::new()),
        results: Vec::new(),
        hint: SelectionControl::NONE,
        loc,
    })))
}
