//! Finds the few rules whose pattern may have an instruction's shape.
//!
//! The rules are sorted by the operation at their root, and each is one bit. For everything that an
//! operand can be, a table has the rules that accept it as their first operand and as their second.
//! So two look-ups and an `and` try 64 rules at once. The index looks no deeper, and at neither
//! types nor lanes.

use std::borrow::Cow;

use lapidary_ir::eval::Format;
use lapidary_ir::{Class, Module, Op, Value};
use smallvec::SmallVec;

use crate::view::{commutes, operation, source};
use crate::{Kind, Literal, Node, NodeId, Rule};

/// The tables that find a set's rules.
#[derive(Clone, Debug)]
pub struct Index {
    /// For each operation, the first bit of its rules and the one past their last.
    pub roots: Cow<'static, [[u16; 2]]>,
    /// The rule of each bit.
    pub rules: Cow<'static, [u16]>,
    /// The column of each symbol. Those that no pattern names share one.
    pub columns: Cow<'static, [u16]>,
    /// How many columns there are.
    pub width: usize,
    /// A row for each 64 bits. A cell has the rules that accept its symbol as each operand.
    pub cells: Cow<'static, [[u64; 2]]>,
}

/// What a pattern asks of an operand, or what an operand is.
type Symbol = usize;

/// Any value.
const ANY: Symbol = 0;
/// Any constant.
const CONSTANT: Symbol = 1;
/// The same value as the first operand.
const SAME: Symbol = 2;
/// Plus a digest of its bits: one constant.
const LITERAL: Symbol = 3;
/// Plus its discriminant: an operation.
const OP: Symbol = LITERAL + 256;
const SYMBOLS: Symbol = OP + Op::ALL.len();

const ROW: usize = u64::BITS as usize;

/// A rule that may match an instruction.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub rule: u16,
    /// Whether it may with the first two operands as they stand, and the other way round.
    pub orders: [bool; 2],
}

pub(crate) type Candidates = SmallVec<[Candidate; 8]>;

impl Index {
    pub(crate) fn new(nodes: &[Node], rules: &[Rule]) -> Self {
        let shape = |(rule, index): (&Rule, u16)| (shape(nodes, rule.pattern), index);
        let mut shapes: Vec<_> = rules.iter().zip(0..).map(shape).collect();
        shapes.sort_by_key(|&((op, _), _)| op as usize);

        let mut named = vec![ANY, CONSTANT, SAME];
        named.extend(shapes.iter().flat_map(|&((_, symbols), _)| symbols));
        named.sort_unstable();
        named.dedup();
        let column = |symbol| named.binary_search(&symbol).unwrap_or(widened(symbol)) as u16;

        let mut roots = vec![[0; 2]; Op::ALL.len()];
        let mut cells = vec![[0; 2]; rules.len().div_ceil(ROW) * named.len()];
        for (bit, &((op, symbols), _)) in shapes.iter().enumerate() {
            let [start, end] = &mut roots[op as usize];
            (*start, *end) = (if *end == 0 { bit as u16 } else { *start }, bit as u16 + 1);
            for (cell, &symbol) in cells[bit / ROW * named.len()..].iter_mut().zip(&named) {
                for (mask, asked) in cell.iter_mut().zip(symbols) {
                    *mask |=
                        u64::from([ANY, widened(symbol), symbol].contains(&asked)) << (bit % ROW);
                }
            }
        }
        Self {
            roots: roots.into(),
            rules: shapes.iter().map(|&(_, rule)| rule).collect(),
            columns: (0..SYMBOLS).map(column).collect(),
            width: named.len(),
            cells: cells.into(),
        }
    }

    /// How many bytes it takes.
    pub(crate) fn size(&self) -> usize {
        let Self { roots, rules, columns, cells, .. } = self;
        size_of_val(&**roots)
            + size_of_val(&**rules)
            + size_of_val(&**columns)
            + size_of_val(&**cells)
    }

    /// The rules that may match `inst`, in order of precedence.
    #[inline]
    pub(crate) fn candidates(&self, module: &Module, inst: Value) -> Candidates {
        let (op, mut found) = (operation(module[inst].op), Candidates::new());
        let [mut start, end] = self.roots[op as usize].map(usize::from);
        if start == end {
            return found;
        }
        let operands = module.operands(inst);
        let (first, second) =
            (source(module, operands[0]), operands.get(1).map(|&it| source(module, it)));
        while start < end {
            let (row, count) = (start / ROW, (ROW - start % ROW).min(end - start));
            let accepted = self.accepted(row, module, op, first, second);
            let orders = accepted.map(|bits| bits >> (start % ROW));
            let mut bits = (orders[0] | orders[1]) & u64::MAX >> (ROW - count);
            while bits != 0 {
                let bit = bits.trailing_zeros() as usize;
                let orders = orders.map(|bits| bits >> bit & 1 == 1);
                found.push(Candidate { rule: self.rules[start + bit], orders });
                bits &= bits - 1;
            }
            start += count;
        }
        found
    }

    /// The rules of a row that accept these first two operands, in each order.
    #[inline]
    fn accepted(
        &self,
        row: usize,
        module: &Module,
        op: Op,
        first: Value,
        second: Option<Value>,
    ) -> [u64; 2] {
        let a = self.accepting(row, module, first);
        let Some(second) = second else { return [a[0], 0] };
        let b = self.accepting(row, module, second);
        let same = if first == second { self.cell(row, SAME)[1] } else { 0 };
        let swapped = if commutes(op) { b[0] & a[1] } else { 0 };
        [a[0] & (b[1] | same), swapped]
    }

    /// The rules of a row that accept a value as their first operand, and as their second.
    #[inline(always)]
    fn accepting(&self, row: usize, module: &Module, value: Value) -> [u64; 2] {
        match module[value].op {
            Op::Scalar => self.accepting_lanes(row, module, value, &[value]),
            Op::Composite => self.accepting_lanes(row, module, value, module.operands(value)),
            op => self.cell(row, OP + operation(op) as usize),
        }
    }

    /// The same for a constant. A swizzle may pick any of its lanes.
    fn accepting_lanes(
        &self,
        row: usize,
        module: &Module,
        value: Value,
        lanes: &[Value],
    ) -> [u64; 2] {
        // No pattern matches an array, which may also be too long to look through.
        let Some(kind) = Kind::of(module.types.shape(module[value].ty)) else { return [0; 2] };
        lanes.iter().fold([0; 2], |[first, second], &lane| {
            let symbol = module.bits(lane).map_or(CONSTANT, |bits| literal_symbol(kind, bits));
            let cell = self.cell(row, symbol);
            [first | cell[0], second | cell[1]]
        })
    }

    #[inline]
    fn cell(&self, row: usize, symbol: Symbol) -> [u64; 2] {
        self.cells[row * self.width + usize::from(self.columns[symbol])]
    }
}

/// The next most general symbol. Its column has its own number.
fn widened(symbol: Symbol) -> Symbol {
    if (LITERAL..OP).contains(&symbol) { CONSTANT } else { ANY }
}

/// The same at every width that holds the number.
#[inline]
fn literal_symbol(kind: Kind, lane: u64) -> Symbol {
    let digest = match kind.class() {
        Class::Float => {
            let bits = Format::ieee(kind.bits()).decode(lane).to_bits();
            bits >> 56 ^ bits >> 48
        }
        _ => lane,
    };
    LITERAL + usize::from(digest as u8)
}

/// The operation at the root of a pattern, and what it asks of its first two operands.
fn shape(nodes: &[Node], pattern: NodeId) -> (Op, [Symbol; 2]) {
    let node = |id: NodeId| &nodes[usize::from(id)];
    let root @ &Node::Expression { op, .. } = node(pattern) else {
        unreachable!("a pattern is an operation")
    };
    let children = root.children();
    let second = match *children {
        [first, second, ..]
            if first == second && matches!(node(first), Node::Variable { constant: false, .. }) =>
        {
            SAME
        }
        [_, second, ..] => symbol(nodes, second),
        _ => ANY,
    };
    (op, [symbol(nodes, children[0]), second])
}

fn symbol(nodes: &[Node], id: NodeId) -> Symbol {
    match nodes[usize::from(id)] {
        Node::Named { inner, .. } => symbol(nodes, inner),
        Node::Variable { constant: false, .. } => ANY,
        Node::Constant { literal: literal @ Literal::Int(_), .. } => {
            literal_symbol(Kind::I64, literal.bits(Kind::I64))
        }
        Node::Constant { literal: literal @ Literal::Float(bytes), .. }
            if Format::ieee(16).decode(literal.bits(Kind::F16)).to_le_bytes() == bytes =>
        {
            literal_symbol(Kind::F64, literal.bits(Kind::F64))
        }
        Node::Variable { .. } | Node::Constant { .. } => CONSTANT,
        Node::Expression { op, .. } => OP + op as usize,
        Node::Query { .. } | Node::Option { .. } => unreachable!("a pattern asks nothing"),
    }
}

#[cfg(test)]
mod tests {
    use lapidary_ir::{Type, TypeKind};

    use super::*;
    use crate::RuleSet;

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
        assert!(set.index.candidates(&module, select).is_empty());
    }

    #[test]
    fn the_rules_of_one_operation_may_take_several_rows() {
        let rules =
            (0..200).map(|n| format!("r{n}: imul(x, {}) => x\ns{n}: iadd(x, x) => x\n", n % 70));
        let set = RuleSet::compile(&rules.collect::<String>()).unwrap();
        let mut module = Module::default();
        let (x, five) = (module.add_param(Type::I32), module.int(5));
        let [product, sum] = [Op::IMul, Op::IAdd].map(|op| module.add(op, Type::I32, &[five, x]));
        let found =
            set.index.candidates(&module, product).into_iter().map(|it| (it.rule, it.orders));
        assert!(found.eq([10, 150, 290].map(|rule| (rule, [false, true]))));
        assert!(set.index.candidates(&module, sum).is_empty());
    }
}
