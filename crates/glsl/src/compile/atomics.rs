//! The atomic functions, on memory and on images.

use lapidary_ir::grammar::{ImageFormat, Scope, StorageClass};
use lapidary_ir::{Op, Type, Value, Values};

use super::built_in_functions::operation;
use super::calls::Argument;
use super::constants::Operand;
use super::qualifiers::{Access, Precision};
use super::types::{ImageKind, Scalar, Ty};
use super::{Compiler, Result, fail};
use crate::ast::Name;

impl Compiler<'_, '_> {
    pub fn atomic(
        &mut self,
        ops: &str,
        memory: &Argument,
        more: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        use StorageClass as S;
        let (pointer, place) = self.address_of(memory)?;
        let storage = place.storage;
        let is_shared = matches!(
            storage.class,
            S::Uniform
                | S::StorageBuffer
                | S::PhysicalStorageBuffer
                | S::Workgroup
                | S::TaskPayloadWorkgroupEXT
        );
        match storage.ty.as_scalar().filter(|_| {
            is_shared && (ops == "atomic_load" || !storage.access.contains(Access::READ_ONLY))
        }) {
            Some(scalar) => self.finish_atomic(ops, pointer, scalar, more, name),
            None => fail(
                memory.location,
                "an atomic works on a scalar that can be written, in a buffer or in shared memory",
            ),
        }
    }

    pub fn image_atomic(
        &mut self,
        ops: &str,
        image: &Argument,
        more: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        use ImageFormat as F;
        let (Ty::Image(ty), [coordinate, more @ ..]) = (image.term.ty(), more) else {
            return self.wrong_arguments(name);
        };
        if ty.kind != ImageKind::Storage
            || !matches!(ty.format, F::R32i | F::R32ui | F::R32f | F::R64i | F::R64ui)
        {
            return fail(
                image.location,
                "an atomic works on an image whose format has one channel of 32 or 64 bits",
            );
        }
        let pointer = self.address_of(image)?.0;
        let coordinate = self
            .read_as(coordinate, Ty::vector(Scalar::INT, super::textures::texel_axes(ty)))?
            .value;
        let (sample, more) = match more {
            [sample, more @ ..] if ty.is_multisampled => {
                (self.read_as(sample, Ty::INT)?.value, more)
            }
            _ => (self.b.module.int(0), more),
        };
        let texel = self.ir_type(Ty::vector(ty.texel, 1));
        let texel = self.b.module.types.pointer(StorageClass::Image, texel);
        let texel = self.b.inst(Op::TexelPointer, texel, &[pointer, coordinate, sample]);
        self.b.module.stand_for(pointer, texel);
        self.finish_atomic(ops, texel, ty.texel, more, name)
    }

    /// `arguments` are the data, and then perhaps a scope and one or two pairs of semantics.
    fn finish_atomic(
        &mut self,
        ops: &str,
        pointer: Value,
        scalar: Scalar,
        arguments: &[Argument],
        name: Name,
    ) -> Result<Operand> {
        let Some(op) = operation(ops, scalar) else { return self.wrong_arguments(name) };
        let takes_floats = matches!(
            op,
            Op::AtomicLoad
                | Op::AtomicStore
                | Op::AtomicExchange
                | Op::AtomicFAdd
                | Op::AtomicFMin
                | Op::AtomicFMax
        );
        let condition = match scalar {
            Scalar::INT | Scalar::UINT => "",
            Scalar::Int(64) | Scalar::Uint(64) => "EXT_shader_atomic_int64 EXT_shader_image_int64",
            Scalar::FLOAT
                if op == Op::AtomicExchange && self.b.module[pointer].op == Op::TexelPointer =>
            {
                ""
            }
            Scalar::Float(_) if takes_floats => "EXT_shader_atomic_float EXT_shader_atomic_float2",
            _ => return self.wrong_arguments(name),
        };
        self.require(condition, name.location, "an atomic on this type")?;
        let (data, pairs) = match op {
            Op::AtomicLoad => (0, 1),
            Op::AtomicCompareExchange => (2, 2),
            _ => (1, 1),
        };
        let (ty, mut values) = (Ty::vector(scalar, 1), Values::from_slice(&[pointer]));
        match arguments.split_at_checked(data) {
            Some((_, [])) if !matches!(op, Op::AtomicLoad | Op::AtomicStore) => {
                let scope =
                    if self.has_vulkan_memory_model() { Scope::QueueFamily } else { Scope::Device };
                values.extend([scope.0, 0, 0][..=pairs].iter().map(|&it| self.b.module.int(it)));
            }
            Some((_, rest)) if rest.len() == 1 + 2 * pairs => {
                self.require(
                    "KHR_memory_scope_semantics",
                    name.location,
                    "an atomic with a scope",
                )?;
                let rest = rest.iter().map(|it| {
                    self.read_as(it, Ty::INT)
                        .and_then(|read| self.constant_argument(read, it.location).map(|_| read))
                });
                let rest = rest.collect::<Result<Vec<_>>>()?;
                values.push(rest[0].value);
                values.extend(rest[1..].chunks(2).map(|pair| self.semantics(pair[0], pair[1])));
            }
            _ => return self.wrong_arguments(name),
        }
        // GLSL gives the comparator first, and SPIR-V last.
        for argument in arguments[..data].iter().rev() {
            values.push(self.read_as(argument, ty)?.value);
        }
        let (result, ir) =
            if op == Op::AtomicStore { (Ty::Void, Type::VOID) } else { (ty, self.ir_type(ty)) };
        Ok(Operand::runtime(self.b.inst(op, ir, &values), result, Precision::High))
    }
}
