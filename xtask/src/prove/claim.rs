//! Asks for values on which a rule is wrong, at one choice of types and one number of lanes.
//!
//! Given that the guard holds, that the pattern is no undefined behaviour and that its floats keep
//! the promises which the rule needs, the replacement must be no undefined behaviour, must be
//! defined wherever the pattern is, and must have the pattern's value. Any variable may be undefined.

use lapidary_ir::{Class, Flags, Op};
use lapidary_rules::{Kind, LaneUse, Node, NodeId, Query, RuleSet, Typing, lane_use};

use super::meaning::{Lane, Lanes};
use super::script::{Script, all};

/// A script that is satisfiable only if the rule is wrong.
pub struct Claim {
    pub script: String,
    /// The terms that a counterexample shows, each with a label.
    pub shown: Vec<(String, Lanes)>,
}

struct Encoder<'a> {
    set: &'a RuleSet,
    script: Script,
    typing: Typing,
    needs: Flags,
    vector_len: usize,
    in_pattern: bool,
    /// By slot, each with whether it is a constant.
    variables: Vec<Option<(Lanes, bool)>>,
    /// What the replacement needs so as to be no undefined behaviour.
    safe: Vec<String>,
}

/// The claim of a rule, unless it has an operation with no theory.
pub fn claim(set: &RuleSet, index: usize, typing: Typing, vector_len: u8) -> Option<Claim> {
    let (rule, names) = (&set.rules[index], set.variables(index));
    let reals = rule.changes_rounding();
    let mut encoder = Encoder {
        set,
        script: Script::new(reals),
        typing,
        needs: rule.needs,
        vector_len: vector_len.into(),
        in_pattern: true,
        variables: vec![None; names.len()],
        safe: Vec::new(),
    };
    let len = match *set.node(rule.pattern) {
        Node::Expression { op, .. } if lane_use(op, op.typing().0) == LaneUse::One => 1,
        _ => vector_len.into(),
    };
    let (old, _) = encoder.node(rule.pattern, len)?;
    encoder.in_pattern = false;
    let (guard, _) = encoder.node(rule.guard, vector_len.into())?;
    let (new, _) = encoder.node(rule.replacement, len)?;

    let Encoder { mut script, variables, safe, .. } = encoder;
    script.assert(&all(guard.lanes.iter().map(|lane| &lane.value)));
    let lanes = (0..len).map(|lane| {
        let (Lane { value: x, defined }, y) = (old.at(lane), &new.at(lane).value);
        let same = match old.kind.class() {
            Class::Float if reals => format!("(=> {defined} (= {x} {y}))"),
            Class::Float => {
                let zeros = rule.needs.contains(Flags::NO_SIGNED_ZERO);
                format!("(or (= {x} {y}) (and ($is_nan {x}) ($is_nan {y})) (and {zeros} ($feq {x} {y})))")
            }
            _ => format!("(= {x} {y})"),
        };
        format!("(and {same} (=> {defined} {}))", new.at(lane).defined)
    });
    script.assert(&format!("(not {})", all(lanes.chain(safe))));
    let variables = names.into_iter().zip(variables.into_iter().flatten().map(|entry| entry.0));
    let results = [("the pattern".into(), old), ("the replacement".into(), new)];
    Some(Claim { script: script.finish(), shown: variables.chain(results).collect() })
}

fn defined(kind: Kind, values: impl IntoIterator<Item = String>) -> Lanes {
    let lane = |value| Lane { value, defined: "true".into() };
    Lanes { kind, lanes: values.into_iter().map(lane).collect() }
}

impl Encoder<'_> {
    /// So many lanes of a node, and whether it is a constant.
    fn node(&mut self, id: NodeId, len: usize) -> Option<(Lanes, bool)> {
        let node = *self.set.node(id);
        let kind = self.typing[node.ty()];
        let (mut result, constant) = match node {
            Node::Constant { literal, .. } => {
                (defined(kind, [self.script.literal(kind, literal.bits(kind))?]), true)
            }
            Node::Option { bits, .. } => {
                (defined(kind, [self.script.unknown(kind, format!("option {bits}"))]), true)
            }
            Node::Variable { slot, constant, .. } => self.variable(slot, kind, constant, len),
            Node::Named { slot, inner, .. } => {
                let named = self.node(inner, len)?;
                self.variables[usize::from(slot)].insert(named).clone()
            }
            Node::Query { query, arg, .. } => (self.query(query, arg, kind)?, true),
            Node::Expression { op, .. } => self.expression(op, node, len)?,
        };
        // Where a vector stands for a scalar, the matcher has seen that its lanes are all one.
        for Lane { value, defined } in result.lanes.iter().skip(len) {
            let first = &result.lanes[0];
            let same = format!("(and (= {value} {}) (= {defined} {}))", first.value, first.defined);
            self.script.assert(&same);
        }
        result.lanes = (0..len).map(|lane| result.at(lane).clone()).collect();
        if self.in_pattern && kind.class() == Class::Float {
            for (promise, test) in [(Flags::NOT_NAN, "$is_nan"), (Flags::NOT_INF, "$is_inf")] {
                let lanes = result.lanes.iter().filter(|_| self.needs.contains(promise));
                self.script
                    .assert(&all(lanes.map(|lane| format!("(not ({test} {}))", lane.value))));
            }
        }
        Some((result, constant))
    }

    fn variable(&mut self, slot: u8, kind: Kind, constant: bool, len: usize) -> (Lanes, bool) {
        let script = &mut self.script;
        let lane = |lane| Lane {
            value: script.unknown(kind, format!("value {slot} {lane}")),
            defined: match constant {
                true => "true".into(),
                false => script.unknown(Kind::Bool, format!("defined {slot} {lane}")),
            },
        };
        let new = || (Lanes { kind, lanes: (0..len).map(lane).collect() }, constant);
        self.variables[usize::from(slot)].get_or_insert_with(new).clone()
    }

    fn expression(&mut self, op: Op, node: Node, len: usize) -> Option<(Lanes, bool)> {
        let (kind, mut args, mut constant) = (self.typing[node.ty()], Vec::new(), !self.in_pattern);
        for (&arg, &slot) in node.children().iter().zip(op.typing().1) {
            let len = match lane_use(op, slot) {
                LaneUse::Each => len,
                LaneUse::One => 1,
                LaneUse::Whole => self.vector_len,
            };
            let (lanes, is_constant) = self.node(arg, len)?;
            args.push(lanes);
            constant &= is_constant;
        }
        let (result, safe) = self.script.apply(op, kind, &args)?;
        if self.in_pattern || constant {
            self.script.assert(&safe);
        } else {
            self.safe.push(safe);
        }
        // The matcher gives up on a constant that is undefined or not finite.
        for Lane { value, defined } in result.lanes.iter().filter(|_| constant) {
            self.script.assert(defined);
            if kind.class() == Class::Float {
                self.script.assert(&format!("(not (or ($is_nan {value}) ($is_inf {value})))"));
            }
        }
        Some((result, constant))
    }

    /// An answer is any value that tells the truth.
    fn query(&mut self, query: Query, arg: NodeId, kind: Kind) -> Option<Lanes> {
        let (of, _) = self.node(arg, self.vector_len)?;
        if query == Query::Width {
            return Some(defined(kind, self.script.literal(kind, of.kind.bits().into())));
        }
        let mut answers = Vec::new();
        for Lane { value: x, .. } in &of.lanes {
            let a = self.script.unknown(kind, format!("{query:?} of {x}"));
            self.script.assert(&match query {
                Query::Pow2 if of.kind.class() == Class::Int => format!("(= {a} (is_power {x}))"),
                Query::Pow2 if !self.script.reals => format!("(= {a} (is_float_power {x}))"),
                Query::Pow2 => format!("(=> {a} (distinct {x} 0.0))"),
                Query::Ones => format!("(= (bvand {x} {a}) {a})"),
                Query::Zeros => format!("(= (bvand (bvnot {x}) {a}) {a})"),
                Query::ULow => format!("(bvule {a} {x})"),
                Query::UHigh => format!("(bvule {x} {a})"),
                Query::SLow => format!("(bvsle {a} {x})"),
                Query::SHigh => format!("(bvsle {x} {a})"),
                Query::FLow => format!("(and (not ($is_nan {a})) ($fleu {a} {x}))"),
                Query::FHigh => format!("(and (not ($is_nan {a})) ($fleu {x} {a}))"),
                Query::Number => format!("(=> {a} (not ($is_nan {x})))"),
                Query::Finite => format!("(=> {a} (not (or ($is_nan {x}) ($is_inf {x}))))"),
                Query::Whole => format!("(=> {a} ($fequ ($trunc {x}) {x}))"),
                Query::Once | Query::Width => "true".into(),
            });
            answers.push(a);
        }
        Some(defined(kind, answers))
    }
}
