//! Parses operands and attributes.

use super::{Parser, Result};
use crate::control::HINT_POSITION;
use crate::grammar::{Decoration, EnumKind, Opcode};
use crate::text::implied::{Role, Roles, bracketed_type};
use crate::text::keywords::{FLAGS, meaning};
use crate::text::lex::{Kind, Token};
use crate::text::number;
use crate::{Annotation, Line, Op, TypeKind, Value, verify};

/// How deep types and constants may nest in the text. Naming their parts takes them deeper.
const MAX_DEPTH: u32 = 100;

impl<'a> Parser<'a> {
    /// Every recursion of the parser passes through here.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let cause = "this nests more than 100 deep: name a part with `type` or `const`";
            return Err(self.error(self.peek(), cause));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// An enumerant, or the bits of a mask joined by `|`. Each is a name or a number.
    pub fn enumerant(&mut self, kind: EnumKind) -> Result<u32> {
        let mut word = 0;
        loop {
            let known = kind.enumerant_named(self.peek().text).map(|known| known.value);
            word |= self.word(&format!("a name from SPIR-V's {}", kind.name()), |text| {
                known.or_else(|| number::unsigned(text)?.try_into().ok())
            })?;
            if !(kind.is_mask() && self.eat("|")) {
                return Ok(word);
            }
        }
    }

    pub fn opcode(&mut self) -> Result<Opcode> {
        self.word("a SPIR-V instruction's name, without `Op`", Opcode::from_name)
    }

    /// A global that must be made by `op`.
    pub fn global_of(&mut self, op: Op, what: &str) -> Result<(Token<'a>, Value)> {
        let token = self.take(Kind::Global, what)?;
        match self.named(token)? {
            value if self.module[value].op == op => Ok((token, value)),
            value if op == Op::Global && self.module.is_variable(value) => Ok((token, value)),
            _ => Err(self.blame(token, &format!(" is not {what}"))),
        }
    }

    pub fn named(&self, token: Token<'a>) -> Result<Value> {
        let value = match token.kind {
            Kind::Local => self.locals.get(&(self.function, token.text)),
            _ => self.globals.get(token.text),
        };
        value.copied().ok_or_else(|| self.blame(token, " is not defined before this use"))
    }

    pub fn value(&mut self) -> Result<Value> {
        self.operand(&mut Roles::default())
    }

    pub fn operand(&mut self, roles: &mut Roles) -> Result<Value> {
        let (token, role) = (self.peek(), roles.peek());
        let (Role::Constant(kind) | Role::Literal(kind)) = role;
        // Whatever is not in lower case can only be meant as an enumerant.
        let enumerated = kind.filter(|kind| {
            kind.enumerant_named(token.text).is_some()
                || token.text.starts_with(|first: char| first.is_ascii_uppercase())
        });
        let word = match (enumerated, role) {
            (Some(kind), _) => Some(self.enumerant(kind)?),
            (_, Role::Literal(_)) if number::unsigned(token.text).is_some() => Some(self.number()?),
            _ => None,
        };
        let value = match (word, role) {
            (Some(word), Role::Literal(_)) => self.module.literal(word),
            (Some(word), Role::Constant(_)) => self.module.int(word),
            (None, _) => self.nested(Self::plain_operand)?,
        };
        roles.advance(self.module.word(value));
        Ok(value)
    }

    /// An operand whose meaning does not depend on its role.
    fn plain_operand(&mut self) -> Result<Value> {
        let token = self.peek();
        match (token.kind, token.text) {
            (Kind::Local | Kind::Global, _) => {
                self.position += 1;
                self.named(token)
            }
            (Kind::String, _) => self.bytes().map(|bytes| self.module.text(&bytes)),
            _ if self.eat("#") => self.number().map(|word| self.module.literal(word)),
            _ if self.eat("type") => self.ty().map(|ty| self.module.type_name(ty)),
            _ if self.eat("undef") => self.value_type().map(|ty| self.module.undef(ty)),
            _ if self.eat("zero") => self.value_type().map(|ty| self.module.zero(ty)),
            (Kind::Word, word) if number::is_scalar(word) => {
                let (kind, bits) = number::parse(word)
                    .ok_or_else(|| self.blame(token, " is no number that its type can hold"))?;
                let ty = self.module.types.intern(kind);
                self.position += 1;
                Ok(self.module.scalar(ty, bits))
            }
            (_, "<") | (Kind::Type, _) => self.composite(),
            (Kind::Word, _) if matches!(self.ahead(1).text, "<" | "{") => self.composite(),
            _ => Err(self.expected("an operand")),
        }
    }

    fn composite(&mut self) -> Result<Value> {
        let token = self.peek();
        let (ty, members) = if self.eat("<") {
            let members = self.list_until(">", Self::constant)?;
            let kind = bracketed_type(&self.module, &members).ok_or_else(|| {
                self.error(token, "`<...>` holds two to four scalars, or vectors of floats")
            })?;
            (self.module.types.intern(kind), members)
        } else {
            let ty = self.value_type()?;
            self.expect("{")?;
            (ty, self.list_until("}", Self::constant)?)
        };
        let constant = self.module.composite(ty, &members);
        let opaque = matches!(self.module.types[ty], TypeKind::Opaque { .. });
        if opaque || verify::instruction(&self.module, constant).is_ok() {
            return Ok(constant);
        }
        Err(self.error(token, "the members do not fit the constant's type"))
    }

    pub fn constant(&mut self) -> Result<Value> {
        let (token, value) = (self.peek(), self.value()?);
        match self.module[value].op.is_constant() {
            true => Ok(value),
            false => Err(self.blame(token, " is not a constant")),
        }
    }

    /// An operand of something that stands outside any function.
    pub fn detached_operand(&mut self, roles: &mut Roles) -> Result<Value> {
        if self.peek().kind == Kind::Local {
            return Err(self.expected("a constant or a global"));
        }
        self.operand(roles)
    }

    /// Such operands in parentheses, or none.
    pub fn detached_operands(&mut self, mut roles: Roles) -> Result<Vec<Value>> {
        self.optional_list("(", ")", |parser| parser.detached_operand(&mut roles))
    }

    pub fn annotation<K>(&mut self, kind: EnumKind, wrap: fn(u32) -> K) -> Result<Annotation<K>> {
        let value = self.enumerant(kind)?;
        let operands = self.detached_operands(Roles::of_parameters(kind, value))?.into();
        Ok(Annotation { kind: wrap(value), operands })
    }

    pub fn decoration(&mut self) -> Result<Annotation<Decoration>> {
        self.annotation(EnumKind::Decoration, Decoration)
    }

    /// The flags, decorations, hints and line of a value.
    pub fn attributes(&mut self, value: Value) -> Result {
        self.optional_list("[", "]", |parser| parser.attribute(value))?;
        if self.eat("at") {
            let (_, file) = self.global_of(Op::String, "a string")?;
            let mut number = || self.expect(":").and_then(|()| self.number());
            let line = Line { file, line: number()?, column: number()? };
            self.module.lines[value] = Some(line);
        }
        Ok(())
    }

    fn attribute(&mut self, value: Value) -> Result {
        let token = self.peek();
        if self.eat("hint") {
            let words = self.detached_operands(Roles::of_hints(self.module[value].op))?;
            self.set_hints(value, &words).ok_or_else(|| self.error(token, "no such hint fits here"))
        } else if token.text.starts_with(|first: char| first.is_ascii_lowercase()) {
            let flag = self.word("a flag or a decoration", |word| meaning(&FLAGS, word))?;
            self.module[value].flags |= flag;
            Ok(())
        } else {
            self.decoration().map(|decoration| self.module.decorate(value, decoration))
        }
    }

    fn set_hints(&mut self, value: Value, words: &[Value]) -> Option<()> {
        let module = &mut self.module;
        let mask = module.word(*words.first()?)?;
        let hints = match (module[value].op, words) {
            (Op::Function, [_]) => {
                let func = module.func(value)?;
                module.functions[func].control.0 = mask;
                return Some(());
            }
            (Op::If | Op::Switch, &[word]) => word,
            (Op::Loop, _) => module.list(words),
            _ => return None,
        };
        module.operands_mut(value)[HINT_POSITION] = hints;
        Some(())
    }
}
