//! Ballots: four words with a bit for each lane of a wave.

use lapidary_ir::grammar::{BuiltIn, GroupOperation};
use lapidary_ir::{Op, Value};

use super::lanes::Lanes;
use super::{Result, Selector};
use crate::llvm::{Binary, Kind, Predicate, Ty, Val};
use crate::ops::Dx;

pub type Ballot = [Val; 4];

impl Selector<'_> {
    pub fn ballot(&mut self, vote: Val) -> Ballot {
        let ty = self.b.dx_struct("fouri32", &[Ty::I32; 4]);
        let words = self.b.call(Dx::WaveBallot, Ty::VOID, ty, &[vote]);
        [0, 1, 2, 3].map(|it| self.b.extract(words, it))
    }

    /// The bits of the lanes before this one.
    fn below(&mut self, lane: Val) -> Ballot {
        let b = &mut self.b;
        let (within, [none, all]) =
            (b.binary_with(Binary::And, lane, 31), [0, u32::MAX].map(|it| b.int(it)));
        let from = b.binary(Binary::Shl, all, within);
        let partial = b.not(from);
        [0, 32, 64, 96].map(|first| {
            let [is_before, is_within] =
                [first, first + 32].map(|it| b.compare_with(Predicate::ULt, lane, it));
            let word = b.select(is_within, partial, all);
            if first == 0 { word } else { b.select(is_before, none, word) }
        })
    }

    fn both(&mut self, op: Binary, x: Ballot, y: Ballot) -> Ballot {
        [0, 1, 2, 3].map(|it| self.b.binary(op, x[it], y[it]))
    }

    /// The bits of the lanes before the one at hand, those with its own, and those of the whole wave.
    fn prefixes(&mut self) -> [Ballot; 3] {
        self.in_prologue(|s| {
            let lane = s.lane_index();
            [lane, s.b.binary_with(Binary::Add, lane, 1), s.wave_size()].map(|it| s.below(it))
        })
    }

    pub fn lane_mask(&mut self, built_in: BuiltIn) -> Lanes {
        let [before, through, all] = self.prefixes();
        Lanes::from(match built_in {
            BuiltIn::SubgroupLtMask => before,
            BuiltIn::SubgroupLeMask => through,
            BuiltIn::SubgroupEqMask => self.both(Binary::Xor, through, before),
            BuiltIn::SubgroupGeMask => self.both(Binary::Xor, all, before),
            _ => self.both(Binary::Xor, all, through),
        })
    }

    /// An operation that reads a ballot.
    pub fn on_ballot(&mut self, inst: Value) -> Result<Val> {
        let (op, operands) = (self.module[inst].op, self.module.operands(inst));
        let position = if op == Op::SubgroupBallotBitCount { 2 } else { 1 };
        let ballot: Ballot =
            self.lanes(operands[position])?[..].try_into().expect("the body verifies");
        let number = match op {
            Op::SubgroupInverseBallot => {
                let lane = self.lane_index();
                self.bits_beside(ballot, lane, lane, 1)
            }
            Op::SubgroupBallotBitExtract => {
                self.word(operands[2]).map(|it| self.bits_beside(ballot, it, it, 1))?
            }
            Op::SubgroupBallotBitCount => {
                let [before, through, _] = self.prefixes();
                let counted = match self.module.word(operands[1]).map(GroupOperation) {
                    Some(GroupOperation::ExclusiveScan) => self.both(Binary::And, ballot, before),
                    Some(GroupOperation::InclusiveScan) => self.both(Binary::And, ballot, through),
                    _ => self.of_wave(ballot),
                };
                counted.iter().fold(self.b.int(0), |sum, &word| {
                    let count = self.b.op(Dx::CountBits, &[word]);
                    self.b.binary(Binary::Add, sum, count)
                })
            }
            Op::SubgroupBallotFindLsb => self.lowest_bit(&ballot),
            _ => (0..).step_by(32).zip(self.of_wave(ballot)).fold(
                self.b.int(u32::MAX),
                |highest, (first, word)| {
                    // A word with no bit gives -1, whatever is merged in.
                    let own = self.highest_bit(Dx::FirstBitHigh, word);
                    let own = self.b.binary_with(Binary::Or, own, first);
                    self.b.op(Dx::SMax, &[highest, own])
                },
            ),
        };
        self.ty_of(inst).map(|ty| self.b.resize(number, ty, false))
    }

    /// Without the bits of lanes that the wave does not have. A vote has none of those.
    fn of_wave(&mut self, ballot: Ballot) -> Ballot {
        let is_vote = |(position, &word): (u8, &Val)| {
            self.b[word].kind == Kind::Extract(position)
                && Dx::of(&self.b, self.b.operands(word)[0])
                    .is_some_and(|it| it.0 == Dx::WaveBallot)
        };
        if (0..).zip(&ballot).all(is_vote) {
            return ballot;
        }
        let [.., all] = self.prefixes();
        self.both(Binary::And, ballot, all)
    }

    /// The number of the lowest bit that is set in some words, or -1.
    pub fn lowest_bit(&mut self, words: &[Val]) -> Val {
        let b = &mut self.b;
        let found = (0..).step_by(32).zip(words).map(|(first, &word)| {
            let own = b.op(Dx::FirstBitLow, &[word]);
            b.binary_with(Binary::Or, own, first)
        });
        let found: Lanes = found.collect();
        found.into_iter().reduce(|x, y| b.op(Dx::UMin, &[x, y])).expect("there is a word")
    }

    /// The word of a ballot that has a lane's bit.
    pub fn word_of(&mut self, ballot: Ballot, lane: Val) -> Val {
        let number = self.b.binary_with(Binary::LShr, lane, 5);
        self.pick(&ballot, number)
    }

    /// Fewer than 32 bits of a ballot, from `first` on, which lie in the same word as that of `lane`.
    pub fn bits_beside(&mut self, ballot: Ballot, lane: Val, first: Val, count: u32) -> Val {
        let (word, width) = (self.word_of(ballot, lane), self.b.int(count));
        // The machine takes the offset modulo 32.
        self.b.op(Dx::UExtractField, &[width, first, word])
    }
}
