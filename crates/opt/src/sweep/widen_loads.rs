//! Loads a built-in vector whole, in place of one lane at a time.
//!
//! ```text
//! %p = access @id, 1          %v = load @id
//! %y = load %p          =>    %y = extract %v, 1
//! ```
//!
//! All its lanes then share one load, and need no pointer types and no indices. Other inputs are
//! left alone, since what a stage loads tells a driver which of them it needs.

use lapidary_analysis::addresses::fixed_member;
use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Op, Value};
use lapidary_pass::{Form, Pass};

use super::Sweep;
use super::part::{Part, Parts, alone};

pub static PASS: Pass = Pass {
    name: "widen-loads",
    summary: "Load a built-in vector whole, and extract its lanes",
    undoes: Form::SCALAR,
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::WIDEN_LOADS);

impl Sweep<'_, '_> {
    /// For a load of memory that never changes.
    #[inline]
    pub fn widen_load(&mut self, load: Value) -> Option<Value> {
        let module = &*self.module;
        let &[pointer] = module.operands(load) else { return None };
        let (Op::Access, &[variable, index]) = (module[pointer].op, module.operands(pointer))
        else {
            return None;
        };
        (module.types.storage_class(module[variable].ty)? == StorageClass::Input).then_some(())?;
        let ty = module.pointee(variable).filter(|&ty| module.types.shape(ty).lanes > 1)?;
        let (lane, _) = fixed_member(module, ty, index)?;
        if !module.has_decoration(variable, Decoration::BuiltIn)
            || !self.spend(&PASS, "built-in", load)
        {
            return None;
        }
        let (whole, lane) =
            (self.build(Op::Load, ty, &[variable], load), self.module.literal(lane));
        Some(self.build(Op::Extract, self.module[load].ty, &[whole, lane], load))
    }
}
