//! Prints types, operands and attributes.

use std::fmt::Display;

use super::order::Node;
use super::{Printer, enclose, join};
use crate::grammar::{Decoration, EnumKind, ImageFormat};
use crate::text::implied::{Role, Roles, bracketed_type, parts};
use crate::text::keywords::FLAGS;
use crate::text::lex::quote;
use crate::text::number;
use crate::{
    Annotation, Class, Flags, Image, ImageDepth, ImageUsage, Line, Op, Type, TypeKind, Value,
};

impl Printer<'_> {
    pub fn ty(&self, ty: Type) -> String {
        self.names.get(&Node::Type(ty)).cloned().unwrap_or_else(|| self.type_in_full(ty))
    }

    pub fn type_in_full(&self, ty: Type) -> String {
        let types = &self.module.types;
        let strided = |stride: Option<u32>| stride.map(|stride| format!("stride {stride}"));
        let generic = |name: &str, arguments: &[Option<String>]| {
            format!("{name}<{}>", join(arguments.iter().flatten().cloned(), ", "))
        };
        match types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Int { bits, signed } => format!("{}{bits}", if signed { 'i' } else { 'u' }),
            TypeKind::Float { bits } => format!("f{bits}"),
            TypeKind::Vector { lane: inner, len } | TypeKind::Matrix { column: inner, len }
                if types.shape(inner).class != Class::Other =>
            {
                format!("{}x{len}", self.type_in_full(inner))
            }
            TypeKind::Vector { lane, len } => format!("vector<{}, {len}>", self.ty(lane)),
            TypeKind::Matrix { column, len } => format!("matrix<{}, {len}>", self.ty(column)),
            TypeKind::Array { element, len, stride } => {
                let len = len.map(|len| self.value(len));
                generic("array", &[Some(self.ty(element)), len, strided(stride)])
            }
            TypeKind::Struct(_) => format!("$?{}", ty.index()),
            TypeKind::Pointer { class, pointee, stride } => {
                generic("ptr", &[Some(class.to_string()), Some(self.ty(pointee)), strided(stride)])
            }
            TypeKind::Image(Image { texel, dim, depth, arrayed, multisampled, usage, format }) => {
                let word = |present: bool, word: &str| present.then(|| word.to_string());
                let arguments = [
                    Some(self.ty(texel)),
                    Some(dim.to_string()),
                    word(depth == ImageDepth::Depth, "depth"),
                    word(depth == ImageDepth::Unknown, "maybe_depth"),
                    word(arrayed, "arrayed"),
                    word(multisampled, "multisampled"),
                    word(usage == ImageUsage::Storage, "storage"),
                    word(usage == ImageUsage::Unknown, "maybe_storage"),
                    (format != ImageFormat::Unknown).then(|| format.to_string()),
                ];
                generic("image", &arguments)
            }
            TypeKind::Sampler => "sampler".into(),
            TypeKind::SampledImage(image) => format!("sampled<{}>", self.ty(image)),
            TypeKind::Opaque { opcode, operands } => {
                let operands = self.module.operands(operands);
                format!("opaque<{}>", self.annotation(opcode, operands, Roles::of_opcode(opcode)))
            }
        }
    }

    /// The type of a declaration whose sign [`Flags::SIGNED`] keeps, and the flags that are left.
    pub fn declared_type(&self, value: Value) -> (String, Flags) {
        let inst = &self.module[value];
        if inst.flags.contains(Flags::SIGNED)
            && self.module.types.shape(inst.ty).class == Class::Int
        {
            (self.type_in_full(inst.ty).replace('u', "i"), inst.flags - Flags::SIGNED)
        } else {
            (self.ty(inst.ty), inst.flags)
        }
    }

    pub fn value(&self, value: Value) -> String {
        self.operand(value, Role::VALUE)
    }

    pub fn values(&self, values: &[Value]) -> Vec<String> {
        self.operands(values, Roles::default())
    }

    pub fn operands(&self, values: &[Value], mut roles: Roles) -> Vec<String> {
        let operand = |&value| {
            let text = self.operand(value, roles.peek());
            roles.advance(self.module.word(value));
            text
        };
        values.iter().map(operand).collect()
    }

    fn operand(&self, value: Value, role: Role) -> String {
        let (module, inst) = (self.module, &self.module[value]);
        if let Some(name) = self.names.get(&Node::Value(value)) {
            return name.clone();
        }
        let int = module.bits(value).filter(|_| inst.ty == Type::I32);
        match (role, module.word(value), int) {
            (Role::Literal(kind), Some(word), _) => enumerant(kind, word),
            (Role::Literal(_), _, Some(bits)) => format!("{bits}u32"),
            (Role::Constant(_), Some(word), _) => format!("#{word}"),
            (Role::Constant(kind @ Some(_)), _, Some(bits)) => enumerant(kind, bits as u32),
            _ => match inst.op {
                Op::Text => quote(module.bytes(value).unwrap_or_default()),
                Op::TypeName => format!("type {}", self.ty(inst.ty)),
                op if op.is_constant() => self.constant_in_full(value),
                _ => self.name(value),
            },
        }
    }

    pub fn constant_in_full(&self, value: Value) -> String {
        let (module, ty, members) =
            (self.module, self.module[value].ty, self.module.operands(value));
        if let Some(bits) = module.bits(value) {
            return number::print(module.types.shape(ty), bits);
        }
        match module[value].op {
            Op::Composite if bracketed_type(module, members) == Some(module.types[ty]) => {
                enclose("<", self.values(members), ">")
            }
            Op::Composite => format!("{}{{{}}}", self.ty(ty), join(self.values(members), ", ")),
            op => format!("{} {}", op.name(), self.ty(ty)),
        }
    }

    pub fn annotation(&self, kind: impl Display, operands: &[Value], roles: Roles) -> String {
        format!("{kind}{}", enclose("(", self.operands(operands, roles), ")"))
    }

    pub fn decorations(&self, decorations: &[Annotation<Decoration>]) -> Vec<String> {
        let decoration = |Annotation { kind, operands }: &Annotation<Decoration>| {
            self.annotation(kind, operands, Roles::of_parameters(EnumKind::Decoration, kind.0))
        };
        decorations.iter().map(decoration).collect()
    }

    /// The flags, decorations and line of a value.
    pub fn attributes(&self, value: Value) -> String {
        self.attributes_with(value, self.module[value].flags, None)
    }

    pub fn attributes_with(&self, value: Value, flags: Flags, hints: Option<String>) -> String {
        let flags = FLAGS.iter().filter(|flag| flags.contains(flag.0)).map(|flag| flag.1.into());
        let hints = hints.filter(|hints| hints != "None").map(|hints| format!("hint({hints})"));
        let decorations = self.decorations(self.module.decorations(value));
        let line = self.module.lines[value]
            .map(|Line { file, line, column }| format!("{}:{line}:{column}", self.name(file)));
        enclose(" [", flags.chain(hints).chain(decorations), "]") + &enclose(" at ", line, "")
    }
}

/// `word` by its name or the names of its bits, if it has any.
pub fn enumerant(kind: Option<EnumKind>, word: u32) -> String {
    let names = kind.and_then(|kind| {
        let name = |value| Some(kind.enumerant(value)?.name);
        parts(kind, word).into_iter().map(name).collect::<Option<Vec<_>>>()
    });
    match names {
        Some(names) => names.join("|"),
        None if word < 1 << 16 => word.to_string(),
        None => format!("{word:#x}"),
    }
}
