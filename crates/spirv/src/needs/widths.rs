//! The needs of numbers of 8 and 16 bits, which a module may be allowed to store but not to compute with.

use lapidary_grammar::{Capability as C, Opcode, StorageClass};
use lapidary_ir::Holds;

use super::Checked::{self, Always, Never};
use super::{Cause, Facts, Need, Scan, Want};

pub const AMD_INT16: &str = "SPV_AMD_gpu_shader_int16";
pub const AMD_HALF: &str = "SPV_AMD_gpu_shader_half_float";
const AMD_HALF_FETCH: &str = "SPV_AMD_gpu_shader_half_float_fetch";

/// The capabilities to store 16 bits in memory that the host or another stage sees.
pub const STORES_16: &[C] = &[
    C::StorageBuffer16BitAccess,
    C::UniformAndStorageBuffer16BitAccess,
    C::StoragePushConstant16,
    C::StorageInputOutput16,
];

/// A width that a module may only store, or also compute with.
pub struct Narrow {
    fact: Facts,
    pub holds: Holds,
    name: &'static str,
    /// The capability to compute with it, and then those that allow only the type.
    pub capabilities: &'static [C],
    /// Extensions that allowed the type before those capabilities did.
    extensions: &'static [&'static str],
    pub storage: &'static Storage,
}

/// The capabilities to keep numbers of a width in each kind of memory.
pub struct Storage {
    pub buffer: C,
    /// For a storage buffer of the `Uniform` class.
    buffer_block: C,
    uniform: C,
    push_constant: C,
    interface: Option<C>,
    pub shared_block: C,
}

impl Storage {
    /// The one for a variable of this class, if the host or another stage sees that.
    pub fn capability(&self, class: StorageClass, is_buffer_block: bool) -> Option<&C> {
        use StorageClass as S;
        match class {
            S::Uniform if is_buffer_block => Some(&self.buffer_block),
            S::Uniform => Some(&self.uniform),
            S::StorageBuffer | S::ShaderRecordBufferKHR => Some(&self.buffer),
            S::PushConstant => Some(&self.push_constant),
            S::Input | S::Output => self.interface.as_ref(),
            _ => None,
        }
    }
}

static STORAGE_8: Storage = Storage {
    buffer: C::StorageBuffer8BitAccess,
    buffer_block: C::UniformAndStorageBuffer8BitAccess,
    uniform: C::UniformAndStorageBuffer8BitAccess,
    push_constant: C::StoragePushConstant8,
    interface: None,
    shared_block: C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
};

static STORAGE_16: Storage = Storage {
    buffer: C::StorageBuffer16BitAccess,
    buffer_block: C::StorageBuffer16BitAccess,
    uniform: C::UniformAndStorageBuffer16BitAccess,
    push_constant: C::StoragePushConstant16,
    interface: Some(C::StorageInputOutput16),
    shared_block: C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
};

#[rustfmt::skip]
pub static NARROW: [Narrow; 3] = [
    Narrow {
        fact: Facts::INT8, holds: Holds::INT8, name: "an integer of 8 bits",
        extensions: &[], storage: &STORAGE_8,
        capabilities: &[
            C::Int8, C::StorageBuffer8BitAccess, C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ],
    },
    Narrow {
        fact: Facts::INT16, holds: Holds::INT16, name: "an integer of 16 bits",
        extensions: &[AMD_INT16], storage: &STORAGE_16,
        capabilities: &[
            C::Int16, C::StorageBuffer16BitAccess, C::StoragePushConstant16, C::StorageInputOutput16,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
    },
    Narrow {
        fact: Facts::FLOAT16, holds: Holds::FLOAT16, name: "a float of 16 bits",
        extensions: &[AMD_HALF, AMD_HALF_FETCH], storage: &STORAGE_16,
        capabilities: &[
            C::Float16, C::Float16Buffer, C::StorageBuffer16BitAccess, C::StoragePushConstant16,
            C::StorageInputOutput16, C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
    },
];

impl<F: FnMut(usize, Need)> Scan<'_, F> {
    pub(super) fn narrow_type(&mut self, id: u32, width: Facts) {
        let Some(narrow) = NARROW.iter().find(|it| it.fact == width) else { return };
        self.facts.set(id, narrow.fact);
        self.only_stores |= !self.declared.has(narrow.capabilities[0]);
        let checked = self.is_width_checked(narrow);
        self.need(Cause::Other(narrow.name), Want::AnyOf(narrow.capabilities), checked);
        self.must(narrow.name, &narrow.capabilities[..1], Never);
    }

    fn is_width_checked(&self, narrow: &Narrow) -> Checked {
        if self.declared.meets(Want::Extension(narrow.extensions)) { Never } else { Always }
    }

    pub(super) fn inherit(&mut self, id: u32, parts: &[u32]) {
        let of_parts: Facts = parts.iter().map(|&part| self.facts.get(part)).collect();
        self.facts.set(id, self.facts.get(id) | (of_parts - Facts::BLOCK));
    }

    /// Gives whether an instruction with this opcode may compute with a width that is only stored.
    pub(super) fn computation(&mut self, opcode: Opcode, words: &[u32]) -> bool {
        let may = self.only_stores && computes(opcode);
        if let (true, &[ty, _, ref operands @ ..]) = (may, words) {
            self.computed(self.facts.get(ty));
            // A conversion or a comparison takes another type than it gives.
            if let (true, &[first, ..]) =
                ((Opcode::ConvertFToU..=Opcode::Not).contains(&opcode), operands)
            {
                self.computed_from(first);
            }
        }
        may
    }

    pub(super) fn computed_from(&mut self, operand: u32) {
        if self.only_stores
            && let Some(&ty) = self.definitions.get(operand).1.first()
        {
            self.computed(self.facts.get(ty));
        }
    }

    /// A shader that may only store a width must not compute with it.
    fn computed(&mut self, facts: Facts) {
        for narrow in NARROW.iter().filter(|it| facts.contains(it.fact)) {
            let checked =
                if self.declared.has(C::Shader) { self.is_width_checked(narrow) } else { Never };
            self.must("a value of 8 or 16 bits", &narrow.capabilities[..1], checked);
        }
    }

    /// Physical memory has no variables.
    pub(super) fn pointer(&mut self, class: StorageClass, pointee: u32) {
        let sixteen = Facts::INT16 | Facts::FLOAT16 | Facts::OTHER16;
        if class == StorageClass::PhysicalStorageBuffer
            && self.facts.get(pointee).intersects(sixteen)
        {
            self.must("16 bits in a buffer", &[C::StorageBuffer16BitAccess], Never);
        }
    }

    /// A variable that holds these widths.
    pub(super) fn stored(&mut self, class: StorageClass, facts: Facts) {
        use StorageClass as S;
        if matches!(class, S::Function | S::Private) {
            return self.computed(facts);
        }
        let stores = |scan: &mut Self, storage: &'static Storage, checked| {
            if let Some(capability) = storage.capability(class, facts.contains(Facts::BUFFER_BLOCK))
            {
                scan.must("a variable of 8 or 16 bits", std::slice::from_ref(capability), checked);
            }
        };
        for narrow in NARROW.iter().filter(|it| facts.contains(it.fact)) {
            // `spirv-val` asks no more of a module that may compute with the width.
            let computes = self.declared.has(narrow.capabilities[0]);
            stores(
                self,
                narrow.storage,
                if computes { Never } else { self.is_width_checked(narrow) },
            );
        }
        if facts.contains(Facts::OTHER16) {
            stores(self, &STORAGE_16, Never);
        }
    }
}

/// Whether an instruction makes a value other than by loading, copying or changing a width.
fn computes(opcode: Opcode) -> bool {
    use Opcode as O;
    [
        O::Constant..=O::SpecConstantOp,
        O::VectorExtractDynamic..=O::CompositeInsert,
        O::ConvertFToU..=O::ConvertUToF,
        O::Bitcast..=O::Not,
        O::GroupNonUniformBroadcast..=O::GroupNonUniformQuadSwap,
    ]
    .iter()
    .any(|range| range.contains(&opcode))
}
