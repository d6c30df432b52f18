//! Places descriptors in the register spaces of Direct3D 12, where an array of them is one range.
//!
//! A set is a space and a binding is a register, so that all shaders of a pipeline agree. Only what
//! would overlap moves: an array that runs into a later binding, or a second view of one descriptor.

use std::collections::BTreeMap;

use lapidary_backend::{BindingMap, Error, Origin};

use crate::bindings::{Binding, register_uses};
use crate::shifts::Shift;

/// The space of the parameters. Unbounded ranges that fit nowhere else take those after it.
pub const PARAMETER_SPACE: u32 = 100;
/// Spaces from here on are the system's.
const RESERVED_SPACES: u32 = 0xffff_fff0;

/// The last register of each range that is taken, by its class, its space and its first register.
#[derive(Default)]
struct Taken(BTreeMap<(char, u32, u32), u32>);

impl Taken {
    /// Puts a binding at a register, unless it overlaps another or runs past the last register.
    fn take(&mut self, binding: &mut Binding, space: u32, slot: u32) -> bool {
        let end = binding.count.checked_sub(1).map_or(Some(u32::MAX), |it| slot.checked_add(it));
        let Some(end) =
            end.filter(|&end| slot < u32::MAX && (end < u32::MAX || binding.count == 0))
        else {
            return false;
        };
        let class = binding.kind.letter();
        let is_free = self.last(class, space, end) < Some(slot);
        if is_free {
            (binding.space, binding.slot) = (space, slot);
            self.0.insert((class, space, slot), end);
        }
        is_free
    }

    /// Where the last range ends, of those that start at this register or before.
    fn last(&self, class: char, space: u32, register: u32) -> Option<u32> {
        self.0.range((class, space, 0)..=(class, space, register)).next_back().map(|it| *it.1)
    }
}

/// Gives each binding its space and its first register.
pub fn assign_ranges(
    bindings: &mut [&mut Binding],
    chosen: &BindingMap,
    shifts: &[Shift],
) -> Result<(), Error> {
    let own = |binding: &Binding| match binding.origin {
        Origin::Descriptor { set, binding, .. } if set < RESERVED_SPACES => (set, binding),
        _ => (PARAMETER_SPACE, 0),
    };
    lapidary_ir::sort_by_key(bindings, |it| (it.origin, it.kind));
    let uses = register_uses(bindings, shifts);
    let wishes = uses.iter().enumerate().map(|(position, wanted)| {
        let (home, _) = own(bindings[position]);
        let bind = chosen.chosen(wanted, &uses)?;
        // One descriptor may need two ranges of a class. The user's choice goes to the first.
        let mut twins = uses[..position].iter().rev().take_while(|it| it.origin == wanted.origin);
        let is_first = twins.all(|it| it.class != wanted.class);
        let space = match bind.map(|it| it.0.space()) {
            Some(None) if wanted.origin == Origin::Parameters => 0,
            space => space.flatten().unwrap_or(home),
        };
        Ok(bind.map(|it| it.1.into()).or(wanted.number).filter(|_| is_first).map(|it| (space, it)))
    });
    let wishes: Vec<Option<(u32, i64)>> = wishes.collect::<Result<_, Error>>()?;

    let (mut taken, mut left) = (Taken::default(), Vec::new());
    for (binding, wish) in bindings.iter_mut().zip(wishes) {
        let Some((space, number)) = wish else {
            left.push(binding);
            continue;
        };
        let slot = u32::try_from(number).ok().filter(|_| space < RESERVED_SPACES);
        if !slot.is_some_and(|slot| taken.take(binding, space, slot)) {
            let (name, class) = (&binding.name, binding.kind.letter());
            let cause = if slot.is_some() {
                "it would overlap another"
            } else {
                "there is no such register"
            };
            return Err(Error::Options(format!(
                "`{name}` would start at {class}{number} in space {space}, but {cause}"
            )));
        }
    }
    lapidary_ir::sort_by_key(&mut left, |it| it.count != 1);
    left.retain_mut(|binding| {
        let (space, slot) = own(binding);
        !taken.take(binding, space, slot)
    });
    lapidary_ir::sort_by_key(&mut left, |it| it.count == 0);
    for binding in left {
        let (space, _) = own(binding);
        let after =
            taken.last(binding.kind.letter(), space, u32::MAX).and_then(|it| it.checked_add(1));
        if !after.is_some_and(|slot| taken.take(binding, space, slot)) {
            (PARAMETER_SPACE + 1..).find(|&space| taken.take(binding, space, 0));
        }
    }
    Ok(())
}
