//! The scopes and semantics of `GL_KHR_memory_scope_semantics`. Their numbers are SPIR-V's.

use spirv::{MemorySemantics as Bits, Scope};

use super::Expansion;
use crate::Stage;
use crate::ir::IntrinsicKind;

const ACQUIRES: Bits = Bits::ACQUIRE.union(Bits::ACQUIRE_RELEASE);
const RELEASES: Bits = Bits::RELEASE.union(Bits::ACQUIRE_RELEASE);
const ORDERS: Bits = ACQUIRES.union(RELEASES);
const SEMANTICS: Bits = ORDERS
    .union(Bits::MAKE_AVAILABLE)
    .union(Bits::MAKE_VISIBLE)
    .union(Bits::VOLATILE);
/// The memory that is not a workgroup's or a patch's own.
const BUFFERS_AND_IMAGES: Bits = Bits::UNIFORM_MEMORY.union(Bits::IMAGE_MEMORY);
const STORAGE: Bits = BUFFERS_AND_IMAGES
    .union(Bits::WORKGROUP_MEMORY)
    .union(Bits::OUTPUT_MEMORY);

/// The value of a `gl_Scope…`, `gl_Semantics…` or `gl_StorageSemantics…` constant.
pub(super) fn constant(name: &str) -> Option<u32> {
    Some(match name {
        "gl_ScopeDevice" => Scope::Device as u32,
        "gl_ScopeWorkgroup" => Scope::Workgroup as u32,
        "gl_ScopeSubgroup" => Scope::Subgroup as u32,
        "gl_ScopeInvocation" => Scope::Invocation as u32,
        "gl_ScopeQueueFamily" => Scope::QueueFamily as u32,
        "gl_SemanticsRelaxed" | "gl_StorageSemanticsNone" => 0,
        "gl_SemanticsAcquire" => Bits::ACQUIRE.bits(),
        "gl_SemanticsRelease" => Bits::RELEASE.bits(),
        "gl_SemanticsAcquireRelease" => Bits::ACQUIRE_RELEASE.bits(),
        "gl_SemanticsMakeAvailable" => Bits::MAKE_AVAILABLE.bits(),
        "gl_SemanticsMakeVisible" => Bits::MAKE_VISIBLE.bits(),
        "gl_SemanticsVolatile" => Bits::VOLATILE.bits(),
        "gl_StorageSemanticsBuffer" => Bits::UNIFORM_MEMORY.bits(),
        "gl_StorageSemanticsShared" => Bits::WORKGROUP_MEMORY.bits(),
        "gl_StorageSemanticsImage" => Bits::IMAGE_MEMORY.bits(),
        "gl_StorageSemanticsOutput" => Bits::OUTPUT_MEMORY.bits(),
        _ => return None,
    })
}

/// What the last arguments of an atomic or a barrier ask for.
#[derive(Clone, Copy)]
pub(crate) struct Ordering {
    /// The invocations that a control barrier waits for.
    execution: Option<Scope>,
    memory: Scope,
    /// The storage classes and the semantics together.
    bits: Bits,
    /// The same for a compare-and-swap that fails.
    unequal: Option<Bits>,
}

impl Ordering {
    /// Reads the arguments, or says which has a value that it cannot have.
    pub(crate) fn new(arguments: &[u32]) -> Result<Ordering, &'static str> {
        let scope = |number| match Scope::from_u32(number) {
            None | Some(Scope::CrossDevice | Scope::ShaderCallKHR) => {
                Err("a scope must be one of the `gl_Scope` constants")
            }
            Some(scope) => Ok(scope),
        };
        let bits = |storage: u32, semantics: u32| match () {
            () if storage & !STORAGE.bits() != 0 => {
                Err("the storage classes must be made of `gl_StorageSemantics` constants")
            }
            () if semantics & !SEMANTICS.bits() != 0 => {
                Err("the semantics must be made of `gl_Semantics` constants")
            }
            () => Ok(Bits::from_bits_retain(storage | semantics)),
        };
        let (execution, rest) = match arguments {
            [execution, rest @ ..] if rest.len() == 3 => (Some(scope(*execution)?), rest),
            _ => (None, arguments),
        };
        Ok(Ordering {
            execution,
            memory: scope(rest[0])?,
            bits: bits(rest[1], rest[2])?,
            unequal: rest.get(3..5).map(|it| bits(it[0], it[1])).transpose()?,
        })
    }

    /// The rule that it breaks, if any, as the ordering of this function.
    #[rustfmt::skip]
    pub(crate) fn problem(self, expansion: Expansion, stage: Stage) -> Option<&'static str> {
        use IntrinsicKind::{AtomicLoad, AtomicStore};
        let Ordering { execution, bits, unequal, .. } = self;
        let atomic = expansion.atomic();
        let any = |test: fn(Bits) -> bool| test(bits) || unequal.is_some_and(test);
        let has_workgroup = matches!(stage, Stage::Compute | Stage::TessControl);
        let rules = [
            (any(|it| (it & ORDERS).bits().count_ones() > 1),
                "the semantics can have only one of acquire, release and acquire-release"),
            (atomic == Some(AtomicStore) && bits.intersects(ACQUIRES), "a store cannot acquire"),
            (atomic == Some(AtomicLoad) && bits.intersects(RELEASES), "a load cannot release"),
            (unequal.is_some_and(|it| it.intersects(RELEASES)),
                "a comparison that fails cannot release"),
            (unequal.is_some_and(|it| (it ^ bits).contains(Bits::VOLATILE)),
                "both outcomes of a comparison must be volatile, or neither"),
            (any(|it| it.contains(Bits::MAKE_AVAILABLE) && !it.intersects(RELEASES)),
                "only a release can make memory available"),
            (any(|it| it.contains(Bits::MAKE_VISIBLE) && !it.intersects(ACQUIRES)),
                "only an acquire can make memory visible"),
            (atomic.is_none() && bits.contains(Bits::VOLATILE), "a barrier cannot be volatile"),
            (atomic.is_none() && execution.is_none() && !bits.intersects(ORDERS),
                "a memory barrier must acquire or release"),
            (atomic.is_none() && bits.intersects(SEMANTICS) && !bits.intersects(STORAGE),
                "a barrier that orders memory needs a storage class"),
            (execution.is_some_and(|it| !matches!(it, Scope::Workgroup | Scope::Subgroup)),
                "a barrier can wait only for a workgroup or a subgroup"),
            (execution == Some(Scope::Workgroup) && !has_workgroup,
                "this stage has no workgroup to wait for"),
        ];
        rules.into_iter().find(|rule| rule.0).map(|rule| rule.1)
    }

    /// The barrier at which a control barrier waits.
    pub(crate) fn wait(self) -> Option<IntrinsicKind> {
        self.execution.map(|scope| match scope {
            Scope::Workgroup => IntrinsicKind::Barrier,
            _ => IntrinsicKind::SubgroupBarrier,
        })
    }

    /// The memory barrier that goes before the operation, and the one that goes after it.
    pub(crate) fn fences(self, stage: Stage) -> [Option<IntrinsicKind>; 2] {
        let bits = self.bits | self.unequal.unwrap_or(Bits::empty());
        // Each barrier that waits orders some memory by itself.
        let is_covered = match (self.execution, self.memory) {
            (Some(Scope::Workgroup), _) => !bits.intersects(BUFFERS_AND_IMAGES),
            (Some(_), Scope::Subgroup) | (_, Scope::Invocation) => true,
            _ => !bits.intersects(STORAGE),
        };
        let fence = match self.memory {
            Scope::Subgroup => IntrinsicKind::SubgroupMemoryBarrier,
            Scope::Workgroup if stage == Stage::Compute => IntrinsicKind::GroupMemoryBarrier,
            _ => IntrinsicKind::MemoryBarrier,
        };
        [RELEASES, ACQUIRES].map(|side| (!is_covered && bits.intersects(side)).then_some(fence))
    }
}
