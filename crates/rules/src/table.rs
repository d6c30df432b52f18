//! Compiled rules: flat arrays of small records that refer to each other by 16-bit index.

use std::borrow::Cow;

use lapidary_ir::eval::{self, Format};
use lapidary_ir::{Flags, Op};

use crate::kind::is_resize;
use crate::{Index, Kind, Kinds, lane_counts};

/// The most variables that one rule may have.
pub(crate) const MAX_VARIABLES: usize = 8;
/// The most terms in a pattern. It bounds the orders in which the matcher tries operands.
pub(crate) const MAX_PATTERN_TERMS: usize = 24;
/// The most independent types that one rule may have.
pub const MAX_TYPES: usize = 8;

/// A place in [`RuleSet::nodes`].
pub type NodeId = u16;
/// A kind for each of a rule's types.
pub type Typing = [Kind; MAX_TYPES];

/// A part of a pattern, guard or replacement. `ty` numbers one of its rule's types, and `slot` one
/// of its variables, both in order of appearance, so that rules share most of their nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the fields are explained together")]
#[repr(u8)] // A plain tag, with `ty` at one place after it.
pub enum Node {
    /// `x`, or `#x` if only a constant will do.
    Variable { ty: u8, slot: u8, constant: bool },
    /// `x@inner`. It is `kept` if the replacement uses the instruction itself.
    Named { ty: u8, slot: u8, kept: bool, inner: NodeId },
    /// A literal.
    Constant { ty: u8, literal: Literal },
    /// An operation, with as many arguments as it takes.
    Expression { ty: u8, op: Op, args: [NodeId; 4] },
    /// A constant that tells something about `arg`.
    Query { ty: u8, query: Query, arg: NodeId },
    /// Whether the target has these [`Target`](crate::Target) options.
    Option { ty: u8, bits: u8 },
}

const _: () = assert!(size_of::<Node>() == 12);

impl Node {
    /// Which of its rule's types it has.
    #[inline]
    pub fn ty(&self) -> usize {
        let (Self::Variable { ty, .. }
        | Self::Named { ty, .. }
        | Self::Constant { ty, .. }
        | Self::Expression { ty, .. }
        | Self::Query { ty, .. }
        | Self::Option { ty, .. }) = *self;
        ty.into()
    }

    /// The nodes that it refers to.
    #[inline]
    pub fn children(&self) -> &[NodeId] {
        match self {
            Self::Expression { op, args, .. } => &args[..op.typing().1.len()],
            Self::Named { inner: child, .. } | Self::Query { arg: child, .. } => {
                std::slice::from_ref(child)
            }
            _ => &[],
        }
    }
}

/// A number that has a value at each width. Its bytes need no alignment, which keeps nodes small.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// An integer or a boolean, in little-endian two's complement.
    Int([u8; 8]),
    /// A little-endian double.
    Float([u8; 8]),
    /// The least signed integer.
    Min,
    /// The greatest signed integer.
    Max,
}

impl Literal {
    /// Its bits as a lane of this kind.
    #[inline]
    pub fn bits(self, kind: Kind) -> u64 {
        match self {
            Self::Int(bytes) => u64::from_le_bytes(bytes) & eval::mask(kind.bits()),
            Self::Float(bytes) => Format::ieee(kind.bits()).encode(f64::from_le_bytes(bytes)),
            Self::Min => 1 << (kind.bits() - 1),
            Self::Max => eval::mask(kind.bits() - 1),
        }
    }
}

/// What a guard or replacement can ask about a value. An answer may be weaker than the truth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    /// Whether nothing else uses the instruction.
    Once,
    /// Whether a constant is a power of two, or for a float, plus or minus a normal one.
    Pow2,
    /// The width of its type.
    Width,
    /// The bits that are known to be set.
    Ones,
    /// The bits that are known to be clear.
    Zeros,
    /// An unsigned lower bound.
    ULow,
    /// An unsigned upper bound.
    UHigh,
    /// A signed lower bound.
    SLow,
    /// A signed upper bound.
    SHigh,
    /// A lower bound of a float, unless that is NaN.
    FLow,
    /// An upper bound of a float, unless that is NaN.
    FHigh,
    /// Whether it is known not to be NaN.
    Number,
    /// Whether it is known to be neither NaN nor infinite.
    Finite,
    /// Whether rounding is known to leave it as it is.
    Whole,
}

/// One rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    /// What it matches.
    pub pattern: NodeId,
    /// A boolean that must be true in every lane.
    pub guard: NodeId,
    /// What it gives.
    pub replacement: NodeId,
    /// The float permissions that every matched instruction must have.
    pub needs: Flags,
    /// The kinds that each of its types may be. A type that it does not use is boolean.
    pub kinds: [Kinds; MAX_TYPES],
    /// Whether real shaders may rely on what it changes, so that only fast maths allows it.
    pub fast: bool,
    /// How many more instructions the replacement has than the pattern.
    pub growth: u8,
    /// Where its line starts in [`RuleSet::text`].
    pub text: u32,
}

impl Rule {
    /// Whether it may change how a result is rounded.
    pub fn changes_rounding(&self) -> bool {
        self.needs
            .intersects(Flags::RECIPROCAL | Flags::CONTRACT | Flags::REASSOCIATE | Flags::TRANSFORM)
    }
}

/// Rules, in order of precedence.
#[derive(Clone, Debug)]
pub struct RuleSet {
    /// Every node, once.
    pub nodes: Cow<'static, [Node]>,
    /// The rules.
    pub rules: Cow<'static, [Rule]>,
    /// What finds the rules that may match an instruction.
    pub index: Index,
    /// A line for each rule, spaced in the standard way. The matcher does not read it.
    pub text: Cow<'static, str>,
}

impl RuleSet {
    /// A node.
    #[inline]
    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[usize::from(id)]
    }

    /// The text from the start of a rule's line onwards.
    fn text_from(&self, rule: usize) -> &str {
        &self.text[self.rules[rule].text as usize..]
    }

    /// The name of a rule.
    pub fn name(&self, rule: usize) -> &str {
        self.text_from(rule).split_once(':').unwrap_or_default().0
    }

    /// The text of a rule, without its name.
    pub fn text(&self, rule: usize) -> &str {
        let line = self.text_from(rule).lines().next().unwrap_or_default();
        line.split_once(": ").unwrap_or_default().1
    }

    /// The rule with this name.
    pub fn find(&self, name: &str) -> Option<usize> {
        (0..self.rules.len()).find(|&rule| self.name(rule) == name)
    }

    /// How many bytes the matcher's tables take.
    pub fn size(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.rules) + self.index.size()
    }

    /// How many bytes they would take with 64-bit pointers in place of indices.
    pub fn size_with_pointers(&self) -> usize {
        let widened = |size: usize, indices: usize| (size + indices * 6).next_multiple_of(8);
        self.nodes.len() * widened(size_of::<Node>(), 4)
            + self.rules.len() * widened(size_of::<Rule>(), 3)
            + self.index.size()
            + self.index.rules.len() * 6
    }

    /// The nodes under `root`, each before its children.
    pub fn walk(&self, root: NodeId) -> impl Iterator<Item = Node> {
        let mut pending = vec![root];
        std::iter::from_fn(move || {
            let node = *self.node(pending.pop()?);
            pending.extend(node.children().iter().rev());
            Some(node)
        })
    }

    /// The nodes of a rule's pattern, guard and replacement.
    pub fn walk_rule(&self, rule: usize) -> impl Iterator<Item = Node> {
        let Rule { pattern, guard, replacement, .. } = self.rules[rule];
        [pattern, guard, replacement].into_iter().flat_map(|root| self.walk(root))
    }

    /// Every choice of kinds at which a rule applies, narrowest first.
    pub fn typings(&self, rule: usize) -> Vec<Typing> {
        let mut typings = vec![[Kind::Bool; MAX_TYPES]];
        for (ty, kinds) in self.rules[rule].kinds.into_iter().enumerate() {
            let with = |mut typing: Typing, kind| {
                typing[ty] = kind;
                typing
            };
            typings = typings
                .iter()
                .flat_map(|&old| kinds.kinds().map(move |kind| with(old, kind)))
                .collect();
        }
        let in_pattern = self.walk(self.rules[rule].pattern).count();
        for (position, node) in self.walk_rule(rule).enumerate() {
            let Node::Expression { op, args: [arg, ..], .. } = node else { continue };
            typings.retain(|typing| match (typing[self.node(arg).ty()], typing[node.ty()]) {
                (from, to) if op == Op::Bitcast => from.bits() == to.bits(),
                (from, to) => from != to || !is_resize(op) || position >= in_pattern,
            });
        }
        typings
    }

    /// The numbers of lanes that the whole vectors of a rule may have.
    pub fn lane_counts(&self, rule: usize) -> Vec<u8> {
        let suits = |count: &u8| {
            self.walk_rule(rule).all(|node| match node {
                Node::Expression { op, .. } => lane_counts(op).contains(count),
                _ => true,
            })
        };
        lane_counts(Op::IAdd).filter(suits).collect()
    }
}
