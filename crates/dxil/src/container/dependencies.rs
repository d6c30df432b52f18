//! The tables that say which words of the outputs depend on each word of the inputs, and on the view.

use lapidary_direct3d::container::Features;
use lapidary_direct3d::geometry::STREAMS;
use lapidary_direct3d::ports::Side;
use lapidary_direct3d::stage::Stage;

use super::Program;

/// A bit for each word of a signature.
pub type WordSet = u128;

/// The words that the view leads to, and those that each word of each signature does.
pub struct Reach {
    pub view: WordSet,
    pub words: [Vec<WordSet>; 3],
}

impl Default for Reach {
    fn default() -> Self {
        Self { view: 0, words: [(); 3].map(|()| vec![0; WordSet::BITS as usize]) }
    }
}

impl Reach {
    pub fn include(&mut self, other: &Self) {
        self.view |= other.view;
        let others = other.words.iter().flatten();
        self.words.iter_mut().flatten().zip(others).for_each(|(own, other)| *own |= other);
    }
}

/// Those of the outputs, and of a hull shader's patch constants.
#[derive(Default)]
pub struct Dependencies {
    pub outputs: Reach,
    pub patch: Reach,
}

/// Which words of one signature depend on those of another.
struct Table<'a> {
    /// What the view leads to, if the shader reads it and this table has a set for it.
    view: Option<WordSet>,
    /// What each word of the source leads to, with room for whole registers.
    sets: &'a [WordSet],
    sources: u32,
    /// The words that the target has, and how many there are up to its last.
    targets: WordSet,
    count: u32,
}

impl Table<'_> {
    fn encode(&self, sets: &[WordSet], words: &mut Vec<u32>) {
        for set in sets {
            words.extend(
                (0..self.count.div_ceil(32)).map(|it| ((set & self.targets) >> (32 * it)) as u32),
            );
        }
    }
}

impl Program {
    /// One for each stream, and then that of the patch constants.
    fn tables(&self) -> Vec<Table<'_>> {
        let (stage, Dependencies { outputs, patch }) = (self.modes.stage, &self.dependencies);
        let streams = 0..if stage == Stage::Geometry { STREAMS } else { 1 };
        let last = match stage {
            Stage::Hull => Some((patch, Side::Input, Side::Patch, 0)),
            Stage::Domain => Some((outputs, Side::Patch, Side::Output, 0)),
            _ => None,
        };
        let all = streams.map(|it| (outputs, Side::Input, Side::Output, it)).chain(last);
        let all = all.map(|(reach, from, to, stream)| {
            let entries =
                self.signature(to).entries.iter().filter(|it| it.first().stream == stream);
            let rows = entries.filter(|it| it.register().is_some()).flat_map(|it| &it.rows);
            Table {
                view: (from == Side::Input && self.features.contains(Features::VIEW_ID))
                    .then_some(reach.view),
                sets: &reach.words[from as usize],
                sources: self.signature(from).words(0),
                targets: rows.map(|it| WordSet::from(it.mask) << (4 * it.register)).sum(),
                count: self.signature(to).words(stream),
            }
        });
        all.collect()
    }

    /// The words of `dx.viewIdState`.
    pub(super) fn view_state(&self) -> Vec<u32> {
        let mut words = vec![self.signature(Side::Input).words(0)];
        for (position, table) in self.tables().iter().enumerate() {
            // A domain shader's second table has the same target as its first.
            let is_reversed = self.modes.stage == Stage::Domain && position == 1;
            words.push(if is_reversed { table.sources } else { table.count });
            table.encode(table.view.as_slice(), &mut words);
            table.encode(&table.sets[..table.sources as usize], &mut words);
        }
        words
    }

    /// Appends them as the pipeline's state has them: first all that depends on the view.
    pub(super) fn append_tables(&self, words: &mut Vec<u32>) {
        let tables = self.tables();
        tables.iter().for_each(|it| it.encode(it.view.as_slice(), words));
        tables
            .iter()
            .for_each(|it| it.encode(&it.sets[..it.sources.next_multiple_of(4) as usize], words));
    }
}
