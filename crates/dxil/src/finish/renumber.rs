//! Gives handles their registers and ports their ids, in the forms that the shader model has.

use smallvec::SmallVec;

use super::survey::{Survey, number, side_of};
use crate::builder::Builder;
use crate::container::{Resource, Signature};
use crate::llvm::{Binary, Kind, Ty, Val};
use crate::model::ShaderModel;
use crate::ops::Dx;

pub fn run(b: &mut Builder, survey: &Survey, resources: &[Resource], signatures: &[Signature; 3]) {
    // Each resource, with its place among those of its class, by its provisional number.
    let mut ranges = vec![None; survey.resources.len()];
    for class in resources.chunk_by(|a, b| a.class() == b.class()) {
        (0..).zip(class).for_each(|(id, it)| ranges[it.number] = Some((id, it)));
    }
    let mut functions = std::mem::take(&mut b.functions);
    for function in &mut functions {
        for block in function.order.clone() {
            let (code, mut added) = (&mut function[block].code, Vec::new());
            for (position, &inst) in code.iter().enumerate() {
                let Some((op, arguments)) = Dx::of(b, inst) else { continue };
                let is_raw = matches!(op, Dx::RawBufferLoad | Dx::RawBufferStore);
                if !is_raw && op != Dx::CreateHandle && side_of(op).is_none() {
                    continue;
                }
                let mut arguments = SmallVec::<[Val; 12]>::from_slice(arguments);
                if let Some(side) = side_of(op) {
                    let name = signatures[side as usize]
                        .name(number(b, arguments[0]), number(b, arguments[2]) as u8);
                    arguments[..3].copy_from_slice(&[b.int(name.0), b.int(name.1), b.byte(name.2)]);
                    b.set_arguments(inst, &arguments);
                } else if is_raw {
                    raw_access(b, survey, inst, op, &mut arguments);
                } else {
                    let range = ranges[number(b, arguments[1])].expect("the code uses it");
                    handle(b, survey.model, inst, range, &arguments, |it| {
                        added.push((position, it))
                    });
                }
            }
            if !added.is_empty() {
                added.extend(code.drain(..).enumerate());
                lapidary_ir::sort_by_key(&mut added, |it| it.0);
                code.extend(added.iter().map(|it| it.1));
            }
        }
    }
    b.functions = functions;
}

/// A load takes only as many lanes as are read. Before 6.2, the operations of typed buffers serve.
fn raw_access(b: &mut Builder, survey: &Survey, inst: Val, op: Dx, arguments: &mut [Val]) {
    match (op, survey.model >= ShaderModel::NARROW) {
        (Dx::RawBufferLoad, true) => {
            arguments[3] = b.byte((1 << survey.widths[&inst]) - 1);
            b.set_arguments(inst, arguments);
        }
        (Dx::RawBufferLoad, false) => {
            let overload = b.types.part(b[inst].ty, 0);
            b.recall(inst, Dx::BufferLoad, overload, &arguments[..3]);
        }
        (_, true) => {}
        (_, false) => {
            let overload = b[arguments[3]].ty;
            b.recall(inst, Dx::BufferStore, overload, &arguments[..8]);
        }
    }
}

/// `before` takes the instructions that must come before it.
fn handle(
    b: &mut Builder,
    model: ShaderModel,
    inst: Val,
    (id, resource): (u32, &Resource),
    arguments: &[Val],
    mut before: impl FnMut(Val),
) {
    let (binding, &[class, _, index, is_non_uniform]) = (&resource.bound.binding, arguments) else {
        unreachable!("it has four arguments");
    };
    let register = match b.bits(index) {
        Some(index) => b.int(binding.slot.saturating_add(index as u32)),
        None if binding.slot == 0 => index,
        None => {
            let first = b.int(binding.slot);
            let sum = b.add(Kind::Binary(Binary::Add), Ty::I32, &[index, first]);
            before(sum);
            sum
        }
    };
    if model < ShaderModel::BINDINGS {
        let id = b.int(id);
        return b.set_arguments(inst, &[class, id, register, is_non_uniform]);
    }
    let range = [
        b.int(binding.slot),
        b.int(resource.last()),
        b.int(binding.space),
        b.byte(resource.class()),
    ];
    let (ty, handle) = (b.dx_struct("ResBind", &[Ty::I32, Ty::I32, Ty::I32, Ty::I8]), b[inst].ty);
    let range = b.aggregate(ty, &range);
    let operands = b.call_operands(
        Dx::CreateHandleFromBinding,
        Ty::VOID,
        handle,
        &[range, register, is_non_uniform],
    );
    let bare = b.add(Kind::Call, handle, &operands);
    before(bare);
    let (ty, properties) = (
        b.dx_struct("ResourceProperties", &[Ty::I32; 2]),
        resource.properties().map(|it| b.int(it)),
    );
    let properties = b.aggregate(ty, &properties);
    b.recall(inst, Dx::AnnotateHandle, Ty::VOID, &[bare, properties]);
}
