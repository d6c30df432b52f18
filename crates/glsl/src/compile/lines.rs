//! Says where in the source each instruction came from, and puts the source's text in the module.

use std::path::Path;

use lapidary_ir::debug::{Site, Span};
use lapidary_ir::grammar::{Opcode, SourceLanguage};
use lapidary_ir::{Annotation, Line, Value};
use rustc_hash::FxHashMap;

use super::Compiler;
use crate::source::Location;
use crate::target::DebugInfo;

/// How many bytes of text one instruction takes. Its length is counted in 16 bits, as words.
const PIECE: usize = 260_000;

/// Where the code at hand comes from.
#[derive(Default)]
pub struct Lines<'a> {
    /// The `OpString` of each file's name.
    names: FxHashMap<&'a Path, Value>,
    here: Option<Line>,
    pub site: Site,
    /// How many instructions of the body have their place.
    pub placed: usize,
}

/// The text of a file, in pieces that fit an instruction. SPIR-V's strings are UTF-8, with no zero.
pub fn pieces(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(text).replace('\0', "\u{fffd}");
    let (mut pieces, mut rest) = (Vec::new(), &*text);
    while pieces.is_empty() || !rest.is_empty() {
        let piece;
        (piece, rest) = rest.split_at(rest.floor_char_boundary(PIECE));
        pieces.push(piece.into());
    }
    pieces
}

impl<'a> Compiler<'a, '_> {
    /// What is built from here on comes from this place.
    #[inline]
    pub fn move_to(&mut self, location: Location) {
        if self.s.target.debug_info != DebugInfo::None {
            self.set_line(location);
        }
    }

    #[cold]
    fn set_line(&mut self, location: Location) {
        self.place_new_code();
        let position = self.s.shader.sources.position(location);
        let here = Line { file: self.file_name(position.path), line: position.line, column: 0 };
        if self.s.lines.here.replace(here) != Some(here) && self.b.module.debug.is_some() {
            let (source, line) = self.source_line(location);
            let span = Span { source, bounds: [line, line, 0, 0] };
            self.s.lines.site.span = self.b.module.debug.as_mut().map(|it| it.spans.push(span));
        }
    }

    /// Gives the instructions that have no place yet the one at hand.
    pub fn place_new_code(&mut self) {
        let (lines, module) = (&mut self.s.lines, &mut *self.b.module);
        let new = self.b.body.get(lines.placed..).filter(|_| lines.here.is_some());
        for &inst in new.unwrap_or_default() {
            match &mut module.debug {
                Some(debug) if lines.site.scope.is_some() => debug.sites[inst] = lines.site,
                _ => module.lines[inst] = lines.here,
            }
        }
        lines.placed = self.b.body.len();
    }

    pub fn file_name(&mut self, path: &'a Path) -> Value {
        let name = || self.b.module.string(path.to_string_lossy().as_bytes());
        *self.s.lines.names.entry(path).or_insert_with(name)
    }

    pub fn language(&self) -> SourceLanguage {
        if self.s.features.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL }
    }

    /// Adds `OpSource`: one for each file, if the module is to have their text.
    pub fn describe_sources(&mut self) {
        let head =
            self.annotation(Opcode::Source, &[self.language().0, self.s.features.version.number]);
        if self.s.target.debug_info != DebugInfo::Text {
            return self.b.module.sources.push(head);
        }
        for (path, text) in self.s.shader.sources.files() {
            let mut next = head.clone();
            next.operands.push(self.file_name(path));
            for piece in pieces(text) {
                next.operands.push(self.b.module.text(piece.as_bytes()));
                let rest =
                    Annotation { kind: Opcode::SourceContinued, operands: Default::default() };
                self.b.module.sources.push(std::mem::replace(&mut next, rest));
            }
        }
    }
}
