//! Traces each lane of a vector to its source, and makes the vector in one step where it can.
//!
//! ```text
//! %x = extract %v, 0
//! %y = extract %v, 1
//! %a = insert %x, %w, 2       =>    %b = shuffle %w, %v, 0, 1, 4, 5
//! %b = insert %y, %a, 3
//! ```
//!
//! The steps in between are left for `remove-dead-code`. An undefined lane takes whatever suits.

use lapidary_ir::{Op, Type, Value};
use smallvec::{SmallVec, smallvec};

use super::Sweep;
use super::part::{Part, Parts, alone};
use lapidary_analysis::lanes::Lane;
use lapidary_pass::Pass;

pub static PASS: Pass = Pass {
    name: "rebuild-vectors",
    summary: "Make each vector from the sources of its lanes in the fewest instructions",
    body: alone!(PART),
    ..Pass::OPTIMISATION
};

pub static PART: Part = Part(&PASS, Parts::REBUILD_VECTORS);

type Lanes = SmallVec<[Lane; 4]>;
type Operands = SmallVec<[Value; 6]>;

impl Sweep<'_, '_> {
    #[inline]
    pub fn rebuild_vector(&mut self, inst: Value) -> Option<Value> {
        let ty = self.module[inst].ty;
        if self.module.types.shape(ty).lanes < 2 || !self.is_selectable(inst) {
            return None;
        }
        let count = self.module.types.shape(ty).lanes.into();
        let lanes: Lanes = (0..count).map(|lane| Lane::trace(self.module, inst, lane)).collect();
        if let Some(value) = self.as_constant(ty, &lanes).or_else(|| self.as_whole(ty, &lanes)) {
            return self.spend(&PASS, "existing-vector", inst).then_some(value);
        }
        let (op, operands) = self.cheapest(inst, &lanes)?;
        let is_new = op != self.module[inst].op || operands[..] != *self.module.operands(inst);
        if is_new && self.spend(&PASS, "rebuild", inst) {
            self.rewrite(inst, op, &operands);
        }
        None
    }

    fn cheapest(&mut self, inst: Value, lanes: &[Lane]) -> Option<(Op, Operands)> {
        let ty = self.module[inst].ty;
        let construct = self.as_construct(lanes);
        // A construct is the shorter instruction, but its scalars may need one each.
        let frees_extract = construct
            .as_ref()
            .is_none_or(|parts| parts.iter().any(|&it| self.only_feeds(it, parts)));
        if frees_extract {
            let other = self.as_shuffle(lanes).or_else(|| self.as_insert(ty, lanes));
            if let Some(other) = other.or_else(|| self.as_swizzle_and_scalars(inst, lanes)) {
                return Some(other);
            }
        }
        // An undefined lane would make an insert into nothing grow into a construct.
        let is_padded = self.module[inst].op == Op::Insert
            && lanes.iter().filter(|it| !it.is_undefined()).count() == 1;
        construct.filter(|_| !is_padded).map(|parts| (Op::Construct, parts))
    }

    /// Whether `part` is an extract that nothing but this vector needs.
    fn only_feeds(&self, part: Value, parts: &[Value]) -> bool {
        self.module[part].op == Op::Extract
            && self.info.uses(part) as usize <= parts.iter().filter(|&&it| it == part).count()
    }

    fn as_constant(&mut self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let constant = |lane: &Lane| lane.scalar.filter(|&it| self.module[it].op.is_constant());
        if lanes.iter().any(|lane| !lane.is_undefined() && constant(lane).is_none()) {
            return None;
        }
        let Some(filler) = lanes.iter().find_map(constant) else {
            return Some(self.module.undef(ty));
        };
        let members: Operands = lanes.iter().map(|lane| lane.scalar.unwrap_or(filler)).collect();
        Some(self.module.composite(ty, &members))
    }

    fn as_whole(&self, ty: Type, lanes: &[Lane]) -> Option<Value> {
        let (vector, _) = lanes.iter().find_map(|lane| lane.of)?;
        let in_place = lanes.iter().enumerate().all(|(at, lane)| lane.is(vector, at));
        (in_place && self.module[vector].ty == ty).then_some(vector)
    }

    /// From scalars that exist and whole vectors.
    fn as_construct(&self, mut lanes: &[Lane]) -> Option<Operands> {
        let (filler, mut parts) = (lanes.iter().find_map(|lane| lane.scalar), Operands::new());
        while let Some(first) = lanes.first() {
            let whole = first.of.and_then(|(vector, _)| {
                let run =
                    lanes.get(..self.module.types.shape(self.module[vector].ty).lanes.into())?;
                run.iter()
                    .enumerate()
                    .all(|(at, lane)| lane.is(vector, at))
                    .then_some((vector, run.len()))
            });
            let scalar = if first.is_undefined() { filler } else { first.scalar };
            let (part, len) = whole.or(scalar.map(|scalar| (scalar, 1)))?;
            parts.push(part);
            lanes = &lanes[len..];
        }
        (parts.len() > 1).then_some(parts)
    }

    fn as_shuffle(&mut self, lanes: &[Lane]) -> Option<(Op, Operands)> {
        let (a, filler) = lanes.iter().find_map(|lane| lane.of)?;
        let b = lanes.iter().filter_map(|lane| lane.of).find(|of| of.0 != a).map_or(a, |of| of.0);
        let split = u32::from(self.module.types.shape(self.module[a].ty).lanes);
        let mut operands: Operands = smallvec![a, b];
        for lane in lanes {
            operands.push(self.module.literal(match lane.of {
                Some((vector, at)) if vector == a => at,
                Some((vector, at)) if vector == b => split + at,
                None if lane.is_undefined() => filler,
                _ => return None,
            }));
        }
        Some((Op::Shuffle, operands))
    }

    /// A vector with one lane changed.
    fn as_insert(&mut self, ty: Type, lanes: &[Lane]) -> Option<(Op, Operands)> {
        let mut bases =
            lanes.iter().filter_map(|lane| lane.of).filter(|of| self.module[of.0].ty == ty);
        let (base, at) = bases.find_map(|(base, _)| {
            let mut others = (0..lanes.len()).filter(|&at| !lanes[at].is(base, at));
            others.next().filter(|_| others.next().is_none()).map(|at| (base, at))
        })?;
        Some((Op::Insert, smallvec![lanes[at].scalar?, base, self.module.literal(at as u32)]))
    }

    /// Two instructions in place of a construct and the extracts of a run of its lanes.
    fn as_swizzle_and_scalars(&mut self, inst: Value, lanes: &[Lane]) -> Option<(Op, Operands)> {
        let parts = Operands::from(self.module.operands(inst));
        if self.module[inst].op != Op::Construct || parts.len() != lanes.len() {
            return None;
        }
        let is_spare = |at: &usize| lanes[*at].of.is_some() && self.only_feeds(parts[*at], &parts);
        let start = (0..lanes.len()).find(is_spare)?;
        let end = start + (start..lanes.len()).take_while(is_spare).count();
        if end - start == lanes.len() || parts[start..end].iter().all(|&part| part == parts[start])
        {
            return None;
        }
        let (_, operands) = self.as_shuffle(&lanes[start..end])?;
        if !self.spend(&PASS, "swizzle", inst) {
            return None;
        }
        let lane = self.module.types.lane(self.module[inst].ty);
        let ty = self.module.types.vector(lane, (end - start) as u8);
        let swizzle = [self.build(Op::Shuffle, ty, &operands, inst)];
        Some((Op::Construct, [&parts[..start], &swizzle, &parts[end..]].concat().into()))
    }
}
