//! Fills a run's inputs from `--set NAME=VALUES`.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use lapidary_interp::{
    Binding, Buffer, Descriptor, Inputs, Interface, Layout, Parts, Scalar, View,
};

use crate::input;

const MAX_BYTES: u64 = 256 << 20;

/// One `--set`.
#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub values: String,
}

impl Assignment {
    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let (name, values) = text.split_once('=').ok_or("expected NAME=VALUES")?;
        Ok(Self { name: name.trim().into(), values: values.trim().into() })
    }

    /// The id and type of the specialisation constant that it names, if it names one.
    fn constant(&self, interface: &Interface) -> Option<(u32, Scalar)> {
        interface.specialisation.iter().find_map(|(&id, constants)| {
            let is_named = constants.iter().any(|it| it.name.as_ref() == Some(&self.name));
            (is_named || self.name.parse() == Ok(id)).then(|| (id, constants[0].ty))
        })
    }
}

/// A block, and the descriptor that it lies in unless it is the push constants.
pub struct Block<'a> {
    pub binding: Option<Binding>,
    pub name: String,
    pub view: &'a View,
}

/// The blocks that the entry point uses.
pub fn blocks(interface: &Interface) -> Vec<Block<'_>> {
    let pushed = interface.push_constants.iter();
    let mut blocks: Vec<_> =
        pushed.map(|view| Block { binding: None, name: view.name.clone(), view }).collect();
    for resource in interface.resources.iter().filter(|resource| resource.used) {
        let Descriptor::Buffer { views, .. } = &resource.descriptor else { continue };
        for binding in resource.bindings() {
            blocks.extend(views.iter().map(|view| Block {
                binding: Some(binding),
                name: resource.element_name(&view.name, binding.element),
                view,
            }));
        }
    }
    blocks
}

/// The specialisation constants that the assignments give.
pub fn specialisation(
    assignments: &[Assignment],
    interface: &Interface,
) -> Result<BTreeMap<u32, u64>> {
    let given = assignments
        .iter()
        .filter_map(|assignment| Some((assignment, assignment.constant(interface)?)));
    given
        .map(|(assignment, (id, ty))| {
            Ok((
                id,
                number(&assignment.values, ty)
                    .with_context(|| format!("--set {}", assignment.name))?,
            ))
        })
        .collect()
}

/// Gives each block zeros, and then what the assignments say.
pub fn fill(assignments: &[Assignment], interface: &Interface, inputs: &mut Inputs) -> Result<()> {
    let (blocks, mut contents) = (blocks(interface), BTreeMap::<_, Vec<u8>>::new());
    for block in &blocks {
        grow(contents.entry(block.binding).or_default(), block.view.layout.size)?;
    }
    for assignment in
        assignments.iter().filter(|assignment| assignment.constant(interface).is_none())
    {
        let mut apply = || {
            let (block, start, layout) = find(&blocks, &assignment.name)?;
            let bytes = contents.entry(block.binding).or_default();
            match assignment.values.strip_prefix('@') {
                Some(path) => copy(bytes, start, layout, Path::new(path))?,
                None => write(bytes, start, layout, &assignment.values)?,
            }
            // An element that was begun counts whole.
            let tail = block.view.layout.tail().filter(|_| block.view.layout.is_unsized());
            tail.map_or(Ok(()), |(start, stride)| {
                grow(
                    bytes,
                    start + (bytes.len() as u64).saturating_sub(start).next_multiple_of(stride),
                )
            })
        };
        apply().with_context(|| format!("--set {}", assignment.name))?;
    }
    for (binding, bytes) in contents {
        match binding {
            Some(binding) => _ = inputs.buffers.insert(binding, Buffer::from(bytes)),
            None => inputs.push_constants = bytes.into(),
        }
    }
    Ok(())
}

/// The part of a block that a name stands for. It may leave out the block's own name.
fn find<'a>(blocks: &'a [Block], name: &str) -> Result<(&'a Block<'a>, u64, &'a Layout)> {
    let by_path = |block: &'a Block, path: &str| {
        follow(&block.view.layout, path).map(|(start, layout)| (block, start, layout))
    };
    let in_full = blocks.iter().find_map(|block| {
        let number = block.binding.map(|binding| binding.to_string());
        number
            .iter()
            .chain([&block.name])
            .find_map(|prefix| by_path(block, name.strip_prefix(prefix)?))
    });
    let members: Vec<_> =
        blocks.iter().filter_map(|block| by_path(block, &format!(".{name}"))).collect();
    let names = |blocks: &mut dyn Iterator<Item = &Block>| {
        blocks.map(|it| it.name.clone()).collect::<Vec<_>>().join(", ")
    };
    match (in_full, &members[..]) {
        (Some(found), _) | (None, &[found]) => Ok(found),
        (None, []) if blocks.is_empty() => {
            bail!("the shader has nothing of that name, and uses no block")
        }
        (None, []) => bail!(
            "the shader has nothing of that name; its blocks are {}",
            names(&mut blocks.iter())
        ),
        (None, _) => {
            bail!("say in which block: {}", names(&mut members.iter().map(|found| found.0)))
        }
    }
}

/// Follows a path such as `.lights[2].colour`.
fn follow<'a>(mut layout: &'a Layout, mut path: &str) -> Option<(u64, &'a Layout)> {
    let mut start = 0u64;
    while !path.is_empty() {
        let (index, rest) = match &layout.parts {
            Parts::Struct(fields) => {
                let path = path.strip_prefix('.')?;
                let (name, rest) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
                (fields.iter().position(|field| field.name == name)? as u64, rest)
            }
            Parts::Array { len, .. } => {
                let (index, rest) = path.strip_prefix('[')?.split_once(']')?;
                (index.parse().ok().filter(|&index| index < len.unwrap_or(MAX_BYTES))?, rest)
            }
            Parts::Scalar(_) => return None,
        };
        let (offset, part) = layout.part(index)?;
        (start, layout, path) = (start.checked_add(offset)?, part, rest);
    }
    Some((start, layout))
}

fn grow(bytes: &mut Vec<u8>, len: u64) -> Result<()> {
    ensure!(len <= MAX_BYTES, "a buffer would be over the limit of {} MiB", MAX_BYTES >> 20);
    bytes.resize(bytes.len().max(len as usize), 0);
    Ok(())
}

fn copy(bytes: &mut Vec<u8>, start: u64, layout: &Layout, path: &Path) -> Result<()> {
    let file = input::read(path)?;
    // A host's struct may end in padding, so a file for a whole block may be longer than it.
    let is_last = layout.is_unsized() || start.saturating_add(layout.size) >= bytes.len() as u64;
    ensure!(
        is_last || file.len() as u64 <= layout.size,
        "it has {} bytes, and the file has {}",
        layout.size,
        file.len()
    );
    grow(bytes, start.saturating_add(file.len() as u64))?;
    bytes[start as usize..][..file.len()].copy_from_slice(&file);
    Ok(())
}

fn write(bytes: &mut Vec<u8>, start: u64, layout: &Layout, values: &str) -> Result<()> {
    let mut runs = Vec::new();
    for value in values.split(',') {
        let (value, times) = value.split_once('*').unwrap_or((value, "1"));
        let times: u32 = times.trim().parse().with_context(|| format!("`{times}` is no count"))?;
        runs.push((value.trim(), times as usize));
    }
    let count: u64 = runs.iter().map(|run| run.1 as u64).sum();
    // Each element of a run-time array takes at least one of the values.
    let elements = layout.tail().map_or(0, |(_, stride)| stride.saturating_mul(count));
    let end = start.saturating_add(layout.size).saturating_add(elements).min(MAX_BYTES);
    let (mut values, mut result) =
        (runs.into_iter().flat_map(|(value, times)| std::iter::repeat_n(value, times)), Ok(()));
    layout.scalars(start, end, &mut |offset, ty| {
        if let (Ok(()), Some(value)) = (&result, values.next()) {
            result = grow(bytes, offset + ty.size())
                .and_then(|()| number(value, ty))
                .map(|bits| ty.write(&mut bytes[offset as usize..], bits));
        }
    });
    result?;
    ensure!(values.next().is_none(), "it has no room for {count} numbers");
    Ok(())
}

fn number(text: &str, ty: Scalar) -> Result<u64> {
    ty.parse(text).with_context(|| format!("`{text}` is no value of type {ty}"))
}
