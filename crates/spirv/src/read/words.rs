//! A cursor over the words of one instruction.

use std::borrow::Cow;

use lapidary_grammar::{
    Count, EnumKind, Instruction, Kind, Mismatch, Opcode, Operand, Word, classify, string_length,
};

use super::Parsed;

/// An instruction as it lies in the module.
#[derive(Clone, Copy)]
pub struct Raw<'a> {
    pub opcode: Opcode,
    pub offset: usize,
    /// All but the first.
    pub words: Words<'a>,
}

impl Raw<'_> {
    /// Where the next instruction starts.
    #[inline]
    pub fn end(&self) -> usize {
        self.offset + 1 + self.words.0.len()
    }

    #[inline]
    pub fn info(&self) -> Parsed<&'static Instruction> {
        let Some(info) = self.opcode.info() else { unsupported!("unknown opcode {}", self.opcode) };
        Ok(info)
    }
}

/// The words that are still to be read.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a [u32]);

impl<'a> Words<'a> {
    #[inline]
    pub fn next(&mut self) -> Parsed<u32> {
        let Some(&word) = self.0.split_off_first() else { invalid!("{}", Mismatch::TooShort) };
        Ok(word)
    }

    /// All the words, of which there must be `N`.
    #[inline]
    pub fn exactly<const N: usize>(self) -> Parsed<[u32; N]> {
        match self.0.try_into() {
            Ok(words) => Ok(words),
            Err(_) if self.0.len() < N => invalid!("{}", Mismatch::TooShort),
            Err(_) => invalid!("{}", Mismatch::TooLong),
        }
    }

    /// A number of this width, low word first.
    pub fn number(&mut self, bits: u8) -> Parsed<u64> {
        let low = u64::from(self.next()?);
        Ok(if bits > 32 { low | u64::from(self.next()?) << 32 } else { low })
    }

    #[inline]
    pub fn bytes(&mut self) -> Parsed<Cow<'a, [u8]>> {
        let Some(len) = string_length(self.0) else { invalid!("{}", Mismatch::UnterminatedString) };
        let (words, rest) = self.0.split_at(len / 4 + 1);
        self.0 = rest;
        Ok(match cfg!(target_endian = "little") {
            true => bytemuck::cast_slice(words)[..len].into(),
            false => words.iter().flat_map(|word| word.to_le_bytes()).take(len).collect(),
        })
    }

    pub fn string(&mut self) -> Parsed<String> {
        let Ok(text) = String::from_utf8(self.bytes()?.into_owned()) else {
            invalid!("a name is not UTF-8");
        };
        Ok(text)
    }

    /// Refuses words that do not fit the grammar's `operands`.
    #[inline]
    pub fn check(self, operands: &[Operand]) -> Parsed {
        let is_word = |(operand, &word): (&Operand, _)| {
            operand.kind == Kind::Id || is_literal(operand.kind, word)
        };
        let are_counted = match operands {
            [fixed @ .., Operand { kind: Kind::Id, count: Count::Any }] => {
                self.0.len() >= fixed.len()
            }
            _ => self.0.len() == operands.len(),
        };
        let fits = are_counted && operands.iter().zip(self.0).all(is_word);
        if fits { Ok(()) } else { self.classify(operands, |_| Ok(())) }
    }

    /// Whether the words are these operands, and each is one literal.
    #[inline]
    pub fn are_literals(self, operands: &[Operand]) -> bool {
        self.0.len() == operands.len()
            && operands.iter().zip(self.0).all(|(operand, &word)| is_literal(operand.kind, word))
    }

    /// Visits all the words, which the grammar describes as `operands`.
    pub fn classify(self, operands: &[Operand], mut visit: impl FnMut(Word) -> Parsed) -> Parsed {
        let mut destination = Ok(());
        let fit = classify(operands, self.0, |word| {
            if destination.is_ok() {
                destination = visit(word);
            }
        });
        match fit {
            Ok(()) => destination,
            Err(unknown @ Mismatch::UnknownEnumerant(..)) => unsupported!("{unknown}"),
            Err(mismatch) => invalid!("{mismatch}"),
        }
    }
}

/// Whether a word is a whole operand of this kind, and no id.
#[inline]
fn is_literal(kind: Kind, word: u32) -> bool {
    match kind {
        Kind::Enum(kind) => kind.enumerant(word).is_some_and(|it| it.parameters.is_empty()),
        _ => kind == Kind::Literal,
    }
}

/// An enumerant or a mask that has no parameters, if the grammar knows it.
pub fn known(kind: EnumKind, word: u32) -> Parsed<u32> {
    let operand = Operand { kind: Kind::Enum(kind), count: Count::One };
    Words(&[word]).check(&[operand]).map(|()| word)
}
