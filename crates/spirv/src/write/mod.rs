//! Writes the IR as SPIR-V.
//!
//! Each section of the output has its own buffer, so a type, a constant or a decoration is written
//! when it is first wanted, and what nothing wants is left out. For each function, the analyses
//! choose [signs](Signs) and phis, and then [flow] lays out the blocks.

mod addresses;
mod annotations;
mod casts;
mod debug;
mod declarations;
mod flow;
mod indices;
mod instruction;
mod renumber;
mod section;
mod texture;
mod twins;

use lapidary_analysis::regions::Regions;
use lapidary_analysis::signs::Signs;
use lapidary_grammar::Opcode;
use lapidary_ir::debug::FORWARD_REFERENCES;
use lapidary_ir::{Holds, Ids, Line, Module, Op, Table, TexOperand, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use self::section::Section;
use crate::header::{MAGIC, MAX_BOUND};
use crate::mapping::projector_lane;

/// The module has more ids, or an instruction has more words, than SPIR-V allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the output would be past the limits of SPIR-V")]
#[non_exhaustive]
pub struct TooLarge;

/// Names something in a module that must be lowered before it can be written, if there is any.
pub fn inexpressible(module: &Module) -> Option<&'static str> {
    module.functions.values().flat_map(|function| &function.body).find_map(|&inst| {
        let op = module[inst].op;
        if matches!(op, Op::Offset | Op::BufferLength) {
            return Some("a byte address");
        }
        let tex = module.tex(inst).filter(|tex| tex[TexOperand::Projector].is_some())?;
        let image = module.types.image(module[tex.image].ty)?;
        let lanes = module.types.shape(module[tex.coordinate].ty).lanes;
        let fits = matches!(op, Op::Sample | Op::SampleLod)
            && !image.arrayed
            && projector_lane(image.dim) < lanes.into();
        (!fits).then_some("a projector on this texture operation")
    })
}

/// Writes a module that verifies, and has nothing [`inexpressible`], in the machine's byte order.
pub fn write(module: &Module) -> Result<Vec<u32>, TooLarge> {
    let mut writer = Writer::new(module).sections(&[]);
    if let Some(structs) = writer.misplaced_structs() {
        writer = Writer::new(module).sections(&structs);
    }
    let mut words = writer.finish()?;
    if module.header.is_trimmed {
        crate::needs::trim(&mut words);
    }
    match module.header.ids {
        Ids::Any => {}
        Ids::Compact => renumber::compact(&mut words),
        Ids::Canonical => renumber::canonical(&mut words),
    }
    if words[3] > MAX_BOUND { Err(TooLarge) } else { Ok(words) }
}

type Id = u32;
type Words = SmallVec<[u32; 12]>;

/// What has been written for a value.
#[derive(Clone, Copy, Default)]
struct Written {
    /// Its id with an unsigned and with a signed type, or 0. All but integers have only the first,
    /// save that the head of an open loop has both.
    ids: [Id; 2],
    /// Which of those is its definition. The other is a cast.
    signed: bool,
    is_global: bool,
    /// Whether it is made again in each block that uses it. The second id is then the last block.
    per_block: bool,
    /// Whether the first id will do for every use.
    is_settled: bool,
}

struct Writer<'a> {
    module: &'a Module,
    bound: Id,
    values: Table<Written>,
    types: declarations::Types,
    imports: SmallVec<[(&'a [u8], Id); 2]>,
    /// The id of the commonest of those, or 0.
    glsl_set: Id,
    signatures: FxHashMap<Words, Id>,
    spare_zero: Id,
    open_indices: indices::OpenIndices,

    signs: Signs,
    regions: Regions,
    /// See [`Module::storage_only`].
    storage_only: Holds,
    /// The variables of the function at hand, and whether each stands outside all constructs.
    locals: Vec<(Value, bool)>,
    flow: flow::Flow,
    /// The values that were cast in the open regions.
    casts: Vec<Value>,
    /// The casts for relaxed users, each under its value and its block.
    relaxed_casts: FxHashMap<(Value, Id), Id>,
    /// Specialisation constants with the other sign, for the uses that must be constant.
    global_casts: FxHashMap<Value, Id>,
    line: Option<Line>,
    debug: Option<Box<debug::State<'a>>>,
    /// Whether a record of debug info names a later one.
    refers_forward: bool,
    /// The operands of the instructions in the making. An operand may need one of its own first.
    operands: Vec<u32>,

    import_section: Section,
    entry_points: Section,
    strings: Section,
    sources: Section,
    names: Section,
    processes: Section,
    decorations: Section,
    declarations: Section,
    code: Section,
}

impl<'a> Writer<'a> {
    fn new(module: &'a Module) -> Self {
        let mut values: Table<Written> = module.table();
        module.globals.iter().for_each(|&global| values[global].is_global = true);
        let instructions: usize = module.functions.values().map(|it| it.body.len()).sum();
        Self {
            module,
            bound: 1,
            values,
            types: declarations::Types::new(module),
            imports: SmallVec::new(),
            glsl_set: 0,
            signatures: FxHashMap::default(),
            spare_zero: 0,
            open_indices: indices::OpenIndices::default(),
            signs: Signs::new(module),
            regions: Regions::new(module),
            storage_only: module.storage_only(),
            locals: Vec::new(),
            flow: flow::Flow::default(),
            casts: Vec::new(),
            relaxed_casts: FxHashMap::default(),
            global_casts: FxHashMap::default(),
            line: None,
            debug: debug::State::new(module),
            refers_forward: false,
            operands: Vec::with_capacity(32),
            import_section: Section::default(),
            entry_points: Section::default(),
            strings: Section::default(),
            sources: Section::default(),
            names: Section::with_capacity(instructions + 256),
            processes: Section::default(),
            decorations: Section::with_capacity(512),
            declarations: Section::with_capacity(instructions + 512),
            code: Section::with_capacity(instructions * 5 + 32),
        }
    }

    /// Fills all the sections. These types come before any that can wait.
    fn sections(mut self, first: &[Type]) -> Self {
        let module = self.module;
        // A cooperative matrix of a workgroup must come after the constants of `LocalSizeId`.
        module.entry_points.iter().for_each(|entry| self.constants_of(&entry.modes));
        first.iter().for_each(|&ty| _ = self.ty(ty));
        module.globals.iter().for_each(|&global| self.global(global));
        // SPIR-V wants the functions that have no body first.
        for imported in [true, false] {
            let functions = module.functions.values();
            functions.filter(|it| it.body.is_empty() == imported).for_each(|it| self.function(it));
        }
        self.entry_points();
        self.sources();
        if self.debug.is_some() {
            self.finish_debug_info();
        }
        self.settle_indices();
        self.annotate_declarations();
        self
    }

    #[inline]
    fn fresh(&mut self) -> Id {
        self.bound += 1;
        self.bound - 1
    }

    /// The id of a function or a label, which may be wanted before it is written.
    #[inline]
    fn promise(&mut self, value: Value) -> Id {
        if self.values[value].ids[0] == 0 {
            self.values[value].ids[0] = self.fresh();
        }
        self.values[value].ids[0]
    }

    /// The id of a declared type.
    #[inline]
    fn ty(&mut self, ty: Type) -> Id {
        let types = &self.module.types;
        self.type_with_sign(types.signless(ty), types.is_signed(ty))
    }

    fn finish(self) -> Result<Vec<u32>, TooLarge> {
        let header = &self.module.header;
        let (mut requirements, mut models) = (Section::with_capacity(64), Section::default());
        for capability in &header.capabilities {
            requirements.put(Opcode::Capability, &[capability.0]);
        }
        let is_missing =
            self.refers_forward && !header.extensions.iter().any(|it| it == FORWARD_REFERENCES);
        let declared = header.extensions.iter().map(String::as_str);
        for extension in declared.chain(is_missing.then_some(FORWARD_REFERENCES)) {
            requirements.put_string(Opcode::Extension, &[], extension.as_bytes());
        }
        models.put(Opcode::MemoryModel, &[header.addressing.0, header.memory_model.0]);

        let sections = [
            &requirements,
            &self.import_section,
            &models,
            &self.entry_points,
            &self.strings,
            &self.sources,
            &self.names,
            &self.processes,
            &self.decorations,
            &self.declarations,
            &self.code,
        ];
        if sections.iter().any(|section| section.overflowed) {
            return Err(TooLarge);
        }
        let version = u32::from_be_bytes([0, header.version.0, header.version.1, 0]);
        let first = [MAGIC, version, header.generator, self.bound, 0];
        let mut parts = SmallVec::<[&[u32]; 12]>::from_slice(&[&first]);
        parts.extend(sections.map(|section| &section.words[..]));
        Ok(parts.concat())
    }
}
