//! Prepares an entry point to run: specialises it, and gives every value its cells.

use std::collections::BTreeMap;
use std::sync::Arc;

use lapidary_ir::eval::{Controls, Widths};
use lapidary_ir::float::{FloatEnv, Mode};
use lapidary_ir::grammar::{
    BuiltIn, Decoration, ExecutionMode, ExecutionModel, FPRoundingMode, Opcode, StorageClass,
};
use lapidary_ir::{EntryPoint, Flags, Func, Module, Op, Table, Type, TypeKind, Value};

use super::ports::Site;
use super::registers::{Batch, Cell, Reg};
use super::values;
use crate::layout::{Layouts, Unit};
use crate::{Interface, Kind, Layout, Scalar, SpecConstant, Stage, Stop};

/// 512 MiB of them.
const MAX_CELLS: u64 = 1 << 25;
const MAX_WORKGROUP: u64 = 4096;
/// How many vertices or fragments run together.
const GRAPHICS_LANES: usize = 32;

/// An entry point that is ready to run.
#[derive(Debug)]
pub struct Program<'m> {
    pub module: &'m Module,
    pub entry: &'m EntryPoint,
    pub interface: Interface,
    /// The functions that it can reach, its own first.
    pub functions: Vec<Func>,
    /// How many invocations run together.
    pub lanes: usize,
    /// The rounding and denormal modes that it declares.
    controls: Controls,
    pub regs: Table<Reg>,
    pub layouts: Layouts,
    /// The layout of what a pointer points to.
    pub pointees: Table<Option<Arc<Layout>>>,
    /// For each instruction, the position of the marker that ends the region that goes on after it.
    pub region_ends: Table<u32>,
    /// The first instruction of each block.
    pub blocks: Vec<Value>,
    /// The variables that each invocation has a copy of.
    pub private: Vec<Value>,
    /// The variables in shared memory that have an initial value.
    pub initialised: Vec<Value>,
    /// Where each of the interface's inputs lies.
    pub inputs: Vec<Site>,
    /// Where each of the interface's outputs lies.
    pub outputs: Vec<Site>,
}

/// A [`Program`] in the making, with the cells that hold its constants.
pub struct Preparation<'m> {
    pub program: Program<'m>,
    pub batch: Batch,
    /// The globals that its functions refer to.
    pub used: Table<bool>,
    /// The first free cell.
    top: u64,
}

impl<'m> Program<'m> {
    pub fn new(
        module: &'m Module,
        entry: &'m EntryPoint,
        specialisation: &BTreeMap<u32, u64>,
        lists_unused: bool,
    ) -> Result<(Self, Batch), Stop> {
        let stage = match entry.model {
            ExecutionModel::GLCompute => Stage::Compute,
            ExecutionModel::Vertex => Stage::Vertex,
            ExecutionModel::TessellationControl => Stage::TessellationControl,
            ExecutionModel::TessellationEvaluation => Stage::TessellationEvaluation,
            ExecutionModel::Geometry => Stage::Geometry,
            ExecutionModel::Fragment => Stage::Fragment,
            model => return Err(Stop::Unmodelled(format!("the {model} stage"))),
        };
        let (functions, used) = reachable(module, entry);
        let program = Self {
            module,
            entry,
            interface: Interface { stage, workgroup: [1; 3], ..Interface::default() },
            functions,
            lanes: GRAPHICS_LANES,
            controls: FloatEnv::new(module, Mode::Default).controls(),
            regs: module.table(),
            layouts: Layouts::default(),
            pointees: module.table(),
            region_ends: module.table(),
            blocks: Vec::new(),
            private: Vec::new(),
            initialised: Vec::new(),
            inputs: Vec::new(),
            outputs: Vec::new(),
        };
        let batch = Batch { active: vec![0], ..Batch::default() };
        let mut preparation = Preparation { program, batch, used, top: 0 };
        preparation.specialise(specialisation)?;
        if stage == Stage::Compute {
            preparation.size_workgroup()?;
        } else if stage.takes_primitives() {
            preparation.find_topology()?;
        }
        preparation.declare_variables(lists_unused)?;
        for func in preparation.program.functions.clone() {
            preparation.function(func)?;
        }
        Ok((preparation.program, preparation.batch))
    }

    /// What pointers of a storage class count in. A pointer in cells is the index of one.
    pub fn unit(&self, class: StorageClass) -> Unit {
        match class {
            // A patch's invocations share its outputs, as a workgroup's share its memory.
            StorageClass::Output if self.interface.stage == Stage::TessellationControl => {
                Unit::Bytes
            }
            StorageClass::Function
            | StorageClass::Private
            | StorageClass::Input
            | StorageClass::Output
            | StorageClass::UniformConstant => Unit::Cells,
            _ => Unit::Bytes,
        }
    }

    pub fn pointee(&self, pointer: Value) -> &Layout {
        self.pointees[pointer].as_ref().expect("every pointer's pointee is laid out")
    }

    /// The contents of a variable in cells, which follow the pointers to them.
    pub fn storage(&self, variable: Value) -> Reg {
        let (pointers, width) = (self.regs[variable], self.pointee(variable).size as u32);
        Reg { start: pointers.start + self.lanes as u32, width, stride: width }
    }

    /// The type of the numbers in a value.
    pub fn scalar(&self, value: Value) -> Scalar {
        Scalar::of(&self.module.types, self.module[value].ty)
    }

    /// How an instruction rounds.
    pub fn controls(&self, inst: Value) -> Controls {
        let decorations = self.module.decorations(inst);
        let toward_zero = match self.module.annotation_word(decorations, Decoration::FPRoundingMode)
        {
            Some(mode) if mode == FPRoundingMode::RTZ.0 => Widths::all(),
            Some(_) => Widths::empty(),
            None => self.controls.toward_zero,
        };
        Controls { toward_zero, ..self.controls }
    }

    /// Whether an instruction only informs a debugger.
    pub fn is_non_semantic(&self, inst: Value) -> bool {
        let module = self.module;
        let set = module.operands(inst).iter().find(|&&operand| module[operand].op == Op::Import);
        let name = set.and_then(|&set| module.bytes(*module.operands(set).first()?));
        name.is_some_and(|name| name.starts_with(b"NonSemantic."))
    }

    /// The error for an instruction that cannot be run.
    pub fn unmodelled(&self, inst: Value) -> Stop {
        let (module, op) = (self.module, self.module[inst].op);
        let opcode = module.operands(inst).first().and_then(|&first| module.word(first));
        Stop::Unmodelled(match (opcode, module.types[module[inst].ty]) {
            (Some(opcode), _) if op.is_opaque() => format!("Op{}", Opcode(opcode)),
            _ if let Some(opcode) = op.opaque_opcode() => format!("Op{opcode}"),
            (_, TypeKind::Opaque { opcode, .. }) => format!("Op{opcode}"),
            _ => format!("this form of `{}`", op.name()),
        })
    }
}

fn reachable(module: &Module, entry: &EntryPoint) -> (Vec<Func>, Table<bool>) {
    let mut used: Table<bool> = module.table();
    let mut functions: Vec<_> = module.func(entry.function).into_iter().collect();
    used[entry.function] = true;
    let mut next = 0;
    while let Some(&func) = functions.get(next) {
        next += 1;
        for &operand in module.functions[func].body.iter().flat_map(|&it| module.operands(it)) {
            if !std::mem::replace(&mut used[operand], true) {
                functions.extend(module.func(operand));
            }
        }
    }
    (functions, used)
}

impl Preparation<'_> {
    pub fn layout(&mut self, ty: Type, unit: Unit) -> Arc<Layout> {
        let Program { module, regs, layouts, .. } = &mut self.program;
        let length = |len: Value| self.batch.cells.get(regs[len].at(0)).map_or(0, |it| it.bits);
        layouts.of(module, ty, unit, &length)
    }

    /// Takes `width` cells for each of `lanes` lanes.
    pub fn allocate(&mut self, width: u64, lanes: usize) -> Result<Reg, Stop> {
        let start = self.top as u32;
        self.top = self.top.saturating_add(width.saturating_mul(lanes as u64));
        if self.top > MAX_CELLS {
            return Err(Stop::Unmodelled("so much private memory".into()));
        }
        if self.batch.cells.len() < self.top as usize {
            self.batch.cells.resize(self.top as usize, Cell::UNDEFINED);
        }
        Ok(Reg { start, width: width as u32, stride: if lanes > 1 { width as u32 } else { 0 } })
    }

    /// Gives a value its cells: one set for all, or one for each lane.
    pub fn place(&mut self, value: Value, lanes: usize) -> Result<Reg, Stop> {
        let (module, ty) = (self.program.module, self.program.module[value].ty);
        if ty == Type::VOID {
            return Ok(Reg::default());
        }
        let width = self.layout(ty, Unit::Cells).size;
        let reg = self.allocate(width, lanes)?;
        self.program.regs[value] = reg;
        if let TypeKind::Pointer { class, pointee, .. } = module.types[ty] {
            let unit = self.program.unit(class);
            let layout = self.accessed(value).unwrap_or_else(|| self.layout(pointee, unit));
            self.program.pointees[value] = Some(layout);
        }
        Ok(reg)
    }

    /// The layout that a pointer inherits from its base. Its type alone lacks a matrix's strides.
    fn accessed(&self, pointer: Value) -> Option<Arc<Layout>> {
        let module = self.program.module;
        let (base, indices) = match (module[pointer].op, module.operands(pointer)) {
            (Op::Access | Op::Copy, [base, indices @ ..])
            | (Op::PointerAccess, [base, _, indices @ ..]) => (*base, indices),
            _ => return None,
        };
        let base = self.program.pointees[base].as_ref()?;
        let part = indices
            .iter()
            .try_fold(base, |layout, &index| Some(layout.part(module.bits(index).unwrap_or(0))?.1));
        part.cloned()
    }

    /// Places a variable that each lane has a copy of, and the copies.
    pub fn place_private(&mut self, variable: Value) -> Result<(), Stop> {
        self.place(variable, self.program.lanes)?;
        self.allocate(self.program.pointee(variable).size, self.program.lanes).map(drop)
    }

    /// Places and fills in the constants among these values.
    pub fn constants(&mut self, values: &[Value]) -> Result<(), Stop> {
        for &value in values {
            if self.program.module[value].op.is_constant() && self.program.regs[value].width == 0 {
                let reg = self.place(value, 1)?;
                self.write_constant(value, reg);
            }
        }
        Ok(())
    }

    fn write_constant(&mut self, constant: Value, reg: Reg) {
        let module = self.program.module;
        let bits = match module[constant].op {
            Op::Composite => {
                let mut offset = 0;
                for &member in module.operands(constant) {
                    let width = self.layout(module[member].ty, Unit::Cells).size as u32;
                    // Specialisation may have made an array shorter than its constant.
                    if offset + width <= reg.width {
                        self.write_constant(member, reg.part(offset, width));
                    }
                    offset += width;
                }
                return;
            }
            Op::Zero => Some(0),
            _ => module.bits(constant),
        };
        self.batch.fill(reg, bits.into());
    }

    /// Computes the specialisation constants, and all that follows from them.
    fn specialise(&mut self, given: &BTreeMap<u32, u64>) -> Result<(), Stop> {
        let module = self.program.module;
        for &value in &module.globals {
            if module[value].op == Op::Global || self.program.is_non_semantic(value) {
                continue;
            }
            let operands = module.operands(value);
            self.constants(operands)?;
            let reg = self.place(value, 1)?;
            match module[value].op {
                Op::Declare | Op::Import => {}
                Op::Spec => {
                    let (ty, default) = (self.spec_type(value), module.bits(operands[0]));
                    let id = module.annotation_word(module.decorations(value), Decoration::SpecId);
                    let bits = id.and_then(|id| given.get(&id)).map(|&bits| match ty {
                        Scalar::BOOL => u64::from(bits != 0),
                        _ => bits & ty.mask(),
                    });
                    self.batch.fill(reg, bits.or(default).into());
                    if let (Some(id), Some(default)) = (id, default) {
                        let name = module.readable(module.names[value]);
                        let all = self.program.interface.specialisation.entry(id).or_default();
                        all.push(SpecConstant { name, ty, default });
                    }
                }
                _ => {
                    self.batch.fill(reg, Cell::UNDEFINED);
                    values::execute(&self.program, &mut self.batch, value, None)?;
                    // One that divides by zero is undefined, which matters only if it is used.
                    self.batch.faults.clear();
                    self.batch.active = vec![0];
                }
            }
        }
        Ok(())
    }

    fn spec_type(&self, constant: Value) -> Scalar {
        let ty = self.program.scalar(constant);
        let signed = self.program.module[constant].flags.contains(Flags::SIGNED);
        if signed { Scalar { kind: Kind::Signed, ..ty } } else { ty }
    }

    fn size_workgroup(&mut self) -> Result<(), Stop> {
        let (module, mut size) = (self.program.module, Vec::new());
        let modes = self.program.entry.modes.iter().filter(|mode| {
            matches!(mode.kind, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId)
        });
        let mut sources: &[Value] = modes.map(|mode| &mode.operands[..]).next().unwrap_or_default();
        // The built-in takes precedence over the mode.
        for value in &module.globals {
            let built_in = module.annotation_word(module.decorations(*value), Decoration::BuiltIn);
            match module[*value].op {
                _ if built_in != Some(BuiltIn::WorkgroupSize.0) => {}
                Op::Global => {}
                Op::Declare => sources = module.operands(*value),
                _ => sources = std::slice::from_ref(value),
            }
        }
        self.constants(sources)?;
        for &source in sources {
            size.extend(module.word(source));
            let cells = &self.batch.cells[self.program.regs[source].span(0)];
            size.extend(cells.iter().map(|cell| cell.bits as u32));
        }
        let lanes = size.iter().fold(1, |lanes: u64, &side| lanes.saturating_mul(side.into()));
        match size[..] {
            [x, y, z] if (1..=MAX_WORKGROUP).contains(&lanes) => {
                (self.program.interface.workgroup, self.program.lanes) =
                    ([x, y, z], lanes as usize);
                Ok(())
            }
            _ => Err(Stop::Unmodelled(format!("a workgroup of size {size:?}"))),
        }
    }

    /// SPIR-V has no recursion, so each function has cells of its own. Within it, a region's cells
    /// are free again at its end.
    fn function(&mut self, func: Func) -> Result<(), Stop> {
        let (module, lanes) = (self.program.module, self.program.lanes);
        let function = &module.functions[func];
        if function.body.is_empty() {
            return Err(Stop::Unmodelled("an imported function".into()));
        }
        let mut labels = vec![function.entry];
        for &inst in &function.body {
            self.constants(module.operands(inst))?;
            labels.extend(match module[inst].op {
                Op::Loop | Op::Case | Op::Default => module.edge(inst).map(|(label, _)| label),
                Op::Continuing | Op::End => module.operands(inst).first().copied(),
                _ => None,
            });
        }
        for &param in labels.iter().flat_map(|&label| module.params(label)) {
            self.place(param, lanes)?;
        }
        let (mut tops, mut starts_block) = (Vec::new(), true);
        for &inst in &function.body {
            let op = module[inst].op;
            if starts_block && op != Op::Unreachable {
                self.program.blocks.push(inst);
            }
            starts_block =
                op.divides() || matches!(op, Op::If | Op::End | Op::ExitIf | Op::ExitUnless);
            match op {
                _ if op.opens() => tops.push(self.top),
                Op::End => self.top = tops.pop().unwrap_or(self.top),
                Op::Else | Op::Case | Op::Default => {
                    self.top = tops.last().map_or(self.top, |it| *it)
                }
                Op::Local => self.place_private(inst)?,
                // What is copied passes through the cells of the copy.
                Op::CopyMemory => {
                    let target = module.types.pointee(module[module.operands(inst)[0]].ty);
                    let width = target.map_or(0, |ty| self.layout(ty, Unit::Cells).size);
                    self.program.regs[inst] = self.allocate(width, lanes)?;
                }
                _ => _ = self.place(inst, lanes)?,
            }
        }
        self.top = self.batch.cells.len() as u64;
        self.find_region_ends(&function.body);
        Ok(())
    }

    fn find_region_ends(&mut self, body: &[Value]) {
        let (mut end, mut outer) = (body.len() as u32, Vec::new());
        for (position, &inst) in body.iter().enumerate().rev() {
            self.program.region_ends[inst] = end;
            match self.program.module[inst].op {
                Op::End => outer.push(std::mem::replace(&mut end, position as u32)),
                op if op.divides() => end = position as u32,
                op if op.opens() => end = outer.pop().unwrap_or(end),
                _ => {}
            }
        }
    }
}
