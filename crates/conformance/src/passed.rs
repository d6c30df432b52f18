//! Remembers across runs what a slow judge has passed.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::Hash;
use std::io::Write;

use anyhow::Result;
use lapidary_judges::files;

/// The keys in one file of the cache.
pub struct Passed {
    keys: HashSet<[u8; 8]>,
    record: File,
}

impl Passed {
    pub fn open(name: &str) -> Result<Self> {
        let path = files::cache()?.join(name);
        let record = File::options().create(true).append(true).open(&path)?;
        let keys = fs::read(path)?.as_chunks().0.iter().copied().collect();
        Ok(Self { keys, record })
    }

    /// Asks the judge, unless an earlier run has. The key must hold all that its verdict depends on.
    pub fn check(&self, key: impl Hash, judge: impl FnOnce() -> Result<()>) -> Result<()> {
        let key = files::key(key).to_le_bytes();
        if !self.keys.contains(&key) {
            judge()?;
            (&self.record).write_all(&key)?;
        }
        Ok(())
    }
}
