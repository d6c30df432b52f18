//! Types as GLSL spells them, for messages and reflection.

use lapidary_grammar::Dim;

use crate::{Class, Image, ImageDepth, Module, Type, TypeKind};

impl Module {
    /// The name of a type, such as `ivec3`, `mat4x3[2]` or `sampler2DArray`.
    pub fn glsl_name(&self, ty: Type) -> String {
        let (mut ty, mut lengths) = (ty, String::new());
        while let TypeKind::Array { element, .. } = self.types[ty] {
            lengths += &self.member_count(ty).map_or("[]".into(), |len| format!("[{len}]"));
            ty = element;
        }
        let name = match self.types[ty] {
            TypeKind::Void => "void".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Int { bits: 32, signed } => if signed { "int" } else { "uint" }.into(),
            TypeKind::Int { bits, signed } => {
                format!("{}int{bits}_t", if signed { "" } else { "u" })
            }
            TypeKind::Float { bits: 32 } => "float".into(),
            TypeKind::Float { bits: 64 } => "double".into(),
            TypeKind::Float { bits } => format!("float{bits}_t"),
            TypeKind::Vector { lane, len } => format!("{}vec{len}", self.prefix(lane)),
            TypeKind::Matrix { column, len } => match self.types.shape(column).lanes {
                rows if rows == len => format!("{}mat{len}", self.prefix(column)),
                rows => format!("{}mat{len}x{rows}", self.prefix(column)),
            },
            TypeKind::Struct(_) => {
                let name = self.type_names[ty].and_then(|name| self.bytes(name));
                name.map_or("struct".into(), |name| String::from_utf8_lossy(name).into())
            }
            TypeKind::Pointer { .. } => "pointer".into(),
            TypeKind::Sampler => "sampler".into(),
            TypeKind::Image(image) => {
                self.image_name(image, if image.is_storage() { "image" } else { "texture" })
            }
            TypeKind::SampledImage(_) => {
                self.types.image(ty).map_or(String::new(), |it| self.image_name(it, "sampler"))
            }
            TypeKind::Opaque { opcode, .. } => {
                opcode.name().unwrap_or("opaque").trim_start_matches("Type").into()
            }
            TypeKind::Array { .. } => unreachable!("the loop took them off"),
        };
        name + &lengths
    }

    fn prefix(&self, ty: Type) -> String {
        let (shape, sign) =
            (self.types.shape(ty), if self.types.is_signed(ty) { "i" } else { "u" });
        match (shape.class, shape.bits) {
            (Class::Bool, _) => "b".into(),
            (Class::Int, 32) => sign.into(),
            (Class::Int, bits) => format!("{sign}{bits}"),
            (Class::Float, 64) => "d".into(),
            (Class::Float, 16) => "f16".into(),
            _ => String::new(),
        }
    }

    fn image_name(&self, image: Image, kind: &str) -> String {
        let (kind, dim) = match image.dim {
            Dim::SubpassData => ("subpassInput", ""),
            Dim::Rect => (kind, "2DRect"),
            dim => (kind, dim.name().unwrap_or_default()),
        };
        let parts = [
            (image.multisampled, "MS"),
            (image.arrayed, "Array"),
            (kind == "sampler" && image.depth == ImageDepth::Depth, "Shadow"),
        ];
        let suffix: String =
            parts.into_iter().filter_map(|(has, part)| has.then_some(part)).collect();
        format!("{}{kind}{dim}{suffix}", self.prefix(image.texel))
    }
}
