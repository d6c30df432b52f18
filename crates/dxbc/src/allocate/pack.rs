//! Lets instructions that do the same to different lanes share one: an SLP vectoriser.
//!
//! ```text
//! and r0.x, v0.x, l(1)
//! and r1.x, v0.y, l(2)     =>    and r0.xy, v0.xy, l(1, 2)
//! ```
//!
//! Two instructions of one block become one if neither depends on the other, and their results can
//! share a register, as can each pair of their sources. Temporaries are joined to that end, so it
//! never takes a move. It runs after coalescing, which has the first call on each register's lanes.

use smallvec::SmallVec;

use super::schedule::{Node, Schedule, open_result};
use super::{Lane, Temp, move_result, rename};
use crate::machine::Opcode::{self, *};
use crate::machine::{Instruction, Lanes, Operand, Operation, Role};

/// How many partners are tried for one instruction, the nearest first.
const MAX_PARTNERS: usize = 8;

/// Pairs of temporaries that must become one.
type Joins = SmallVec<[[u32; 2]; 5]>;

struct Packer<'a> {
    temps: &'a mut [Temp],
    /// The lanes that each temporary has. They are its first ones.
    widths: Vec<u8>,
    /// The temporary that each has been joined to, or itself, and its first lane there.
    homes: Vec<(u32, u8)>,
    /// Whether a partner is taken even if sources must be joined for it.
    joins_sources: bool,
}

pub fn run(code: &mut Vec<Instruction>, temps: &mut [Temp], widths: Vec<u8>) {
    let mut schedule = Schedule::new(temps.len());
    let homes = (0..temps.len() as u32).map(|temp| (temp, 0)).collect();
    let mut packer = Packer { temps, widths, homes, joins_sources: false };
    let mut nodes: Vec<_> = code.iter_mut().map(|it| schedule.node(it)).collect();
    // Chains that are truly alike read the same registers, and so get their lanes first.
    for joins_sources in [false, true] {
        packer.joins_sources = joins_sources;
        schedule.nodes.reserve(nodes.len());
        nodes.into_iter().for_each(|node| packer.place(node, &mut schedule));
        nodes = schedule.take();
    }
    let placed = |node: Node| {
        rename(node.instruction, |lane| packer.home(lane));
        std::mem::replace(node.instruction, Instruction::new(Ret, &[]))
    };
    *code = nodes.into_iter().map(placed).collect();
}

impl Packer<'_> {
    fn place<'a>(&mut self, mut node: Node<'a>, schedule: &mut Schedule<'a>) {
        let Some(&result) = result_of(&node) else { return schedule.push(node) };
        let may_pack = |other: &Node| {
            result_of(other).is_some_and(|it| {
                are_related(&node, other) && self.join(&mut Joins::new(), it, &result).is_some()
            })
        };
        let partners = schedule.independent(&node, may_pack);
        if partners.is_empty() {
            return schedule.push(node);
        }
        let mut seconds = Vec::with_capacity(8);
        forms(&node).into_iter().for_each(|form| push_commuted(&mut seconds, form));
        let plans = partners
            .iter()
            .take(MAX_PARTNERS)
            .filter_map(|&at| Some((at, self.plan(&schedule.nodes[at], &result, &seconds)?)));
        let Some((at, (joins, first, second))) = plans.min_by_key(|(_, plan)| plan.0.len()) else {
            return schedule.push(node);
        };
        joins.into_iter().for_each(|pair| self.unite(pair));
        let other = &schedule.nodes[at];
        let renamed = |form: Operation, result| {
            let mut instruction = form.into_instruction(result);
            rename(&mut instruction, |lane| self.home(lane));
            instruction
        };
        let first =
            renamed(forms(other).swap_remove(first), *result_of(other).expect("it may pack"));
        let second = renamed(seconds.swap_remove(second), result);
        *node.instruction = fuse(&first, &second).expect("their registers were joined");
        node.open_result = open_result(node.instruction);
        schedule.merge(at, node);
    }

    /// What must be joined for a node to take in an instruction that has this result and these
    /// forms, and which form each then has.
    fn plan(
        &self,
        node: &Node,
        result: &Operand,
        seconds: &[Operation],
    ) -> Option<(Joins, usize, usize)> {
        let mut of_results = Joins::new();
        self.join(&mut of_results, result_of(node)?, result)?;
        let (firsts, mut best) = (forms(node), None::<(Joins, _, _)>);
        for (second_at, second) in seconds.iter().enumerate() {
            for (first_at, first) in firsts.iter().enumerate().filter(|it| it.1.is_like(second)) {
                let mut joins = Joins::from_slice(&of_results);
                let mut sources = first.sources.iter().zip(&second.sources);
                if sources.all(|(a, b)| self.join(&mut joins, a, b).is_some())
                    && (self.joins_sources || joins.len() == of_results.len())
                    && best.as_ref().is_none_or(|best| joins.len() < best.0.len())
                {
                    best = Some((joins, first_at, second_at));
                }
            }
        }
        best
    }

    /// Adds what it takes for two operands to name one register in one way, if they can.
    fn join(&self, joins: &mut Joins, a: &Operand, b: &Operand) -> Option<()> {
        ((a.neg, a.abs) == (b.neg, b.abs)).then_some(())?;
        let Some((a, b)) = a.temp().zip(b.temp()) else {
            let [a, b] = [a, b].map(|it| {
                let mut register = it.register;
                register.relative = register.relative.map(|it| self.home(super::lane(it.0, it.1)));
                register
            });
            return (a == b).then_some(());
        };
        let planned = |temp: u32| {
            let home = self.home(super::lane(temp, 0)).0;
            joins.iter().fold(home, |home, &[kept, gone]| if home == gone { kept } else { home })
        };
        let [a, b] = [a, b].map(planned);
        if a != b {
            (self.planned_width(joins, a) + self.planned_width(joins, b) <= 4).then_some(())?;
            joins.push([a, b]);
        }
        Some(())
    }

    fn planned_width(&self, joins: &[[u32; 2]], temp: u32) -> u8 {
        let joined = joins.iter().filter(|pair| pair[0] == temp);
        self.widths[temp as usize]
            + joined.map(|pair| self.planned_width(joins, pair[1])).sum::<u8>()
    }

    fn unite(&mut self, pair: [u32; 2]) {
        let [kept, gone] = pair.map(|temp| temp as usize);
        self.homes[gone] = (pair[0], self.widths[kept]);
        self.widths[kept] += self.widths[gone];
        if self.temps[gone] == Temp::Variable {
            self.temps[kept] = Temp::Variable;
        }
    }

    /// Where a lane now lies.
    fn home(&self, lane: Lane) -> (u32, u8) {
        let (mut temp, mut lane) = (lane as u32 / 4, lane as u8 % 4);
        while let (home, first) = self.homes[temp as usize]
            && home != temp
        {
            (temp, lane) = (home, (lane + first) % 4);
        }
        (temp, lane)
    }
}

/// The result of an instruction that has room for another's lanes.
fn result_of<'a>(node: &'a Node) -> Option<&'a Operand> {
    node.open_result.map(|at| &node.instruction.operands[at])
}

/// Whether two instructions may have a form in common.
fn are_related(a: &Node, b: &Node) -> bool {
    let family = |opcode: Opcode| match opcode {
        Add | Mul => Mad,
        IAdd | IMul | IShl | INeg => IMad,
        _ => opcode,
    };
    match [a, b].map(|it| family(it.instruction.opcode)) {
        [Mov, Mad | IMad] | [Mad | IMad, Mov] => true,
        [a, b] => a == b,
    }
}

/// The ways to write an instruction. Sums and products are all cases of a multiply-add.
fn forms(node: &Node) -> Vec<Operation> {
    let own = Operation::of(node.instruction).expect("it is lanewise");
    let (source, is_copy) = (own.sources[0], node.instruction.is_copy());
    let mut forms = Vec::with_capacity(4);
    if is_copy && !source.is_constant() {
        forms.push(own.with(IMad, &[source, Operand::word(1), Operand::word(0)]));
    }
    // Other bits might be a denormal, which arithmetic would flush.
    if !own.is_precise && (!is_copy || node.moves_floats) {
        forms.extend(own.as_mad());
    }
    forms.extend(own.as_imad());
    if matches!(own.opcode, Add | IAdd)
        && let Some(mut turned) = forms.last().filter(|it| !it.sources[2].is_constant()).cloned()
    {
        turned.sources.swap(0, 2);
        forms.push(turned);
    }
    if forms.iter().all(|it| it.opcode != own.opcode) {
        forms.insert(0, own);
    }
    forms
}

/// Adds an operation with its first two sources in each order, and with each sign, that it allows.
fn push_commuted(all: &mut Vec<Operation>, operation: Operation) {
    let (opcode, is_precise, own) = (operation.opcode, operation.is_precise, all.len());
    let is_product = matches!(opcode, Mul | Mad | IMul | IMad);
    all.push(operation);
    // Which of two zeros is the lesser may depend on their order.
    if is_product
        || matches!(opcode, Add | And | Or | Xor | Eq | Ne | IEq | INe | IMin | IMax | UMin | UMax)
        || matches!(opcode, Min | Max) && !is_precise
    {
        all.push(all[own].clone());
        all[own + 1].sources.swap(0, 1);
    }
    if matches!(opcode, Mad | IMad)
        && all[own].sources[..2].iter().any(|it| it.neg || it.is_constant())
    {
        let role = if opcode == Mad { Role::Float } else { Role::Int };
        for at in own..own + 2 {
            all.push(all[at].clone());
            all[at + 2].sources[..2].iter_mut().for_each(|it| *it = it.negated(role));
        }
    }
}

/// One instruction for two that are alike, and name the same registers.
fn fuse(first: &Instruction, second: &Instruction) -> Option<Instruction> {
    let (mut operation, mut result) = (Operation::of(first)?, *first.result()?);
    let more = second.result()?.lanes.mask();
    operation.take_lanes(&Operation::of(second)?, more)?;
    result.lanes = Lanes::Mask(result.lanes.mask() | more);
    let mut fused = operation.simplest(result.lanes.mask()).into_instruction(result);
    move_result(&mut fused, [0, 1, 2, 3]);
    Some(fused)
}
