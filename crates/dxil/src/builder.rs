//! Builds the functions of a module, block by block.
//!
//! Selection works lane by lane, so it asks for the same address, row or handle many times. The
//! builder gives back an earlier instruction that dominates, and does arithmetic on constant indices.

use std::hash::BuildHasher;
use std::ops::{Deref, DerefMut};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::llvm::{
    Attachment, Attributes, Binary, Block, Cast, Function, Kind, Module, Predicate, Space, Ty,
    TypeKind, Val,
};
use crate::ops::{Dx, Effect};

/// The scope of the entry block, which is never closed.
const PROLOGUE: u32 = 0;

/// Where instructions go.
#[derive(Clone, Copy)]
pub struct Position {
    /// There is none after a terminator.
    block: Option<Block>,
    scope: u32,
}

pub struct Builder {
    pub module: Module,
    /// Whether the float arithmetic that follows must be done as written.
    pub is_exact: bool,
    at: Position,
    /// Whether each scope is still open. What it holds then dominates the position.
    is_open: Vec<bool>,
    /// The instructions that may serve again, each with its hash and its scope.
    known: HashTable<(u32, Val, u32)>,
    /// The function, and the constant that is the first argument, of each overload.
    callees: FxHashMap<(Dx, Ty), [Val; 2]>,
    precise: Option<Attachment>,
}

impl Deref for Builder {
    type Target = Module;

    fn deref(&self) -> &Module {
        &self.module
    }
}

impl DerefMut for Builder {
    fn deref_mut(&mut self) -> &mut Module {
        &mut self.module
    }
}

/// Functions, blocks and scopes.
impl Builder {
    /// With room for so many instructions.
    pub fn with_capacity(insts: usize) -> Self {
        Self {
            module: Module::with_capacity(insts),
            is_exact: false,
            at: Position { block: None, scope: PROLOGUE },
            is_open: Vec::new(),
            known: HashTable::with_capacity(insts / 2),
            callees: FxHashMap::default(),
            precise: None,
        }
    }

    /// Starts a function, and goes to the block after its prologue.
    pub fn begin_function(&mut self, name: &str, attributes: Attributes) {
        let ty = self.types.intern(TypeKind::Function(vec![Ty::VOID]));
        let value = self.global(Kind::Function(attributes), name.into(), ty, Space::Private);
        self.functions.push(Function::new(value));
        self.known.clear();
        self.is_open = vec![true];
        self.open_scope();
        let first = self.function().add_block();
        self.function().add_edge(Block::ENTRY, first);
        self.enter(first);
        self.function()[first].is_certain = true;
    }

    pub fn end_function(&mut self) {
        let jump = self.add(Kind::Branch, Ty::VOID, &[]);
        self.function()[Block::ENTRY].code.push(jump);
    }

    pub fn function(&mut self) -> &mut Function {
        self.functions.last_mut().expect("one has begun")
    }

    /// Whether control can come to the position.
    pub fn is_live(&self) -> bool {
        self.at.block.is_some()
    }

    /// Places a block, and goes there.
    pub fn enter(&mut self, block: Block) {
        self.function().order.push(block);
        self.at.block = Some(block);
    }

    /// Ends the block at hand.
    pub fn terminate(&mut self, kind: Kind, operands: &[Val], successors: &[Block]) -> Val {
        let inst = self.emit(kind, Ty::VOID, operands);
        let block = self.at.block.take().expect("the instruction went into it");
        successors.iter().for_each(|&to| self.function().add_edge(block, to));
        inst
    }

    /// Gives the scope that was open, for [`Self::close_scope`].
    pub fn open_scope(&mut self) -> u32 {
        self.is_open.push(true);
        std::mem::replace(&mut self.at.scope, self.is_open.len() as u32 - 1)
    }

    pub fn close_scope(&mut self, outer: u32) {
        self.is_open[std::mem::replace(&mut self.at.scope, outer) as usize] = false;
    }

    /// Goes to the end of the entry block, and gives the position to [go back to](Self::resume).
    pub fn enter_prologue(&mut self) -> Position {
        std::mem::replace(&mut self.at, Position { block: Some(Block::ENTRY), scope: PROLOGUE })
    }

    pub fn resume(&mut self, position: Position) {
        self.at = position;
    }

    /// Runs `body` on a value that starts as `first`, until it says that it is done. It gives the
    /// next value too. What it builds dominates what follows.
    pub fn repeat(&mut self, first: Val, body: impl FnOnce(&mut Self, Val) -> [Val; 2]) -> Val {
        let [head, after] = [(); 2].map(|()| self.function().add_block());
        self.terminate(Kind::Branch, &[], &[head]);
        self.enter(head);
        let phi = self.phi(first);
        let [is_done, next] = body(self, phi);
        self.set_operands(phi, &[first, next]);
        self.terminate(Kind::Branch, &[is_done], &[after, head]);
        self.enter(after);
        phi
    }
}

/// Instructions.
impl Builder {
    /// One that must be made anew.
    pub fn emit(&mut self, kind: Kind, ty: Ty, operands: &[Val]) -> Val {
        let (inst, block) =
            (self.add(kind, ty, operands), self.at.block.expect("the code is live"));
        self.function()[block].code.push(inst);
        inst
    }

    /// A phi of the type of a value, which has no operands yet.
    pub fn phi(&mut self, like: Val) -> Val {
        self.emit(Kind::Phi, self[like].ty, &[])
    }

    /// One whose result depends on its operands alone.
    fn pure(&mut self, kind: Kind, ty: Ty, operands: &[Val], marks: Marks) -> Val {
        let (module, scope) = (&self.module, self.at.scope);
        let hash = FxBuildHasher.hash_one((kind, ty, operands)) as u32;
        let is_same = |&(_, it, _): &(u32, Val, u32)| {
            let def = module[it];
            (def.kind, def.ty, (def.is_fast, def.attachment)) == (kind, ty, marks)
                && module.operands(it) == operands
        };
        let found = self.known.find_entry(spread(hash), is_same);
        if let Ok(entry) = found {
            let &(_, inst, own) = entry.get();
            if own == PROLOGUE || scope != PROLOGUE && self.is_open[own as usize] {
                return inst;
            }
            entry.remove();
        }
        let inst = self.marked(kind, ty, operands, marks);
        self.known.insert_unique(spread(hash), (hash, inst, scope), |it| spread(it.0));
        inst
    }

    fn marked(&mut self, kind: Kind, ty: Ty, operands: &[Val], marks: Marks) -> Val {
        let inst = self.emit(kind, ty, operands);
        (self[inst].is_fast, self[inst].attachment) = marks;
        inst
    }

    /// LLVM's own float instructions are exact unless they are marked.
    fn speed(&self, operand: Val) -> Marks {
        (self[operand].ty.is_float() && !self.is_exact, None)
    }

    pub fn binary(&mut self, op: Binary, a: Val, b: Val) -> Val {
        let ty = self[a].ty;
        let folded = if ty.is_float() { None } else { self.fold(op, a, b) };
        folded.unwrap_or_else(|| self.pure(Kind::Binary(op), ty, &[a, b], self.speed(a)))
    }

    /// The same with a constant.
    pub fn binary_with(&mut self, op: Binary, a: Val, bits: u64) -> Val {
        let (op, bits) = match op {
            Binary::Mul if bits.is_power_of_two() => (Binary::Shl, bits.ilog2().into()),
            _ => (op, bits),
        };
        let b = self.module.scalar(self.module[a].ty, bits);
        self.binary(op, a, b)
    }

    fn fold(&mut self, op: Binary, a: Val, b: Val) -> Option<Val> {
        use Binary::*;
        let ty = self[a].ty;
        let bits = match (op, self.bits(a), self.bits(b)) {
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) | (Mul, _, Some(1)) => {
                return Some(a);
            }
            (Add | Or | Xor, Some(0), _) => return Some(b),
            // The validator refuses it, even where it never runs.
            (UDiv | SDiv | URem | SRem, _, Some(0)) => ty.mask(),
            (And, _, Some(bits)) if bits == ty.mask() => return Some(a),
            (And | Mul, _, Some(0)) => 0,
            (Add, Some(a), Some(b)) => a.wrapping_add(b),
            (Mul, Some(a), Some(b)) => a.wrapping_mul(b),
            (And, Some(a), Some(b)) => a & b,
            (Xor, Some(a), Some(b)) => a ^ b,
            (Shl, Some(a), Some(b)) => a.wrapping_shl(b as u32),
            (LShr, Some(a), Some(b)) => a.wrapping_shr(b as u32),
            _ => return None,
        };
        Some(self.scalar(ty, bits))
    }

    /// `index * scale + constant`
    pub fn affine(&mut self, index: Val, scale: u32, constant: u32) -> Val {
        let scaled = self.binary_with(Binary::Mul, index, scale.into());
        self.binary_with(Binary::Add, scaled, constant.into())
    }

    pub fn not(&mut self, x: Val) -> Val {
        self.binary_with(Binary::Xor, x, u64::MAX)
    }

    pub fn negate(&mut self, x: Val) -> Val {
        let ty = self[x].ty;
        let zero = self.scalar(ty, if ty.is_float() { ty.sign() } else { 0 });
        self.binary(Binary::Sub, zero, x)
    }

    pub fn sum_of_products(&mut self, x: &[Val], y: &[Val]) -> Val {
        let first = self.binary(Binary::Mul, x[0], y[0]);
        x.iter().zip(y).skip(1).fold(first, |sum, (&x, &y)| {
            let product = self.binary(Binary::Mul, x, y);
            self.binary(Binary::Add, sum, product)
        })
    }

    pub fn compare(&mut self, predicate: Predicate, a: Val, b: Val) -> Val {
        self.pure(Kind::Compare(predicate), Ty::I1, &[a, b], self.speed(a))
    }

    /// The same with a constant.
    pub fn compare_with(&mut self, predicate: Predicate, a: Val, bits: u64) -> Val {
        let b = self.module.scalar(self.module[a].ty, bits);
        self.compare(predicate, a, b)
    }

    pub fn select(&mut self, condition: Val, yes: Val, no: Val) -> Val {
        match self.bits(condition) {
            Some(0) => no,
            None if yes != no => {
                self.pure(Kind::Select, self[yes].ty, &[condition, yes, no], PLAIN)
            }
            _ => yes,
        }
    }

    pub fn cast(&mut self, op: Cast, x: Val, to: Ty) -> Val {
        match (op, self.bits(x)) {
            _ if self[x].ty == to => x,
            (Cast::Bits | Cast::Trunc | Cast::ZExt, Some(bits)) => self.scalar(to, bits),
            (Cast::SExt, Some(bits)) => {
                self.module.scalar(to, self.module[x].ty.signed(bits) as u64)
            }
            (Cast::Bits, _) if self[x].kind == Kind::Cast(op) => {
                self.cast(op, self.operands(x)[0], to)
            }
            _ => self.pure(Kind::Cast(op), to, &[x], PLAIN),
        }
    }

    pub fn bitcast(&mut self, x: Val, to: Ty) -> Val {
        self.cast(Cast::Bits, x, to)
    }

    /// The same number at another width.
    pub fn resize(&mut self, x: Val, to: Ty, is_signed: bool) -> Val {
        let op = match (to.is_float(), to.bits() > self[x].ty.bits()) {
            (true, true) => Cast::FExt,
            (true, false) => Cast::FTrunc,
            (false, true) if is_signed => Cast::SExt,
            (false, true) => Cast::ZExt,
            (false, false) if to == Ty::I1 && self[x].ty != to => {
                return self.compare_with(Predicate::Ne, x, 0);
            }
            (false, false) => Cast::Trunc,
        };
        self.cast(op, x, to)
    }

    /// The same bits as scalars of another type, lowest first. They must fill those.
    pub fn repack(&mut self, parts: &[Val], to: Ty) -> SmallVec<[Val; 4]> {
        let from = self[parts[0]].ty;
        match from.bits().cmp(&to.bits()) {
            std::cmp::Ordering::Equal => parts.iter().map(|&it| self.bitcast(it, to)).collect(),
            std::cmp::Ordering::Less => parts
                .chunks((to.bits() / from.bits()) as usize)
                .map(|it| self.join(it, to))
                .collect(),
            std::cmp::Ordering::Greater => {
                parts.iter().flat_map(|&it| self.split(it, to)).collect()
            }
        }
    }

    /// A double is made of words, so that it asks the device for no 64-bit integers.
    fn join(&mut self, parts: &[Val], to: Ty) -> Val {
        if to == Ty::F64 {
            let words = self.repack(parts, Ty::I32);
            return self.call(Dx::MakeDouble, to, to, &words);
        }
        let mut whole = self.scalar(to.as_int(), 0);
        for (position, &part) in (0..).zip(parts) {
            let bits = self.bitcast(part, self[part].ty.as_int());
            let wide = self.resize(bits, to.as_int(), false);
            let placed =
                self.binary_with(Binary::Shl, wide, position * u64::from(self[part].ty.bits()));
            whole = self.binary(Binary::Or, whole, placed);
        }
        self.bitcast(whole, to)
    }

    fn split(&mut self, whole: Val, to: Ty) -> SmallVec<[Val; 4]> {
        let from = self[whole].ty;
        if from == Ty::F64 && self.bits(whole).is_none() {
            let ty = self.dx_struct("splitdouble", &[Ty::I32; 2]);
            let pair = self.call(Dx::SplitDouble, from, ty, &[whole]);
            let words = [0, 1].map(|it| self.extract(pair, it));
            return self.repack(&words, to);
        }
        let bits = self.bitcast(whole, from.as_int());
        let part = |start: u32| {
            let shifted = self.binary_with(Binary::LShr, bits, start.into());
            let part = self.resize(shifted, to.as_int(), false);
            self.bitcast(part, to)
        };
        (0..from.bits()).step_by(to.bits() as usize).map(part).collect()
    }

    pub fn extract(&mut self, whole: Val, member: usize) -> Val {
        let ty = self.types.part(self[whole].ty, member);
        self.pure(Kind::Extract(member as u8), ty, &[whole], PLAIN)
    }

    /// A local array, which lives for the whole function.
    pub fn alloca(&mut self, element: Ty, len: u32) -> Val {
        let array = self.types.intern(TypeKind::Array(element, len));
        let (pointer, one) =
            (self.types.intern(TypeKind::Pointer(array, Space::Private)), self.int(1));
        let position = self.enter_prologue();
        let array = self.emit(Kind::Alloca, pointer, &[one]);
        self.resume(position);
        array
    }

    /// A pointer to an element. A constant index out of range is undefined behaviour, which the
    /// validator refuses even where it never runs, so that picks the first.
    pub fn element(&mut self, array: Val, index: Val) -> Val {
        let TypeKind::Array(element, len) = self.types[self.pointee(array)] else {
            unreachable!("all variables are arrays");
        };
        let (space, zero) = (self.space(array), self.int(0));
        let ty = self.types.intern(TypeKind::Pointer(element, space));
        let operands =
            [array, zero, if self.bits(index) >= Some(len.into()) { zero } else { index }];
        match self[array].kind.is_global() && self.bits(index).is_some() {
            true => self.add(Kind::ElementAddress, ty, &operands),
            false => self.pure(Kind::ElementPointer, ty, &operands, PLAIN),
        }
    }

    pub fn load(&mut self, array: Val, index: Val) -> Val {
        let pointer = self.element(array, index);
        self.emit(Kind::Load, self.pointee(pointer), &[pointer])
    }

    pub fn store(&mut self, array: Val, index: Val, value: Val) {
        let pointer = self.element(array, index);
        self.emit(Kind::Store, Ty::VOID, &[pointer, value]);
    }
}

/// Calls of DXIL's operations.
impl Builder {
    /// `overload` is the type in the function's name, or void if it has none.
    pub fn call(&mut self, op: Dx, overload: Ty, result: Ty, arguments: &[Val]) -> Val {
        let operands = self.call_operands(op, overload, result, arguments);
        // Calls are the reverse of LLVM's own instructions: loose unless they are marked.
        let is_precise = self.is_exact && result.is_float();
        let marks = (false, is_precise.then(|| self.precise()));
        match op.effect() {
            Effect::Pure | Effect::Fixed => self.pure(Kind::Call, result, &operands, marks),
            _ => self.marked(Kind::Call, result, &operands, marks),
        }
    }

    /// An operation whose overload and result have the type of its first argument.
    pub fn op(&mut self, op: Dx, arguments: &[Val]) -> Val {
        self.call(op, self[arguments[0]].ty, self[arguments[0]].ty, arguments)
    }

    /// Gives a call other arguments, after the number of its operation.
    pub fn set_arguments(&mut self, call: Val, arguments: &[Val]) {
        self.operands_mut(call)[2..].copy_from_slice(arguments);
    }

    /// Makes a call one of another operation, with a result of the same type.
    pub fn recall(&mut self, call: Val, op: Dx, overload: Ty, arguments: &[Val]) {
        let operands = self.call_operands(op, overload, self[call].ty, arguments);
        self.set_operands(call, &operands);
    }

    /// The function that an operation calls, its number and its arguments.
    pub fn call_operands(
        &mut self,
        op: Dx,
        overload: Ty,
        result: Ty,
        arguments: &[Val],
    ) -> SmallVec<[Val; 12]> {
        let known = self.callees.get(&(op, overload)).copied();
        let start = known.unwrap_or_else(|| self.declare(op, overload, result, arguments));
        let mut operands = SmallVec::from_slice(&start);
        operands.extend_from_slice(arguments);
        operands
    }

    fn declare(&mut self, op: Dx, overload: Ty, result: Ty, arguments: &[Val]) -> [Val; 2] {
        let mut alike = self.callees.iter();
        let known = alike.find(|(it, _)| it.1 == overload && it.0.class() == op.class());
        let function = known.map(|it| it.1[0]).unwrap_or_else(|| {
            let parts =
                [result, Ty::I32].into_iter().chain(arguments.iter().map(|&it| self[it].ty));
            let ty = TypeKind::Function(parts.collect());
            let dot = if overload == Ty::VOID { "" } else { "." };
            let name = ["dx.op.", op.class(), dot, overload.suffix()].concat();
            let ty = self.types.intern(ty);
            self.global(Kind::Function(op.effect().attributes()), name, ty, Space::Private)
        });
        let start = [function, self.int(op as u32)];
        self.callees.insert((op, overload), start);
        start
    }

    /// One of the structs that operations give and take.
    pub fn dx_struct(&mut self, name: &str, members: &[Ty]) -> Ty {
        self.types.named(&["dx.types.", name], members)
    }

    /// What a load of up to four scalars gives: those, and a status.
    pub fn texel_struct(&mut self, ty: Ty) -> Ty {
        self.types.named(&["dx.types.ResRet.", ty.suffix()], &[ty, ty, ty, ty, Ty::I32])
    }

    fn precise(&mut self) -> Attachment {
        *self.precise.get_or_insert_with(|| {
            let node = self.module.md_ints(&[1]);
            self.module.metadata.attachment("dx.precise", node)
        })
    }
}

/// Whether an instruction is fast, and its attachment.
type Marks = (bool, Option<Attachment>);
const PLAIN: Marks = (false, None);

/// The table looks at both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
