//! Where things lie, and reading and writing them with the path in every error.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("it lies in crates/")
}

/// The folder, outside the checkout, for judges and all that is slow to make.
pub fn cache() -> Result<PathBuf> {
    let var = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let cache = var("LAPIDARY_CACHE")
        .or_else(|| Some(var("XDG_CACHE_HOME")?.join("lapidary")))
        .or_else(|| Some(env::home_dir()?.join(".cache/lapidary")))
        .context("there is no home folder: set LAPIDARY_CACHE")?;
    Ok(std::path::absolute(cache)?)
}

/// A file or folder of this checkout for what a task makes.
pub fn scratch(name: &str) -> PathBuf {
    root().join("target/xtask").join(name)
}

/// A key for the cache. A new toolchain may change it, which costs only time.
pub fn key(contents: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    contents.hash(&mut hasher);
    hasher.finish()
}

/// A file of the cache, which `make` gives if it is not there yet.
pub fn cached(name: &str, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<Vec<u8>> {
    let path = cache()?.join(name);
    if !path.exists() {
        write(&path, &make()?)?;
    }
    read(&path)
}

/// Every file under a folder, relative to it and in order.
pub fn list(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            names.push(entry.path().strip_prefix(folder)?.to_string_lossy().into_owned());
        }
    }
    Ok(names)
}

/// Removes a folder, if it is there.
pub fn clear(folder: &Path) -> Result<()> {
    if folder.exists() {
        fs::remove_dir_all(folder)
            .with_context(|| format!("cannot remove {}", folder.display()))?;
    }
    Ok(())
}

/// Reads a file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Reads a file of little-endian words.
pub fn read_words(path: &Path) -> Result<Vec<u32>> {
    let bytes = read(path)?;
    ensure!(bytes.len() % 4 == 0, "{} is not a whole number of words", path.display());
    Ok(words(&bytes))
}

/// The whole little-endian words of some bytes.
pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

/// The little-endian bytes of some words.
pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

/// The SPIR-V string at the start of some words, and the words after it.
pub fn string(words: &[u32]) -> (String, &[u32]) {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<_> = bytes.take_while(|&byte| byte != 0).collect();
    (String::from_utf8_lossy(&bytes).into(), &words[bytes.len() / 4 + 1..])
}

/// Reads a text file.
pub fn read_text(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Writes a file whole or not at all, making its folder, so that runs can share a cache.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        fs::create_dir_all(folder)?;
        let mut file =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
