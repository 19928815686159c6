//! The two ends of a graphics pipeline: vertex attributes and fragment outputs.

use std::cmp::Reverse;

use super::stage::{Global, Home, LinkedStage};
use super::wires::{Wire, Wiring, add_located_wires};
use super::{Link, Linker, check_limit};
use crate::front::glsl::builtins::BuiltinVar;
use crate::front::glsl::qualifiers::Storage;
use crate::interface::reflection::{
    Attribute, AttributeSource, FixedAttribute, FragmentOutput, NumericType,
};
use crate::ir::Slot;
use crate::{Stage, limits};

/// A global that takes consecutive GL locations.
struct Request {
    global: usize,
    ty: NumericType,
    array_size: Option<u32>,
    location: Option<u32>,
    /// The locations that a column takes: two for a `dvec3` or `dvec4` in Vulkan, and else one.
    column_locations: u32,
}

impl Request {
    fn count(&self) -> u32 {
        self.array_size
            .unwrap_or(1)
            .saturating_mul(u32::from(self.ty.columns) * self.column_locations)
    }

    /// One bit for each location that it would take from `first` on, if they are below `limit`.
    fn mask(&self, first: u32, limit: i32) -> Option<u64> {
        let fits = first.saturating_add(self.count()) <= limit as u32;
        fits.then(|| ((1 << self.count()) - 1) << first)
    }
}

impl Linker<'_> {
    fn request(&self, index: usize, global: &Global) -> Link<Request> {
        let ty = global.variable.ty;
        let Some(element) = self.types.innermost(ty).as_numbers() else {
            return Err(self.error(
                global,
                "must be a scalar, vector or matrix, or an array of them",
            ));
        };
        Ok(Request {
            global: index,
            ty: element,
            array_size: ty
                .is_array()
                .then(|| self.types.components(ty) / element.components()),
            location: global.variable.qualifiers.layout.location,
            column_locations: match self.is_vulkan() {
                true => element.locations_per_column(),
                false => 1,
            },
        })
    }

    /// Gives a location to each request that has none: the largest first, each as low as it fits.
    fn assign_locations(
        &self,
        stage: &LinkedStage,
        requests: &mut [Request],
        mut taken: u64,
        limit: i32,
    ) -> Link {
        let no_room = |request: &Request| {
            self.error(
                &stage.globals[request.global],
                format!("is past the limit of {limit} locations"),
            )
        };
        for request in requests.iter() {
            if let Some(location) = request.location {
                taken |= request
                    .mask(location, limit)
                    .ok_or_else(|| no_room(request))?;
            }
        }
        let mut open: Vec<_> = requests
            .iter_mut()
            .filter(|request| request.location.is_none())
            .collect();
        open.sort_by_key(|request| Reverse(request.count()));
        for request in open {
            let mut places = (0..).map_while(|first| Some((first, request.mask(first, limit)?)));
            let (first, mask) = places
                .find(|(_, mask)| mask & taken == 0)
                .ok_or_else(|| no_room(request))?;
            request.location = Some(first);
            taken |= mask;
        }
        Ok(())
    }

    pub(super) fn link_attributes(&mut self, stage: &mut LinkedStage) -> Link {
        let (mut generic, mut fixed) = (Vec::new(), Vec::new());
        for (index, global) in stage.globals.iter().enumerate() {
            match global.variable.builtin {
                _ if global.storage() != Storage::In || !global.usage.used => {}
                Some(BuiltinVar::Attribute(attribute)) => {
                    fixed.push((self.request(index, global)?, attribute))
                }
                Some(_) => {}
                None => {
                    let mut request = self.request(index, global)?;
                    let mut bindings = self.source.attribute_bindings.iter();
                    let bound = bindings.rfind(|binding| binding.0 == self.name_of(global));
                    request.location = request.location.or(bound.map(|binding| binding.1));
                    generic.push(request);
                }
            }
        }
        let uses_vertex = fixed
            .iter()
            .any(|(_, attribute)| *attribute == FixedAttribute::Vertex);
        self.assign_locations(
            stage,
            &mut generic,
            uses_vertex.into(),
            limits::MAX_VERTEX_ATTRIBS,
        )?;
        if !self.is_before(u16::MAX, 300) {
            self.check_overlaps(stage, &generic)?;
        }

        let generic = generic
            .iter()
            .map(|r| (r, AttributeSource::Generic(r.location.unwrap_or(0))));
        let fixed = fixed
            .iter()
            .map(|(request, attribute)| (request, AttributeSource::Fixed(*attribute)));
        let mut device_location = 0;
        for (request, source) in fixed.chain(generic) {
            let global = &mut stage.globals[request.global];
            // Vulkan's inputs keep their own locations, and GL's are packed.
            if let Some(location) = request.location.filter(|_| self.is_vulkan()) {
                device_location = location;
            }
            self.reflection.attributes.push(Attribute {
                name: self.name_of(global).to_owned(),
                ty: request.ty.widened(),
                array_size: request.array_size,
                source,
                device_location,
            });
            device_location = self.wire_at(global, device_location);
        }
        // This counts a `dvec3` or `dvec4` twice, as GL allows.
        check_limit(
            Stage::Vertex,
            "attribute locations",
            device_location,
            limits::MAX_VERTEX_ATTRIBS,
        )
    }

    pub(super) fn link_fragment_outputs(&mut self, stage: &mut LinkedStage) -> Link {
        let mut requests = Vec::new();
        for (index, global) in stage.globals.iter().enumerate() {
            match global.variable.builtin {
                _ if global.storage() != Storage::Out => {}
                None => requests.push(self.request(index, global)?),
                Some(BuiltinVar::FragColor | BuiltinVar::FragData) if global.usage.written => {
                    requests.push(Request {
                        location: Some(0),
                        ..self.request(index, global)?
                    });
                }
                Some(_) => {}
            }
        }
        if self.is_es()
            && requests.len() > 1
            && let Some(request) = requests.iter().find(|it| it.location.is_none())
        {
            let message = "needs a `location`, since there are several outputs";
            return Err(self.error(&stage.globals[request.global], message));
        }
        requests.retain(|request| {
            request.location.is_some() || stage.globals[request.global].usage.used
        });
        self.assign_locations(stage, &mut requests, 0, limits::MAX_DRAW_BUFFERS)?;
        self.check_overlaps(stage, &requests)?;

        for request in requests {
            let global = &mut stage.globals[request.global];
            let (location, index) = (
                request.location.unwrap_or(0),
                global.variable.qualifiers.layout.index.unwrap_or(0),
            );
            if index > 0
                && request
                    .mask(location, limits::MAX_DUAL_SOURCE_DRAW_BUFFERS)
                    .is_none()
            {
                return Err(self.error(global, "is past the limit on dual-source draw buffers"));
            }
            if !global.usage.used {
                continue;
            }
            self.wire_at(global, location);
            let array_size = request
                .array_size
                .map(|length| trim_unwritten(global, length));
            stage.hooks.broadcasts_color |=
                global.variable.builtin == Some(BuiltinVar::FragColor) && !self.is_vulkan();
            let name = self.name_of(global).to_owned();
            self.reflection.outputs.push(FragmentOutput {
                name,
                ty: request.ty.widened(),
                array_size,
                location,
                index,
            });
        }
        Ok(())
    }

    /// Connects a global from a Vulkan location on, and returns the location after it.
    fn wire_at(&self, global: &mut Global, location: u32) -> u32 {
        let layout = global.variable.qualifiers.layout;
        let first = Slot {
            location,
            component: layout.component.unwrap_or(0),
            blend_index: layout.index.unwrap_or(0),
            ..Slot::default()
        };
        let mut wires = Vec::new();
        let end = add_located_wires(&self.types, global.variable.ty, first, &mut wires);
        global.home = Home::Wired(Wiring {
            vertices: None,
            wires,
            captures: Vec::new(),
        });
        end
    }

    /// Two globals may share a location only in different components, of one type.
    fn check_overlaps(&self, stage: &LinkedStage, requests: &[Request]) -> Link {
        let extent = |request: &Request| {
            let layout = stage.globals[request.global].variable.qualifiers.layout;
            let locations = request.mask(request.location.unwrap_or(0), limits::MAX_VERTEX_ATTRIBS);
            let components = ((1u32 << request.ty.rows) - 1) << layout.component.unwrap_or(0);
            (
                locations.unwrap_or(0),
                components,
                layout.index.unwrap_or(0),
            )
        };
        for (position, second) in requests.iter().enumerate() {
            for first in &requests[..position] {
                let (a, b) = (extent(first), extent(second));
                let meet = a.0 & b.0 != 0 && a.2 == b.2;
                if meet && (a.1 & b.1 != 0 || first.ty.scalar != second.ty.scalar) {
                    let (first, second) =
                        (&stage.globals[first.global], &stage.globals[second.global]);
                    return Err(self.conflict(
                        first,
                        second,
                        format!("overlaps `{}`", self.name_of(first)),
                    ));
                }
            }
        }
        Ok(())
    }
}

/// Disconnects the elements of `gl_FragData` past those that are used, and says how many are left.
fn trim_unwritten(global: &mut Global, length: u32) -> u32 {
    if let (Some(BuiltinVar::FragData), Some(highest), false, Home::Wired(wiring)) = (
        global.variable.builtin,
        global.variable.max_index,
        global.usage.whole,
        &mut global.home,
    ) {
        wiring.wires[4 * (highest as usize + 1)..].fill(Wire::None);
        return highest + 1;
    }
    length
}
