//! The IR after each pass that changed it.
//!
//! Most lines outlive many passes, so each distinct line is stored once and a snapshot is runs of their
//! numbers. For that a value must keep its name, so each is named by its place in the arena.

use std::collections::{BTreeMap, HashMap};
use std::time::Instant;

use lapidary_ir::{Effect, Line, Module, Op, Type, Value, text};
use lapidary_passes::Report;
use serde::Serialize;

use super::sources::{SourceLine, Sources};

#[derive(Serialize)]
pub struct Snapshot {
    name: &'static str,
    /// With that of the idle passes before it.
    microseconds: u128,
    size: usize,
    /// How many rewrites each pass made in it.
    passes: BTreeMap<&'static str, u32>,
    /// The first line and the length of each run.
    runs: Vec<[usize; 2]>,
}

pub struct Snapshots<'a> {
    sources: &'a Sources,
    pub snapshots: Vec<Snapshot>,
    /// Without their indentation.
    pub lines: Vec<(String, Option<SourceLine>)>,
    numbers: HashMap<(String, Option<SourceLine>), usize>,
    logged: usize,
    since: Instant,
}

pub fn size(module: &Module) -> usize {
    module.functions.values().map(|function| function.body.len()).sum()
}

impl<'a> Snapshots<'a> {
    pub fn new(module: &Module, sources: &'a Sources) -> Self {
        let (snapshots, lines, numbers) = Default::default();
        let mut snapshots =
            Self { sources, snapshots, lines, numbers, logged: 0, since: Instant::now() };
        snapshots.record("the input", module, BTreeMap::new());
        snapshots
    }

    pub fn add(&mut self, name: &'static str, module: &Module, report: &Report) {
        let mut passes = BTreeMap::new();
        for rewrite in &report.log[std::mem::replace(&mut self.logged, report.log.len())..] {
            *passes.entry(rewrite.pass).or_default() += 1;
        }
        if !passes.is_empty() {
            self.record(name, module, passes);
        }
    }

    fn record(&mut self, name: &'static str, module: &Module, passes: BTreeMap<&'static str, u32>) {
        let (microseconds, mut runs) = (self.since.elapsed().as_micros(), Vec::<[usize; 2]>::new());
        for line in text::print(&self.labelled(module)).lines().map(str::trim) {
            let placed = line.rsplit_once(" at @file:").and_then(|(code, place)| {
                let (line, file) = place.trim_end_matches(" {").split_once(':')?;
                let brace = if place.ends_with('{') { " {" } else { "" };
                Some((code.to_owned() + brace, Some((file.parse().ok()?, line.parse().ok()?))))
            });
            let number = *self
                .numbers
                .entry(placed.unwrap_or((line.into(), None)))
                .or_insert_with_key(|line| {
                    self.lines.push(line.clone());
                    self.lines.len() - 1
                });
            match runs.last_mut() {
                Some([first, len]) if *first + *len == number => *len += 1,
                _ => runs.push([number, 1]),
            }
        }
        self.snapshots.push(Snapshot { name, microseconds, size: size(module), passes, runs });
        self.since = Instant::now();
    }

    /// A copy with lasting names, in which an instruction's column is the number of its file.
    fn labelled(&self, module: &Module) -> Module {
        let mut copy = module.clone();
        copy.sources.clear();
        let (file, name) = (copy.string(b""), copy.text(b"file"));
        copy.names[file] = Some(name);
        for value in (0..module.value_count()).map(Value::at) {
            let op = module[value].op;
            let has_value = op.effect() != Effect::Detached && module[value].ty != Type::VOID;
            if has_value || matches!(op, Op::Param | Op::Global | Op::Function) {
                let name =
                    module.names[value].and_then(|it| module.bytes(it)).filter(|it| !it.is_empty());
                let name = match name {
                    Some(name) if op.effect() == Effect::Detached && op != Op::Param => name.into(),
                    name => [
                        name.map_or(b"v".into(), |it| [it, b"_"].concat()),
                        value.index().to_string().into(),
                    ]
                    .concat(),
                };
                copy.names[value] = Some(copy.text(&name));
            }
            copy.lines[value] = self.sources.place(module, value).map(|(at, line)| Line {
                file,
                line,
                column: at as u32,
            });
        }
        copy
    }
}
