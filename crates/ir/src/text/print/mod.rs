//! Prints a module: its header and declarations here, the rest in the files beside.

mod body;
mod operand;
mod order;

use rustc_hash::{FxHashMap, FxHashSet};

use self::order::{Node, Order};
use super::implied::Roles;
use super::lex::{quote, spell};
use crate::grammar::EnumKind;
use crate::{EntryPoint, Header, Member, Module, Op, StructDef, Type, Value};

/// The text of a module.
///
/// It does not depend on how the module's tables happen to be numbered. A module that is not well
/// formed prints too, with `%?7` for a value that has no definition.
pub fn print(module: &Module) -> String {
    print_marked(module, &Plain)
}

/// What a view of a module adds to the instructions that are no calls, opaque or control flow.
pub trait Markup {
    /// What follows the name of the operation.
    fn suffix(&self, inst: Value) -> &str;
    /// The text of an operand, given its plain one.
    fn operand(&self, inst: Value, position: usize, plain: String) -> String;
}

struct Plain;

impl Markup for Plain {
    fn suffix(&self, _: Value) -> &str {
        ""
    }

    fn operand(&self, _: Value, _: usize, plain: String) -> String {
        plain
    }
}

/// Like [`print()`], with modifiers. Parsing the text gives an instruction for each.
pub fn print_marked(module: &Module, markup: &dyn Markup) -> String {
    let (mut printer, declarations) = Printer::new(module);
    printer.markup = markup;
    let mut declarations: Vec<_> = declarations.iter().map(|&node| printer.declare(node)).collect();
    declarations.extend(module.sources.iter().map(|source| {
        let roles = Roles::of_opcode(source.kind);
        format!("debug {}", printer.annotation(source.kind, &source.operands, roles))
    }));
    declarations.extend(module.entry_points.iter().map(|entry| printer.entry_point(entry)));

    let mut paragraphs = vec![header(&module.header), declarations];
    paragraphs.extend(module.functions.values().map(|function| printer.function(function)));
    paragraphs.retain(|lines| !lines.is_empty());
    join(paragraphs.iter().map(|lines| lines.join("\n") + "\n"), "\n")
}

/// One instruction as [`print()`] shows it, and its function: `` `%2 = iadd %x, 1` in @main ``.
/// It gives nothing for a value that the module does not have.
pub fn instruction(module: &Module, inst: Value) -> Option<String> {
    let (mut printer, _) = Printer::new(module);
    let Some(function) = module.functions.values().find(|it| it.body.contains(&inst)) else {
        return printer.names.get(&Node::Value(inst)).map(|name| format!("`{name}`"));
    };
    let line = printer.lone_instruction(function, inst);
    Some(format!("`{line}` in {}", printer.name(function.value)))
}

struct Printer<'a> {
    module: &'a Module,
    markup: &'a dyn Markup,
    used_voids: FxHashSet<Value>,
    /// With their sigils.
    names: FxHashMap<Node, String>,
    /// Those that have a dot, and so may look like another name with a swizzle.
    dotted_names: FxHashSet<String>,
}

/// Gives out the names of one namespace: numbers in order, and suffixes to namesakes.
struct Namer<'a> {
    sigil: char,
    counts: FxHashMap<Option<&'a [u8]>, u32>,
}

impl<'a> Namer<'a> {
    fn new(sigil: char) -> Self {
        Self { sigil, counts: FxHashMap::default() }
    }

    fn next(&mut self, module: &'a Module, name: Option<Value>) -> String {
        let (sigil, name) = (self.sigil, name.and_then(|name| module.bytes(name)));
        let count = *self.counts.entry(name).and_modify(|count| *count += 1).or_default();
        match name {
            None => format!("{sigil}{count}"),
            Some(name) if count == 0 => format!("{sigil}{}", spell(name)),
            Some(name) => format!("{sigil}{}.{count}", spell(name)),
        }
    }
}

fn join(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    items.into_iter().collect::<Vec<_>>().join(separator)
}

/// `items` between `open` and `close`, or nothing if there are none.
fn enclose(open: &str, items: impl IntoIterator<Item = String>, close: &str) -> String {
    let items = join(items, ", ");
    if items.is_empty() { items } else { format!("{open}{items}{close}") }
}

fn header(header: &Header) -> Vec<String> {
    let Header {
        version,
        generator,
        capabilities,
        extensions,
        addressing,
        memory_model,
        ids,
        is_trimmed,
    } = header;
    let default = Header::default();
    let differing = [
        (*version != default.version, format!("spirv {}.{}", version.0, version.1)),
        (*generator != default.generator, format!("generator {generator:#x}")),
        (*addressing != default.addressing, format!("addressing {addressing}")),
        (*memory_model != default.memory_model, format!("memory_model {memory_model}")),
        (*ids != default.ids, format!("ids {ids:?}").to_lowercase()),
        (*is_trimmed, "trim_capabilities".into()),
        (!capabilities.is_empty(), {
            enclose("capability ", capabilities.iter().map(ToString::to_string), "")
        }),
    ];
    let extensions = extensions.iter().map(|name| format!("extension {}", quote(name.as_bytes())));
    let lines = differing.into_iter().filter_map(|(differs, line)| differs.then_some(line));
    lines.chain(extensions).collect()
}

impl<'a> Printer<'a> {
    /// Names all that is declared outside functions, and gives it in order.
    fn new(module: &'a Module) -> (Self, Vec<Node>) {
        let Order { declarations, used_voids, .. } = Order::of(module);
        let (names, dotted_names) = Default::default();
        let mut printer = Self { module, markup: &Plain, used_voids, names, dotted_names };

        let (mut types, mut globals) = (Namer::new('$'), Namer::new('@'));
        let functions = module.functions.values().map(|function| Node::Value(function.value));
        for node in declarations.iter().copied().chain(functions) {
            let name = match node {
                Node::Type(ty) => types.next(module, module.type_names[ty]),
                Node::Value(value) if !printer.needs_name(value) => continue,
                Node::Value(value) => globals.next(module, module.names[value]),
            };
            printer.give_name(node, name);
        }
        (printer, declarations)
    }

    fn give_name(&mut self, node: Node, name: String) {
        self.dotted_names.extend(name.contains('.').then(|| name.clone()));
        self.names.insert(node, name);
    }

    /// An operand with its modifiers. Parentheses keep them apart from a constant's own sign and
    /// point, and from the dots of a name.
    fn marked(&self, inst: Value, position: usize, plain: String) -> String {
        let marked = self.markup.operand(inst, position, plain.clone());
        let swizzled = marked.trim_matches(['-', '|']);
        let is_ambiguous = swizzled != plain && self.dotted_names.contains(swizzled);
        if marked == plain || (plain.starts_with(['%', '@']) && !is_ambiguous) {
            return marked;
        }
        self.markup.operand(inst, position, format!("({plain})"))
    }

    fn needs_name(&self, value: Value) -> bool {
        let inst = &self.module[value];
        inst.ty != Type::VOID
            || matches!(inst.op, Op::Function | Op::String | Op::Import)
            || self.module.names[value].is_some()
            || self.used_voids.contains(&value)
    }

    fn name(&self, value: Value) -> String {
        let name = self.names.get(&Node::Value(value)).cloned();
        name.unwrap_or_else(|| format!("%?{}", value.index()))
    }

    fn declare(&self, node: Node) -> String {
        let module = self.module;
        match node {
            Node::Type(ty) => match module.types.struct_def(ty) {
                Some(def) => format!("struct {}{}", self.ty(ty), self.struct_def(def)),
                None => format!("type {} = {}", self.ty(ty), self.type_in_full(ty)),
            },
            Node::Value(value) if module[value].op.is_constant() => {
                let constant = self.constant_in_full(value);
                format!("const {} = {constant}{}", self.name(value), self.attributes(value))
            }
            Node::Value(value) => match module.bytes(value) {
                Some(bytes) => format!("{} = string {}", self.name(value), quote(bytes)),
                None => self.instruction(value, true),
            },
        }
    }

    fn struct_def(&self, StructDef { members, decorations }: &StructDef) -> String {
        let attributes = enclose(" [", self.decorations(decorations), "]");
        let is_tuple =
            members.iter().all(|member| member.name.is_none() && member.offset.is_none());
        let members = members.iter().map(|member| self.member(member));
        match is_tuple {
            true => format!("{attributes} {{{}}}", enclose(" ", members, " ")),
            false => format!("{attributes} {{\n  {}\n}}", join(members, "\n  ")),
        }
    }

    fn member(&self, Member { ty, name, offset, decorations }: &Member) -> String {
        let name = name.and_then(|name| self.module.bytes(name)).map(spell);
        let offset = offset.map(|offset| format!("Offset({offset})"));
        let attributes = offset.into_iter().chain(self.decorations(decorations));
        enclose("", name, ": ") + &self.ty(*ty) + &enclose(" [", attributes, "]")
    }

    fn entry_point(&self, entry: &EntryPoint) -> String {
        let EntryPoint { model, name, function, interface, modes } = entry;
        let own_name = self.module.names[*function].and_then(|name| self.module.bytes(name));
        let name = (own_name != Some(name.as_bytes())).then(|| quote(name.as_bytes()));
        let modes = modes.iter().map(|mode| {
            let roles = Roles::of_parameters(EnumKind::ExecutionMode, mode.kind.0);
            self.annotation(mode.kind, &mode.operands, roles)
        });
        format!(
            "entry {model} {}{}{}{}",
            self.name(*function),
            enclose(" as ", name, ""),
            enclose(" uses ", interface.iter().map(|&global| self.name(global)), ""),
            enclose(" [", modes, "]"),
        )
    }
}
