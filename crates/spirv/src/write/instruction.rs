//! Writes the instructions that make values and effects, and their operands.

use lapidary_grammar::{GLSL_SET, Opcode, PackedVectorFormat, StorageClass};
use lapidary_ir::{Constraint, Encoding, Family, Flags, Inst, Line, Op, Type, TypeKind, Value};

use super::indices::is_small;
use super::section::push_string;
use super::{Id, Words, Writer, Written};
use lapidary_analysis::signs::Incoming;
use lapidary_analysis::signs::rules::{self as sign_rules, Need, has_sign, is_int};

impl Writer<'_> {
    #[inline]
    pub(super) fn instruction(&mut self, inst: Value) {
        let module = self.module;
        match module[inst].op {
            Op::Signed => {}
            Op::Combine => self.values[inst].per_block = true,
            Op::Load if self.loads_handle(inst) => self.values[inst].per_block = true,
            _ => _ = self.put(inst),
        }
    }

    /// SPIR-V wants a sampled image, and a load of an image or sampler, in the block of its user.
    /// Descriptors do not change, so such a load can be repeated there.
    #[inline]
    fn loads_handle(&self, load: Value) -> bool {
        use TypeKind::{Image, SampledImage, Sampler};
        let (module, types) = (self.module, &self.module.types);
        matches!(types[module[load].ty], Image(_) | Sampler | SampledImage(_))
            && matches!(*module.operands(load), [pointer]
                if types.storage_class(module[pointer].ty) == Some(StorageClass::UniformConstant))
    }

    /// Writes an instruction into the block at hand. Gives its id, if it has one.
    #[inline]
    pub(super) fn put(&mut self, inst: Value) -> Id {
        let (module, start) = (self.module, self.operands.len());
        let (Inst { op, ty, .. }, is_int) = (module[inst], is_int(module, inst));
        let signed = self.sign_of(inst);
        let opcode = self.encode(inst, signed);
        self.set_line(inst);
        if self.debug.is_some() && opcode != Opcode::Variable {
            self.put_site_of(inst);
        }
        if ty != Type::VOID || (op != Op::Store && opcode.info().is_some_and(|it| it.has_result)) {
            return self.define(inst, signed && is_int, opcode, start);
        }
        self.code.put(opcode, &self.operands[start..]);
        self.operands.truncate(start);
        0
    }

    pub(super) fn put_result(
        &mut self,
        value: Value,
        signed: bool,
        opcode: Opcode,
        operands: &[u32],
    ) -> Id {
        let start = self.operands.len();
        self.operands.extend_from_slice(operands);
        self.define(value, signed, opcode, start)
    }

    /// Writes an instruction with a result, and takes its operands off the stack from `start` on.
    #[inline(always)]
    fn define(&mut self, value: Value, signed: bool, opcode: Opcode, start: usize) -> Id {
        let (ty, is_int) = (self.module[value].ty, is_int(self.module, value));
        let (ty, id) = (self.type_with_sign(ty, signed), self.fresh());
        self.code.put_parts(opcode, &[ty, id], &self.operands[start..]);
        self.operands.truncate(start);
        let written = &mut self.values[value];
        (written.ids[usize::from(signed)], written.signed) = (id, signed);
        written.is_settled = !written.per_block && !is_int;
        self.annotate(value, id, signed);
        id
    }

    /// The sign that a value works in.
    #[inline(always)]
    pub(super) fn sign_of(&mut self, value: Value) -> bool {
        has_sign(self.module, value) && self.signs.is_signed(value)
    }

    /// The opcode of an instruction whose result has this sign. The words after that result go on
    /// the stack of operands.
    #[inline(always)]
    pub(super) fn encode(&mut self, inst: Value, signed: bool) -> Opcode {
        let module = self.module;
        let (op, operands) = (module[inst].op, module.operands(inst));
        let opcode = match op.encoding() {
            // The reader may have found the two types to be one.
            _ if op == Op::CopyLogical && module[operands[0]].ty == module[inst].ty => {
                Opcode::CopyObject
            }
            // Before SPIR-V 1.4, a specialisation constant has only the signed conversion.
            _ if sign_rules::truncates(module, inst)
                && (signed || !self.values[inst].is_global) =>
            {
                if signed {
                    Opcode::SConvert
                } else {
                    Opcode::UConvert
                }
            }
            _ if op == Op::Abort => {
                let message = self.ty(module[operands[0]].ty);
                self.operands.push(message);
                Opcode::AbortKHR
            }
            Some(Encoding::Core(opcode)) => opcode,
            Some(Encoding::Glsl(number)) => {
                if self.glsl_set == 0 {
                    self.glsl_set = self.import(GLSL_SET.as_bytes());
                }
                self.operands.extend([self.glsl_set, number.0]);
                Opcode::ExtInst
            }
            None if op.is_texture() => return self.texture(inst),
            None if op.is_opaque() => Opcode(module.word(operands[0]).expect("it verifies")),
            None if let Some(opcode) = op.opaque_opcode() => opcode,
            None => {
                let class = module.types.storage_class(module[inst].ty);
                self.operands.extend(class.map(|class| class.0));
                Opcode::Variable
            }
        };
        let first = usize::from(op.is_opaque());
        for (position, &operand) in (first..).zip(&operands[first..]) {
            let word = match self.values[operand] {
                Written { is_settled: true, ids: [id, _], .. } => id,
                _ if let Some(word) = module.word(operand) => word,
                _ if !is_int(module, operand) || module[operand].op == Op::TypeName => {
                    self.push_unsettled(operand);
                    continue;
                }
                written => {
                    let need = sign_rules::need(module, inst, position);
                    match self.at_hand(operand, written, need, signed) {
                        0 => self.integer(inst, position, need, signed),
                        id => id,
                    }
                }
            };
            self.operands.push(word);
        }
        if op.family() == Family::IntDot && module.types.shape(module[operands[0]].ty).lanes == 1 {
            self.operands.push(PackedVectorFormat::PackedVectorFormat4x8Bit.0);
        }
        opcode
    }

    /// What [`Self::integer`] would give, if that has been written and is plain to see, or else 0.
    #[inline(always)]
    fn at_hand(&self, operand: Value, written: Written, need: Need, signed: bool) -> Id {
        let signed = match need {
            _ if written.is_global => return 0,
            Need::Same => signed,
            Need::Signed(signed) => signed,
            Need::Either if is_small(self.module, operand) => written.ids[0] == 0,
            Need::Either if self.module[operand].op.is_constant() => return 0,
            Need::Either => written.signed,
        };
        written.ids[usize::from(signed)]
    }

    /// The id of an integer operand, for an instruction that works in this sign.
    #[inline(never)]
    fn integer(&mut self, inst: Value, position: usize, need: Need, signed: bool) -> Id {
        let (module, op) = (self.module, self.module[inst].op);
        let (operand, is_global) = (module.operands(inst)[position], self.values[inst].is_global);
        let wanted = match need {
            // Such signs are the input's own, and adding zero is how it casts.
            Need::Same if is_global && !op.moves() && self.values[operand].is_global => {
                return self.either_sign(operand, signed);
            }
            Need::Same => signed,
            Need::Signed(signed) => signed,
            Need::Either
                if op == Op::Access
                    && let Some(id) = self.small_index(operand) =>
            {
                return id;
            }
            Need::Either => {
                let is_scope = op.typing().1.get(position) == Some(&Constraint::Scope);
                let preferred = if is_int(module, inst) { signed } else { self.signs.usual() };
                // The validator refuses a constant index that is negative, even where nothing runs.
                let width = module.types.shape(module[operand].ty).bits;
                let source = self.signs.source(module, operand);
                let is_huge = module.bits(source).is_some_and(|bits| bits >> (width - 1) != 0);
                return self.either_sign(operand, preferred && !is_scope && !is_huge);
            }
        };
        let user = if op == Op::Store { module.operands(inst)[0] } else { inst };
        match is_global || op == Op::Local || op.keeps_signs() || op.is_subgroup() {
            true => self.still_constant(operand, wanted),
            false if module[user].flags.contains(Flags::RELAXED) => {
                self.relaxed_with_sign(operand, wanted)
            }
            false => self.with_sign(operand, wanted),
        }
    }

    #[inline(never)]
    fn push_unsettled(&mut self, value: Value) {
        let mut words = Words::new();
        self.push_plain(&mut words, value);
        self.operands.extend_from_slice(&words);
    }

    /// The words of operands whose signs do not matter.
    pub(super) fn plain_operands(&mut self, operands: &[Value]) -> Words {
        let mut words = Words::new();
        operands.iter().for_each(|&operand| self.push_plain(&mut words, operand));
        words
    }

    #[inline]
    pub(super) fn push_plain(&mut self, words: &mut Words, value: Value) {
        let module = self.module;
        let bytes = |text| module.bytes(text).unwrap_or_default();
        let word = match module[value].op {
            Op::Literal => module.word(value).unwrap_or_default(),
            Op::Text => return push_string(words, bytes(value)),
            Op::String => self.string(value),
            Op::TypeName => self.ty(module[value].ty),
            Op::Import => self.import(bytes(module.operands(value)[0])),
            Op::Function => self.promise(value),
            _ => self.either_sign(value, false),
        };
        words.push(word);
    }

    /// The id of a value, with no cast. A new constant gets the sign that is `preferred`.
    #[inline]
    pub(super) fn either_sign(&mut self, value: Value, preferred: bool) -> Id {
        let (module, value) = (self.module, self.signs.source(self.module, value));
        let written = &self.values[value];
        let signed = match module[value].op {
            _ if is_small(module, value) && written.ids != [0; 2] => written.ids[0] == 0,
            op if op.is_constant() => preferred && is_int(module, value),
            _ if written.is_global => module[value].flags.contains(Flags::SIGNED),
            _ => written.signed,
        };
        self.source_with_sign(value, signed)
    }

    /// The id of a value, cast to this sign if need be.
    #[inline]
    pub(super) fn with_sign(&mut self, value: Value, signed: bool) -> Id {
        self.source_with_sign(self.signs.source(self.module, value), signed)
    }

    #[inline(always)]
    fn source_with_sign(&mut self, value: Value, signed: bool) -> Id {
        let written = &self.values[value];
        match written.ids[usize::from(signed)] {
            id @ 1.. if !written.per_block || written.ids[1] == self.flow.block => id,
            _ => self.provide(value, signed),
        }
    }

    #[inline(never)]
    fn provide(&mut self, value: Value, signed: bool) -> Id {
        let (module, written) = (self.module, self.values[value]);
        let op = module[value].op;
        if op.is_constant() || (op == Op::Param && self.signs.incoming(value) == Incoming::Nothing)
        {
            return self.constant(value, signed);
        } else if written.per_block {
            self.values[value].ids[1] = self.flow.block;
            return self.put(value);
        } else if written.is_global && written.ids == [0; 2] {
            self.global(value);
            return self.with_sign(value, signed);
        }
        self.cast(value, signed)
    }

    #[inline(always)]
    pub(super) fn set_line(&mut self, inst: Value) {
        let line = self.module.lines[inst];
        if line != self.line {
            self.put_line(line);
        }
    }

    #[inline(never)]
    fn put_line(&mut self, line: Option<Line>) {
        self.line = line;
        match line {
            Some(line) => {
                let file = self.string(line.file);
                self.code.put(Opcode::Line, &[file, line.line, line.column]);
            }
            None => self.code.put(Opcode::NoLine, &[]),
        }
    }
}
