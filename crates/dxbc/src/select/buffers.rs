//! Memory that goes by the byte: constant buffers, raw views and shared memory. Atomics.

use lapidary_analysis::interface::is_struct_with;
use lapidary_analysis::layout::{Layouts, Packing, Size};
use lapidary_ir::grammar::Decoration;
use lapidary_ir::{ByteAddress, Op, Value};

use super::vector::{Vector, Word, Words, int, words_of};
use super::{Result, Selector, refusals};
use crate::allocate::Temp;
use crate::machine::Opcode::{self, *};
use crate::machine::{
    Channel, Dimension, File, Lanes, Operand, Register, control, first_lanes, limits,
};
use lapidary_backend::Error;

impl Selector<'_> {
    /// Gives a shared variable its `g`, and clears that if it starts as zero.
    pub fn declare_shared(&mut self, variable: Value) -> Result {
        let module = self.module;
        let ty = module.pointee(variable).expect("it is a variable");
        let bytes = match Layouts::new(Packing::Std430).of(module, ty).map(|layout| layout.size) {
            Ok(Size::Fixed(bytes)) => bytes.clamp(4, 2 * limits::SHARED_BYTES).next_multiple_of(4),
            _ => return Err(refusals::pointer(module, variable)),
        };
        // Blocks all lie in the same memory.
        let is_block = |variable: &Value| {
            module
                .pointee(*variable)
                .is_some_and(|ty| is_struct_with(module, ty, Decoration::Block))
        };
        let twin = self
            .storage
            .iter()
            .find(|it| is_block(&variable) && it.1.file == File::Shared && is_block(it.0));
        let (shared, base) = (&mut self.out.shared, twin.map(|it| *it.1));
        let base = base.unwrap_or_else(|| {
            shared.push(0);
            File::Shared.at(shared.len() as u32 - 1)
        });
        shared[base.number as usize] = bytes.max(shared[base.number as usize]);
        self.storage.insert(variable, base);
        if !module.operands(variable).is_empty() {
            self.clear(base, bytes);
        }
        Ok(())
    }

    /// Each thread of the group clears its share of the words.
    fn clear(&mut self, shared: Register, bytes: u32) {
        let threads = self.out.group.map_or(1, |group| group.iter().product());
        // As many at a time as divide the size: a store past the end would spoil all shared memory.
        let words = 1 << (bytes / 4).trailing_zeros().min(2);
        // One barrier, after the last variable, serves for all.
        self.out.code.pop_if(|last| last.opcode == Sync);
        let (first, variable) = (
            self.affine(Word::In(File::ThreadIndexInGroup.at(0), 0), 4 * words, 0),
            self.temp(Temp::Variable),
        );
        let offset = Word::In(variable, 0);
        self.copy(variable, 0, &[first]);
        self.emit(Loop, &[]);
        let is_done = self.op(UGe, &[&offset.into(), &int(bytes)]);
        self.emit_test(BreakC, Some((is_done.words[0], true)));
        let target = shared.with(Lanes::Mask(first_lanes(words as usize)));
        self.emit(StoreRaw, &[target, offset.into(), File::Immediate.at(0).with(Lanes::XYZW)]);
        let next = self.op(IAdd, &[&offset.into(), &int(4 * words * threads)]);
        self.copy(variable, 0, &next.words);
        self.emit(EndLoop, &[]);
        self.emit(Sync, &[]).control = control::SYNC_SHARED | control::SYNC_THREADS;
    }

    /// An address in units of so many bytes.
    fn offset_in(&mut self, unit: u32, address: ByteAddress) -> Result<Word> {
        let Some(index) = address.index else { return Ok(Word::Constant(address.constant / unit)) };
        let index = self.words(index)?[0];
        Ok(self.affine(index, address.scale / unit, address.constant / unit))
    }

    pub fn load_bytes(&mut self, address: ByteAddress, count: usize) -> Result<Words> {
        let (buffer, mut words) = (self.buffer(address.buffer)?, Words::new());
        while words.len() < count {
            let at = address.plus(4 * words.len() as u32);
            if buffer.file == File::ConstantBuffer {
                words.push(self.constant(buffer, at)?);
                continue;
            }
            let operands = [self.offset_in(1, at)?.into(), buffer.with(Lanes::XYZW)];
            words.extend(self.read_raw(LdRaw, buffer, 4.min(count - words.len()), &operands).words);
        }
        Ok(words)
    }

    /// An instruction that reads raw memory. If that is a view, it says so (section 7.11.6).
    fn read_raw(
        &mut self,
        opcode: Opcode,
        from: Register,
        width: usize,
        operands: &[Operand],
    ) -> Vector {
        let result = self.produce(opcode, width, operands);
        let view = (from.file != File::Shared).then_some((Dimension::Raw, Channel::Mixed));
        self.out.code.last_mut().expect("it was just made").view = view;
        result
    }

    /// One word of a constant buffer. Unless its lane is chosen at run time, it stays where it is.
    fn constant(&mut self, buffer: Register, address: ByteAddress) -> Result<Word> {
        let size = self.registers.all[buffer.number as usize].bytes / 16;
        let (index, lane) = (address.constant / 16, (address.constant / 4 % 4) as u8);
        let Some(dynamic) = address.index else {
            return Ok(if index < size {
                Word::In(Register { index, ..buffer }, lane)
            } else {
                Word::Constant(0)
            });
        };
        if address.scale == 16 {
            let (index, relative) = if index < size {
                (index, self.words(dynamic)?[0])
            } else {
                (0, self.offset_in(16, address)?)
            };
            return Ok(Word::In(
                Register { index, relative: Some(self.relative(relative)), ..buffer },
                lane,
            ));
        }
        let word: Vector = self.offset_in(4, address)?.into();
        let element = self.op(UShr, &[&word, &int(2)]).words[0];
        let lanes = words_of(Register { relative: Some(self.relative(element)), ..buffer }, 4);
        let bits = self.op(And, &[&word, &[Word::Constant(1), Word::Constant(2)][..].into()]);
        let half = self.op(MovC, &[&bits.lane(1), &lanes[2..].into(), &lanes[..2].into()]);
        Ok(self.op(MovC, &[&bits.lane(0), &half.lane(1), &half.lane(0)]).words[0])
    }

    /// A buffer for anything but a load. Only an invalid module asks that of a constant buffer.
    fn raw_buffer(&mut self, buffer: Value) -> Result<Register> {
        match self.buffer(buffer)? {
            Register { file: File::ConstantBuffer, .. } => {
                Err(Error::lacks("any use but loading of uniform buffers and push constants"))
            }
            register => Ok(register),
        }
    }

    /// `vectorize-access` was asked for no masks with gaps.
    pub fn store_bytes(&mut self, address: ByteAddress, words: &[Word]) -> Result {
        let buffer = self.raw_buffer(address.buffer)?;
        for (start, words) in (0..).step_by(16).zip(words.chunks(4)) {
            let target = buffer.with(Lanes::Mask(first_lanes(words.len())));
            let operands =
                [target, self.offset_in(1, address.plus(start))?.into(), self.whole(&words.into())];
            self.emit(StoreRaw, &operands);
        }
        Ok(())
    }

    pub fn buffer_length(&mut self, inst: Value) -> Result<Vector> {
        let &[buffer, unit] = self.module.operands(inst) else { unreachable!("the body verifies") };
        let buffer = self.raw_buffer(buffer)?;
        let bytes = self.read_raw(BufInfo, buffer, 1, &[buffer.with(Lanes::XYZW)]);
        Ok(self.op(UShr, &[&bytes, &int(self.module.word(unit).map_or(0, u32::ilog2))]))
    }

    pub fn atomic(&mut self, inst: Value) -> Result<Vector> {
        let (module, op, operands) =
            (self.module, self.module[inst].op, self.module.operands(inst));
        let pointer = operands[0];
        if self.word_count(module.pointee(pointer).expect("the body verifies"))? != 1 {
            return Err(Error::lacks("atomics on more than 32 bits"));
        }
        let (target, place) =
            match (module.byte_address(pointer), module[pointer].op, module.operands(pointer)) {
                (Some(address), ..) => {
                    (self.raw_buffer(address.buffer)?, self.offset_in(1, address)?.into())
                }
                (_, Op::TexelPointer, &[image, coordinate, _]) => {
                    let (view, coordinate) = (self.view(image)?, self.words(coordinate)?);
                    view.shape.check_atomic(op)?;
                    (view.register, self.whole(&coordinate.into()))
                }
                _ => return Err(refusals::pointer(module, pointer)),
            };
        let last = self.words(operands[operands.len() - 1])?[0];
        let (opcodes, values): ([Opcode; 2], _) = match op {
            Op::AtomicLoad => ([ImmAtomicOr; 2], vec![Word::Constant(0)]),
            Op::AtomicStore | Op::AtomicExchange => ([ImmAtomicExch; 2], vec![last]),
            Op::AtomicCompareExchange => {
                ([AtomicCmpStore, ImmAtomicCmpExch], vec![last, self.words(operands[4])?[0]])
            }
            Op::AtomicIncrement => ([AtomicIAdd, ImmAtomicIAdd], vec![Word::Constant(1)]),
            Op::AtomicDecrement => ([AtomicIAdd, ImmAtomicIAdd], vec![Word::Constant(!0)]),
            Op::AtomicISub => {
                ([AtomicIAdd, ImmAtomicIAdd], self.op(INeg, &[&last.into()]).words.to_vec())
            }
            Op::AtomicIAdd => ([AtomicIAdd, ImmAtomicIAdd], vec![last]),
            Op::AtomicSMin => ([AtomicIMin, ImmAtomicIMin], vec![last]),
            Op::AtomicSMax => ([AtomicIMax, ImmAtomicIMax], vec![last]),
            Op::AtomicUMin => ([AtomicUMin, ImmAtomicUMin], vec![last]),
            Op::AtomicUMax => ([AtomicUMax, ImmAtomicUMax], vec![last]),
            Op::AtomicAnd => ([AtomicAnd, ImmAtomicAnd], vec![last]),
            Op::AtomicOr => ([AtomicOr, ImmAtomicOr], vec![last]),
            _ => ([AtomicXor, ImmAtomicXor], vec![last]),
        };
        let sources: Vec<_> = [target.with(Lanes::None), place]
            .into_iter()
            .chain(values.into_iter().map(Operand::from))
            .collect();
        let [before, after] = self.fences.around_atomic(module, inst);
        self.sync(before);
        let opcode = opcodes[usize::from(self.uses[inst] > 0)];
        let result = match opcode.roles()[0].is_result() {
            true => self.produce(opcode, 1, &sources),
            false => {
                self.emit(opcode, &sources);
                Word::Undefined.into()
            }
        };
        self.sync(after);
        Ok(result)
    }
}
