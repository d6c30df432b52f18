//! Values for constants and uniforms, and the module that waits for them.

use std::ffi::{c_char, c_void};

use lapidary::{Options, Prepared, Values};
use lapidary_ffi::items;

use crate::options::{Field, list};

/// An optimised module that waits for values. Any number of threads may specialise it at once.
pub struct LapidaryPrepared(pub(crate) Prepared);

/// Frees a prepared module. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn lapidary_prepared_destroy(prepared: Option<Box<LapidaryPrepared>>) {
    drop(prepared);
}

/// It has the layout of `VkSpecializationMapEntry`.
#[repr(C)]
pub struct LapidarySpecializationEntry {
    /// The constant's id. One that the module lacks is ignored.
    pub id: u32,
    /// Where its value starts in the data.
    pub offset: u32,
    /// The bytes of its type, or 4 for a boolean.
    pub size: usize,
}

/// It has the layout of `VkSpecializationInfo`, so a pointer to one may be cast.
#[repr(C)]
pub struct LapidarySpecializationInfo {
    pub entry_count: u32,
    pub entries: *const LapidarySpecializationEntry,
    pub data_size: usize,
    pub data: *const c_void,
}

/// What to fix. All else stays open. A list ends with a null pointer, and may be null itself.
#[repr(C)]
pub struct LapidaryValues {
    /// Specialisation constants, as Vulkan takes them.
    pub specialization: *const LapidarySpecializationInfo,
    /// A list of more, each "ID=VALUE" or "NAME=VALUE". One that the module lacks is an error.
    pub constants: *const *const c_char,
    /// A list of members of uniform or push-constant blocks, each "BLOCK.member=VALUE".
    pub uniforms: *const *const c_char,
    /// The size of a workgroup, whether constants give it or numbers. A side of 0 is kept.
    pub workgroup_size: [u32; 3],
}

impl LapidaryValues {
    pub(crate) unsafe fn add_to(&self, options: &mut Options) -> Result<(), String> {
        let pairs = |items: Vec<&str>| {
            let owned = |(key, value): (&str, &str)| (key.into(), value.into());
            items.into_iter().map(|it| pair(it).map(owned)).collect::<Result<_, _>>()
        };
        // SAFETY: the caller's contract.
        unsafe {
            if let Some(info) = self.specialization.as_ref() {
                options.spec_data = info.read().field("specialization")?;
            }
            options.spec = list(self.constants).and_then(pairs).field("constants")?;
            options.uniforms = list(self.uniforms).and_then(pairs).field("uniforms")?;
        }
        options.workgroup_size = Some(self.workgroup_size).filter(|&it| it != [0; 3]);
        Ok(())
    }

    pub(crate) unsafe fn read(&self) -> Result<Values, String> {
        let mut given = Options::default();
        // SAFETY: the caller's contract.
        unsafe { self.add_to(&mut given) }?;
        let values =
            given.workgroup_size.into_iter().fold(Values::default(), Values::workgroup_size);
        let values = given.spec_data.iter().fold(values, |all, it| all.spec_data(it.0, &it.1));
        let values = given.spec.iter().fold(values, |all, it| all.spec(&it.0, &it.1));
        Ok(given.uniforms.iter().fold(values, |all, it| all.uniform(&it.0, &it.1)))
    }
}

impl LapidarySpecializationInfo {
    unsafe fn read(&self) -> Result<Vec<(u32, Vec<u8>)>, String> {
        // SAFETY: the caller's contract.
        let (entries, data) = unsafe {
            let entries = items(self.entries, self.entry_count as usize)?;
            (entries, items(self.data.cast::<u8>(), self.data_size)?)
        };
        let value = |&LapidarySpecializationEntry { id, offset, size }: &_| {
            let bytes = data.get(offset as usize..).and_then(|rest| rest.get(..size));
            Ok((id, bytes.ok_or_else(|| format!("constant {id} lies outside the data"))?.into()))
        };
        entries.iter().map(value).collect()
    }
}

pub fn pair(item: &str) -> Result<(&str, &str), String> {
    item.split_once('=').ok_or_else(|| format!("expected KEY=VALUE, not `{item}`"))
}
