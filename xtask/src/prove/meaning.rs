//! What an operation means to the solver. The `.smt2` files have those that work on one lane of
//! one type, and this file has conversions and the operations on whole vectors.

use lapidary_ir::{Class, Constraint, Family, Op, eval};
use lapidary_rules::Kind;

use super::script::{Script, all};

/// The terms for one lane.
#[derive(Clone, Debug)]
pub struct Lane {
    /// Where it is undefined, this is the value that devices tend to give.
    pub value: String,
    pub defined: String,
}

/// A scalar or a vector.
#[derive(Clone, Debug)]
pub struct Lanes {
    pub kind: Kind,
    pub lanes: Vec<Lane>,
}

impl Lanes {
    /// A scalar stands for any number of lanes.
    pub fn at(&self, lane: usize) -> &Lane {
        &self.lanes[lane.min(self.lanes.len() - 1)]
    }

    fn values(&self) -> Vec<String> {
        self.lanes.iter().map(|lane| lane.value.clone()).collect()
    }
}

impl Script {
    /// The result of `op`, and when it is no undefined behaviour. Some operations have no theory.
    pub fn apply(&mut self, op: Op, kind: Kind, args: &[Lanes]) -> Option<(Lanes, String)> {
        let (mut lanes, mut safe) = (Vec::new(), Vec::new());
        if op.is_lanewise() || op == Op::Bitcast {
            for lane in 0..args.iter().map(|arg| arg.lanes.len()).max()? {
                lanes.push(self.lane(op, kind, args, lane, &mut safe)?);
            }
        } else {
            let (values, own) = self.whole(op, kind, args)?;
            let operands = args.iter().flat_map(|arg| &arg.lanes).map(|lane| &lane.defined);
            let defined = all(operands.chain(&own));
            lanes.extend(values.into_iter().map(|value| Lane { value, defined: defined.clone() }));
        }
        for Lane { value, defined } in &mut lanes {
            *value = self.term(kind, value.clone());
            *defined = self.term(Kind::Bool, defined.clone());
        }
        Some((Lanes { kind, lanes }, all(safe)))
    }

    fn lane(
        &mut self,
        op: Op,
        kind: Kind,
        args: &[Lanes],
        lane: usize,
        safe: &mut Vec<String>,
    ) -> Option<Lane> {
        let (from, x) = (args[0].kind, &args[0].at(lane).value);
        if op == Op::Select {
            let [p, a, b] = [0, 1, 2].map(|arg| args[arg].at(lane));
            let defined = format!("(and {} (ite {x} {} {}))", p.defined, a.defined, b.defined);
            return Some(Lane { value: format!("(ite {x} {} {})", a.value, b.value), defined });
        }
        let mut defined: Vec<_> = args.iter().map(|arg| arg.at(lane).defined.clone()).collect();
        let operand = |(position, arg): (usize, &Lanes)| match op.typing().1[position] {
            Constraint::Int | Constraint::IntEach if position > 0 => {
                resize(&arg.at(lane).value, arg.kind, Kind::I64, "zero")
            }
            _ => arg.at(lane).value.clone(),
        };
        let list = args.iter().enumerate().map(operand).collect::<Vec<_>>().join(" ");
        let call = |suffix: &str| {
            let function = format!("${}{suffix}", op.name());
            self.defines(&function).then(|| format!("({function} {list})"))
        };
        defined.extend(call(".defined"));
        if let Some(condition) = call(".safe") {
            // An undefined integer divisor may be zero.
            safe.extend((kind.class() == Class::Int).then(|| defined[1].clone()));
            safe.push(condition);
        }
        let value = match op {
            Op::BitCount => resize(&call("")?, from, kind, "zero"),
            Op::Sqrt => self.root(kind, x),
            Op::InverseSqrt if self.reals => {
                defined.push(format!("(< 0.0 {x})"));
                format!("(/ 1.0 {})", self.root(kind, x))
            }
            _ if matches!(op.family(), Family::Bitcast | Family::Convert) => {
                self.convert(op, x, from, kind, &mut defined)?
            }
            _ => call("")?,
        };
        Some(Lane { value, defined: all(defined) })
    }

    fn root(&mut self, kind: Kind, x: &str) -> String {
        if !self.reals {
            return format!("($sqrt {x})");
        }
        let root = self.unknown(kind, format!("root of {x}"));
        self.assert(&format!("(and (<= 0.0 {root}) (= (* {root} {root}) ($fabs {x})))"));
        root
    }

    fn convert(
        &mut self,
        op: Op,
        x: &str,
        from: Kind,
        to: Kind,
        defined: &mut Vec<String>,
    ) -> Option<String> {
        let rounded = |cast: &str, to: Kind, x: &str| {
            format!("((_ {cast} {}) RNE {x})", Self::float_widths(to))
        };
        Some(match op {
            Op::UConvert => resize(x, from, to, "zero"),
            Op::SConvert => resize(x, from, to, "sign"),
            Op::FConvert if self.reals => x.into(),
            _ if self.reals => return None,
            Op::Bitcast => x.into(),
            Op::UToF => format!("(bits {})", rounded("to_fp_unsigned", to, x)),
            Op::SToF => format!("(bits {})", rounded("to_fp", to, x)),
            Op::FConvert => format!("(bits {})", rounded("to_fp", to, &format!("(float {x})"))),
            Op::QuantizeToF16 => {
                let half = rounded("to_fp", Kind::F16, &format!("(float {x})"));
                let [zero, least] = [0.0, 1.0 / 16384.0].map(|number| self.number(to, number));
                let back = rounded("to_fp", to, &half);
                format!(
                    "(ite ($flt ($fabs {x}) {least}) (with_sign (sign {x}) {zero}) (bits {back}))"
                )
            }
            _ => {
                // The bounds are powers of two, or for sixteen bits perhaps infinite.
                let (signed, bits) = (op == Op::FToS, to.bits());
                let (size, cast) = if signed { (bits - 1, "sbv") } else { (bits, "ubv") };
                let high = self.number(from, 2f64.powi(size.into()));
                let low = if signed { format!("($fneg {high})") } else { self.number(from, 0.0) };
                let under =
                    format!("(or ($flt ($trunc {x}) {low}) (and ($is_inf {x}) (is_negative {x})))");
                let over = format!("($fle {high} {x})");
                defined.push(format!("(not (or ($is_nan {x}) {under} {over}))"));
                let [zero, least, most] = [0, u64::from(signed) << (bits - 1), eval::mask(size)]
                    .map(|lane| format!("(_ bv{lane} {bits})"));
                let whole = format!("((_ fp.to_{cast} {bits}) RTZ (float {x}))");
                format!(
                    "(ite ($is_nan {x}) {zero} (ite {under} {least} (ite {over} {most} {whole})))"
                )
            }
        })
    }

    /// The lanes of a result, and what they need in order to be defined.
    fn whole(&mut self, op: Op, kind: Kind, args: &[Lanes]) -> Option<(Vec<String>, Vec<String>)> {
        let (a, b) = (args[0].values(), args.last()?.values());
        let each = |lane: &dyn Fn(usize) -> String| (0..a.len()).map(lane).collect::<Vec<_>>();
        let mut defined = Vec::new();
        let values = match op {
            Op::AnyTrue => vec![format!("(or {})", a.join(" "))],
            Op::AllTrue => vec![all(&a)],
            Op::Dot => vec![dot(&a, &b)],
            Op::Length => vec![self.length(kind, &a)],
            Op::Distance => {
                vec![self.length(kind, &each(&|i| format!("($fsub {} {})", a[i], b[i])))]
            }
            Op::Cross => each(&|i| {
                let (j, k) = ((i + 1) % 3, (i + 2) % 3);
                format!("($fsub ($fmul {} {}) ($fmul {} {}))", a[j], b[k], b[j], a[k])
            }),
            Op::Normalize => {
                let length = self.length(kind, &a);
                defined.push(format!("($fneu {length} {})", self.number(kind, 0.0)));
                each(&|i| format!("($fdiv {} {length})", a[i]))
            }
            Op::Reflect => {
                let twice = format!("($fmul {} {})", self.number(kind, 2.0), dot(&b, &a));
                each(&|i| format!("($fsub {} ($fmul {twice} {}))", a[i], b[i]))
            }
            _ if self.reals => return None,
            Op::PackDouble2x32 => vec![format!("(concat {} {})", a[1], a[0])],
            Op::UnpackDouble2x32 => {
                ["31 0", "63 32"].map(|bits| format!("((_ extract {bits}) {})", a[0])).into()
            }
            Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::PackSnorm2x16 | Op::PackUnorm2x16 => {
                let (width, [low, one, scale]) = self.normalised(op);
                defined = each(&|i| format!("(not ($is_nan {}))", a[i]));
                let fields = each(&|i| {
                    let scaled =
                        format!("($fmul ($nclamp {} {low} {one}) {scale})", a[a.len() - 1 - i]);
                    format!("((_ extract {} 0) ((_ fp.to_sbv 32) RNE (float {scaled})))", width - 1)
                });
                vec![format!("(concat {})", fields.join(" "))]
            }
            Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8 | Op::UnpackSnorm2x16 | Op::UnpackUnorm2x16 => {
                let (width, [low, _, scale]) = self.normalised(op);
                let cast = if is_snorm(op) { "to_fp" } else { "to_fp_unsigned" };
                let lane = |at: u8| {
                    let field = format!("((_ extract {} {at}) {})", at + width - 1, a[0]);
                    format!("($nmax ($fdiv (bits ((_ {cast} 8 24) RNE {field})) {scale}) {low})")
                };
                (0..32).step_by(width.into()).map(lane).collect()
            }
            _ => return None,
        };
        Some((values, defined))
    }

    fn length(&mut self, kind: Kind, lanes: &[String]) -> String {
        match lanes {
            [only] => format!("(quiet ($fabs {only}))"),
            _ => self.root(kind, &dot(lanes, lanes)),
        }
    }

    /// The width of a packed field, then its least value, 1, and what 1 is stored as.
    fn normalised(&mut self, op: Op) -> (u8, [String; 3]) {
        let width = if matches!(
            op,
            Op::PackSnorm4x8 | Op::PackUnorm4x8 | Op::UnpackSnorm4x8 | Op::UnpackUnorm4x8
        ) {
            8
        } else {
            16
        };
        let signed = u8::from(is_snorm(op));
        let numbers = [0.0 - f64::from(signed), 1.0, eval::mask(width - signed) as f64];
        (width, numbers.map(|number| self.number(Kind::F32, number)))
    }
}

fn dot(a: &[String], b: &[String]) -> String {
    let products = a.iter().zip(b).map(|(a, b)| format!("($fmul {a} {b})"));
    products.reduce(|sum, product| format!("($fadd {sum} {product})")).unwrap_or_default()
}

fn resize(x: &str, from: Kind, to: Kind, fill: &str) -> String {
    match to.bits().checked_sub(from.bits()) {
        Some(more) => format!("((_ {fill}_extend {more}) {x})"),
        None => format!("((_ extract {} 0) {x})", to.bits() - 1),
    }
}

fn is_snorm(op: Op) -> bool {
    matches!(op, Op::PackSnorm4x8 | Op::PackSnorm2x16 | Op::UnpackSnorm4x8 | Op::UnpackSnorm2x16)
}
