//! Turns the interpreter's inputs into a device's trial, and what the device left into numbers.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use ash::vk::{self, DescriptorType as Type, Format, ImageUsageFlags as Usage};
use lapidary_grammar::{BuiltIn, Dim};
use lapidary_interp::{
    self as interp, Address, Binding, Descriptor, Inputs, Interface, IoComponent, Kind, Place,
    Port, Scalar, Stage, View,
};
use lapidary_vulkan::{
    self as vulkan, Attribute, Changes, Element, Image, Pointer, Resource, Trial, Work,
};

use super::companion::{Companion, DEPTH, STRIDE};
use super::sampling::Sampling;

/// What the depth attachment holds where no fragment was kept.
const NO_DEPTH: f32 = 0.618_034;

/// The one built-in that a draw sets as the inputs say.
const INSTANCE: IoComponent = IoComponent::BuiltIn(BuiltIn::InstanceIndex, 0);

/// Takes from the inputs what no trial can set, and gives them what it will set in its place.
pub fn fit(inputs: &mut Inputs, sampling: &Sampling, subgroup_size: u32) {
    for (&binding, sampler) in &mut inputs.samplers {
        if sampling.nearest.contains(&Binding { element: 0, ..binding }) {
            (sampler.linear, sampler.linear_levels) = (false, false);
        }
    }
    (inputs.only, inputs.tiled, inputs.subgroup_size) = (None, false, subgroup_size);
    inputs
        .attributes
        .retain(|&slot, _| slot == INSTANCE || matches!(slot, IoComponent::Location { .. }));
    let instance = inputs.attributes.get(&INSTANCE).cloned();
    inputs
        .attributes
        .extend(instance.map(|it| (IoComponent::BuiltIn(BuiltIn::BaseInstance, 0), it)));
    inputs
        .attributes
        .insert(IoComponent::BuiltIn(BuiltIn::FragCoord, 2), vec![DEPTH.to_bits().into(); 3]);
}

/// The bytes of each place that a shader can write, after a run.
pub type Observed = BTreeMap<Place, Vec<u8>>;

/// What all trials of an entry point share.
pub struct Rig {
    pub companion: Option<Companion>,
    pub sampling: Sampling,
}

/// A trial, and where its results will lie.
pub struct Setup {
    pub trial: Trial,
    places: Vec<(Place, usize, Reading)>,
}

/// How to get a place's bytes from a resource's.
#[derive(Clone, Copy)]
enum Reading {
    Whole,
    /// One number of each record, stored as one type and declared as another.
    Column {
        start: usize,
        stride: usize,
        stored: Scalar,
        declared: Scalar,
    },
    Kept,
}

impl Rig {
    /// Sets up a run. Each buffer is cut to the length that `needed` gives.
    pub fn setup(
        &self,
        interface: &Interface,
        inputs: &Inputs,
        needed: impl Fn(Binding) -> u64,
    ) -> Result<Setup> {
        let mut setup = Setup { trial: Trial::default(), places: Vec::new() };
        for (&id, &bits) in &inputs.specialisation {
            let Some(constants) = interface.specialisation.get(&id) else { continue };
            setup
                .trial
                .constants
                .push((id, bits.to_le_bytes()[..constants[0].ty.size() as usize].into()));
        }
        if interface.physical {
            setup.add(Resource::Buffer, inputs.physical.to_vec(), Some(Place::Physical));
        }
        if let Some(view) = &interface.push_constants {
            let mut bytes = inputs.push_constants.to_vec();
            bytes.resize(bytes.len().next_multiple_of(4), 0);
            let resource = setup.add(Resource::PushConstants, bytes, None);
            setup.find_pointers(interface, resource, std::slice::from_ref(view));
        }
        for resource in interface.resources.iter().filter(|resource| resource.used) {
            let mut elements = Vec::new();
            let compares = self.sampling.comparing.contains(&resource.binding);
            let is_depth = self.sampling.depth_images.contains(&resource.binding);
            for binding in resource.bindings() {
                let sampler = inputs.samplers.get(&binding).map(|&it| sampler(it, compares));
                let resource = match &resource.descriptor {
                    Descriptor::Buffer { views, .. } => {
                        let buffer =
                            inputs.buffers.get(&binding).context("a buffer has no contents")?;
                        let len = needed(binding).min(buffer.len);
                        let bytes = (0..len).map(|offset| buffer.byte(offset)).collect();
                        let index = setup.add(
                            Resource::Buffer,
                            bytes,
                            resource.writable.then_some(Place::Buffer(binding)),
                        );
                        setup.find_pointers(interface, index, views);
                        Some(index)
                    }
                    Descriptor::Image { ty, .. } => {
                        let given =
                            inputs.images.get(&binding).context("an image has no contents")?;
                        let place = resource.writable.then_some(Place::Image(binding));
                        Some(setup.add(image(ty, given, is_depth)?, given.texels.to_vec(), place))
                    }
                    Descriptor::Sampler | Descriptor::Other => None,
                };
                elements.push(Element { resource, sampler: sampler.unwrap_or_default() });
            }
            let Binding { set, binding, .. } = resource.binding;
            let kind = descriptor_type(&resource.descriptor);
            setup.trial.bindings.push(vulkan::Binding { set, binding, kind, elements });
        }
        setup.trial.work = match (&self.companion, interface.stage) {
            (Some(companion), Stage::Vertex) => setup.points(interface, inputs, companion)?,
            (Some(companion), _) => setup.triangle(interface, inputs, companion),
            (None, _) => Work::Dispatch(inputs.size),
        };
        Ok(setup)
    }
}

impl Setup {
    /// What a run left in each place.
    pub fn observe(&self, changes: &Changes) -> Observed {
        let read = |&(place, resource, reading): &(Place, usize, Reading)| {
            let bytes = self.trial.after(changes, resource);
            let column = |start: usize, stride, number: &dyn Fn(&[u8]) -> u64| {
                bytes
                    .chunks(stride)
                    .flat_map(|record| number(&record[start..]).to_le_bytes())
                    .collect()
            };
            let bytes = match reading {
                Reading::Whole => bytes,
                Reading::Kept => column(0, 4, &|depth| (depth != NO_DEPTH.to_le_bytes()).into()),
                Reading::Column { start, stride, stored, declared } => {
                    column(start, stride, &|bytes| {
                        let bits = stored.read(bytes);
                        if stored == declared { bits } else { declared.encode(stored.decode(bits)) }
                    })
                }
            };
            (place, bytes)
        };
        self.places.iter().map(read).collect()
    }

    fn add(&mut self, resource: Resource, bytes: Vec<u8>, place: Option<Place>) -> usize {
        let index = self.trial.add(resource, bytes);
        self.places.extend(place.map(|place| (place, index, Reading::Whole)));
        index
    }

    /// Marks the addresses in a buffer. They all point into the first resource.
    fn find_pointers(&mut self, interface: &Interface, resource: usize, views: &[View]) {
        let mut offsets = BTreeSet::new();
        for view in views.iter().filter(|_| interface.physical) {
            let len = self.trial.resources[resource].1.len() as u64;
            view.layout.scalars(0, len, &mut |offset, ty| {
                offsets.extend((ty.kind == Kind::Address).then_some(offset as usize));
            });
        }
        self.trial.pointers.extend(offsets.into_iter().map(|offset| Pointer {
            resource,
            offset,
            target: 0,
        }));
    }

    fn bind_records(&mut self, companion: &Companion, records: Vec<u8>) -> usize {
        let resource = self.trial.add(Resource::Buffer, records);
        self.trial.bindings.push(vulkan::Binding {
            set: 0,
            binding: companion.binding,
            kind: Type::STORAGE_BUFFER,
            elements: vec![Element { resource: Some(resource), sampler: Default::default() }],
        });
        resource
    }

    fn points(
        &mut self,
        interface: &Interface,
        inputs: &Inputs,
        companion: &Companion,
    ) -> Result<Work> {
        let (count, stride) = (inputs.size[0], companion.ports.len() * STRIDE);
        let records = self.bind_records(companion, vec![0; count as usize * stride]);
        for (position, &Port { slot, ty, .. }) in companion.ports.iter().enumerate() {
            let reading =
                Reading::Column { start: position * STRIDE, stride, stored: ty, declared: ty };
            self.places.push((Place::Output(slot), records, reading));
        }
        let mut attributes = Vec::new();
        for (location, ports) in by_location(&interface.inputs) {
            let ty = ports[0].1.ty;
            let (format, size) =
                (four_channels(ty).context("an attribute has 64 bits")?, ty.size() as usize);
            let mut bytes = vec![0; count as usize * 4 * size];
            for (component, port) in ports {
                for (vertex, record) in bytes.chunks_mut(4 * size).enumerate() {
                    ty.write(&mut record[component * size..], attribute(inputs, port, vertex));
                }
            }
            let resource = self.trial.add(Resource::Buffer, bytes);
            attributes.push(Attribute { location, format, resource, stride: 4 * size as u32 });
        }
        let instance = inputs.attributes.get(&INSTANCE).map_or(0, |values| values[0] as u32);
        Ok(Work::Points { count, instance, attributes })
    }

    fn triangle(&mut self, interface: &Interface, inputs: &Inputs, companion: &Companion) -> Work {
        let corner = |corner| {
            companion
                .ports
                .iter()
                .flat_map(move |port| attribute(inputs, port, corner).to_le_bytes())
        };
        self.bind_records(companion, (0..3).flat_map(corner).collect());

        let [width, height, _] = inputs.size;
        let attachment = |trial: &mut Trial, format, usage, texel: &[u8]| {
            let (view, texel_bytes) = (vk::ImageViewType::TYPE_2D, texel.len() as u32);
            let image = Image {
                view,
                format,
                usage,
                texel_bytes,
                size: [width, height, 1],
                layers: 1,
                levels: 1,
            };
            trial.add(Resource::Image(image), texel.repeat((width * height) as usize))
        };
        let mut colours = Vec::new();
        for (location, ports) in by_location(&interface.outputs) {
            let stored = Scalar { bits: 32, ..ports[0].1.ty };
            let format = four_channels(stored).unwrap_or_default();
            let resource = attachment(&mut self.trial, format, Usage::COLOR_ATTACHMENT, &[0; 16]);
            for (component, port) in ports {
                let reading =
                    Reading::Column { start: 4 * component, stride: 16, stored, declared: port.ty };
                self.places.push((Place::Output(port.slot), resource, reading));
            }
            colours.resize(location as usize, None);
            colours.push(Some(resource));
        }
        let depth = attachment(
            &mut self.trial,
            Format::D32_SFLOAT,
            Usage::DEPTH_STENCIL_ATTACHMENT,
            &NO_DEPTH.to_le_bytes(),
        );
        self.places.push((Place::Kept, depth, Reading::Kept));
        let slot = IoComponent::BuiltIn(BuiltIn::FragDepth, 0);
        if let Some(&Port { ty, .. }) = interface.outputs.iter().find(|port| port.slot == slot) {
            let reading = Reading::Column { start: 0, stride: 4, stored: ty, declared: ty };
            self.places.push((Place::Output(slot), depth, reading));
        }
        Work::Triangle { size: [width, height], colours, depth }
    }
}

fn attribute(inputs: &Inputs, port: &Port, vertex: usize) -> u64 {
    inputs.attributes.get(&port.slot).and_then(|values| values.get(vertex)).copied().unwrap_or(0)
}

/// The ports at each location, with their components. A second source of blending is left out.
fn by_location(ports: &[Port]) -> BTreeMap<u32, Vec<(usize, &Port)>> {
    let mut locations = BTreeMap::<_, Vec<_>>::new();
    for port in ports {
        if let IoComponent::Location { location, component, index: 0 } = port.slot {
            locations.entry(location).or_default().push((component as usize, port));
        }
    }
    locations
}

fn four_channels(ty: Scalar) -> Option<Format> {
    let suffix = match ty.kind {
        Kind::Float => "f",
        Kind::Signed => "i",
        _ => "ui",
    };
    vulkan::format_named(&format!("rgba{}{suffix}", ty.bits)).map(|(format, _)| format)
}

fn descriptor_type(descriptor: &Descriptor) -> Type {
    match *descriptor {
        Descriptor::Buffer { storage: true, .. } => Type::STORAGE_BUFFER,
        Descriptor::Buffer { storage: false, .. } => Type::UNIFORM_BUFFER,
        Descriptor::Image { ty, combined, .. } => match (ty.dim, ty.is_storage()) {
            (Dim::Buffer, true) => Type::STORAGE_TEXEL_BUFFER,
            (Dim::Buffer, _) => Type::UNIFORM_TEXEL_BUFFER,
            (_, true) => Type::STORAGE_IMAGE,
            _ if combined => Type::COMBINED_IMAGE_SAMPLER,
            _ => Type::SAMPLED_IMAGE,
        },
        Descriptor::Sampler => Type::SAMPLER,
        // It is null, so every ray misses.
        Descriptor::Other => Type::ACCELERATION_STRUCTURE_KHR,
    }
}

fn image(ty: &lapidary_ir::Image, given: &interp::Image, is_depth: bool) -> Result<Resource> {
    type View = vk::ImageViewType;
    ensure!(!ty.multisampled, "the runner cannot fill a multisampled image");
    let (format, texel_bytes) =
        vulkan::image_format(given.format).context("an image has no format")?;
    let view = match (ty.dim, ty.arrayed) {
        (Dim::Buffer, _) => return Ok(Resource::TexelBuffer(format)),
        (Dim::Dim1D, false) => View::TYPE_1D,
        (Dim::Dim1D, true) => View::TYPE_1D_ARRAY,
        (Dim::Dim2D, false) => View::TYPE_2D,
        (Dim::Dim2D, true) => View::TYPE_2D_ARRAY,
        (Dim::Dim3D, false) => View::TYPE_3D,
        (Dim::Cube, false) => View::CUBE,
        (Dim::Cube, true) => View::CUBE_ARRAY,
        (dim, _) => bail!("the runner cannot bind an image of dimension {dim}"),
    };
    let format = if is_depth && format == Format::R32_SFLOAT { Format::D32_SFLOAT } else { format };
    let usage = if ty.is_storage() { Usage::STORAGE } else { Usage::SAMPLED };
    let &interp::Image { extent: size, layers, levels, .. } = given;
    Ok(Resource::Image(Image { view, format, usage, texel_bytes, size, layers, levels }))
}

fn sampler(given: interp::Sampler, compares: bool) -> vulkan::Sampler {
    let address = match given.address {
        Address::Repeat => vk::SamplerAddressMode::REPEAT,
        Address::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Address::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    };
    let compare = match (compares, given.greater) {
        (false, _) => vk::CompareOp::NEVER,
        (true, false) => vk::CompareOp::LESS_OR_EQUAL,
        (true, true) => vk::CompareOp::GREATER,
    };
    vulkan::Sampler { linear: given.linear, linear_levels: given.linear_levels, address, compare }
}
