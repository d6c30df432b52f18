//! Puts each group of lanes, in the order in which they start, into the first register with room.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use super::Lane;
use super::coalesce::Groups;
use super::liveness::Segment;
use crate::machine::{lanes_of, limits};

/// So many registers are tried for every group. A later one that has no room for a group is not
/// tried for another as wide until something in it has ended.
const ALWAYS_TRIED: u32 = 48;

/// The times at which one lane of a real register is taken, the latest first.
#[derive(Default)]
struct Diary(Vec<(u32, u32)>);

impl Diary {
    fn is_free(&self, segments: &[Segment]) -> bool {
        // Most lanes that are taken are so by what was booked last, which needs no search.
        let first = segments[0];
        self.0.last().is_none_or(|taken| taken.1 <= first.start || taken.0 >= first.end)
            && segments.iter().all(|segment| {
                let later = self.0.partition_point(|taken| taken.0 >= segment.end);
                self.0.get(later).is_none_or(|taken| taken.1 <= segment.start)
            })
    }

    fn book(&mut self, segments: &[Segment], now: u32) {
        self.0.truncate(self.0.partition_point(|taken| taken.1 > now));
        for segment in segments.iter().rev() {
            let later = self.0.partition_point(|taken| taken.0 > segment.start);
            self.0.insert(later, (segment.start, segment.end));
        }
    }

    fn next_end(&self, now: u32) -> Option<u32> {
        self.0[..self.0.partition_point(|taken| taken.1 > now)].last().map(|taken| taken.1)
    }
}

/// The later registers, for groups of one width.
#[derive(Default)]
struct Candidates {
    open: BTreeSet<u32>,
    /// Each with the time at which it is worth another try.
    waiting: BinaryHeap<Reverse<(u32, u32)>>,
}

/// The register and lane of each lane, and the number of registers, unless there are too many.
pub fn run(groups: &Groups) -> Option<(Vec<(u32, u8)>, u32)> {
    let mut places = vec![(0, 0); groups.lane_count()];
    let mut registers: Vec<[Diary; 4]> = Vec::new();
    let mut by_width: [Candidates; 4] = Default::default();
    for (now, lanes, is_double) in groups.in_order() {
        let count = registers.len() as u32;
        let fit = |at: u32| Some((at, fit(&registers[at as usize], groups, lanes, is_double)?));
        let mut found = (0..count.min(ALWAYS_TRIED)).find_map(fit);
        let Candidates { open, waiting } = &mut by_width[lanes.len() - 1];
        while let Some(&Reverse((_, register))) = waiting.peek().filter(|it| it.0.0 <= now) {
            waiting.pop();
            open.insert(register);
        }
        while found.is_none()
            && let Some(&register) = open.first()
        {
            found = fit(register);
            if found.is_none() {
                let ends = registers[register as usize].iter().filter_map(|it| it.next_end(now));
                waiting.push(Reverse((ends.min().unwrap_or(now), register)));
                open.remove(&register);
            }
        }
        if found.is_none() {
            (count < limits::TEMPS).then_some(())?;
            registers.push(Default::default());
            if count >= ALWAYS_TRIED {
                by_width.iter_mut().for_each(|it| _ = it.open.insert(count));
            }
        }
        let (register, chosen) = found.unwrap_or((count, [0, 1, 2, 3]));
        for (&member, lane) in lanes.iter().zip(chosen) {
            registers[register as usize][usize::from(lane)].book(groups.segments(member), now);
            places[member] = (register, lane);
        }
    }
    Some((places, registers.len() as u32))
}

/// A lane of the register for each of a group's.
fn fit(register: &[Diary; 4], groups: &Groups, lanes: &[Lane], is_double: bool) -> Option<[u8; 4]> {
    let mut free = [0; 4];
    for (free, &member) in free.iter_mut().zip(lanes) {
        let segments = groups.segments(member);
        *free = (0..4).fold(0, |mask, at| mask | u8::from(register[at].is_free(segments)) << at);
        (*free != 0).then_some(())?;
    }
    if is_double {
        let low = lanes_of(free[0] & free[1] >> 1 & 0b0101).next()?;
        return Some([low, low + 1, 0, 0]);
    }
    let mut chosen = [0; 4];
    choose(&mut chosen, &free[..lanes.len()], 0xf).then_some(chosen)
}

/// Finds one of the `open` lanes for each member, among those that are `free` for it.
fn choose(chosen: &mut [u8], free: &[u8], open: u8) -> bool {
    let Some((own, rest)) = free.split_first() else { return true };
    lanes_of(own & open).any(|lane| {
        chosen[0] = lane;
        choose(&mut chosen[1..], rest, open & !(1 << lane))
    })
}
