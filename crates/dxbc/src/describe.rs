//! Describes a block in the terms of Direct3D's reflection.
//!
//! Those have offsets but no strides, so a block that is not packed as HLSL would pack its arrays
//! and matrices is described as plain words.

use std::ops::Range;

use lapidary_ir::{Class, Module, TypeKind};
use lapidary_passes::lower::{Layout, Size};

use crate::container::reflection::{Field, Form, Number};
use crate::machine::limits;

/// The size of the largest constant buffer.
pub const MAX_BYTES: u32 = 16 * limits::CONSTANTS;
/// A few nested structs can have billions of members between them.
const MAX_FIELDS: u32 = 1 << 16;

/// The variables of a block of so many bytes.
pub fn fields(module: &Module, block: &Layout, bytes: u32) -> Vec<Field> {
    members(module, block, &mut 0).unwrap_or_else(|| {
        let size = bytes.next_multiple_of(16);
        vec![Field { elements: size / 16, size, ..words("words", 0..16) }]
    })
}

/// A `uint`, or a vector of them.
pub fn words(name: &str, bytes: Range<u32>) -> Field {
    let size = bytes.end - bytes.start;
    let form = Form::Numbers { number: Number::Uint, rows: 1, columns: size / 4, by_rows: false };
    Field { name: name.into(), offset: bytes.start, size, form, elements: 0 }
}

fn members(module: &Module, layout: &Layout, count: &mut u32) -> Option<Vec<Field>> {
    let members = (0..).zip(&module.types.struct_def(layout.ty)?.members).map(|(index, member)| {
        *count += 1;
        let (offset, part) = layout.part(index).filter(|_| *count <= MAX_FIELDS)?;
        let ((form, elements), Size::Fixed(size)) = (form(module, part, count)?, part.size) else {
            return None;
        };
        let is_lanes = module.types.shape(part.ty).class != Class::Other;
        let is_placed = offset % 16 == 0 || is_lanes && offset % 16 + size <= 16;
        let name = module.readable(member.name).unwrap_or_else(|| format!("member{index}"));
        is_placed.then_some(Field { name, offset, size, form, elements })
    });
    members.collect()
}

/// The type of a layout or of its elements, and how many of those it has.
fn form(module: &Module, layout: &Layout, fields: &mut u32) -> Option<(Form, u32)> {
    let (types, first) = (&module.types, layout.part(0).map(|part| part.1));
    let number = |ty| match types[types.lane(ty)] {
        TypeKind::Float { bits: 32 } => Some(Number::Float),
        TypeKind::Float { bits: 64 } => Some(Number::Double),
        TypeKind::Int { bits: 32, signed } => Some(if signed { Number::Int } else { Number::Uint }),
        _ => None,
    };
    let lanes = |ty| u32::from(types.shape(ty).lanes);
    let form = match types[layout.ty] {
        TypeKind::Struct(_) => Form::Struct(members(module, layout, fields)?),
        TypeKind::Array { .. } => {
            let ((form, elements), Size::Fixed(size)) =
                (form(module, first?, fields)?, first?.size)
            else {
                return None;
            };
            let count = elements.max(1) * module.member_count(layout.ty)?;
            return (layout.stride()? == size.next_multiple_of(16)).then_some((form, count));
        }
        TypeKind::Matrix { column, len } => {
            let by_rows = first?.stride()? == 16;
            (by_rows || layout.stride()? == 16).then_some(())?;
            Form::Numbers {
                number: number(column)?,
                rows: lanes(column),
                columns: len.into(),
                by_rows,
            }
        }
        _ => Form::Numbers {
            number: number(layout.ty)?,
            rows: 1,
            columns: lanes(layout.ty),
            by_rows: false,
        },
    };
    Some((form, 0))
}
