//! `verify program_query`, `verify program_interface_query` and `active uniform`.

use snout_compiler::Stage;

use super::{Cursor, Parsed};
use crate::gl::script::query::{Answer, Interface, Place, Query, Question, UniformQuery};

const INTERFACES: &[(&str, Interface)] = &[
    ("UNIFORM", Interface::Uniform),
    ("UNIFORM_BLOCK", Interface::UniformBlock),
    ("BUFFER_VARIABLE", Interface::BufferVariable),
    ("SHADER_STORAGE_BLOCK", Interface::StorageBlock),
    ("ATOMIC_COUNTER_BUFFER", Interface::CounterBuffer),
    ("PROGRAM_INPUT", Interface::Input),
    ("PROGRAM_OUTPUT", Interface::Output),
    ("TRANSFORM_FEEDBACK_VARYING", Interface::FeedbackVarying),
    ("TRANSFORM_FEEDBACK_BUFFER", Interface::FeedbackBuffer),
];

/// How the names of each stage's own interfaces start.
const STAGES: &[(&str, Stage)] = &[
    ("VERTEX", Stage::Vertex),
    ("TESS_CONTROL", Stage::TessControl),
    ("TESS_EVALUATION", Stage::TessEval),
    ("GEOMETRY", Stage::Geometry),
    ("FRAGMENT", Stage::Fragment),
    ("COMPUTE", Stage::Compute),
];

const UNIFORM_PROPERTIES: &[(&str, &str)] = &[
    ("GL_UNIFORM_TYPE", "TYPE"),
    ("GL_UNIFORM_SIZE", "ARRAY_SIZE"),
    ("GL_UNIFORM_NAME_LENGTH", "NAME_LENGTH"),
    ("GL_UNIFORM_BLOCK_INDEX", "BLOCK_INDEX"),
    ("GL_UNIFORM_OFFSET", "OFFSET"),
    ("GL_UNIFORM_ARRAY_STRIDE", "ARRAY_STRIDE"),
    ("GL_UNIFORM_MATRIX_STRIDE", "MATRIX_STRIDE"),
    ("GL_UNIFORM_IS_ROW_MAJOR", "IS_ROW_MAJOR"),
    (
        "GL_UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX",
        "ATOMIC_COUNTER_BUFFER_INDEX",
    ),
];

pub(super) fn uniform<'a>(cursor: &mut Cursor<'a>) -> Parsed<UniformQuery<'a>> {
    Ok(UniformQuery {
        name: name(cursor)?,
        property: cursor.one_of("a property such as `GL_UNIFORM_OFFSET`", UNIFORM_PROPERTIES)?,
        expected: cursor.required("a number or a type", answer)?,
    })
}

pub(super) fn program<'a>(cursor: &mut Cursor<'a>) -> Parsed<Query<'a>> {
    let start = *cursor;
    let question = Question::Program(parameter(cursor)?);
    finish(start, cursor, question)
}

pub(super) fn interface<'a>(cursor: &mut Cursor<'a>) -> Parsed<Query<'a>> {
    let start = *cursor;
    let question = match cursor.identifier() {
        "interface" => Question::Interface(kind(cursor)?, parameter(cursor)?),
        "resourceByData" => Question::Property(kind(cursor)?, place(cursor)?, parameter(cursor)?),
        "resourceName" => Question::Name(kind(cursor)?, place(cursor)?, cursor.unsigned()?),
        "resourceIndex" => Question::Index(kind(cursor)?, name(cursor)?),
        "resourceLocation" => Question::Location(kind(cursor)?, name(cursor)?),
        "resourceLocationIndex" => Question::LocationIndex(kind(cursor)?, name(cursor)?),
        _ => {
            *cursor = start;
            Question::NamedProperty(kind(cursor)?, name(cursor)?, parameter(cursor)?)
        }
    };
    finish(start, cursor, question)
}

fn finish<'a>(
    start: Cursor<'a>,
    cursor: &mut Cursor<'a>,
    question: Question<'a>,
) -> Parsed<Query<'a>> {
    let text = start.rest()[..start.rest().len() - cursor.rest().len()].trim_ascii();
    let expected = match question {
        Question::Name(..) => Answer::Text(name(cursor)?.into()),
        _ => cursor.required("a number or an enumerant", answer)?,
    };
    Ok(Query {
        question,
        expected,
        text,
    })
}

fn answer<'a>(cursor: &mut Cursor<'a>) -> Option<Answer<'a>> {
    if !cursor.rest().starts_with("GL_") {
        let mut all = vec![cursor.c_word()?];
        while cursor.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            all.push(cursor.c_word()?);
        }
        return Some(Answer::numbers(all.into_iter().map(u32::cast_signed)));
    }
    Some(match cursor.identifier() {
        "GL_FALSE" => Answer::Number(0),
        "GL_TRUE" => Answer::Number(1),
        "GL_INVALID_INDEX" => Answer::NONE,
        name => Answer::Enumerant(name.into()),
    })
}

fn parameter<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    cursor.required("a name that starts with `GL_`", |cursor| {
        cursor.identifier().strip_prefix("GL_")
    })
}

fn kind(cursor: &mut Cursor<'_>) -> Parsed<Interface> {
    cursor.required("an interface such as `GL_UNIFORM`", |cursor| {
        let name = cursor.identifier().strip_prefix("GL_")?;
        let Some((stage, rest)) = name.split_once("_SUBROUTINE") else {
            return Some(INTERFACES.iter().find(|it| it.0 == name)?.1);
        };
        let stage = STAGES.iter().find(|it| it.0 == stage)?.1;
        match rest {
            "" => Some(Interface::Subroutine(stage)),
            "_UNIFORM" => Some(Interface::SubroutineUniform(stage)),
            _ => None,
        }
    })
}

/// Quotes are optional, and allow the empty name.
fn name<'a>(cursor: &mut Cursor<'a>) -> Parsed<&'a str> {
    cursor.required("the name of a resource", |cursor| {
        (!cursor.at_end()).then(|| cursor.word().trim_matches('"'))
    })
}

fn place(cursor: &mut Cursor<'_>) -> Parsed<Place> {
    cursor.symbol("(")?;
    let place = if cursor.eat("var") {
        Place::Location(cursor.unsigned()?)
    } else if cursor.eat("atomic") {
        Place::Counter(cursor.unsigned()?, cursor.unsigned()?)
    } else {
        let first = cursor.unsigned()?;
        match cursor.peek() {
            Some(b')') => Place::Binding(first),
            _ => Place::Pair(first, cursor.unsigned()?),
        }
    };
    cursor.symbol(")")?;
    Ok(place)
}
