//! Parses functions and their instructions. Open constructs lie on a list, not on the stack.

use super::modifiers::SATURATE;
use super::{Parser, Result};
use crate::grammar::{EnumKind, Opcode, StorageClass};
use crate::text::implied::{Roles, result_type};
use crate::text::keywords::{EXITS, Open, TEX_FLAGS, Target, meaning};
use crate::text::lex::{Kind, Token};
use crate::{
    Control, Effect, Family, Flags, Func, MAX_NESTING, Op, Tex, TexOperand, Type, Value, verify,
};

/// A body as far as it has been read.
#[derive(Default)]
struct Body {
    insts: Vec<Value>,
    open: Vec<Open>,
}

impl<'a> Parser<'a> {
    /// What follows a function's name, up to its brace.
    pub fn signature(&mut self, func: Func) -> Result {
        self.expect("(")?;
        let params = self.list_until(")", |parser| parser.param(true))?;
        let result = if self.eat("->") { self.ty()? } else { Type::VOID };
        let function = &mut self.module.functions[func];
        function.result = result;
        let (value, entry) = (function.value, function.entry);
        self.module.set_operands(entry, &params);
        self.attributes(value)
    }

    /// What follows a function's opening brace, through its closing one.
    pub fn body(&mut self) -> Result<Vec<Value>> {
        let mut body = Body::default();
        loop {
            self.skip_newlines();
            let token = self.peek();
            let between_cases = body.open.last().is_some_and(|open| open.region == Op::Switch);
            if self.eat("}") {
                if !between_cases {
                    self.end_region(&mut body, token);
                }
                if body.open.is_empty() {
                    return Ok(body.insts);
                }
                self.after_brace(&mut body, token)?;
            } else if between_cases {
                self.case(&mut body)?;
            } else if let Some(target) = meaning(&EXITS, token.text) {
                self.exit(&mut body, target)?;
            } else if self.opens_construct() {
                self.construct(&mut body)?;
            } else {
                let inst = self.instruction()?;
                self.attributes(inst)?;
                self.unfold_saturation(inst)?;
                body.insts.extend(self.unfolded.drain(..).chain([inst]));
                self.line_end()?;
            }
        }
    }

    /// Looks past the results of a statement, to its keyword.
    fn opens_construct(&self) -> bool {
        let mut rest = self.tokens[self.position..].iter();
        if self.peek().kind == Kind::Local {
            rest.find(|token| token.text == "=" || token.kind == Kind::Newline);
        }
        rest.next().and_then(|token| Op::from_name(token.text)).is_some_and(Op::opens)
    }

    fn append(
        &mut self,
        body: &mut Body,
        token: Token<'a>,
        control: Control,
        args: &[Value],
    ) -> Value {
        let inst = self.module.add_control(control, args);
        self.origins.insert(inst, token);
        body.insts.extend(self.unfolded.drain(..).chain([inst]));
        inst
    }

    /// Appends a marker, and reads on through the brace that opens its region.
    fn marker(
        &mut self,
        body: &mut Body,
        token: Token<'a>,
        control: Control,
        args: &[Value],
    ) -> Result {
        let inst = self.append(body, token, control, args);
        self.attributes(inst)?;
        self.expect("{")
    }

    fn construct(&mut self, body: &mut Body) -> Result {
        let mut results = Vec::new();
        if self.peek().kind == Kind::Local {
            results = self.list(|parser| parser.param(false))?;
            self.expect("=")?;
        }
        let end = self.module.add(Op::Label, Type::VOID, &results);
        let token = self.peek();
        let op = self.word("a construct", |word| Op::from_name(word).filter(|op| op.opens()))?;
        if body.open.len() == MAX_NESTING {
            return Err(self.blame(token, ": constructs nest more than 1023 deep"));
        }
        let (mut open, mut args) = (Open::new(op, end), Vec::new());
        let control = match op {
            Op::Block => Control::Block { end },
            Op::If => Control::If { end, condition: self.value()? },
            Op::Switch => Control::Switch { end, selector: self.value()? },
            _ => {
                let (continuing, head) = (self.module.add_label(&[]), self.module.add_label(&[]));
                args = self.bindings(head)?;
                (open.continuing, open.head) = (Some(continuing), Some(head));
                Control::Loop { end, continuing, head }
            }
        };
        body.open.push(open);
        self.marker(body, token, control, &args)
    }

    fn case(&mut self, body: &mut Body) -> Result {
        let token = self.peek();
        let selectors = if self.eat("default") {
            None
        } else if self.eat("case") {
            Some(self.list(Self::constant).map(|constants| self.module.list(&constants))?)
        } else {
            return Err(self.expected("`case`, `default` or `}`"));
        };
        let open = body.open.last_mut().expect("a switch is open");
        let label = open.next_case.unwrap_or_else(|| self.module.add_label(&[]));
        (open.region, open.next_case) = (Op::Case, Some(self.module.add_label(&[])));
        let args = self.bindings(label)?;
        self.marker(body, token, Control::Case { label, selectors }, &args)
    }

    /// Gives a region that has no terminator its natural exit.
    fn end_region(&mut self, body: &mut Body, brace: Token<'a>) {
        if body.insts.last().is_some_and(|&last| self.module[last].op.is_terminator()) {
            return;
        }
        if let Some(label) = body.open.last().map(Open::natural_exit) {
            self.append(body, brace, Control::Exit { label }, &[]);
        } else {
            let inst = self.module.add(Op::Return, Type::VOID, &[]);
            self.origins.insert(inst, brace);
            body.insts.push(inst);
        }
    }

    /// Goes on to a construct's next region, or ends it.
    fn after_brace(&mut self, body: &mut Body, brace: Token<'a>) -> Result {
        let open = body.open.last_mut().expect("a construct is open");
        let (label, token) = (open.end, self.peek());
        let (op, second) = match (open.region, open.continuing) {
            (Op::Case, _) => {
                open.region = Op::Switch;
                return Ok(());
            }
            (Op::If, _) => (Op::Else, Some(Control::Else)),
            (Op::Loop, Some(label)) => (Op::Continuing, Some(Control::Continuing { label })),
            _ => (Op::End, None),
        };
        open.region = op;
        if let Some(second) = second {
            if self.eat(op.name()) {
                if let Control::Continuing { label } = second {
                    let params = self.optional_list("(", ")", |parser| parser.param(false))?;
                    self.module.set_operands(label, &params);
                }
                return self.marker(body, token, second, &[]);
            }
            self.append(body, brace, second, &[]);
            self.end_region(body, brace);
        }
        body.open.pop();
        let end = self.append(body, brace, Control::End { label }, &[]);
        self.attributes(end)?;
        self.line_end()
    }

    fn exit(&mut self, body: &mut Body, target: Target) -> Result {
        let token = self.next();
        let label = (target.label(&body.open))
            .ok_or_else(|| self.blame(token, " is in no construct that it could leave"))?;
        let args = self.operands(Roles::default())?;
        let when = self.eat("if");
        let control = match when || self.eat("unless") {
            true => Control::ExitIf { label, condition: self.value()?, when },
            false => Control::Exit { label },
        };
        let inst = self.append(body, token, control, &args);
        self.attributes(inst)?;
        self.line_end()
    }

    /// `%name: type`. Only a function's parameters keep a sign.
    fn param(&mut self, keeps_sign: bool) -> Result<Value> {
        let name = self.take(Kind::Local, "a name such as `%x`")?;
        if !self.eat(":") {
            return Err(self.blame(name, &format!(" needs a type, as in `{}: u32`", name.text)));
        }
        let (param, ty) = (self.module.add_param(Type::VOID), self.value_type()?);
        self.set_type(name, param, ty, keeps_sign)?;
        self.define(name, param)?;
        self.attributes(param).map(|()| param)
    }

    /// `(%name = argument, ...)`: gives `label` the parameters, and returns the arguments.
    fn bindings(&mut self, label: Value) -> Result<Vec<Value>> {
        let binding = |parser: &mut Self| {
            if parser.ahead(1).text == ":" {
                let param = parser.param(false)?;
                parser.expect("=")?;
                return Ok((param, parser.value()?));
            }
            let name = parser.take(Kind::Local, "a name such as `%i`")?;
            let param = parser.module.add_param(Type::VOID);
            parser.attributes(param)?;
            parser.expect("=")?;
            let arg = parser.value()?;
            parser.module[param].ty = parser.module[arg].ty;
            parser.define(name, param).map(|()| (param, arg))
        };
        let (params, args): (Vec<_>, _) =
            self.optional_list("(", ")", binding)?.into_iter().unzip();
        self.module.set_operands(label, &params);
        Ok(args)
    }

    fn set_type(&mut self, name: Token, value: Value, ty: Type, keeps_sign: bool) -> Result {
        let signless = self.module.types.signless(ty);
        if signless != ty && !keeps_sign {
            return Err(self.blame(name, " is a value, and has no sign: write its type with `u`"));
        }
        self.module[value].ty = signless;
        self.module[value].flags.set(Flags::SIGNED, signless != ty);
        Ok(())
    }

    fn result_name(&mut self) -> Result<Token<'a>> {
        match self.function {
            Some(_) => self.take(Kind::Local, "a name such as `%x`"),
            None => self.take(Kind::Global, "a name such as `@x`"),
        }
    }

    /// An instruction that is no construct or exit, up to its attributes.
    pub fn instruction(&mut self) -> Result<Value> {
        if self.eat("var") {
            return self.variable();
        }
        let (mut name, mut stated) = (None, None);
        if matches!(self.peek().kind, Kind::Local | Kind::Global) {
            name = Some(self.result_name()?);
            stated = self.eat(":").then(|| self.ty()).transpose()?;
            self.expect("=")?;
        }
        let token = self.peek();
        let may_saturate = self.function.is_some();
        let op = self.word("an operation", |word| {
            let name = word.strip_suffix(SATURATE).filter(|_| may_saturate).unwrap_or(word);
            Op::from_name(name).filter(|&op| is_plain(op))
        })?;
        let operands = self.operands_of(op)?;
        let inst = self.module.add(op, Type::VOID, &operands);
        self.origins.insert(inst, token);

        let implied = || Some(result_type(&self.module, inst)?.intern(&mut self.module.types));
        let Some(ty) = stated.or_else(implied) else {
            return Err(
                self.blame(token, ": its operands imply no result type; mend them, or state one")
            );
        };
        if op == Op::Signed {
            self.module[inst].ty = ty;
        } else {
            self.set_type(
                name.unwrap_or(token),
                inst,
                ty,
                self.function.is_none() || op.keeps_signs(),
            )?;
        }
        if op.is_opaque() && self.function.is_some() {
            self.recognise(inst);
        }
        match name {
            Some(_) if op.effect() == Effect::Control => Err(self.blame(token, " has no result")),
            Some(name) => self.define(name, inst).map(|()| inst),
            None => Ok(inst),
        }
    }

    /// Makes an opaque instruction the operation that has its opcode, if its types allow.
    fn recognise(&mut self, inst: Value) {
        let module = &mut self.module;
        let (opaque, spelt) = (module[inst].op, module.operands(inst).to_vec());
        let Some(op) = module.word(spelt[0]).map(Opcode).and_then(Op::from_opaque) else { return };
        // Packed factors imply the only format that there is.
        let operands = match spelt[1..] {
            [ref rest @ .., format]
                if op.family() == Family::IntDot && module.word(format) == Some(0) =>
            {
                rest
            }
            _ => &spelt[1..],
        };
        module[inst].op = op;
        module.set_operands(inst, operands);
        if verify::instruction(module, inst).is_err() {
            module[inst].op = opaque;
            module.set_operands(inst, &spelt);
        }
    }

    /// What follows the word `var`.
    fn variable(&mut self) -> Result<Value> {
        let name = self.result_name()?;
        self.expect(":")?;
        let (op, class) = match self.function {
            Some(_) => (Op::Local, StorageClass::Function),
            None => (Op::Global, StorageClass(self.enumerant(EnumKind::StorageClass)?)),
        };
        let pointee = self.value_type()?;
        let initial = self.eat("=").then(|| self.value()).transpose()?;
        let ty = self.module.types.pointer(class, pointee);
        let variable = self.module.add(op, ty, initial.as_slice());
        self.define(name, variable).map(|()| variable)
    }

    fn operands(&mut self, mut roles: Roles) -> Result<Vec<Value>> {
        if self.at_line_end() || matches!(self.peek().text, "[" | "at" | "if" | "unless") {
            return Ok(Vec::new());
        }
        self.list(|parser| parser.modified_operand(&mut roles))
    }

    fn operands_of(&mut self, op: Op) -> Result<Vec<Value>> {
        let (first, mut roles) = match op {
            Op::Call => (self.global_of(Op::Function, "a function")?.1, Roles::default()),
            _ if op.is_opaque() => {
                let opcode = self.opcode()?;
                (self.module.literal(opcode.0), Roles::of_opcode(opcode))
            }
            _ if op.is_texture() => return Ok(self.texture()?.encode(&mut self.module).into_vec()),
            _ => return self.operands(Roles::of_op(op)),
        };
        self.expect("(")?;
        Ok([vec![first], self.list_until(")", |parser| parser.operand(&mut roles))?].concat())
    }

    fn texture(&mut self) -> Result<Tex> {
        let image = self.value()?;
        self.expect(",")?;
        let mut tex = Tex::new(image, self.modified_operand(&mut Roles::default())?);
        while self.eat(",") {
            let token = self.peek();
            if self.ahead(1).text != ":" {
                tex.flags |= self.word("a named operand, as in `lod: 0.0`, or a flag", |word| {
                    meaning(&TEX_FLAGS, word)
                })?;
                continue;
            }
            let operand =
                self.word("a texture operand's name", |word| meaning(&TexOperand::ALL, word))?;
            self.expect(":")?;
            if tex[operand].replace(self.modified_operand(&mut Roles::default())?).is_some() {
                return Err(self.blame(token, " is given twice"));
            }
        }
        Ok(tex)
    }
}

/// Whether `op` is written as its name and its operands.
fn is_plain(op: Op) -> bool {
    match op.effect() {
        Effect::Detached => matches!(op, Op::Global | Op::Spec | Op::Declare),
        Effect::Control => op.is_terminator() && op != Op::Exit,
        _ => true,
    }
}
