//! A back end for a made-up scalar machine, on the public library alone.
//!
//! `cargo run -p lapidary --example scalar_machine -- shader.spv`
//!
//! Each register holds one number. Only loads, stores and samples take several, which `construct`
//! gathers and a lane such as `r4.1` picks from. An instruction marked `s_` runs once per subgroup.

use std::error::Error;

use lapidary::ir::{Class, Func, Module, Op, Type, Value, eval::Format};
use lapidary::lower::{Divergence, Folded, Liveness, Source, Variables, sequence};
use lapidary::{Inline, Optimizer, Options};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: scalar_machine SHADER.spv")?;
    let bytes = std::fs::read(path)?;
    let words: Vec<_> = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();

    let mut options = Options::default();
    options.inline = Inline::All;
    let names = "io-slots dynamic-indexing explicit-offsets tex-projector matrices aggregates \
                 scalarize late-rules source-mods";
    names.split(' ').try_for_each(|name| options.lower.enable(name))?;
    let lowered = Optimizer::new(options).lower(&words)?;
    lowered.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));

    let module = lowered.code.module();
    let divergence = Divergence::new(module);
    for func in module.functions.keys() {
        let variables = Variables::new(module, func, &Liveness::new(module, func));
        Listing { code: &lowered.code, module, variables }.print(func, &divergence);
    }
    Ok(())
}

struct Listing<'a> {
    code: &'a Folded,
    module: &'a Module,
    variables: Variables,
}

impl Listing<'_> {
    fn print(&self, func: Func, divergence: &Divergence) {
        let module = self.module;
        println!("{}:", self.name(module.functions[func].value));
        for &inst in &module.functions[func].body {
            let op = module[inst].op;
            let result = (module[inst].ty != Type::VOID).then(|| self.name(inst));
            // The arguments of an edge become copies, which happen only if it is taken.
            let count = module.operands(inst).len() - module.args(inst).len();
            let sources = (0..count).map(|at| self.code.source(inst, at));
            let sources = sources.filter(|source| module[source.value].op != Op::List);
            let operands: Vec<_> =
                result.into_iter().chain(sources.map(|it| self.source(it))).collect();
            let unit = if op.is_arithmetic() && !divergence.is_divergent(inst) { "s_" } else { "" };
            let saturate = if self.code.saturates(inst) { ".sat" } else { "" };
            println!("    {unit}{}{saturate} {}", op.name(), operands.join(", "));

            let moves = self.variables.moves(inst).iter();
            let copies: Vec<_> =
                moves.map(|it| [format!("r{}", it.to.index()), self.name(it.from)]).collect();
            let copies: Vec<_> = copies.iter().map(|[to, from]| (&to[..], &from[..])).collect();
            sequence(&copies, |_| "spare")
                .iter()
                .for_each(|(to, from)| println!("      with {to} = {from}"));
        }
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
        if let Some(variable) = self.variables.of(value) {
            return format!("r{}", variable.index());
        }
        let declared = module.names[value].and_then(|name| module.bytes(name));
        match (module.bits(value).or(module.word(value).map(u64::from)), declared) {
            (Some(bits), _) if shape.class == Class::Float => {
                format!("{:?}", Format::ieee(shape.bits).decode(bits))
            }
            (Some(bits), _) => bits.to_string(),
            (_, Some(name @ [_, ..])) => String::from_utf8_lossy(name).into(),
            _ => format!("{}{}", module[value].op.name(), value.index()),
        }
    }
}
