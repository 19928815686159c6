//! The goals of accesses to variables, texels and addresses.

use super::{Setter, Test};
use crate::interface::alone::Aim;
use crate::interface::reflection::Resource;
use crate::ir::{Inst, Intrinsic, IntrinsicKind as Kind, Op, Place, Role, Storage, Type, Value};
use crate::lower::alone::flow::{Index, indices};
use crate::lower::alone::isolate::operand;
use crate::lower::alone::records::image_in;

impl Setter<'_> {
    /// Adds an instruction that is no operation or construct, with the tests of what it reaches.
    pub(super) fn access(&mut self, inst: Inst) {
        let address = match &inst {
            Inst::Intrinsic(it) => it.operand(Role::Address).next(),
            _ => None,
        };
        if address.is_none() && inst.place().is_none() {
            return self.b.push(inst);
        }
        let fingerprint = self.fingerprints.inst(self.function, &inst);
        if let Some(place) = inst.place() {
            self.place(&inst, place, fingerprint);
        }
        let Inst::Intrinsic(it) = inst else {
            return self.b.push(inst);
        };
        match (&it.place, address) {
            (Some(place), _) => self.texel(&it, place, fingerprint),
            (None, Some(address)) => self.address(&it, address, fingerprint),
            (None, None) => {}
        }
        let is_shared = |place: &Place| {
            let storage = self.variables[place.variable].storage;
            matches!(storage, Storage::Shared | Storage::SharedBlock)
        };
        let writes = it.kind.is_atomic() && it.kind != Kind::AtomicLoad;
        match writes && !it.place.as_ref().is_some_and(is_shared) {
            true => self.atomic(&it, fingerprint),
            false => self.b.push(Inst::Intrinsic(it)),
        }
    }

    fn place(&mut self, inst: &Inst, place: &Place, fingerprint: u64) {
        let module = &self.survey.module;
        let indices = indices(module, place, &self.b.values);
        let mut deciding: Vec<Value> = indices.iter().map(|it| it.value).collect();
        let stored = match (inst, module.variables[place.variable].storage) {
            (Inst::Store { value, .. }, Storage::Buffer { .. }) => Some(*value),
            _ => None,
        };
        let mut tests = Vec::new();
        for &index in &indices {
            let length = self.length(place, index);
            tests.push(self.b.op(Op::ULt, &[index.value, length]));
        }
        let is_new = Test::Indices(place.variable, indices, stored.is_some());
        if let (Some(fits), true) = (self.all(&tests), self.tested.insert(is_new)) {
            let misses = self.b.op(Op::Not, &[fits]);
            self.goal(Aim::Fault, misses, &deciding, fingerprint);
            self.goal(Aim::Access, fits, &deciding, fingerprint);
        }
        if let Some(value) = stored {
            let old = self.b.load(place.clone(), self.b.ty(value));
            tests.push(self.differs(old, value));
            let changes = self.all(&tests).expect("there is a test");
            deciding.push(value);
            self.goal(Aim::Change, changes, &deciding, fingerprint);
        }
    }

    fn length(&mut self, place: &Place, index: Index) -> Value {
        match (index.length, index.depth) {
            (Some(length), _) => self.b.constant(length),
            (None, 0) => self.b.constant(Resource::UNSIZED_LENGTH),
            (None, depth) => {
                let mut array = place.clone();
                array.path.truncate(depth);
                self.b
                    .intrinsic(Kind::ArrayLength, Some(array), Vec::new(), &[Type::I32])[0]
            }
        }
    }

    /// Outside an image a read gives zero, whatever its coordinates. Shaders may count on that.
    fn texel(&mut self, intrinsic: &Intrinsic, place: &Place, fingerprint: u64) {
        let image = image_in(&self.survey.module.variables[place.variable].shape);
        let coordinates: Vec<Value> = intrinsic.operand(Role::Coord).collect();
        let is_whole = |&it: &Value| self.b.ty(it) == Type::I32;
        let Some(image) = image.filter(|_| coordinates.first().is_some_and(is_whole)) else {
            return;
        };
        let level = intrinsic.operand(Role::Lod).next();
        let level = level.unwrap_or_else(|| self.b.constant(0u32));
        let level = Vec::from_iter(image.has_levels().then(|| operand(Role::Lod, level)));
        let types = vec![Type::I32; image.size_components()];
        let size = (self.b).intrinsic(Kind::QuerySize, Some(place.clone()), level, &types);
        let axes = coordinates.iter().zip(size);
        let tests: Vec<Value> = axes
            .map(|(&at, end)| self.b.op(Op::ULt, &[at, end]))
            .collect();
        let fits = self.all(&tests).expect("an image has an axis");
        self.goal(Aim::Access, fits, &coordinates, fingerprint);
    }

    /// Only the device knows whether an address lies in a buffer. Outside them all it reads zero,
    /// and what is stored there is in no output.
    fn address(&mut self, intrinsic: &Intrinsic, address: Value, fingerprint: u64) {
        let held = self.held(intrinsic);
        let zero = self.b.values.zero(self.b.ty(held));
        let is_inside = self.differs(held, zero);
        self.goal(Aim::Access, is_inside, &[address], fingerprint);
    }

    /// Adds an atomic. A minimum or a comparison may well never let it write.
    fn atomic(&mut self, atomic: &Intrinsic, fingerprint: u64) {
        let before = self.held(atomic);
        self.b.push(Inst::Intrinsic(Box::new(atomic.clone())));
        let after = self.held(atomic);
        let changes = self.differs(before, after);
        let operands = atomic.operands.iter().map(|it| it.value);
        let deciding: Vec<Value> = operands.chain(atomic.results.iter().copied()).collect();
        self.goal(Aim::Change, changes, &deciding, fingerprint);
    }

    /// Loads the scalar that an atomic, or an access at an address, works on.
    fn held(&mut self, access: &Intrinsic) -> Value {
        let results = access.results.iter().copied();
        let data = results.chain(access.operand(Role::Data)).next();
        let ty = self.b.ty(data.expect("an access takes or gives a scalar"));
        let mut at = access.operands.clone();
        at.retain(|it| matches!(it.role, Role::Address | Role::Coord | Role::Sample));
        match access.place.clone() {
            None => self.b.intrinsic(Kind::AddressLoad, None, at, &[ty])[0],
            Some(place) if at.is_empty() => self.b.load(place, ty),
            image => self.b.intrinsic(Kind::ImageLoad, image, at, &[ty; 4])[0],
        }
    }
}
