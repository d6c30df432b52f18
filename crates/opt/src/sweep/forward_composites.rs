//! Finds the member that an extract names, through whatever put it there.
//!
//! ```text
//! %s = construct %a, %b
//! %t = insert %c, %s, 0       =>    store @out, %b
//! %m = extract %t, 1
//! store @out, %m
//! ```
//!
//! It also sees through copies, joins chains of accesses, and finds a whole that was only taken
//! apart and put together again.

use lapidary_ir::{Flags, Module, Op, TypeKind, Value};
use smallvec::{SmallVec, smallvec};

use super::Sweep;
use super::part::{Part, Parts, alone};
use lapidary_analysis::lanes::lane_source;
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "forward-composites",
    summary: "Take members from where they were inserted, and see through copies",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::FORWARD_COMPOSITES);

/// How many instructions one extract looks through.
const MAX_STEPS: usize = 64;

/// What an access costs apart from its indices, with a share of its pointer type.
const ACCESS_WORDS: usize = 6;

type Operands = SmallVec<[Value; 8]>;

impl Sweep<'_, '_> {
    #[inline]
    pub fn forward_composites(&mut self, inst: Value) -> Option<Value> {
        let module = &*self.module;
        let same_type = |value: Value| module[value].ty == module[inst].ty;
        let (name, value) = match (module[inst].op, module.operands(inst)) {
            (Op::Copy | Op::Access | Op::CopyLogical, &[source]) if same_type(source) => {
                ("copy", source)
            }
            (Op::Access, _) => return self.join_accesses(inst),
            (Op::Extract, _) => return self.forward_extract(inst),
            (Op::ExtractDynamic | Op::InsertDynamic, _) => return self.fix_lane(inst),
            (Op::Insert, &[member, whole, ref path @ ..])
                if is_member(module, member, whole, path) =>
            {
                ("insert-unchanged", whole)
            }
            (Op::Construct, members) => {
                ("reassembled", whole_of(module, members).filter(|&it| same_type(it))?)
            }
            (Op::ImageOf, &[both]) if module[both].op == Op::Combine => {
                ("image-of", Some(module.operands(both)[0]).filter(|&image| same_type(image))?)
            }
            _ => return None,
        };
        self.spend(&PASS, name, inst).then_some(value)
    }

    /// Joins an access to its base, if that is likely to leave the base with no use.
    fn join_accesses(&mut self, inst: Value) -> Option<Value> {
        let (&base, indices) = self.module.operands(inst).split_first()?;
        if self.module[base].op == Op::Access && self.is_only_a_base(base) {
            let operands: Operands =
                self.module.operands(base).iter().chain(indices).copied().collect();
            let is_plain = !self.module[base].flags.contains(Flags::DECORATED);
            if is_plain && self.spend(&PASS, "join-accesses", inst) {
                let operands: Operands =
                    operands.iter().map(|&it| self.module.resolved(it)).collect();
                self.rewrite(inst, Op::Access, &operands);
                self.module.stand_for(base, inst);
            }
        }
        None
    }

    /// A struct or an array is seldom loaded whole, but each access must then repeat the indices.
    fn is_only_a_base(&self, access: Value) -> bool {
        let (module, uses) = (&*self.module, self.info.uses(access) as usize);
        let pointee = module.pointee(access).map(|ty| module.types[ty]);
        let is_aggregate = matches!(pointee, Some(TypeKind::Struct(_) | TypeKind::Array { .. }));
        let indices = module.operands(access).len() - 1;
        uses <= 1 || (is_aggregate && (uses - 1) * indices <= ACCESS_WORDS)
    }

    /// A dynamic index that is a constant in range.
    fn fix_lane(&mut self, inst: Value) -> Option<Value> {
        let operands = Operands::from(self.module.operands(inst));
        let (vector, index) = (operands[0], self.module.bits(operands[operands.len() - 1])?);
        let lanes = self.module.member_count(self.module[vector].ty)?;
        if index >= lanes.into() || !self.spend(&PASS, "constant-lane", inst) {
            return None;
        }
        let index = self.module.literal(index as u32);
        match operands[..] {
            [_, lane, _] => self.rewrite(inst, Op::Insert, &[lane, vector, index]),
            _ => self.rewrite(inst, Op::Extract, &[vector, index]),
        }
        self.forward_composites(inst)
    }

    fn forward_extract(&mut self, inst: Value) -> Option<Value> {
        let (&start, path) = self.module.operands(inst).split_first()?;
        if !self.is_selectable(inst) && self.module[start].op.is_constant() {
            return None;
        }
        // The path is kept last index first, so that a step pops it.
        let mut path: SmallVec<[u32; 8]> =
            path.iter().rev().filter_map(|&it| self.module.word(it)).collect();
        let (mut source, mut steps, mut marked) = (start, 0, None);
        while !path.is_empty()
            && steps < MAX_STEPS
            && let Some(inner) = self.step_into(source, &mut path, inst)
        {
            marked = marked.or(self.module.is_non_uniform(source).then_some(source));
            (source, steps) = (self.module.resolved(inner), steps + 1);
        }
        if steps == 0 || !self.spend(&PASS, "extract", inst) {
            return None;
        }
        marked.into_iter().for_each(|whole| self.module.stand_for(whole, inst));
        if path.is_empty() {
            return Some(source);
        }
        let mut operands: Operands = smallvec![source];
        operands.extend(path.iter().rev().map(|&index| self.module.literal(index)));
        self.rewrite(inst, Op::Extract, &operands);
        None
    }

    /// An earlier value that holds the member of `source` at `path`, which becomes the path there.
    fn step_into(
        &mut self,
        source: Value,
        path: &mut SmallVec<[u32; 8]>,
        extract: Value,
    ) -> Option<Value> {
        let (module, last) = (&*self.module, path.len() - 1);
        let (operands, index) = (module.operands(source), path[last]);
        let words = |literals: &[Value]| -> SmallVec<[u32; 8]> {
            literals.iter().filter_map(|&literal| module.word(literal)).collect()
        };
        let is_vector = matches!(module.types[module[source].ty], TypeKind::Vector { .. });
        match module[source].op {
            Op::Construct | Op::Shuffle if is_vector => match lane_source(module, source, index) {
                Some((part, _)) if module.hides(source, part) => None,
                Some((part, Some(lane))) => {
                    path[last] = lane;
                    Some(part)
                }
                Some((part, None)) => path.pop().map(|_| part),
                None if self.is_selectable(extract) => {
                    path.pop().map(|_| self.module.undef(self.module[extract].ty))
                }
                None => None,
            },
            Op::Construct => operands.get(index as usize).copied().inspect(|_| path.truncate(last)),
            Op::Composite | Op::Zero | Op::Undef if self.is_selectable(source) => {
                self.module.constant_member(source, index).inspect(|_| path.truncate(last))
            }
            Op::Insert => {
                let inserted = words(&operands[2..]);
                if inserted.iter().zip(path.iter().rev()).any(|(a, b)| a != b) {
                    return Some(operands[1]);
                }
                path.truncate(path.len().checked_sub(inserted.len())?);
                Some(operands[0])
            }
            // A longer path costs a word, so it must free the extract or lead somewhere.
            Op::Extract if self.info.uses(source) <= 1 || module[operands[0]].op == Op::Insert => {
                path.extend(words(&operands[1..]).into_iter().rev());
                Some(operands[0])
            }
            // Only arrays and structs differ between the two sides.
            Op::CopyLogical => {
                let kind = module.types[module[extract].ty];
                (!matches!(kind, TypeKind::Array { .. } | TypeKind::Struct(_)))
                    .then_some(operands[0])
            }
            _ => None,
        }
    }
}

/// Whether `member` was extracted from `whole` at `path`.
fn is_member(module: &Module, member: Value, whole: Value, path: &[Value]) -> bool {
    module[member].op == Op::Extract
        && module.operands(member).split_first() == Some((&whole, path))
}

/// The value whose first members these are, in order.
fn whole_of(module: &Module, members: &[Value]) -> Option<Value> {
    let whole = *module.operands(*members.first()?).first()?;
    let in_place = |(index, &member): (u32, &Value)| match *module.operands(member) {
        [from, at] => {
            module[member].op == Op::Extract && from == whole && module.word(at) == Some(index)
        }
        _ => false,
    };
    (0..).zip(members).all(in_place).then(|| module.resolved(whole))
}
