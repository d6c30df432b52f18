//! Memory that invocations share, and the races on it.
//!
//! Invocations run in lockstep, so a missing barrier would change nothing by itself. Instead each
//! byte remembers who last wrote and read it, and whatever a race could change is undefined. A read
//! that a later write races with has already had its value: it goes into [`Races`], and the run is
//! repeated.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::registers::{Cause, Cell, Lane};
use crate::{Buffer, Datum, Scalar};

pub const UNBOUND: Cause = "use of a resource that is not bound";

/// How many bytes start to be tracked together, when one of them is first touched.
const PAGE: u64 = 32;

/// An invocation, and what the barriers so far have put before it.
#[derive(Clone, Debug)]
pub struct Agent {
    pub invocation: u32,
    pub workgroup: Range<u32>,
    pub subgroup: Range<u32>,
    /// How many barriers of either scope its workgroup has met.
    pub time: u32,
    /// The time just after the last barrier of its workgroup.
    pub workgroup_time: u32,
    /// The time just after the last barrier of its subgroup.
    pub subgroup_time: u32,
}

/// The barriers that a batch has met.
#[derive(Debug, Default)]
pub struct Clock {
    invocations: Range<u32>,
    pub subgroup_size: usize,
    time: u32,
    workgroup_time: u32,
    subgroup_times: Vec<u32>,
}

impl Clock {
    pub fn new(first: u32, lanes: usize, subgroup_size: usize) -> Self {
        let subgroup_times = vec![0; lanes.div_ceil(subgroup_size)];
        let invocations = first..first + lanes as u32;
        Self { invocations, subgroup_size, subgroup_times, ..Self::default() }
    }

    #[inline]
    pub fn agent(&self, lane: Lane) -> Agent {
        let (first, size) = (self.invocations.start, self.subgroup_size);
        let subgroup = first + (lane & !(size - 1)) as u32;
        Agent {
            invocation: first + lane as u32,
            workgroup: self.invocations.clone(),
            subgroup: subgroup..self.invocations.end.min(subgroup + size as u32),
            time: self.time,
            workgroup_time: self.workgroup_time,
            subgroup_time: self.subgroup_times[lane >> size.trailing_zeros()],
        }
    }

    pub fn synchronise_workgroup(&mut self) {
        self.time += 1;
        self.workgroup_time = self.time;
    }

    /// Synchronises the subgroups that have any of these lanes.
    pub fn synchronise_subgroups(&mut self, lanes: &[Lane]) {
        self.time += 1;
        lanes.iter().for_each(|lane| self.subgroup_times[lane / self.subgroup_size] = self.time);
    }
}

/// Accesses by invocations from `first` to `last`, the latest of them at `time`.
#[derive(Clone, Copy, Debug)]
struct Stamp {
    first: u32,
    last: u32,
    time: u32,
}

impl Stamp {
    const NEVER: Self = Self { first: u32::MAX, last: 0, time: 0 };

    fn races(self, agent: &Agent) -> bool {
        let within = |group: &Range<u32>| group.start <= self.first && self.last < group.end;
        let ordered = self.first > self.last
            || (self.first == agent.invocation && self.last == agent.invocation)
            || (self.time < agent.workgroup_time && within(&agent.workgroup))
            || (self.time < agent.subgroup_time && within(&agent.subgroup));
        !ordered
    }

    /// Adds an access, and forgets those that are ordered before it.
    fn add(&mut self, agent: &Agent) {
        let old = if self.races(agent) { *self } else { Self::NEVER };
        let (first, last) = (old.first.min(agent.invocation), old.last.max(agent.invocation));
        *self = Self { first, last, time: agent.time };
    }
}

#[derive(Clone, Copy, Debug)]
struct Byte {
    value: u8,
    defined: bool,
    /// The type of the number that was last written over it, and which of its bytes this is.
    part: Option<(Scalar, u8)>,
    atomic: bool,
    written: Stamp,
    read: Stamp,
}

/// For each byte, the writes that race with an earlier read: their invocation and workgroup time.
type Races = FxHashMap<u64, SmallVec<[(u32, u32); 2]>>;

/// How an access takes part in races.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    /// Takes its turn among other atomic accesses.
    Atomic,
}

/// A buffer, the texels of an image, or a workgroup's shared memory.
#[derive(Debug, Default)]
pub struct Memory<'a> {
    /// Shared memory has none, and starts undefined.
    initial: Option<&'a Buffer>,
    /// What may not be written needs no pages.
    pub writable: bool,
    pub len: u64,
    /// The number of the memory that this one is a part of, if any, and where in that it starts.
    pub alias: Option<(usize, u64)>,
    /// The end of the furthest access.
    pub reach: u64,
    /// Whether the shader asked for its length.
    pub measured: bool,
    races: Races,
    /// Whether this run has added to `races`.
    pub raced: bool,
    index: FxHashMap<u64, usize>,
    pages: Vec<[Byte; PAGE as usize]>,
    recent: Option<(u64, usize)>,
}

/// The memory that holds a byte of the one with this number, and where in it.
#[inline]
pub fn resolve<'m, 'a>(
    memories: &'m mut [Memory<'a>],
    (number, offset): (usize, u64),
) -> Option<(&'m mut Memory<'a>, u64)> {
    let (home, start) = memories.get(number)?.alias.unwrap_or((number, 0));
    Some((&mut memories[home], offset.saturating_add(start)))
}

impl<'a> Memory<'a> {
    pub fn new(initial: Option<&'a Buffer>, writable: bool) -> Self {
        Self { initial, writable, len: initial.map_or(0, |buffer| buffer.len), ..Self::default() }
    }

    pub fn shared() -> Self {
        Self { writable: true, len: u64::MAX, ..Self::default() }
    }

    /// Goes back to its first contents.
    pub fn clear(&mut self) {
        self.index.clear();
        self.pages.clear();
        self.recent = None;
    }

    #[inline]
    fn byte(&mut self, offset: u64) -> &mut Byte {
        let number = offset / PAGE;
        let page = match self.recent {
            Some((recent, page)) if recent == number => page,
            _ => self.page(number),
        };
        &mut self.pages[page][(offset % PAGE) as usize]
    }

    fn page(&mut self, number: u64) -> usize {
        let page = *self.index.entry(number).or_insert_with(|| {
            self.pages.push(std::array::from_fn(|index| Byte {
                value: self.initial.map_or(0, |buffer| buffer.byte(number * PAGE + index as u64)),
                defined: self.initial.is_some(),
                part: None,
                atomic: false,
                written: Stamp::NEVER,
                read: Stamp::NEVER,
            }));
            self.pages.len() - 1
        });
        self.recent = Some((number, page));
        page
    }

    fn span(&mut self, offset: u64, ty: Scalar) -> Result<Range<u64>, Cause> {
        match offset.checked_add(ty.size()) {
            Some(end) if end <= self.len => {
                self.reach = self.reach.max(end);
                Ok(offset..end)
            }
            _ if self.initial.is_none() => Err(UNBOUND),
            _ => Err("an access beyond the end of a buffer"),
        }
    }

    pub fn load(
        &mut self,
        agent: &Agent,
        offset: u64,
        ty: Scalar,
        mode: Mode,
    ) -> Result<Cell, Cause> {
        let span = self.span(offset, ty)?;
        if let (false, Some(buffer)) = (self.writable, self.initial) {
            return Ok(Cell::new(buffer.number(offset, ty)));
        }
        let mut defined =
            self.races.is_empty() || !span.clone().any(|at| self.will_race(agent, at));
        let bits = span.rev().fold(0, |bits, at| {
            let byte = self.byte(at);
            // Where several wrote the same value, each of them may read it back.
            let agreed = (byte.written.first..=byte.written.last).contains(&agent.invocation);
            let safe = if byte.atomic { mode == Mode::Atomic } else { agreed };
            defined &= byte.defined && (safe || !byte.written.races(agent));
            if mode == Mode::Plain {
                byte.read.add(agent);
            }
            bits << 8 | u64::from(byte.value)
        });
        Ok(Cell { bits, defined })
    }

    fn will_race(&self, agent: &Agent, offset: u64) -> bool {
        let mut writes = self.races.get(&offset).into_iter().flatten();
        writes.any(|&(writer, time)| match agent.workgroup.contains(&writer) {
            true => writer != agent.invocation && time == agent.workgroup_time,
            false => self.initial.is_some(),
        })
    }

    pub fn store(
        &mut self,
        agent: &Agent,
        offset: u64,
        ty: Scalar,
        cell: Cell,
        mode: Mode,
    ) -> Result<(), Cause> {
        let span = self.span(offset, ty)?;
        if !self.writable {
            return Err("a write to read-only memory");
        }
        let (atomic, values) = (mode == Mode::Atomic, cell.bits.to_le_bytes());
        let same = span.clone().zip(values).all(|(at, value)| {
            let byte = self.byte(at);
            byte.defined && byte.value == value
        });
        for (index, at) in span.enumerate() {
            let byte = self.byte(at);
            let rivalled = byte.written.races(agent) && !(atomic && byte.atomic);
            let overtakes = byte.read.races(agent) && !(rivalled && same);
            byte.written.add(agent);
            (byte.value, byte.defined) = (values[index], cell.defined && (same || !rivalled));
            (byte.part, byte.atomic) = (Some((ty, index as u8)), atomic);
            if overtakes {
                self.note_race(agent, at);
            }
        }
        Ok(())
    }

    fn note_race(&mut self, agent: &Agent, offset: u64) {
        let (writes, write) =
            (self.races.entry(offset).or_default(), (agent.invocation, agent.workgroup_time));
        // Two writers of one interval already race with every reader in it.
        let rivals = writes
            .iter()
            .rev()
            .take(2)
            .filter(|&&(writer, time)| time == write.1 && agent.workgroup.contains(&writer));
        if rivals.count() < 2 && !writes.contains(&write) {
            writes.push(write);
            self.raced = true;
        }
    }

    /// What was written. A number that was partly overwritten comes as bytes.
    pub fn written(&self) -> Vec<Datum> {
        let mut pages: Vec<_> = self.index.iter().collect();
        pages.sort_unstable();
        let bytes: Vec<(u64, &Byte)> = pages
            .into_iter()
            .flat_map(|(&number, &page)| (number * PAGE..=u64::MAX).zip(&self.pages[page]))
            .filter(|(_, byte)| byte.part.is_some())
            .collect();
        let (mut data, mut rest) = (Vec::new(), &bytes[..]);
        while let Some(&(offset, first)) = rest.first() {
            let is_whole = |ty: &Scalar| {
                (0..ty.size() as u8).all(|index| {
                    rest.get(usize::from(index)).is_some_and(|it| it.1.part == Some((*ty, index)))
                })
            };
            let ty = first.part.map(|(ty, _)| ty).filter(is_whole).unwrap_or(Scalar::BYTE);
            let number;
            (number, rest) = rest.split_at(ty.size() as usize);
            let bits = number.iter().rev().try_fold(0, |bits, (_, byte)| {
                byte.defined.then_some(bits << 8 | u64::from(byte.value))
            });
            data.push(Datum { offset, ty, bits, tolerance: 0.0 });
        }
        data
    }
}
