//! Cuts functions into blocks and declares them, so that calls and branches can lead forwards.

use std::ops::Range;

use lapidary_grammar::{EnumKind, FunctionControl, Opcode};
use lapidary_ir::{Func, Line, Type};
use smallvec::SmallVec;

use super::ids::{Def, Operands};
use super::scopes::JoinId;
use super::words::{Raw, Words, known};
use super::{MAX_RESERVED_WORDS, Parsed, Reader};

/// An index into [`Blocks::all`].
pub type BlockId = usize;

pub struct Block<'a> {
    pub id: u32,
    /// The offset after its label.
    pub start: usize,
    pub phis: Range<usize>,
    pub merge: Option<Raw<'a>>,
    pub terminator: Raw<'a>,
    /// Where a branch to it leads, while it is the end, a part or a case of an open construct.
    pub join: Option<JoinId>,
    pub visited: bool,
    /// Which pair of a phi was wanted last. The next is usually the same one or its neighbour.
    cursor: usize,
}

pub struct Phi<'a> {
    pub ty: Type,
    pub id: u32,
    pub offset: usize,
    /// A value and a block.
    pairs: &'a [[u32; 2]],
}

#[derive(Default)]
pub struct Blocks<'a> {
    pub all: Vec<Block<'a>>,
    pub phis: Vec<Phi<'a>>,
    /// Those of the function at hand.
    pub current: Range<BlockId>,
}

/// A function whose body is still to be read.
pub struct PendingFunction {
    pub func: Func,
    pub offset: usize,
    /// The declared type and id of each parameter.
    pub params: SmallVec<[(Type, u32); 4]>,
    pub blocks: Range<BlockId>,
}

impl<'a> Reader<'a> {
    pub(super) fn outline_functions(&mut self, mut offset: usize) -> Parsed<Vec<PendingFunction>> {
        let mut pending_functions = Vec::new();
        self.blocks.all.reserve((self.words.len() - offset).min(MAX_RESERVED_WORDS) / 48);
        while offset < self.words.len() {
            let raw = self.raw(offset)?;
            offset = raw.end();
            match raw.opcode {
                Opcode::Function => {
                    pending_functions.push(self.pending_function(raw, &mut offset)?)
                }
                _ if self.is_debug(raw) => self.irregular(raw)?,
                Opcode::ExtInst => unsupported!("an extended instruction between functions"),
                _ => invalid!("Op{} stands between functions", raw.info()?.name),
            }
        }
        Ok(pending_functions)
    }

    /// Whether an instruction may stand almost anywhere, and leaves nothing in a body.
    fn is_debug(&self, raw: Raw) -> bool {
        match (raw.opcode, raw.words.0) {
            (Opcode::Line | Opcode::NoLine, _) => true,
            (Opcode::ExtInst | Opcode::ExtInstWithForwardRefsKHR, &[_, _, set, ..]) => {
                matches!(self.ids.get(set), Def::DebugSet | Def::Dropped)
            }
            _ => false,
        }
    }

    /// The next instruction of a function.
    #[inline]
    fn advance(&mut self, offset: &mut usize) -> Parsed<Raw<'a>> {
        if *offset == self.words.len() {
            invalid!("the module ends inside a function: it may be truncated");
        }
        let raw = self.raw(*offset)?;
        *offset = raw.end();
        Ok(raw)
    }

    fn pending_function(&mut self, header: Raw<'a>, offset: &mut usize) -> Parsed<PendingFunction> {
        let line = self.line.take();
        let (mut params, first_block) = (SmallVec::new(), self.blocks.all.len());
        loop {
            let raw = self.advance(offset)?;
            match raw.opcode {
                Opcode::FunctionParameter if self.blocks.all.len() == first_block => {
                    let [ty, id] = raw.words.exactly()?;
                    params.push((self.ids.ty(ty)?, id));
                }
                Opcode::Label => self.outline_block(raw, offset)?,
                Opcode::FunctionEnd => break,
                _ if self.is_debug(raw) => {}
                _ => invalid!("Op{} stands outside any block", raw.info()?.name),
            }
        }
        self.offset = header.offset;
        let func = self.declare_function(header.words, &params, line)?;
        Ok(PendingFunction {
            func,
            offset: header.offset,
            params,
            blocks: first_block..self.blocks.all.len(),
        })
    }

    fn declare_function(
        &mut self,
        words: Words,
        params: &[(Type, u32)],
        line: Option<Line>,
    ) -> Parsed<Func> {
        let [result, id, control, signature] = words.exactly()?;
        let result = self.ids.ty(result)?;
        let Def::Signature(offset) = self.ids.get(signature) else {
            return self.ids.mistaken(signature, "a function type");
        };
        let params: SmallVec<[Type; 8]> = params.iter().map(|&(ty, _)| ty).collect();
        let offset = offset as usize;
        let declared = &self.words[offset + 2..offset + (self.words[offset] >> 16) as usize];
        let declared = declared.iter().map(|&id| self.ids.get(id));
        if !declared.eq([result].iter().chain(&params).map(|&ty| Def::Type(ty))) {
            invalid!("the result and parameters of %{id} do not match its type");
        } else if params.contains(&Type::VOID) {
            invalid!("a parameter cannot be void");
        }
        let func = self.module.add_function(&params, result);
        let function = &mut self.module.functions[func];
        function.control = FunctionControl(known(EnumKind::FunctionControl, control)?);
        let value = function.value;
        if line.is_some() {
            self.module.lines[value] = line;
        }
        self.define(id, value, Type::VOID)?;
        Ok(func)
    }

    fn outline_block(&mut self, label: Raw, offset: &mut usize) -> Parsed {
        use Opcode as O;
        let [id] = label.words.exactly()?;
        self.ids.define(id, Def::Block(self.blocks.all.len() as u32))?;
        let first_phi = self.blocks.phis.len();
        let mut merge = None;
        let terminator = loop {
            if merge.is_none() {
                *offset = skip_plain(self.words, *offset);
            }
            let mut raw = self.advance(offset)?;
            match raw.opcode {
                O::Branch | O::BranchConditional | O::Switch | O::Return | O::ReturnValue => {
                    break raw;
                }
                O::Unreachable | O::Kill | O::TerminateInvocation | O::EmitMeshTasksEXT => {
                    break raw;
                }
                O::IgnoreIntersectionKHR | O::TerminateRayKHR | O::AbortKHR => break raw,
                _ if merge.is_some() && !self.is_debug(raw) => {
                    invalid!("a merge instruction must come just before its branch")
                }
                O::SelectionMerge | O::LoopMerge => merge = Some(raw),
                O::Phi => {
                    let (ty, id) = (self.ids.ty(raw.words.next()?)?, raw.words.next()?);
                    let (pairs, []) = raw.words.0.as_chunks() else {
                        invalid!("OpPhi: a value has no block");
                    };
                    self.blocks.phis.push(Phi { ty, id, offset: raw.offset, pairs });
                }
                O::Label | O::FunctionEnd => {
                    // The instruction before may be a terminator that the IR lacks.
                    self.check_opcodes(label.end(), raw.offset)?;
                    invalid!("block %{id} has no terminator");
                }
                _ => {}
            }
        };
        self.blocks.all.push(Block {
            id,
            start: label.end(),
            phis: first_phi..self.blocks.phis.len(),
            merge,
            terminator,
            join: None,
            visited: false,
            cursor: 0,
        });
        Ok(())
    }

    #[cold]
    fn check_opcodes(&mut self, mut offset: usize, end: usize) -> Parsed {
        while offset < end {
            let raw = self.advance(&mut offset)?;
            raw.info()?;
            if raw.opcode == Opcode::AbortKHR {
                unsupported!("Op{}", raw.opcode);
            }
        }
        Ok(())
    }

    pub(super) fn block(&self, id: u32) -> Parsed<BlockId> {
        match self.ids.get(id) {
            Def::Block(block) if self.blocks.current.contains(&(block as usize)) => {
                Ok(block as usize)
            }
            _ => self.ids.mistaken(id, "a block of this function"),
        }
    }

    /// The values that the phis of `to` take on the edge from `from`.
    pub(super) fn phi_arguments(&mut self, from: BlockId, to: BlockId) -> Parsed<Operands> {
        let (parent, offset) = (self.blocks.all[from].id, self.offset);
        let mut args = Operands::new();
        for phi in self.blocks.all[to].phis.clone() {
            let Phi { pairs, .. } = self.blocks.phis[phi];
            self.offset = self.blocks.phis[phi].offset;
            let cursor = self.blocks.all[to].cursor.min(pairs.len());
            let Some(pair) =
                (cursor..pairs.len()).chain(0..cursor).find(|&at| pairs[at][1] == parent)
            else {
                invalid!("OpPhi: it has no value for the edge from %{parent}");
            };
            self.blocks.all[to].cursor = pair;
            let arg = self.value(pairs[pair][0])?;
            if self.module[arg].ty != self.module.types.signless(self.blocks.phis[phi].ty) {
                invalid!("OpPhi: %{} is not of its type", pairs[pair][0]);
            }
            args.push(arg);
        }
        self.offset = offset;
        Ok(args)
    }
}

/// Goes past instructions that have no part in a block's outline. It may stop early, and does at one
/// that is malformed or the last.
#[inline]
fn skip_plain(words: &[u32], mut offset: usize) -> usize {
    let Some(mut first) = words.get(offset) else { return offset };
    loop {
        // Control flow has its opcodes from `OpPhi` on.
        let (opcode, count) = (Opcode(first & 0xffff), (first >> 16) as usize);
        match words.get(offset + count) {
            Some(next) if count != 0 && opcode < Opcode::Phi && opcode != Opcode::FunctionEnd => {
                (first, offset) = (next, offset + count)
            }
            _ => return offset,
        }
    }
}
