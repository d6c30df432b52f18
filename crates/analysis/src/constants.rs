//! Evaluates arithmetic on constants, as far as a module may hold the result.

use lapidary_ir::eval::{self, Format};
use lapidary_ir::float::FloatEnv;
use lapidary_ir::{Class, Flags, Holds, Module, Value};

/// The limits on constant folding in one module.
#[derive(Clone, Copy)]
pub struct ConstantFolder {
    pub floats: FloatEnv,
    /// No constant is made of a type that holds any of these.
    pub not_selectable: Holds,
    /// Whether finite operands must give a finite result, because the next tool refuses any other.
    pub stays_finite: bool,
}

impl ConstantFolder {
    /// The constant that an instruction gives, if its operands are constants.
    pub fn fold(&self, module: &mut Module, inst: Value) -> Option<Value> {
        let constant = eval::fold(module, inst, &self.floats)?;
        let overflows = self.stays_finite
            && !is_finite(module, constant)
            && module.operands(inst).iter().all(|&operand| is_finite(module, operand));
        (!overflows).then_some(constant)
    }

    /// The constant that an arithmetic instruction would give for these constant operands.
    pub fn fold_with(
        &self,
        module: &mut Module,
        inst: Value,
        constants: &[Value],
    ) -> Option<Value> {
        if module[inst].flags.contains(Flags::DECORATED)
            || module.types.holds(module[inst].ty).intersects(self.not_selectable)
        {
            return None;
        }
        let trial = module.duplicate(inst);
        module.set_operands(trial, constants);
        self.fold(module, trial)
    }
}

fn is_finite(module: &Module, constant: Value) -> bool {
    let shape = module.types.shape(module[constant].ty);
    match module.bits(constant) {
        Some(bits) => {
            shape.class != Class::Float || Format::ieee(shape.bits).decode(bits).is_finite()
        }
        None => module.operands(constant).iter().all(|&member| is_finite(module, member)),
    }
}
