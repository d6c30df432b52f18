//! A back end for a made-up scalar machine, on the public library alone. `docs/back-ends.md` walks
//! through it.
//!
//! `cargo run -p lapidary --example scalar_machine -- shader.spv [SET.BINDING=REGISTER]...`
//!
//! Each `r` register holds one number. Only loads, stores and samples take several, which `construct`
//! gathers and a lane such as `r4.1` picks from. An instruction marked `s_` runs once per subgroup.
//! Buffers are bound to `b` registers, and images and samplers to `t` registers.

use std::collections::HashMap;

use lapidary::backend::{
    BackEnd, Bind, BindingMap, Error, Form, Interface, Origin, RegisterUse, ResourceKind, Shader,
};
use lapidary::ir::{Class, Module, Op, Type, Value, eval::Format};
use lapidary::lower::{Divergence, Folded, Liveness, Slot, Source, Variables, sequence};
use lapidary::{Inline, Optimizer, Options};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut args = std::env::args().skip(1);
    let path = args.next().ok_or("usage: scalar_machine SHADER.spv [SET.BINDING=REGISTER]...")?;
    let binds = args.map(|it| it.parse()).collect::<Result<Vec<Bind>, _>>()?;
    let bytes = std::fs::read(path)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();

    let optimizer = Optimizer::new(Options::default());
    let emitted = optimizer
        .compile_with(&ScalarMachine, &words, None, &binds)
        .map_err(|it| it.to_string())?;
    emitted.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    println!("{}", emitted.output);
    Ok(())
}

/// The back end.
pub struct ScalarMachine;

impl BackEnd for ScalarMachine {
    type Output = String;
    const REGISTER_CLASSES: &'static str = "bt";

    fn target(&self) -> &str {
        "the scalar machine"
    }

    fn pipeline(&self, asked: &Options) -> Result<Options, Error> {
        let mut options = asked.clone();
        (options.inline, options.freeze_spec_constants) = (Inline::All, true);
        let names = "io-slots dynamic-indexing explicit-offsets tex-projector matrices aggregates \
                     scalarize late-rules source-mods";
        names.split(' ').for_each(|name| options.lower.enable(name).expect("it is a lowering"));
        Ok(options)
    }

    fn requires(&self, _: &Options) -> Form {
        Form::IO_SLOTS | Form::BYTE_ADDRESSES | Form::SCALAR
    }

    fn emit(&self, shader: &Shader, bindings: &BindingMap) -> Result<String, Error> {
        let (module, interface) = (shader.module(), shader.interface());
        let liveness = Liveness::new(module, interface.function);
        let listing = Listing {
            code: &shader.code,
            module,
            globals: place_globals(module, interface, bindings)?,
            variables: Variables::new(module, interface.function, &liveness),
            divergence: Divergence::new(module),
        };
        let mut lines = vec![format!("{} {}:", interface.stage, interface.name)];
        for &inst in &module.functions[interface.function].body {
            if module[inst].op == Op::Call {
                return Err(Error::lacks("calls").at(module, inst));
            }
            lines.push(listing.instruction(inst));
            lines.extend(listing.copies(inst));
        }
        Ok(lines.join("\n"))
    }
}

/// The register of each resource, input and output.
fn place_globals(
    module: &Module,
    interface: &Interface,
    bindings: &BindingMap,
) -> Result<HashMap<Value, String>, Error> {
    use ResourceKind::{PushConstants, StorageBuffer, UniformBuffer};
    let mut uses = Vec::new();
    for resource in &interface.resources {
        if resource.count != Some(1) {
            return Err(Error::lacks("arrays of descriptors").at(module, resource.variable));
        }
        let is_buffer = matches!(resource.kind, UniformBuffer | StorageBuffer | PushConstants);
        let class = if is_buffer { 'b' } else { 't' };
        uses.push(RegisterUse::new(Origin::of(resource, 0)?, class, resource.kind.name()));
    }
    let numbers = bindings.assign(&uses, |_| 0..32)?;
    let registers = uses.iter().zip(numbers).map(|(it, number)| format!("{}{number}", it.class));
    let mut places: HashMap<_, _> =
        interface.resources.iter().map(|it| it.variable).zip(registers).collect();

    for (side, variables) in [("in", &interface.inputs), ("out", &interface.outputs)] {
        places.extend(variables.iter().filter_map(|it| match it.slot? {
            Slot::Location { location, component } => {
                Some((it.variable, format!("{side}{location}.{component}")))
            }
            Slot::BuiltIn(built_in) => Some((it.variable, built_in.to_string())),
            _ => None,
        }));
    }
    Ok(places)
}

struct Listing<'a> {
    code: &'a Folded,
    module: &'a Module,
    globals: HashMap<Value, String>,
    variables: Variables,
    divergence: Divergence,
}

impl Listing<'_> {
    fn instruction(&self, inst: Value) -> String {
        let (module, op) = (self.module, self.module[inst].op);
        let result = (module[inst].ty != Type::VOID).then(|| self.name(inst));
        // The arguments of an edge become copies.
        let count = module.operands(inst).len() - module.args(inst).len();
        let sources = (0..count).map(|at| self.code.source(inst, at));
        let sources = sources.filter(|source| module[source.value].op != Op::List);
        let operands: Vec<_> =
            result.into_iter().chain(sources.map(|it| self.source(it))).collect();
        let unit =
            if op.is_arithmetic() && !self.divergence.is_divergent(inst) { "s_" } else { "" };
        let saturate = if self.code.saturates(inst) { ".sat" } else { "" };
        format!("    {unit}{}{saturate} {}", op.name(), operands.join(", ")).trim_end().into()
    }

    /// The copies that an edge makes if it is taken.
    fn copies(&self, edge: Value) -> Vec<String> {
        let moves = self.variables.moves(edge).iter();
        let copies: Vec<_> =
            moves.map(|it| [format!("r{}", it.to.index()), self.name(it.from)]).collect();
        let copies: Vec<_> = copies.iter().map(|[to, from]| (&to[..], &from[..])).collect();
        let ordered = sequence(&copies, |_| "spare").into_iter();
        ordered.map(|(to, from)| format!("      with {to} = {from}")).collect()
    }

    fn source(&self, source: Source) -> String {
        let mut text = self.name(source.value);
        if source.swizzle != Source::plain(self.module, source.value).swizzle {
            text.push('.');
            text.extend(source.swizzle.lanes().iter().map(u8::to_string));
        }
        let (sign, bar) = (if source.negate { "-" } else { "" }, if source.abs { "|" } else { "" });
        format!("{sign}{bar}{text}{bar}")
    }

    fn name(&self, value: Value) -> String {
        let (module, shape) = (self.module, self.module.types.shape(self.module[value].ty));
        match module.bits(value).or(module.word(value).map(u64::from)) {
            Some(bits) if shape.class == Class::Float => {
                format!("{:?}", Format::ieee(shape.bits).decode(bits))
            }
            Some(bits) => bits.to_string(),
            None if let Some(variable) = self.variables.of(value) => {
                format!("r{}", variable.index())
            }
            None if let Some(register) = self.globals.get(&value) => register.clone(),
            None => format!("{}{}", module[value].op.name(), value.index()),
        }
    }
}
