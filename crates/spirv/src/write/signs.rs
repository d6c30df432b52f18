//! Gives integers the signs that SPIR-V's types need, with few bitcasts.
//!
//! Most instructions take and give either sign. Memory, aggregates and calls fix one, and a few
//! instructions, phis among them, need their operands to agree with their result. Values that must
//! agree form a group, and each place that wants one sign of the group casts a vote.

use lapidary_ir::{Class, Flags, Module, Op, Slot, Table, Type, Value};

/// What an instruction asks of the sign of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Either,
    /// That of its result.
    Same,
    Signed(bool),
}

#[inline]
pub fn is_int(module: &Module, value: Value) -> bool {
    module.types.shape(module[value].ty).class == Class::Int
}

/// The sign of an instruction's integer result, if the writer has no choice.
#[inline]
pub fn fixed(module: &Module, inst: Value) -> Option<bool> {
    let (op, operands) = (module[inst].op, module.operands(inst));
    let bits = |value: Value| module.types.shape(module[value].ty).bits;
    let declared = match op {
        _ if op.typing().0 == Slot::Pointee => module.pointee(operands[0]),
        Op::Extract if !is_int(module, operands[0]) => {
            module.extracted_type(operands[0], &operands[1..])
        }
        Op::Call => module.callee(inst).map(|callee| module.functions[callee].result),
        _ if op.is_texture() => module.types.image(module[operands[1]].ty).map(|it| it.texel),
        _ if op.is_opaque() => return Some(module[inst].flags.contains(Flags::SIGNED)),
        Op::UConvert if bits(inst) < bits(operands[0]) => None,
        Op::UDiv | Op::UMod | Op::FToU | Op::UConvert | Op::ArrayLength | Op::PointerToInt => {
            Some(Type::I32)
        }
        Op::SubgroupBallot | Op::SubgroupBallotBitCount | Op::SubgroupUMin => Some(Type::I32),
        Op::SubgroupBallotFindLsb | Op::SubgroupBallotFindMsb | Op::SubgroupUMax => Some(Type::I32),
        _ => None,
    };
    declared.map(|ty| module.types.is_signed(ty))
}

/// What `inst` asks of the integer at `position`. Edges and returns are the caller's to see to.
#[inline]
pub fn need(module: &Module, inst: Value, position: usize) -> Need {
    let (op, ty, operands) = (module[inst].op, module[inst].ty, module.operands(inst));
    let slot = || op.typing().1.get(position).copied();
    let declared = match (op, position) {
        (Op::Copy | Op::Select | Op::Shuffle | Op::Extract, _)
        | (Op::UDiv | Op::UMod | Op::BitReverse, _)
        | (Op::ExtractDynamic | Op::BitFieldUExtract | Op::BitFieldSExtract, 0)
        | (Op::InsertDynamic | Op::BitFieldInsert, 0 | 1) => return Need::Same,
        (Op::Construct | Op::Insert, _) if is_int(module, inst) => return Need::Same,
        (Op::Construct, _) => module.types.member(ty, position as u32),
        (Op::Insert, _) => module.extracted_type(operands[1], &operands[2..]),
        (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, _) => {
            module.types.member(ty, 0)
        }
        (Op::Store, 1) => module.pointee(operands[0]),
        (_, 3..) if (Op::AtomicStore..=Op::AtomicFMax).contains(&op) => {
            module.pointee(operands[0]).filter(|_| slot() != Some(Slot::Scope))
        }
        (Op::Local | Op::Global, _) => module.pointee(inst),
        (Op::Call, _) => {
            let callee = module.callee(inst).expect("the call verifies");
            let param = module.params(module.functions[callee].entry)[position - 1];
            return Need::Signed(module[param].flags.contains(Flags::SIGNED));
        }
        // The texel is the first of its named operands.
        (Op::ImageWrite, 3) => module.types.image(module[operands[1]].ty).map(|image| image.texel),
        (Op::EmitMeshTasks | Op::Opaque | Op::OpaqueRead | Op::OpaquePure, _) => {
            return Need::Signed(module[operands[position]].op == Op::Signed);
        }
        _ if op < Op::SubgroupElect => None,
        _ => match slot() {
            Some(Slot::Same) => return Need::Same,
            Some(Slot::Scope | Slot::Lanes) => None,
            _ => Some(Type::I32),
        },
    };
    declared.map_or(Need::Either, |ty| Need::Signed(module.types.is_signed(ty)))
}

/// Whether an operation reads its operands as signed. It only settles a tie.
pub fn leans_signed(op: Op) -> bool {
    use Op::*;
    matches!(op, INeg | SDiv | SRem | SMod | SShr | SAbs | SSign | SMin | SMax | SClamp)
        || matches!(op, FToS | SToF | SConvert | SLt | SLe | BitFieldSExtract | FindSMsb)
}

#[derive(Clone, Copy, Default)]
enum Node {
    /// A constant, which can be written with either sign, or no integer.
    #[default]
    Free,
    Fixed(bool),
    /// The head of a group. Votes above zero are for a signed type.
    Votes(i32),
    Follows(Value),
}

/// The groups of integers, as a union-find forest.
pub struct Signs(Table<Node>);

impl Signs {
    pub fn new(module: &Module) -> Self {
        Self(module.table())
    }

    /// Enters an integer, with its sign if that is fixed.
    #[inline]
    pub fn define(&mut self, module: &Module, value: Value, fixed: Option<bool>) {
        // A relaxed integer is widened by its sign, so with the other it would lose the decoration.
        let flags = module[value].flags;
        let votes = match (flags.contains(Flags::RELAXED), flags.contains(Flags::SIGNED)) {
            (false, _) => 0,
            (true, true) => 64,
            (true, false) => -64,
        };
        self.0[value] = fixed.map_or(Node::Votes(votes), Node::Fixed);
    }

    #[inline]
    pub fn is_free(&self, value: Value) -> bool {
        matches!(self.0[value], Node::Free)
    }

    #[inline]
    fn head(&mut self, mut value: Value) -> Value {
        while let Node::Follows(next) = self.0[value] {
            if let Node::Follows(_) = self.0[next] {
                self.0[value] = self.0[next];
            }
            value = next;
        }
        value
    }

    #[inline]
    pub fn vote(&mut self, value: Value, signed: bool) {
        let head = self.head(value);
        if let Node::Votes(votes) = &mut self.0[head] {
            *votes = votes.saturating_add(if signed { 1 } else { -1 });
        }
    }

    /// Says that a bitcast is needed unless these have one sign.
    #[inline]
    pub fn join(&mut self, a: Value, b: Value) {
        let (a, b) = (self.head(a), self.head(b));
        match (self.0[a], self.0[b]) {
            (Node::Votes(m), Node::Votes(n)) if a != b => {
                (self.0[a], self.0[b]) = (Node::Follows(b), Node::Votes(m.saturating_add(n)));
            }
            (Node::Fixed(signed), _) => self.vote(b, signed),
            (_, Node::Fixed(signed)) => self.vote(a, signed),
            _ => {}
        }
    }

    /// The sign of an integer. The first to ask for a tied group settles it.
    #[inline]
    pub fn choose(&mut self, value: Value, tie: impl FnOnce() -> bool) -> bool {
        let head = self.head(value);
        let signed = match self.0[head] {
            Node::Fixed(signed) => signed,
            Node::Votes(votes) if votes != 0 => votes > 0,
            _ => tie(),
        };
        self.0[head] = Node::Fixed(signed);
        signed
    }
}
