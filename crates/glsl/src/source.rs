//! The files of a shader, and where in them each token comes from.
//!
//! A [`Location`] is one number. Each inclusion of a file has a range of them, one for each byte,
//! and each expansion of a macro has one more. Lines and columns are worked out only when asked for.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use memchr::{memchr_iter, memchr2};

use crate::symbol::Symbol;

/// A byte of a file, or an expansion of a macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location(pub(crate) u32);

/// The bit of a [`Location`] that makes it an index of expansions.
const EXPANDED: u32 = 1 << 31;

/// A location as the user counts it, after any `#line`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    /// The file's name.
    pub path: &'a Path,
    /// The line, from 1.
    pub line: u32,
    /// The number of the source string, for `__FILE__`.
    pub string: u32,
}

pub(crate) struct File {
    pub path: PathBuf,
    /// As it was read, less a byte-order mark.
    pub original: Vec<u8>,
    /// With its continued lines joined, if it has any.
    joined: Option<Vec<u8>>,
    /// For each join, where it lies in `joined` and how many bytes have been dropped up to there.
    joins: Vec<(u32, u32)>,
    line_starts: OnceCell<Vec<u32>>,
}

/// The length of the line end at the start of `text`, or 0. Two different characters end one line.
#[inline]
pub(crate) fn line_end(text: &[u8]) -> usize {
    match text {
        [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

impl File {
    pub fn new(path: PathBuf, mut original: Vec<u8>) -> Self {
        if original.starts_with("\u{feff}".as_bytes()) {
            original.drain(..3);
        }
        let (mut joined, mut joins, mut copied) = (Vec::new(), Vec::new(), 0);
        for at in memchr_iter(b'\\', &original) {
            if let len @ 1.. = line_end(&original[at + 1..]) {
                joined.reserve_exact(original.len() - joined.len());
                joined.extend_from_slice(&original[copied..at]);
                copied = at + 1 + len;
                joins.push((joined.len() as u32, (copied - joined.len()) as u32));
            }
        }
        let joined = (copied > 0).then(|| {
            joined.extend_from_slice(&original[copied..]);
            joined
        });
        Self { path, original, joined, joins, line_starts: OnceCell::new() }
    }

    /// What the lexer reads.
    #[inline]
    pub fn text(&self) -> &[u8] {
        self.joined.as_deref().unwrap_or(&self.original)
    }

    /// Where a byte of [`Self::text`] lies in the original.
    pub fn original_offset(&self, offset: u32) -> u32 {
        let before = &self.joins[..self.joins.partition_point(|join| join.0 <= offset)];
        offset + before.last().map_or(0, |join| join.1)
    }

    /// The index of the line that holds a byte of the original, and where that line starts.
    pub fn line_of(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let (mut starts, mut at) = (vec![0], 0);
            while let Some(len) = memchr2(b'\n', b'\r', &self.original[at..]) {
                at += len + line_end(&self.original[at + len..]);
                starts.push(at as u32);
            }
            starts
        });
        let index = starts.partition_point(|&start| start <= offset) - 1;
        (index as u32, starts[index])
    }
}

/// What a `#line` directive says of the lines after it.
struct Renumbering {
    /// The index of the first such line.
    from: u32,
    line: u32,
    string: u32,
    path: Option<Rc<Path>>,
}

pub(crate) struct Inclusion {
    pub file: Rc<File>,
    /// The location of its first byte.
    pub start: u32,
    /// The directive that included it.
    pub directive: Option<Location>,
    renumberings: Vec<Renumbering>,
}

#[derive(Clone, Copy)]
pub(crate) struct Expansion {
    pub name: Symbol,
    pub call: Location,
    /// The call in a file that led to this one.
    pub outermost: Location,
    pub definition: Location,
}

/// The files that were read, and the macros that were expanded.
#[derive(Default)]
pub struct Sources {
    inclusions: Vec<Inclusion>,
    expansions: Vec<Expansion>,
}

impl Sources {
    /// How many bytes have been read, each as often as it was included.
    pub(crate) fn size(&self) -> usize {
        self.inclusions.last().map_or(0, |last| last.start as usize + last.file.text().len() + 1)
    }

    /// Gives the location of the file's first byte.
    pub(crate) fn include(&mut self, file: Rc<File>, directive: Option<Location>) -> Location {
        let start = self.size() as u32;
        self.inclusions.push(Inclusion { file, start, directive, renumberings: Vec::new() });
        Location(start)
    }

    /// Gives the location of the tokens that come from a macro's body.
    pub(crate) fn expand(
        &mut self,
        name: Symbol,
        call: Location,
        definition: Location,
    ) -> Location {
        self.expansions.push(Expansion { name, call, outermost: self.in_file(call), definition });
        Location(EXPANDED | (self.expansions.len() as u32 - 1))
    }

    pub(crate) fn expansion(&self, location: Location) -> Option<Expansion> {
        (location.0 & EXPANDED != 0).then(|| self.expansions[(location.0 ^ EXPANDED) as usize])
    }

    fn in_file(&self, location: Location) -> Location {
        self.expansion(location).map_or(location, |expansion| expansion.outermost)
    }

    /// The index of the inclusion that holds a location, and the offset in its original text.
    pub(crate) fn find(&self, location: Location) -> (usize, u32) {
        let Location(at) = self.in_file(location);
        let index = self.inclusions.partition_point(|it| it.start <= at) - 1;
        (index, self.inclusions[index].file.original_offset(at - self.inclusions[index].start))
    }

    /// The inclusion that holds a location, and the offset in its original text.
    pub(crate) fn inclusion(&self, location: Location) -> (&Inclusion, u32) {
        let (index, offset) = self.find(location);
        (&self.inclusions[index], offset)
    }

    /// Obeys a `#line` directive, given the location of its line's end.
    pub(crate) fn renumber(
        &mut self,
        end: Location,
        line: u32,
        string: Option<u32>,
        path: Option<&str>,
    ) {
        let (index, offset) = self.find(end);
        let Inclusion { file, renumberings, .. } = &mut self.inclusions[index];
        let last = renumberings.last();
        let path = match path {
            Some(path) => Some(Path::new(path).into()),
            None => last.filter(|_| string.is_none()).and_then(|last| last.path.clone()),
        };
        let string = string.or(last.map(|last| last.string)).unwrap_or(0);
        renumberings.push(Renumbering { from: file.line_of(offset).0 + 1, line, string, path });
    }

    /// The file and the line that hold a location, whatever `#line` says.
    pub(crate) fn actual_line(&self, location: Location) -> (&Path, u32) {
        let (Inclusion { file, .. }, offset) = self.inclusion(location);
        (&file.path, file.line_of(offset).0 + 1)
    }

    /// Where the user would look for a location. That of an expansion is its outermost call's.
    pub fn position(&self, location: Location) -> Position<'_> {
        let (Inclusion { file, renumberings, .. }, offset) = self.inclusion(location);
        let (index, _) = file.line_of(offset);
        match renumberings[..renumberings.partition_point(|it| it.from <= index)].last() {
            Some(Renumbering { from, line, string, path }) => Position {
                path: path.as_deref().unwrap_or(&file.path),
                line: line.saturating_add(index - from),
                string: *string,
            },
            None => Position { path: &file.path, line: index + 1, string: 0 },
        }
    }

    /// Each file that was read, once, with its text.
    pub(crate) fn files(&self) -> impl Iterator<Item = (&Path, &[u8])> {
        let mut seen = rustc_hash::FxHashSet::default();
        let files = self.inclusions.iter().map(|it| (&*it.file.path, &*it.file.original));
        files.filter(move |it| seen.insert(it.0))
    }

    /// The files that `#include` read, each once, for a build system to watch.
    pub fn includes(&self) -> Vec<&Path> {
        let mut seen = rustc_hash::FxHashSet::default();
        let included = self.inclusions.iter().filter(|it| it.directive.is_some());
        included.map(|it| &*it.file.path).filter(|&path| seen.insert(path)).collect()
    }
}
