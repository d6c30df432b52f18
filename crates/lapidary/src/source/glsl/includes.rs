//! Finds the files that a shader includes.
//!
//! glslang knows each by a label, `file:N`, and never sees a path, which it would have to quote in
//! a `#line` directive and we to find again in its log.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::source::depth;
use crate::source::file::File;
use crate::source::options::Language;

/// glslang has no limit of its own, and follows a cycle until memory runs out.
const MAX_DEPTH: usize = 100;

/// The shader's own file, and those that it has included so far.
pub(super) struct Includes<'a> {
    files: Vec<File>,
    search: &'a [PathBuf],
    /// The first failure, which ends all including.
    failure: Option<String>,
}

impl<'a> Includes<'a> {
    pub(super) fn new(main: File, search: &'a [PathBuf]) -> Self {
        Self { files: vec![main], search, failure: None }
    }

    pub(super) fn main(&self) -> &File {
        &self.files[0]
    }

    /// The files that have been included, in order.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        self.files[1..].iter().map(|file| file.path.clone()).collect()
    }

    /// The file with this label. glslang calls the main one `0`.
    pub(super) fn file(&self, label: &str) -> Option<&File> {
        match label {
            "0" => Some(self.main()),
            _ => self.files.get(label.strip_prefix("file:")?.parse::<usize>().ok()?),
        }
    }

    /// The label and the text of the file that `#include` names. `beside` labels the including
    /// file, if the name is in quotes and so may be relative to it.
    pub(super) fn open(
        &mut self,
        name: &str,
        beside: Option<&str>,
        depth: usize,
    ) -> Result<(String, &str), String> {
        // When a name in quotes fails, glslang tries it as `<name>` and reports that failure.
        if let Some(failure) = &self.failure {
            return Err(failure.clone());
        }
        match self.find(name, beside, depth) {
            Ok(index) => Ok((format!("file:{index}"), &self.files[index].text)),
            Err(failure) => Err(self.failure.insert(failure).clone()),
        }
    }

    fn find(&mut self, name: &str, beside: Option<&str>, depth: usize) -> Result<usize, String> {
        if depth > MAX_DEPTH {
            return Err(format!("includes nest over {MAX_DEPTH} deep, as without a guard,"));
        }
        let beside = beside.and_then(|label| self.file(label).unwrap_or(self.main()).path.parent());
        let folders = beside.into_iter().chain(self.search.iter().map(PathBuf::as_path));
        let path = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
        let path = path.ok_or("no file found")?;
        if let Some(index) = self.files.iter().position(|file| file.path == path) {
            return Ok(index);
        }
        self.files.push(read(&path).map_err(|error| format!("{error},"))?);
        Ok(self.files.len() - 1)
    }
}

fn read(path: &Path) -> io::Result<File> {
    let file = File::new(path, &String::from_utf8_lossy(&fs::read(path)?))
        .map_err(|mut error| io::Error::other(error.diagnostics.swap_remove(0).message))?;
    depth::levels(&file.text, Language::Glsl).map_err(io::Error::other)?;
    Ok(file)
}
