//! Reads what comes before the functions.

use lapidary_grammar::{
    AddressingModel, Capability, DEBUG_SET, EnumKind, ExecutionMode, ExecutionModel, GLSL_SET,
    InstructionClass, MemoryModel, Opcode, StorageClass,
};
use lapidary_ir::{Annotation, Class, Effect, EntryPoint, Flags, Line, Op, Type, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ids::{Def, Operands};
use super::words::{Raw, Words, known};
use super::{Parsed, Reader};
use crate::mapping;

/// The sets of debug instructions, by prefix: each has several versions.
const DEBUG_SETS: [&str; 3] = [DEBUG_SET, "OpenCL.DebugInfo", "DebugInfo"];

impl<'a> Reader<'a> {
    #[inline]
    pub(super) fn declaration(&mut self, raw: Raw<'a>) -> Parsed {
        use Opcode as O;
        let Raw { opcode, mut words, .. } = raw;
        match opcode {
            O::Name | O::MemberName | O::Decorate | O::MemberDecorate | O::DecorateId => {
                self.record_annotation(raw)?;
            }
            O::DecorateString | O::MemberDecorateString | O::MemberDecorateIdEXT => {
                self.record_annotation(raw)?
            }
            O::DecorationGroup => _ = self.ids.define(words.next()?, Def::DecorationGroup)?,
            O::GroupDecorate | O::GroupMemberDecorate => self.apply_group(raw)?,
            O::Capability | O::MemoryModel => self.requirement(raw)?,
            O::Extension => self.module.header.extensions.push(words.string()?),
            O::ExtInstImport => self.import(words)?,
            O::EntryPoint | O::ExecutionMode | O::ExecutionModeId => self.entry_points.push(raw),
            O::String => {
                let (id, string) = (words.next()?, self.module.string(&words.bytes()?));
                self.ids.define(id, Def::Value { value: string, signed: false })?;
            }
            O::Source | O::SourceContinued | O::SourceExtension | O::ModuleProcessed => {
                let mut operands = Operands::new();
                self.by_grammar(raw.info()?.operands, words, false, &mut operands)?;
                let is_plain = |op| matches!(op, Op::Literal | Op::Text | Op::String);
                if !operands.iter().all(|&operand| is_plain(self.module[operand].op)) {
                    invalid!("the file of an OpSource must be an OpString");
                }
                self.module
                    .sources
                    .push(Annotation { kind: opcode, operands: operands[..].into() });
            }
            O::TypeForwardPointer => self.forward_pointer(words)?,
            O::Variable
                if let &[ty, id, class] = words.0
                    && let Some(made) = self.variable(ty, id, StorageClass(class)) =>
            {
                self.accept(made)?
            }
            O::Line | O::NoLine | O::Nop | O::Undef | O::Variable => self.irregular(raw)?,
            O::UntypedVariableKHR => self.opaque(Op::Opaque, raw)?,
            O::ExtInst | O::ExtInstWithForwardRefsKHR => {
                if words.0.get(2).is_some_and(|&set| self.ids.get(set) == Def::GlslSet) {
                    invalid!("an instruction of GLSL.std.450 belongs in a function");
                }
                self.irregular(raw)?;
            }
            O::TypeNodePayloadArrayAMDX => self.type_declaration(raw)?,
            _ => match raw.info()?.class {
                InstructionClass::TypeDeclaration => self.type_declaration(raw)?,
                InstructionClass::ConstantCreation => self.constant(raw)?,
                _ if opcode.0 >= FIRST_EXTENSION_OPCODE => unsupported!("Op{opcode}"),
                _ => invalid!("Op{opcode} belongs in a function"),
            },
        }
        Ok(())
    }

    fn requirement(&mut self, raw: Raw) -> Parsed {
        raw.words.check(raw.info()?.operands)?;
        let header = &mut self.module.header;
        match *raw.words.0 {
            [addressing, memory] => {
                header.addressing = AddressingModel(addressing);
                header.memory_model = MemoryModel(memory);
                self.has_memory_model = true;
            }
            _ => match Capability(raw.words.0[0]) {
                opencl @ (Capability::Kernel | Capability::Addresses) => {
                    unsupported!("OpenCL's {opencl} capability")
                }
                capability => header.capabilities.push(capability),
            },
        }
        Ok(())
    }

    fn import(&mut self, mut words: Words) -> Parsed {
        let (id, name) = (words.next()?, words.string()?);
        let def = if name == GLSL_SET {
            Def::GlslSet
        } else if name.starts_with(DEBUG_SET) && self.module.debug.is_none() {
            self.module.debug.get_or_insert_default().set = name;
            Def::DebugSet
        } else if DEBUG_SETS.iter().any(|prefix| name.starts_with(prefix)) {
            self.dropped.push(name);
            Def::Dropped
        } else if lapidary_grammar::is_opaque_set(&name) {
            let name = self.module.text(name.as_bytes());
            Def::Value { value: self.module.add(Op::Import, Type::VOID, &[name]), signed: false }
        } else {
            unsupported!("the instruction set {name:?}");
        };
        self.ids.define(id, def).map(drop)
    }

    pub(super) fn set_line(&mut self, words: Words) -> Parsed {
        let [id, line, column] = words.exactly()?;
        let file = self.value(id)?;
        if self.module[file].op != Op::String {
            return self.ids.mistaken(id, "an OpString");
        }
        self.line = Some(Line { file, line, column });
        Ok(())
    }

    fn constant(&mut self, raw: Raw<'a>) -> Parsed {
        use Opcode as O;
        let mut words = raw.words;
        let (ty, id) = (self.ids.ty(words.next()?)?, words.next()?);
        let shape = self.module.types.shape(ty);
        let is_number = shape.lanes == 1 && shape.class != Class::Bool;
        let bits = match raw.opcode {
            _ if ty == Type::VOID => invalid!("a constant cannot be void"),
            O::ConstantTrue | O::SpecConstantTrue if ty == Type::BOOL => 1,
            O::ConstantFalse | O::SpecConstantFalse if ty == Type::BOOL => 0,
            O::Constant | O::SpecConstant if is_number => words.number(shape.bits)?,
            O::ConstantNull => {
                let zero = self.module.zero(ty);
                return self.define(id, zero, ty);
            }
            O::ConstantComposite | O::SpecConstantComposite => return self.composite(raw, ty, id),
            O::SpecConstantOp => return self.spec_operation(raw, ty, id),
            _ if raw.opcode.0 >= FIRST_EXTENSION_OPCODE => return self.opaque(Op::OpaquePure, raw),
            _ => {
                return self.opaque_or_mistyped(
                    Op::Copy,
                    raw,
                    "the type does not fit the constant",
                );
            }
        };
        words.exactly::<0>()?;
        let mut value = self.module.scalar(ty, bits);
        if raw.opcode >= O::SpecConstantTrue {
            value = self.module.add(Op::Spec, self.module[value].ty, &[value]);
            self.append(value);
            self.keep_sign(value, ty);
        }
        self.define(id, value, ty)
    }

    fn composite(&mut self, raw: Raw<'a>, ty: Type, id: u32) -> Parsed {
        let members = raw.words.0[2..].iter().map(|&id| self.value(id));
        let members = members.collect::<Parsed<Operands>>()?;
        let is_constant = members.iter().all(|&member| self.module[member].op.is_constant());
        let value = match is_constant {
            true => self.module.composite(ty, &members),
            false => self.module.add(Op::Construct, self.module.types.signless(ty), &members),
        };
        if let Err(cause) = lapidary_ir::verify::instruction(&self.module, value) {
            return self.opaque_or_mistyped(Op::Construct, raw, cause);
        }
        // DXC writes that for a vector of specialisation constants too.
        if !is_constant && raw.opcode == Opcode::ConstantComposite && !self.may_be_illegal {
            return self.opaque(Op::OpaquePure, raw);
        } else if !is_constant {
            self.append(value);
            self.keep_sign(value, ty);
        }
        self.define(id, value, ty)
    }

    fn spec_operation(&mut self, raw: Raw<'a>, ty: Type, id: u32) -> Parsed {
        let mut words = Words(&raw.words.0[2..]);
        let inner = Opcode(words.next()?);
        match Op::from_opcode(inner).or(mapping::mirrored(inner)) {
            Some(op) if matches!(op.effect(), Effect::Pure | Effect::Partial) => {
                let mirror = mapping::mirrored(inner).is_some();
                self.operation(op, raw, Some((ty, id)), words, mirror)?;
            }
            Some(_) => invalid!("Op{inner} cannot make a specialisation constant"),
            None => self.opaque(Op::OpaquePure, raw)?,
        }
        let value = self.value(id)?;
        if self.body.last() == Some(&value) {
            self.keep_sign(value, ty);
        }
        Ok(())
    }

    pub(super) fn keep_sign(&mut self, value: Value, declared: Type) {
        if self.module.types.is_signed(declared) {
            self.module[value].flags |= Flags::SIGNED;
        }
    }

    /// Reads what had to wait for the functions, and checks that nothing is missing.
    pub(super) fn finish_declarations(&mut self) -> Parsed {
        let raws = std::mem::take(&mut self.entry_points);
        let mut entries = FxHashMap::<Value, SmallVec<[usize; 1]>>::default();
        for raw in raws.iter().filter(|raw| raw.opcode == Opcode::EntryPoint) {
            self.offset = raw.offset;
            let entry = self.entry_point(raw.words)?;
            entries.entry(entry.function).or_default().push(self.module.entry_points.len());
            self.module.entry_points.push(entry);
        }
        for &Raw { offset, mut words, .. } in
            raws.iter().filter(|raw| raw.opcode != Opcode::EntryPoint)
        {
            self.offset = offset;
            let id = words.next()?;
            let Some(entries) = entries.get(&self.value(id)?) else {
                return self.ids.mistaken(id, "an entry point");
            };
            let mode = self.annotation(EnumKind::ExecutionMode, words, ExecutionMode)?;
            if mode.operands.iter().any(|&operand| self.module.is_variable(operand)) {
                invalid!("an execution mode names a variable");
            }
            entries.iter().for_each(|&at| self.module.entry_points[at].modes.push(mode.clone()));
        }
        self.decorate_deferred()?;

        self.offset = self.words.len();
        let links = self.module.header.capabilities.contains(&Capability::Linkage);
        if !self.has_memory_model {
            invalid!("the module has no OpMemoryModel");
        } else if self.module.entry_points.is_empty() && !links {
            invalid!("the module has no entry point");
        }
        Ok(())
    }

    fn entry_point(&mut self, mut words: Words) -> Parsed<EntryPoint> {
        let model = ExecutionModel(known(EnumKind::ExecutionModel, words.next()?)?);
        let id = words.next()?;
        let (function, name) = (self.value(id)?, words.string()?);
        if self.module.func(function).is_none_or(|func| self.module.functions[func].body.is_empty())
        {
            return self.ids.mistaken(id, "a function with a body");
        }
        let variable = |&id: &u32| match self.value(id)? {
            value if self.module.is_variable(value) => Ok(value),
            _ => self.ids.mistaken(id, "a global variable"),
        };
        let interface = words.0.iter().map(variable).collect::<Parsed<_>>()?;
        Ok(EntryPoint { model, name, function, interface, modes: Vec::new() })
    }
}

/// Opcodes from here on belong to extensions, and the grammar does not say where they may stand.
const FIRST_EXTENSION_OPCODE: u32 = 4096;
