//! Splits a module into instructions, and an instruction into ids, literals and strings.

use std::fmt;

use crate::{Count, EnumKind, Enumerant, Kind, Opcode, Operand};

/// A piece of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Word<'a> {
    /// An id.
    Id(u32),
    /// An enumerant, a mask, or one word of a number.
    Literal(u32),
    /// The words of a string, through the one that holds its terminator.
    String(&'a [u32]),
}

/// An operand that picks among values that the grammar names.
#[derive(Clone, Copy, Debug)]
pub enum Choice {
    /// An enumerant, or one bit of a mask.
    Enumerant(EnumKind, &'static Enumerant),
    /// The id of a scope.
    Scope(u32),
}

/// Why an instruction does not fit the grammar.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mismatch {
    /// An operand is missing.
    TooShort,
    /// Words are left after the last operand.
    TooLong,
    /// A string runs to the end of the instruction.
    UnterminatedString,
    /// A value, or one bit of a mask, that the grammar does not know.
    UnknownEnumerant(EnumKind, u32),
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::TooShort => f.write_str("too few operands"),
            Self::TooLong => f.write_str("too many operands"),
            Self::UnterminatedString => f.write_str("a string has no terminator"),
            Self::UnknownEnumerant(kind, bit) if kind.is_mask() => {
                write!(f, "unknown {} bit {bit:#x}", kind.name())
            }
            Self::UnknownEnumerant(kind, value) => write!(f, "unknown {} {value}", kind.name()),
        }
    }
}

impl std::error::Error for Mismatch {}

/// Calls `visit` for each piece of `words`, the part of an instruction after its type and result.
///
/// An enumerant's parameters follow it; those of a mask come in the order of its bits, lowest first.
pub fn classify(
    operands: &[Operand],
    words: &[u32],
    visit: impl FnMut(Word<'_>),
) -> Result<(), Mismatch> {
    Walker { words, visit, choose: |_| {} }.all(operands)
}

/// Like [`classify`], but visits only the enumerants and scopes.
pub fn choices(
    operands: &[Operand],
    words: &[u32],
    choose: impl FnMut(Choice),
) -> Result<(), Mismatch> {
    Walker { words, visit: |_: Word| {}, choose }.all(operands)
}

struct Walker<'a, F, G> {
    words: &'a [u32],
    visit: F,
    choose: G,
}

impl<F: FnMut(Word<'_>), G: FnMut(Choice)> Walker<'_, F, G> {
    #[inline]
    fn all(mut self, operands: &[Operand]) -> Result<(), Mismatch> {
        self.operands(operands)?;
        if self.words.is_empty() { Ok(()) } else { Err(Mismatch::TooLong) }
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<(), Mismatch> {
        for &Operand { kind, count } in operands {
            if count == Count::One || !self.words.is_empty() {
                self.operand(kind)?;
            }
            while count == Count::Any && !self.words.is_empty() {
                self.operand(kind)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn operand(&mut self, kind: Kind) -> Result<(), Mismatch> {
        match kind {
            Kind::Id => self.id(),
            Kind::Scope => {
                self.words.first().inspect(|&&id| (self.choose)(Choice::Scope(id)));
                self.id()
            }
            Kind::Literal => self.literal().map(drop),
            Kind::String => self.string(),
            Kind::Number => (0..self.words.len().max(1)).try_for_each(|_| self.literal().map(drop)),
            Kind::LiteralIdPair => self.literal().and_then(|_| self.id()),
            Kind::IdLiteralPair => self.id().and_then(|()| self.literal().map(drop)),
            Kind::IdIdPair => self.id().and_then(|()| self.id()),
            Kind::Enum(kind) if kind.is_mask() => {
                let mut bits = self.literal()?;
                while bits != 0 {
                    self.parameters(kind, 1 << bits.trailing_zeros())?;
                    bits &= bits - 1;
                }
                Ok(())
            }
            Kind::Enum(kind) => self.literal().and_then(|value| self.parameters(kind, value)),
        }
    }

    fn parameters(&mut self, kind: EnumKind, value: u32) -> Result<(), Mismatch> {
        let enumerant = kind.enumerant(value).ok_or(Mismatch::UnknownEnumerant(kind, value))?;
        (self.choose)(Choice::Enumerant(kind, enumerant));
        self.operands(enumerant.parameters)
    }

    fn id(&mut self) -> Result<(), Mismatch> {
        let &id = self.words.split_off_first().ok_or(Mismatch::TooShort)?;
        (self.visit)(Word::Id(id));
        Ok(())
    }

    fn literal(&mut self) -> Result<u32, Mismatch> {
        let &value = self.words.split_off_first().ok_or(Mismatch::TooShort)?;
        (self.visit)(Word::Literal(value));
        Ok(value)
    }

    fn string(&mut self) -> Result<(), Mismatch> {
        if self.words.is_empty() {
            return Err(Mismatch::TooShort);
        }
        let len = string_length(self.words).ok_or(Mismatch::UnterminatedString)?;
        let (string, rest) = self.words.split_at(len / 4 + 1);
        (self.visit)(Word::String(string));
        self.words = rest;
        Ok(())
    }
}

/// How many bytes the string at the start of `words` has before its terminator, if it has one.
#[inline]
pub fn string_length(words: &[u32]) -> Option<usize> {
    words.iter().enumerate().find_map(|(index, &word)| {
        // The lowest bit that is left is the top one of the first byte that is zero.
        let zeros = word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080;
        (zeros != 0).then(|| 4 * index + zeros.trailing_zeros() as usize / 8)
    })
}

/// The offset, opcode and operand words (type and result included) of each instruction of a module.
///
/// This is for tools that trust their input: it stops quietly at a word count that is zero or runs
/// past the end.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = (usize, Opcode, &[u32])> {
    const HEADER_WORDS: usize = 5;
    let mut next = HEADER_WORDS;
    std::iter::from_fn(move || {
        let offset = next;
        let first = *words.get(offset)?;
        let end = offset + (first >> 16) as usize;
        let operands = words.get(offset + 1..end)?;
        next = end;
        Some((offset, Opcode(first & 0xffff), operands))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ImageOperands;

    /// The pieces of an instruction: `%id`, a literal, or a string's length in words.
    fn pieces(opcode: Opcode, words: &[u32]) -> Result<String, Mismatch> {
        let mut pieces = Vec::new();
        classify(opcode.info().unwrap().operands, words, |word| {
            pieces.push(match word {
                Word::Id(id) => format!("%{id}"),
                Word::Literal(value) => value.to_string(),
                Word::String(words) => format!("<{}>", words.len()),
            });
        })?;
        Ok(pieces.join(" "))
    }

    const MAIN: u32 = u32::from_le_bytes(*b"main");

    #[test]
    fn follows_the_parameters_of_each_bit() {
        let mask = ImageOperands::Grad.0 | ImageOperands::MinLod.0;
        assert_eq!(
            pieces(Opcode::ImageSampleExplicitLod, &[1, 2, mask, 3, 4, 5]).unwrap(),
            "%1 %2 132 %3 %4 %5"
        );
        assert_eq!(pieces(Opcode::Store, &[1, 2, 0xa, 16, 3]).unwrap(), "%1 %2 10 16 %3");
    }

    #[test]
    fn takes_strings_pairs_and_wide_numbers() {
        assert_eq!(pieces(Opcode::EntryPoint, &[5, 1, MAIN, 0, 2, 3]).unwrap(), "5 %1 <2> %2 %3");
        assert_eq!(pieces(Opcode::Switch, &[1, 2, 7, 3]).unwrap(), "%1 %2 7 %3");
        assert_eq!(pieces(Opcode::Constant, &[1, 2]).unwrap(), "1 2");
        assert_eq!(pieces(Opcode::ExtInst, &[1, 37, 2, 3]).unwrap(), "%1 37 %2 %3");
    }

    #[test]
    fn a_string_ends_at_its_first_zero() {
        let length = |bytes: &[u8; 4]| string_length(&[MAIN, u32::from_le_bytes(*bytes)]);
        assert_eq!(length(b"\0\x01\0a"), Some(4));
        assert_eq!(length(b"\x80\x01\0\0"), Some(6));
        assert_eq!(length(b"\xff\x81\x01\0"), Some(7));
        assert_eq!(length(b"\x01\x80\x7f\xff"), None);
    }

    #[test]
    fn names_each_mismatch() {
        assert_eq!(pieces(Opcode::IAdd, &[1]), Err(Mismatch::TooShort));
        assert_eq!(pieces(Opcode::Constant, &[]), Err(Mismatch::TooShort));
        assert_eq!(pieces(Opcode::Phi, &[1, 2, 3]), Err(Mismatch::TooShort));
        assert_eq!(pieces(Opcode::IAdd, &[1, 2, 3]), Err(Mismatch::TooLong));
        assert_eq!(pieces(Opcode::Name, &[1, MAIN]), Err(Mismatch::UnterminatedString));
        assert_eq!(
            pieces(Opcode::Decorate, &[1, 999]),
            Err(Mismatch::UnknownEnumerant(EnumKind::Decoration, 999))
        );
    }

    #[test]
    fn stops_at_a_bad_word_count() {
        for bad in [0, 9 << 16] {
            let module = [0, 0, 0, 0, 0, 2 << 16 | 17, 1, bad, 1 << 16];
            assert_eq!(
                instructions(&module).collect::<Vec<_>>(),
                [(5, Opcode::Capability, &[1][..])]
            );
        }
    }
}
