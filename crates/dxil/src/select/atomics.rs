//! Atomics on buffers, images and shared memory.

use lapidary_backend::Error;
use lapidary_direct3d::refusals;
use lapidary_direct3d::stage::Stage;
use lapidary_ir::grammar::StorageClass;
use lapidary_ir::{Op, Value};

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::builder::Builder;
use crate::llvm::{Atomic, Binary, Kind, Predicate, Ty, Val};
use crate::ops::Dx;

/// The integer that an atomic works on.
#[derive(Clone, Copy)]
enum Target {
    Shared(Val),
    /// A handle, and three coordinates.
    View([Val; 4]),
}

impl Target {
    /// Gives the old value.
    fn update(self, b: &mut Builder, op: Atomic, value: Val) -> Val {
        use Atomic::*;
        match (self, b[value].ty) {
            (Self::Shared(pointer), ty) => b.emit(Kind::Atomic(op), ty, &[pointer, value]),
            (Self::View([handle, x, y, z]), ty) => {
                let number = [Add, And, Or, Xor, SMin, SMax, UMin, UMax, Exchange]
                    .iter()
                    .position(|&it| it == op);
                let number = b.int(number.expect("it has every one") as u32);
                b.call(Dx::Atomic, ty, ty, &[handle, number, x, y, z, value])
            }
        }
    }

    /// Gives the old value.
    fn compare_exchange(self, b: &mut Builder, expected: Val, new: Val) -> Val {
        match (self, b[new].ty) {
            (Self::Shared(pointer), ty) => {
                let pair = b.types.named(&[], &[ty, Ty::I1]);
                let result = b.emit(Kind::CompareExchange, pair, &[pointer, expected, new]);
                b.extract(result, 0)
            }
            (Self::View([handle, x, y, z]), ty) => {
                b.call(Dx::AtomicCompareExchange, ty, ty, &[handle, x, y, z, expected, new])
            }
        }
    }

    /// The machine has no atomic arithmetic on floats, so this tries until no other thread came between.
    /// What a helper finds is undefined, so it might try for ever, and must give up.
    fn update_float(self, b: &mut Builder, op: Op, value: Val, is_helper: Val) -> Val {
        let ty = b[value].ty;
        let guess = b.scalar(ty.as_int(), 0);
        b.repeat(guess, |b, expected| {
            let old = b.bitcast(expected, ty);
            let new = match op {
                Op::AtomicFAdd => b.binary(Binary::Add, old, value),
                Op::AtomicFMin => b.op(Dx::FMin, &[old, value]),
                _ => b.op(Dx::FMax, &[old, value]),
            };
            let new = b.bitcast(new, ty.as_int());
            let found = self.compare_exchange(b, expected, new);
            let is_written = b.compare(Predicate::Eq, found, expected);
            [b.binary(Binary::Or, is_written, is_helper), found]
        })
    }
}

impl Selector<'_> {
    pub fn atomic(&mut self, inst: Value) -> Result<Lanes> {
        let (op, operands) = (self.module[inst].op, self.module.operands(inst));
        let (ty @ (Ty::I32 | Ty::I64 | Ty::F32 | Ty::F64), 1) = self.pointed_to(operands[0])?
        else {
            return Err(Error::lacks("atomics on vectors, or on fewer than 32 bits"));
        };
        let (target, int) = (self.target(inst)?, ty.as_int());
        let [before, after] = self.phase.fences.around_atomic(self.module, inst);
        let last = self.scalar(operands[operands.len() - 1])?;
        self.fence(before);
        let simple = match op {
            Op::AtomicLoad => Some((Atomic::Or, self.b.scalar(int, 0))),
            Op::AtomicStore | Op::AtomicExchange => {
                Some((Atomic::Exchange, self.b.bitcast(last, int)))
            }
            Op::AtomicIncrement => Some((Atomic::Add, self.b.scalar(int, 1))),
            Op::AtomicDecrement => Some((Atomic::Add, self.b.scalar(int, u64::MAX))),
            Op::AtomicISub => Some((Atomic::Add, self.b.negate(last))),
            Op::AtomicIAdd => Some((Atomic::Add, last)),
            Op::AtomicSMin => Some((Atomic::SMin, last)),
            Op::AtomicSMax => Some((Atomic::SMax, last)),
            Op::AtomicUMin => Some((Atomic::UMin, last)),
            Op::AtomicUMax => Some((Atomic::UMax, last)),
            Op::AtomicAnd => Some((Atomic::And, last)),
            Op::AtomicOr => Some((Atomic::Or, last)),
            Op::AtomicXor => Some((Atomic::Xor, last)),
            _ => None,
        };
        let old = match simple {
            Some((op, value)) => target.update(&mut self.b, op, value),
            None if op == Op::AtomicCompareExchange => self
                .scalar(operands[4])
                .map(|new| target.compare_exchange(&mut self.b, last, new))?,
            None => {
                let is_helper = match self.modes.stage {
                    Stage::Pixel => self.is_helper()?,
                    _ => self.b.boolean(false),
                };
                self.follow_permissions(inst);
                target.update_float(&mut self.b, op, last, is_helper)
            }
        };
        self.fence(after);
        Ok(one(self.b.bitcast(old, ty)))
    }

    fn target(&mut self, inst: Value) -> Result<Target> {
        let (module, pointer) = (self.module, self.module.operands(inst)[0]);
        let is_shared =
            module.types.storage_class(module[pointer].ty) == Some(StorageClass::Workgroup);
        let (handle, coordinate) = match (module.byte_address(pointer), module.operands(pointer)) {
            (Some(address), _) if is_shared => {
                let (array, _, index) = self.shared_place(address)?;
                return Ok(Target::Shared(self.b.element(array, index)));
            }
            (Some(address), _) => (self.raw_buffer(inst)?, one(self.offset_in(1, address)?)),
            (_, &[image, coordinate, _]) if module[pointer].op == Op::TexelPointer => {
                let (texture, mut coordinate) =
                    (self.texture_of(pointer, image)?, self.words(coordinate)?);
                texture.view.check_atomic(module[inst].op)?;
                // Only a format of one channel has atomics, and the view must say so.
                self.texels.entry(texture.number).and_modify(|it| it.1 = 1);
                coordinate.resize(texture.view.dimension.lanes(), self.b.int(0));
                (texture.handle, coordinate)
            }
            _ => return Err(refusals::pointer(module, pointer)),
        };
        let [x, y, z] = self.padded(&coordinate, Ty::I32);
        Ok(Target::View([handle, x, y, z]))
    }
}
