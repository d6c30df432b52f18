//! Tests the facts of a [`Form`] on a module, independently of the passes that establish them.

use lapidary_analysis::addresses::root;
use lapidary_analysis::arrays::is_aggregate;
use lapidary_analysis::calls::instructions;
use lapidary_analysis::form::Form;
use lapidary_analysis::interface::innermost;
use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Family, Holds, Module, Op, TexOperand, Value};
use lapidary_options::lower::{LateRules, Lowerings};

/// The facts of `form` that do not hold, as far as the lowerings' options ask for them.
pub fn unmet(module: &Module, lowerings: &Lowerings, form: Form) -> Form {
    let is_unmet = |&fact: &Form| match fact {
        Form::NO_SPEC_CONSTANTS => module.globals.iter().any(|&it| module[it].op == Op::Spec),
        // Apart from the others, since every run asks this.
        Form::TRUE_STORAGE_CLASSES => instructions(module).any(|inst| {
            module[inst].op == Op::OpaquePure
                && module.cast_source(inst).is_some()
                && module.types.storage_class(module[inst].ty) == Some(StorageClass::Function)
        }),
        _ => instructions(module).any(|inst| breaks(module, lowerings, fact, inst)),
    };
    form.iter().filter(is_unmet).collect()
}

/// Whether an instruction is a counterexample to one fact.
fn breaks(module: &Module, asked: &Lowerings, fact: Form, inst: Value) -> bool {
    use StorageClass as S;
    let (op, ty) = (module[inst].op, module[inst].ty);
    let pointer = matches!(op, Op::Load | Op::Store).then(|| module.operands(inst)[0]);
    let class = pointer.and_then(|it| module.types.storage_class(module[it].ty));
    let has = |operand| module.tex(inst).is_some_and(|tex| tex[operand].is_some());
    match fact {
        Form::IO_SLOTS => {
            let sides = asked.io_slots.unwrap_or_default();
            ((sides.inputs && class == Some(S::Input))
                || (sides.outputs && class == Some(S::Output)))
                && pointer
                    .map(|it| root(module, it))
                    // A built-in stays whole.
                    .filter(|&it| !module.has_decoration(it, Decoration::BuiltIn))
                    .and_then(|it| module.pointee(it))
                    .is_some_and(|ty| is_aggregate(module, innermost(module, ty)))
        }
        Form::STATIC_LANES => matches!(op, Op::ExtractDynamic | Op::InsertDynamic),
        Form::BYTE_ADDRESSES => {
            let kinds = asked.explicit_offsets.unwrap_or_default();
            let is_asked = match class {
                // Before SPIR-V 1.3 a storage buffer has this class too.
                Some(S::Uniform) => kinds.uniform.and(kinds.storage).is_some(),
                Some(S::StorageBuffer) => kinds.storage.is_some(),
                Some(S::PushConstant) => kinds.push_constants.is_some(),
                _ => false,
            };
            // Only the accesses of a variable can be laid out, and not those through a parameter.
            is_asked
                && pointer.is_some_and(|it| {
                    module.byte_address(it).is_none() && module[root(module, it)].op == Op::Global
                })
        }
        Form::NO_PROJECTORS => {
            let image = module.tex(inst).and_then(|tex| module.types.image(module[tex.image].ty));
            let is_asked = asked.tex_projector.unwrap_or_default().dimensions;
            has(TexOperand::Projector) && image.is_some_and(|image| is_asked(image.dim))
        }
        Form::NO_TEXEL_OFFSETS => {
            (has(TexOperand::Offset) || has(TexOperand::Offsets))
                && (asked.tex_offsets.unwrap_or_default().filter)(module, inst)
        }
        Form::EXPLICIT_LOD => {
            op == Op::Sample && (asked.tex_lod.unwrap_or_default().filter)(module, inst)
        }
        Form::NO_MATRICES => op.is_matrix() && (asked.matrices.unwrap_or_default().filter)(op),
        Form::NO_AGGREGATES => {
            pointer.and_then(|it| module.pointee(it)).is_some_and(|ty| is_aggregate(module, ty))
        }
        Form::NO_NARROW_TYPES => {
            let (machine, holds) = (asked.narrow_types.unwrap_or_default(), module.types.holds(ty));
            (machine.accesses || op.is_arithmetic() && op.family() != Family::Convert)
                && holds.intersects(machine.widths())
                && !holds.contains(Holds::OPAQUE)
        }
        Form::SCALAR => {
            let machine = asked.scalarize.unwrap_or_default();
            op.is_lanewise()
                && op != Op::Bitcast
                && module.types.shape(ty).lanes > machine.max_width.max(1)
                && (machine.filter)(module, inst)
        }
        Form::NATIVE_OPS => {
            LateRules::definable().contains(&op)
                && asked.late_rules.as_ref().is_some_and(|it| it.lacks.contains(&op))
        }
        Form::NO_BYTE_ADDRESSES => matches!(op, Op::Offset | Op::BufferLength),
        Form::NO_PHIS => module.placed_label(inst).is_some_and(|it| !module.params(it).is_empty()),
        _ => unreachable!("{fact:?} has no test"),
    }
}
