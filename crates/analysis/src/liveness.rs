//! Where in a function each value must be kept.
//!
//! One walk goes backwards through the body with the set of live values. Every edge but `repeat`
//! leads forwards, so its label's set is known by then. What is live at a loop's head is live
//! throughout the loop, which stands in for the edge that leads back.
//!
//! That costs the number of live values at every edge. Where it comes to too much, each value gets
//! one range with no holes instead.

use std::ops::Range;

use lapidary_ir::{Control, Func, Function, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// How many live values the walk may handle for each instruction, and whatever their number.
const VALUES_PER_INSTRUCTION: usize = 32;
const SPARE_VALUES: usize = 1 << 14;

pub(crate) type Ranges = SmallVec<[Range<u32>; 2]>;

/// The live ranges of one function's values.
///
/// Point `p` lies just before the instruction at position `p` of the body. So a result may share a
/// register with an operand that it is the last to use.
#[derive(Clone, Debug)]
pub struct Liveness {
    values: Vec<Value>,
    ranges: FxHashMap<Value, Ranges>,
}

impl Liveness {
    /// Analyses a function of a module that verifies, or of a `Folded` view.
    pub fn new(module: &Module, func: Func) -> Self {
        let function = &module.functions[func];
        let mut values = module.params(function.entry).to_vec();
        for &inst in &function.body {
            values.extend((module[inst].ty != Type::VOID).then_some(inst));
            values.extend(module.placed_label(inst).map_or(&[][..], |it| module.params(it)));
        }
        let ranges = values.iter().map(|&value| (value, Ranges::new())).collect();
        let mut walk = Walk {
            module,
            ranges,
            live: FxHashMap::default(),
            at_label: FxHashMap::default(),
            open: Vec::new(),
        };
        let mut budget = VALUES_PER_INSTRUCTION * function.body.len() + SPARE_VALUES;
        for (at, &inst) in function.body.iter().enumerate().rev() {
            let cost = if module.control(inst).is_some() { walk.live.len() } else { 0 };
            let Some(rest) = budget.checked_sub(cost) else {
                return Self { values, ranges: hulls(module, function) };
            };
            budget = rest;
            walk.visit(at as u32, inst);
        }
        module.params(function.entry).iter().for_each(|&param| walk.define(param, 0));
        walk.ranges.values_mut().for_each(normalise);
        Self { values, ranges: walk.ranges }
    }

    /// The function's parameters, its results and its labels' parameters, in order of definition.
    pub fn values(&self) -> &[Value] {
        &self.values
    }

    /// The points at which a value is live, in order. One that nothing uses is live at one point.
    /// Constants and globals have none.
    pub fn ranges(&self, value: Value) -> &[Range<u32>] {
        self.ranges.get(&value).map_or(&[], |ranges| ranges)
    }

    /// Whether two values are live at the same point.
    pub fn interfere(&self, a: Value, b: Value) -> bool {
        overlap(self.ranges(a), self.ranges(b))
    }

    /// The register pressure: the most scalars that are live at one point.
    pub fn peak_scalars(&self, module: &Module) -> u64 {
        let mut changes = Vec::new();
        for &value in &self.values {
            let ty = module[value].ty;
            let lanes = |ty| i64::from(module.types.shape(ty).lanes);
            let member = module.types.member(ty, 0).map_or(0, |it| lanes(it).max(1));
            let scalars = module.member_count(ty).map_or(lanes(ty), |it| i64::from(it) * member);
            for range in self.ranges(value) {
                changes.resize(changes.len().max(range.end as usize + 1), 0);
                changes[range.start as usize] += scalars;
                changes[range.end as usize] -= scalars;
            }
        }
        let pressures = changes.iter().scan(0, |live, change| {
            *live += change;
            Some(*live as u64)
        });
        pressures.max().unwrap_or(0)
    }
}

pub(crate) fn overlap(a: &[Range<u32>], b: &[Range<u32>]) -> bool {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    few.iter().any(|range| {
        many.get(many.partition_point(|it| it.end <= range.start))
            .is_some_and(|it| it.start < range.end)
    })
}

/// Adds ranges that overlap none of those there are. Both are in order.
pub(crate) fn unite(ranges: &mut Ranges, mut more: Ranges) {
    if ranges.len() < more.len() {
        std::mem::swap(ranges, &mut more);
    }
    for range in more {
        let at = ranges.partition_point(|it| it.end < range.start);
        match ranges.get_mut(at..).unwrap_or_default() {
            [before, after, ..] if (before.end, after.start) == (range.start, range.end) => {
                before.end = after.end;
                ranges.remove(at + 1);
            }
            [next, ..] if next.start <= range.end => {
                *next = next.start.min(range.start)..next.end.max(range.end);
            }
            _ => ranges.insert(at, range),
        }
    }
}

/// From each definition to the last use, and on to the end of any loop that holds only the use.
fn hulls(module: &Module, function: &Function) -> FxHashMap<Value, Ranges> {
    let (body, mut open) = (&function.body, Vec::new());
    // For each position, where the innermost construct starts, and for an opener where it ends.
    let (mut starts, mut ends) = (Vec::new(), vec![0; body.len()]);
    for (at, &inst) in (0..).zip(body) {
        open.extend(module[inst].op.opens().then_some(at));
        starts.push(open.last().copied().unwrap_or(0));
        open.pop_if(|_| module[inst].op == Op::End).inspect(|&start| ends[start as usize] = at);
    }
    let params = module.params(function.entry).iter();
    let mut hulls: FxHashMap<_, _> = params.map(|&param| (param, 0..1)).collect();
    let mut loops = Vec::<u32>::new();
    for (at, &inst) in (0..).zip(body) {
        let op = module[inst].op;
        loops.pop_if(|start| ends[*start as usize] == at);
        for operand in module.operands(inst) {
            if let Some(hull) = hulls.get_mut(operand) {
                let around = loops.get(loops.partition_point(|&start| start < hull.start));
                hull.end = hull.end.max(around.map_or(at + 1, |&start| ends[start as usize]));
            }
        }
        loops.extend((op == Op::Loop).then_some(at));
        // The `switch` gives its cases their parameters.
        let start = if matches!(op, Op::Case | Op::Default) { starts[at as usize] } else { at };
        let params = module.placed_label(inst).map_or(&[][..], |label| module.params(label));
        let own = (module[inst].ty != Type::VOID).then_some(&inst);
        hulls.extend(params.iter().chain(own).map(|&value| (value, start + 1..at + 2)));
    }
    hulls.into_iter().map(|(value, hull)| (value, [hull].into_iter().collect())).collect()
}

/// Sorts ranges, and joins those that touch.
fn normalise(ranges: &mut Ranges) {
    lapidary_ir::sort_by_key(ranges, |range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}

/// A construct whose end has been passed.
#[derive(Default)]
struct Open {
    end: u32,
    /// What is live at the start of its later regions, and what is passed to them.
    live: FxHashSet<Value>,
    args: Vec<Value>,
    /// The parameters of its cases, with the points at which those start.
    params: Vec<(Value, u32)>,
}

struct Walk<'a> {
    module: &'a Module,
    ranges: FxHashMap<Value, Ranges>,
    /// Each value that is live here, with the end of the range at hand.
    live: FxHashMap<Value, u32>,
    at_label: FxHashMap<Value, Vec<Value>>,
    open: Vec<Open>,
}

impl Walk<'_> {
    fn visit(&mut self, at: u32, inst: Value) {
        let (module, after) = (self.module, at + 1);
        let placed = module.placed_label(inst);
        let params = placed.map_or(&[][..], |label| module.params(label));
        params.iter().for_each(|&param| self.define(param, after));
        match module.control(inst) {
            None if module[inst].ty != Type::VOID => self.define(inst, after),
            Some(Control::Exit { label } | Control::ExitIf { label, .. }) => {
                let live = self.at_label.remove(&label).unwrap_or_default();
                self.need(&live, after);
                self.at_label.insert(label, live);
            }
            Some(control) if module[inst].op.opens() => {
                let open = self.open.pop().expect("the body verifies");
                if let Control::Loop { .. } = control {
                    self.live.values_mut().for_each(|end| *end = open.end.max(*end));
                }
                // A `switch` writes the parameters of all its cases, so what any case needs must outlast that.
                self.need(&Vec::from_iter(open.live), after + u32::from(!open.params.is_empty()));
                self.need(&open.args, after);
                open.params.into_iter().for_each(|(param, start)| self.add(param, after..start));
            }
            // Control never falls over a marker, so nothing is live just before one.
            Some(control) if module[inst].op.divides() || module[inst].op == Op::End => {
                let live = std::mem::take(&mut self.live);
                live.iter().for_each(|(&value, &end)| self.add(value, after..end));
                match (control, self.open.last_mut()) {
                    (Control::End { .. }, _) => {
                        self.open.push(Open { end: at, ..Open::default() });
                    }
                    (Control::Else | Control::Case { .. }, Some(open)) => {
                        open.live.extend(live.keys());
                        open.args.extend(module.args(inst));
                        open.params.extend(params.iter().map(|&param| (param, after)));
                    }
                    _ => {}
                }
                self.at_label.extend(placed.map(|label| (label, live.into_keys().collect())));
                return;
            }
            _ => {}
        }
        self.need(module.operands(inst), after);
    }

    /// Says that these values are live up to a point, which is not included.
    fn need(&mut self, values: &[Value], end: u32) {
        for &value in values.iter().filter(|value| self.ranges.contains_key(value)) {
            self.live.entry(value).or_insert(end);
        }
    }

    fn define(&mut self, value: Value, start: u32) {
        let end = self.live.remove(&value).unwrap_or(start + 1);
        self.add(value, start..end);
    }

    fn add(&mut self, value: Value, range: Range<u32>) {
        self.ranges.entry(value).or_default().push(range);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hull_covers_the_exact_ranges() {
        for seed in 0..200 {
            let mut module = lapidary_generate::Program::new(seed).module;
            lapidary_passes::run(&mut module, &Default::default()).unwrap();
            for (func, function) in &module.functions {
                let (exact, hulls) = (Liveness::new(&module, func), hulls(&module, function));
                for value in exact.values() {
                    let (ranges, hull) = (exact.ranges(*value), &hulls[value][0]);
                    let (start, end) = (ranges[0].start, ranges[ranges.len() - 1].end);
                    assert!(hull.start <= start && end <= hull.end, "seed {seed}, {value:?}");
                }
            }
        }
    }

    #[test]
    fn uniting_gives_what_sorting_would() {
        // Each of eight points belongs to one list, the other or neither.
        for owners in 0..3u32.pow(8) {
            let of = |wanted: &[u32]| {
                let points = (0..8).filter(|&at| wanted.contains(&(owners / 3u32.pow(at) % 3)));
                let mut ranges = points.map(|at| at..at + 1).collect();
                normalise(&mut ranges);
                ranges
            };
            let mut united = of(&[1]);
            unite(&mut united, of(&[2]));
            assert_eq!(united, of(&[1, 2]));
        }
    }
}
