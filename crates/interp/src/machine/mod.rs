//! Runs an entry point.
//!
//! The invocations of a workgroup or a patch, or a few others, form a *batch* and run in lockstep,
//! each in a *lane*. Every number is a [`Cell`](registers::Cell) that knows whether it is defined.
//! Undefined behaviour stops the lane that has it, and the others go on.

mod access;
mod dot;
mod emit;
mod flow;
mod group;
mod image;
mod memory;
mod noise;
mod ports;
mod program;
mod registers;
mod sample;
mod stage;
mod topology;
mod values;
mod variables;

use std::collections::BTreeMap;

use lapidary_ir::{Effect, EntryPoint, Family, Module, Op, Table, Value};

use self::emit::Emitted;
use self::image::Texture;
use self::memory::{Clock, Memory};
use self::noise::Noise;
pub use self::noise::{Floats, Variation};
use self::program::Program;
use self::registers::Batch;
use self::variables::{DESCRIPTORS, PHYSICAL, SHARED};
use crate::{Alias, Binding, Descriptor, Inputs, Interface, Outputs, Place, Sampler};

/// How often a run starts again because it found that an earlier read was in a race.
const MAX_RESTARTS: usize = 4;

/// Why a run has no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// It met something that the interpreter does not model.
    #[error("the interpreter does not model {0}; run this shader on a device instead")]
    Unmodelled(String),
    /// It took more steps than it was given.
    #[error("it does not finish within the step limit")]
    StepLimit,
    /// Each run of it found more races.
    #[error("its invocations race")]
    Races,
    /// Leaving out the invocations that had undefined behaviour only gave it to others.
    #[error("it has undefined behaviour: {0}")]
    Undefined(&'static str),
}

/// An entry point of a module that verifies.
#[derive(Debug)]
pub struct Shader<'m> {
    /// Its module.
    pub module: &'m Module,
    /// Its entry point.
    pub entry: &'m EntryPoint,
    /// How many steps all its runs have taken, whether or not they finished.
    pub steps: u64,
    /// Whether each block ran in its last run, even if that had no result.
    pub(crate) blocks: Vec<bool>,
    /// Whether its interface lists the resources that it does not use.
    lists_unused: bool,
    prepared: Option<Prepared<'m>>,
}

/// What runs under one specialisation share.
#[derive(Debug)]
struct Prepared<'m> {
    specialisation: BTreeMap<u32, u64>,
    program: Program<'m>,
    batch: Batch,
    /// For the first instruction of each block, whether it has run. Each run clears what it sets.
    ran: Table<bool>,
}

impl<'m> Shader<'m> {
    /// One of the module's entry points.
    pub fn new(module: &'m Module, entry: &'m EntryPoint) -> Self {
        Self { module, entry, steps: 0, blocks: Vec::new(), lists_unused: true, prepared: None }
    }

    /// The same, with only the resources that it uses, so that a run does not pay for those of the
    /// module's other entry points.
    pub(crate) fn alone(module: &'m Module, entry: &'m EntryPoint) -> Self {
        Self { lists_unused: false, ..Self::new(module, entry) }
    }

    /// Frees what its runs share, which is as large as its whole module.
    pub(crate) fn rest(&mut self) {
        self.prepared = None;
    }

    fn prepare(&mut self, specialisation: &BTreeMap<u32, u64>) -> Result<&mut Prepared<'m>, Stop> {
        let prepared = match self.prepared.take() {
            Some(prepared) if prepared.specialisation == *specialisation => prepared,
            _ => {
                let (program, batch) =
                    Program::new(self.module, self.entry, specialisation, self.lists_unused)?;
                self.steps += batch.cells.len() as u64 / 16 + self.module.value_count() as u64;
                Prepared {
                    specialisation: specialisation.clone(),
                    program,
                    batch,
                    ran: self.module.table(),
                }
            }
        };
        Ok(self.prepared.insert(prepared))
    }

    /// What it needs and gives, with these bits for its specialisation constants.
    pub fn interface(&mut self, specialisation: &BTreeMap<u32, u64>) -> Result<&Interface, Stop> {
        Ok(&self.prepare(specialisation)?.program.interface)
    }

    /// Runs it for at most `limit` steps, rounding every operation as IEEE 754 would.
    pub fn run(&mut self, inputs: &Inputs, limit: u64) -> Result<Outputs, Stop> {
        self.run_with(inputs, limit, None)
    }

    /// Runs it as another implementation, no less correct, might.
    pub(crate) fn vary(
        &mut self,
        inputs: &Inputs,
        limit: u64,
        how: Variation,
    ) -> Result<Outputs, Stop> {
        self.run_with(inputs, limit, Some(Noise::new(self.module, how)))
    }

    fn run_with(
        &mut self,
        inputs: &Inputs,
        limit: u64,
        noise: Option<Noise>,
    ) -> Result<Outputs, Stop> {
        if !inputs.subgroup_size.is_power_of_two() || !(4..=128).contains(&inputs.subgroup_size) {
            return Err(Stop::Unmodelled(format!("subgroups of {}", inputs.subgroup_size)));
        }
        let Prepared { program, batch, ran, .. } = self.prepare(&inputs.specialisation)?;
        let mut machine = Machine::new(program, batch, ran, inputs, limit, noise);
        let outputs = machine.run();
        let blocks =
            program.blocks.iter().map(|&first| std::mem::take(&mut machine.ran[first])).collect();
        self.steps += machine.steps;
        self.blocks = blocks;
        outputs.map(|outputs| Outputs { blocks: self.blocks.clone(), ..outputs })
    }
}

/// One run.
struct Machine<'a> {
    program: &'a Program<'a>,
    batch: &'a mut Batch,
    inputs: &'a Inputs,
    noise: Option<Noise>,
    /// Numbered as [`variables`] says, like the next three.
    memories: Vec<Memory<'a>>,
    bindings: Vec<Binding>,
    textures: Vec<Option<Texture<'a>>>,
    samplers: Vec<Sampler>,
    clock: Clock,
    /// The lanes whose writes to memory and outputs are dropped.
    helpers: Vec<bool>,
    emitted: Emitted,
    ran: &'a mut Table<bool>,
    steps: u64,
    limit: u64,
}

impl<'a> Machine<'a> {
    fn new(
        program: &'a Program<'a>,
        batch: &'a mut Batch,
        ran: &'a mut Table<bool>,
        inputs: &'a Inputs,
        limit: u64,
        noise: Option<Noise>,
    ) -> Self {
        let mut machine = Self {
            program,
            batch,
            inputs,
            noise,
            memories: vec![
                Memory::shared(),
                Memory::new(Some(&inputs.push_constants), false),
                Memory::new(Some(&inputs.physical), true),
            ],
            bindings: vec![Binding::default(); DESCRIPTORS],
            textures: vec![None; DESCRIPTORS],
            samplers: vec![Sampler::default(); DESCRIPTORS],
            clock: Clock::default(),
            helpers: vec![false; program.lanes],
            emitted: Emitted::default(),
            ran,
            steps: 0,
            limit,
        };
        for resource in &program.interface.resources {
            for binding in resource.bindings() {
                let is_image = matches!(resource.descriptor, Descriptor::Image { .. });
                let image = inputs.images.get(&binding).filter(|_| is_image);
                let contents = image.map(|image| &image.texels).or(inputs.buffers.get(&binding));
                machine.memories.push(Memory::new(contents, resource.writable));
                machine.bindings.push(binding);
                machine.textures.push(image.map(Texture::new));
                machine.samplers.push(inputs.samplers.get(&binding).copied().unwrap_or_default());
            }
        }
        for (&binding, &alias) in &inputs.aliases {
            machine.redirect(binding, alias);
        }
        machine
    }

    /// Makes a descriptor's accesses go to the memory of another.
    fn redirect(&mut self, binding: Binding, Alias { base, offset }: Alias) {
        let find =
            |wanted| (DESCRIPTORS..self.bindings.len()).find(|&it| self.bindings[it] == wanted);
        let Some(number) = find(binding) else { return };
        // An optimised module may no longer declare the other.
        let home = find(base).unwrap_or_else(|| {
            let image = self.inputs.images.get(&base);
            let contents = image.map(|image| &image.texels).or(self.inputs.buffers.get(&base));
            self.memories.push(Memory::new(contents, false));
            self.bindings.push(base);
            self.textures.push(image.map(Texture::new));
            self.samplers.push(Sampler::default());
            self.memories.len() - 1
        });
        self.memories[home].writable |= self.memories[number].writable;
        self.memories[number].alias = Some((home, offset));
    }

    fn run(&mut self) -> Result<Outputs, Stop> {
        for _ in 0..=MAX_RESTARTS {
            let (mut outputs, start) = (Outputs::default(), self.steps);
            self.batch.faults.clear();
            self.run_stage(&mut outputs)?;
            if !self.memories.iter().any(|memory| memory.raced) {
                outputs.steps = self.steps - start;
                self.collect(&mut outputs);
                return Ok(outputs);
            }
            self.limit = self.limit.saturating_add(self.steps - start);
            for memory in &mut self.memories {
                memory.raced = false;
                memory.clear();
            }
        }
        Err(Stop::Races)
    }

    fn collect(&mut self, outputs: &mut Outputs) {
        for (number, memory) in self.memories.iter().enumerate().skip(SHARED + 1) {
            let (binding, written) = (self.bindings[number], memory.written());
            let place = match self.textures[number] {
                _ if number == PHYSICAL => Place::Physical,
                Some(_) => Place::Image(binding),
                None => Place::Buffer(binding),
            };
            if number >= DESCRIPTORS && place == Place::Buffer(binding) && memory.reach > 0 {
                outputs.reach.insert(binding, memory.reach);
            }
            outputs.measured.extend(memory.measured.then_some(binding));
            if !written.is_empty() {
                outputs.written.insert(place, written);
            }
        }
        outputs.faults = std::mem::take(&mut self.batch.faults);
    }

    /// Runs an instruction that is no call and no control flow.
    fn execute(&mut self, inst: Value) -> Result<(), Stop> {
        let op = self.program.module[inst].op;
        match op {
            Op::Local => self.create(inst),
            Op::Access | Op::PointerAccess => return self.access(inst),
            Op::Load | Op::Store | Op::CopyMemory => return self.transfer(inst),
            Op::InterpolateAtCentroid | Op::InterpolateAtSample => return self.transfer(inst),
            Op::InterpolateAtOffset => return self.interpolate_at_offset(inst),
            Op::Offset => return self.offset(inst),
            Op::ArrayLength | Op::BufferLength => self.array_length(inst),
            _ if op.is_atomic() => return self.atomic(inst),
            Op::ControlBarrier => self.barrier(inst),
            // Only a control barrier orders accesses here, so what relies on less is in a race.
            Op::MemoryBarrier => {}
            Op::Demote => self.demote(),
            Op::IsHelper => self.is_helper(inst),
            _ if op.is_derivative() => self.derivative(inst),
            Op::Sample | Op::SampleLod | Op::Gather | Op::QueryLod => self.sample(inst),
            _ if matches!(op.family(), Family::Texel | Family::Image) => self.image(inst),
            _ if let Some(emission) = self.emission(inst) => return self.emit(inst, emission),
            _ if op.effect() == Effect::Convergent => return self.subgroup(inst),
            _ if op.is_opaque() && self.program.is_non_semantic(inst) => {}
            _ => {
                self.charge_values(&[inst]);
                return values::execute(self.program, self.batch, inst, self.noise.as_ref());
            }
        }
        Ok(())
    }
}
