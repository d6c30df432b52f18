//! Microsoft's validators, disassembler and assembler, as judges of our containers.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use lapidary_direct3d::bindings::{Binding, Map};
use lapidary_direct3d::container::Tag;
use lapidary_judges::dxc::{self, Dxc};
use lapidary_judges::files;

use crate::passed::Passed;

/// Where a container has its hash.
pub const HASH: Range<usize> = 4..20;
pub const PROGRAM: Tag = *b"DXIL";
pub const ROOT_SIGNATURE: Tag = *b"RTS0";

/// So that a change to what is asked empties the record of what has passed.
const QUESTIONS: &str = include_str!("microsoft.rs");

/// Both releases of DXC. Wine starts with the first request to the newer.
pub struct Microsoft {
    pub older: Dxc,
    newer: Dxc,
    passed: Passed,
}

impl Microsoft {
    pub fn install() -> Result<Self> {
        let (older, newer) = (Dxc::install(&dxc::NATIVE)?, Dxc::install(&dxc::WINDOWS)?);
        Ok(Self { older, newer, passed: Passed::open("valid-dxil")? })
    }

    /// Requires that validator 1.8 accepts a container.
    pub fn validate(&self, bytes: &[u8]) -> Result<()> {
        let key = (QUESTIONS, self.older.release, bytes);
        self.passed.check(key, || validate(&self.older, bytes).map(drop))
    }

    /// Requires that validator 1.10 accepts it without its hash, and then writes the same one.
    pub fn validate_and_hash(&self, bytes: &[u8]) -> Result<()> {
        self.passed.check((QUESTIONS, self.newer.release, bytes), || {
            let mut blank = bytes.to_vec();
            blank[HASH].fill(0);
            let hashed = validate(&self.newer, &blank)?;
            ensure!(hashed != blank && hashed == bytes, "the validator writes another hash");
            Ok(())
        })
    }

    /// The validators hold a root signature to the resources that the container lists.
    pub fn validate_root_signature(&self, bytes: &[u8]) -> Result<()> {
        part(bytes, ROOT_SIGNATURE)?;
        self.validate(bytes)?;
        self.validate_and_hash(bytes)
    }

    /// Requires that a container holds the module of our listing, and the ranges of our map.
    pub fn agree(&self, bytes: &[u8], listing: &str, map: &Map) -> Result<()> {
        let mapped = BTreeSet::from_iter(map.bindings.iter().map(range));
        self.passed.check((QUESTIONS, self.older.release, bytes, listing, &mapped), || {
            let theirs = self.disassemble(bytes)?;
            let listed = ranges(&theirs);
            ensure!(listed == mapped, "the map has other registers\n{mapped:?}, not {listed:?}");
            // Going through Microsoft's printer leaves only the differences that matter.
            let assembled = self.older.assemble(listing)?;
            let assembled =
                assembled.map_err(|why| anyhow!("the assembler refuses the listing: {why}"))?;
            // The validators do not read the stage and the shader model before the bitcode.
            let header = |bytes| part(bytes, PROGRAM).map(|it| it.first().copied());
            ensure!(header(bytes)? == header(&assembled)?, "the program has another header");
            let ours = self.disassemble(&assembled)?;
            match module(&ours).zip(module(&theirs)).find(|(our, their)| our != their) {
                Some((our, their)) => {
                    bail!("the listing has another module\nit has {our}\nin place of {their}")
                }
                None => Ok(()),
            }
        })
    }

    fn disassemble(&self, bytes: &[u8]) -> Result<String> {
        self.older.disassemble(bytes)?.map_err(|why| anyhow!("the disassembler refuses it: {why}"))
    }
}

/// The words of one part of a container. DXC 1.8 writes no hash, without which our reader refuses it.
pub fn part(bytes: &[u8], tag: Tag) -> Result<Vec<u32>> {
    let words = files::words(bytes);
    let offsets = words.iter().skip(8).take(words[7] as usize);
    let mut parts = offsets.filter_map(|&it| words.get(it as usize / 4..)?.split_first_chunk());
    let found = parts.find(|([own, _], _)| own.to_le_bytes() == tag);
    let (&[_, size], rest) = found.with_context(|| format!("it has no {}", tag.escape_ascii()))?;
    Ok(rest.iter().copied().take(size as usize / 4).collect())
}

fn validate(dxc: &Dxc, bytes: &[u8]) -> Result<Vec<u8>> {
    dxc.validate(bytes)?.map_err(|why| anyhow!("validator {}: {why}", dxc.release.validator))
}

/// The lines of a listing without their comments, and then one that marks the end.
fn module(listing: &str) -> impl Iterator<Item = &str> {
    let code = listing.lines().map(|line| line.split(';').next().unwrap_or(line).trim());
    code.filter(|line| !line.is_empty()).chain(["its end"])
}

/// A range as the disassembler prints it: its first register, and its count.
fn range(it: &Binding) -> [String; 2] {
    let class = if it.kind.letter() == 'b' { "cb".into() } else { it.kind.letter().to_string() };
    let space = if it.space == 0 { String::new() } else { format!(",space{}", it.space) };
    let count = if it.count == 0 { "unbounded".into() } else { it.count.to_string() };
    [format!("{class}{}{space}", it.slot), count]
}

/// The last two columns of the table of resources in a listing. A wide count touches the register.
fn ranges(listing: &str) -> BTreeSet<[String; 2]> {
    let table = listing.lines().skip_while(|&line| line != "; Resource Bindings:").skip(4);
    let row = |line: &str| {
        let line = line.replace("unbounded", " unbounded");
        let mut cells = line.split_whitespace().rev().map(String::from);
        let count = cells.next()?;
        Some([cells.next()?, count])
    };
    table.map_while(row).collect()
}
