//! Turns the text of rules into tables.

mod emit;
mod infer;
mod parse;

use lapidary_ir::Op;
use rustc_hash::{FxHashMap, FxHashSet};

use parse::{Head, Parsed, Term};

use crate::{Index, Literal, MAX_TYPES, Node, NodeId, Rule, RuleSet};

/// What is wrong with a rule, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
#[non_exhaustive]
pub struct Error {
    /// The line, counted from 1.
    pub line: usize,
    /// The character in that line, counted from 1.
    pub column: usize,
    /// The cause.
    pub message: String,
}

/// A byte offset in a line, and a message.
type Problem = (usize, String);

const TOO_MANY: &str = "too many rules: the tables have outgrown their 16-bit indices";
const BOOL: u8 = MAX_TYPES as u8 - 1;

/// Gathers the rules of several files into one [`RuleSet`].
#[derive(Debug, Default)]
pub struct Compiler {
    nodes: Vec<Node>,
    interned: FxHashMap<Node, NodeId>,
    rules: Vec<Rule>,
    names: FxHashSet<String>,
    text: String,
}

impl RuleSet {
    /// Compiles one file.
    pub fn compile(source: &str) -> Result<Self, Error> {
        let mut compiler = Compiler::default();
        compiler.add(source)?;
        Ok(compiler.finish())
    }

    /// The names of a rule's variables, by slot.
    pub fn variables(&self, rule: usize) -> Vec<String> {
        let line = format!("{}: {}", self.name(rule), self.text(rule));
        let variables = parse::rule(&line).expect("the standard text parses").variables;
        variables.iter().map(|variable| variable.name.into()).collect()
    }
}

impl Compiler {
    /// Adds the rules of one file, which yield to those added before.
    pub fn add(&mut self, source: &str) -> Result<(), Error> {
        let source = source.trim_start_matches('\u{feff}');
        for (index, line) in source.lines().flat_map(|line| line.split('\r')).enumerate() {
            let code = line.split(';').next().unwrap_or_default().trim_end();
            if !code.is_empty() {
                self.rule(code).map_err(|(at, message)| Error {
                    line: index + 1,
                    column: line[..at].chars().count() + 1,
                    message,
                })?;
            }
        }
        Ok(())
    }

    /// The tables.
    pub fn finish(self) -> RuleSet {
        let index = Index::new(&self.nodes, &self.rules);
        RuleSet {
            nodes: self.nodes.into(),
            rules: self.rules.into(),
            index,
            text: self.text.into(),
        }
    }

    fn rule(&mut self, line: &str) -> Result<(), Problem> {
        let parsed = parse::rule(line)?;
        if !self.names.insert(parsed.name.into()) {
            return Err((0, format!("there is already a rule named `{}`", parsed.name)));
        }
        let types = infer::types(&parsed)?;
        let mut lower = |term| self.lower(&parsed, &types.of_term, term);
        let (pattern, replacement) = (lower(&parsed.pattern)?, lower(&parsed.replacement)?);
        let guards = parsed.guards.iter().map(lower).collect::<Result<Vec<_>, _>>()?;
        let guard = self.conjunction(&guards)?;
        let made = instructions(&parsed, &parsed.replacement);
        let matched = parsed.pattern.walk().filter(|term| matches!(term.head, Head::Op(_))).count();
        let Parsed { needs, fast, .. } = parsed;
        let (growth, text) = (made.saturating_sub(matched) as u8, self.text.len() as u32);
        self.rules.push(Rule {
            pattern,
            guard,
            replacement,
            needs,
            kinds: types.kinds,
            fast,
            growth,
            text,
        });
        self.text.extend([&parsed.text, "\n"]);
        u16::try_from(self.rules.len()).map(drop).map_err(|_| (0, TOO_MANY.into()))
    }

    fn conjunction(&mut self, guards: &[NodeId]) -> Result<NodeId, Problem> {
        let node = match *guards {
            [] => Node::Constant { ty: BOOL, literal: Literal::Int(1u64.to_le_bytes()) },
            [only] => return Ok(only),
            [first, ref rest @ ..] => Node::Expression {
                ty: BOOL,
                op: Op::And,
                args: [first, self.conjunction(rest)?, 0, 0],
            },
        };
        self.intern(node)
    }

    fn lower(&mut self, rule: &Parsed, types: &[u8], term: &Term) -> Result<NodeId, Problem> {
        let (ty, mut args) = (types[term.id], [0; 4]);
        for (id, arg) in args.iter_mut().zip(&term.args) {
            *id = self.lower(rule, types, arg)?;
        }
        self.intern(match term.head {
            Head::Variable(slot) => Node::Variable { ty, slot, constant: term.is_constant(rule) },
            Head::Named(slot) => {
                Node::Named { ty, slot, kept: uses(&rule.replacement, slot), inner: args[0] }
            }
            Head::Literal(literal, _) => Node::Constant { ty, literal },
            Head::Op(op) => Node::Expression { ty, op, args },
            Head::Query(query) => Node::Query { ty, query, arg: args[0] },
            Head::Option(option) => Node::Option { ty, bits: option.bits() },
        })
    }

    fn intern(&mut self, node: Node) -> Result<NodeId, Problem> {
        if let Some(&id) = self.interned.get(&node) {
            return Ok(id);
        }
        let id = NodeId::try_from(self.nodes.len()).map_err(|_| (0, TOO_MANY.into()))?;
        self.nodes.push(node);
        self.interned.insert(node, id);
        Ok(id)
    }
}

/// How many instructions a replacement makes.
fn instructions(rule: &Parsed, term: &Term) -> usize {
    let makes = |term: &&Term| matches!(term.head, Head::Op(_)) && !term.is_constant(rule);
    term.walk().filter(makes).count()
}

/// Whether a replacement uses a variable's value, and not just a fact about it.
fn uses(term: &Term, slot: u8) -> bool {
    match term.head {
        Head::Query(_) => false,
        head => head == Head::Variable(slot) || term.args.iter().any(|arg| uses(arg, slot)),
    }
}
