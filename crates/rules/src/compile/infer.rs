//! Works out which terms of a rule have the same type, and which kinds that type may be.

use lapidary_ir::eval::Format;
use lapidary_ir::{Constraint, Op};

use super::Problem;
use super::parse::{Head, Parsed, Term};
use crate::kind::supported;
use crate::{Kind, Kinds, Literal, MAX_TYPES, Query};

pub(super) struct Types {
    /// The number of each term's type.
    pub of_term: Vec<u8>,
    pub kinds: [Kinds; MAX_TYPES],
}

/// Sets of terms that have one type. The last term stands for the guard as a whole.
struct Inference<'a> {
    rule: &'a Parsed<'a>,
    parents: Vec<usize>,
    kinds: Vec<Kinds>,
    /// Terms that count bits, and are of 32 bits unless something says otherwise.
    counts: Vec<usize>,
    /// The first term of each variable.
    first: Vec<usize>,
}

pub(super) fn types(rule: &Parsed) -> Result<Types, Problem> {
    let (parents, kinds) = ((0..=rule.terms).collect(), vec![Kinds::all(); rule.terms + 1]);
    let mut inference = Inference { rule, parents, kinds, counts: Vec::new(), first: Vec::new() };
    inference.kinds[rule.terms] = Kinds::BOOL;
    inference.term(&rule.pattern, true)?;
    inference.term(&rule.replacement, false)?;
    inference.unify(rule.pattern.id, &rule.replacement)?;
    for guard in &rule.guards {
        inference.term(guard, false)?;
        inference.unify(rule.terms, guard)?;
        if !guard.is_constant(rule) {
            let hint =
                "a guard must be a constant: ask about a variable with a query such as `uhigh`";
            return Err((guard.at, hint.into()));
        }
    }
    inference.number()
}

impl Term {
    /// It and all that is under it, in the order of the text.
    pub fn walk(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|term| pending.extend(term.args.iter().rev()))
        })
    }

    /// Whether its value is known once the pattern has matched.
    pub fn is_constant(&self, rule: &Parsed) -> bool {
        match self.head {
            Head::Variable(slot) | Head::Named(slot) => rule.variables[usize::from(slot)].constant,
            Head::Op(_) => self.args.iter().all(|arg| arg.is_constant(rule)),
            Head::Literal(..) | Head::Query(_) | Head::Option(_) => true,
        }
    }
}

impl Inference<'_> {
    fn root(&self, mut id: usize) -> usize {
        while self.parents[id] != id {
            id = self.parents[id];
        }
        id
    }

    fn restrict(&mut self, term: &Term, wanted: Kinds) -> Result<(), Problem> {
        let root = self.root(term.id);
        let found = self.kinds[root];
        if !found.intersects(wanted) {
            return Err((
                term.at,
                format!("types clash: this is {found}, where {wanted} is needed"),
            ));
        }
        self.kinds[root] &= wanted;
        Ok(())
    }

    fn unify(&mut self, id: usize, term: &Term) -> Result<(), Problem> {
        let other = self.root(id);
        self.restrict(term, self.kinds[other])?;
        self.parents[other] = self.root(term.id);
        Ok(())
    }

    fn term(&mut self, term: &Term, in_pattern: bool) -> Result<(), Problem> {
        self.restrict(term, term.kinds)?;
        if let Head::Variable(slot) | Head::Named(slot) = term.head {
            match self.first.get(usize::from(slot)) {
                Some(&first) => self.unify(first, term)?,
                None => self.first.push(term.id),
            }
        }
        term.args.iter().try_for_each(|arg| self.term(arg, in_pattern))?;
        match term.head {
            Head::Variable(_) | Head::Literal(..) => Ok(()),
            Head::Named(_) => self.unify(term.id, &term.args[0]),
            Head::Option(_) => self.restrict(term, Kinds::BOOL),
            Head::Query(query) => self.query(term, query),
            Head::Op(op) => {
                let (result, operands) = op.typing();
                for (&constraint, part) in
                    [result].iter().chain(operands).zip([term].into_iter().chain(&term.args))
                {
                    self.constrain(term, op, constraint, part)?;
                }
                // A constant is computed here, and needs no instruction.
                if in_pattern || !term.is_constant(self.rule) {
                    self.restrict(&term.args[0], supported(op))?;
                }
                Ok(())
            }
        }
    }

    fn constrain(
        &mut self,
        term: &Term,
        op: Op,
        constraint: Constraint,
        part: &Term,
    ) -> Result<(), Problem> {
        if constraint == Constraint::Int
            || (constraint == Constraint::IntEach && op.typing().1[0] == Constraint::Same)
        {
            self.counts.push(part.id);
        }
        let kinds = match constraint {
            Constraint::Same => return self.unify(term.id, part),
            Constraint::First | Constraint::FirstLane => return self.unify(term.args[0].id, part),
            Constraint::Bool | Constraint::Bools => Kinds::BOOL,
            Constraint::Int | Constraint::Ints | Constraint::IntEach => Kinds::INTS,
            Constraint::Float | Constraint::Floats | Constraint::FloatEach => Kinds::FLOATS,
            Constraint::I32(_) => Kind::I32.into(),
            Constraint::F32(_) => Kind::F32.into(),
            Constraint::F64 => Kind::F64.into(),
            _ if op == Op::Bitcast => Kinds::INTS | Kinds::FLOATS,
            _ => Kinds::all(),
        };
        self.restrict(part, kinds)
    }

    fn query(&mut self, term: &Term, query: Query) -> Result<(), Problem> {
        let arg = &term.args[0];
        if query == Query::Pow2 && !arg.is_constant(self.rule) {
            return Err((arg.at, "`pow2` takes a constant".into()));
        }
        if query != Query::Pow2 && !matches!(arg.head, Head::Variable(_)) {
            return Err((arg.at, "this query takes a variable".into()));
        }
        let (takes, gives) = match query {
            Query::Once => (Kinds::all(), Some(Kinds::BOOL)),
            Query::Pow2 => (Kinds::INTS | Kinds::FLOATS, Some(Kinds::BOOL)),
            Query::Width => {
                self.counts.push(term.id);
                (Kinds::all(), Some(Kinds::INTS))
            }
            Query::Number | Query::Finite | Query::Whole => (Kinds::FLOATS, Some(Kinds::BOOL)),
            Query::FLow | Query::FHigh => (Kinds::FLOATS, None),
            _ => (Kinds::INTS, None),
        };
        self.restrict(arg, takes)?;
        match gives {
            Some(kinds) => self.restrict(term, kinds),
            None => self.unify(arg.id, term),
        }
    }

    /// Numbers the types in order of appearance, with all booleans as the last.
    fn number(mut self) -> Result<Types, Problem> {
        let rule = self.rule;
        let mut types = Types { of_term: vec![0; rule.terms], kinds: [Kinds::BOOL; MAX_TYPES] };
        let mut roots = Vec::new();
        for term in
            [&rule.pattern, &rule.replacement].into_iter().chain(&rule.guards).flat_map(Term::walk)
        {
            let root = self.root(term.id);
            let is_open = term.id >= rule.replacement.id && self.kinds[root].only().is_none();
            if is_open && !roots.contains(&root) {
                if !self.counts.iter().any(|&count| self.root(count) == root) {
                    let kinds = self.kinds[root];
                    let hint =
                        format!("this could be any {kinds}: name its size, as in `:i32` or `:f32`");
                    return Err((term.at, hint));
                }
                self.restrict(term, Kind::I32.into())?;
            }
            let kinds = self.kinds[root];
            check_literal(term, kinds)?;
            let same = |&other: &usize| {
                other == root || (kinds.only().is_some() && self.kinds[other] == kinds)
            };
            let number = match roots.iter().position(same) {
                _ if kinds == Kinds::BOOL => MAX_TYPES - 1,
                Some(number) => number,
                None if roots.len() == MAX_TYPES - 1 => {
                    return Err((term.at, "the rule has too many independent types".into()));
                }
                None => {
                    roots.push(root);
                    roots.len() - 1
                }
            };
            (types.of_term[term.id], types.kinds[number]) = (number as u8, kinds);
        }
        Ok(types)
    }
}

fn check_literal(term: &Term, kinds: Kinds) -> Result<(), Problem> {
    let fits = |kind: &Kind| match term.head {
        Head::Literal(_, Some(value)) => {
            (-1 << (kind.bits() - 1)..1 << kind.bits()).contains(&value)
        }
        Head::Literal(literal @ Literal::Float(bytes), _) => {
            let rounded = Format::ieee(kind.bits()).decode(literal.bits(*kind));
            rounded.classify() == f64::from_le_bytes(bytes).classify()
        }
        _ => true,
    };
    match kinds.kinds().find(|kind| !fits(kind)) {
        Some(kind) => Err((
            term.at,
            format!("this does not fit {}: name the sizes that the rule is for", kind.name()),
        )),
        None => Ok(()),
    }
}
