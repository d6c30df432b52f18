//! Moves values between a buffer's types and their twins with no offsets or strides, which Vulkan
//! demands of most other memory (VUID-StandaloneSpirv-None-10684).

use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Builder, Module, Op, Type, TypeKind, Value};
use rustc_hash::FxHashMap;

const LAYOUT: [Decoration; 5] = [
    Decoration::Block,
    Decoration::BufferBlock,
    Decoration::MatrixStride,
    Decoration::RowMajor,
    Decoration::ColMajor,
];

/// A longer array is converted in a loop.
const MAX_UNROLLED: u32 = 4;

/// What is known of a module's types. They share their parts, so each is visited only once.
#[derive(Default)]
pub struct Relayout {
    bare: FxHashMap<Type, Type>,
    empty: FxHashMap<Type, bool>,
}

impl Relayout {
    /// The same type with no layout, which may be itself.
    pub fn bare(&mut self, module: &mut Module, ty: Type) -> Type {
        if let Some(&bare) = self.bare.get(&ty) {
            return bare;
        }
        let bare = match module.types[ty] {
            TypeKind::Array { element, len, .. } => {
                let element = self.bare(module, element);
                module.types.intern(TypeKind::Array { element, len, stride: None })
            }
            TypeKind::Struct(id) => {
                let (mut def, mut differs) = (module.types[id].clone(), false);
                for member in &mut def.members {
                    let twin = self.bare(module, member.ty);
                    differs |= member.offset.take().is_some() | (twin != member.ty);
                    member.ty = twin;
                    member.decorations.retain(|it| !LAYOUT.contains(&it.kind));
                }
                def.decorations.retain(|it| !LAYOUT.contains(&it.kind));
                let twin = if differs { module.types.declare_struct() } else { ty };
                if differs {
                    module.types.define_struct(twin, def);
                    module.type_names[twin] = module.type_names[ty];
                }
                twin
            }
            _ => ty,
        };
        self.bare.insert(ty, bare);
        bare
    }

    /// Whether a type is made of empty structs alone.
    pub fn is_empty(&mut self, module: &Module, ty: Type) -> bool {
        if let Some(&known) = self.empty.get(&ty) {
            return known;
        }
        let is_empty = match module.types[ty] {
            TypeKind::Array { element, .. } => self.is_empty(module, element),
            TypeKind::Struct(id) => {
                module.types[id].members.iter().all(|it| self.is_empty(module, it.ty))
            }
            _ => false,
        };
        self.empty.insert(ty, is_empty);
        is_empty
    }

    /// The same value in a type that differs only in layout. A constant stays one.
    pub fn convert(&mut self, builder: &mut Builder, value: Value, to: Type) -> Value {
        let (op, module) = (builder.module[value].op, &mut *builder.module);
        if module[value].ty == module.types.signless(to) {
            return value;
        } else if op == Op::Zero || self.is_empty(module, to) {
            return module.zero(to);
        }
        let count = module.member_count(to).expect("only arrays and structs have a layout");
        let is_long = count > MAX_UNROLLED && matches!(module.types[to], TypeKind::Array { .. });
        match op {
            Op::Composite => {}
            _ if module.header.version >= (1, 4) => {
                return builder.inst(Op::CopyLogical, to, &[value]);
            }
            // These versions allow a local to have a layout.
            _ if is_long => return self.convert_in_loop(builder, value, to, count),
            _ => {}
        }
        let member = |index| {
            let to = builder.module.types.member(to, index).expect("it is in range");
            let member = builder.module.constant_member(value, index);
            let member = member.unwrap_or_else(|| builder.extract(value, &[index]));
            self.convert(builder, member, to)
        };
        let members: Vec<_> = (0..count).map(member).collect();
        match op {
            Op::Composite => builder.module.composite(to, &members),
            _ => builder.inst(Op::Construct, to, &members),
        }
    }

    fn convert_in_loop(
        &mut self,
        builder: &mut Builder,
        array: Value,
        to: Type,
        count: u32,
    ) -> Value {
        let [source, target] = [builder.module[array].ty, to].map(|ty| builder.local(ty, None));
        builder.store(source, array);
        let [zero, one, count] = [0, 1, count].map(|it| builder.module.int(it));
        let element = builder.module.types.member(to, 0).expect("it is an array");

        let mut b = builder.nested();
        let counter = b.declare_var(Type::I32);
        b.def_var(counter, zero);
        b.begin_loop();
        let index = b.use_var(counter);
        let more = b.compare(Op::ULt, index, count);
        b.break_unless(more);
        let [from, into] = [source, target].map(|array| b.access(array, &[index]));
        let loaded = b.load(from);
        let converted = self.convert(&mut b, loaded, element);
        b.store(into, converted);
        b.begin_continuing();
        let next = b.same(Op::IAdd, &[index, one]);
        b.def_var(counter, next);
        b.end();
        b.finish();
        builder.load(target)
    }
}
