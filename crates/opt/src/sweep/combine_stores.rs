//! Writes a vector in one store where the source wrote its lanes one by one.
//!
//! ```text
//! store @out, %old
//! %p = access @out, 1         %new = insert %y, %old, 1
//! store %p, %y          =>    store @out, %new
//! ```
//!
//! The store of a lane becomes one of the whole if that makes an earlier store dead, and the other
//! lanes are known. It writes them again, so the memory must be the invocation's own.

use lapidary_ir::grammar::{ExecutionModel, StorageClass};
use lapidary_ir::{Op, Type, Value};
use smallvec::SmallVec;

use super::Sweep;
use super::combine_loads::{Search, Source};
use super::part::{Part, Parts, alone};
use lapidary_analysis::history::Access;
use lapidary_pass::{Form, Pass};

pub static PASS: Pass = Pass {
    name: "combine-stores",
    summary: "Store a whole vector in place of its lanes",
    requires: Form::TRUE_STORAGE_CLASSES,
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::COMBINE_STORES);

impl Sweep<'_, '_> {
    /// Whether a store of a lane has been replaced by one of its whole vector.
    pub fn combine_store(&mut self, store: &Access) -> bool {
        self.widen_store(store).is_some()
    }

    fn widen_store(&mut self, store: &Access) -> Option<()> {
        let module = &*self.module;
        let &[pointer, value] = module.operands(store.inst) else { return None };
        let (Op::Access, [base, path @ .., _]) = (module[pointer].op, module.operands(pointer))
        else {
            return None;
        };
        let ty = module.accessed_type(*base, path)?;
        let (lanes, class) =
            (module.types.shape(ty).lanes, module.types.storage_class(module[pointer].ty)?);
        if lanes < 2 || !self.is_own(class) || !self.cx.is_selectable(module, ty) {
            return None;
        }
        let (whole, lane) = self.history.places.whole(&store.place)?;
        let mut address: SmallVec<[Value; 8]> = [base].into_iter().chain(path).copied().collect();
        if lane >= lanes.into()
            || !self.history.may_have_met(&whole)
            || self.unseen_stores(&whole).is_empty()
        {
            return None;
        }
        let (mut search, lane_type) = (Search::new(module, store.inst), module[value].ty);
        let sources = (0..lanes.into()).map(|at| match at == lane {
            true => Some(Source::Whole(value)),
            false => {
                let place = self.history.places.member(&whole, at);
                self.find(&place, lane_type, self.history.head, &mut search, 0)
            }
        });
        let sources = sources.collect::<Option<_>>()?;
        self.spend(&PASS, "whole-vector", store.inst).then_some(())?;
        let vector = self.realise(Source::Members(sources), ty, store.inst);
        if address.len() > 1 {
            let access = self.module.types.pointer(class, ty);
            let access = self.module.add(Op::Access, access, &address);
            self.module.stand_for(pointer, access);
            address[0] = self.emit_new(access, store.inst);
        }
        self.build(Op::Store, Type::VOID, &[address[0], vector], store.inst);
        Some(())
    }

    /// Whether no other invocation can write this kind of memory.
    fn is_own(&self, class: StorageClass) -> bool {
        use ExecutionModel as M;
        let mut stages = self.module.entry_points.iter().map(|entry| entry.model);
        match class {
            StorageClass::Output => stages.all(|it| {
                matches!(it, M::Vertex | M::TessellationEvaluation | M::Geometry | M::Fragment)
            }),
            _ => matches!(class, StorageClass::Function | StorageClass::Private),
        }
    }
}
