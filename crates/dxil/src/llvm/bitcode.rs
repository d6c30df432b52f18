//! Writes a module as the bitcode of LLVM 3.7.
//!
//! Values are numbered: variables, functions, constants, and then the results of one function. An
//! instruction names most of its operands by how far back they lie.

use super::bitstream::Bitstream;
use super::declarations::Declarations;
use super::function::{BlockData, Function};
use super::inst::{Attributes, Kind};
use super::metadata::{Md, Node};
use super::module::{Module, Val};
use super::types::{Ty, TypeKind};

/// The ids of blocks.
mod block {
    pub const MODULE: u32 = 8;
    pub const ATTRIBUTE_LISTS: u32 = 9;
    pub const ATTRIBUTE_GROUPS: u32 = 10;
    pub const CONSTANTS: u32 = 11;
    pub const FUNCTION: u32 = 12;
    pub const SYMBOLS: u32 = 14;
    pub const METADATA: u32 = 15;
    pub const ATTACHMENTS: u32 = 16;
    pub const TYPES: u32 = 17;
}

/// The codes of records, each of which has its meaning only in one kind of block.
mod code {
    pub const VERSION: u32 = 1;
    pub const TRIPLE: u32 = 2;
    pub const LAYOUT: u32 = 3;
    pub const VARIABLE: u32 = 7;
    pub const FUNCTION: u32 = 8;

    pub const ATTRIBUTE_LIST: u32 = 2;
    pub const ATTRIBUTE_GROUP: u32 = 3;

    pub const TYPE_COUNT: u32 = 1;
    pub const VOID: u32 = 2;
    pub const FLOAT: u32 = 3;
    pub const DOUBLE: u32 = 4;
    pub const INT: u32 = 7;
    pub const POINTER: u32 = 8;
    pub const HALF: u32 = 10;
    pub const ARRAY: u32 = 11;
    pub const VECTOR: u32 = 12;
    pub const METADATA: u32 = 16;
    pub const TUPLE: u32 = 18;
    pub const STRUCT_NAME: u32 = 19;
    pub const STRUCT: u32 = 20;
    pub const SIGNATURE: u32 = 21;

    pub const SET_TYPE: u32 = 1;
    pub const NULL: u32 = 2;
    pub const UNDEF: u32 = 3;
    pub const INTEGER: u32 = 4;
    pub const FLOAT_BITS: u32 = 6;
    pub const AGGREGATE: u32 = 7;
    pub const ELEMENT_ADDRESS: u32 = 20;

    pub const STRING: u32 = 1;
    pub const VALUE: u32 = 2;
    pub const NODE: u32 = 3;
    pub const NAME: u32 = 4;
    pub const DISTINCT_NODE: u32 = 5;
    pub const KIND: u32 = 6;
    pub const NAMED_NODE: u32 = 10;
    pub const ATTACHMENT: u32 = 11;

    pub const SYMBOL: u32 = 1;

    pub const BLOCK_COUNT: u32 = 1;
    pub const BINARY: u32 = 2;
    pub const CAST: u32 = 3;
    pub const RETURN: u32 = 10;
    pub const BRANCH: u32 = 11;
    pub const SWITCH: u32 = 12;
    pub const PHI: u32 = 16;
    pub const ALLOCA: u32 = 19;
    pub const LOAD: u32 = 20;
    pub const EXTRACT: u32 = 26;
    pub const COMPARE: u32 = 28;
    pub const SELECT: u32 = 29;
    pub const CALL: u32 = 34;
    pub const ATOMIC: u32 = 38;
    pub const ELEMENT_POINTER: u32 = 43;
    pub const STORE: u32 = 44;
    pub const COMPARE_EXCHANGE: u32 = 46;
}

const ALL_FAST_MATH: u64 = 31;
const INTERNAL_LINKAGE: u64 = 3;
/// Sequentially consistent, across threads.
const ORDERING: [u64; 2] = [6, 1];

struct Writer<'a> {
    module: &'a Module,
    out: Bitstream,
    /// The number of each value.
    ids: Vec<u32>,
    /// The operands of the record at hand.
    record: Vec<u64>,
}

/// The words of a module's bitcode.
pub fn write(module: &Module) -> Vec<u32> {
    let declared = Declarations::of(module);
    let mut writer = Writer {
        module,
        out: Bitstream::with_capacity(2 * module.value_count() + 256),
        ids: vec![0; module.value_count()],
        record: Vec::with_capacity(128),
    };
    declared.all().zip(0..).for_each(|(value, id)| writer.ids[value.index()] = id);
    writer.block(block::MODULE, |w| {
        w.out.record(code::VERSION, &[1]);
        let sets = w.attributes(&declared);
        w.block(block::TYPES, Writer::types);
        w.text(code::TRIPLE, Module::TRIPLE);
        w.text(code::LAYOUT, module.layout());
        w.globals(&declared, &sets);
        w.block(block::CONSTANTS, |w| w.constants(&declared.constants));
        w.metadata();
        w.block(block::SYMBOLS, |w| {
            for &global in declared.variables.iter().chain(&declared.functions) {
                w.record.push(w.id(global));
                w.text(code::SYMBOL, &module.names[&global]);
            }
        });
        for function in &module.functions {
            w.block(block::FUNCTION, |w| w.function(function, declared.all().count() as u32));
        }
    });
    writer.out.into_words()
}

impl Writer<'_> {
    fn block(&mut self, id: u32, contents: impl FnOnce(&mut Self)) {
        let length = self.out.begin_block(id);
        contents(self);
        self.out.end_block(length);
    }

    /// Ends the record at hand with these operands, and writes it.
    fn finish(&mut self, code: u32, rest: impl IntoIterator<Item = u64>) {
        self.record.extend(rest);
        self.out.record(code, &self.record);
        self.record.clear();
    }

    fn text(&mut self, code: u32, text: &str) {
        self.finish(code, text.bytes().map(u64::from));
    }

    fn id(&self, value: Val) -> u64 {
        self.ids[value.index()].into()
    }

    /// Declares each set of attributes that a function has, and gives them in their order.
    fn attributes(&mut self, declared: &Declarations) -> Vec<Attributes> {
        let sets = declared.attribute_sets(self.module);
        if sets.is_empty() {
            return sets;
        }
        self.block(block::ATTRIBUTE_GROUPS, |w| {
            for (number, set) in (1..).zip(&sets) {
                w.record.extend([number, u32::MAX.into()]);
                set.name().split(' ').for_each(|it| w.attribute(it));
                w.finish(code::ATTRIBUTE_GROUP, []);
            }
        });
        self.block(block::ATTRIBUTE_LISTS, |w| {
            (1..=sets.len() as u64).for_each(|it| w.finish(code::ATTRIBUTE_LIST, [it]));
        });
        sets
    }

    /// One that LLVM knows has a number. Any other is a key and a value.
    fn attribute(&mut self, text: &str) {
        let known = [("noduplicate", 12), ("nounwind", 18), ("readnone", 20), ("readonly", 21)];
        if let Some(&(_, number)) = known.iter().find(|it| it.0 == text) {
            return self.record.extend([0, number]);
        }
        self.record.push(4);
        for part in text.split('=') {
            self.record.extend(part.trim_matches('"').bytes().chain([0]).map(u64::from));
        }
    }

    fn types(&mut self) {
        let types = &self.module.types.0;
        self.finish(code::TYPE_COUNT, [types.len() as u64]);
        for kind in types {
            match *kind {
                TypeKind::Void => self.finish(code::VOID, []),
                TypeKind::Metadata => self.finish(code::METADATA, []),
                TypeKind::Int(bits) => self.finish(code::INT, [bits.into()]),
                TypeKind::Float(16) => self.finish(code::HALF, []),
                TypeKind::Float(32) => self.finish(code::FLOAT, []),
                TypeKind::Float(_) => self.finish(code::DOUBLE, []),
                TypeKind::Pointer(ty, space) => self.finish(code::POINTER, [id(ty), space as u64]),
                TypeKind::Array(ty, len) => self.finish(code::ARRAY, [len.into(), id(ty)]),
                TypeKind::Vector(ty, len) => self.finish(code::VECTOR, [len.into(), id(ty)]),
                TypeKind::Struct(ref name, ref parts) if name.is_empty() => {
                    self.parts(code::TUPLE, parts);
                }
                TypeKind::Struct(ref name, ref parts) => {
                    self.text(code::STRUCT_NAME, name);
                    self.parts(code::STRUCT, parts);
                }
                TypeKind::Function(ref parts) => self.parts(code::SIGNATURE, parts),
            }
        }
    }

    /// Of a struct that is not packed, or of a function that is not variadic.
    fn parts(&mut self, code: u32, parts: &[Ty]) {
        self.record.push(0);
        self.finish(code, parts.iter().copied().map(id));
    }

    fn globals(&mut self, declared: &Declarations, sets: &[Attributes]) {
        let module = self.module;
        for (position, global) in declared.all().enumerate() {
            match module[global].kind {
                Kind::Variable { is_constant } => {
                    // The second bit says that the type is that of the contents.
                    let traits = u64::from(is_constant) | 2 | (module.space(global) as u64) << 2;
                    let initial = module.operands(global).first().map(|&it| self.id(it) + 1);
                    let linkage = initial.map_or(0, |_| INTERNAL_LINKAGE);
                    self.record.extend([id(module.pointee(global)), traits, initial.unwrap_or(0)]);
                    self.finish(code::VARIABLE, [linkage, alignment(module, global), 0]);
                }
                Kind::Function(set) => {
                    let has_body = position < declared.variables.len() + module.functions.len();
                    let set = sets.iter().position(|&it| it == set).map_or(0, |it| it as u64 + 1);
                    self.record.extend([id(module.pointee(global)), 0, (!has_body).into(), 0, set]);
                    self.finish(code::FUNCTION, [0; 9]);
                }
                _ => break,
            }
        }
    }

    fn constants(&mut self, constants: &[Val]) {
        let module = self.module;
        for alike in constants.chunk_by(|&a, &b| module[a].ty == module[b].ty) {
            let ty = module[alike[0]].ty;
            self.finish(code::SET_TYPE, [id(ty)]);
            for &constant in alike {
                let operands = module.operands(constant);
                match (module[constant].kind, module.bits(constant)) {
                    (Kind::Zero, _) | (_, Some(0)) => self.finish(code::NULL, []),
                    (_, Some(bits)) if ty.is_float() => self.finish(code::FLOAT_BITS, [bits]),
                    (_, Some(bits)) => self.finish(code::INTEGER, [folded(ty.signed(bits))]),
                    (Kind::Aggregate, _) => {
                        operands.iter().for_each(|&it| self.record.push(self.id(it)));
                        self.finish(code::AGGREGATE, []);
                    }
                    (Kind::ElementAddress, _) => {
                        self.record.push(id(module.pointee(operands[0])));
                        for &operand in operands {
                            self.record.extend([id(module[operand].ty), self.id(operand)]);
                        }
                        self.finish(code::ELEMENT_ADDRESS, []);
                    }
                    _ => self.finish(code::UNDEF, []),
                }
            }
        }
    }

    fn metadata(&mut self) {
        let (module, metadata) = (self.module, &self.module.metadata);
        let part = |it: &Option<Md>| it.map_or(0, |it| u64::from(it.0) + 1);
        self.block(block::METADATA, |w| {
            for node in &metadata.nodes {
                match node {
                    Node::String(text) => w.text(code::STRING, text),
                    &Node::Value(it) => w.finish(code::VALUE, [id(module[it].ty), w.id(it)]),
                    Node::Tuple(parts) => w.finish(code::NODE, parts.iter().map(part)),
                    Node::Distinct(parts) => w.finish(code::DISTINCT_NODE, parts.iter().map(part)),
                }
            }
            for &(name, node) in &metadata.named {
                w.text(code::NAME, name);
                w.finish(code::NAMED_NODE, [node.0.into()]);
            }
        });
        if !metadata.kinds.is_empty() {
            self.block(block::METADATA, |w| {
                for (number, kind) in (0..).zip(&metadata.kinds) {
                    w.record.push(number);
                    w.text(code::KIND, kind);
                }
            });
        }
    }

    /// Its first result gets the number `first`.
    fn function(&mut self, function: &Function, first: u32) {
        let (module, mut blocks) = (self.module, function.table());
        function.order.iter().zip(0..).for_each(|(block, number)| blocks[block.index()] = number);
        // An instruction without a result has the number of the next one, and counts back from that.
        let mut next = first;
        for inst in function.instructions() {
            self.ids[inst.index()] = next;
            next += u32::from(module[inst].ty != Ty::VOID);
        }
        self.finish(code::BLOCK_COUNT, [function.order.len() as u64]);
        for block in function.order.iter().map(|&it| &function[it]) {
            block.code.iter().for_each(|&inst| self.instruction(inst, block, &blocks));
        }
        let attached = (0..).zip(function.instructions());
        let mut attached =
            attached.filter_map(|(at, inst)| Some((at, module[inst].attachment?))).peekable();
        if attached.peek().is_some() {
            self.block(block::ATTACHMENTS, |w| {
                for (position, attachment) in attached {
                    let (kind, node) = module.metadata.attached(attachment);
                    w.finish(code::ATTACHMENT, [position, kind.into(), node.0.into()]);
                }
            });
        }
    }

    /// `blocks` has the number of each block.
    fn instruction(&mut self, inst: Val, block: &BlockData, blocks: &[u64]) {
        let (module, ids, record) = (self.module, &self.ids, &mut self.record);
        let (def, operands) = (module[inst], module.operands(inst));
        let absolute = |value: Val| u64::from(ids[value.index()]);
        let back = |value: &Val| absolute(inst) - absolute(*value);
        let relative = || operands.iter().map(back);
        let targets = || block.successors.iter().map(|it| blocks[it.index()]);
        let fast = def.is_fast.then_some(ALL_FAST_MATH);
        let aligned = |pointer| alignment(module, pointer);
        macro_rules! fields {
            ($code:expr $(, $part:expr)*) => {{
                $(record.extend($part);)*
                $code
            }};
        }
        let code = match def.kind {
            Kind::Binary(op) => fields!(code::BINARY, relative(), [op as u64], fast),
            Kind::Cast(op) => fields!(code::CAST, relative(), [id(def.ty), op as u64]),
            Kind::Compare(op) => fields!(code::COMPARE, relative(), [op as u64], fast),
            Kind::Select => fields!(code::SELECT, [1, 2, 0].map(|it| back(&operands[it]))),
            Kind::Extract(member) => fields!(code::EXTRACT, relative(), [u64::from(member)]),
            // The high bit says that the function's type follows.
            Kind::Call => {
                fields!(code::CALL, [0, 1 << 15, id(module.pointee(operands[0]))], relative())
            }
            Kind::Phi => {
                let incoming = operands.iter().zip(&block.predecessors).flat_map(|(&it, from)| {
                    [folded(absolute(inst) as i64 - absolute(it) as i64), blocks[from.index()]]
                });
                fields!(code::PHI, [id(def.ty)], incoming)
            }
            // The seventh bit says that the type is that of the contents.
            Kind::Alloca => fields!(
                code::ALLOCA,
                [id(module.pointee(inst)), id(Ty::I32), absolute(operands[0])],
                [aligned(inst) | 1 << 6]
            ),
            Kind::ElementPointer => {
                fields!(code::ELEMENT_POINTER, [1, id(module.pointee(operands[0]))], relative())
            }
            Kind::Load => fields!(code::LOAD, relative(), [id(def.ty), aligned(operands[0]), 0]),
            Kind::Store => fields!(code::STORE, relative(), [aligned(operands[0]), 0]),
            Kind::Atomic(op) => fields!(code::ATOMIC, relative(), [op as u64, 0], ORDERING),
            Kind::CompareExchange => {
                fields!(code::COMPARE_EXCHANGE, relative(), [0], ORDERING, [ORDERING[0], 0])
            }
            Kind::Return => code::RETURN,
            Kind::Branch => fields!(code::BRANCH, targets(), relative()),
            Kind::Switch => {
                let cases = operands.iter().zip(targets()).skip(1);
                fields!(
                    code::SWITCH,
                    [id(module[operands[0]].ty), back(&operands[0])],
                    targets().take(1),
                    cases.flat_map(|(&case, target)| [absolute(case), target])
                )
            }
            kind => unreachable!("{kind:?} is in no block"),
        };
        self.finish(code, []);
    }
}

fn id(ty: Ty) -> u64 {
    ty.0.into()
}

/// That of what a pointer points to, as its logarithm plus 1.
fn alignment(module: &Module, pointer: Val) -> u64 {
    (module.alignment(pointer).ilog2() + 1).into()
}

/// A signed number, with its sign in the lowest bit.
fn folded(number: i64) -> u64 {
    number.unsigned_abs() << 1 | u64::from(number < 0)
}
