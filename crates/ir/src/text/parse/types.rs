//! Parses types, and refuses those that SPIR-V cannot hold.

use super::{Parser, Result};
use crate::grammar::{Decoration, Dim, EnumKind, ImageFormat, StorageClass};
use crate::text::implied::Roles;
use crate::text::lex::Kind;
use crate::text::number;
use crate::{
    Class, Image, ImageDepth, ImageUsage, MAX_NESTING, Member, Op, StructDef, Type, TypeKind, Value,
};

impl Parser<'_> {
    /// Any type, `void` included.
    pub fn ty(&mut self) -> Result<Type> {
        let token = self.peek();
        let ty = self.nested(Self::maybe_incomplete)?;
        if self.incomplete.contains(&ty) {
            let cause = " is not defined yet: only a PhysicalStorageBuffer pointer may refer to it";
            return Err(self.blame(token, cause));
        }
        Ok(ty)
    }

    /// A type that values can have.
    pub fn value_type(&mut self) -> Result<Type> {
        self.type_that("a type other than `void`", |_, kind| kind != TypeKind::Void)
    }

    fn type_that(&mut self, what: &str, fits: impl Fn(&Self, TypeKind) -> bool) -> Result<Type> {
        let (start, ty) = (self.position, self.ty()?);
        if fits(self, self.module.types[ty]) {
            return Ok(ty);
        }
        self.position = start;
        Err(self.expected(what))
    }

    /// Any type, even a struct whose members are still to come.
    fn maybe_incomplete(&mut self) -> Result<Type> {
        let token = self.peek();
        let ty = if token.kind == Kind::Type {
            self.position += 1;
            *self.types.get(token.text).ok_or_else(|| self.blame(token, " is not defined"))?
        } else if self.ahead(1).text == "<" {
            let kind = self.generic()?;
            self.expect(">")?;
            self.module.intern_type(kind)
        } else {
            let ty = self.simple(token.text);
            self.word("a type", |_| ty)?
        };
        if self.module.types.depth(ty) as usize > MAX_NESTING {
            return Err(self.error(token, "types nest more than 1023 deep"));
        }
        Ok(ty)
    }

    /// A type of one word, such as `u32`, `f32x3` or `f32x3x4`.
    fn simple(&mut self, word: &str) -> Option<Type> {
        let types = &mut self.module.types;
        match word {
            "void" => return Some(Type::VOID),
            "sampler" => return Some(types.intern(TypeKind::Sampler)),
            _ => {}
        }
        let mut parts = word.split('x');
        let lane = types.intern(number::type_named(parts.next()?)?);
        match parts.map(width).collect::<Option<Vec<_>>>()?[..] {
            [] => Some(lane),
            [len] => Some(types.vector(lane, len)),
            [rows, len] if types.shape(lane).class == Class::Float => {
                let column = types.vector(lane, rows);
                Some(types.intern(TypeKind::Matrix { column, len }))
            }
            _ => None,
        }
    }

    /// A type with arguments, up to its `>`.
    fn generic(&mut self) -> Result<TypeKind> {
        let name = self.next();
        self.expect("<")?;
        Ok(match name.text {
            "vector" => {
                let lane = self
                    .type_that("an opaque type: others are written as `f32x4` is", |_, kind| {
                        matches!(kind, TypeKind::Opaque { .. })
                    })?;
                TypeKind::Vector { lane, len: self.width()? }
            }
            "matrix" => {
                let what = "`vector`: other matrices are written as `f32x4x4` is";
                let column = self.type_that(what, |parser, kind| match kind {
                    TypeKind::Vector { lane, .. } => {
                        parser.module.types.shape(lane).class == Class::Other
                    }
                    _ => false,
                })?;
                TypeKind::Matrix { column, len: self.width()? }
            }
            "array" => {
                let element = self.value_type()?;
                let sized = self.ahead(1).text != "stride" && self.eat(",");
                let len = sized.then(|| self.length()).transpose()?;
                TypeKind::Array { element, len, stride: self.stride()? }
            }
            "ptr" => {
                let class = StorageClass(self.enumerant(EnumKind::StorageClass)?);
                self.expect(",")?;
                let pointee = match class {
                    StorageClass::PhysicalStorageBuffer => self.nested(Self::maybe_incomplete)?,
                    _ => self.ty()?,
                };
                TypeKind::Pointer { class, pointee, stride: self.stride()? }
            }
            "image" => TypeKind::Image(self.image()?),
            "sampled" => TypeKind::SampledImage(
                self.type_that("an image type", |_, kind| matches!(kind, TypeKind::Image(_)))?,
            ),
            "opaque" => {
                let opcode = self.opcode()?;
                let operands = self.detached_operands(Roles::of_opcode(opcode))?;
                TypeKind::Opaque { opcode, operands: self.module.list(&operands) }
            }
            _ => return Err(self.blame(name, " is no type that takes arguments")),
        })
    }

    fn width(&mut self) -> Result<u8> {
        self.expect(",")?;
        self.word("2, 3 or 4", width)
    }

    fn length(&mut self) -> Result<Value> {
        let (token, len) = (self.peek(), self.detached_operand(&mut Roles::default())?);
        let (inst, bits) = (self.module[len], self.module.bits(len));
        let shape = self.module.types.shape(inst.ty);
        let known = bits.is_some_and(|bits| bits > 0);
        let open = !inst.op.is_constant() && inst.op != Op::TypeName;
        if (shape.class, shape.lanes) == (Class::Int, 1) && (known || open) {
            return Ok(len);
        }
        Err(self.error(token, "a length is a positive integer or a specialisation constant"))
    }

    fn stride(&mut self) -> Result<Option<u32>> {
        self.eat(",").then(|| self.expect("stride").and_then(|()| self.number())).transpose()
    }

    fn image(&mut self) -> Result<Image> {
        let texel = self.type_that("an integer or float type", |_, kind| {
            matches!(kind, TypeKind::Int { .. } | TypeKind::Float { .. } | TypeKind::Void)
        })?;
        self.expect(",")?;
        let mut image = Image {
            texel,
            dim: Dim(self.enumerant(EnumKind::Dim)?),
            depth: ImageDepth::Colour,
            arrayed: false,
            multisampled: false,
            usage: ImageUsage::Sampled,
            format: ImageFormat::Unknown,
        };
        while self.eat(",") {
            match self.next().text {
                "depth" => image.depth = ImageDepth::Depth,
                "maybe_depth" => image.depth = ImageDepth::Unknown,
                "arrayed" => image.arrayed = true,
                "multisampled" => image.multisampled = true,
                "storage" => image.usage = ImageUsage::Storage,
                "maybe_storage" => image.usage = ImageUsage::Unknown,
                _ => {
                    self.position -= 1;
                    image.format = ImageFormat(self.enumerant(EnumKind::ImageFormat)?);
                }
            }
        }
        Ok(image)
    }

    /// What follows the word `struct`.
    pub fn struct_def(&mut self) -> Result {
        let ty = self.maybe_incomplete()?;
        let decorations = self.optional_list("[", "]", Self::decoration)?;
        self.expect("{")?;
        let members = self.list_until("}", Self::member)?;
        self.module.types.define_struct(ty, StructDef { members, decorations });
        self.incomplete.remove(&ty);
        Ok(())
    }

    fn member(&mut self) -> Result<Member> {
        let mut name = None;
        if self.ahead(1).text == ":" {
            let bytes = match self.peek().kind {
                Kind::String => self.bytes()?,
                _ => self.take(Kind::Word, "a member's name")?.text.into(),
            };
            name = Some(self.module.text(&bytes));
            self.position += 1;
        }
        let ty = self.value_type()?;
        let mut decorations = self.optional_list("[", "]", Self::decoration)?;
        let offset = self.module.annotation_word(&decorations, Decoration::Offset);
        decorations.retain(|decoration| offset.is_none() || decoration.kind != Decoration::Offset);
        Ok(Member { ty, name, offset, decorations })
    }
}

fn width(word: &str) -> Option<u8> {
    word.parse().ok().filter(|width| (2..=4).contains(width))
}
