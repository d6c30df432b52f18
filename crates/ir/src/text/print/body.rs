//! Prints functions and their instructions.

use rustc_hash::FxHashMap;

use super::operand::enumerant;
use super::order::Node;
use super::{Namer, Printer, enclose, join};
use crate::control::HINT_POSITION;
use crate::grammar::{EnumKind, Opcode};
use crate::text::implied::{Roles, result_type};
use crate::text::keywords::{EXITS, Open, TEX_FLAGS};
use crate::{Control, Function, Op, Tex, TexOperand, Type, TypeKind, Value};

impl Printer<'_> {
    pub fn function(&mut self, function: &Function) -> Vec<String> {
        let &Function { value, entry, result, control, ref body } = function;
        self.name_locals(function);
        let params = self.module.params(entry).iter().map(|&param| {
            let (ty, flags) = self.declared_type(param);
            format!("{}: {ty}{}", self.name(param), self.attributes_with(param, flags, None))
        });
        let hints = enumerant(Some(EnumKind::FunctionControl), control.0);
        let head = format!(
            "fn {}({}){}{}",
            self.name(value),
            join(params, ", "),
            enclose(" -> ", (result != Type::VOID).then(|| self.ty(result)), ""),
            self.attributes_with(value, self.module[value].flags, Some(hints)),
        );
        if body.is_empty() {
            return vec![head];
        }
        let mut lines = vec![head + " {"];
        self.body(body, &mut lines);
        lines.push("}".into());
        lines
    }

    /// An instruction out of its context, which alone says where an exit leads.
    pub fn lone_instruction(&mut self, function: &Function, inst: Value) -> String {
        self.name_locals(function);
        let op = self.module[inst].op;
        match self.module.control(inst) {
            None | Some(Control::Leave) => self.instruction(inst, false),
            Some(Control::ExitIf { condition, .. }) => {
                format!("{} {}", op.name(), self.value(condition))
            }
            Some(Control::Exit { .. } | Control::End { .. }) => op.name().into(),
            Some(control) => self.marker(inst, control),
        }
    }

    /// Names a function's values in the order in which the text shows them.
    fn name_locals(&mut self, function: &Function) {
        let module = self.module;
        let mut values = module.params(function.entry).to_vec();
        for &inst in &function.body {
            match module.control(inst) {
                None => values.extend(self.needs_name(inst).then_some(inst)),
                Some(Control::Loop { end, head, .. }) => {
                    values.extend(module.params(end).iter().chain(module.params(head)));
                }
                Some(
                    Control::Block { end: label }
                    | Control::If { end: label, .. }
                    | Control::Switch { end: label, .. }
                    | Control::Case { label, .. }
                    | Control::Continuing { label },
                ) => values.extend(module.params(label)),
                Some(_) => {}
            }
        }
        let mut namer = Namer::new('%');
        for value in values {
            self.give_name(Node::Value(value), namer.next(module, module.names[value]));
        }
    }

    fn body(&self, body: &[Value], lines: &mut Vec<String>) {
        let module = self.module;
        let next_cases = self.next_cases(body);
        let mut open = Vec::<Open>::new();
        let mut depth = 1;
        let mut put = |depth: usize, line: String| lines.push("  ".repeat(depth) + &line);
        for (position, &inst) in body.iter().enumerate() {
            let op = module[inst].op;
            let Some(control) = module.control(inst) else {
                put(depth, self.instruction(inst, false));
                continue;
            };
            // A case has braces of its own, inside those of its switch.
            let in_case = |open: &Open| matches!(open.region, Op::Case | Op::Default);
            if (op.divides() || op == Op::End) && open.last().is_some_and(in_case) {
                depth -= 1;
                put(depth, "}".into());
            }
            if let (true, Some(open)) = (op.divides(), open.last_mut()) {
                (open.region, open.next_case) = (op, next_cases.get(&inst).copied());
            }
            match control {
                _ if self.is_implied(&body[position..], open.last()) => {}
                Control::Leave => put(depth, self.instruction(inst, false)),
                Control::Exit { label } | Control::ExitIf { label, .. } => {
                    put(depth, self.exit(inst, label, &open));
                }
                Control::Else | Control::Continuing { .. } => {
                    put(depth - 1, format!("}} {} {{", self.marker(inst, control)));
                }
                Control::End { .. } => {
                    depth -= usize::from(open.pop().is_some());
                    put(depth, format!("}}{}", self.attributes(inst)));
                }
                Control::Case { .. } => {
                    put(depth, self.marker(inst, control) + " {");
                    depth += 1;
                }
                Control::Block { end }
                | Control::If { end, .. }
                | Control::Switch { end, .. }
                | Control::Loop { end, .. } => {
                    let results = enclose("", self.params(end, &[]), " = ");
                    put(depth, results + &self.marker(inst, control) + " {");
                    depth += 1;
                    open.push(match control {
                        Control::Loop { continuing, head, .. } => Open {
                            continuing: Some(continuing),
                            head: Some(head),
                            ..Open::new(op, end)
                        },
                        _ => Open::new(op, end),
                    });
                }
            }
        }
    }

    /// For each case, the label of the one after it.
    fn next_cases(&self, body: &[Value]) -> FxHashMap<Value, Value> {
        let (mut next, mut latest) = (FxHashMap::default(), Vec::new());
        for &inst in body {
            match self.module.control(inst) {
                Some(Control::Case { label, .. }) => {
                    let before = latest.last_mut().and_then(|latest| Option::replace(latest, inst));
                    next.extend(before.map(|before| (before, label)));
                }
                Some(Control::End { .. }) => _ = latest.pop(),
                Some(_) if self.module[inst].op.opens() => latest.push(None),
                _ => {}
            }
        }
        next
    }

    /// Whether the parser supplies the first of `rest`: a region's natural exit, or the marker of a
    /// second region that holds nothing else.
    fn is_implied(&self, rest: &[Value], open: Option<&Open>) -> bool {
        let module = self.module;
        let is_bare = |inst: Value| module[inst].flags.is_empty() && module.lines[inst].is_none();
        let is_natural = |inst: Value| {
            is_bare(inst)
                && match (module[inst].op, module.operands(inst), open) {
                    (Op::Exit, &[label], Some(open)) => label == open.natural_exit(),
                    (Op::Return, [], None) => true,
                    _ => false,
                }
        };
        let marks_nothing =
            || is_bare(rest[0]) && rest.get(1).is_some_and(|&next| is_natural(next));
        match module.control(rest[0]) {
            Some(Control::Else) => marks_nothing(),
            Some(Control::Continuing { label }) => {
                module.params(label).is_empty() && marks_nothing()
            }
            _ => is_natural(rest[0]),
        }
    }

    /// What opens a region, up to its brace.
    fn marker(&self, inst: Value, control: Control) -> String {
        let (module, op) = (self.module, self.module[inst].op);
        let (operands, label) = match control {
            Control::If { condition: value, .. } | Control::Switch { selector: value, .. } => {
                (vec![self.value(value)], None)
            }
            Control::Case { label, selectors } => {
                (self.values(selectors.map_or(&[], |list| module.operands(list))), Some(label))
            }
            Control::Loop { head: label, .. } | Control::Continuing { label } => {
                (Vec::new(), Some(label))
            }
            _ => (Vec::new(), None),
        };
        let params = label.map(|label| self.params(label, module.args(inst)));
        let hints = module.operands(inst).get(HINT_POSITION).filter(|_| op.opens()).map(|hints| {
            let words = match op {
                Op::Loop => module.operands(*hints),
                _ => std::slice::from_ref(hints),
            };
            join(self.operands(words, Roles::of_hints(op)), ", ")
        });
        op.name().to_string()
            + &enclose(" ", operands, "")
            + &enclose(" (", params.unwrap_or_default(), ")")
            + &self.attributes_with(inst, module[inst].flags, hints)
    }

    /// The parameters of a label, each with its argument or else its type.
    fn params(&self, label: Value, args: &[Value]) -> Vec<String> {
        let module = self.module;
        let param = |(position, &param): (usize, &Value)| {
            let (ty, arg) = (module[param].ty, args.get(position));
            let stated = arg.is_none_or(|&arg| module[arg].ty != ty).then(|| self.ty(ty));
            self.name(param)
                + &enclose(": ", stated, "")
                + &self.attributes(param)
                + &enclose(" = ", arg.map(|&arg| self.value(arg)), "")
        };
        module.params(label).iter().enumerate().map(param).collect()
    }

    fn exit(&self, inst: Value, label: Value, open: &[Open]) -> String {
        let keyword = match EXITS.iter().find(|(target, _)| target.label(open) == Some(label)) {
            Some((_, keyword)) => keyword.to_string(),
            None => format!("exit {}", self.name(label)),
        };
        let condition = match self.module.control(inst) {
            Some(Control::ExitIf { condition, when, .. }) => {
                format!(" {} {}", if when { "if" } else { "unless" }, self.value(condition))
            }
            _ => String::new(),
        };
        let args = enclose(" ", self.values(self.module.args(inst)), "");
        keyword + &args + &condition + &self.attributes(inst)
    }

    pub fn instruction(&self, value: Value, is_global: bool) -> String {
        let (module, inst) = (self.module, &self.module[value]);
        if let (Op::Global | Op::Local, TypeKind::Pointer { class, pointee, stride: None }) =
            (inst.op, module.types[inst.ty])
        {
            let class = enclose("", is_global.then(|| class.to_string()), " ");
            return format!("var {}: {class}{}", self.name(value), self.ty(pointee))
                + &enclose(" = ", self.values(module.operands(value)), "")
                + &self.attributes(value);
        }
        let (ty, flags) = match is_global || inst.op.keeps_signs() {
            true => self.declared_type(value),
            false => (self.ty(inst.ty), inst.flags),
        };
        let implied = flags == inst.flags
            && result_type(module, value).is_some_and(|ty| ty.is(&module.types, inst.ty));
        let result = match self.names.get(&Node::Value(value)) {
            Some(name) if implied => format!("{name} = "),
            Some(name) => format!("{name}: {ty} = "),
            None => String::new(),
        };
        let attributes = self.attributes_with(value, flags, None);
        result + inst.op.name() + self.markup.suffix(value) + &self.operands_of(value) + &attributes
    }

    fn operands_of(&self, inst: Value) -> String {
        let (module, op, operands) =
            (self.module, self.module[inst].op, self.module.operands(inst));
        let opcode = operands.first().and_then(|&first| module.word(first)).map(Opcode);
        match (module.tex(inst), opcode, operands) {
            (Some(tex), ..) => enclose(" ", self.texture(inst, &tex), ""),
            (_, Some(opcode), [_, rest @ ..]) if op.is_opaque() => {
                let rest = self.operands(rest, Roles::of_opcode(opcode));
                format!(" {opcode}({})", join(rest, ", "))
            }
            (.., [callee, args @ ..]) if op == Op::Call => {
                format!(" {}({})", self.value(*callee), join(self.values(args), ", "))
            }
            _ => {
                let plain = self.operands(operands, Roles::of_op(op)).into_iter().enumerate();
                enclose(" ", plain.map(|(at, text)| self.marked(inst, at, text)), "")
            }
        }
    }

    fn texture(&self, inst: Value, tex: &Tex) -> Vec<String> {
        let marked = |at, value| self.marked(inst, at, self.value(value));
        let named = (3..).zip(tex.optional()).map(|(at, (operand, value))| {
            format!("{}: {}", TexOperand::ALL[operand as usize].1, marked(at, value))
        });
        let flags = TEX_FLAGS.iter().filter(|flag| tex.flags.contains(flag.0));
        let required = [marked(1, tex.image), marked(2, tex.coordinate)].into_iter();
        required.chain(named).chain(flags.map(|flag| flag.1.into())).collect()
    }
}
