//! Prints a module as LLVM's assembly, with the numbers that a disassembler gives its values.

use std::fmt::{self, Display, Formatter, from_fn};

use super::declarations::Declarations;
use super::function::{Block, Function};
use super::inst::{Attributes, Binary, Kind};
use super::metadata::{Md, Node};
use super::module::{Module, Val};
use super::types::{Space, Ty, TypeKind};

struct Printer<'a> {
    module: &'a Module,
    sets: Vec<Attributes>,
    /// The numbers of the instructions and blocks of the function at hand.
    values: Vec<u32>,
    blocks: Vec<u32>,
    /// The numbers of tuples. Other nodes are printed where they are used.
    nodes: Vec<u32>,
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let declared = Declarations::of(self);
        let nodes = self.metadata.nodes.iter().scan(0, |next, node| {
            let is_tuple = matches!(node, Node::Tuple(_) | Node::Distinct(_));
            Some(std::mem::replace(next, *next + u32::from(is_tuple)))
        });
        let mut printer = Printer {
            module: self,
            sets: declared.attribute_sets(self),
            values: vec![0; self.value_count()],
            blocks: Vec::new(),
            nodes: nodes.collect(),
        };
        printer.head(f, &declared)?;
        self.functions.iter().try_for_each(|it| printer.function(f, it))?;
        printer.tail(f, &declared)
    }
}

/// The items with commas between them.
fn list(items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    from_fn(move |f| {
        let mut items = items.clone().into_iter().enumerate();
        items.try_for_each(|(at, it)| write!(f, "{}{it}", if at == 0 { "" } else { ", " }))
    })
}

fn quoted(text: &str) -> impl Display {
    let escaped = |byte: u8| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:02X}"),
    };
    format!("\"{}\"", String::from_iter(text.bytes().map(escaped)))
}

/// In decimal if seven digits give the same number, and otherwise as the bits of a double.
fn float(f: &mut Formatter, ty: Ty, bits: u64) -> fmt::Result {
    let number = match ty {
        Ty::F16 => return write!(f, "0xH{bits:04X}"),
        // A conversion would make a signalling NaN quiet.
        Ty::F32 if f32::from_bits(bits as u32).is_nan() => {
            f64::from_bits(bits >> 31 << 63 | 0x7ff << 52 | (bits & 0x7f_ffff) << 29)
        }
        Ty::F32 => f32::from_bits(bits as u32).into(),
        _ => f64::from_bits(bits),
    };
    let decimal = format!("{number:.6e}");
    let parts = decimal.split_once('e').filter(|_| decimal.parse() == Ok(number));
    match parts.and_then(|(digits, exponent)| Some((digits, exponent.parse::<i32>().ok()?))) {
        Some((digits, exponent)) => write!(f, "{digits}e{exponent:+03}"),
        None => write!(f, "0x{:X}", number.to_bits()),
    }
}

impl Printer<'_> {
    fn head(&self, f: &mut Formatter, declared: &Declarations) -> fmt::Result {
        let module = self.module;
        writeln!(f, "target datalayout = {}", quoted(module.layout()))?;
        writeln!(f, "target triple = {}\n", quoted(Module::TRIPLE))?;
        for kind in &module.types.0 {
            if let TypeKind::Struct(name, members) = kind
                && !name.is_empty()
            {
                writeln!(f, "%{name} = type {{ {} }}", self.types(members))?;
            }
        }
        for &variable in &declared.variables {
            let initial = module.operands(variable).first();
            let linkage = if initial.is_some() { "internal" } else { "external" };
            let is_constant = module[variable].kind == Kind::Variable { is_constant: true };
            let (space, what) =
                (module.space(variable), if is_constant { "constant" } else { "global" });
            write!(f, "{} = {linkage}{} {what} ", self.value(variable), Self::space(space))?;
            match initial {
                Some(&initial) => write!(f, "{}", self.typed(initial))?,
                None => write!(f, "{}", self.ty(module.pointee(variable)))?,
            }
            writeln!(f, ", align {}", module.alignment(variable))?;
        }
        Ok(())
    }

    fn tail(&self, f: &mut Formatter, declared: &Declarations) -> fmt::Result {
        let module = self.module;
        writeln!(f)?;
        for &function in &declared.functions[module.functions.len()..] {
            writeln!(f, "declare {}", self.signature(function))?;
        }
        writeln!(f)?;
        for (number, set) in self.sets.iter().enumerate() {
            writeln!(f, "attributes #{number} = {{ {} }}", set.name())?;
        }
        writeln!(f)?;
        for &(name, node) in &module.metadata.named {
            writeln!(f, "!{name} = !{{{}}}", self.node(Some(node)))?;
        }
        writeln!(f)?;
        for (node, number) in module.metadata.nodes.iter().zip(&self.nodes) {
            if let Node::Tuple(parts) | Node::Distinct(parts) = node {
                let distinct = if matches!(node, Node::Distinct(_)) { "distinct " } else { "" };
                let parts = list(parts.iter().map(|&it| self.node(it)));
                writeln!(f, "!{number} = {distinct}!{{{parts}}}")?;
            }
        }
        Ok(())
    }

    fn function(&mut self, f: &mut Formatter, function: &Function) -> fmt::Result {
        let (module, mut numbers) = (self.module, 0..);
        self.blocks = function.table();
        for &block in &function.order {
            self.blocks[block.index()] = numbers.next().unwrap_or_default();
            let results = function[block].code.iter().filter(|&&it| module[it].ty != Ty::VOID);
            results.zip(&mut numbers).for_each(|(it, number)| self.values[it.index()] = number);
        }
        writeln!(f, "\ndefine {} {{", self.signature(function.value))?;
        for &block in &function.order {
            if block != Block::ENTRY {
                writeln!(f, "\n; <label>:{}", self.blocks[block.index()])?;
            }
            for &inst in &function[block].code {
                f.write_str("  ")?;
                if module[inst].ty != Ty::VOID {
                    write!(f, "{} = ", self.value(inst))?;
                }
                self.instruction(f, function, block, inst)?;
                if let Some((kind, node)) =
                    module[inst].attachment.map(|it| module.metadata.attached(it))
                {
                    write!(
                        f,
                        ", !{} {}",
                        module.metadata.kinds[kind as usize],
                        self.node(Some(node))
                    )?;
                }
                writeln!(f)?;
            }
        }
        writeln!(f, "}}")
    }

    fn instruction(
        &self,
        f: &mut Formatter,
        function: &Function,
        block: Block,
        inst: Val,
    ) -> fmt::Result {
        let (module, block) = (self.module, &function[block]);
        let (def, operands) = (module[inst], module.operands(inst));
        let (ty, all) = (self.ty(def.ty), self.all_typed(operands));
        let fast = if def.is_fast { " fast" } else { "" };
        let pair =
            from_fn(|f| write!(f, "{}, {}", self.typed(operands[0]), self.value(operands[1])));
        let label = |it: &Block| format!("label %{}", self.blocks[it.index()]);
        let is_float = || module[operands[0]].ty.is_float();
        match def.kind {
            Kind::Binary(Binary::SDiv) if is_float() => write!(f, "fdiv{fast} {pair}"),
            Kind::Binary(op) if is_float() => write!(f, "f{}{fast} {pair}", op.name()),
            Kind::Binary(op) => write!(f, "{} {pair}", op.name()),
            Kind::Cast(op) => write!(f, "{} {all} to {ty}", op.name()),
            Kind::Compare(op) if is_float() => write!(f, "fcmp{fast} {} {pair}", op.name()),
            Kind::Compare(op) => write!(f, "icmp {} {pair}", op.name()),
            Kind::Select => write!(f, "select {all}"),
            Kind::Extract(member) => write!(f, "extractvalue {all}, {member}"),
            Kind::Call => {
                write!(
                    f,
                    "call {ty} {}({})",
                    self.value(operands[0]),
                    self.all_typed(&operands[1..])
                )
            }
            Kind::Phi => {
                let incoming = operands.iter().zip(&block.predecessors).map(|(&it, from)| {
                    format!("[ {}, %{} ]", self.value(it), self.blocks[from.index()])
                });
                write!(f, "phi {ty} {}", list(incoming))
            }
            Kind::Alloca => {
                write!(
                    f,
                    "alloca {}, align {}",
                    self.ty(module.pointee(inst)),
                    module.alignment(inst)
                )
            }
            Kind::ElementPointer => write!(f, "getelementptr inbounds {}", self.path(operands)),
            Kind::Load => write!(f, "load {ty}, {all}, align {}", module.alignment(operands[0])),
            Kind::Store => {
                let (value, pointer) = (self.typed(operands[1]), self.typed(operands[0]));
                write!(f, "store {value}, {pointer}, align {}", module.alignment(operands[0]))
            }
            Kind::Atomic(op) => write!(f, "atomicrmw {} {all} seq_cst", op.name()),
            Kind::CompareExchange => write!(f, "cmpxchg {all} seq_cst seq_cst"),
            Kind::Return => f.write_str("ret void"),
            Kind::Branch if operands.is_empty() => write!(f, "br {}", label(&block.successors[0])),
            Kind::Branch => write!(f, "br {all}, {}", list(block.successors.iter().map(label))),
            Kind::Switch => {
                writeln!(
                    f,
                    "switch {}, {} [",
                    self.typed(operands[0]),
                    label(&block.successors[0])
                )?;
                for (&case, target) in operands.iter().zip(&block.successors).skip(1) {
                    writeln!(f, "    {}, {}", self.typed(case), label(target))?;
                }
                f.write_str("  ]")
            }
            kind => unreachable!("{kind:?} is in no block"),
        }
    }

    fn signature(&self, function: Val) -> impl Display {
        from_fn(move |f| {
            let module = self.module;
            let TypeKind::Function(parts) = &module.types[module.pointee(function)] else {
                unreachable!("it is a function");
            };
            write!(
                f,
                "{} {}({})",
                self.ty(parts[0]),
                self.value(function),
                self.types(&parts[1..])
            )?;
            let set = self.sets.iter().position(|&it| module[function].kind == Kind::Function(it));
            set.map_or(Ok(()), |it| write!(f, " #{it}"))
        })
    }

    fn space(space: Space) -> String {
        match space {
            Space::Private => String::new(),
            _ => format!(" addrspace({})", space as u32),
        }
    }

    fn ty(&self, ty: Ty) -> String {
        match self.module.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Metadata => "metadata".into(),
            TypeKind::Int(bits) => format!("i{bits}"),
            TypeKind::Float(16) => "half".into(),
            TypeKind::Float(32) => "float".into(),
            TypeKind::Float(_) => "double".into(),
            TypeKind::Pointer(ty, space) => format!("{}{}*", self.ty(ty), Self::space(space)),
            TypeKind::Array(ty, len) => format!("[{len} x {}]", self.ty(ty)),
            TypeKind::Vector(ty, len) => format!("<{len} x {}>", self.ty(ty)),
            TypeKind::Struct(ref name, ref members) if name.is_empty() => {
                format!("{{ {} }}", self.types(members))
            }
            TypeKind::Struct(ref name, _) => format!("%{name}"),
            TypeKind::Function(ref parts) => {
                format!("{} ({})", self.ty(parts[0]), self.types(&parts[1..]))
            }
        }
    }

    fn types(&self, types: &[Ty]) -> String {
        list(types.iter().map(|&it| self.ty(it))).to_string()
    }

    fn value(&self, value: Val) -> impl Display {
        from_fn(move |f| {
            let module = self.module;
            let (ty, operands) = (module[value].ty, module.operands(value));
            match (module[value].kind, module.bits(value)) {
                (_, Some(bits)) if ty == Ty::I1 => write!(f, "{}", bits != 0),
                (_, Some(bits)) if ty.is_float() => float(f, ty, bits),
                (_, Some(bits)) => write!(f, "{}", ty.signed(bits)),
                (Kind::Undef, _) => f.write_str("undef"),
                (Kind::Zero, _) => f.write_str("zeroinitializer"),
                (Kind::Aggregate, _) if matches!(module.types[ty], TypeKind::Array(..)) => {
                    write!(f, "[{}]", self.all_typed(operands))
                }
                (Kind::Aggregate, _) => write!(f, "{{ {} }}", self.all_typed(operands)),
                (Kind::ElementAddress, _) => {
                    write!(f, "getelementptr inbounds ({})", self.path(operands))
                }
                (kind, _) if kind.is_global() => write!(f, "@{}", module.names[&value]),
                _ => write!(f, "%{}", self.values[value.index()]),
            }
        })
    }

    fn typed(&self, value: Val) -> String {
        format!("{} {}", self.ty(self.module[value].ty), self.value(value))
    }

    fn all_typed(&self, values: &[Val]) -> String {
        list(values.iter().map(|&it| self.typed(it))).to_string()
    }

    /// The operands of a `getelementptr`.
    fn path(&self, operands: &[Val]) -> String {
        format!("{}, {}", self.ty(self.module.pointee(operands[0])), self.all_typed(operands))
    }

    fn node(&self, node: Option<Md>) -> String {
        let Some(Md(node)) = node else { return "null".into() };
        match self.module.metadata.nodes[node as usize] {
            Node::String(ref text) => format!("!{}", quoted(text)),
            Node::Value(value) => self.typed(value),
            _ => format!("!{}", self.nodes[node as usize]),
        }
    }
}
