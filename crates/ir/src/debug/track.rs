//! Marks each access to a variable of the source, so that its values outlive its memory.

use lapidary_grammar::StorageClass;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{DebugInfo, Event, Mark, Operand, Site, kind};
use crate::{Holds, Module, Op, Type, Value};

/// `FlagIsLocal`
const IS_LOCAL: u32 = 4;

/// By a pointer, the declaration of the variable that lives there.
type Homes = FxHashMap<Value, Mark>;

#[doc(hidden)]
impl Module {
    /// Gives each load and store of a declared variable its [`Mark`]. A reader does this once.
    pub fn track_variables(&mut self) {
        let Some(mut debug) = self.debug.take() else { return };
        let mut homes = self.private_homes(&mut debug);
        for mark in debug.marks.values().flatten().filter(|mark| mark.event == Event::Declared) {
            homes.extend(mark.home.map(|home| (home, mark.clone())));
        }
        for &inst in self.functions.values().flat_map(|function| &function.body) {
            self.track(&mut debug, &homes, inst);
        }
        self.debug = Some(debug);
    }

    /// Only a local variable can be given values, so each private global gets one as a twin.
    fn private_homes(&self, debug: &mut DebugInfo) -> Homes {
        let (mut homes, expression) =
            (Homes::default(), debug.derive(kind::EXPRESSION, SmallVec::new()));
        for id in debug.records.keys() {
            let record = &debug.records[id];
            if let (kind::GLOBAL_VARIABLE, Some(&Operand::Value(global))) =
                (record.kind, record.operands.get(7))
                && self.types.storage_class(self[global].ty) == Some(StorageClass::Private)
            {
                let shared = record.operands[..6].iter().copied();
                let operands = shared.chain([Operand::Number(IS_LOCAL)]).collect();
                let mark = Mark {
                    event: Event::Declared,
                    variable: debug.derive(kind::LOCAL_VARIABLE, operands),
                    expression,
                    path: SmallVec::new(),
                    home: Some(global),
                    value: None,
                    ty: Type::VOID,
                    site: Site::default(),
                };
                homes.insert(global, mark);
            }
        }
        homes
    }

    fn track(&self, debug: &mut DebugInfo, homes: &Homes, inst: Value) {
        let (op, operands) = (self[inst].op, self.operands(inst));
        let touched = match op {
            Op::Load | Op::Store | Op::CopyMemory => &operands[..1],
            Op::Local if !operands.is_empty() => &[inst],
            _ if op == Op::Call || op.clobbers() => operands,
            _ => return,
        };
        for &pointer in touched {
            let (home, path) = self.part_of(pointer);
            let Some(declared) = homes.get(&home) else { continue };
            let is_global = self[home].op == Op::Global;
            let (event, value) = match op {
                // Any call may change a global, so a load says nothing of the code before it.
                Op::Load if path.is_none() || is_global => continue,
                Op::Load => (Event::Read, Some(inst)),
                Op::Store if path.is_some() => (Event::Assigned, Some(operands[1])),
                Op::Local => (Event::Assigned, Some(operands[0])),
                _ => (Event::Assigned, None),
            };
            let part = if path.is_some() { pointer } else { home };
            let Some(ty) = self.types.pointee(self[part].ty) else { continue };
            if self.types.holds(ty).contains(Holds::HANDLE) {
                continue;
            }
            let own = debug.sites[inst];
            let is_alike = own.scope.is_some() && own.inlined_at == declared.site.inlined_at;
            let site = if is_alike || is_global { own } else { declared.site };
            let mut mark =
                Mark { event, value, ty: self.types.signless(ty), site, ..declared.clone() };
            mark.path.extend(path.into_iter().flatten());
            debug.marks[inst].insert(0, mark);
        }
    }

    /// The variable that a pointer points into, and the way there if that is constant.
    fn part_of(&self, mut pointer: Value) -> (Value, Option<SmallVec<[u32; 4]>>) {
        let mut indices = SmallVec::<[Value; 4]>::new();
        while let (Op::Access, [base, more @ ..]) = (self[pointer].op, self.operands(pointer)) {
            indices.insert_from_slice(0, more);
            pointer = *base;
        }
        (pointer, indices.iter().map(|&index| self.bits(index)?.try_into().ok()).collect())
    }
}
