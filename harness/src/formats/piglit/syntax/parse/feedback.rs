//! The commands of transform feedback.

use snout_compiler::limits;

use super::{Cursor, Parsed, Read, draw, index_below, skip_if_lacking};
use crate::gl::script::command::{BufferCommand, BufferSlot, Command, Draw, Probe};
use crate::session::{Number, PrimitiveCount};

fn slot(cursor: &mut Cursor<'_>) -> Parsed<BufferSlot> {
    let count = limits::MAX_TRANSFORM_FEEDBACK_BUFFERS;
    index_below(cursor, "a transform feedback buffer", count).map(BufferSlot::Feedback)
}

/// What follows `xfb`.
pub(super) fn command<'a>(cursor: &mut Cursor<'a>) -> Read<Command<'a>> {
    if cursor.eat("buffer object") {
        let slot = slot(cursor)?;
        let create = BufferCommand::Create(cursor.unsigned()?.into());
        Ok(Command::Buffer(slot, create))
    } else if cursor.eat("draw arrays") {
        Ok(Command::Draw(Draw {
            feedback: true,
            ..draw::arrays(cursor)?
        }))
    } else {
        Err(cursor.expected("`buffer object` or `draw arrays`").into())
    }
}

/// What follows `probe xfb buffer`.
pub(super) fn probe(cursor: &mut Cursor<'_>) -> Parsed<Probe> {
    let is_double = cursor.one_of("`float` or `double`", &[("float", false), ("double", true)])?;
    Ok(Probe::Feedback {
        slot: slot(cursor)?,
        index: cursor.unsigned()?,
        expected: match is_double {
            true => Number::Double(cursor.required("a number", Cursor::c_double)?),
            false => Number::Float(cursor.required("a number", Cursor::c_float)?),
        },
    })
}

/// What follows `verify query_object`.
pub(super) fn query(cursor: &mut Cursor<'_>) -> Read<Probe> {
    const QUERIES: &[(&str, PrimitiveCount)] = &[
        ("GL_PRIMITIVES_GENERATED", PrimitiveCount::Generated),
        (
            "GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN",
            PrimitiveCount::Written,
        ),
    ];
    const OTHER_QUERIES: &[&str] = &[
        "GL_ANY_SAMPLES_PASSED",
        "GL_ANY_SAMPLES_PASSED_CONSERVATIVE",
        "GL_SAMPLES_PASSED",
        "GL_TRANSFORM_FEEDBACK_OVERFLOW",
        "GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW",
    ];
    skip_if_lacking(*cursor, "query", OTHER_QUERIES)?;
    let count = cursor.one_of("a query such as `GL_PRIMITIVES_GENERATED`", QUERIES)?;
    Ok(Probe::Primitives(count, cursor.unsigned()?))
}
