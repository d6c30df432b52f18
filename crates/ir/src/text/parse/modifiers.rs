//! Reads the modifiers that the `source-mods` view prints, as in `fadd.sat -|%x.yx|, %y`.
//!
//! A module has no modifiers, so each becomes the instruction that it was folded from.

use super::{Parser, Result};
use crate::eval::Format;
use crate::text::implied::Roles;
use crate::text::lex::{Kind, Token};
use crate::{Class, Flags, Op, Type, Value};

/// What follows the name of an operation whose result is clamped to between 0 and 1.
pub const SATURATE: &str = ".sat";

impl<'a> Parser<'a> {
    /// An operand of an instruction. Those that compute its modifiers go into `self.unfolded`.
    pub fn modified_operand(&mut self, roles: &mut Roles) -> Result<Value> {
        if self.function.is_none() {
            return self.operand(roles);
        }
        let token = self.peek();
        let (negate, abs) = (self.eat("-"), self.eat("|"));
        let mut value = self.swizzled_operand(roles)?;
        if abs {
            self.expect("|")?;
            value = self.unfold_sign(token, [Op::SAbs, Op::FAbs], value)?;
        }
        if negate { self.unfold_sign(token, [Op::INeg, Op::FNeg], value) } else { Ok(value) }
    }

    /// `%x.yx`, or `(OPERAND).yx`. A name that is defined as it stands has no swizzle.
    fn swizzled_operand(&mut self, roles: &mut Roles) -> Result<Value> {
        let token = self.peek();
        let (value, lanes) = if self.eat("(") {
            let value = self.operand(roles)?;
            self.expect(")")?;
            let Some(lanes) = self.peek().text.strip_prefix('.') else { return Ok(value) };
            (value, lanes)
        } else if matches!(token.kind, Kind::Local | Kind::Global)
            && let Some((text, lanes)) = token.text.rsplit_once('.')
            && self.named(token).is_err()
            && let Ok(value) = self.named(Token { text, ..token })
        {
            roles.advance(None);
            (value, lanes)
        } else {
            return self.operand(roles);
        };
        let token = self.next();
        self.unfold_swizzle(token, value, lanes)
    }

    fn unfold_swizzle(&mut self, token: Token<'a>, value: Value, letters: &str) -> Result<Value> {
        let (ty, shape) = (self.module[value].ty, self.module.types.shape(self.module[value].ty));
        let lane = |letter| "xyzw".find(letter).filter(|&lane| lane < shape.lanes.into());
        let lanes = letters.chars().map(lane).collect::<Option<Vec<_>>>();
        let lanes = lanes.filter(|lanes| (1..=4).contains(&lanes.len())).ok_or_else(|| {
            self.blame(token, " is not defined before this use, nor a swizzle of lanes that exist")
        })?;
        let ty = self.module.types.vector(self.module.types.lane(ty), lanes.len() as u8);
        let literals: Vec<_> = lanes.iter().map(|&it| self.module.literal(it as u32)).collect();
        let (op, operands) = match (shape.lanes, &literals[..]) {
            (1, [_]) => return Ok(value),
            (1, _) => (Op::Construct, vec![value; lanes.len()]),
            (_, &[lane]) => (Op::Extract, vec![value, lane]),
            _ => (Op::Shuffle, [&[value, value], &literals[..]].concat()),
        };
        Ok(self.unfold(token, op, ty, &operands))
    }

    fn unfold_sign(
        &mut self,
        token: Token<'a>,
        [int, float]: [Op; 2],
        value: Value,
    ) -> Result<Value> {
        let ty = self.module[value].ty;
        match self.module.types.shape(ty).class {
            Class::Int => Ok(self.unfold(token, int, ty, &[value])),
            Class::Float => Ok(self.unfold(token, float, ty, &[value])),
            _ => Err(self.blame(token, " needs a number, or a vector of numbers")),
        }
    }

    fn unfold(&mut self, token: Token<'a>, op: Op, ty: Type, operands: &[Value]) -> Value {
        let inst = self.module.add(op, ty, operands);
        self.origins.insert(inst, token);
        self.unfolded.push(inst);
        inst
    }

    /// If the operation of a finished instruction was written with `.sat`, makes it the clamp of a
    /// copy of itself. So its name stands for the clamped value.
    pub fn unfold_saturation(&mut self, inst: Value) -> Result {
        let token = self.origins[&inst];
        if token.kind != Kind::Word || !token.text.ends_with(SATURATE) {
            return Ok(());
        }
        let (ty, shape) = (self.module[inst].ty, self.module.types.shape(self.module[inst].ty));
        if shape.class != Class::Float {
            return Err(self.blame(token, ": only a float can be saturated"));
        }
        let unclamped = self.module.duplicate(inst);
        self.origins.insert(unclamped, token);
        self.unfolded.push(unclamped);
        let format = Format::ieee(shape.bits);
        let [zero, one] = [0.0, 1.0].map(|bound| self.module.splat(ty, format.encode(bound)));
        (self.module[inst].op, self.module[inst].flags) = (Op::NClamp, Flags::empty());
        self.module.set_operands(inst, &[unclamped, zero, one]);
        Ok(())
    }
}
