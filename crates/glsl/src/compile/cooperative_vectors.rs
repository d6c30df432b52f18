//! The functions of `GL_NV_cooperative_vector`.

use lapidary_ir::Values;
use lapidary_ir::grammar::Opcode;

use super::calls::Argument;
use super::constants::Operand;
use super::types::{Family, Ty};
use super::{Compiler, Result};
use crate::ast::Name;

impl Compiler<'_, '_> {
    /// The `action` is an opcode, a letter for each parameter, and the order of the operands if it is another.
    ///
    /// The letters are `r` for the vector that gets the result, `v` for any other, `a` and `w` for an array
    /// that is read and written, `o` for an offset, `u` for a `uint`, and `I`, `U` and `B` for constants.
    pub fn vector_function(
        &mut self,
        action: &str,
        arguments: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        let mut words = action.split(' ');
        let opcode = words.next().and_then(Opcode::from_name).expect("a test checks the table");
        let letters = words.next().unwrap_or_default().as_bytes();
        let is_vector =
            |it: &Argument| self.s.types.family(it.term.ty()) == Some(Family::CooperativeVector);
        let pairs = || letters.iter().zip(arguments);
        if letters.len() != arguments.len()
            || pairs().any(|(it, argument)| b"rv".contains(it) != is_vector(argument))
        {
            return self.wrong_arguments(name);
        }
        let (mut operands, mut access) = (Values::new(), Values::new());
        for (&letter, argument) in pairs() {
            operands.push(match letter {
                b'r' => continue,
                b'v' => self.read_argument(argument)?.value,
                b'a' | b'w' => {
                    let place = self.shared_array(argument, letter == b'a')?;
                    access = self.cooperative_access(&place, letter == b'a');
                    self.b.address(&place.lvalue).expect("it is in memory")
                }
                b'o' => self.array_offset(argument)?,
                b'u' => self.read_as(argument, Ty::UINT)?.value,
                b'I' => self.constant_as(argument, Ty::INT)?.value,
                b'U' => self.constant_as(argument, Ty::UINT)?.value,
                _ => self.constant_as(argument, Ty::BOOL)?.value,
            });
        }
        if let Some(order) = words.next() {
            operands = order.bytes().map(|it| operands[usize::from(it - b'0')]).collect();
        }
        match opcode {
            Opcode::CooperativeVectorLoadNV | Opcode::CooperativeVectorStoreNV => {
                operands.extend(access)
            }
            Opcode::CooperativeVectorMatrixMulNV | Opcode::CooperativeVectorMatrixMulAddNV => {
                let [result, input] = [0, 1].map(|at| Some(arguments[at].term.ty()));
                let mask = self.sign_mask([None, input, None, result]);
                operands.extend((mask != 0).then(|| self.b.module.literal(mask)));
            }
            _ => {}
        }
        match letters[0] {
            b'r' => self.opaque_into(opcode, &arguments[0], &operands),
            _ => Ok(self.opaque(opcode, Ty::Void, &operands)),
        }
    }
}
