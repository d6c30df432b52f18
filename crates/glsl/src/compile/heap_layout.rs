//! Lays out what lies in a descriptor heap.
//!
//! The rules are those of `scalar`, and a descriptor is aligned to its size. Only the driver knows that
//! size, so offsets and strides are specialisation constants.

use lapidary_ir::grammar::{Decoration, Opcode};
use lapidary_ir::{Annotation, Op, Type, TypeKind};

use super::Compiler;
use super::constants::{Operand, Phase};
use super::types::{Contents, Layout, Packing, StructId, Ty};

pub const SCALAR: Layout = Layout { packing: Packing::Scalar, is_row_major: false };

#[derive(Clone, Copy)]
pub struct HeapType {
    pub ir: Type,
    size: Operand,
    align: Operand,
}

impl Compiler<'_, '_> {
    fn bytes(&mut self, count: u32) -> Operand {
        Operand::constant(self.b.module.int(count), Ty::UINT)
    }

    fn reckon(&mut self, op: Op, a: Operand, b: Operand) -> Operand {
        self.compute(Ty::UINT, &[a, b], |this| this.b.same(op, &[a.value, b.value]))
    }

    fn aligned(&mut self, offset: Operand, align: Operand) -> Operand {
        let one = self.bytes(1);
        let slack = self.reckon(Op::ISub, align, one);
        let past = self.reckon(Op::IAdd, offset, slack);
        let count = self.reckon(Op::UDiv, past, align);
        self.reckon(Op::IMul, count, align)
    }

    fn larger(&mut self, a: Operand, b: Operand) -> Operand {
        self.compute(Ty::UINT, &[a, b], |this| {
            let is_less = this.b.inst(Op::ULt, Type::BOOL, &[a.value, b.value]);
            this.b.inst(Op::Select, Type::I32, &[is_less, b.value, a.value])
        })
    }

    pub fn heap_type(&mut self, ty: Ty, layout: Layout) -> HeapType {
        if let Some(&known) = self.s.interface.heaps.types.get(&(ty, layout)) {
            return known;
        }
        let made = self.heap_type_of_size(ty, layout, None);
        self.s.interface.heaps.types.insert((ty, layout), made);
        made
    }

    /// The same, where the shader may have given the size of the descriptors.
    pub fn heap_type_of_size(
        &mut self,
        ty: Ty,
        layout: Layout,
        descriptor_size: Option<u32>,
    ) -> HeapType {
        let ir = match ty {
            _ if !self.s.types.contents(ty).contains(Contents::OPAQUE) => {
                let (ir, extent) = (self.laid_out(ty, Some(layout)), self.extent(ty, layout));
                return HeapType {
                    ir,
                    size: self.bytes(extent.size),
                    align: self.bytes(extent.align),
                };
            }
            Ty::Array(id) => {
                self.s.interface.heaps.has_arrays = true;
                let element = match (self.s.types.arrays[id].0, descriptor_size) {
                    (element, None) => self.heap_type(element, layout),
                    (element, size) => self.heap_type_of_size(element, layout, size),
                };
                return self.heap_array_type(ty, element);
            }
            Ty::Struct(id) => match self.s.interface.heaps.buffers.get(&id) {
                Some(buffer) => {
                    let class = self.b.module.literal(buffer.class.0);
                    let operands = self.b.module.list(&[class]);
                    self.b
                        .module
                        .intern_type(TypeKind::Opaque { opcode: Opcode::TypeBufferEXT, operands })
                }
                None => return self.heap_struct_type(id, layout),
            },
            _ => self.ir_type(ty),
        };
        let size = descriptor_size.map(|it| self.bytes(it.max(1))).unwrap_or_else(|| {
            let module = &mut *self.b.module;
            let operands = [module.literal(Opcode::ConstantSizeOfEXT.0), module.type_name(ir)];
            let size = module.add(Op::OpaquePure, Type::I32, &operands);
            module.globals.push(size);
            Operand { phase: Phase::Specialised, ..Operand::constant(size, Ty::UINT) }
        });
        HeapType { ir, size, align: size }
    }

    fn heap_array_type(&mut self, ty: Ty, element: HeapType) -> HeapType {
        let plain = self.ir_type(ty);
        let TypeKind::Array { len, .. } = self.b.module.types[plain] else {
            unreachable!("it is an array")
        };
        let module = &mut *self.b.module;
        let array = module.intern_type(TypeKind::Array { element: element.ir, len, stride: None });
        let operands = [
            module.type_name(array),
            module.literal(Decoration::ArrayStrideIdEXT.0),
            element.size.value,
        ];
        let operands = module.list(&operands);
        let ir = module.intern_type(TypeKind::Opaque { opcode: Opcode::DecorateId, operands });
        let size = len.map_or(element.size, |len| {
            let phase = if self.b.module[len].op.is_constant() {
                Phase::Constant
            } else {
                Phase::Specialised
            };
            self.reckon(
                Op::IMul,
                element.size,
                Operand { phase, ..Operand::constant(len, Ty::UINT) },
            )
        });
        HeapType { ir, size, ..element }
    }

    fn heap_struct_type(&mut self, id: StructId, layout: Layout) -> HeapType {
        let plain = self.laid_out(Ty::Struct(id), Some(layout));
        let mut def = self.b.module.types.struct_def(plain).expect("it is a struct").clone();
        let (mut next, mut align) = (self.bytes(0), self.bytes(1));
        for (index, member) in def.members.iter_mut().enumerate() {
            let field = &self.s.types.structs[id].fields[index];
            let (ty, offset, least) = (field.ty, field.offset, field.align);
            let layout = Layout {
                is_row_major: field.is_row_major.unwrap_or(layout.is_row_major),
                ..layout
            };
            let own = match self.s.interface.heaps.sizes.get(&(id, index)) {
                Some(&size) => self.heap_type_of_size(ty, layout, Some(size)),
                None => self.heap_type(ty, layout),
            };
            let mut start = match offset {
                Some(offset) => self.bytes(offset),
                None if index == 0 => next,
                None => self.aligned(next, own.align),
            };
            if let Some(least) = least.map(|it| self.bytes(it)) {
                start = self.aligned(start, least);
            }
            (member.ty, member.offset) = (own.ir, None);
            member.decorations.push(Annotation {
                kind: Decoration::OffsetIdEXT,
                operands: [start.value][..].into(),
            });
            (next, align) = (self.reckon(Op::IAdd, start, own.size), self.larger(align, own.align));
        }
        let ir = self.b.module.types.declare_struct();
        self.b.module.types.define_struct(ir, def);
        self.b.module.type_names[ir] = self.b.module.type_names[plain];
        HeapType { ir, size: self.aligned(next, align), align }
    }
}
