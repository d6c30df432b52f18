//! Finds the blocks of a module, and what its decorations say of their layout.

use lapidary_grammar::{Decoration, Opcode, StorageClass, instructions};

use super::Layouts;

/// What the decorations of a type or a member say of its layout.
#[derive(Clone, Copy, Default)]
pub struct Decorations {
    pub offset: Option<u32>,
    /// Of an array, or of the matrices in a member.
    pub stride: Option<u32>,
    pub is_row_major: Option<bool>,
    pub is_block: bool,
    pub is_buffer_block: bool,
    /// Whether an id gives the offset or the stride, as it may in a descriptor heap.
    pub is_open: bool,
}

impl Layouts<'_> {
    /// Reads the declarations, and gives each type that must be laid out: where it is used, in
    /// which memory, and its id.
    pub(super) fn blocks(&mut self) -> Vec<(usize, StorageClass, u32)> {
        use Opcode as O;
        let (mut blocks, mut has_pointers) = (Vec::new(), false);
        for (offset, opcode, words) in instructions(self.words) {
            if has_pointers {
                blocks
                    .extend(self.pointed_to(opcode, words).map(|(class, ty)| (offset, class, ty)));
            }
            match (opcode, words) {
                (O::Function, _) if !has_pointers => break,
                (O::Decorate | O::DecorateId, [id, decoration @ ..]) => {
                    self.decorate(*id, None, decoration)
                }
                (O::MemberDecorate | O::MemberDecorateIdEXT, [id, index, decoration @ ..]) => {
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
        let none = Decorations::default();
        let note = match kind {
            Some(D::Offset) => Decorations { offset: word, ..none },
            Some(D::ArrayStride | D::MatrixStride) => Decorations { stride: word, ..none },
            Some(D::RowMajor) => Decorations { is_row_major: Some(true), ..none },
            Some(D::ColMajor) => Decorations { is_row_major: Some(false), ..none },
            Some(D::Block) => Decorations { is_block: true, ..none },
            Some(D::BufferBlock) => Decorations { is_buffer_block: true, ..none },
            Some(D::OffsetIdEXT | D::ArrayStrideIdEXT) => Decorations { is_open: true, ..none },
            _ => return,
        };
        self.add(id, member, note);
    }

    fn join(&mut self, group: u32, id: u32, member: Option<u32>) {
        self.add(id, member, self.note(group, None));
    }

    fn add(&mut self, id: u32, member: Option<u32>, more: Decorations) {
        let note = self.notes.entry((id, member)).or_default();
        note.offset = note.offset.or(more.offset);
        note.stride = note.stride.or(more.stride);
        note.is_row_major = note.is_row_major.or(more.is_row_major);
        note.is_open |= more.is_open;
        note.is_block |= more.is_block;
        note.is_buffer_block |= more.is_buffer_block;
    }

    pub(super) fn note(&self, id: u32, member: Option<u32>) -> Decorations {
        self.notes.get(&(id, member)).copied().unwrap_or_default()
    }
}
