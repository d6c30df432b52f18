//! Shared memory. Each variable is an array of the one type that suits all its accesses best.

use lapidary_analysis::interface::is_struct_with;
use lapidary_analysis::layout::{Layouts, Packing, Size};
use lapidary_backend::Error;
use lapidary_direct3d::fences::Fence;
use lapidary_direct3d::refusals;
use lapidary_direct3d::stage::Stage;
use lapidary_ir::grammar::Decoration;
use lapidary_ir::{ByteAddress, Op, Value};
use rustc_hash::FxHashMap;

use super::lanes::Lanes;
use super::{Result, Selector};
use crate::llvm::{Binary, Predicate, Ty, Val};
use crate::ops::Dx;

/// What the code does with one array.
#[derive(Default)]
struct Survey {
    /// The type of each scalar that it moves, once.
    types: Vec<Ty>,
    /// The alignments and sizes of all accesses, in one mask. Its lowest bit divides them.
    grain: u32,
    /// The widest integer that an atomic works on.
    atomic: Option<Ty>,
    bytes: u32,
    is_cleared: bool,
}

impl Survey {
    fn element(&self) -> Result<Ty> {
        let fits = |ty: Ty| self.grain.is_multiple_of(ty.bytes());
        match (self.atomic, &self.types[..]) {
            (Some(ty), _) if fits(ty) => Ok(ty),
            (Some(_), _) => {
                Err(Error::lacks("atomics beside narrower accesses to one shared variable"))
            }
            (_, &[only]) if fits(only) => Ok(only),
            _ => Ok(if fits(Ty::I32) { Ty::I32 } else { Ty::I16 }),
        }
    }
}

impl Selector<'_> {
    /// Gives each shared variable its array, and clears those that start as zero.
    pub fn declare_shared(&mut self) -> Result {
        let (module, variables) = (self.module, &self.interface.shared);
        if variables.is_empty() {
            return Ok(());
        }
        self.only_in(Stage::Compute, "shared memory")?;
        // Blocks all lie in the same memory, which the first of them stands for.
        let contents = |it| module.pointee(it).expect("it is a variable");
        let is_block = |&it: &Value| is_struct_with(module, contents(it), Decoration::Block);
        let first_block = variables.iter().copied().find(is_block);
        let owner = |it: &Value| first_block.filter(|_| is_block(it)).unwrap_or(*it);
        let owners: FxHashMap<_, _> = variables.iter().map(|it| (*it, owner(it))).collect();
        let surveys = self.survey(&owners)?;
        for variable in variables.iter().filter(|&it| owners[it] == *it) {
            self.set_origin(*variable);
            let (survey, element) = (&surveys[variable], surveys[variable].element()?);
            let len = survey.bytes.div_ceil(element.bytes()).max(1);
            let array = self.b.shared_array(element, len);
            self.phase.shared.insert(*variable, array);
            if survey.is_cleared {
                self.clear(array, element, len);
            }
        }
        self.phase.shared =
            owners.iter().map(|(&it, owner)| (it, self.phase.shared[owner])).collect();
        if surveys.values().any(|it| it.is_cleared) {
            self.fence(Fence::THREADS | Fence::SHARED);
        }
        Ok(())
    }

    /// That of each variable which owns its memory.
    fn survey(&mut self, owners: &FxHashMap<Value, Value>) -> Result<FxHashMap<Value, Survey>> {
        let (module, mut layouts) = (self.module, Layouts::new(Packing::Std430));
        let mut surveys = FxHashMap::<_, Survey>::default();
        for &variable in &self.interface.shared {
            self.set_origin(variable);
            let layout = module.pointee(variable).and_then(|it| layouts.of(module, it).ok());
            let Some(Size::Fixed(bytes)) = layout.map(|it| it.size) else {
                return Err(refusals::pointer(module, variable));
            };
            let survey = surveys.entry(owners[&variable]).or_default();
            survey.bytes = survey.bytes.max(bytes);
            survey.is_cleared |= !module.operands(variable).is_empty();
        }
        let is_access = |&&it: &&Value| {
            matches!(module[it].op, Op::Load | Op::Store) || module[it].op.is_atomic()
        };
        for &inst in self.phase.body.iter().filter(is_access) {
            let pointer = module.operands(inst)[0];
            let Some(address) = module.byte_address(pointer) else { continue };
            let Some(survey) = owners.get(&address.buffer).and_then(|it| surveys.get_mut(it))
            else {
                continue;
            };
            self.set_origin(inst);
            let (ty, count) = self.pointed_to(pointer)?;
            survey.types.extend(Some(ty).filter(|it| !survey.types.contains(it)));
            survey.grain |= address.alignment() | (count * ty.bytes());
            survey.atomic = survey.atomic.max(module[inst].op.is_atomic().then_some(ty.as_int()));
        }
        Ok(surveys)
    }

    /// Each thread of the group clears its share. Those that have none left clear the last again.
    fn clear(&mut self, array: Val, element: Ty, len: u32) {
        let threads = self.threads();
        let first = self.in_prologue(|s| s.system_value(Dx::ThreadIndexInGroup, &[]));
        self.b.repeat(first, |b, index| {
            let (last, zero) = (b.int(len - 1), b.scalar(element, 0));
            let within = b.op(Dx::UMin, &[index, last]);
            b.store(array, within, zero);
            let next = b.binary_with(Binary::Add, index, threads.into());
            [b.compare(Predicate::ULt, last, next), next]
        });
    }

    /// The array that an address lies in, the type of its elements, and the index of the first.
    pub fn shared_place(&mut self, address: ByteAddress) -> Result<(Val, Ty, Val)> {
        let array = self.phase.shared.get(&address.buffer).copied();
        let array = array.ok_or_else(|| refusals::pointer(self.module, address.buffer))?;
        let element = self.b.types.part(self.b.pointee(array), 0);
        Ok((array, element, self.offset_in(element.bytes(), address)?))
    }

    pub fn load_shared(&mut self, pointer: Value, address: ByteAddress) -> Result<Lanes> {
        let ((ty, count), (_, element, _)) =
            (self.pointed_to(pointer)?, self.shared_place(address)?);
        let load = |start| {
            self.shared_place(address.plus(start)).map(|(array, _, at)| self.b.load(array, at))
        };
        let parts: Lanes = (0..count * ty.bytes())
            .step_by(element.bytes() as usize)
            .map(load)
            .collect::<Result<_>>()?;
        Ok(self.b.repack(&parts, ty))
    }

    pub fn store_shared(&mut self, address: ByteAddress, lanes: &[Val]) -> Result {
        let (_, element, _) = self.shared_place(address)?;
        for (start, part) in
            (0..).step_by(element.bytes() as usize).zip(self.b.repack(lanes, element))
        {
            self.shared_place(address.plus(start))
                .map(|(array, _, at)| self.b.store(array, at, part))?;
        }
        Ok(())
    }
}
