//! Reads the instructions that make values and effects.

use lapidary_grammar::{EnumKind, GLSL_SET, Glsl, InstructionClass, Opcode, Word};
use lapidary_ir::{Class, Constraint, Flags, Holds, Op, Type, Value, verify};
use smallvec::smallvec;

use super::ids::{Def, Operands};
use super::words::{Raw, Words, known};
use super::{Parsed, Reader, Refusal};
use crate::mapping::{self, TEXTURE_FORMS};

/// The declared type and the id of a result.
pub type Destination = Option<(Type, u32)>;

impl<'a> Reader<'a> {
    /// Puts an instruction at the end of the body.
    #[inline(always)]
    pub(super) fn append(&mut self, inst: Value) -> Value {
        if self.line.is_some() {
            self.module.lines[inst] = self.line;
        }
        if let Some(debug) = &mut self.module.debug {
            debug.sites[inst] = self.debug.site;
        }
        self.scopes.place(inst);
        self.scopes.tick();
        self.body.push(inst);
        inst
    }

    /// Appends an instruction that is not the direct image of one of the input's.
    pub(super) fn append_new(&mut self, op: Op, ty: Type, operands: &[Value]) -> Parsed<Value> {
        let inst = self.module.add(op, self.module.types.signless(ty), operands);
        self.append_checked(inst)
    }

    pub(super) fn append_checked(&mut self, inst: Value) -> Parsed<Value> {
        match verify::instruction(&self.module, inst) {
            Ok(()) => Ok(self.append(inst)),
            Err(cause) => invalid!("Op{}: {cause}", Opcode(self.words[self.offset] & 0xffff)),
        }
    }

    #[inline]
    fn destination(&self, raw: Raw<'a>) -> Parsed<(Destination, Words<'a>)> {
        let (info, mut words) = (raw.info()?, raw.words);
        let destination = match (info.has_type, info.has_result) {
            (true, true) => Some((self.ids.ty(words.next()?)?, words.next()?)),
            (false, false) => None,
            _ => invalid!("Op{} does not belong here", raw.opcode),
        };
        Ok((destination, words))
    }

    /// Any instruction of a body.
    #[inline(never)]
    pub(super) fn instruction(&mut self, raw: Raw<'a>) -> Parsed {
        let Some(op) = Op::from_opcode(raw.opcode) else { return self.irregular(raw) };
        let mut words = raw.words;
        let destination = match op.typing().0 {
            Constraint::Void => None,
            _ => Some((self.ids.ty(words.next()?)?, words.next()?)),
        };
        self.operation(op, raw, destination, words, false)
    }

    /// An instruction that is not one operation with the same operands.
    #[inline(never)]
    pub(super) fn irregular(&mut self, raw: Raw<'a>) -> Parsed {
        use Opcode as O;
        let (destination, mut words) = self.destination(raw)?;
        match (raw.opcode, destination) {
            (O::Line, _) => self.set_line(words)?,
            (O::NoLine, _) => self.line = None,
            (O::Nop, _) => {}
            (O::Undef, Some((ty, id))) if ty != Type::VOID => {
                let undef = self.module.undef(ty);
                self.define(id, undef, ty)?;
            }
            (O::Variable, Some((ty, _))) => {
                if self.module.types.storage_class(ty).map(|class| class.0) != Some(words.next()?) {
                    invalid!("OpVariable: its type is no pointer into its storage class");
                }
                let op = if self.scopes.in_function() { Op::Local } else { Op::Global };
                self.operation(op, raw, destination, words, false)?;
            }
            (O::ExtInst | O::ExtInstWithForwardRefsKHR, Some((ty, id))) => {
                self.extended(raw, ty, id, words)?;
            }
            (opcode, _) => {
                if let Some(op) = mapping::mirrored(opcode) {
                    self.operation(op, raw, destination, words, true)?;
                } else if let Some(&(_, form)) = TEXTURE_FORMS.iter().find(|row| row.0 == opcode) {
                    self.texture(form, raw, destination, words)?;
                } else if let Some(op) = Op::from_opaque(opcode) {
                    self.with_declared_signs(op, raw, destination, words)?;
                } else {
                    self.opaque(unmodelled(raw)?, raw)?;
                }
            }
        }
        Ok(())
    }

    /// A ray query or an integer dot product.
    fn with_declared_signs(
        &mut self,
        op: Op,
        raw: Raw<'a>,
        destination: Destination,
        words: Words,
    ) -> Parsed {
        let mut operands = Operands::new();
        self.by_grammar(raw.info()?.operands, words, true, &mut operands)?;
        // Packed factors imply the only format that there is.
        if operands.last().is_some_and(|&format| self.module.word(format) == Some(0)) {
            operands.pop();
        }
        self.finish(op, raw, destination, &operands)?;
        if let (Some((ty, _)), Some(&inst)) = (destination, self.body.last()) {
            self.keep_sign(inst, ty);
        }
        Ok(())
    }

    /// An operation whose operands are SPIR-V's. With `mirror`, they are in reverse.
    #[inline(never)]
    pub(super) fn operation(
        &mut self,
        op: Op,
        raw: Raw<'a>,
        destination: Destination,
        words: Words,
        mirror: bool,
    ) -> Parsed {
        let mut operands = Operands::new();
        let (_, constraints) = op.typing();
        let rest_is_literal = matches!(op, Op::Extract | Op::Insert | Op::Shuffle);
        for (position, &word) in words.0.iter().enumerate() {
            operands.push(match constraints.get(position) {
                Some(Constraint::Rest) if matches!(op, Op::Load | Op::Store | Op::CopyMemory) => {
                    let (grammar, rest) = (raw.info()?.operands, Words(&words.0[position..]));
                    self.by_grammar(&grammar[position..], rest, false, &mut operands)?;
                    break;
                }
                Some(Constraint::Word) if constraints[0] == Constraint::Scope => {
                    self.module.literal(known(EnumKind::GroupOperation, word)?)
                }
                Some(Constraint::Word) => self.module.literal(word),
                Some(Constraint::Rest) | None if rest_is_literal => self.module.literal(word),
                _ => self.value(word)?,
            });
        }
        if mirror {
            operands.reverse();
        }
        if let (Op::Bitcast, Some((ty, id)), &[source]) = (op, destination, &operands[..]) {
            let types = &self.module.types;
            if types.signless(ty) == self.module[source].ty && types.shape(ty).class == Class::Int {
                return self.alias(id, source, ty);
            }
        }
        if let (Op::Copy | Op::Access, &[source]) = (op, &operands[..]) {
            return self.copy(op, raw, destination, source);
        }
        self.finish(op, raw, destination, &operands)
    }

    /// Passes follow a pointer to its variable at every use, so copies of one must form no chain.
    #[cold]
    fn copy(&mut self, op: Op, raw: Raw<'a>, destination: Destination, source: Value) -> Parsed {
        let (module, copied) = (&self.module, self.module[source]);
        let (Op::Copy | Op::Access, &[original], Some(_)) =
            (copied.op, module.operands(source), module.types.pointee(copied.ty))
        else {
            return self.finish(op, raw, destination, &[source]);
        };
        let is_alike = module[original].ty == copied.ty;
        self.finish(op, raw, destination, &[if is_alike { original } else { source }])?;
        let copy = self.body[self.body.len() - 1];
        self.module[copy].flags |= copied.flags & Flags::NON_UNIFORM;
        Ok(())
    }

    /// Checks, appends and defines the image of `raw`.
    #[inline(always)]
    pub(super) fn finish(
        &mut self,
        op: Op,
        raw: Raw<'a>,
        destination: Destination,
        operands: &[Value],
    ) -> Parsed {
        let ty = destination.map_or(Type::VOID, |(ty, _)| self.module.types.signless(ty));
        let inst = self.module.add(op, ty, operands);
        if let Err(cause) = verify::instruction(&self.module, inst) {
            return self.mistyped(raw, destination, inst, cause);
        }
        self.append(inst);
        let Some((declared, id)) = destination else { return Ok(()) };
        self.define(id, inst, declared)
    }

    #[cold]
    fn mistyped(
        &mut self,
        raw: Raw<'a>,
        destination: Destination,
        inst: Value,
        cause: &str,
    ) -> Parsed {
        if self.may_be_illegal
            && self.scopes.in_function()
            && self.repair(raw, destination, inst)?
        {
            return Ok(());
        }
        self.opaque_or_mistyped(self.module[inst].op, raw, cause)
    }

    /// Extensions let many instructions take types that the IR does not model. Any other that does
    /// not fit its operation is wrong.
    #[cold]
    pub(super) fn opaque_or_mistyped(&mut self, op: Op, raw: Raw<'a>, cause: &str) -> Parsed {
        let is_structural = matches!(op, Op::Call | Op::Local | Op::Global) || op.is_terminator();
        if is_structural || !self.is_exotic(raw)? {
            invalid!("Op{}: {cause}", raw.opcode);
        }
        self.opaque(op.made_opaque(), raw)
    }

    /// Whether its result or an operand has a type that the IR does not model.
    fn is_exotic(&self, raw: Raw<'a>) -> Parsed<bool> {
        let (types, (destination, mut words)) = (&self.module.types, self.destination(raw)?);
        let is_opaque = |ty| types.holds(types.pointee(ty).unwrap_or(ty)).contains(Holds::OPAQUE);
        let mut is_exotic = destination.is_some_and(|(ty, _)| is_opaque(ty));
        let opcode = match raw.opcode {
            Opcode::SpecConstantOp => Opcode(words.next()?),
            opcode => opcode,
        };
        let parsed = words.classify(Raw { opcode, ..raw }.info()?.operands, |word| {
            if let Word::Id(id) = word {
                is_exotic |= match self.ids.get(id) {
                    Def::Type(ty) => is_opaque(ty),
                    Def::Value { value, .. } => is_opaque(self.module[value].ty),
                    _ => false,
                };
            }
            Ok(())
        });
        match parsed {
            // The caller's message says more: it names the instruction.
            Err(refusal) if matches!(*refusal, Refusal::Invalid(_)) => Ok(false),
            parsed => parsed.map(|()| is_exotic),
        }
    }

    pub(super) fn opaque(&mut self, op: Op, raw: Raw<'a>) -> Parsed {
        let (destination, mut words) = self.destination(raw)?;
        let mut grammar = raw.info()?.operands;
        let mut operands: Operands = smallvec![self.module.literal(raw.opcode.0)];
        if raw.opcode == Opcode::SpecConstantOp {
            let inner = Raw { opcode: Opcode(words.next()?), ..raw };
            if !inner.info()?.has_type || inner.opcode == Opcode::SpecConstantOp {
                invalid!("Op{} cannot make a specialisation constant", inner.opcode);
            }
            operands.push(self.module.literal(inner.opcode.0));
            grammar = inner.info()?.operands;
        } else if raw.opcode == Opcode::ExtInst && self.ids.get(words.0[0]) == Def::GlslSet {
            let name = self.module.text(GLSL_SET.as_bytes());
            operands.push(self.module.add(Op::Import, Type::VOID, &[name]));
            (grammar, words) = (&grammar[1..], Words(&words.0[1..]));
        }
        self.by_grammar(grammar, words, true, &mut operands)?;
        let inst = self.append_new(op, destination.map_or(Type::VOID, |(ty, _)| ty), &operands)?;
        let Some((ty, id)) = destination else { return Ok(()) };
        self.keep_sign(inst, ty);
        self.define(id, inst, ty)
    }

    fn extended(&mut self, raw: Raw<'a>, ty: Type, id: u32, mut words: Words<'a>) -> Parsed {
        let (set, number) = (words.next()?, Glsl(words.next()?));
        match self.ids.get(set) {
            Def::DebugSet => self.debug_instruction(id, number.0, words.0),
            Def::Dropped => self.ids.define(id, Def::Dropped).map(drop),
            _ if raw.opcode != Opcode::ExtInst => unsupported!("Op{}", raw.opcode),
            Def::GlslSet => match (Op::from_glsl(number), number) {
                (Some(op), _) => self.operation(op, raw, Some((ty, id)), words, false),
                (_, Glsl::Modf) => self.split_through_pointer(Op::Modf, ty, id, words),
                (_, Glsl::Frexp) => self.split_through_pointer(Op::Frexp, ty, id, words),
                _ => unsupported!("unknown instruction {number} of GLSL.std.450"),
            },
            Def::Value { value, .. } if self.module[value].op == Op::Import => {
                self.opaque(Op::Opaque, raw)
            }
            _ => self.ids.mistaken(set, "an instruction set"),
        }
    }

    /// Reads the form of `Modf` or `Frexp` that stores its second result as the one that returns
    /// both, so that the variable does not escape.
    fn split_through_pointer(&mut self, op: Op, ty: Type, id: u32, words: Words) -> Parsed {
        let [source, pointer_id] = words.exactly()?;
        let (source, pointer) = (self.value(source)?, self.value(pointer_id)?);
        let Some(second) = self.module.pointee(pointer) else {
            return self.ids.mistaken(pointer_id, "a pointer");
        };
        let types = &mut self.module.types;
        let pair = *self.pairs.entry([ty, second]).or_insert_with(|| types.tuple(&[ty, second]));
        let both = self.append_new(op, pair, &[source])?;
        let [zero, one] = [0, 1].map(|index| self.module.literal(index));
        let stored = self.append_new(Op::Extract, second, &[both, one])?;
        self.append_new(Op::Store, Type::VOID, &[pointer, stored])?;
        let first = self.append_new(Op::Extract, ty, &[both, zero])?;
        self.define(id, first, ty)
    }
}

/// How to carry an instruction that the IR has no operation for.
fn unmodelled(raw: Raw) -> Parsed<Op> {
    use InstructionClass::{Annotation, ConstantCreation, Debug, Function, ModeSetting};
    use Opcode as O;
    let info = raw.info()?;
    let declares =
        matches!(info.class, Annotation | ConstantCreation | Debug | Function | ModeSetting);
    Ok(match raw.opcode {
        // The grammar has it among the functions, since it calls one.
        O::CooperativeMatrixPerElementOpNV => Op::Opaque,
        opcode if declares || matches!(opcode, O::Extension | O::Undef | O::TypeForwardPointer) => {
            invalid!("Op{opcode} does not belong here")
        }
        // It would have to stay in the first block, which an opaque instruction does not.
        O::UntypedVariableKHR => unsupported!("an untyped variable in a function"),
        opcode => Op::carrying(opcode),
    })
}
