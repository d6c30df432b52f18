//! A module: its declarations, and the arena that holds every value.

use std::ops::{Index, IndexMut, Range};

use cranelift_entity::PrimaryMap;
use lapidary_grammar::{
    AddressingModel, Capability, Decoration, ExecutionMode, ExecutionModel, FunctionControl,
    MemoryModel, Opcode,
};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::arena::Arena;
use crate::constants::Interner;
use crate::debug_info::DebugInfo;
use crate::{Flags, Func, Holds, Inst, Op, Table, Type, Types, Value};

/// What a module asks of its environment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// The major and minor version of SPIR-V.
    pub version: (u8, u8),
    /// The word that names the tool that made it. Drivers key workarounds on it.
    pub generator: u32,
    /// Its capabilities, as declared.
    pub capabilities: Vec<Capability>,
    /// Its extensions, as declared.
    pub extensions: Vec<String>,
    /// Whether it has physical pointers.
    pub addressing: AddressingModel,
    /// Its memory model.
    pub memory_model: MemoryModel,
    /// How its ids are to be chosen.
    #[doc(hidden)]
    pub ids: Ids,
    /// Whether a writer leaves out the capabilities and extensions that nothing needs.
    #[doc(hidden)]
    pub is_trimmed: bool,
}

impl Header {
    /// Whether DXC made the module, by its number in Khronos's registry of generators.
    pub fn is_from_dxc(&self) -> bool {
        self.generator >> 16 == 14
    }

    /// Whether it is what DXC hands to SPIRV-Tools, as with `-fcgl`. DXC declares every kind of
    /// interlock in case, and counts on their being trimmed: no finished shader has all three.
    pub fn is_unfinished(&self) -> bool {
        let interlocks = [
            Capability::FragmentShaderSampleInterlockEXT,
            Capability::FragmentShaderPixelInterlockEXT,
            Capability::FragmentShaderShadingRateInterlockEXT,
        ];
        self.is_from_dxc() && interlocks.iter().all(|it| self.capabilities.contains(it))
    }
}

/// How a writer chooses ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ids {
    /// As is fastest.
    Any,
    /// From 1, with no gaps.
    Compact,
    /// By a hash of what each stands for.
    Canonical,
}

impl Default for Header {
    fn default() -> Self {
        Self {
            version: (1, 0),
            generator: 0,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::GLSL450,
            ids: Ids::Any,
            is_trimmed: false,
        }
    }
}

/// A decoration, an execution mode or a debug instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation<K> {
    /// Which one.
    pub kind: K,
    /// Literals, texts, types, constants or globals.
    pub operands: SmallVec<[Value; 4]>,
}

/// A function that a pipeline can start.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// Its stage.
    pub model: ExecutionModel,
    /// The name that a pipeline asks for.
    pub name: String,
    /// An [`Op::Function`].
    pub function: Value,
    /// The globals that it lists.
    pub interface: Vec<Value>,
    /// Its execution modes.
    pub modes: Vec<Annotation<ExecutionMode>>,
}

/// A function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Function {
    /// The [`Op::Function`] that stands for it, and carries its name and decorations.
    pub value: Value,
    /// The [`Op::Label`] whose parameters are the function's.
    pub entry: Value,
    /// Its declared result type.
    pub result: Type,
    /// Such as `DontInline`.
    pub control: FunctionControl,
    /// Its instructions: see [`control`](crate::control). Empty if it is imported.
    pub body: Vec<Value>,
}

/// A place in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    /// An [`Op::String`].
    pub file: Value,
    /// The line's number.
    pub line: u32,
    /// The column's number.
    pub column: u32,
}

/// A shader module.
#[derive(Clone, Debug, Default)]
pub struct Module {
    /// What it asks of its environment.
    pub header: Header,
    /// Its types.
    pub types: Types,
    /// Its entry points.
    pub entry_points: Vec<EntryPoint>,
    /// Variables, specialisation constants and the instructions that compute more of those from
    /// them, each after all that it uses.
    pub globals: Vec<Value>,
    /// Its functions, in no particular order.
    pub functions: PrimaryMap<Func, Function>,
    /// `OpSource` and its kin.
    pub sources: Vec<Annotation<Opcode>>,
    /// The [`Op::Text`] that names a value.
    pub names: Table<Option<Value>>,
    /// The later names of a specialisation constant. glslang gives it that of each `const` which
    /// copies it, and SPIRV-Cross reflects the last.
    #[doc(hidden)]
    pub aliases: FxHashMap<Value, Vec<Value>>,
    /// The [`Op::Text`] that names a type.
    pub type_names: Table<Option<Value>, Type>,
    /// Where an instruction came from.
    pub lines: Table<Option<Line>>,
    /// What a debugger needs to step through the source.
    #[doc(hidden)]
    pub debug: Option<Box<DebugInfo>>,

    pub(crate) insts: Arena,
    pub(crate) pool: Vec<Value>,
    pub(crate) decorations: FxHashMap<Value, SmallVec<[Annotation<Decoration>; 2]>>,
    pub(crate) interner: Interner,
}

impl Index<Value> for Module {
    type Output = Inst;

    #[inline]
    fn index(&self, value: Value) -> &Inst {
        &self.insts[value]
    }
}

impl IndexMut<Value> for Module {
    #[inline]
    fn index_mut(&mut self, value: Value) -> &mut Inst {
        &mut self.insts[value]
    }
}

impl Inst {
    #[inline]
    fn span(&self) -> Range<usize> {
        self.data as usize..self.data as usize + self.len as usize
    }
}

impl Module {
    /// Makes room for so many more values and operands.
    pub fn reserve(&mut self, values: usize, operands: usize) {
        self.insts.reserve(values);
        self.pool.reserve(operands);
        self.interner.reserve(values);
        self.decorations.reserve(values / 64 + 8);
    }

    /// How many values the arena holds, those that nothing uses included.
    #[inline]
    pub fn value_count(&self) -> usize {
        self.insts.len()
    }

    /// A side table with room for every value there is, and for the few that most passes go on to
    /// make. So not all its keys are values.
    pub fn table<T: Clone + Default>(&self) -> Table<T> {
        let mut table = Table::new();
        table.resize(self.value_count() * 9 / 8 + 16);
        table
    }

    /// Makes an instruction, which is in no body yet.
    #[inline]
    pub fn add(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let data = self.pool.len() as u32;
        // There are too few for a call of `memcpy` to pay.
        for &operand in operands {
            self.pool.push(operand);
        }
        self.insts.push(Inst { op, flags: Flags::empty(), ty, data, len: operands.len() as u32 })
    }

    #[inline]
    pub(crate) fn add_payload(&mut self, op: Op, ty: Type, data: u32) -> Value {
        self.insts.push(Inst { op, flags: Flags::empty(), ty, data, len: 0 })
    }

    /// Makes an instruction like `original`, with its operands, flags, decorations and line.
    pub fn duplicate(&mut self, original: Value) -> Value {
        let mut inst = self[original];
        if inst.len > 0 {
            self.pool.extend_from_within(inst.span());
            inst.data = self.pool.len() as u32 - inst.len;
        }
        let copy = self.insts.push(inst);
        if inst.flags.contains(Flags::DECORATED) {
            self.decorations.insert(copy, self.decorations(original).into());
        }
        self.copy_line(original, copy);
        if self.debug.is_some() {
            self.duplicate_marks(original, copy);
        }
        copy
    }

    /// Says that `to` came from the same place in the source as `from`.
    #[inline]
    pub fn copy_line(&mut self, from: Value, to: Value) {
        if let Some(line) = self.lines[from] {
            self.lines[to] = Some(line);
        }
        if let Some(debug) = &mut self.debug {
            debug.sites[to] = debug.sites[from];
        }
    }

    /// The operands of an instruction.
    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        or_empty(self.pool.get(self[value].span()))
    }

    /// The operands of an instruction that is not interned.
    #[inline]
    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let span = self[value].span();
        or_empty(self.pool.get_mut(span))
    }

    /// Gives an instruction other operands.
    pub fn set_operands(&mut self, value: Value, operands: &[Value]) {
        let fits = operands.len() <= self[value].len as usize;
        self[value].len = operands.len() as u32;
        if fits {
            self.operands_mut(value).copy_from_slice(operands);
        } else {
            self[value].data = self.pool.len() as u32;
            self.pool.extend_from_slice(operands);
        }
    }

    /// Gives an instruction more operands.
    pub fn extend_operands(&mut self, value: Value, more: impl IntoIterator<Item = Value>) {
        let span = self[value].span();
        if span.end != self.pool.len() {
            self[value].data = self.pool.len() as u32;
            self.pool.extend_from_within(span);
        }
        self.pool.extend(more);
        self[value].len = self.pool.len() as u32 - self[value].data;
    }

    /// Keeps the operands whose positions `keep` accepts.
    pub fn retain_operands(&mut self, value: Value, mut keep: impl FnMut(usize) -> bool) {
        let operands = self.operands_mut(value);
        let mut len = 0;
        for position in 0..operands.len() {
            if keep(position) {
                operands[len] = operands[position];
                len += 1;
            }
        }
        self[value].len = len as u32;
    }

    /// [`Self::replace`], once the marks are seen to.
    #[inline]
    pub(crate) fn redirect(&mut self, old: Value, new: Value) {
        self.remove(old);
        self[old].data = new.index() as u32;
    }

    /// Takes out an instruction that nothing uses. The caller drops it from its body.
    #[inline]
    pub fn remove(&mut self, value: Value) {
        let inst = &mut self[value];
        (inst.op, inst.data, inst.len) = (Op::Removed, value.index() as u32, 0);
    }

    /// What stands for `value`, now that it may have been [replaced](Self::replace).
    #[inline]
    #[doc(hidden)]
    pub fn resolved(&self, value: Value) -> Value {
        self.insts.resolved(value)
    }

    /// Brings the operands of an instruction up to date with [`replace`](Self::replace).
    #[inline]
    #[doc(hidden)]
    pub fn resolve(&mut self, inst: Value) {
        let span = self[inst].span();
        for operand in or_empty(self.pool.get_mut(span)) {
            *operand = self.insts.resolved(*operand);
        }
    }

    /// The decorations of a value that no [flag](Flags) expresses.
    #[inline]
    pub fn decorations(&self, value: Value) -> &[Annotation<Decoration>] {
        if self[value].flags.contains(Flags::DECORATED) { &self.decorations[&value] } else { &[] }
    }

    /// Adds a decoration that no [flag](Flags) expresses.
    pub fn decorate(&mut self, value: Value, decoration: Annotation<Decoration>) {
        self[value].flags |= Flags::DECORATED;
        self.decorations.entry(value).or_default().push(decoration);
    }

    /// Keeps those of a value's [decorations](Self::decorations) that `keep` accepts.
    pub fn retain_decorations(&mut self, value: Value, keep: impl Fn(Decoration) -> bool) {
        if let Some(decorations) = self.decorations.get_mut(&value) {
            decorations.retain(|decoration| keep(decoration.kind));
            let any = !decorations.is_empty();
            self[value].flags.set(Flags::DECORATED, any);
        }
    }

    /// Whether a value has a decoration that no [flag](Flags) expresses.
    pub fn has_decoration(&self, value: Value, kind: Decoration) -> bool {
        self.decorations(value).iter().any(|decoration| decoration.kind == kind)
    }

    /// The first word of the first annotation of this kind, such as the number of a `Binding`.
    pub fn annotation_word<K: PartialEq>(
        &self,
        annotations: &[Annotation<K>],
        kind: K,
    ) -> Option<u32> {
        self.word(*annotations.iter().find(|annotation| annotation.kind == kind)?.operands.first()?)
    }

    /// Adds a function with no body. Its parameters are of these declared types.
    pub fn add_function(&mut self, params: &[Type], result: Type) -> Func {
        let value = self.add_payload(Op::Function, Type::VOID, self.functions.len() as u32);
        let entry = self.add_label(params);
        for (position, &ty) in params.iter().enumerate() {
            let (param, signed) = (self.operands(entry)[position], self.types.is_signed(ty));
            self[param].flags.set(Flags::SIGNED, signed);
        }
        self.functions.push(Function {
            value,
            entry,
            result,
            control: FunctionControl(0),
            body: Vec::new(),
        })
    }

    /// The function that an [`Op::Function`] stands for.
    #[inline]
    pub fn func(&self, value: Value) -> Option<Func> {
        let inst = &self[value];
        (inst.op == Op::Function).then(|| Func::at(inst.data as usize))
    }

    /// Which functions are those of entry points.
    pub fn entry_functions(&self) -> Table<bool, Func> {
        let mut is_entry = Table::new();
        for func in self.entry_points.iter().filter_map(|entry| self.func(entry.function)) {
            is_entry[func] = true;
        }
        is_entry
    }

    /// The function that an [`Op::Call`] calls.
    #[inline]
    pub fn callee(&self, inst: Value) -> Option<Func> {
        if self[inst].op == Op::Call { self.func(*self.operands(inst).first()?) } else { None }
    }

    /// Keeps the functions that `keep` accepts, and renumbers them.
    pub fn retain_functions(&mut self, mut keep: impl FnMut(&Function) -> bool) {
        for (_, function) in std::mem::take(&mut self.functions) {
            if keep(&function) {
                self[function.value].data = self.functions.len() as u32;
                self.functions.push(function);
            } else {
                self.remove(function.value);
            }
        }
    }

    /// Whether a global is a variable. One with an untyped pointer is an opaque instruction.
    pub fn is_variable(&self, global: Value) -> bool {
        let opcode = || self.word(*self.operands(global).first()?).map(Opcode);
        self[global].op == Op::Global
            || (self[global].op == Op::Opaque && opcode() == Some(Opcode::UntypedVariableKHR))
    }

    /// The narrow types that this module may only load, store and convert: it may make no
    /// constant, select or phi of them.
    pub fn storage_only(&self) -> Holds {
        let lacks = |capability, holds| match self.header.capabilities.contains(&capability) {
            true => Holds::empty(),
            false => holds,
        };
        lacks(Capability::Int8, Holds::INT8)
            | lacks(Capability::Int16, Holds::INT16)
            | lacks(Capability::Float16, Holds::FLOAT16)
    }

    /// Removes names, lines, source text and all other debug info.
    pub fn forget_debug_info(&mut self) {
        self.sources.clear();
        self.names.clear();
        self.aliases.clear();
        self.type_names.clear();
        self.lines.clear();
        self.debug = None;
        self.types.forget_member_names();
    }
}

/// A payload is an empty span that may lie outside the pool. A branch on that costs less than a select.
#[inline]
fn or_empty<T: Default>(operands: Option<T>) -> T {
    operands.unwrap_or_else(|| {
        std::hint::cold_path();
        T::default()
    })
}
