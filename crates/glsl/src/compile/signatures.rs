//! Parses the signatures of `tables/functions.txt`, whose head explains them.

use smallvec::SmallVec;

use super::tables::Row;
use super::type_names;
use super::types::{Scalar, Ty};

/// How an argument reaches a function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    In,
    /// By value, and it must be a constant.
    Constant,
    Out,
    InOut,
    /// By its address, with no copy.
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Ty,
    pub passing: Passing,
}

/// A type that may depend on its row's scalar and number of lanes.
#[derive(Clone, Copy)]
enum Pattern {
    Fixed(Ty),
    Vector { scalar: Option<Scalar>, lanes: Option<u8> },
}

pub struct Signature {
    pub row: &'static Row,
    /// The scalars that a capital stands for.
    pub scalars: &'static [Scalar],
    least_lanes: u8,
    result: Pattern,
    /// There are none if the action checks its arguments itself.
    parameters: Option<SmallVec<[(Pattern, Passing); 4]>>,
    pub action: &'static str,
}

const SCALARS: [Scalar; 12] = {
    use Scalar::*;
    [
        Bool,
        Float(64),
        Float(32),
        Float(16),
        Int(32),
        Int(64),
        Int(16),
        Int(8),
        Uint(32),
        Uint(64),
        Uint(16),
        Uint(8),
    ]
};

impl Signature {
    pub fn parse(row: &'static Row) -> Option<Self> {
        let (head, action) = row.text.split_once(") = ")?;
        let (result, list) = head.split_once('(')?;
        let mut this = Self {
            row,
            scalars: &SCALARS[..1],
            least_lanes: 1,
            result: Pattern::Fixed(Ty::Void),
            parameters: None,
            action,
        };
        if list != ".." {
            this.result = this.pattern(result)?;
            let parameters = list.split_terminator(", ").map(|text| {
                let passing =
                    [('>', Passing::Out), ('&', Passing::Address), ('!', Passing::Constant)]
                        .into_iter()
                        .find(|it| text.starts_with(it.0));
                Some((
                    this.pattern(&text[usize::from(passing.is_some())..])?,
                    passing.map_or(Passing::In, |it| it.1),
                ))
            });
            this.parameters = Some(parameters.collect::<Option<_>>()?);
        }
        Some(this)
    }

    fn pattern(&mut self, text: &str) -> Option<Pattern> {
        let (letter, shape) = match *text.as_bytes() {
            [letter] => (letter, b'1'),
            [letter, shape] => (letter, shape),
            _ => return Some(Pattern::Fixed(type_names::parse(text)?.0)),
        };
        let scalar = b"bdfhilscumte".iter().position(|&it| it == letter).map(|at| SCALARS[at]);
        if scalar.is_none() {
            let sets = [
                (b'A', 0..12),
                (b'N', 1..12),
                (b'F', 1..4),
                (b'H', 2..4),
                (b'Z', 4..12),
                (b'I', 4..8),
                (b'U', 8..12),
            ];
            self.scalars = &SCALARS[sets.into_iter().find(|it| it.0 == letter)?.1];
        }
        self.least_lanes = self.least_lanes.max(if shape == b'v' { 2 } else { 1 });
        Some(Pattern::Vector { scalar, lanes: shape.is_ascii_digit().then(|| shape - b'0') })
    }

    pub fn checks_itself(&self) -> bool {
        self.parameters.is_none()
    }

    /// The number of lanes and the scalar that arguments of these types suggest, if they are as many as it takes.
    pub fn suggested(&self, arguments: &[Ty]) -> Option<(u8, Scalar)> {
        let parameters = self.parameters.as_ref().filter(|it| it.len() == arguments.len())?;
        let pairs = || {
            parameters
                .iter()
                .zip(arguments)
                .filter_map(|(it, argument)| Some((it.0, argument.numeric()?)))
        };
        let lanes = pairs()
            .find(|it| matches!(it.0, Pattern::Vector { lanes: None, .. }))
            .map_or(1, |it| it.1.rows);
        let scalar = pairs()
            .find(|it| matches!(it.0, Pattern::Vector { scalar: None, .. }))
            .map(|it| it.1.scalar);
        (lanes >= self.least_lanes).then(|| {
            (lanes, scalar.filter(|it| self.scalars.contains(it)).unwrap_or(self.scalars[0]))
        })
    }

    /// Its result and parameters, for one scalar and number of lanes.
    pub fn instance(&self, generic: Scalar, count: u8) -> (Ty, SmallVec<[Parameter; 4]>) {
        let ty = |pattern| match pattern {
            Pattern::Fixed(ty) => ty,
            Pattern::Vector { scalar, lanes } => {
                Ty::vector(scalar.unwrap_or(generic), lanes.unwrap_or(count))
            }
        };
        (
            ty(self.result),
            self.parameters
                .iter()
                .flatten()
                .map(|&(pattern, passing)| Parameter { ty: ty(pattern), passing })
                .collect(),
        )
    }
}
