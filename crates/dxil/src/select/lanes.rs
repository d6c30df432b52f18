//! Values as lists of scalars, and the instructions that only move those about.

use std::ops::Range;

use lapidary_backend::Error;
use lapidary_direct3d::refusals;
use lapidary_ir::{Class, Op, Type, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::{Result, Selector};
use crate::llvm::{Predicate, Ty, Val};

pub type Lanes = SmallVec<[Val; 4]>;

/// The most scalars in one value or variable.
const MAX_LANES: u32 = 1 << 16;
/// The most in all values together. Each insertion into a large array makes a copy of its lanes.
const MAX_TOTAL: usize = 1 << 24;

pub fn one(lane: Val) -> Lanes {
    smallvec![lane]
}

impl Selector<'_> {
    /// The type of a scalar, or of the lanes of a vector.
    pub fn ty(&self, ty: Type) -> Result<Ty> {
        let shape = self.module.types.shape(ty);
        Ok(match (shape.class, shape.bits) {
            (Class::Bool, _) => Ty::I1,
            (Class::Int, 16) => Ty::I16,
            (Class::Int, 32) => Ty::I32,
            (Class::Int, 64) => Ty::I64,
            (Class::Float, 16) => Ty::F16,
            (Class::Float, 32) => Ty::F32,
            (Class::Float, 64) => Ty::F64,
            _ => return Err(refusals::ty(self.module, ty)),
        })
    }

    /// That of the lanes of a value.
    pub fn ty_of(&self, value: Value) -> Result<Ty> {
        self.ty(self.module[value].ty)
    }

    /// How many scalars a type holds.
    pub fn lane_count(&mut self, ty: Type) -> Result<usize> {
        let (module, shape) = (self.module, self.module.types.shape(ty));
        let count = match module.types[ty] {
            _ if shape.class != Class::Other => return Ok(shape.lanes.into()),
            _ if let Some(count) = self.lane_counts[ty] => count as usize,
            TypeKind::Void => 0,
            TypeKind::Struct(id) => module.types[id]
                .members
                .iter()
                .map(|it| self.lane_count(it.ty))
                .sum::<Result<_>>()?,
            TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. } => {
                let len = module.member_count(ty).unwrap_or(u32::MAX);
                self.lane_count(part)?.saturating_mul(len as usize)
            }
            _ => return Err(refusals::ty(module, ty)),
        };
        if count > MAX_LANES as usize {
            return Err(Error::lacks(format!(
                "variables and values of more than {MAX_LANES} scalars"
            )));
        }
        self.lane_counts[ty] = Some(count as u32);
        Ok(count)
    }

    /// Refuses a shader that has grown too large.
    pub fn check_size(&self) -> Result {
        match self.pool.len().max(self.b.value_count()) > MAX_TOTAL {
            true => Err(Error::lacks(format!("code that makes more than {MAX_TOTAL} scalars"))),
            false => Ok(()),
        }
    }

    /// Appends a zero for each scalar that a type holds.
    pub fn zeros(&mut self, ty: Type, lanes: &mut Lanes) -> Result {
        let (module, start, count) = (self.module, lanes.len(), self.lane_count(ty)?);
        match module.types[ty] {
            _ if count == 0 => {}
            TypeKind::Struct(id) => {
                module.types[id].members.iter().try_for_each(|it| self.zeros(it.ty, lanes))?;
            }
            TypeKind::Array { element: part, .. } | TypeKind::Matrix { column: part, .. } => {
                self.zeros(part, lanes)?;
                (start..start + count - (lanes.len() - start)).for_each(|it| lanes.push(lanes[it]));
            }
            _ => lanes.resize(start + count, self.ty(ty).map(|ty| self.b.scalar(ty, 0))?),
        }
        Ok(())
    }

    /// Which lanes of a composite a member has.
    pub fn part(&mut self, mut ty: Type, path: impl Iterator<Item = u32>) -> Result<Range<usize>> {
        let (module, mut start) = (self.module, 0);
        for index in path {
            let member = module.types.member(ty, index).expect("the body verifies");
            start += match module.types.struct_def(ty) {
                Some(def) => {
                    let before = def.members[..index as usize].iter();
                    before.map(|it| self.lane_count(it.ty)).sum::<Result<_>>()?
                }
                // An index out of range is undefined behaviour, so any member will do.
                None if Some(index) >= module.member_count(ty) => 0,
                None => index as usize * self.lane_count(member)?,
            };
            ty = member;
        }
        Ok(start..start + self.lane_count(ty)?)
    }

    pub fn define(&mut self, value: Value, lanes: &[Val]) {
        self.values[value] = Some((self.pool.len() as u32, lanes.len() as u32));
        self.pool.extend_from_slice(lanes);
    }

    /// Where the lanes of a value lie in the pool.
    fn range(&mut self, value: Value) -> Result<Range<usize>> {
        if self.values[value].is_none() {
            let lanes = self.constant(value)?;
            self.define(value, &lanes);
        }
        let (start, len) = self.values[value].expect("it was just defined");
        Ok(start as usize..(start + len) as usize)
    }

    pub fn lanes(&mut self, value: Value) -> Result<Lanes> {
        self.range(value).map(|range| Lanes::from_slice(&self.pool[range]))
    }

    /// The first lane of a value.
    pub fn scalar(&mut self, value: Value) -> Result<Val> {
        self.range(value).map(|range| self.pool[range.start])
    }

    /// The lanes of an integer value, as words.
    pub fn words(&mut self, value: Value) -> Result<Lanes> {
        Ok(self.lanes(value)?.into_iter().map(|it| self.b.resize(it, Ty::I32, true)).collect())
    }

    pub fn word(&mut self, value: Value) -> Result<Val> {
        self.scalar(value).map(|it| self.b.resize(it, Ty::I32, true))
    }

    pub fn joined(&mut self, values: &[Value]) -> Result<Lanes> {
        let mut lanes = Lanes::new();
        for &value in values {
            self.range(value).map(|range| lanes.extend_from_slice(&self.pool[range]))?;
        }
        Ok(lanes)
    }

    /// What no instruction defines. The validator refuses most uses of `undef`, so that is zero.
    fn constant(&mut self, value: Value) -> Result<Lanes> {
        let (module, mut lanes) = (self.module, Lanes::new());
        self.lane_count(module[value].ty)?;
        match (module[value].op, module.bits(value)) {
            (_, Some(bits)) => lanes.push(self.ty_of(value).map(|ty| self.b.scalar(ty, bits))?),
            (Op::Composite | Op::Signed, _) => return self.joined(module.operands(value)),
            (op, _) if op.is_opaque() => return Err(refusals::instruction(module, value)),
            // That includes what specialisation could not compute.
            _ => self.zeros(module[value].ty, &mut lanes)?,
        }
        Ok(lanes)
    }

    /// Copies, and what takes composites apart or puts them together.
    pub fn rearrange(&mut self, inst: Value) -> Result {
        let (module, operands) = (self.module, self.module.operands(inst));
        let literals = || operands.iter().filter_map(|&operand| module.word(operand));
        self.lane_count(module[inst].ty)?;
        let lanes = match module[inst].op {
            Op::Construct => self.joined(operands)?,
            Op::Insert => {
                let (part, mut whole) =
                    (self.part(module[inst].ty, literals())?, self.lanes(operands[1])?);
                whole[part].copy_from_slice(&self.lanes(operands[0])?);
                whole
            }
            Op::Shuffle => {
                let both = self.joined(&operands[..2])?;
                literals().map(|lane| *both.get(lane as usize).unwrap_or(&both[0])).collect()
            }
            Op::ExtractDynamic | Op::InsertDynamic => {
                return Err(refusals::instruction(module, inst));
            }
            // The rest give a part of their operand, or all of it, where it lies.
            _ => {
                let (part, whole) =
                    (self.part(module[operands[0]].ty, literals())?, self.range(operands[0])?);
                self.values[inst] = Some(((whole.start + part.start) as u32, part.len() as u32));
                return Ok(());
            }
        };
        self.define(inst, &lanes);
        Ok(())
    }

    /// The one of some scalars that an index picks. If it is out of range, any will do.
    pub fn pick(&mut self, choices: &[Val], index: Val) -> Val {
        if let Some(index) = self.b.bits(index) {
            return *choices.get(index as usize).unwrap_or(&choices[0]);
        }
        (1..).zip(&choices[1..]).fold(choices[0], |rest, (number, &choice)| {
            let is_it = self.b.compare_with(Predicate::Eq, index, number);
            self.b.select(is_it, choice, rest)
        })
    }

    /// So many arguments. Those that an operation has no use for must be undefined.
    pub fn padded<const N: usize>(&mut self, lanes: &[Val], ty: Ty) -> [Val; N] {
        std::array::from_fn(|it| lanes.get(it).copied().unwrap_or_else(|| self.b.undef(ty)))
    }
}
