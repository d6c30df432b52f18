//! Describes a block in the terms of Direct3D's reflection.
//!
//! Those have offsets but no strides, so a block that is not packed as HLSL would pack its arrays
//! and matrices is described as plain words.

use std::ops::Range;

use lapidary_analysis::layout::{Layout, Size};
use lapidary_ir::{Class, Module, TypeKind};

/// The size of the largest constant buffer.
pub const MAX_BYTES: u32 = 64 << 10;
/// A few nested structs can have billions of members between them.
const MAX_FIELDS: u32 = 1 << 16;

/// A variable of a constant buffer, or a member of a struct.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its name.
    pub name: String,
    /// Where it starts in the buffer or the struct.
    pub offset: u32,
    /// Its bytes, without padding at its end.
    pub size: u32,
    /// Its type, or that of its elements.
    pub ty: FieldType,
    /// The length of an array, or 0.
    pub elements: u32,
}

/// The type of a field, or of its elements.
#[derive(Clone, Debug)]
pub enum FieldType {
    /// A scalar, a vector or a matrix.
    Numbers {
        /// What each is.
        number: Number,
        /// 1 for all but a matrix.
        rows: u32,
        /// A vector's lanes are its columns.
        columns: u32,
        /// Whether a matrix is row-major.
        by_rows: bool,
    },
    /// A struct's members.
    Struct(Vec<Field>),
}

/// `D3D_SHADER_VARIABLE_TYPE`
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names are HLSL's")]
pub enum Number {
    Int = 2,
    Float = 3,
    Uint = 19,
    Double = 39,
}

impl Field {
    /// How many scalars it holds.
    pub fn scalars(&self) -> u32 {
        self.elements.max(1)
            * match &self.ty {
                FieldType::Numbers { rows, columns, .. } => rows * columns,
                FieldType::Struct(members) => members.iter().map(Self::scalars).sum(),
            }
    }

    /// Its type as HLSL spells it.
    pub fn type_name(&self) -> String {
        let FieldType::Numbers { number, rows, columns, .. } = self.ty else {
            return "<unnamed>".into();
        };
        let number = match number {
            Number::Int => "int",
            Number::Float => "float",
            Number::Uint => "uint",
            Number::Double => "double",
        };
        match (rows, columns) {
            (1, 1) => number.into(),
            (1, _) => format!("{number}{columns}"),
            _ => format!("{number}{rows}x{columns}"),
        }
    }
}

/// The variables of a block of so many bytes.
pub(crate) fn fields(module: &Module, block: &Layout, bytes: u32) -> Vec<Field> {
    members(module, block, &mut 0).unwrap_or_else(|| {
        let size = bytes.next_multiple_of(16);
        vec![Field { elements: size / 16, size, ..words("words", 0..16) }]
    })
}

/// A `uint`, or a vector of them.
pub(crate) fn words(name: &str, bytes: Range<u32>) -> Field {
    let size = bytes.end - bytes.start;
    let ty =
        FieldType::Numbers { number: Number::Uint, rows: 1, columns: size / 4, by_rows: false };
    Field { name: name.into(), offset: bytes.start, size, ty, elements: 0 }
}

fn members(module: &Module, layout: &Layout, count: &mut u32) -> Option<Vec<Field>> {
    let members = (0..).zip(&module.types.struct_def(layout.ty)?.members).map(|(index, member)| {
        *count += 1;
        let (offset, part) = layout.part(index).filter(|_| *count <= MAX_FIELDS)?;
        let ((ty, elements), Size::Fixed(size)) = (field_type(module, part, count)?, part.size)
        else {
            return None;
        };
        let is_lanes = module.types.shape(part.ty).class != Class::Other;
        let is_placed = offset % 16 == 0 || is_lanes && offset % 16 + size <= 16;
        let name = module.readable(member.name).unwrap_or_else(|| format!("member{index}"));
        is_placed.then_some(Field { name, offset, size, ty, elements })
    });
    members.collect()
}

/// The type of a layout or of its elements, and how many of those it has.
fn field_type(module: &Module, layout: &Layout, fields: &mut u32) -> Option<(FieldType, u32)> {
    let (types, first) = (&module.types, layout.part(0).map(|part| part.1));
    let number = |ty| match types[types.lane(ty)] {
        TypeKind::Float { bits: 32 } => Some(Number::Float),
        TypeKind::Float { bits: 64 } => Some(Number::Double),
        TypeKind::Int { bits: 32, signed } => Some(if signed { Number::Int } else { Number::Uint }),
        _ => None,
    };
    let lanes = |ty| u32::from(types.shape(ty).lanes);
    let ty = match types[layout.ty] {
        TypeKind::Struct(_) => FieldType::Struct(members(module, layout, fields)?),
        TypeKind::Array { .. } => {
            let ((ty, elements), Size::Fixed(size)) =
                (field_type(module, first?, fields)?, first?.size)
            else {
                return None;
            };
            let count = elements.max(1) * module.member_count(layout.ty)?;
            return (layout.stride()? == size.next_multiple_of(16)).then_some((ty, count));
        }
        TypeKind::Matrix { column, len } => {
            let by_rows = first?.stride()? == 16;
            (by_rows || layout.stride()? == 16).then_some(())?;
            FieldType::Numbers {
                number: number(column)?,
                rows: lanes(column),
                columns: len.into(),
                by_rows,
            }
        }
        _ => FieldType::Numbers {
            number: number(layout.ty)?,
            rows: 1,
            columns: lanes(layout.ty),
            by_rows: false,
        },
    };
    Some((ty, 0))
}
