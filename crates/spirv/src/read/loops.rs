//! Opens loops and their continuing parts, for the walk of [`flow`](super::flow).

use lapidary_grammar::Opcode;
use lapidary_ir::{Control, Op, Value};
use smallvec::smallvec;

use super::blocks::BlockId;
use super::flow::{Arrival, Frame, Next, Part};
use super::ids::Operands;
use super::scopes::{JoinId, RegionId};
use super::words::{Raw, Words};
use super::{Parsed, Reader};

#[derive(Clone, Copy)]
pub struct Loop {
    pub header: BlockId,
    /// What a branch to the header meant before the loop opened.
    pub outer_join: Option<JoinId>,
    pub head: JoinId,
    continue_target: BlockId,
    pub continuing: JoinId,
    /// What comes before the first exit to the continuing part, and so is visible there.
    pub early: RegionId,
    /// Whether the continue construct is read as more of the first region.
    runs_on: bool,
}

impl Reader<'_> {
    /// Gives the parameters of the loop's head.
    pub(super) fn open_loop(
        &mut self,
        header: BlockId,
        merge: Raw,
        args: &[Value],
    ) -> Parsed<Operands> {
        self.offset = merge.offset;
        let mut words = merge.words;
        let (merge_block, continue_target) =
            (self.block(words.next()?)?, self.block(words.next()?)?);
        let mut hints = Operands::new();
        self.by_grammar(&merge.info()?.operands[2..], Words(words.0), false, &mut hints)?;

        let head = self.label_for(header);
        let head = self.scopes.add_join(head, None);
        // A loop that is its own continue target is all body, so its back edge is a `continue`.
        let (continuing, back_edge) = if continue_target == header {
            let label = self.label_for(header);
            let join = self.scopes.add_join(label, None);
            (join, join)
        } else {
            (self.claim(continue_target, None)?, head)
        };
        let end = self.claim(merge_block, Some(continuing))?;
        let outer_join = self.blocks.all[header].join.replace(back_edge);
        let early = self.scopes.add_region(Some(end));

        let [end, continuing_label, head_label] =
            [end, continuing, head].map(|join| self.scopes.label(join));
        let mut operands: Operands =
            smallvec![end, continuing_label, self.module.list(&hints), head_label];
        operands.extend_from_slice(args);
        let part = Part::Loop(Loop {
            header,
            outer_join,
            head,
            continue_target,
            continuing,
            early,
            runs_on: false,
        });
        self.open(Op::Loop, &operands, merge_block, part)?;
        Ok(self.scopes.place_join(&self.module, head))
    }

    /// When a branch leaves its loop, if it is otherwise the only way to the continue target.
    pub(super) fn tests_loop(&self, targets: [BlockId; 2]) -> Option<bool> {
        let Frame { part: Part::Loop(it), merge, .. } = self.flow.frames.last()? else {
            return None;
        };
        let target = &self.blocks.all[it.continue_target];
        let is_only_way = it.continue_target != it.header
            && target.join == Some(it.continuing)
            && target.phis.is_empty()
            && !self.scopes.is_reached(it.continuing);
        let leaves = |when: &bool| {
            [targets[usize::from(!when)], targets[usize::from(*when)]]
                == [*merge, it.continue_target]
        };
        [true, false].into_iter().find(leaves).filter(|_| is_only_way)
    }

    /// Writers save a block by making a loop's body its continue target. Passes look for the body
    /// in the first region, so it goes there, and the continuing part starts at the back edge.
    pub(super) fn run_on(
        &mut self,
        from: BlockId,
        condition: Value,
        when: bool,
        targets: [BlockId; 2],
    ) -> Next {
        let [end, block] = [!when, when].map(|at| targets[usize::from(at)]);
        let args = self.phi_arguments(from, end)?;
        let label = self.scopes.label(self.blocks.all[end].join.expect("the loop is open"));
        self.exit(end, Control::ExitIf { label, condition, when }, &args, None)?;
        if let Some(Frame { part: Part::Loop(it), .. }) = self.flow.frames.last_mut() {
            it.runs_on = true;
        }
        self.blocks.all[block].join = None;
        Ok(Some(Arrival { block, values: Operands::new(), own: false }))
    }

    /// Starts the continuing part of a loop that [runs on](Self::run_on), if this is its back edge.
    #[inline]
    pub(super) fn catch_up(&mut self, terminator: Raw) {
        let Some(Frame { part: Part::Loop(it @ Loop { runs_on: true, .. }), construct, .. }) =
            self.flow.frames.last_mut()
        else {
            return;
        };
        let header = self.blocks.all[it.header].id;
        if matches!(terminator.opcode, Opcode::Branch | Opcode::BranchConditional)
            && terminator.words.0.iter().take(3).any(|&id| id == header)
        {
            let (join, label) = (it.continuing, self.scopes.label(it.continuing));
            (it.runs_on, construct.in_continuing) = (false, true);
            let exit = self.module.add_control(Control::Exit { label }, &[]);
            self.scopes.add_edge(join, exit);
            self.append(exit);
            self.start_continuing(join);
        }
    }

    /// Gives the parameters of the continuing part.
    fn start_continuing(&mut self, join: JoinId) -> Operands {
        self.flow.continuing += 1;
        let marker = Control::Continuing { label: self.scopes.label(join) };
        let marker = self.module.add_control(marker, &[]);
        self.divide(marker);
        self.scopes.place_join(&self.module, join)
    }

    pub(super) fn continuing(&mut self, it: Loop) -> Next {
        let mut values = self.start_continuing(it.continuing);
        let head = self.scopes.label(it.head);
        if it.continue_target != it.header {
            self.blocks.all[it.continue_target].join = None;
            if self.scopes.is_reached(it.continuing) {
                return Ok(Some(Arrival { block: it.continue_target, values, own: true }));
            }
            values = self.module.params(head).into();
        }
        let back_edge = self.module.add_control(Control::Exit { label: head }, &values);
        self.append(back_edge);
        Ok(None)
    }
}
