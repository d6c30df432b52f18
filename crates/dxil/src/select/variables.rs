//! The variables that stay in memory.
//!
//! DXIL's arrays have one dimension and hold scalars, so a variable is split into *columns*: one
//! array for each lane of each member, with an element for each index of the arrays around that.

use lapidary_analysis::interface::Usage;
use lapidary_direct3d::refusals;
use lapidary_ir::{Class, Op, Type, TypeKind, Value};

use super::lanes::Lanes;
use super::ray_queries::holds_queries;
use super::{Result, Selector};
use crate::llvm::{Binary, Ty, Val};

pub struct Variable {
    ty: Type,
    /// The array of each column.
    columns: Vec<Val>,
}

/// A part of a variable.
#[derive(Clone, Copy)]
pub struct Place {
    variable: Value,
    ty: Type,
    /// Its first column, and its index among its like in that.
    column: usize,
    index: Val,
}

/// One scalar of a type: its column, and how many elements of that the type has before it and in all.
#[derive(Clone, Copy)]
struct Cell {
    column: usize,
    element: u32,
    len: u32,
}

impl Selector<'_> {
    /// Appends where each scalar of a type lies, in the order of its lanes. The type starts at this
    /// column, and the one after its last is returned.
    fn cells(&mut self, ty: Type, column: usize, cells: &mut Vec<Cell>) -> usize {
        let module = self.module;
        match module.types[ty] {
            _ if self.lane_count(ty) == Ok(0) => column,
            TypeKind::Struct(id) => module.types[id]
                .members
                .iter()
                .fold(column, |column, it| self.cells(it.ty, column, cells)),
            TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. } => {
                let (start, count) = (cells.len(), module.member_count(ty).unwrap_or(0));
                let end = self.cells(part, column, cells);
                let inner = cells.split_off(start);
                for index in 0..count {
                    let placed = |it: &Cell| Cell {
                        element: index * it.len + it.element,
                        len: count * it.len,
                        ..*it
                    };
                    cells.extend(inner.iter().map(placed));
                }
                end
            }
            _ => {
                let end = column + usize::from(module.types.shape(ty).lanes);
                cells.extend((column..end).map(|column| Cell { column, element: 0, len: 1 }));
                end
            }
        }
    }

    /// How many columns a type has.
    fn width(&mut self, ty: Type) -> usize {
        let types = &self.module.types;
        match types[ty] {
            _ if self.lane_count(ty) == Ok(0) => 0,
            TypeKind::Struct(id) => types[id].members.iter().map(|it| self.width(it.ty)).sum(),
            TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. } => {
                self.width(part)
            }
            _ => types.shape(ty).lanes.into(),
        }
    }

    /// Gives a local or a private variable its arrays and its initial value.
    pub fn declare_variable(&mut self, variable: Value) -> Result {
        let (module, ty) = (self.module, self.module.pointee(variable).expect("it is a variable"));
        if holds_queries(module, ty) {
            return Ok(());
        }
        let initial = module.operands(variable).first().map(|&it| self.lanes(it)).transpose()?;
        let is_written = self.interface.usage(variable).contains(Usage::WRITTEN);
        // A local starts anew each time that it is declared.
        let is_static = (!is_written || module[variable].op == Op::Global)
            && initial.iter().flatten().all(|&it| self.b.bits(it).is_some());
        match initial {
            Some(lanes) if is_static => {
                self.declare_columns(variable, ty, Some((&lanes, !is_written)))
            }
            _ => {
                self.declare_columns(variable, ty, None)?;
                initial.map_or(Ok(()), |lanes| self.store_variable(variable, &lanes))
            }
        }
    }

    /// They are locals, unless they have initial values, which may be all that they ever hold.
    pub fn declare_columns(
        &mut self,
        variable: Value,
        ty: Type,
        initial: Option<(&[Val], bool)>,
    ) -> Result {
        let (mut zeros, mut cells) = (Lanes::new(), Vec::new());
        self.zeros(ty, &mut zeros)?;
        let mut contents = vec![Vec::new(); self.cells(ty, 0, &mut cells)];
        for (cell, &lane) in cells.iter().zip(initial.map_or(&zeros[..], |it| it.0)) {
            contents[cell.column].push(self.in_memory(lane));
        }
        let b = &mut self.b;
        let columns = contents.iter().map(|elements| match (initial, b[elements[0]].ty) {
            (Some((_, is_constant)), _) => {
                let array = b.array(elements);
                b.variable(if is_constant { "table" } else { "private" }, array, is_constant)
            }
            (None, ty) => b.alloca(ty, elements.len() as u32),
        });
        let columns = columns.collect();
        self.phase.variables.insert(variable, Variable { ty, columns });
        Ok(())
    }

    /// A boolean lies in memory as a word.
    fn in_memory(&mut self, lane: Val) -> Val {
        if self.b[lane].ty == Ty::I1 { self.b.resize(lane, Ty::I32, false) } else { lane }
    }

    /// Where some indices lead in a variable.
    pub fn place_in(&mut self, variable: Value, indices: &[Value]) -> Result<Place> {
        let module = self.module;
        let known = self
            .phase
            .variables
            .get(&variable)
            .ok_or_else(|| refusals::pointer(module, variable))?;
        let mut place = Place { variable, ty: known.ty, column: 0, index: self.b.int(0) };
        for &index in indices {
            let len = module.member_count(place.ty).unwrap_or(0);
            // An index out of range is undefined behaviour, so any member will do.
            let fixed = module.bits(index).map(|it| if it < len.into() { it as u32 } else { 0 });
            if let Some(def) = module.types.struct_def(place.ty) {
                let before = &def.members[..fixed.unwrap_or(0) as usize];
                place.column += before.iter().map(|it| self.width(it.ty)).sum::<usize>();
            } else if module.types.shape(place.ty).class != Class::Other {
                place.column += fixed.ok_or_else(|| refusals::pointer(module, variable))? as usize;
            } else {
                let (start, step) = (self.b.affine(place.index, len, 0), self.word(index)?);
                place.index = self.b.binary(Binary::Add, start, step);
            }
            place.ty =
                module.types.member(place.ty, fixed.unwrap_or(0)).expect("the body verifies");
        }
        Ok(place)
    }

    /// The array and the index of each scalar of a place.
    fn elements(&mut self, place: Place) -> Vec<(Val, Val)> {
        let mut cells = Vec::new();
        self.cells(place.ty, place.column, &mut cells);
        let columns = &self.phase.variables[&place.variable].columns;
        cells
            .iter()
            .map(|it| (columns[it.column], self.b.affine(place.index, it.len, it.element)))
            .collect()
    }

    pub fn load_place(&mut self, place: Place) -> Result<Lanes> {
        let mut lanes = Lanes::new();
        self.zeros(place.ty, &mut lanes)?;
        for (lane, (array, index)) in lanes.iter_mut().zip(self.elements(place)) {
            let (ty, loaded) = (self.b[*lane].ty, self.b.load(array, index));
            *lane = self.b.resize(loaded, ty, false);
        }
        Ok(lanes)
    }

    pub fn store_place(&mut self, place: Place, lanes: &[Val]) {
        for (&lane, (array, index)) in lanes.iter().zip(self.elements(place)) {
            let value = self.in_memory(lane);
            self.b.store(array, index, value);
        }
    }

    pub fn load_variable(&mut self, pointer: Value) -> Result<Lanes> {
        let (variable, indices) = self.path(pointer)?;
        self.place_in(variable, &indices).and_then(|place| self.load_place(place))
    }

    pub fn store_variable(&mut self, pointer: Value, lanes: &[Val]) -> Result {
        let (variable, indices) = self.path(pointer)?;
        self.place_in(variable, &indices).map(|place| self.store_place(place, lanes))
    }
}
