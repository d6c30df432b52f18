//! Parses a module: its header and declarations here, the rest in the files beside.
//!
//! It goes over the top level in rounds, so that calls, entry points, decorations and physical
//! pointers may name what comes later.

mod body;
mod cursor;
mod modifiers;
mod operand;
mod types;

use rustc_hash::{FxHashMap, FxHashSet};

use super::implied::Roles;
use super::lex::{self, Kind, Token};
use super::{Error, VERSION};
use crate::grammar::{
    AddressingModel, Capability, EnumKind, ExecutionMode, ExecutionModel, MemoryModel,
};
use crate::{Annotation, EntryPoint, Func, Ids, Module, Op, Type, Value, verify};

type Result<T = ()> = std::result::Result<T, Error>;

/// The module that a text describes, [verified](crate::verify).
pub fn parse(text: &str) -> Result<Module> {
    let source = text.strip_prefix('\u{feff}').unwrap_or(text);
    let mut parser = Parser { source, tokens: lex::tokens(source)?, ..Parser::default() };
    let items = parser.items()?;
    for item in items {
        parser.position = item;
        parser.declaration()?;
    }
    // A signature adds its body to the end of the queue.
    let mut done = 0;
    while let Some(&(position, task)) = parser.postponed.get(done) {
        (parser.position, done) = (position, done + 1);
        parser.resume(task)?;
    }
    if let Err(fault) = verify::module(&parser.module) {
        let token = parser.origins.get(&fault.value).unwrap_or(&parser.tokens[0]);
        return Err(parser.blame(*token, &format!(": {}", fault.cause)));
    }
    Ok(parser.module)
}

/// What waits until all types and globals are declared.
#[derive(Clone, Copy)]
enum Task {
    Attributes(Value),
    Source,
    EntryPoint,
    Signature(Func),
    Body(Func),
}

#[derive(Default)]
struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    position: usize,
    /// How deep in a type or a constant the position is.
    depth: u32,
    module: Module,
    types: FxHashMap<&'a str, Type>,
    /// The structs whose members are still to come.
    incomplete: FxHashSet<Type>,
    globals: FxHashMap<&'a str, Value>,
    /// The names of each function's values.
    locals: FxHashMap<(Option<Func>, &'a str), Value>,
    function: Option<Func>,
    /// What to point at if the verifier blames a value.
    origins: FxHashMap<Value, Token<'a>>,
    postponed: Vec<(usize, Task)>,
    /// The instructions that stand for the modifiers of the statement at hand, and come before it.
    unfolded: Vec<Value>,
}

impl<'a> Parser<'a> {
    /// Finds where each item of the top level starts, and declares structs and functions.
    fn items(&mut self) -> Result<Vec<usize>> {
        self.skip_newlines();
        if self.eat("lir") {
            let (token, version) = (self.peek(), self.number()?);
            if !(1..=VERSION).contains(&version) {
                let cause = format!(
                    "this is version {version} of the format; {VERSION} is the newest known"
                );
                return Err(self.error(token, cause));
            }
            self.line_end()?;
        }
        let mut items = Vec::new();
        loop {
            self.skip_newlines();
            if self.peek().kind == Kind::End {
                return Ok(items);
            }
            items.push(self.position);
            if self.eat("struct") {
                let name = self.take(Kind::Type, "a name such as `$Light`")?;
                let ty = self.module.types.declare_struct();
                self.incomplete.insert(ty);
                self.define_type(name, ty)?;
            } else if self.eat("fn") {
                let name = self.take(Kind::Global, "a name such as `@main`")?;
                let func = self.module.add_function(&[], Type::VOID);
                self.define(name, self.module.functions[func].value)?;
                self.postponed.push((self.position, Task::Signature(func)));
            }
            self.skip_item()?;
        }
    }

    fn declaration(&mut self) -> Result {
        let start = self.position;
        match self.next().text {
            "fn" => return Ok(()),
            "debug" => return self.postpone(Task::Source),
            "entry" => return self.postpone(Task::EntryPoint),
            "spirv" => {
                self.module.header.version = self.word("a version from 1.0 to 1.6", |word| {
                    let minor = word.strip_prefix("1.")?.parse().ok();
                    Some((1, minor.filter(|&minor| minor <= 6)?))
                })?;
            }
            "generator" => self.module.header.generator = self.number()?,
            "ids" => {
                self.module.header.ids =
                    self.word("`compact` or `canonical`", |word| match word {
                        "compact" => Some(Ids::Compact),
                        "canonical" => Some(Ids::Canonical),
                        _ => None,
                    })?;
            }
            "trim_capabilities" => self.module.header.is_trimmed = true,
            "addressing" => {
                self.module.header.addressing =
                    AddressingModel(self.enumerant(EnumKind::AddressingModel)?);
            }
            "memory_model" => {
                self.module.header.memory_model =
                    MemoryModel(self.enumerant(EnumKind::MemoryModel)?);
            }
            "capability" => {
                let capabilities = self.list(|parser| parser.enumerant(EnumKind::Capability))?;
                self.module.header.capabilities.extend(capabilities.into_iter().map(Capability));
            }
            "extension" => {
                let extensions = self.list(Self::string)?;
                self.module.header.extensions.extend(extensions);
            }
            "struct" => self.struct_def()?,
            "type" => {
                let name = self.take(Kind::Type, "a name such as `$Row`")?;
                self.expect("=")?;
                let ty = self.ty()?;
                self.define_type(name, ty)?;
            }
            "const" => {
                let name = self.take(Kind::Global, "a name such as `@table`")?;
                self.expect("=")?;
                let constant = self.constant()?;
                self.define(name, constant)?;
                return self.postpone(Task::Attributes(constant));
            }
            _ => {
                self.position = start;
                return self.global();
            }
        }
        self.line_end()
    }

    fn global(&mut self) -> Result {
        let name = self.peek();
        if name.kind == Kind::Global && self.ahead(1).text == "=" {
            if let Some(op @ (Op::String | Op::Import)) = Op::from_name(self.ahead(2).text) {
                self.position += 3;
                let bytes = self.bytes()?;
                let value = if op == Op::String {
                    self.module.string(&bytes)
                } else {
                    let text = self.module.text(&bytes);
                    self.module.add(op, Type::VOID, &[text])
                };
                self.define(name, value)?;
                return self.postpone(Task::Attributes(value));
            }
        } else if name.kind != Kind::Global && Op::from_name(name.text).is_none() {
            return Err(self.expected("a declaration"));
        }
        let value = self.instruction()?;
        self.module.globals.push(value);
        self.postpone(Task::Attributes(value))
    }

    fn postpone(&mut self, task: Task) -> Result {
        self.postponed.push((self.position, task));
        Ok(())
    }

    fn resume(&mut self, task: Task) -> Result {
        self.function = match task {
            Task::Signature(func) | Task::Body(func) => Some(func),
            _ => None,
        };
        match task {
            Task::Attributes(value) => self.attributes(value)?,
            Task::Source => {
                let kind = self.opcode()?;
                let operands = self.detached_operands(Roles::of_opcode(kind))?.into();
                self.module.sources.push(Annotation { kind, operands });
            }
            Task::EntryPoint => self.entry_point()?,
            Task::Signature(func) => {
                self.signature(func)?;
                if self.eat("{") {
                    return self.postpone(Task::Body(func));
                }
            }
            Task::Body(func) => self.module.functions[func].body = self.body()?,
        }
        self.line_end()
    }

    fn entry_point(&mut self) -> Result {
        let model = ExecutionModel(self.enumerant(EnumKind::ExecutionModel)?);
        let (token, function) = self.global_of(Op::Function, "a function")?;
        let name = match self.module.names[function].and_then(|name| self.module.bytes(name)) {
            Some(name) if self.peek().text != "as" => String::from_utf8(name.into()).ok(),
            _ => self.eat("as").then(|| self.string()).transpose()?,
        };
        let name = name.ok_or_else(|| self.blame(token, " needs a name: add `as \"main\"`"))?;
        let mut interface = Vec::new();
        if self.eat("uses") {
            interface = self.list(|parser| Ok(parser.global_of(Op::Global, "a variable")?.1))?;
        }
        let modes = self.optional_list("[", "]", |parser| {
            parser.annotation(EnumKind::ExecutionMode, ExecutionMode)
        })?;
        self.module.entry_points.push(EntryPoint { model, name, function, interface, modes });
        Ok(())
    }

    /// The text that a `%`, `@` or `$` token names its subject by.
    fn name(&mut self, token: Token) -> Result<Option<Value>> {
        let name = lex::name(token.text).map_err(|cause| self.error(token, cause))?;
        Ok(name.map(|name| self.module.text(&name)))
    }

    fn define(&mut self, token: Token<'a>, value: Value) -> Result {
        let earlier = match token.kind {
            Kind::Local => self.locals.insert((self.function, token.text), value),
            _ => self.globals.insert(token.text, value),
        };
        if earlier.is_some() {
            return Err(self.blame(token, " is defined twice"));
        }
        self.origins.entry(value).or_insert(token);
        if let Some(name) = self.name(token)? {
            self.module.names[value] = Some(name);
        }
        Ok(())
    }

    fn define_type(&mut self, token: Token<'a>, ty: Type) -> Result {
        if self.types.insert(token.text, ty).is_some() {
            return Err(self.blame(token, " is defined twice"));
        }
        if let Some(name) = self.name(token)? {
            self.module.type_names[ty].get_or_insert(name);
        }
        Ok(())
    }
}
