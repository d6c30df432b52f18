//! An assembler and a disassembler, just large enough for these tests and apart from what they test.

use std::collections::HashMap;
use std::fmt::Write;

use lapidary_grammar::{Kind, Opcode, Word, classify, instructions};
use lapidary_spirv::MAGIC;

/// The start of a module, and the values that the tests have in common.
pub const PRELUDE: &str = r#"
    Capability Shader; Capability Linkage; MemoryModel Logical GLSL450
    %void = TypeVoid; %bool = TypeBool; %u32 = TypeInt 32 0; %i32 = TypeInt 32 1; %f32 = TypeFloat 32
    %ptr = TypePointer Function %u32; %signature = TypeFunction %u32 %bool %u32
    %1 = Constant %u32 1; %2 = Constant %u32 2; %half = Constant %f32 1056964608
"#;

/// A module with one function of `%c` and `%x`, whose first block is `%entry`.
pub fn function(body: &str) -> String {
    format!(
        "{PRELUDE}; %f = Function %u32 None %signature; %c = FunctionParameter %bool
        %x = FunctionParameter %u32; %entry: {body}; FunctionEnd"
    )
}

/// The words of a module, and the offset of the instruction that is marked with `!`.
///
/// It is spelt as for `spirv-as` but without `Op`. `;` ends a line, and `%a:` is a label.
pub fn assemble(source: &str) -> (Vec<u32>, Option<usize>) {
    let (mut words, mut marked) = (vec![MAGIC, 0x0001_0300, 0, 0, 0], None);
    let (source, mut ids) = (source.replace(':', " = Label;"), HashMap::new());
    for mut line in source.split(['\n', ';']).map(str::trim).filter(|line| !line.is_empty()) {
        let start = words.len();
        if let Some(rest) = line.strip_prefix('!') {
            (marked, line) = (Some(start), rest);
        }
        let (result, line) =
            line.split_once('=').map_or((None, line), |(id, rest)| (Some(id.trim()), rest));
        let mut tokens: Vec<_> = line.split_whitespace().collect();
        let opcode = Opcode::from_name(tokens.remove(0)).unwrap_or_else(|| panic!("{line}"));
        let info = opcode.info().unwrap();
        result.into_iter().for_each(|result| tokens.insert(info.has_type.into(), result));
        words.push(opcode.0);
        for token in tokens {
            let enumerant = info.operands.iter().find_map(|operand| match operand.kind {
                Kind::Enum(kind) => kind.enumerant_named(token),
                _ => None,
            });
            if token.starts_with('%') {
                let next = ids.len() as u32 + 1;
                words.push(*ids.entry(token).or_insert(next));
            } else if token.starts_with('"') {
                let bytes = [token.trim_matches('"').as_bytes(), &[0; 4]].concat();
                words.extend(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes));
            } else {
                words.push(enumerant.map_or_else(|| token.parse().expect(token), |it| it.value));
            }
        }
        words[start] |= ((words.len() - start) as u32) << 16;
    }
    words[3] = ids.len() as u32 + 1;
    (words, marked)
}

/// The blocks of a module's functions, one to a line, with types and constants spelt out.
pub fn blocks(words: &[u32]) -> String {
    let names = names(words);
    let mut text = String::new();
    for (_, opcode, words) in instructions(words).skip_while(|inst| inst.1 != Opcode::Function) {
        let info = opcode.info().unwrap();
        let (head, operands) =
            words.split_at(usize::from(info.has_type) + usize::from(info.has_result));
        match (opcode, head) {
            (Opcode::Function | Opcode::FunctionParameter | Opcode::FunctionEnd, _) => continue,
            (Opcode::Label, [id]) => write!(text, "\n{}:", names[id]),
            (_, [ty, id]) => write!(text, " {} = {opcode} {}", names[id], names[ty]),
            _ => write!(text, " {opcode}"),
        }
        .unwrap();
        let operand = |word: Word| match word {
            Word::Id(id) => write!(text, " {}", names[&id]).unwrap(),
            Word::Literal(word) => write!(text, " {word}").unwrap(),
            Word::String(_) => text.push_str(" \"\""),
        };
        classify(info.operands, operands, operand).unwrap();
        text.extend((opcode != Opcode::Label).then_some(';'));
    }
    text.replace(";\n", "\n").trim_end_matches(';').into()
}

/// Blocks are lettered and values numbered, in the order of their definitions.
fn names(words: &[u32]) -> HashMap<u32, String> {
    let (mut names, mut labels, mut values) = (HashMap::<u32, String>::new(), 'A'.., 0..);
    for (_, opcode, words) in instructions(words) {
        let info = opcode.info().unwrap();
        let name = match (opcode, words) {
            _ if !info.has_result => continue,
            (Opcode::Label, _) => labels.next().unwrap().into(),
            (Opcode::TypeInt, [_, bits, signed]) => {
                format!("{}{bits}", ["u", "i"][*signed as usize])
            }
            (Opcode::TypeVector, [_, lane, len]) => format!("{}x{len}", names[lane]),
            (Opcode::Constant, [ty, _, bits]) => format!("{}{}", *bits as i32, &names[ty][..1]),
            (Opcode::Function, _) => "fn".into(),
            _ if !info.has_type => info.name.trim_start_matches("Type").to_lowercase(),
            _ if info.name.starts_with("Constant") || opcode == Opcode::Undef => {
                info.name.trim_start_matches("Constant").to_lowercase()
            }
            _ => format!("%{}", values.next().unwrap()),
        };
        names.insert(words[usize::from(info.has_type)], name);
    }
    names
}
