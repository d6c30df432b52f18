//! A discrimination tree, which finds the few rules whose pattern has an instruction's shape.
//!
//! A pattern is the list of its symbols in preorder, and the tree holds all those lists. A search
//! follows the instruction's operands down it, so its cost depends on the instruction and hardly on
//! the number of rules. It looks at neither types nor lanes: the matcher does that.

use std::collections::{BTreeMap, VecDeque};

use lapidary_ir::eval::Format;
use lapidary_ir::{Class, Module, Op, Value};
use smallvec::SmallVec;

use crate::table::MAX_PATTERN_TERMS;
use crate::view::{commutes, operation, source};
use crate::{Kind, Literal, Node, NodeId, RuleSet};

/// A step in the tree. The first ones are the roots, by operation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edge {
    /// What the next term of the pattern is.
    pub symbol: u16,
    /// Where the edges that follow start, sorted by symbol. After the last term, the rule.
    pub next: u16,
    /// How many follow.
    pub count: u16,
}

/// Any value.
const ANY: u16 = 0;
/// Any constant.
const CONSTANT: u16 = 1;
/// Plus a position in the pattern: the value that was seen there.
const SAME: u16 = 2;
/// Plus a digest of its bits: one constant.
const LITERAL: u16 = 32;
/// Plus its discriminant: an operation.
const OP: u16 = LITERAL + 256;

const _: () = assert!(SAME as usize + MAX_PATTERN_TERMS <= LITERAL as usize);

const ROOTS: usize = Op::ALL.len();

/// The same at every width that holds the number.
#[inline]
fn literal_symbol(kind: Kind, lane: u64) -> u16 {
    let digest = match kind.class() {
        Class::Float => {
            let bits = Format::ieee(kind.bits()).decode(lane).to_bits();
            bits >> 56 ^ bits >> 48
        }
        _ => lane,
    };
    LITERAL + u16::from(digest as u8)
}

/// The tree while it is being built.
#[derive(Debug, Default)]
pub(crate) struct Tree {
    root: Branch,
    edges: usize,
}

#[derive(Debug, Default)]
struct Branch {
    children: BTreeMap<u16, Branch>,
    rules: Vec<u16>,
}

impl Tree {
    /// Adds a rule, unless there is no room.
    pub fn add(&mut self, nodes: &[Node], pattern: NodeId, rule: usize) -> Option<()> {
        let mut symbols = Vec::new();
        list_symbols(nodes, pattern, &mut Vec::new(), &mut symbols);
        let mut branch = &mut self.root;
        for symbol in symbols {
            self.edges += usize::from(!branch.children.contains_key(&symbol));
            branch = branch.children.entry(symbol).or_default();
        }
        self.edges += 1;
        u16::try_from(ROOTS + self.edges).ok()?;
        branch.rules.push(rule as u16);
        Some(())
    }

    pub fn flatten(&self) -> Vec<Edge> {
        let mut edges = vec![Edge::default(); ROOTS];
        let place = |symbol: u16| usize::from(symbol - OP);
        let roots = self.root.children.iter();
        let mut pending: VecDeque<_> =
            roots.map(|(&symbol, branch)| (place(symbol), branch)).collect();
        while let Some((at, branch)) = pending.pop_front() {
            let first = edges.len();
            edges.extend(branch.rules.iter().map(|&next| Edge { next, ..Edge::default() }));
            for (&symbol, child) in &branch.children {
                pending.push_back((edges.len(), child));
                edges.push(Edge { symbol, ..Edge::default() });
            }
            (edges[at].next, edges[at].count) = (first as u16, (edges.len() - first) as u16);
        }
        edges
    }
}

/// `places` has the position at which each variable first appears.
fn list_symbols(nodes: &[Node], id: NodeId, places: &mut Vec<u16>, symbols: &mut Vec<u16>) {
    let (node, position) = (nodes[usize::from(id)], symbols.len() as u16);
    match node {
        Node::Named { .. } => places.push(position),
        Node::Variable { slot, constant, .. } => {
            symbols.push(match places.get(usize::from(slot)) {
                Some(_) if constant => CONSTANT,
                Some(place) => SAME + place,
                None => {
                    places.push(position);
                    if constant { CONSTANT } else { ANY }
                }
            })
        }
        Node::Constant { literal, .. } => symbols.push(match literal {
            Literal::Int(_) => literal_symbol(Kind::I64, literal.bits(Kind::I64)),
            Literal::Float(bytes)
                if Format::ieee(16).decode(literal.bits(Kind::F16)).to_le_bytes() == bytes =>
            {
                literal_symbol(Kind::F64, literal.bits(Kind::F64))
            }
            _ => CONSTANT,
        }),
        Node::Expression { op, .. } => symbols.push(OP + op as u16),
        Node::Query { .. } | Node::Option { .. } => unreachable!("a pattern asks nothing"),
    }
    node.children().iter().for_each(|&child| list_symbols(nodes, child, places, symbols));
}

pub(crate) type Candidates = SmallVec<[u16; 16]>;

/// The operands that are still to be looked at, as a list on the call stack.
struct Pending<'a> {
    values: &'a [Value],
    rest: Option<&'a Pending<'a>>,
}

struct Search<'a> {
    edges: &'a [Edge],
    module: &'a Module,
    seen: [Value; MAX_PATTERN_TERMS],
    found: Candidates,
}

impl RuleSet {
    /// The rules that may match `inst`, in order of precedence.
    #[inline]
    pub(crate) fn candidates(&self, module: &Module, inst: Value) -> Candidates {
        let op = operation(module[inst].op);
        let root = self.edges[op as usize];
        if root.count == 0 {
            return Candidates::new();
        }
        let (seen, found) = ([inst; MAX_PATTERN_TERMS], Candidates::new());
        let mut search = Search { edges: &self.edges, module, seen, found };
        search.operands(root, op, inst, 1, None);
        search.found.sort_unstable();
        search.found.dedup();
        search.found
    }
}

impl Search<'_> {
    fn operands(
        &mut self,
        edge: Edge,
        op: Op,
        inst: Value,
        position: usize,
        rest: Option<&Pending>,
    ) {
        let values = self.module.operands(inst);
        self.step(edge, position, values, rest);
        if commutes(op) && values[0] != values[1] {
            let swapped = [values[1], values[0], values[values.len() - 1]];
            self.step(edge, position, &swapped[..values.len()], rest);
        }
    }

    fn step<'a>(
        &mut self,
        edge: Edge,
        position: usize,
        mut values: &'a [Value],
        mut rest: Option<&'a Pending>,
    ) {
        let (module, mut edges) =
            (self.module, &self.edges[edge.next.into()..][..edge.count.into()]);
        while let ([], Some(outer)) = (values, rest) {
            (values, rest) = (outer.values, outer.rest);
        }
        let Some((&operand, values)) = values.split_first() else {
            return edges.iter().for_each(|edge| self.found.push(edge.next));
        };
        let value = source(module, operand);
        let op = module[value].op;
        let is_constant = matches!(op, Op::Scalar | Op::Composite);
        while let [edge @ Edge { symbol: ..LITERAL, .. }, others @ ..] = edges {
            let fits = match edge.symbol {
                ANY => true,
                CONSTANT => is_constant,
                same => self.seen[usize::from(same - SAME)] == value,
            };
            if fits {
                self.seen[position] = value;
                self.step(*edge, position + 1, values, rest);
            }
            edges = others;
        }
        if edges.is_empty() {
            return;
        }
        let find =
            |symbol| Some(edges[edges.binary_search_by_key(&symbol, |edge| edge.symbol).ok()?]);
        if is_constant {
            // No literal matches an array, which may also be too long to search for repeats.
            let Some(kind) = Kind::of(module.types.shape(module[value].ty)) else { return };
            // A swizzle may pick any lane.
            let lanes = if op == Op::Scalar {
                std::slice::from_ref(&value)
            } else {
                module.operands(value)
            };
            for (index, &lane) in lanes.iter().enumerate() {
                let symbol = || Some(literal_symbol(kind, module.bits(lane)?));
                if !lanes[..index].contains(&lane)
                    && let Some(edge) = symbol().and_then(find)
                {
                    self.step(edge, position + 1, values, rest);
                }
            }
        } else if op.is_arithmetic()
            && let Some(edge) = find(OP + operation(op) as u16)
        {
            self.seen[position] = value;
            self.operands(
                edge,
                operation(op),
                value,
                position + 1,
                Some(&Pending { values, rest }),
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use lapidary_ir::{Type, TypeKind};

    use super::*;

    #[test]
    fn a_long_constant_array_is_not_searched_for_literals() {
        const LENGTH: u32 = 1 << 19;
        let set = RuleSet::compile("r: select(p, 0, 0) => 0").unwrap();
        let mut module = Module::default();
        let members: Vec<_> = (0..LENGTH).map(|member| module.int(member)).collect();
        let len = Some(module.int(LENGTH));
        let ty = module.types.intern(TypeKind::Array { element: Type::I32, len, stride: None });
        let (condition, array) = (module.add_param(Type::BOOL), module.composite(ty, &members));
        let select = module.add(Op::Select, ty, &[condition, array, array]);
        assert!(set.candidates(&module, select).is_empty());
    }
}
