//! The sizes and offsets of what lies in memory.

use lapidary_grammar::Decoration;
use lapidary_ir::{Annotation, Module, Type, TypeKind, Value};

use super::{Block, Member};
use crate::Error;

/// Structs that share their members can spell out to any size, so the listing has a limit.
const MAX_MEMBERS: u32 = 1 << 20;

pub fn name(module: &Module, text: Option<Value>) -> String {
    String::from_utf8_lossy(text.and_then(|it| module.bytes(it)).unwrap_or_default()).into()
}

/// A type without its arrays, and how many of that it holds, unless a length is open.
pub fn element(module: &Module, mut ty: Type) -> (Type, Option<u32>) {
    let mut count = Some(1u32);
    while let TypeKind::Array { element, .. } = module.types[ty] {
        count = count.zip(module.member_count(ty)).map(|(a, b)| a.saturating_mul(b));
        ty = element;
    }
    (ty, count)
}

/// Measures types. Unlike [`Layouts`](crate::lower::Layouts), which makes addresses of 32 bits, it
/// has an answer for one of 4 GiB or more, and for one that holds an opaque type.
pub struct Sizer<'a> {
    module: &'a Module,
    budget: u32,
}

impl<'a> Sizer<'a> {
    pub fn new(module: &'a Module) -> Self {
        Self { module, budget: MAX_MEMBERS }
    }

    fn step(&mut self) -> Result<(), Error> {
        let refusal = || {
            Error::Unsupported(format!(
                "reflection does not support blocks of over {MAX_MEMBERS} members in all; declare repeated members as arrays"
            ))
        };
        self.budget = self.budget.checked_sub(1).ok_or_else(refusal)?;
        Ok(())
    }

    /// A struct, as its decorations lay it out.
    pub fn block(&mut self, ty: Type) -> Result<Block, Error> {
        let (module, mut members) = (self.module, Vec::new());
        for member in module.types.struct_def(ty).into_iter().flat_map(|def| &def.members) {
            self.step()?;
            let inner = self.block(element(module, member.ty).0)?;
            let has = |it: &Annotation<Decoration>| it.kind == Decoration::RowMajor;
            let row_major = member.decorations.iter().any(has);
            let matrix_stride =
                module.annotation_word(&member.decorations, Decoration::MatrixStride);
            let times =
                |count: u32, stride: Option<u32>| u64::from(count) * u64::from(stride.unwrap_or(0));
            let (size, array_stride) = match module.types[member.ty] {
                TypeKind::Array { stride, .. } => {
                    (times(module.member_count(member.ty).unwrap_or(0), stride), stride)
                }
                TypeKind::Matrix { column, .. } if row_major => {
                    (times(module.types.shape(column).lanes.into(), matrix_stride), None)
                }
                TypeKind::Matrix { len, .. } => (times(len.into(), matrix_stride), None),
                TypeKind::Struct(_) => (inner.size, None),
                _ => (self.std430(member.ty)?.0, None),
            };
            members.push(Member {
                name: name(module, member.name),
                ty: module.glsl_name(member.ty),
                offset: member.offset.unwrap_or(0),
                size,
                array_stride,
                matrix_stride,
                row_major,
                members: inner.members,
            });
        }
        let size =
            members.iter().map(|it| it.size.saturating_add(it.offset.into())).max().unwrap_or(0);
        Ok(Block { size, members })
    }

    /// The size and alignment of a type by the rules of std430.
    pub fn std430(&mut self, ty: Type) -> Result<(u64, u64), Error> {
        let module = self.module;
        self.step()?;
        Ok(match module.types[ty] {
            TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. } => {
                let (size, align) = self.std430(part)?;
                (
                    round_up(size, align)
                        .saturating_mul(module.member_count(ty).unwrap_or(0).into()),
                    align,
                )
            }
            TypeKind::Struct(id) => {
                let (mut end, mut most) = (0, 1);
                for member in &module.types[id].members {
                    let (size, align) = self.std430(member.ty)?;
                    (end, most) = (round_up(end, align).saturating_add(size), most.max(align));
                }
                (round_up(end, most), most)
            }
            TypeKind::Pointer { .. } => (8, 8),
            _ => {
                let shape = module.types.shape(ty);
                let (lane, lanes) = (
                    if shape.bits < 8 { 4 } else { u64::from(shape.bits / 8) },
                    u64::from(shape.lanes.max(1)),
                );
                (lane * lanes, lane * lanes.next_power_of_two())
            }
        })
    }
}

pub fn round_up(size: u64, align: u64) -> u64 {
    size.checked_next_multiple_of(align).unwrap_or(u64::MAX)
}
