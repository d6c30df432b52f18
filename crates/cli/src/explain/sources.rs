//! The source files that a module's lines refer to.

use std::collections::HashMap;

use lapidary_ir::debug::Operand;
use lapidary_ir::grammar::Opcode;
use lapidary_ir::{Annotation, Line, Module, Op, Value};
use serde::Serialize;

/// A file, by its place in [`Sources::files`], and a line of it.
pub type SourceLine = (usize, u32);

#[derive(Serialize)]
pub struct File {
    pub name: String,
    /// None, if its text is not at hand.
    pub lines: Vec<String>,
}

pub struct Sources {
    pub files: Vec<File>,
    by_string: HashMap<Value, usize>,
}

impl Sources {
    /// `compiled` is the name and text of GLSL or WGSL, if the module was just made from it. Only
    /// then are other files read: the names in a stranger's module could be any paths.
    pub fn of(module: &Module, compiled: Option<(&str, &[u8])>) -> Self {
        let (mut texts, mut last) = (HashMap::<Value, Vec<u8>>::new(), None);
        for source in &module.sources {
            if source.kind == Opcode::Source {
                last = source.operands.iter().copied().find(|&it| module[it].op == Op::String);
            }
            let text = source.operands.last().filter(|&&it| module[it].op == Op::Text);
            if let (Opcode::Source | Opcode::SourceContinued, Some(file), Some(&text)) =
                (source.kind, last, text)
            {
                texts.entry(file).or_default().extend(module.bytes(text).unwrap_or_default());
            }
        }
        let mut sources = Self { files: Vec::new(), by_string: HashMap::new() };
        for file in module.lines.values().flatten().map(|line| line.file) {
            sources.by_string.entry(file).or_insert_with(|| {
                let name =
                    String::from_utf8_lossy(module.bytes(file).unwrap_or_default()).into_owned();
                let bytes = match compiled {
                    Some((main, bytes)) if main == name => bytes.to_vec(),
                    Some(_) => std::fs::read(&name).unwrap_or_default(),
                    None => texts.remove(&file).unwrap_or_default(),
                };
                sources.files.push(File { name, lines: lines(&String::from_utf8_lossy(&bytes)) });
                sources.files.len() - 1
            });
        }
        sources
    }

    pub fn place(&self, module: &Module, inst: Value) -> Option<SourceLine> {
        let line = module.lines[inst]?;
        Some((*self.by_string.get(&line.file)?, line.line))
    }
}

/// Says with lines and sources what `NonSemantic.Shader.DebugInfo` says with sites and records.
pub fn take_lines_from_debug_info(module: &mut Module) {
    const SOURCE: u32 = 35;
    const SOURCE_CONTINUED: u32 = 102;
    let Some(debug) = module.debug.take() else { return };
    let value = |operand: &Operand| if let Operand::Value(it) = *operand { Some(it) } else { None };
    for record in debug.records.values() {
        let kind = match record.kind {
            SOURCE => Opcode::Source,
            SOURCE_CONTINUED => Opcode::SourceContinued,
            _ => continue,
        };
        let mut operands: Vec<_> = record.operands.iter().filter_map(value).collect();
        if let Some(text) = operands.get_mut(usize::from(kind == Opcode::Source)) {
            *text = module.text(&Vec::from(module.bytes(*text).unwrap_or_default()));
        }
        module.sources.push(Annotation { kind, operands: operands.into() });
    }
    for (inst, site) in debug.sites.iter() {
        let Some(span) = site.span.map(|span| debug.spans[span]) else { continue };
        let file = debug.records[span.source].operands.first().and_then(value);
        module.lines[inst] = file.map(|file| Line { file, line: span.bounds[0], column: 0 });
    }
}

/// glslang puts comments of its own before the text, and ends them with `#line 1`.
fn lines(text: &str) -> Vec<String> {
    let own = text.split_once("#line 1\n").filter(|it| it.0.starts_with("// OpModuleProcessed"));
    let text = own.map_or(text, |it| it.1).trim_start_matches('\u{feff}');
    text.lines().map(|line| line.replace('\t', "    ")).collect()
}
