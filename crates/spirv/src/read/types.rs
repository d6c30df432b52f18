//! Reads type declarations.

use lapidary_grammar::{
    Capability, Decoration, Dim, EnumKind, ImageFormat, Opcode, StorageClass, instructions,
};
use lapidary_ir::{Class, Holds, Image, MAX_NESTING, Member, Op, StructDef, Type, TypeKind};
use smallvec::smallvec;

use super::annotations::{List, RawAnnotation};
use super::ids::{Def, Operands};
use super::words::{Raw, Words, known};
use super::{Parsed, Reader};
use crate::mapping;

/// SPIR-V's limit. As in its validator, only structs that are direct members count.
const MAX_STRUCT_DEPTH: u32 = 255;

impl<'a> Reader<'a> {
    pub(super) fn type_declaration(&mut self, raw: Raw<'a>) -> Parsed {
        let mut words = raw.words;
        let id = words.next()?;
        words.check(raw.info()?.operands)?;
        if raw.opcode == Opcode::TypeFunction {
            words.0.iter().try_for_each(|&id| self.ids.ty(id).map(drop))?;
            return self.ids.define(id, Def::Signature(raw.offset as u32)).map(drop);
        }

        let entry = self.ids.entry(id)?;
        let (earlier, annotations) =
            (std::mem::take(&mut entry.def), self.annotations.list(entry.annotation));
        let ty = if raw.opcode == Opcode::TypeStruct {
            let def = self.struct_def(words, annotations)?;
            let ty = match earlier {
                Def::Promised(ty) => ty,
                _ => self.module.types.declare_struct(),
            };
            let inner = def.members.iter().map(|member| self.struct_depths[member.ty]).max();
            self.struct_depths[ty] = inner.unwrap_or(0) + 1;
            if self.struct_depths[ty] > MAX_STRUCT_DEPTH {
                invalid!("structs nest more than {MAX_STRUCT_DEPTH} deep");
            }
            self.module.types.define_struct(ty, def);
            ty
        } else {
            self.interned_type(raw, words, annotations)?
        };
        match earlier {
            Def::None => {}
            Def::Promised(promised) if promised == ty => {}
            Def::Promised(_) => unsupported!("a forward pointer to something other than a struct"),
            Def::Type(forward) if forward == ty && raw.opcode == Opcode::TypePointer => {}
            _ => invalid!("%{id} is defined twice"),
        }
        if self.module.types.depth(ty) as usize > MAX_NESTING {
            invalid!("types nest more than {MAX_NESTING} deep");
        }
        if let Some(mut name) = self
            .annotations
            .iter(annotations)
            .find(|annotation| annotation.is_name && annotation.member.is_none())
        {
            let name = self.module.text(&name.words.bytes()?);
            self.module.type_names[ty].get_or_insert(name);
        }
        self.ids.define(id, Def::Type(ty)).map(drop)
    }

    /// Types are interned whole, so this looks ahead for the pointee and promises it.
    pub(super) fn forward_pointer(&mut self, words: Words) -> Parsed {
        let [id, class] = words.exactly()?;
        if self.pointees.is_empty() {
            let pointee = |(_, opcode, words): (_, _, &[u32])| match (opcode, words) {
                (Opcode::TypePointer, &[pointer, _, pointee]) => Some((pointer, Some(pointee))),
                (Opcode::TypeUntypedPointerKHR, &[pointer, _]) => Some((pointer, None)),
                _ => None,
            };
            self.pointees = instructions(self.words).filter_map(pointee).collect();
        }
        let Some(&pointee) = self.pointees.get(&id) else {
            invalid!("the forward pointer %{id} is never defined");
        };
        let Some(pointee) = pointee else {
            unsupported!("a forward declaration of an untyped pointer");
        };
        if StorageClass(class) != StorageClass::PhysicalStorageBuffer {
            unsupported!("a forward pointer into {} storage", StorageClass(class));
        }
        let pointee = match self.ids.get(pointee) {
            Def::Type(ty) | Def::Promised(ty) => ty,
            _ => {
                let ty = self.module.types.declare_struct();
                self.ids.define(pointee, Def::Promised(ty))?;
                ty
            }
        };
        let annotations = self.annotations.list(self.ids.entry(id)?.annotation);
        let stride = self.annotations.iter(annotations).find_map(stride);
        let kind = TypeKind::Pointer { class: StorageClass(class), pointee, stride };
        let def = Def::Type(self.module.types.intern(kind));
        if self.ids.get(id) != def {
            self.ids.define(id, def)?;
        }
        Ok(())
    }

    /// A type that is no struct. Its kind has room for a stride at most, and each other decoration
    /// makes an opaque type around it.
    fn interned_type(&mut self, raw: Raw, words: Words, mut annotations: List) -> Parsed<Type> {
        use Opcode as O;
        let is_array = matches!(raw.opcode, O::TypeArray | O::TypeRuntimeArray);
        let has_stride = is_array || raw.opcode == O::TypePointer;
        let first_stride = self.annotations.iter(annotations).find_map(stride);
        let kind = self.type_kind(raw, words, first_stride)?;
        let mut ty = self.module.intern_type(kind);
        while let Some(annotation) = self.annotations.take(&mut annotations) {
            let is_in_kind = has_stride && stride(annotation).is_some();
            let Some((decoration, _)) = annotation.decoration().filter(|_| !is_in_kind) else {
                continue;
            };
            // SPIR-V lets no other type be declared twice, and a variable needs a plain pointer.
            if !is_array && raw.opcode != O::TypeUntypedPointerKHR {
                unsupported!("the decoration {decoration} on an Op{}", raw.opcode);
            }
            let opcode = if self.has_ids(&annotation) { O::DecorateId } else { O::Decorate };
            let mut operands: Operands =
                smallvec![self.module.type_name(ty), self.module.literal(decoration.0)];
            operands.extend(self.decoration(annotation)?.operands);
            let operands = self.module.list(&operands);
            ty = self.module.intern_type(TypeKind::Opaque { opcode, operands });
        }
        Ok(ty)
    }

    fn type_kind(&mut self, raw: Raw, words: Words, stride: Option<u32>) -> Parsed<TypeKind> {
        use Opcode as O;
        let long_vectors = || self.module.header.capabilities.contains(&Capability::LongVectorEXT);
        Ok(match (raw.opcode, words.0) {
            (O::TypeVoid, _) => TypeKind::Void,
            (O::TypeBool, _) => TypeKind::Bool,
            (O::TypeSampler, _) => TypeKind::Sampler,
            (O::TypeInt, &[bits @ (8 | 16 | 32 | 64), signed @ (0 | 1)]) => {
                TypeKind::Int { bits: bits as u8, signed: signed == 1 }
            }
            (O::TypeFloat, &[bits @ (16 | 32 | 64)]) => TypeKind::Float { bits: bits as u8 },
            (O::TypeInt, &[bits, 0 | 1]) | (O::TypeFloat, &[bits]) => {
                unsupported!("a number of {bits} bits")
            }
            (O::TypeVector, &[lane, len @ ..=4]) if len != 1 || !long_vectors() => {
                let (lane, types) = (self.ids.ty(lane)?, &self.module.types);
                let is_scalar = types.shape(lane).lanes == 1
                    || matches!(types[lane], TypeKind::Opaque { opcode: O::TypeFloat, .. });
                if !is_scalar || len < 2 {
                    invalid!("a vector needs at least two scalars");
                }
                TypeKind::Vector { lane, len: len as u8 }
            }
            (O::TypeMatrix, &[column, len]) => {
                let column = self.ids.ty(column)?;
                let shape = self.module.types.shape(column);
                if shape.class != Class::Float || shape.lanes < 2 || !(2..=4).contains(&len) {
                    invalid!("a matrix needs two to four vectors of floats");
                }
                TypeKind::Matrix { column, len: len as u8 }
            }
            (O::TypeArray, &[element, len]) => {
                let len = self.value(len)?;
                let (inst, types) = (self.module[len], &self.module.types);
                let is_int =
                    types.shape(inst.ty).class == Class::Int && types.lane(inst.ty) == inst.ty;
                if !is_int || inst.op == Op::Undef || self.module.bits(len) == Some(0) {
                    invalid!("the length of an array must be a positive integer constant");
                }
                TypeKind::Array { element: self.part(element)?, len: Some(len), stride }
            }
            (O::TypeRuntimeArray, &[element]) => {
                TypeKind::Array { element: self.part(element)?, len: None, stride }
            }
            (O::TypePointer, &[class, pointee]) => TypeKind::Pointer {
                class: StorageClass(class),
                pointee: self.ids.ty(pointee)?,
                stride,
            },
            (O::TypeImage, _) => TypeKind::Image(self.image(words)?),
            (O::TypeSampledImage, &[image]) => {
                let ty = self.ids.ty(image)?;
                if !matches!(self.module.types[ty], TypeKind::Image(_)) {
                    return self.ids.mistaken(image, "an image type");
                }
                TypeKind::SampledImage(ty)
            }
            (O::TypeInt, _) => invalid!("the signedness of an integer must be 0 or 1"),
            (O::TypeGraphARM, _) => unsupported!("Op{}", raw.opcode),
            (opcode, _) => {
                let mut operands = Operands::new();
                self.by_grammar(raw.info()?.operands, words, false, &mut operands)?;
                if operands.iter().any(|&operand| self.module.is_variable(operand)) {
                    invalid!("a type names a variable");
                }
                TypeKind::Opaque { opcode, operands: self.module.list(&operands) }
            }
        })
    }

    /// The type of a member or an element.
    fn part(&self, id: u32) -> Parsed<Type> {
        match self.ids.ty(id)? {
            Type::VOID => invalid!("void cannot be part of a type"),
            ty => Ok(ty),
        }
    }

    fn image(&self, words: Words) -> Parsed<Image> {
        if words.0.len() > 7 {
            unsupported!("an image with an access qualifier");
        }
        let [texel, dim, depth, arrayed, multisampled, sampled, format] = words.exactly()?;
        let texel = self.ids.ty(texel)?;
        if texel == Type::VOID || self.module.types.holds(texel).contains(Holds::OPAQUE) {
            unsupported!("an image with no type of texel");
        }
        let in_range = depth <= 2 && arrayed <= 1 && multisampled <= 1 && sampled <= 2;
        if !in_range || texel == Type::BOOL || self.module.types.shape(texel).lanes != 1 {
            invalid!("an operand of the image type is out of range");
        }
        Ok(Image {
            texel,
            dim: Dim(known(EnumKind::Dim, dim)?),
            depth: mapping::IMAGE_DEPTHS[depth as usize],
            arrayed: arrayed == 1,
            multisampled: multisampled == 1,
            usage: mapping::IMAGE_USAGES[sampled as usize],
            format: ImageFormat(known(EnumKind::ImageFormat, format)?),
        })
    }

    fn struct_def(&mut self, words: Words, mut annotations: List) -> Parsed<StructDef> {
        let mut def =
            StructDef { members: Vec::with_capacity(words.0.len()), decorations: Vec::new() };
        for &id in words.0 {
            def.members.push(Member::new(self.part(id)?));
        }
        let offset = self.offset;
        while let Some(mut annotation) = self.annotations.take(&mut annotations) {
            self.offset = annotation.offset;
            let Some(index) = annotation.member else {
                if !annotation.is_name {
                    def.decorations.push(self.decoration(annotation)?);
                }
                continue;
            };
            let Some(member) = def.members.get_mut(index as usize) else {
                invalid!("the struct has no member {index}");
            };
            match annotation.decoration() {
                Some((Decoration::Offset, &[offset])) => member.offset = Some(offset),
                _ if annotation.is_name => {
                    member.name = Some(self.module.text(&annotation.words.bytes()?))
                }
                _ => member.decorations.push(self.decoration(annotation)?),
            }
        }
        self.offset = offset;
        Ok(def)
    }
}

fn stride(annotation: RawAnnotation) -> Option<u32> {
    match annotation.decoration()? {
        (Decoration::ArrayStride, &[bytes]) => Some(bytes),
        _ => None,
    }
}
