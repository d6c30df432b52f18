//! Where in a function each value must be kept.
//!
//! One walk goes backwards through the body with the set of live values. Every edge but `repeat`
//! leads forwards, so its label's set is known by then. What is live at a loop's head is live
//! throughout the loop, which stands in for the edge that leads back.

use std::ops::Range;

use lapidary_ir::{Control, Func, Module, Op, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::params::label_placed_by;

pub(super) type Ranges = SmallVec<[Range<u32>; 2]>;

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
    /// Analyses a function of a module that verifies, or of a [`Folded`](super::Folded) view.
    pub fn new(module: &Module, func: Func) -> Self {
        let function = &module.functions[func];
        let mut values = module.params(function.entry).to_vec();
        for &inst in &function.body {
            values.extend((module[inst].ty != Type::VOID).then_some(inst));
            values.extend(label_placed_by(module, inst).map_or(&[][..], |it| module.params(it)));
        }
        let ranges = values.iter().map(|&value| (value, Ranges::new())).collect();
        let mut walk = Walk {
            module,
            ranges,
            live: FxHashMap::default(),
            at_label: FxHashMap::default(),
            open: Vec::new(),
        };
        (0..function.body.len() as u32)
            .rev()
            .for_each(|at| walk.visit(at, function.body[at as usize]));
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
}

pub(super) fn overlap(a: &[Range<u32>], b: &[Range<u32>]) -> bool {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    few.iter().any(|range| {
        many.get(many.partition_point(|it| it.end <= range.start))
            .is_some_and(|it| it.start < range.end)
    })
}

/// Sorts ranges, and joins those that touch.
pub(super) fn normalise(ranges: &mut Ranges) {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let touches = next.start <= kept.end;
        if touches {
            kept.end = kept.end.max(next.end);
        }
        touches
    });
}

/// A construct whose end has been passed.
struct Open {
    end: u32,
    /// What is live at the start of its later regions, or is passed to them.
    live: FxHashSet<Value>,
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
        let placed = label_placed_by(module, inst);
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
                self.need(&Vec::from_iter(open.live), after);
                open.params.into_iter().for_each(|(param, start)| self.add(param, after..start));
            }
            // Control never falls over a marker, so nothing is live just before one.
            Some(control) if module[inst].op.divides() || module[inst].op == Op::End => {
                let live = std::mem::take(&mut self.live);
                live.iter().for_each(|(&value, &end)| self.add(value, after..end));
                match (control, self.open.last_mut()) {
                    (Control::End { .. }, _) => {
                        self.open.push(Open {
                            end: at,
                            live: FxHashSet::default(),
                            params: Vec::new(),
                        });
                    }
                    (Control::Else | Control::Case { .. }, Some(open)) => {
                        open.live.extend(live.keys().chain(module.args(inst)));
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
