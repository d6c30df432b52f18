//! The locations and components that an input or an output takes.

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Annotation, Module, Type, TypeKind};

/// More cells than any device has. A larger type is cut short here.
const MAX_CELLS: usize = 4096;

/// A part that is empty or has no location takes no cell, so the parts are counted too.
const MAX_PARTS: usize = 16 * MAX_CELLS;

/// The components of a type, numbered `4 * location + component`, and whether those are all of them.
/// They are not if it is huge, or if a specialisation constant sizes it.
pub fn of(module: &Module, ty: Type, decorations: &[Annotation<Decoration>]) -> (Vec<u32>, bool) {
    let walk = Walk::over(module, ty, decorations, None);
    (walk.cells, walk.is_sized)
}

/// How many locations a type takes, if that is known.
pub fn locations(module: &Module, ty: Type) -> Option<u32> {
    let walk = Walk::over(module, ty, &[], Some(0));
    walk.next.filter(|_| walk.is_sized)
}

struct Walk<'a> {
    module: &'a Module,
    cells: Vec<u32>,
    is_sized: bool,
    /// The location of the next part, unless that has its own.
    next: Option<u32>,
    parts: usize,
}

impl<'a> Walk<'a> {
    fn over(
        module: &'a Module,
        ty: Type,
        own: &[Annotation<Decoration>],
        next: Option<u32>,
    ) -> Self {
        let mut walk = Self { module, cells: Vec::new(), is_sized: true, next, parts: 0 };
        if walk.part(ty, own).is_none() {
            walk.is_sized = false;
        }
        walk
    }

    /// Gives nothing once the walk is cut short.
    fn part(&mut self, ty: Type, own: &[Annotation<Decoration>]) -> Option<()> {
        let module = self.module;
        self.parts += 1;
        (self.cells.len() <= MAX_CELLS && self.parts <= MAX_PARTS).then_some(())?;
        self.next = module.annotation_word(own, Decoration::Location).or(self.next);
        match (module.types[ty], self.next) {
            (TypeKind::Struct(id), _) => {
                module.types[id]
                    .members
                    .iter()
                    .try_for_each(|it| self.part(it.ty, &it.decorations))?;
            }
            (TypeKind::Array { element, .. } | TypeKind::Matrix { column: element, .. }, _) => {
                let count = module.member_count(ty);
                self.is_sized &= count.is_some();
                let component = own.iter().find(|it| it.kind == Decoration::Component);
                let inherited = component.map_or(&[][..], std::slice::from_ref);
                (0..count.unwrap_or(1)).try_for_each(|_| self.part(element, inherited))?;
            }
            (_, Some(location)) => {
                let shape = module.types.shape(ty);
                let count = u32::from(shape.lanes.max(1) * shape.bits.div_ceil(32).max(1));
                let first = module.annotation_word(own, Decoration::Component).unwrap_or(0).min(3);
                let start = location.saturating_mul(4);
                self.cells.extend((first..first + count).map(|cell| start.saturating_add(cell)));
                self.next = Some(location.saturating_add(count.div_ceil(4)));
            }
            (_, None) => {}
        }
        Some(())
    }
}
