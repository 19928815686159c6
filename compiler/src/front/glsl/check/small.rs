//! The limits on 8-bit and 16-bit types that a shader has only for storage.
//!
//! Without the arithmetic of such a type, a shader can only have it in blocks, copy its scalars and
//! vectors, and convert them. Where the specification says more, glslang decides, since shaders are
//! written for that.

use super::Checker;
use crate::front::glsl::dialect::Feature;
use crate::front::glsl::features;
use crate::front::glsl::hir::ExprId;
use crate::front::glsl::rejection::Result;
use crate::front::glsl::span::Span;
use crate::front::glsl::types::{Contents, Type};
use crate::interface::reflection::NumericType;

const FAMILIES: [(Contents, Feature, &str); 3] = [
    (Contents::INT8, features::INT8, "8-bit integers"),
    (Contents::INT16, features::INT16, "16-bit integers"),
    (Contents::FLOAT16, features::FLOAT16, "16-bit floats"),
];

impl Checker<'_, '_> {
    /// The feature and the name of a small type in `ty` that is only for storage.
    #[inline(never)]
    pub(super) fn stored_only(&self, ty: Type) -> Option<(Feature, &'static str)> {
        let mut families = FAMILIES.into_iter();
        let family = families.find(|&(contents, feature, _)| {
            self.types.contains(ty, contents) && !self.dialect.supports(feature)
        });
        family.map(|(_, feature, name)| (feature, name))
    }

    /// Fails if `ty` has a small type that is only for storage, and `what` needs more of it.
    #[inline(always)]
    pub(super) fn require_arithmetic(&self, ty: Type, what: &str, span: Span) -> Result<()> {
        if self.types.contains(ty, Contents::SMALL)
            && let Some((feature, name)) = self.stored_only(ty)
        {
            return Err(self.lacks(feature, &format!("{what} with {name}"), span));
        }
        Ok(())
    }

    /// The same for an operand.
    pub(super) fn check_computable(&self, operand: ExprId, what: &str) -> Result<()> {
        self.require_arithmetic(self.type_of(operand), what, self.span_of(operand))
    }

    pub(super) fn check_small_constructor(
        &self,
        ty: NumericType,
        arguments: &[ExprId],
        span: Span,
    ) -> Result<()> {
        if arguments.len() > 1 {
            let what = "a constructor of several values";
            self.require_arithmetic(Type::Numeric(ty), what, span)?;
        }
        for &argument in arguments {
            let from = self.type_of(argument).numeric();
            if from.is_some_and(|from| from.scalar.ir_type().kind() != ty.scalar.ir_type().kind()) {
                self.check_computable(argument, "a conversion to another kind of number")?;
            }
        }
        Ok(())
    }
}
