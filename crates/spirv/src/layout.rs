//! Refuses a block whose offsets and strides break Vulkan's rules.
//!
//! Those are in "Offset and Stride Assignment" of its specification. Where `spirv-val` reads them
//! otherwise, its reading holds here too, since that is what existing shaders have passed.

use lapidary_grammar::{Capability, Decoration, Opcode, StorageClass, instructions};
use rustc_hash::FxHashMap;

use crate::ReadError;
use crate::definitions::{Definitions, string};

/// The features of a Vulkan device that allow more layouts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct LayoutFeatures {
    /// A vector is aligned as its components are. Vulkan 1.1 and later always have this.
    pub relaxed: bool,
    /// A uniform buffer may be laid out as a storage buffer is.
    pub uniform_standard: bool,
    /// All in a buffer is aligned as its scalars are.
    pub scalar: bool,
    /// The same, for blocks in workgroup memory.
    pub workgroup_scalar: bool,
}

/// Types that nest deeper are past SPIR-V's limits, or in a circle. The reader refuses both.
const MAX_DEPTH: usize = 512;

/// Refuses a module, in the machine's byte order, with a block that Vulkan does not take with these
/// features. It passes over all other faults.
pub fn check_layouts(words: &[u32], features: LayoutFeatures) -> Result<(), ReadError> {
    let mut layouts = Layouts {
        words,
        is_relaxed: features.relaxed,
        definitions: Definitions::new(words),
        notes: FxHashMap::default(),
        extents: FxHashMap::default(),
    };
    for (offset, class, ty) in layouts.blocks() {
        let alignment = match class {
            StorageClass::Workgroup if features.workgroup_scalar => Alignment::Scalar,
            StorageClass::Workgroup => Alignment::Base,
            _ if features.scalar => Alignment::Scalar,
            StorageClass::Uniform
                if !features.uniform_standard && layouts.note(ty, None).is_block =>
            {
                Alignment::Extended
            }
            _ => Alignment::Base,
        };
        let fault = match layouts.extent(ty, Note::default(), alignment, 0) {
            Ok(Extent { straddlers: [Some(member), ..], .. }) => {
                format!("{} straddles a boundary of 16 bytes", layouts.describe(member))
            }
            Ok(_) => continue,
            Err(Stop::Fault(Some(member), cause)) => {
                format!("{} {cause}", layouts.describe(member))
            }
            Err(Stop::Fault(None, cause)) => format!("what a pointer points to {cause}"),
            Err(Stop::Unknown) => break,
        };
        let cause = format!("{fault}, in {class} memory under {}", alignment.rules());
        return Err(ReadError::Invalid { offset, cause });
    }
    Ok(())
}

/// Which of Vulkan's kinds of alignment a block must keep to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Alignment {
    Scalar,
    Base,
    Extended,
}

impl Alignment {
    fn rules(self) -> &'static str {
        match self {
            Self::Scalar => "scalar layout",
            Self::Base => "the rules of std430",
            Self::Extended => "the rules of std140",
        }
    }

    fn of_vector(self, lane: u64, lanes: u32) -> u64 {
        match self {
            Self::Scalar => lane,
            Self::Base | Self::Extended => lane * if lanes == 2 { 2 } else { 4 },
        }
    }

    /// That of an array, a struct or a matrix whose parts have at most this one.
    fn of_aggregate(self, parts: u64) -> u64 {
        if self == Self::Extended { parts.next_multiple_of(16) } else { parts }
    }
}

/// A struct's id, and the index of one of its members.
type Member = (u32, u32);

/// What the decorations of a type or a member say of its layout.
#[derive(Clone, Copy, Default)]
struct Note {
    offset: Option<u32>,
    /// Of an array, or of the matrices in a member.
    stride: Option<u32>,
    is_row_major: Option<bool>,
    is_block: bool,
    is_buffer_block: bool,
}

/// The room that a type takes.
#[derive(Clone, Copy)]
struct Extent {
    /// Up to its last byte, with no padding after that.
    size: u64,
    alignment: u64,
    /// For each start from 0 to 15, a vector in it that would then straddle improperly.
    straddlers: [Option<Member>; 16],
}

impl Extent {
    fn new(size: u64, alignment: u64) -> Self {
        Self { size, alignment, straddlers: [None; 16] }
    }

    fn include(&mut self, part: &Self, offset: u64) {
        for (start, straddler) in (0..).zip(&mut self.straddlers) {
            *straddler = straddler.or(part.straddlers[((start + offset) % 16) as usize]);
        }
    }
}

enum Stop {
    /// What is wrong, and the innermost member that it is wrong with.
    Fault(Option<Member>, String),
    /// The module is too broken to tell.
    Unknown,
}

/// Returns a fault unless a rule holds.
macro_rules! ensure {
    ($rule:expr, $($cause:tt)*) => {
        if !$rule {
            return Err(Stop::Fault(None, format!($($cause)*)));
        }
    };
}

struct Layouts<'a> {
    words: &'a [u32],
    is_relaxed: bool,
    definitions: Definitions<'a>,
    notes: FxHashMap<(u32, Option<u32>), Note>,
    /// Those of the structs that keep the rules.
    extents: FxHashMap<(u32, Alignment), Extent>,
}

impl Layouts<'_> {
    /// Reads the declarations, and gives each type that must be laid out: where it is used, in
    /// which memory, and its id.
    fn blocks(&mut self) -> Vec<(usize, StorageClass, u32)> {
        use Opcode as O;
        let (mut blocks, mut has_pointers) = (Vec::new(), false);
        for (offset, opcode, words) in instructions(self.words) {
            if has_pointers {
                blocks
                    .extend(self.pointed_to(opcode, words).map(|(class, ty)| (offset, class, ty)));
            }
            match (opcode, words) {
                (O::Function, _) if !has_pointers => break,
                // Offsets and strides may then be ids, whose values only a device knows.
                (O::Capability, &[it]) if it == Capability::DescriptorHeapEXT.0 => break,
                (O::Decorate, [id, decoration @ ..]) => self.decorate(*id, None, decoration),
                (O::MemberDecorate, [id, index, decoration @ ..]) => {
                    self.decorate(*id, Some(*index), decoration);
                }
                (O::GroupDecorate, [group, ids @ ..]) => {
                    ids.iter().for_each(|&id| self.join(*group, id, None));
                }
                (O::GroupMemberDecorate, [group, members @ ..]) => {
                    let members = members.as_chunks().0.iter();
                    members.for_each(|&[id, index]| self.join(*group, id, Some(index)));
                }
                (O::Constant, &[_, id, ..]) => self.definitions.define(id, offset),
                (O::Variable, &[ty, _, class, ..])
                    if let (O::TypePointer, &[_, _, pointee]) = self.definitions.get(ty) =>
                {
                    let block = self.block_in(StorageClass(class), pointee);
                    blocks.extend(block.map(|(class, ty)| (offset, class, ty)));
                }
                (O::TypePointer | O::TypeUntypedPointerKHR, &[id, class, ..]) => {
                    self.definitions.define(id, offset);
                    has_pointers |=
                        opcode != O::TypePointer || class == StorageClass::PhysicalStorageBuffer.0;
                }
                (_, &[id, ..]) if (O::TypeInt..=O::TypeStruct).contains(&opcode) => {
                    self.definitions.define(id, offset);
                }
                _ => {}
            }
        }
        blocks
    }

    /// The memory that an instruction's result points to, if no typed variable declares it.
    fn pointed_to(&self, opcode: Opcode, words: &[u32]) -> Option<(StorageClass, u32)> {
        use Opcode as O;
        let &ty = words.first().filter(|_| opcode.info().is_some_and(|info| info.has_type))?;
        match (self.definitions.get(ty), opcode, words) {
            ((O::TypePointer, &[_, class, pointee]), ..) => {
                let is_physical = class == StorageClass::PhysicalStorageBuffer.0;
                is_physical.then_some((StorageClass(class), pointee))
            }
            (
                (O::TypeUntypedPointerKHR, &[_, class]),
                O::UntypedAccessChainKHR | O::UntypedInBoundsAccessChainKHR,
                &[_, _, base, ..],
            ) => self.block_in(StorageClass(class), base),
            _ => None,
        }
    }

    /// The block that an object of this type is, or is an array of.
    fn block_in(&self, class: StorageClass, pointee: u32) -> Option<(StorageClass, u32)> {
        use StorageClass as S;
        let ty = match self.definitions.get(pointee) {
            (Opcode::TypeArray | Opcode::TypeRuntimeArray, &[_, element, ..]) => element,
            _ => pointee,
        };
        let note = self.note(ty, None);
        let is_laid_out = matches!(
            class,
            S::Uniform
                | S::StorageBuffer
                | S::PushConstant
                | S::Workgroup
                | S::PhysicalStorageBuffer
        );
        (is_laid_out && (note.is_block || note.is_buffer_block)).then_some((class, ty))
    }

    fn decorate(&mut self, id: u32, member: Option<u32>, decoration: &[u32]) {
        use Decoration as D;
        let (kind, word) = (decoration.first().map(|&it| D(it)), decoration.get(1).copied());
        let none = Note::default();
        let note = match kind {
            Some(D::Offset) => Note { offset: word, ..none },
            Some(D::ArrayStride | D::MatrixStride) => Note { stride: word, ..none },
            Some(D::RowMajor) => Note { is_row_major: Some(true), ..none },
            Some(D::ColMajor) => Note { is_row_major: Some(false), ..none },
            Some(D::Block) => Note { is_block: true, ..none },
            Some(D::BufferBlock) => Note { is_buffer_block: true, ..none },
            _ => return,
        };
        self.add(id, member, note);
    }

    fn join(&mut self, group: u32, id: u32, member: Option<u32>) {
        self.add(id, member, self.note(group, None));
    }

    fn add(&mut self, id: u32, member: Option<u32>, more: Note) {
        let note = self.notes.entry((id, member)).or_default();
        note.offset = note.offset.or(more.offset);
        note.stride = note.stride.or(more.stride);
        note.is_row_major = note.is_row_major.or(more.is_row_major);
        note.is_block |= more.is_block;
        note.is_buffer_block |= more.is_buffer_block;
    }

    fn note(&self, id: u32, member: Option<u32>) -> Note {
        self.notes.get(&(id, member)).copied().unwrap_or_default()
    }

    /// Checks a type and measures it. `member` is the note of the member that holds it.
    fn extent(
        &mut self,
        ty: u32,
        member: Note,
        rule: Alignment,
        depth: usize,
    ) -> Result<Extent, Stop> {
        match self.definitions.get(ty) {
            _ if depth > MAX_DEPTH => Err(Stop::Unknown),
            (Opcode::TypeVector, &[_, lane, lanes]) => {
                let lane = self.scalar_size(lane);
                Ok(Extent::new(lane * u64::from(lanes), rule.of_vector(lane, lanes)))
            }
            // Where no member holds a matrix, the one that it was taken from gives its layout.
            (Opcode::TypeMatrix, &[_, column, columns]) if member.offset.is_some() => {
                self.matrix(column, columns, member, rule)
            }
            (Opcode::TypeArray | Opcode::TypeRuntimeArray, &[_, element, ref len @ ..]) => {
                let element = self.extent(element, member, rule, depth + 1)?;
                // The least that specialisation or a binding can make it.
                let len = len.first().and_then(|&it| self.definitions.constant(it)).unwrap_or(1);
                array(&element, len.into(), self.note(ty, None).stride, rule)
            }
            (Opcode::TypeStruct, _) if let Some(&known) = self.extents.get(&(ty, rule)) => {
                Ok(known)
            }
            (Opcode::TypeStruct, [_, members @ ..]) => {
                let extent = self.structure(ty, members, rule, depth)?;
                self.extents.insert((ty, rule), extent);
                Ok(extent)
            }
            _ => Ok(Extent::new(self.scalar_size(ty), self.scalar_size(ty))),
        }
    }

    /// A type that is not known is taken to ask for as little as any can.
    fn scalar_size(&self, ty: u32) -> u64 {
        match self.definitions.get(ty) {
            (Opcode::TypeInt | Opcode::TypeFloat, &[_, bits @ (16 | 32 | 64), ..]) => {
                (bits / 8).into()
            }
            (Opcode::TypePointer, _) => 8,
            _ => 1,
        }
    }

    fn matrix(
        &self,
        column: u32,
        columns: u32,
        member: Note,
        rule: Alignment,
    ) -> Result<Extent, Stop> {
        let (Opcode::TypeVector, &[_, lane, rows]) = self.definitions.get(column) else {
            return Err(Stop::Unknown);
        };
        ensure!(member.stride.is_some(), "has a matrix with no MatrixStride");
        ensure!(member.is_row_major.is_some(), "has a matrix with no RowMajor or ColMajor");
        let is_row_major = member.is_row_major == Some(true);
        let (lanes, vectors) = if is_row_major { (columns, rows) } else { (rows, columns) };
        let lane = self.scalar_size(lane);
        let vector = Extent::new(lane * u64::from(lanes), rule.of_vector(lane, lanes));
        let mut extent = array(&vector, vectors.into(), member.stride, rule)?;
        // The last column takes a whole stride, though the last row does not.
        if !is_row_major {
            extent.size = u64::from(columns) * u64::from(member.stride.unwrap_or_default());
        }
        Ok(extent)
    }

    fn structure(
        &mut self,
        id: u32,
        types: &[u32],
        rule: Alignment,
        depth: usize,
    ) -> Result<Extent, Stop> {
        let mut members: Vec<_> =
            (0..).zip(types).map(|(index, &ty)| (self.note(id, Some(index)), index, ty)).collect();
        members.sort_by_key(|(note, ..)| note.offset);
        let mut whole = Extent::new(0, 1);
        // Where the next member may start.
        let mut free = 0;
        for (note, index, ty) in members {
            let blame = |stop| match stop {
                Stop::Fault(None, cause) => Stop::Fault(Some((id, index)), cause),
                inner => inner,
            };
            let part = self.member((id, index), ty, free, rule, depth).map_err(blame)?;
            let offset = note.offset.unwrap_or_default().into();
            whole.include(&part, offset);
            whole.size = part.size.saturating_add(offset);
            whole.alignment = whole.alignment.max(part.alignment);
            let is_padded = rule != Alignment::Scalar
                && matches!(self.definitions.get(ty).0, Opcode::TypeArray | Opcode::TypeStruct);
            let unit = if is_padded { part.alignment } else { 1 };
            free = whole.size.checked_next_multiple_of(unit).ok_or(Stop::Unknown)?;
        }
        Ok(Extent { alignment: rule.of_aggregate(whole.alignment), ..whole })
    }

    /// Checks a member that must not start before `free`, and measures it.
    fn member(
        &mut self,
        member: Member,
        ty: u32,
        free: u64,
        rule: Alignment,
        depth: usize,
    ) -> Result<Extent, Stop> {
        let note = self.note(member.0, Some(member.1));
        ensure!(note.offset.is_some(), "has no Offset");
        let offset = u64::from(note.offset.unwrap_or_default());
        let mut extent = self.extent(ty, note, rule, depth + 1)?;
        if let (Opcode::TypeVector, &[_, lane, _]) = self.definitions.get(ty)
            && self.is_relaxed
            && rule != Alignment::Scalar
        {
            extent.alignment = self.scalar_size(lane);
            for (start, straddler) in (0..).zip(&mut extent.straddlers) {
                *straddler = (start > 0 && start + extent.size > 16).then_some(member);
            }
        }
        let alignment = extent.alignment;
        ensure!(
            offset.is_multiple_of(alignment),
            "is at offset {offset}, which is no multiple of {alignment}"
        );
        ensure!(offset >= free, "is at offset {offset}, but the member before takes up to {free}");
        Ok(extent)
    }

    /// What a message calls a member.
    fn describe(&self, (id, index): Member) -> String {
        let name = |wanted, target: &[u32]| {
            let mut names = instructions(self.words).filter(|it| it.1 == wanted);
            let name = names.find_map(|(.., words)| words.strip_prefix(target)).map(string);
            name.filter(|name| !name.is_empty()).map(|name| format!("`{name}`"))
        };
        format!(
            "member {} of {}",
            name(Opcode::MemberName, &[id, index]).unwrap_or(index.to_string()),
            name(Opcode::Name, &[id]).unwrap_or(format!("%{id}"))
        )
    }
}

/// Checks an array, or a matrix as an array of vectors, and measures it.
fn array(element: &Extent, len: u64, stride: Option<u32>, rule: Alignment) -> Result<Extent, Stop> {
    ensure!(stride.is_some(), "has an array with no ArrayStride");
    let stride = u64::from(stride.unwrap_or_default());
    let (size, alignment) = (element.size, rule.of_aggregate(element.alignment));
    ensure!(
        stride.is_multiple_of(alignment),
        "has a stride of {stride}, which is no multiple of {alignment}"
    );
    ensure!(stride >= size, "has a stride of {stride}, for elements of {size} bytes");
    let mut whole = Extent::new((stride * len.saturating_sub(1)).saturating_add(size), alignment);
    if element.straddlers.iter().any(Option::is_some) {
        (0..len.min(16)).for_each(|index| whole.include(element, index * stride));
    }
    Ok(whole)
}
