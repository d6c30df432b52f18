//! Collects the registers that a shader's code needs, and decides which kind each descriptor gets.
//!
//! A register has a provisional number, its place in the list, until a back end knows which of them
//! its finished code uses and [assigns their slots](crate::bindings::assign_slots).

use std::ops::Range;

use lapidary_analysis::interface::{Interface, Resource, ResourceKind, Usage};
use lapidary_analysis::layout::{Layouts, Packing, Size};
use lapidary_backend::{Error, Origin};
use lapidary_ir::{Image, ImageUsage, Module, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::bindings::{Binding, Kind, Parameter};
use crate::constant_buffers::{self, Field, MAX_BYTES};
use crate::views::{Channel, Dimension, View};

/// A register that the application fills.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoundResource {
    /// Its entry in the map.
    pub binding: Binding,
    /// What a `t` or a `u` is.
    pub view: Option<(Dimension, Channel)>,
    /// Whether other groups see what is written to it, and it sees what they write.
    pub is_coherent: bool,
    /// What a constant buffer holds.
    pub fields: Vec<Field>,
    /// The size of a constant buffer.
    pub bytes: u32,
}

/// A resource, and which element of it. Without one, it stands for a range that holds them all.
pub type ResourceElement<'a> = (&'a Resource, Option<u32>);

/// The registers that have been asked for.
pub struct Registers<'a> {
    /// By their provisional numbers.
    pub all: Vec<BoundResource>,
    /// The bytes of each parameter in their buffer.
    pub parameters: Vec<(Parameter, Range<u32>)>,
    module: &'a Module,
    interface: &'a Interface,
    /// The variables whose blocks have been described, each with the number of its buffer.
    described: FxHashSet<(Value, usize)>,
    numbers: FxHashMap<Key, usize>,
    names: FxHashSet<String>,
}

/// What tells one register from another.
type Key = (Origin, Kind, Option<(Dimension, Channel)>);

impl<'a> Registers<'a> {
    /// With none yet.
    pub fn new(module: &'a Module, interface: &'a Interface) -> Self {
        Self {
            all: Vec::new(),
            parameters: Vec::new(),
            module,
            interface,
            described: FxHashSet::default(),
            numbers: FxHashMap::default(),
            names: FxHashSet::default(),
        }
    }

    /// The `s` of a sampler. One that is used both with and without a comparison gets two.
    pub fn sampler(&mut self, element: ResourceElement, compares: bool) -> Result<usize, Error> {
        self.bind(element, if compares { Kind::ComparisonSampler } else { Kind::Sampler }, None)
    }

    /// The `t` or `u` of an image.
    pub fn image(
        &mut self,
        element: ResourceElement,
        image: &Image,
    ) -> Result<(usize, View), Error> {
        let view @ (dimension, channel) = (Dimension::of(image)?, Channel::of(self.module, image));
        let unordered =
            if image.usage == ImageUsage::Sampled { Kind::Texture } else { Kind::RwTexture };
        let number = self.bind_view(element, [Kind::Texture, unordered], view)?;
        let is_unordered = self.all[number].binding.kind == Kind::RwTexture;
        match is_unordered && dimension.is_multisampled() {
            true => Err(Error::lacks("multisampled storage images")),
            false => Ok((number, View { dimension, channel, is_unordered })),
        }
    }

    /// The `t` of an acceleration structure.
    pub fn scene(&mut self, element: ResourceElement) -> Result<usize, Error> {
        self.bind(element, Kind::AccelerationStructure, None)
    }

    /// The `t` or `u` of a storage buffer, or the `b` of a uniform buffer or of the push constants.
    pub fn buffer(&mut self, element @ (resource, _): ResourceElement) -> Result<usize, Error> {
        if resource.kind == ResourceKind::StorageBuffer {
            let view = (Dimension::Raw, Channel::Mixed);
            return self.bind_view(element, [Kind::RawBuffer, Kind::RwRawBuffer], view);
        }
        let number = self.bind(element, Kind::ConstantBuffer, None)?;
        if self.described.insert((resource.variable, number)) {
            let (fields, bytes) = self.block(resource)?;
            let buffer = &mut self.all[number];
            if buffer.binding.origin == Origin::Parameters {
                self.parameters.push((Parameter::PushConstants, 0..bytes));
                buffer.fields.splice(..0, fields);
            } else if bytes > buffer.bytes {
                buffer.fields = fields;
            }
            buffer.bytes = buffer.bytes.max(bytes.next_multiple_of(16));
        }
        Ok(number)
    }

    /// The `b` that holds a parameter, and which row of 16 bytes: the one after the push constants.
    /// The parameter takes these lanes of it.
    pub fn parameter(
        &mut self,
        parameter: Parameter,
        lanes: Range<u32>,
    ) -> Result<(usize, u32), Error> {
        let pushed =
            self.interface.resources.iter().find(|it| it.kind == ResourceKind::PushConstants);
        let row = pushed.map(|it| self.block(it)).transpose()?.map_or(0, |it| it.1.div_ceil(16));
        let bytes = 16 * row + 4 * lanes.start..16 * row + 4 * lanes.end;
        let number =
            self.register(Origin::Parameters, Kind::ConstantBuffer, None, || "parameters".into());
        if self.parameters.iter().all(|it| it.0 != parameter) {
            self.all[number].fields.push(constant_buffers::words(parameter.name(), bytes.clone()));
            self.all[number].bytes = 16 * row + 16;
            self.parameters.push((parameter, bytes));
        }
        Ok((number, row))
    }

    /// The fields and the size of a uniform buffer or of the push constants.
    fn block(&self, resource: &Resource) -> Result<(Vec<Field>, u32), Error> {
        let is_pushed = resource.kind == ResourceKind::PushConstants;
        let packing = if is_pushed { Packing::Std430 } else { Packing::Std140 };
        match Layouts::new(packing).of(self.module, resource.ty).as_deref().map(|it| (it, it.size))
        {
            Ok((layout, Size::Fixed(bytes @ ..=MAX_BYTES))) => {
                Ok((constant_buffers::fields(self.module, layout, bytes), bytes))
            }
            _ => Err(Error::lacks("uniform buffers of more than 64 KiB")),
        }
    }

    /// `kinds` are those of a shader resource view and of an unordered access view.
    fn bind_view(
        &mut self,
        element: ResourceElement,
        kinds: [Kind; 2],
        view: (Dimension, Channel),
    ) -> Result<usize, Error> {
        let usage = self.interface.usage_of_binding(element.0);
        let number = self.bind(element, kinds[usize::from(is_unordered(usage))], Some(view))?;
        self.all[number].is_coherent = usage.contains(Usage::COHERENT);
        Ok(number)
    }

    fn bind(
        &mut self,
        (resource, element): ResourceElement,
        kind: Kind,
        view: Option<(Dimension, Channel)>,
    ) -> Result<usize, Error> {
        let (module, origin) = (self.module, Origin::of(resource, element.unwrap_or(0))?);
        let number = self.register(origin, kind, view, || {
            let Some((set, binding)) = resource.binding else { return "parameters".into() };
            let names = [module.names[resource.variable], module.type_names[resource.ty]];
            let name = names.into_iter().find_map(|it| module.readable(it));
            let mut name = name.unwrap_or_else(|| format!("set{set}_binding{binding}"));
            if kind.letter() == 's' && module.types.image(resource.ty).is_some() {
                name += "_sampler";
            }
            name + &element.map(|it| format!("[{it}]")).unwrap_or_default()
        });
        // Variables that share a binding need not agree on its length.
        let (count, own) = (&mut self.all[number].binding.count, resource.count.unwrap_or(0));
        if element.is_none() && *count != 0 {
            *count = if own == 0 { 0 } else { own.max(*count) };
        }
        Ok(number)
    }

    /// The register for one way of binding a descriptor, which is added if it is new.
    fn register(
        &mut self,
        origin: Origin,
        kind: Kind,
        view: Option<(Dimension, Channel)>,
        name: impl FnOnce() -> String,
    ) -> usize {
        self.numbers.get(&(origin, kind, view)).copied().unwrap_or_else(|| {
            self.numbers.insert((origin, kind, view), self.all.len());
            let mut name = name();
            if !self.names.insert(name.clone()) {
                name += &format!("_{}", self.all.len());
                self.names.insert(name.clone());
            }
            let binding = Binding { origin, kind, space: 0, slot: 0, count: 1, name };
            self.all.push(BoundResource {
                binding,
                view,
                is_coherent: false,
                fields: Vec::new(),
                bytes: 0,
            });
            self.all.len() - 1
        })
    }
}

/// Whether any resource needs an unordered access view, for a fence to order.
pub fn has_unordered(interface: &Interface) -> bool {
    let mut bound = interface.resources.iter().filter(|it| it.binding.is_some());
    bound.any(|it| is_unordered(interface.usage(it.variable)))
}

/// Only an unordered access view can be written, or be coherent.
fn is_unordered(usage: Usage) -> bool {
    usage.intersects(Usage::WRITTEN | Usage::COHERENT)
}
