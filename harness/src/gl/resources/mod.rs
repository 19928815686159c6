//! Answers GL's queries about a program and its resources.
//!
//! `list` turns the reflection into one list of [`Resource`]s for each interface, as GL would
//! enumerate them. Every query is a search in, or a summary of, such a list. One that needs what
//! the reflection does not say is a skip, never a guess.

mod list;
mod program;
mod type_enum;

use snout_compiler::reflection::Reflection;
use snout_compiler::{Program, Stage};

use super::script::Requirements;
use super::script::unit::Unit;
use super::uniform_names::subscripted;
use super::uniforms::Uniforms;
use super::{Error, Result};
use crate::gl::script::query::{Answer, Interface, Place, Query, Question, UniformQuery};
use crate::session::quoted;
use list::{Resource, number};

/// `linked` is `None` for a program that did not link.
pub(super) fn check(
    linked: Option<(&Program, &Uniforms<'_>)>,
    requirements: &Requirements<'_>,
    query: &Query<'_>,
) -> Result<()> {
    let observed = match (linked, query.question) {
        (_, Question::Program("LINK_STATUS")) => number(linked.is_some()),
        (_, Question::Program("PROGRAM_SEPARABLE")) => {
            number(requirements.separable || requirements.separate_stages)
        }
        (Some((program, uniforms)), question) => Asked::new(program, uniforms)?.answer(question)?,
        (None, _) => return Err(Error::Unsupported("queries of a program that did not link")),
    };
    compare(&observed, &query.expected, || {
        Vec::from_iter(query.text.split_ascii_whitespace()).join(" ")
    })
}

pub(super) fn check_uniform(
    program: &Program,
    uniforms: &Uniforms<'_>,
    query: &UniformQuery<'_>,
) -> Result<()> {
    let name = || quoted(query.name);
    let asked = Asked::new(program, uniforms)?;
    // The index of names is quicker than a search of the list, but knows only what can be set.
    let resource = match uniforms.find(query.name).filter(|_| asked.stage.is_none()) {
        Some((named, element)) => (element == 0).then(|| asked.uniform(named)),
        None => asked.find(Interface::Uniform, query.name)?.map(|it| it.1),
    };
    let resource =
        resource.ok_or_else(|| Error::script(format!("{} is not an active uniform", name())))?;
    compare(&resource.property(query.property)?, &query.expected, || {
        format!("active uniform {}", name())
    })
}

fn compare(
    observed: &Answer<'_>,
    expected: &Answer<'_>,
    question: impl Fn() -> String,
) -> Result<()> {
    match (observed, expected) {
        _ if observed == expected => Ok(()),
        (Answer::Enumerant(_), Answer::Number(_)) => {
            Err(Error::Unsupported("an enumerant given as a number"))
        }
        _ => Err(Error::script(format!(
            "{}: expected {expected}, observed {observed}",
            question()
        ))),
    }
}

#[derive(Clone, Copy)]
struct Asked<'a> {
    program: &'a Program,
    reflection: &'a Reflection,
    /// That of the program that is asked, if each stage is a program of its own.
    stage: Option<Stage>,
    /// Whether the program is made of SPIR-V.
    is_nameless: bool,
    block_binding: Option<u32>,
}

impl<'a> Asked<'a> {
    fn new(program: &'a Program, uniforms: &Uniforms<'_>) -> Result<Self> {
        let own = match (&program.reflection.programs[..], uniforms.active) {
            ([], _) => None,
            ([only], _) => Some(only),
            (all, Some(active)) => Some(&all[active]),
            (_, None) => {
                return Err(Error::script(
                    "a query of a pipeline needs an `active shader program`",
                ));
            }
        };
        Ok(Asked {
            program,
            reflection: own.map_or(&program.reflection, |it| &it.1),
            stage: own.map(|it| it.0),
            is_nameless: uniforms.is_nameless,
            block_binding: match uniforms.block_binding {
                Some(Unit::Number(binding)) => Some(binding),
                _ => None,
            },
        })
    }

    fn answer(self, question: Question<'_>) -> Result<Answer<'static>> {
        match question {
            Question::Program(parameter) => self.program_parameter(parameter),
            Question::Interface(interface, parameter) => self.summary(interface, parameter),
            Question::Property(interface, place, property) => {
                self.at(interface, place)?.property(property)
            }
            Question::NamedProperty(interface, name, property) => {
                self.named(interface, name)?.property(property)
            }
            Question::Name(interface, place, length) => {
                has_names(interface)?;
                let name = self.at(interface, place)?.name;
                if name.len() != length as usize {
                    let message = format!("the name {name:?} does not have {length} characters");
                    return Err(Error::script(message));
                }
                Ok(Answer::Text(name.into()))
            }
            Question::Index(interface, name) => {
                let found = self.find(interface, name)?;
                Ok(found.map_or(Answer::NONE, |(place, it)| {
                    it.index.map_or(number(place), number)
                }))
            }
            Question::Location(interface, name) => self.located(interface, name, "LOCATION"),
            Question::LocationIndex(interface, name) => {
                self.located(interface, name, "LOCATION_INDEX")
            }
        }
    }

    fn summary(self, interface: Interface, parameter: &str) -> Result<Answer<'static>> {
        use Interface::{CounterBuffer, FeedbackBuffer, StorageBlock, UniformBlock};
        let list = self.list(interface);
        let most = |of: fn(&Resource) -> usize| list.iter().map(of).max().unwrap_or(0);
        Ok(number(match (parameter, interface) {
            ("ACTIVE_RESOURCES", _) => list.len(),
            ("MAX_NAME_LENGTH", _) => {
                has_names(interface).map(|()| most(|it| it.name.len() + 1))?
            }
            (
                "MAX_NUM_ACTIVE_VARIABLES",
                UniformBlock | StorageBlock | CounterBuffer | FeedbackBuffer,
            ) => most(|it| it.members),
            ("MAX_NUM_COMPATIBLE_SUBROUTINES", Interface::SubroutineUniform(_)) => {
                most(|it| it.members)
            }
            _ => return Err(no_such("interface", parameter)),
        }))
    }

    fn at(self, interface: Interface, place: Place) -> Result<Resource> {
        let mut resources = self.list(interface).into_iter();
        let found = resources.find(|it| it.place == Some(place));
        found.ok_or_else(|| Error::script("no active resource is at that place"))
    }

    /// Without names, `block binding` says which block is meant.
    fn named(self, interface: Interface, name: &str) -> Result<Resource> {
        if self.is_nameless {
            let missing = || Error::script("SPIR-V has no names: give a `block binding` first");
            let first = self.block_binding.ok_or_else(missing)?;
            return self.at(interface, Place::Binding(first));
        }
        let missing = || Error::script(format!("{} is not an active resource", quoted(name)));
        Ok(self.find(interface, name)?.ok_or_else(missing)?.1)
    }

    /// The resource of a name, with its index. The `[0]` of an array may be left out.
    fn find(self, interface: Interface, name: &str) -> Result<Option<(usize, Resource)>> {
        has_names(interface)?;
        let is_it = |it: &Resource| it.name == name || it.name.strip_suffix("[0]") == Some(name);
        let mut resources = self.list(interface).into_iter().enumerate();
        Ok(resources.find(|(_, it)| !name.is_empty() && is_it(it)))
    }

    /// A location may be asked for any element of an array.
    fn located(self, interface: Interface, name: &str, property: &str) -> Result<Answer<'static>> {
        let (found, element) = match (self.find(interface, name)?, subscripted(name)) {
            (None, Some((array, element))) => {
                (self.find(interface, &format!("{array}[0]"))?, element)
            }
            (found, _) => (found, 0),
        };
        let Some((_, resource)) = found.filter(|found| element < found.1.elements) else {
            return Ok(Answer::NONE);
        };
        Ok(match resource.property(property)? {
            Answer::Number(first @ 0..) if property == "LOCATION" => {
                number(first as u32 + element * resource.locations_per_element)
            }
            other => other,
        })
    }
}

fn has_names(interface: Interface) -> Result<()> {
    match interface {
        Interface::CounterBuffer | Interface::FeedbackBuffer => Err(Error::script(
            "the resources of this interface have no names",
        )),
        _ => Ok(()),
    }
}

fn no_such(owner: &str, parameter: &str) -> Error {
    let name = quoted(&format!("GL_{parameter}"));
    Error::script(format!("this {owner} has no {name}"))
}
