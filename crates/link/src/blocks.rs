//! Makes each member of an input or output block a variable of its own, so that it can go alone.

use lapidary_ir::grammar::{Decoration, StorageClass};
use lapidary_ir::{Flags, Module, Op, TypeKind, Value};
use rustc_hash::FxHashMap;

use super::varyings::{self, Occupants, Varying};
use lapidary_analysis::calls::instructions;
use lapidary_analysis::interface::{is_marked, locations};
use lapidary_edit::set_decoration;

/// The variables that take the place of a block's members, and where an access names the member.
type Split = (Vec<Value>, usize);

/// Splits the blocks that can be split on both sides.
pub fn split(producer: &mut Module, consumer: &mut Module) {
    let [outputs, inputs] = [(&*producer, StorageClass::Output), (&*consumer, StorageClass::Input)]
        .map(|(module, class)| blocks(module, class));
    for (module, own, others) in [(producer, &outputs, &inputs), (consumer, &inputs, &outputs)] {
        let whole = Occupants::of(&others.whole);
        let blocks = own.splittable.iter().filter(|it| whole.overlapping(it).next().is_none());
        let splits: FxHashMap<_, _> = blocks.map(|it| (it.variable, declare(module, it))).collect();
        if !splits.is_empty() {
            redirect(module, &splits);
            varyings::forget(module, splits.keys().copied());
        }
    }
}

/// The blocks on one side.
struct Blocks {
    splittable: Vec<Varying>,
    whole: Vec<Varying>,
}

fn blocks(module: &Module, class: StorageClass) -> Blocks {
    let mut all = varyings::of(module, class);
    all.retain(|it| module.types.struct_def(it.ty).is_some());
    // The fewest indices with which each is used.
    let mut depths: FxHashMap<_, _> = all.iter().map(|it| (it.variable, usize::MAX)).collect();
    for inst in instructions(module) {
        let operands = module.operands(inst);
        let depth = if module[inst].op == Op::Access { operands.len() - 1 } else { 0 };
        for &operand in operands {
            depths.entry(operand).and_modify(|least| *least = depth.min(*least));
        }
    }
    let names_members = |it: &Varying| depths[&it.variable] > it.is_arrayed.into();
    let (splittable, whole) =
        all.into_iter().partition(|it| names_members(it) && may_split(module, it));
    Blocks { splittable, whole }
}

fn may_split(module: &Module, block: &Varying) -> bool {
    let mut members = module.types.struct_def(block.ty).into_iter().flat_map(|def| &def.members);
    block.is_sized
        && members.all(|member| locations(module, member.ty).is_some())
        && module.operands(block.variable).is_empty()
        // Transform feedback counts offsets from the block.
        && ![Decoration::Offset, Decoration::BuiltIn, Decoration::PassthroughNV]
            .iter()
            .any(|&it| is_marked(module, block.variable, it))
}

/// Declares a variable for each member of a block.
fn declare(module: &mut Module, block: &Varying) -> Split {
    let TypeKind::Pointer { class, pointee: whole, .. } = module.types[module[block.variable].ty]
    else {
        unreachable!("it is a variable")
    };
    let members = module.types.struct_def(block.ty).expect("it is a block").members.clone();
    let shared = module.decorations(block.variable).to_vec();
    let mut location = module.annotation_word(&shared, Decoration::Location).unwrap_or(0);
    let mut variables = Vec::new();
    for member in members {
        let ty = match module.types[whole] {
            TypeKind::Array { len, .. } if block.is_arrayed => {
                module.types.intern(TypeKind::Array { element: member.ty, len, stride: None })
            }
            _ => member.ty,
        };
        let pointer = module.types.pointer(class, ty);
        let variable = module.add(Op::Global, pointer, &[]);
        module.names[variable] = member.name;
        location =
            module.annotation_word(&member.decorations, Decoration::Location).unwrap_or(location);
        set_decoration(module, variable, Decoration::Location, location);
        for decoration in shared.iter().chain(&member.decorations) {
            match decoration.kind {
                Decoration::RelaxedPrecision => module[variable].flags |= Flags::RELAXED,
                Decoration::RowMajor | Decoration::ColMajor | Decoration::MatrixStride => {}
                kind if module.has_decoration(variable, kind) => {}
                _ => module.decorate(variable, decoration.clone()),
            }
        }
        location = location.saturating_add(locations(module, member.ty).expect("it may be split"));
        variables.push(variable);
    }
    module.globals.extend(&variables);
    module.entry_points[0].interface.extend(&variables);
    (variables, 1 + usize::from(block.is_arrayed))
}

/// Makes each access of a member start from that member's own variable.
fn redirect(module: &mut Module, splits: &FxHashMap<Value, Split>) {
    for inst in Vec::from_iter(instructions(module)) {
        if let Some((variables, at)) = module.operands(inst).first().and_then(|it| splits.get(it)) {
            let member =
                module.bits(module.operands(inst)[*at]).expect("a struct's index is constant");
            module.operands_mut(inst)[0] = variables[member as usize];
            module.retain_operands(inst, |position| position != *at);
        }
    }
}
