//! The operators.

use lapidary_ir::Op;

use super::constants::{Operand, Phase};
use super::qualifiers::Precision;
use super::types::{Contents, Numeric, Scalar, StructId, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{ExprId, ExprKind};
use crate::source::Location;
use crate::token::Kind;

/// The one of these operations that is for a scalar: for floats, signed integers and unsigned ones.
fn by_scalar([float, signed, unsigned]: [Op; 3], scalar: Scalar) -> Op {
    match scalar {
        Scalar::Float(_) => float,
        Scalar::Int(_) => signed,
        _ => unsigned,
    }
}

/// The shape of a product in which at least one factor is a matrix, and neither a scalar.
fn product_shape(a: Numeric, b: Numeric) -> Option<Numeric> {
    match a.is_matrix() {
        true => (a.columns == b.rows).then_some(Numeric { columns: b.columns, ..a }),
        false => (a.rows == b.rows).then_some(Numeric { rows: b.columns, ..a }),
    }
}

impl Compiler<'_, '_> {
    pub fn unary(
        &mut self,
        operator: Kind,
        operand: ExprId,
        location: Location,
    ) -> Result<Operand> {
        let operand = self.value(operand)?;
        let op = match (operator, operand.ty.numeric().map(|it| it.scalar)) {
            (Kind::Bang, _) if operand.ty == Ty::BOOL => Op::Not,
            (Kind::Tilde, Some(Scalar::Int(_) | Scalar::Uint(_))) => Op::INot,
            (Kind::Plus, Some(scalar)) if scalar != Scalar::Bool => return Ok(operand),
            (Kind::Minus, Some(scalar)) if scalar != Scalar::Bool => {
                by_scalar([Op::FNeg, Op::INeg, Op::INeg], scalar)
            }
            _ => {
                return fail(
                    location,
                    format!(
                        "`{}` does not take {}",
                        operator.text().unwrap_or_default(),
                        self.type_name(operand.ty)
                    ),
                );
            }
        };
        Ok(self.compute(operand.ty, &[operand], |this| this.b.lanewise(op, &[operand.value])))
    }

    /// Any binary operator that evaluates both its operands, but the comma.
    pub fn binary(
        &mut self,
        left: Operand,
        operator: Kind,
        right: Operand,
        location: Location,
    ) -> Result<Operand> {
        let result = match (left.ty, operator, right.ty) {
            (_, Kind::Equal | Kind::NotEqual, _) => self.equality(left, operator, right),
            (Ty::BOOL, Kind::And | Kind::Or | Kind::Xor, Ty::BOOL) => {
                let op = match operator {
                    Kind::And => Op::And,
                    Kind::Or => Op::Or,
                    _ => Op::Xor,
                };
                Some(self.compute(Ty::BOOL, &[left, right], |this| {
                    this.b.op(op, &[left.value, right.value])
                }))
            }
            (Ty::Numeric(a), Kind::ShiftLeft | Kind::ShiftRight, Ty::Numeric(b)) => {
                let op = if operator == Kind::ShiftLeft {
                    Op::Shl
                } else {
                    by_scalar([Op::SShr, Op::SShr, Op::UShr], a.scalar)
                };
                let fits = a.scalar.is_integer()
                    && b.scalar.is_integer()
                    && (b.rows == 1 || b.rows == a.rows);
                let count = Operand { precision: Precision::None, ..right };
                fits.then(|| {
                    self.compute(left.ty, &[left, count], |this| {
                        this.b.lanewise(op, &[left.value, right.value])
                    })
                })
            }
            (Ty::Numeric(a), _, Ty::Numeric(b)) => self.arithmetic((left, a), operator, (right, b)),
            (Ty::Reference(id), Kind::Plus | Kind::Minus, _)
            | (_, Kind::Plus, Ty::Reference(id)) => {
                self.require(
                    "EXT_buffer_reference2",
                    location,
                    "arithmetic on a buffer reference",
                )?;
                self.step_reference(id, left, operator, right)
            }
            _ => None,
        };
        result.map_or_else(
            || {
                let text = operator.text().unwrap_or_default();
                fail(
                    location,
                    format!(
                        "`{text}` does not take {} and {}",
                        self.type_name(left.ty),
                        self.type_name(right.ty)
                    ),
                )
            },
            Ok,
        )
    }

    fn arithmetic(
        &mut self,
        (left, a): (Operand, Numeric),
        operator: Kind,
        (right, b): (Operand, Numeric),
    ) -> Option<Operand> {
        let scalar = self.common_scalar(a.scalar, b.scalar).filter(|&it| it != Scalar::Bool)?;
        let shape = match () {
            _ if a.count() == 1 => b,
            _ if b.count() == 1 => a,
            _ if operator == Kind::Star && (a.is_matrix() || b.is_matrix()) => product_shape(a, b)?,
            _ => (a.of(scalar) == b.of(scalar)).then_some(a)?,
        };
        let ops = match operator {
            Kind::Plus => [Op::FAdd, Op::IAdd, Op::IAdd],
            Kind::Minus => [Op::FSub, Op::ISub, Op::ISub],
            Kind::Star => [Op::FMul, Op::IMul, Op::IMul],
            Kind::Slash => [Op::FDiv, Op::SDiv, Op::UDiv],
            Kind::Less | Kind::Greater if shape.count() == 1 => [Op::FLt, Op::SLt, Op::ULt],
            Kind::LessEqual | Kind::GreaterEqual if shape.count() == 1 => {
                [Op::FLe, Op::SLe, Op::ULe]
            }
            _ if scalar.is_float() => return None,
            Kind::Percent => [Op::SMod, Op::SMod, Op::UMod],
            Kind::Ampersand => [Op::IAnd; 3],
            Kind::Bar => [Op::IOr; 3],
            Kind::Caret => [Op::IXor; 3],
            _ => return None,
        };
        let (op, operands) =
            (by_scalar(ops, scalar), [self.cast(left, scalar), self.cast(right, scalar)]);
        let [x, y] = operands.map(|it| it.value);
        let ty = if op.is_comparison() { Ty::BOOL } else { shape.of(scalar) };
        Some(self.compute(ty, &operands, |this| match operator {
            Kind::Star => this.b.multiply(x, y),
            Kind::Greater | Kind::GreaterEqual => this.b.lanewise(op, &[y, x]),
            _ => this.b.lanewise(op, &[x, y]),
        }))
    }

    /// Converts two operands to one type, if there is one.
    fn unify(&mut self, left: Operand, right: Operand) -> Option<[Operand; 2]> {
        let (Ty::Numeric(a), Ty::Numeric(b)) = (left.ty, right.ty) else {
            return (left.ty == right.ty
                && !self.s.types.contents(left.ty).contains(Contents::OPAQUE))
            .then_some([left, right]);
        };
        let scalar = self.common_scalar(a.scalar, b.scalar).filter(|&it| a.of(it) == b.of(it))?;
        Some([left, right].map(|it| self.cast(it, scalar)))
    }

    fn equality(&mut self, left: Operand, operator: Kind, right: Operand) -> Option<Operand> {
        let [left, right] = self.unify(left, right)?;
        let is_comparable =
            !self.s.types.contents(left.ty).intersects(Contents::SPECIALISED | Contents::REFERENCE)
                && left.ty != Ty::Void;
        is_comparable.then(|| {
            self.compute(Ty::BOOL, &[left, right], |this| match (operator, left.ty.as_scalar()) {
                (Kind::Equal, _) => this.b.equal(left.value, right.value),
                (_, Some(Scalar::Bool)) => this.b.op(Op::Xor, &[left.value, right.value]),
                (_, Some(scalar)) => this.b.compare(
                    by_scalar([Op::FNeU, Op::INe, Op::INe], scalar),
                    left.value,
                    right.value,
                ),
                _ => {
                    let equal = this.b.equal(left.value, right.value);
                    this.b.op(Op::Not, &[equal])
                }
            })
        })
    }

    /// Moves a reference by so many of its blocks, or gives the distance between two.
    fn step_reference(
        &mut self,
        id: StructId,
        left: Operand,
        operator: Kind,
        right: Operand,
    ) -> Option<Operand> {
        let referent = self.s.types.structs[id].referent?;
        let (long, signed) =
            (self.ir_type(Ty::vector(Scalar::Uint(64), 1)), Ty::vector(Scalar::Int(64), 1));
        let size = u64::from(self.block_size(id, referent.layout)?)
            .next_multiple_of(referent.align.into());
        let size = self.b.module.scalar(long, size);
        let mut bytes = |it: Operand| match it.ty {
            Ty::Reference(other) if other == id => {
                Some(self.b.inst(Op::PointerToInt, long, &[it.value]))
            }
            ty if ty.as_scalar().is_some_and(Scalar::is_integer) => {
                let count = self.cast(it, Scalar::Int(64)).value;
                Some(self.b.op(Op::IMul, &[count, size]))
            }
            _ => None,
        };
        let operands = [bytes(left)?, bytes(right)?];
        let result = self.b.op(if operator == Kind::Plus { Op::IAdd } else { Op::ISub }, &operands);
        if left.ty == right.ty {
            return (operator == Kind::Minus).then(|| {
                Operand::runtime(self.b.op(Op::SDiv, &[result, size]), signed, Precision::None)
            });
        }
        let pointer = self.ir_type(Ty::Reference(id));
        Some(Operand::runtime(
            self.b.inst(Op::IntToPointer, pointer, &[result]),
            Ty::Reference(id),
            Precision::None,
        ))
    }

    /// Whether an expression is small, and can be evaluated where it need not be without any harm.
    fn is_harmless(&self, id: ExprId, budget: u32) -> bool {
        match self.s.unit.expressions[id].kind {
            ExprKind::Number(_) => true,
            // Reading other memory may race.
            ExprKind::Name(symbol) => self.is_private(symbol),
            _ if budget == 0 => false,
            ExprKind::Prefix(Kind::Bang | Kind::Minus, operand) => {
                self.is_harmless(operand, budget - 1)
            }
            ExprKind::Binary(a, operator, b) => {
                !matches!(operator, Kind::Slash | Kind::Percent)
                    && self.is_harmless(a, budget - 1)
                    && self.is_harmless(b, budget - 1)
            }
            _ => false,
        }
    }

    fn is_private(&self, symbol: crate::symbol::Symbol) -> bool {
        use super::scopes::Meaning;
        match self.s.scopes.declared(symbol) {
            Some(Meaning::Variable(variable)) => {
                matches!(variable.root, super::places::Root::Ssa(_))
            }
            Some(meaning) => matches!(meaning, Meaning::Value(_)),
            None => matches!(&self.s.shader.symbols[symbol], "true" | "false"),
        }
    }

    pub fn condition(&mut self, id: ExprId) -> Result<Operand> {
        let operand = self.value(id)?;
        self.convert(operand, Ty::BOOL, self.location(id))
    }

    /// `&&` or `||`.
    pub fn short_circuit(
        &mut self,
        left: Operand,
        operator: Kind,
        right: ExprId,
        location: Location,
    ) -> Result<Operand> {
        if left.ty != Ty::BOOL || self.is_harmless(right, 2) {
            let right = self.value(right)?;
            return self.binary(left, operator, right, location);
        }
        let is_and = operator == Kind::And;
        if is_and {
            self.b.begin_and(left.value)
        } else {
            self.b.begin_or(left.value)
        }
        let right = self.condition(right);
        let value = right.as_ref().map_or(left.value, |it| it.value);
        let result = if is_and { self.b.end_and(value) } else { self.b.end_or(value) };
        match right? {
            right if left.phase.max(right.phase) != Phase::Runtime => {
                self.binary(left, operator, right, location)
            }
            _ => Ok(Operand::runtime(result, Ty::BOOL, Precision::None)),
        }
    }

    /// `?:`
    pub fn conditional(
        &mut self,
        condition: ExprId,
        arms: [ExprId; 2],
        location: Location,
    ) -> Result<Operand> {
        let condition = self.condition(condition)?;
        let is_branchless = arms.iter().all(|&arm| self.is_harmless(arm, 1));
        // The type of the result is known only after both arms, so each leaves its own value in a
        // variable. The one that did not run gives an undefined value, which is then not selected.
        let arm = |this: &mut Self, id| {
            let operand = this.value(id)?;
            let is_carried = !is_branchless
                && operand.phase == Phase::Runtime
                && operand.ty != Ty::Void
                && !this.s.types.contents(operand.ty).contains(Contents::OPAQUE);
            Ok((operand, is_carried))
        };
        if is_branchless {
            let [a, b] = [arm(self, arms[0])?.0, arm(self, arms[1])?.0];
            return self.select(condition, a, b, location);
        }
        self.b.begin_if(condition.value);
        let first = arm(self, arms[0])
            .map(|(operand, is_carried)| (operand, is_carried.then(|| self.carry(operand))));
        self.b.begin_else();
        let second: Result<_> = arm(self, arms[1]).map(|(operand, is_carried)| {
            let shared = first.as_ref().ok().filter(|it| it.0.ty == operand.ty).and_then(|it| it.1);
            let variable =
                shared.filter(|_| is_carried).inspect(|&it| self.b.def_var(it, operand.value));
            (operand, variable.or_else(|| is_carried.then(|| self.carry(operand))))
        });
        self.b.end();
        let [a, b] = [first?, second?].map(|(operand, variable)| Operand {
            value: variable.map_or(operand.value, |it| self.b.use_var(it)),
            ..operand
        });
        self.select(condition, a, b, location)
    }

    fn carry(&mut self, operand: Operand) -> lapidary_ir::Variable {
        let variable = self.b.declare_var(self.b.ty(operand.value));
        self.b.def_var(variable, operand.value);
        variable
    }

    fn select(
        &mut self,
        condition: Operand,
        a: Operand,
        b: Operand,
        location: Location,
    ) -> Result<Operand> {
        let Some([a, b]) = self.unify(a, b) else {
            return fail(
                location,
                format!(
                    "`?:` cannot choose between {} and {}",
                    self.type_name(a.ty),
                    self.type_name(b.ty)
                ),
            );
        };
        let known =
            self.b.module.bits(condition.value).filter(|_| condition.phase == Phase::Constant);
        Ok(self.compute(a.ty, &[condition, a, b], |this| match known {
            _ if a.value == b.value || a.ty == Ty::Void => a.value,
            Some(truth) => {
                if truth == 1 {
                    a.value
                } else {
                    b.value
                }
            }
            None => this.b.select(condition.value, a.value, b.value),
        }))
    }

    pub fn assign(
        &mut self,
        target: ExprId,
        operator: Kind,
        source: ExprId,
        location: Location,
    ) -> Result<Operand> {
        let (place, mut value) = (self.target(target)?, self.value(source)?);
        let text = operator.text().unwrap_or_default();
        if let Some(operator) = Kind::of_punctuator(&text.as_bytes()[..text.len() - 1]) {
            let old = self.read(&place, location)?;
            value = self.binary(old, operator, value, location)?;
        }
        let value = self.convert(value, place.storage.ty, location)?;
        self.write(&place, value, location)?;
        Ok(Operand::runtime(value.value, value.ty, place.storage.precision))
    }

    /// `++` or `--`.
    pub fn increment(
        &mut self,
        target: ExprId,
        operator: Kind,
        gives_new: bool,
        location: Location,
    ) -> Result<Operand> {
        let place = self.target(target)?;
        let (old, one) = (self.read(&place, location)?, self.int(1));
        let one = old.ty.numeric().map_or(one, |it| self.cast(one, it.scalar));
        let new = self.binary(
            old,
            if operator == Kind::Increment { Kind::Plus } else { Kind::Minus },
            one,
            location,
        )?;
        self.write(&place, new, location)?;
        Ok(if gives_new { new } else { old })
    }
}
