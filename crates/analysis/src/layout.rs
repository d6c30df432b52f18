//! The layout engine: where the numbers of a type lie, as declared or else by a packing.

use std::sync::Arc;

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Member, Module, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

/// The rules that place what has no declared offset or stride.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Packing {
    /// As `Std430`, but arrays, matrices and structs are aligned to at least 16 bytes.
    Std140,
    /// A vector of two lanes is aligned to its size, and one of three or four to that of four.
    #[default]
    Std430,
    /// Everything is aligned to its largest scalar.
    Scalar,
}

/// How far a type reaches, without padding at its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// So many bytes.
    Fixed(u32),
    /// It ends with an array whose length is not known yet.
    Open {
        /// Where that array starts.
        start: u32,
        /// Its stride.
        stride: u32,
        /// Its length, a specialisation constant. A run-time array has none.
        len: Option<Value>,
    },
}

/// Why a type cannot be laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NoLayout(#[doc(hidden)] pub &'static str);

const TOO_LARGE: NoLayout = NoLayout("it is 4 GiB or larger");

/// Where the numbers of a type lie. A boolean takes four bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Layout {
    /// The type.
    pub ty: Type,
    /// How far it reaches.
    pub size: Size,
    /// What its offset must be a multiple of, under the packing.
    pub alignment: u32,
    /// The size of its smallest scalar.
    #[doc(hidden)]
    pub narrowest: u32,
    parts: Parts,
}

#[derive(Clone, Debug)]
enum Parts {
    None,
    Elements { element: Arc<Layout>, stride: u32 },
    Members(Vec<(u32, Arc<Layout>)>),
}

impl Layout {
    /// Where a member, element, column or lane starts, and its layout.
    pub fn part(&self, index: u32) -> Option<(u32, &Self)> {
        match &self.parts {
            Parts::None => None,
            Parts::Elements { element, stride } => Some((index.wrapping_mul(*stride), element)),
            Parts::Members(members) => members.get(index as usize).map(|it| (it.0, &*it.1)),
        }
    }

    /// The distance between elements, columns or lanes. The columns of a row-major matrix are one
    /// scalar apart, and their lanes one row.
    pub fn stride(&self) -> Option<u32> {
        if let Parts::Elements { stride, .. } = self.parts { Some(stride) } else { None }
    }

    /// Whether it is a vector with gaps between its lanes: a column of a row-major matrix.
    #[doc(hidden)]
    pub fn is_scattered(&self, module: &Module) -> bool {
        matches!(module.types[self.ty], TypeKind::Vector { .. })
            && self.part(1).is_some_and(|(offset, lane)| lane.size != Size::Fixed(offset))
    }

    fn of_elements(ty: Type, size: Size, alignment: u32, element: Arc<Self>, stride: u32) -> Self {
        let narrowest = element.narrowest;
        Self { ty, size, alignment, narrowest, parts: Parts::Elements { element, stride } }
    }

    fn fixed_size(&self) -> Result<u32, NoLayout> {
        match self.size {
            Size::Fixed(size) => Ok(size),
            _ => Err(NoLayout("its layout depends on a specialisation constant")),
        }
    }
}

/// What a struct's member says about the matrices in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Matrices {
    by_rows: bool,
    stride: Option<u32>,
}

/// Lays out the types of one module.
#[derive(Clone, Debug)]
pub struct Layouts {
    packing: Packing,
    known: FxHashMap<(Type, Matrices), Arc<Layout>>,
}

impl Layouts {
    /// Declared offsets and strides win over the packing.
    pub fn new(packing: Packing) -> Self {
        Self { packing, known: FxHashMap::default() }
    }

    /// The layout of a type.
    pub fn of(&mut self, module: &Module, ty: Type) -> Result<Arc<Layout>, NoLayout> {
        self.within(module, ty, Matrices::default())
    }

    fn within(
        &mut self,
        module: &Module,
        ty: Type,
        mut matrices: Matrices,
    ) -> Result<Arc<Layout>, NoLayout> {
        if !matches!(module.types[ty], TypeKind::Matrix { .. } | TypeKind::Array { .. }) {
            matrices = Matrices::default();
        }
        if let Some(layout) = self.known.get(&(ty, matrices)) {
            return Ok(layout.clone());
        }
        let scalar = |size| Layout {
            ty,
            size: Size::Fixed(size),
            alignment: size,
            narrowest: size,
            parts: Parts::None,
        };
        let layout = Arc::new(match module.types[ty] {
            TypeKind::Bool => scalar(4),
            TypeKind::Int { bits, .. } | TypeKind::Float { bits } => scalar(u32::from(bits) / 8),
            TypeKind::Pointer { class: StorageClass::PhysicalStorageBuffer, .. } => scalar(8),
            TypeKind::Vector { lane, len } => {
                let lane = self.of(module, lane)?;
                let (alignment, stride) = (self.vector_alignment(&lane, len), lane.alignment);
                repeat(ty, lane, stride, len.into(), alignment)?
            }
            TypeKind::Matrix { column, len } => self.matrix(module, ty, column, len, matrices)?,
            TypeKind::Array { element, len, stride } => {
                let element = self.within(module, element, matrices)?;
                let alignment = self.aggregate_alignment(element.alignment);
                let stride = match stride {
                    Some(stride) => stride,
                    None => align(element.fixed_size()?, alignment)?,
                };
                match module.member_count(ty) {
                    Some(count) => repeat(ty, element, stride, count, alignment)?,
                    None => {
                        let size = Size::Open { start: 0, stride, len };
                        Layout::of_elements(ty, size, alignment, element, stride)
                    }
                }
            }
            TypeKind::Struct(id) => self.structure(module, ty, &module.types[id].members)?,
            _ => return Err(NoLayout("it holds a type that has no size")),
        });
        self.known.insert((ty, matrices), layout.clone());
        Ok(layout)
    }

    fn vector_alignment(&self, lane: &Layout, lanes: u8) -> u32 {
        match self.packing {
            Packing::Scalar => lane.alignment,
            _ => lane.alignment * u32::from(lanes).next_power_of_two(),
        }
    }

    fn aggregate_alignment(&self, of_parts: u32) -> u32 {
        if self.packing == Packing::Std140 { of_parts.max(16) } else { of_parts }
    }

    /// A matrix lies as an array of its columns would, or of its rows.
    fn matrix(
        &mut self,
        module: &Module,
        ty: Type,
        column: Type,
        columns: u8,
        Matrices { by_rows, stride }: Matrices,
    ) -> Result<Layout, NoLayout> {
        let lane = self.of(module, module.types.lane(column))?;
        let (size, rows) = (lane.alignment, module.types.shape(column).lanes);
        let width = if by_rows { columns } else { rows };
        let alignment = self.aggregate_alignment(self.vector_alignment(&lane, width));
        let stride = stride.map_or(align(size * u32::from(width), alignment), Ok)?;
        let (down, across) = if by_rows { (stride, size) } else { (size, stride) };
        let column = repeat(column, lane, down, rows.into(), size)?;
        repeat(ty, Arc::new(column), across, columns.into(), alignment)
    }

    fn structure(
        &mut self,
        module: &Module,
        ty: Type,
        declared: &[Member],
    ) -> Result<Layout, NoLayout> {
        let mut members = Vec::<(u32, Arc<Layout>)>::with_capacity(declared.len());
        for member in declared {
            let matrices = Matrices {
                by_rows: member.decorations.iter().any(|it| it.kind == Decoration::RowMajor),
                stride: module.annotation_word(&member.decorations, Decoration::MatrixStride),
            };
            let layout = self.within(module, member.ty, matrices)?;
            let offset = match (member.offset, members.last()) {
                (Some(offset), _) => offset,
                (None, None) => 0,
                (None, Some((start, before))) => {
                    let end = start.checked_add(self.padded_size(module, before)?);
                    align(end.ok_or(TOO_LARGE)?, layout.alignment)?
                }
            };
            members.push((offset, layout));
        }
        let size = match members.iter().max_by_key(|member| member.0) {
            None => Size::Fixed(0),
            Some((offset, last)) => {
                let after = |bytes| offset.checked_add(bytes).ok_or(TOO_LARGE);
                match last.size {
                    Size::Fixed(size) => Size::Fixed(after(size)?),
                    Size::Open { start, stride, len } => {
                        Size::Open { start: after(start)?, stride, len }
                    }
                }
            }
        };
        let alignment = members.iter().map(|member| member.1.alignment).max().unwrap_or(1);
        let alignment = self.aggregate_alignment(alignment);
        let narrowest = members.iter().map(|member| member.1.narrowest).min().unwrap_or(u32::MAX);
        Ok(Layout { ty, size, alignment, narrowest, parts: Parts::Members(members) })
    }

    /// The next member may use the gap after a vector, but only the scalar packing lets it use that
    /// after an aggregate.
    fn padded_size(&self, module: &Module, layout: &Layout) -> Result<u32, NoLayout> {
        let is_padded = self.packing != Packing::Scalar && module.types.shape(layout.ty).lanes == 0;
        align(layout.fixed_size()?, if is_padded { layout.alignment } else { 1 })
    }
}

/// The size in bytes of a scalar or vector of numbers.
pub fn size_of(module: &Module, ty: Type) -> u32 {
    let shape = module.types.shape(ty);
    u32::from(shape.bits / 8 * shape.lanes)
}

fn align(offset: u32, alignment: u32) -> Result<u32, NoLayout> {
    offset.checked_next_multiple_of(alignment).ok_or(TOO_LARGE)
}

fn repeat(
    ty: Type,
    element: Arc<Layout>,
    stride: u32,
    count: u32,
    alignment: u32,
) -> Result<Layout, NoLayout> {
    let last = element.fixed_size().unwrap_or(stride);
    let size = stride.checked_mul(count.saturating_sub(1)).and_then(|rest| rest.checked_add(last));
    let size = Size::Fixed(size.ok_or(TOO_LARGE)?);
    Ok(Layout::of_elements(ty, size, alignment, element, stride))
}
