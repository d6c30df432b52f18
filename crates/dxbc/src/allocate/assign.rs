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
        segments.iter().all(|segment| {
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
    let fits = |member: usize, lane: u8| {
        register[usize::from(lane)].is_free(groups.segments(lanes[member]))
    };
    if is_double {
        let low = [0, 2].into_iter().find(|&low| fits(0, low) && fits(1, low + 1))?;
        return Some([low, low + 1, 0, 0]);
    }
    let mut chosen = [0; 4];
    choose(&mut chosen[..lanes.len()], 0, 0xf, &fits).then_some(chosen)
}

/// Finds one of the `open` lanes for each member from `next` on.
fn choose(chosen: &mut [u8], next: usize, open: u8, fits: &impl Fn(usize, u8) -> bool) -> bool {
    next == chosen.len()
        || lanes_of(open).any(|lane| {
            chosen[next] = lane;
            fits(next, lane) && choose(chosen, next + 1, open & !(1 << lane), fits)
        })
}
