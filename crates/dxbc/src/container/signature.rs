//! Signatures, by which the runtime links a stage to its neighbours.

use std::ffi::CStr;

use super::{bytes_of, put_string};
use crate::Fault;
use crate::machine::SystemValue;

const ELEMENT_WORDS: usize = 6;

/// What the lanes of an element hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// Unsigned integers.
    Uint = 1,
    /// Signed integers.
    Sint = 2,
    /// Floats.
    Float = 3,
}

/// One input or output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// Such as `TEXCOORD`.
    pub semantic: String,
    /// The number after that.
    pub index: u32,
    /// What the pipeline makes of it. A pixel shader's outputs have none: their names say it.
    pub system_value: Option<SystemValue>,
    /// What its lanes hold.
    pub component: Component,
    /// Its `v` or `o`, or [`Self::NO_REGISTER`].
    pub register: u32,
    /// Its lanes.
    pub mask: u8,
    /// Of an input, the lanes that are read. Of an output, those that are never written.
    pub usage: u8,
}

impl Element {
    /// The register of an element that has a file to itself, as depth has.
    pub const NO_REGISTER: u32 = u32::MAX;
}

pub(super) fn encode(elements: &[Element]) -> Vec<u32> {
    let mut chunk = vec![elements.len() as u32, 8];
    chunk.resize(2 + ELEMENT_WORDS * elements.len(), 0);
    for (position, it) in elements.iter().enumerate() {
        let name = match elements[..position].iter().position(|first| first.semantic == it.semantic)
        {
            Some(first) => chunk[2 + ELEMENT_WORDS * first],
            None => put_string(&mut chunk, &it.semantic),
        };
        let masks = u32::from(it.mask) | u32::from(it.usage) << 8;
        let system_value = it.system_value.map_or(0, |it| it as u32);
        let record = [name, it.index, system_value, it.component as u32, it.register, masks];
        chunk[2 + ELEMENT_WORDS * position..][..ELEMENT_WORDS].copy_from_slice(&record);
    }
    chunk
}

pub(super) fn decode(chunk: &[u32]) -> Result<Vec<Element>, Fault> {
    let bytes = bytes_of(chunk);
    let element = |&[name, index, system_value, component, register, masks]: &[u32;
                        ELEMENT_WORDS]| {
        let semantic = CStr::from_bytes_until_nul(bytes.get(name as usize..)?).ok()?;
        let components = [Component::Uint, Component::Sint, Component::Float];
        Some(Element {
            semantic: semantic.to_str().ok()?.into(),
            index,
            system_value: SystemValue::from_number(system_value),
            component: components.into_iter().find(|&it| it as u32 == component)?,
            register,
            mask: masks as u8,
            usage: (masks >> 8) as u8,
        })
    };
    let records = match chunk {
        [count, 8, rest @ ..] => rest.as_chunks().0.get(..*count as usize),
        _ => None,
    };
    let elements = records.and_then(|records| records.iter().map(element).collect());
    Ok(elements.ok_or("a signature is damaged")?)
}
