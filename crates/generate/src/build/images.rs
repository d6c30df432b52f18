//! Storage images, of which each invocation has a column of two texels.

use lapidary_interp::{self as interp, Channels, Inputs};
use lapidary_ir::grammar::{Dim, ImageFormat, Scope, StorageClass};
use lapidary_ir::{Image, ImageDepth, ImageUsage, Op, Tex, TexOperand, Type, TypeKind, Value};

use super::declare::descriptor;
use super::{Generator, Item};

const BINDING: u32 = 5;
const ROWS: u32 = 2;

impl Generator<'_> {
    /// One image, perhaps under two names. Most of the formats lose something of what is written.
    pub(super) fn declare_image(&mut self, inputs: &mut Inputs) {
        use ImageFormat as F;
        let (float, signed) = (self.floats(1), self.module.types.signed(Type::I32));
        let (format, texel) = self.dice.pick(&[
            (F::R32ui, Type::I32),
            (F::R32i, signed),
            (F::Rgba32ui, Type::I32),
            (F::Rgba32i, signed),
            (F::R32f, float),
            (F::Rgba32f, float),
            (F::Rgba16f, float),
            (F::Rgba8, float),
        ]);
        let (dim, arrayed) =
            self.dice.pick(&[(Dim::Dim2D, false), (Dim::Dim2D, true), (Dim::Dim3D, false)]);
        let image = Image {
            texel,
            dim,
            depth: ImageDepth::Colour,
            arrayed,
            multisampled: false,
            usage: ImageUsage::Storage,
            format,
        };
        let ty = self.module.types.intern(TypeKind::Image(image));
        for _ in 0..=self.dice.below(2) {
            let variable = self.variable("image", StorageClass::UniformConstant, ty, &[]);
            self.bind(variable, BINDING);
            self.offer(Item::Image(variable));
        }
        let columns = self.invocations();
        let (extent, layers) = match (dim, arrayed) {
            (Dim::Dim3D, _) => ([columns, 1, ROWS], 1),
            (_, true) => ([columns, 1, 1], ROWS),
            _ => ([columns, ROWS, 1], 1),
        };
        let size = Channels::of(format).map_or(0, |it| it.size()) as u32 * columns * ROWS;
        // Bytes this small make tame floats of any width.
        let texels = (0..size).map(|_| 0x38 + self.dice.below(10) as u8).collect::<Vec<_>>().into();
        let image = interp::Image { format, extent, layers, levels: 1, samples: 1, texels };
        inputs.images.insert(descriptor(BINDING), image);
    }

    pub(super) fn image(&mut self) -> Option<Value> {
        self.choose(|_, item| match item {
            Item::Image(pointer) => Some(pointer),
            _ => None,
        })
    }

    /// A few reads, writes and atomics, with other statements between them.
    pub(super) fn image_accesses(&mut self) {
        self.parts(5, |this| {
            let pointer = this.image()?;
            this.image_access(pointer);
            this.perhaps(15, |this| this.statements(1))
        });
    }

    fn image_access(&mut self, pointer: Value) {
        let handle = self.builder().load(pointer);
        let image = self.module.types.image(self.module[handle].ty).expect("it is an image");
        let row = self.perhaps(25, |this| this.index_of(Type::I32, ROWS));
        let (row, zero) =
            (row.unwrap_or(self.module.int(self.dice.below(ROWS))), self.module.int(0));
        let mut lanes = vec![self.invocation(), row];
        if image.arrayed || image.dim == Dim::Dim3D {
            lanes.insert(1, zero);
        }
        let ty = self.module.types.vector(Type::I32, lanes.len() as u8);
        let mut tex = Tex::new(handle, self.inst(Op::Construct, ty, &lanes));
        let texel = self.module.types.vector(image.texel, 4);
        let has_atomics = matches!(image.format, ImageFormat::R32ui | ImageFormat::R32i);
        let seen = match self.dice.below(10) {
            0..2 if has_atomics && !self.style.fragment => {
                let ty = self.module.types.pointer(StorageClass::Image, image.texel);
                let pointer = self.inst(Op::TexelPointer, ty, &[pointer, tex.coordinate, zero]);
                let operands =
                    [pointer, self.module.int(Scope::Device.0), zero, self.value(Type::I32)];
                Some(self.inst(Op::AtomicIAdd, Type::I32, &operands))
            }
            0..6 => Some(self.builder().texture(Op::ImageRead, texel, &tex)),
            _ => {
                tex[TexOperand::Texel] = Some(self.value(texel));
                self.builder().texture(Op::ImageWrite, Type::VOID, &tex);
                None
            }
        };
        self.perhaps_observe(seen);
    }
}
