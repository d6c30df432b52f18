//! The operators that may leave an operand unevaluated: `&&`, `||` and `?:`.

use super::constants::{Operand, Phase};
use super::places::{Place, Root};
use super::qualifiers::Precision;
use super::scopes::Meaning;
use super::types::{Contents, Ty};
use super::{Compiler, Result, fail};
use crate::ast::{ExprId, ExprKind};
use crate::source::Location;
use crate::symbol::Symbol;
use crate::token::Kind;

impl Compiler<'_, '_> {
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

    fn is_private(&self, symbol: Symbol) -> bool {
        match self.s.scopes.declared(symbol) {
            Some(Meaning::Variable(variable)) => {
                matches!(variable.root, Root::Ssa(_))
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
        if arms.iter().all(|&arm| self.is_harmless(arm, 1)) {
            let [a, b] = [self.value(arms[0])?, self.value(arms[1])?];
            return self.select(condition, a, b, location);
        }
        if let Some(truth) = self.b.module.bits(condition.value) {
            let mut arm =
                |id, is_taken| if is_taken { self.value(id) } else { self.unevaluated(id) };
            let [a, b] = [arm(arms[0], truth != 0)?, arm(arms[1], truth == 0)?];
            return self.select(condition, a, b, location);
        }
        // The type of the result is known only after both arms, so each leaves its value in a variable.
        // If they cannot share one, the arm that did not run gives an undefined value, which is not selected.
        self.b.begin_if(condition.value);
        let first = self.arm(arms[0], None);
        self.b.begin_else();
        let second = self.arm(arms[1], first.as_ref().ok().and_then(|it| it.1.as_ref()));
        self.b.end();
        let mut after = |(operand, place): (Operand, Option<Place>)| -> Result<Operand> {
            let value = place.map_or(Ok(operand), |it| self.read(&it, location))?.value;
            Ok(Operand { value, ..operand })
        };
        let (first, second) = (first?, second?);
        if first.0.ty == second.0.ty && first.1.is_some() && second.1.is_some() {
            let precision = first.0.precision.max(second.0.precision);
            return Ok(Operand { precision, ..after(first)? });
        }
        let [a, b] = [after(first)?, after(second)?];
        self.select(condition, a, b, location)
    }

    /// Checks an expression that does not run. Its value is undefined, unless it is a constant.
    fn unevaluated(&mut self, id: ExprId) -> Result<Operand> {
        let never = self.b.module.boolean(false);
        self.b.begin_if(never);
        let operand = self.value(id);
        self.b.end();
        operand.map(|it| match it.phase {
            Phase::Runtime if it.ty != Ty::Void => {
                Operand { value: self.b.module.undef(self.b.ty(it.value)), ..it }
            }
            _ => it,
        })
    }

    /// The value of an arm of `?:`, and the variable that it leaves in, if it needs one.
    fn arm(&mut self, id: ExprId, other: Option<&Place>) -> Result<(Operand, Option<Place>)> {
        let operand = self.value(id)?;
        let is_opaque = self.s.types.contents(operand.ty).contains(Contents::OPAQUE);
        if operand.phase != Phase::Runtime || operand.ty == Ty::Void || is_opaque {
            return Ok((operand, None));
        }
        let shared = other.filter(|it| it.storage.ty == operand.ty).cloned();
        let place = shared.unwrap_or_else(|| self.temporary(operand.ty));
        self.write(&place, operand, self.location(id)).map(|()| (operand, Some(place)))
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
        let known = self.b.module.bits(condition.value);
        // `OpSelect` takes none of these, or would need an instruction for each element.
        let is_whole = Contents::ARRAY | Contents::PARAMETRIC | Contents::ENCODED;
        if known.is_none() && self.s.types.contents(a.ty).intersects(is_whole) {
            let place = self.temporary(a.ty);
            self.b.begin_if(condition.value);
            let first = self.write(&place, a, location);
            self.b.begin_else();
            let second = self.write(&place, b, location);
            self.b.end();
            return first.and(second).and_then(|()| self.read(&place, location));
        }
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
}
