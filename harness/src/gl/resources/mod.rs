//! Answers GL's queries about a program and its resources.
//!
//! `list` turns the reflection into one list of [`Resource`]s for each interface, as GL would
//! enumerate them. Every query is a search in, or a summary of, such a list. One that needs what
//! the reflection does not say is a skip, never a guess.

mod list;
mod program;
mod type_enum;

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use snout_compiler::reflection::Reflection;
use snout_compiler::{Program, Stage};

use super::draw::Linked;
use super::script::Requirements;
use super::script::unit::Unit;
use super::uniform_names::subscripted;
use super::{Error, Result};
use crate::gl::script::query::{Answer, Interface, Place, Query, Question, UniformQuery};
use crate::session::quoted;
use list::{Resource, number};

/// The lists that were asked about.
#[derive(Default)]
pub(super) struct Lists(RefCell<FxHashMap<Subject, Rc<List>>>);

/// An interface of the separable program of a stage, or of the whole program.
type Subject = (Option<Stage>, Interface);

struct List {
    resources: Vec<Resource>,
    /// The place of the first resource with each name, which may lack the `[0]` of an array.
    by_name: FxHashMap<String, usize>,
}

impl List {
    fn new(resources: Vec<Resource>) -> List {
        let mut by_name = FxHashMap::default();
        for (place, Resource { name, .. }) in resources.iter().enumerate() {
            for name in [name.as_str()].into_iter().chain(name.strip_suffix("[0]")) {
                by_name.entry(name.to_owned()).or_insert(place);
            }
        }
        by_name.remove("");
        List { resources, by_name }
    }
}

/// `linked` is `None` for a program that did not link.
pub(super) fn check(
    linked: Option<&Linked<'_>>,
    requirements: &Requirements<'_>,
    query: &Query<'_>,
) -> Result<()> {
    let observed = match (linked, query.question) {
        (_, Question::Program("LINK_STATUS")) => number(linked.is_some()),
        (_, Question::Program("PROGRAM_SEPARABLE")) => {
            number(requirements.separable || requirements.separate_stages)
        }
        (Some(linked), question) => Asked::new(linked)?.answer(question)?,
        (None, _) => return Err(Error::Unsupported("queries of a program that did not link")),
    };
    compare(&observed, &query.expected, || {
        Vec::from_iter(query.text.split_ascii_whitespace()).join(" ")
    })
}

pub(super) fn check_uniform(linked: &Linked<'_>, query: &UniformQuery<'_>) -> Result<()> {
    let name = || quoted(query.name);
    let asked = Asked::new(linked)?;
    // The index of names needs no list to be made, but knows only what can be set.
    let resource = match linked
        .uniforms
        .find(query.name)
        .filter(|_| asked.stage.is_none())
    {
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
    lists: &'a Lists,
    /// That of the program that is asked, if each stage is a program of its own.
    stage: Option<Stage>,
    /// Whether the program is made of SPIR-V.
    is_nameless: bool,
    block_binding: Option<u32>,
}

impl<'a> Asked<'a> {
    fn new(linked: &'a Linked<'_>) -> Result<Self> {
        let Linked {
            program,
            uniforms,
            lists,
            ..
        } = linked;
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
            lists,
            stage: own.map(|it| it.0),
            is_nameless: uniforms.is_nameless,
            block_binding: match uniforms.block_binding {
                Some(Unit::Number(binding)) => Some(binding),
                _ => None,
            },
        })
    }

    fn list(self, interface: Interface) -> Rc<List> {
        let mut lists = self.lists.0.borrow_mut();
        let list = lists.entry((self.stage, interface));
        list.or_insert_with(|| List::new(self.resources(interface)).into())
            .clone()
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
        let list = &self.list(interface).resources;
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
        let list = self.list(interface);
        let found = list
            .resources
            .iter()
            .find(|it| it.place == Some(place))
            .cloned();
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
        let list = self.list(interface);
        let place = list.by_name.get(name);
        Ok(place.map(|&place| (place, list.resources[place].clone())))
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
