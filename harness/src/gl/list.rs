//! The display list: commands that are kept, to be carried out later.

use super::script::command::{Command, ListCommand};
use super::slip::Slip;
use super::{Context, Error, Result};
use crate::limits::CALLED_COMMANDS;
use crate::session::Located;

type Commands<'a> = Vec<&'a Located<Command<'a>>>;

#[derive(Default)]
pub(super) struct DisplayList<'a> {
    kept: Commands<'a>,
    /// The list that will replace it, and whether its commands are also carried out as they come.
    open: Option<(Commands<'a>, bool)>,
    called: usize,
}

impl<'a> DisplayList<'a> {
    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Adds a command to the open list if it belongs there, and says whether to carry it out now.
    pub(super) fn record(&mut self, command: &'a Located<Command<'a>>) -> Result<bool> {
        let Some((commands, executes)) = &mut self.open else {
            return Ok(true);
        };
        match command.value {
            Command::Uniform(_)
            | Command::Parameter(..)
            | Command::Subroutine { .. }
            | Command::Set(_)
            | Command::Clear
            | Command::Draw(_)
            | Command::Blit { .. } => commands.push(command),
            Command::List(ListCommand::Begin { .. } | ListCommand::Call) => {
                return Err(Error::script("the display list needs its `endlist` first"));
            }
            // GL keeps out of lists what makes objects or reads results.
            _ => return Ok(true),
        }
        Ok(*executes)
    }
}

impl Context<'_, '_> {
    pub(super) fn use_list(&mut self, command: ListCommand) -> Result<()> {
        let list = &mut self.list;
        match command {
            ListCommand::Begin { executes } => list.open = Some((Vec::new(), executes)),
            ListCommand::End => {
                let missing = || Error::script("there is no `newlist` to end");
                list.kept = list.open.take().ok_or_else(missing)?.0;
            }
            ListCommand::Delete => list.kept.clear(),
            ListCommand::Call if list.kept.is_empty() => self.slip(Slip::EmptyList)?,
            ListCommand::Call => {
                list.called += list.kept.len();
                CALLED_COMMANDS.check(list.called as u64)?;
                let line = self.session.line;
                for command in list.kept.clone() {
                    self.execute(command)?;
                }
                self.session.line = line;
            }
        }
        Ok(())
    }
}
