//! Arithmetic that works lane by lane, as the passes that rewrite it see it.

use smallvec::SmallVec;

use super::Opcode::{self, *};
use super::{File, Instruction, Lanes, Operand, Role, control, lanes_of};

const ONE: u32 = 1f32.to_bits();
const SIGN: u32 = 1 << 31;

/// An operation and its sources, without the place of its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operation {
    pub opcode: Opcode,
    /// Which of the opcode's results is kept.
    pub which: usize,
    pub saturates: bool,
    pub is_precise: bool,
    pub sources: SmallVec<[Operand; 4]>,
}

impl Operation {
    /// That of an instruction, if each lane of its result follows from that lane of its sources alone.
    pub fn of(instruction: &Instruction) -> Option<Self> {
        let (which, control) = (instruction.result_position()?, instruction.control);
        instruction.opcode.is_lanewise().then(|| Self {
            opcode: instruction.opcode,
            which,
            saturates: control & control::SATURATE != 0,
            is_precise: control & control::PRECISE != 0,
            sources: SmallVec::from_slice(
                &instruction.operands[instruction.opcode.result_count()..],
            ),
        })
    }

    pub fn into_instruction(self, result: Operand) -> Instruction {
        let mut instruction =
            Instruction::new(self.opcode, &[Operand::NULL; 2][..self.opcode.result_count()]);
        instruction.operands[self.which] = result;
        instruction.operands.extend_from_slice(&self.sources);
        instruction.control = u32::from(self.saturates) * control::SATURATE
            + u32::from(self.is_precise) * control::PRECISE;
        instruction
    }

    /// Another operation with the same qualifiers.
    pub fn with(&self, opcode: Opcode, sources: &[Operand]) -> Self {
        Self {
            opcode,
            which: usize::from(opcode == IMul),
            sources: SmallVec::from_slice(sources),
            ..*self
        }
    }

    /// What it does for one lane of the result.
    pub fn lane(&self, lane: u8) -> Self {
        Self { sources: self.sources.iter().map(|it| it.lane(lane)).collect(), ..*self }
    }

    /// Whether the two differ in nothing but their sources.
    pub fn is_like(&self, other: &Self) -> bool {
        let kind = |it: &Self| (it.opcode, it.which, it.saturates, it.is_precise);
        kind(self) == kind(other)
    }

    /// Takes on what another does for the lanes of a mask, if each source can give both.
    pub fn take_lanes(&mut self, other: &Self, mask: u8) -> Option<()> {
        self.is_like(other).then_some(())?;
        let mut pairs = self.sources.iter_mut().zip(&other.sources);
        pairs.try_for_each(|(own, other)| own.take_lanes(other, mask))
    }

    /// The same as an `imad`. A constant factor comes second.
    pub fn as_imad(&self) -> Option<Self> {
        let [zero, one] = [0, 1].map(Operand::word);
        let sources = match (self.opcode, &self.sources[..]) {
            (IMad, &[x, y, z]) => [x, y, z],
            (IMul, &[x, y]) if self.which == 1 => [x, y, zero],
            (IAdd, &[x, y]) if x.is_constant() => [y, one, x],
            (IAdd, &[x, y]) => [x, one, y],
            (IShl, &[x, y]) if y.is_constant() => [x, y.map(|it| 1 << (it % 32)), zero],
            (INeg, &[x]) => [x, Operand::word(!0), zero],
            _ => return None,
        };
        Some(self.with(IMad, &constant_second(sources)))
    }

    /// The same as a `mad`, which rounds as these do. A `mov` then flushes denormals.
    pub fn as_mad(&self) -> Option<Self> {
        // Only -0 leaves both zeros as they are.
        let [zero, one] = [SIGN, ONE].map(Operand::word);
        let sources = match (self.opcode, &self.sources[..]) {
            (Mad, &[x, y, z]) => [x, y, z],
            (Mul, &[x, y]) => [x, y, zero],
            (Add, &[x, y]) if x.is_constant() => [y, one, x],
            (Add, &[x, y]) => [x, one, y],
            (Mov, &[x]) => [x, one, zero],
            _ => return None,
        };
        Some(self.with(Mad, &constant_second(sources)))
    }

    /// The plainest form of a `mad` or an `imad`, for the lanes of a mask.
    pub fn simplest(self, mask: u8) -> Self {
        let (opcode @ (Mad | IMad), &[x, y, z]) = (self.opcode, &self.sources[..]) else {
            return self;
        };
        let is = |operand: Operand, word| operand.is_constant_where(mask, |it| it == word);
        match opcode {
            Mad if is(z, SIGN) => self.with(Mul, &[x, y]),
            Mad if is(y, ONE) => self.with(Add, &[x, z]),
            Mad if is(y, ONE | SIGN) => self.with(Add, &[x.negated(Role::Float), z]),
            IMad if is(y, 1) => self.with(IAdd, &[x, z]),
            IMad if is(y, !0) => self.with(IAdd, &[x.negated(Role::Int), z]),
            IMad if is(z, 0) && !x.neg && y.is_constant_where(mask, u32::is_power_of_two) => {
                self.with(IShl, &[x, y.map(u32::trailing_zeros)])
            }
            IMad if is(z, 0) => self.with(IMul, &[x, y]),
            _ => self,
        }
    }
}

fn constant_second([x, y, z]: [Operand; 3]) -> [Operand; 3] {
    if x.is_constant() { [y, x, z] } else { [x, y, z] }
}

impl Opcode {
    fn result_count(self) -> usize {
        self.roles().iter().take_while(|role| role.is_result()).count()
    }

    /// The roles of its sources.
    pub(crate) fn source_roles(self) -> &'static [Role] {
        &self.roles()[self.result_count()..]
    }

    pub(crate) fn is_lanewise(self) -> bool {
        let sources = self.source_roles();
        self.roles().len() > sources.len()
            && !sources.is_empty()
            && sources.iter().all(|role| matches!(role, Role::Float | Role::Int | Role::Bits))
    }
}

impl Operand {
    pub(crate) fn is_constant(&self) -> bool {
        self.register.file == File::Immediate
    }

    /// The word of a constant of one lane.
    pub(crate) fn constant(&self) -> Option<u32> {
        self.is_constant().then(|| self.words()[0])
    }

    fn is_constant_where(&self, mask: u8, holds: impl Fn(u32) -> bool) -> bool {
        self.is_constant() && lanes_of(mask).all(|lane| holds(self.words()[usize::from(lane)]))
    }

    /// A constant, with each word changed.
    fn map(self, change: impl Fn(u32) -> u32) -> Self {
        Self { values: self.values.map(change), ..self }
    }

    pub(crate) fn negated(self, role: Role) -> Self {
        match role {
            _ if !self.is_constant() => Self { neg: !self.neg, ..self },
            Role::Int => self.map(u32::wrapping_neg),
            _ => self.map(|word| word ^ SIGN),
        }
    }

    /// A float under the modifiers of another operand.
    pub(crate) fn modified_as(self, other: &Self) -> Self {
        let magnitude = match other.abs {
            false => self,
            true if self.is_constant() => self.map(|word| word & !SIGN),
            true => Self { neg: false, abs: true, ..self },
        };
        if other.neg { magnitude.negated(Role::Float) } else { magnitude }
    }

    /// What a source gives for one lane of the result.
    pub(crate) fn lane(self, lane: u8) -> Self {
        match self.is_constant() {
            true => Self::word(self.words()[usize::from(lane)]),
            false => Self { lanes: Lanes::Select(self.lanes.swizzle()[usize::from(lane)]), ..self },
        }
    }

    /// Gives what another source gives for the lanes of a mask, if both read one register alike.
    pub(crate) fn take_lanes(&mut self, other: &Self, mask: u8) -> Option<()> {
        ((self.register, self.neg, self.abs) == (other.register, other.neg, other.abs))
            .then_some(())?;
        let (mut swizzle, mut words) = (self.lanes.swizzle(), self.words());
        for lane in lanes_of(mask).map(usize::from) {
            (swizzle[lane], words[lane]) = (other.lanes.swizzle()[lane], other.words()[lane]);
        }
        match self.is_constant() {
            true => (self.lanes, self.values) = (Lanes::XYZW, words),
            false => self.lanes = Lanes::Swizzle(swizzle),
        }
        Some(())
    }
}
