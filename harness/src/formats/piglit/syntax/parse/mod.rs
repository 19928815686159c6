//! Turns the lines of `[test]` into commands.

mod barrier;
mod capability;
mod draw;
mod feedback;
mod format;
mod output;
mod probe;
mod query;
mod raster;
mod resource;
mod small;
mod state;
mod texture;
mod uniform;

use super::ScriptError;
use super::cursor::{Cursor, Parsed};
use super::outline::Section;
use crate::gl::script::command::{Command, Commands, ListCommand};
use crate::gl::slip::{Slip, Slips};
use crate::session::{Located, quoted};

/// The commands whose feature snout lacks, by their first words. Their arguments are not checked.
const UNSUPPORTED: &[(&str, &str)] = &[
    ("resident", "bindless textures"),
    ("vertex attrib handle", "bindless textures"),
    ("viewport swizzle", "viewport swizzles"),
];

/// Why a line gives no command.
enum NoCommand {
    Error(ScriptError),
    Unsupported(String),
    /// It is valid, and changes nothing here.
    WithoutEffect,
}

impl From<ScriptError> for NoCommand {
    fn from(error: ScriptError) -> Self {
        NoCommand::Error(error)
    }
}

type Read<T> = Result<T, NoCommand>;

pub(super) fn commands<'a>(section: &Section<'a>) -> Parsed<Commands<'a>> {
    let mut commands = Commands::default();
    // Few commands are shorter, so the list seldom has to move.
    commands.list.reserve(section.body.len() / 24);
    for mut cursor in section.lines() {
        let line = cursor.line();
        match command(&mut cursor, &mut commands.values, &mut commands.slips) {
            Ok(command) => commands.list.push(Located::new(line, command)),
            Err(NoCommand::WithoutEffect) => {}
            Err(NoCommand::Error(error)) => return Err(error),
            Err(NoCommand::Unsupported(feature)) => {
                let feature = Located::new(line, feature);
                commands.unsupported.get_or_insert(feature);
                continue;
            }
        }
        cursor.finish()?;
    }
    Ok(commands)
}

fn command<'a>(
    cursor: &mut Cursor<'a>,
    values: &mut Vec<u64>,
    slips: &mut Slips<'a>,
) -> Read<Command<'a>> {
    let line = *cursor;
    Ok(match cursor.identifier() {
        "uniform" => uniform::assignment(cursor, values, slips)?,
        "active" if cursor.eat("uniform") => Command::ActiveUniform(query::uniform(cursor)?.into()),
        "ubo" | "block" if cursor.eat("array index") => {
            Command::BlockArrayIndex(cursor.unsigned()?)
        }
        "parameter" => uniform::parameter(cursor)?,
        "block" => Command::BlockPlace(uniform::block_place(cursor)?),
        "verify" if cursor.eat("program_query") => Command::Query(query::program(cursor)?.into()),
        "verify" if cursor.eat("program_interface_query") => {
            Command::Query(query::interface(cursor)?.into())
        }
        "clear" => state::clear(cursor)?,
        "draw" => Command::Draw(draw::draw(cursor)?),
        "multidraw" if cursor.eat("arrays") => Command::Draw(draw::multi_draw(cursor)?),
        "xfb" => feedback::command(cursor)?,
        "verify" if cursor.eat("query_object") => Command::Probe(feedback::query(cursor)?),
        "compute" => draw::dispatch(cursor)?,
        "probe" => Command::Probe(probe::absolute(cursor, slips)?),
        "relative" if cursor.eat("probe") => Command::Probe(probe::relative(cursor, slips)?),
        "tolerance" => probe::tolerance(cursor)?,
        "link" => Command::Link {
            success: cursor.one_of(
                "`success` or `error`",
                &[("success", true), ("error", false)],
            )?,
        },
        "ssbo" => resource::storage_buffer(cursor)?,
        "atomic" => resource::counters(cursor)?,
        "texture" if cursor.eat("buffer") => resource::texel_buffer(cursor)?,
        "view" if cursor.eat("mask") => resource::view_mask(cursor)?,
        "texture" => Command::Texture(Box::new(texture::texture(cursor, slips)?)),
        "texparameter" => texture::texture_parameter(cursor)?,
        "sampler" => texture::sampler_parameter(cursor)?,
        "image" if cursor.eat("texture") => resource::image(cursor)?,
        "blit" => raster::blit(cursor)?,
        "subuniform" => raster::subroutine(cursor)?,
        "active" if cursor.eat("shader program") => Command::ActiveProgram(raster::stage(cursor)?),
        "blend" | "fbfetch" if cursor.eat("barrier") => return Err(NoCommand::WithoutEffect),
        "memory" if cursor.eat("barrier") => {
            barrier::memory_barrier(cursor)?;
            return Err(NoCommand::WithoutEffect);
        }
        "hint" => {
            barrier::hint(cursor)?;
            return Err(NoCommand::WithoutEffect);
        }
        "newlist" => raster::new_list(cursor)?,
        "endlist" => Command::List(ListCommand::End),
        "calllist" => Command::List(ListCommand::Call),
        "deletelist" => Command::List(ListCommand::Delete),
        "program" if cursor.eat("binary save restore") => Command::Reload,
        "fb" => resource::framebuffer(cursor)?,
        word => match state::setting(word, cursor)? {
            Some(setting) => Command::Set(setting),
            None => return Err(other(line)),
        },
    })
}

fn other(mut line: Cursor<'_>) -> NoCommand {
    if let Some((_, feature)) = UNSUPPORTED.iter().find(|(words, _)| line.eat(words)) {
        NoCommand::Unsupported(feature.to_string())
    } else {
        NoCommand::Error(line.error(format!("unknown command {}", quoted(line.rest()))))
    }
}

/// The number of something of which GL has `count`.
fn index_below(cursor: &mut Cursor<'_>, what: &str, count: i32) -> Parsed<u32> {
    let start = *cursor;
    match cursor.decimal::<u32>() {
        Some(index) if index < count as u32 => Ok(index),
        _ => Err(start.expected(&format!("{what} below the limit of {count}"))),
    }
}

/// Skips the test if the next word names a `kind` of thing that GL has and snout lacks. A word that
/// GL does not know either is left to be an error, so that a typing mistake hides no test.
fn skip_if_lacking(mut cursor: Cursor<'_>, kind: &str, lacking: &[&str]) -> Read<()> {
    match cursor.identifier() {
        name if lacking.contains(&name) => {
            Err(NoCommand::Unsupported(format!("the {kind} {name}")))
        }
        _ => Ok(()),
    }
}
