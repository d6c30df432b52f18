//! Seeded choices, the same on every platform.

use fastrand::Rng;

/// A stream of choices. Each takes one number from it, whatever the options are.
pub struct Dice(Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    pub fn next(&mut self) -> u64 {
        self.0.u64(..)
    }

    pub fn below(&mut self, bound: u32) -> u32 {
        (self.next() % u64::from(bound)) as u32
    }

    pub fn percent(&mut self, chance: u32) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.below(options.len() as u32) as usize]
    }

    /// One of the options, each as likely as its weight.
    pub fn weighted<T: Copy>(&mut self, options: &[(u32, T)]) -> T {
        let (roll, mut sum) = (self.below(options.iter().map(|option| option.0).sum()), 0);
        let reaches = |option: &&(u32, T)| {
            sum += option.0;
            roll < sum
        };
        options.iter().find(reaches).expect("the roll is below the sum").1
    }

    /// One of some candidates, each with a lasting key. The choice stays the same when any other
    /// candidate goes away, so taking one part out of a program leaves the rest as it was.
    pub fn choose<T>(&mut self, candidates: impl Iterator<Item = (u64, T)>) -> Option<T> {
        let salt = self.next();
        candidates.max_by_key(|(key, _)| Self::new(key ^ salt).next()).map(|(_, chosen)| chosen)
    }
}
