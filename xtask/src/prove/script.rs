//! SMT-LIB text: sorts, literals and shared terms.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::PI;
use std::fmt::Write;

use lapidary_ir::Class;
use lapidary_ir::eval::{self, Format};
use lapidary_rules::Kind;

const BOOLEANS: &str = include_str!("booleans.smt2");
const INTEGERS: &str = include_str!("integers.smt2");
const IEEE: &str = include_str!("ieee.smt2");
const REALS: &str = include_str!("reals.smt2");
const FORMULAS: &str = include_str!("formulas.smt2");

/// Declarations and assertions. The functions that they call are overloaded by sort.
pub struct Script {
    /// Whether real numbers stand for floats.
    pub reals: bool,
    body: String,
    kinds: BTreeSet<Kind>,
    /// The name of each term, so that equal ones are one.
    names: HashMap<String, String>,
}

impl Script {
    pub fn new(reals: bool) -> Self {
        Self { reals, body: String::new(), kinds: BTreeSet::new(), names: HashMap::new() }
    }

    fn is_real(&self, kind: Kind) -> bool {
        self.reals && kind.class() == Class::Float
    }

    fn sort(&self, kind: Kind) -> String {
        match kind {
            Kind::Bool => "Bool".into(),
            _ if self.is_real(kind) => "Real".into(),
            _ => format!("(_ BitVec {})", kind.bits()),
        }
    }

    /// The indices of SMT-LIB's float sort.
    pub fn float_widths(kind: Kind) -> String {
        let precision = Format::ieee(kind.bits()).fraction_bits() + 1;
        format!("{} {precision}", kind.bits() - precision)
    }

    /// Whether the theories have this function.
    pub fn defines(&self, function: &str) -> bool {
        let head = format!("(define-fun {function} ");
        [BOOLEANS, INTEGERS, if self.reals { REALS } else { IEEE }, FORMULAS]
            .iter()
            .any(|theory| theory.contains(&head))
    }

    /// A lane with these bits. No real number is infinite.
    pub fn literal(&mut self, kind: Kind, lane: u64) -> Option<String> {
        self.include(kind);
        match kind {
            Kind::Bool => Some((lane != 0).to_string()),
            _ if self.is_real(kind) => {
                let number = Format::ieee(kind.bits()).decode(lane);
                let digits = format!("{:.1100}", number.abs());
                let sign = if number < 0.0 { '-' } else { '+' };
                number.is_finite().then(|| format!("({sign} {}0)", digits.trim_end_matches('0')))
            }
            _ => Some(format!("(_ bv{lane} {})", kind.bits())),
        }
    }

    /// A finite float.
    pub fn number(&mut self, kind: Kind, number: f64) -> String {
        self.literal(kind, Format::ieee(kind.bits()).encode(number)).expect("it is finite")
    }

    fn include(&mut self, kind: Kind) {
        self.kinds.insert(if self.is_real(kind) { Kind::F64 } else { kind });
    }

    /// Any value. The same `key` gives the same one.
    pub fn unknown(&mut self, kind: Kind, key: String) -> String {
        self.name(kind, key, |name, sort, _| format!("(declare-const {name} {sort})"))
    }

    /// A short name for a term.
    pub fn term(&mut self, kind: Kind, term: String) -> String {
        self.name(kind, term, |name, sort, term| format!("(define-fun {name} () {sort} {term})"))
    }

    fn name(&mut self, kind: Kind, key: String, line: fn(&str, &str, &str) -> String) -> String {
        self.include(kind);
        let (name, sort) = (format!("t{}", self.names.len()), self.sort(kind));
        let entry = self.names.entry(key).or_insert_with_key(|key| {
            _ = writeln!(self.body, "{}", line(&name, &sort, key));
            name
        });
        entry.clone()
    }

    pub fn assert(&mut self, condition: &str) {
        _ = writeln!(self.body, "(assert {condition})");
    }

    /// All of it, after the theories of the kinds that it uses.
    pub fn finish(mut self) -> String {
        let mut text = format!("(define-sort Count () (_ BitVec 64))\n{BOOLEANS}");
        for kind in self.kinds.clone() {
            let theory = match kind.class() {
                Class::Int => INTEGERS.into(),
                Class::Float => [if self.reals { REALS } else { IEEE }, FORMULAS].concat(),
                _ => continue,
            };
            let blanks = self.blanks(kind).into_iter();
            text += &blanks.fold(theory, |theory, (blank, filling)| {
                theory.replace(&format!("{{{blank}}}"), &filling)
            });
        }
        text + &self.body
    }

    /// What the braces in a theory stand for.
    fn blanks(&mut self, kind: Kind) -> Vec<(&'static str, String)> {
        let (width, top) = (kind.bits(), kind.bits() - 1);
        let word = |lane: u64| format!("(_ bv{lane} {width})");
        let mut blanks = vec![("T", self.sort(kind)), ("top", top.to_string())];
        if kind.class() == Class::Int {
            let bits = (0..width).map(|bit| format!("((_ extract {bit} {bit}) x)"));
            let highest =
                bits.clone().zip(0..).fold(word(eval::mask(width)), |lower, (bit, at)| {
                    format!("(ite (= {bit} #b1) {} {lower})", word(at))
                });
            blanks.extend([
                ("width", width.to_string()),
                ("0", word(0)),
                ("1", word(1)),
                ("-1", word(eval::mask(width))),
                ("MIN", word(1 << top)),
                ("bits", bits.clone().collect()),
                ("wide bits", bits.map(|bit| format!("((_ zero_extend {top}) {bit})")).collect()),
                ("highest", highest),
            ]);
            return blanks;
        }
        let (format, widths) = (Format::ieee(width), Self::float_widths(kind));
        let degree = self.number(kind, PI / 180.0);
        let radian = match self.reals {
            true => format!("(/ 1.0 {degree})"),
            false => self.number(kind, 180.0 / PI),
        };
        let numbers = ["0.0", "1.0", "2.0", "3.0"].into_iter().zip([0.0, 1.0, 2.0, 3.0]);
        blanks.extend(numbers.map(|(blank, number)| (blank, self.number(kind, number))));
        blanks.extend([
            ("F", format!("(_ FloatingPoint {widths})")),
            ("to_fp", format!("(_ to_fp {widths})")),
            ("nan", word(format.encode(f64::NAN))),
            ("below top", (top - 1).to_string()),
            ("fraction", format.fraction_bits().to_string()),
            ("fraction top", (format.fraction_bits() - 1).to_string()),
            ("degree", degree),
            ("radian", radian),
        ]);
        blanks
    }
}

/// The conjunction of some conditions.
pub fn all<T: AsRef<str>>(conditions: impl IntoIterator<Item = T>) -> String {
    let list = conditions.into_iter().map(|condition| format!(" {}", condition.as_ref()));
    format!("(and true{})", list.collect::<String>())
}
