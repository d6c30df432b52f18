//! Where the numbers of a type lie.

use std::sync::Arc;

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Member, Module, Table, Type, TypeKind, Value};

use crate::Scalar;

/// Where the numbers of a type lie. Vectors and matrices are arrays here: a row-major matrix is one
/// whose columns interleave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    /// How far it reaches, without the elements of a run-time array.
    pub size: u64,
    /// What it is made of.
    pub parts: Parts,
}

/// What a [`Layout`] is made of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Parts {
    /// One number.
    Scalar(Scalar),
    /// Equal elements at equal distances.
    Array {
        /// Each of them.
        element: Arc<Layout>,
        /// The distance.
        stride: u64,
        /// How many, unless the buffer's size decides.
        len: Option<u64>,
    },
    /// Members.
    Struct(Vec<Field>),
}

/// A member of a struct.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Its declared name, or else its position.
    pub name: String,
    /// Where it starts in the struct.
    pub offset: u64,
    /// What it holds.
    pub layout: Arc<Layout>,
}

impl Layout {
    pub(crate) fn array(element: Arc<Self>, stride: Option<u64>, len: Option<u64>) -> Arc<Self> {
        let stride = stride.unwrap_or(element.size).max(1);
        let size = match len {
            None | Some(0) => 0,
            Some(len) => (len - 1).saturating_mul(stride).saturating_add(element.size),
        };
        Arc::new(Self { size, parts: Parts::Array { element, stride, len } })
    }

    /// Where a member or element starts, and its layout. The index may be out of an array's range.
    pub fn part(&self, index: u64) -> Option<(u64, &Arc<Self>)> {
        match &self.parts {
            Parts::Scalar(_) => None,
            Parts::Array { element, stride, .. } => Some((index.wrapping_mul(*stride), element)),
            Parts::Struct(fields) => {
                fields.get(index as usize).map(|field| (field.offset, &field.layout))
            }
        }
    }

    /// The start and the stride of the array that it ends with, if any.
    pub fn tail(&self) -> Option<(u64, u64)> {
        match &self.parts {
            Parts::Scalar(_) => None,
            Parts::Array { stride, .. } => Some((0, *stride)),
            Parts::Struct(fields) => {
                let last = fields.iter().max_by_key(|field| field.offset)?;
                last.layout.tail().map(|(start, stride)| (last.offset + start, stride))
            }
        }
    }

    /// Whether it ends with a run-time array.
    pub fn is_unsized(&self) -> bool {
        match &self.parts {
            Parts::Scalar(_) => false,
            Parts::Array { len, .. } => len.is_none(),
            Parts::Struct(fields) => fields.iter().any(|field| field.layout.is_unsized()),
        }
    }

    /// Visits, in the order of declaration, each number that lies wholly before `end`, given that
    /// the layout starts at `start`.
    pub fn scalars(&self, start: u64, end: u64, visit: &mut impl FnMut(u64, Scalar)) {
        match &self.parts {
            Parts::Scalar(ty) if start.saturating_add(self.size) <= end => visit(start, *ty),
            Parts::Scalar(_) => {}
            Parts::Array { element, stride, len } => (0..len.unwrap_or(u64::MAX))
                .map(|index| start.saturating_add(index.saturating_mul(*stride)))
                .take_while(|&at| at < end)
                .for_each(|at| element.scalars(at, end, visit)),
            Parts::Struct(fields) => fields.iter().for_each(|field| {
                field.layout.scalars(start.saturating_add(field.offset), end, visit);
            }),
        }
    }

    /// The path to the number that has the byte at `offset`, such as `.lights[2].colour[0]`.
    pub(crate) fn path(&self, offset: u64) -> Option<String> {
        match &self.parts {
            Parts::Scalar(_) => (offset < self.size).then(String::new),
            Parts::Array { element, stride, len } => {
                // The last element that starts early enough is wrong only where columns interleave.
                let last = (offset / stride).min(len.unwrap_or(u64::MAX).checked_sub(1)?);
                (0..=last).rev().take(4).find_map(|index| {
                    Some(format!("[{index}]{}", element.path(offset - index * stride)?))
                })
            }
            Parts::Struct(fields) => fields.iter().find_map(|field| {
                let rest = field.layout.path(offset.checked_sub(field.offset)?)?;
                Some(format!(".{}{rest}", field.name))
            }),
        }
    }
}

/// What a layout counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    /// One for each number or handle, whatever the decorations say: values and private memory.
    Cells,
    /// As decorated, and packed where nothing is: memory that invocations share.
    Bytes,
}

/// The layouts of a module's types under one specialisation.
#[derive(Debug, Default)]
pub(crate) struct Layouts {
    known: [Table<Option<Arc<Layout>>, Type>; 2],
}

/// What a specialisation constant came to.
pub(crate) type Lengths<'a> = &'a dyn Fn(Value) -> u64;

impl Layouts {
    /// The layout in cells of a type that [`Self::of`] has seen.
    pub fn cells(&self, ty: Type) -> &Layout {
        self.known[Unit::Cells as usize][ty].as_ref().expect("every value's type is laid out")
    }

    pub fn of(&mut self, module: &Module, ty: Type, unit: Unit, lengths: Lengths) -> Arc<Layout> {
        if let Some(layout) = &self.known[unit as usize][ty] {
            return layout.clone();
        }
        let layout = self.within(module, ty, None, unit, lengths);
        self.known[unit as usize][ty] = Some(layout.clone());
        layout
    }

    /// A matrix, or an array of them, takes its layout from the `member` that holds it.
    fn within(
        &mut self,
        module: &Module,
        ty: Type,
        member: Option<&Member>,
        unit: Unit,
        lengths: Lengths,
    ) -> Arc<Layout> {
        let declared = |word: Option<u32>| word.filter(|_| unit == Unit::Bytes).map(u64::from);
        match module.types[ty] {
            TypeKind::Vector { lane, len } => {
                Layout::array(self.of(module, lane, unit, lengths), None, Some(len.into()))
            }
            TypeKind::Matrix { column, len } => {
                let decorations = member.map_or(&[][..], |member| &member.decorations);
                let stride =
                    declared(module.annotation_word(decorations, Decoration::MatrixStride));
                let by_rows = decorations.iter().any(|it| it.kind == Decoration::RowMajor);
                let lane = self.of(module, module.types.lane(column), unit, lengths);
                let (down, across) = match stride {
                    Some(_) if by_rows => (stride, Some(lane.size)),
                    _ => (None, stride),
                };
                let rows = module.types.shape(column).lanes.into();
                Layout::array(Layout::array(lane, down, Some(rows)), across, Some(len.into()))
            }
            TypeKind::Array { element, len, stride } => {
                let element = self.member(module, element, member, unit, lengths);
                let len = len.map(|len| module.bits(len).unwrap_or_else(|| lengths(len)));
                Layout::array(element, declared(stride), len)
            }
            TypeKind::Struct(id) => {
                let (mut fields, mut size) = (Vec::new(), 0);
                for (position, member) in module.types[id].members.iter().enumerate() {
                    let layout = self.member(module, member.ty, Some(member), unit, lengths);
                    let offset = declared(member.offset).unwrap_or(size);
                    size = size.max(offset.saturating_add(layout.size));
                    let name = module.readable(member.name).unwrap_or_else(|| position.to_string());
                    fields.push(Field { name, offset, layout });
                }
                Arc::new(Layout { size, parts: Parts::Struct(fields) })
            }
            _ => {
                let scalar = Scalar::of(&module.types, ty);
                let size = if unit == Unit::Bytes { scalar.size() } else { 1 };
                Arc::new(Layout { size, parts: Parts::Scalar(scalar) })
            }
        }
    }

    fn member(
        &mut self,
        module: &Module,
        ty: Type,
        member: Option<&Member>,
        unit: Unit,
        lengths: Lengths,
    ) -> Arc<Layout> {
        match module.types[ty] {
            TypeKind::Matrix { .. } | TypeKind::Array { .. } => {
                self.within(module, ty, member, unit, lengths)
            }
            _ => self.of(module, ty, unit, lengths),
        }
    }
}
