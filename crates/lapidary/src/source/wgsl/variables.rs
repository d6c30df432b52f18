//! Gives variables the types that Vulkan demands, and converts what is loaded and stored.
//!
//! - The sample mask is an array (VUID-SampleMask-SampleMask-04359).
//! - Workgroup memory has no offsets or strides (VUID-StandaloneSpirv-None-10684), even where a
//!   buffer holds the same WGSL type.

use lapidary_edit::Relayout;
use lapidary_grammar::{BuiltIn, Decoration, StorageClass};
use lapidary_ir::{Builder, Module, Op, TypeKind, Value};

pub(super) struct Variables {
    sample_masks: Vec<Value>,
    relayout: Relayout,
}

impl Variables {
    /// Changes the types of the variables, and of all pointers into them.
    pub(super) fn retype(module: &mut Module) -> Self {
        let is_mask = |&global: &Value| {
            module.annotation_word(module.decorations(global), Decoration::BuiltIn)
                == Some(BuiltIn::SampleMask.0)
        };
        let sample_masks = module.globals.iter().copied().filter(is_mask).collect();
        let mut this = Self { sample_masks, relayout: Relayout::default() };
        for value in (0..module.value_count()).map(Value::at) {
            let TypeKind::Pointer { class, pointee, .. } = module.types[module[value].ty] else {
                continue;
            };
            let pointee = match class {
                StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => {
                    this.relayout.bare(module, pointee)
                }
                _ if this.sample_masks.contains(&value) => {
                    let len = Some(module.int(1));
                    module.types.intern(TypeKind::Array { element: pointee, len, stride: None })
                }
                _ => continue,
            };
            module[value].ty = module.types.pointer(class, pointee);
        }
        this
    }

    /// Appends a load or a store, made to fit its pointer.
    pub(super) fn access(&mut self, builder: &mut Builder, inst: Value) {
        let mut pointer = builder.module.operands(inst)[0];
        if self.sample_masks.contains(&pointer) {
            let first = builder.module.int(0);
            pointer = builder.access(pointer, &[first]);
            builder.module.operands_mut(inst)[0] = pointer;
        }
        let module = &*builder.module;
        let held = module.types.signless(module.pointee(pointer).expect("it is a pointer"));
        match (module[inst].op, module[inst].ty) {
            (Op::Store, _) => {
                let stored = self.relayout.convert(builder, module.operands(inst)[1], held);
                builder.module.operands_mut(inst)[1] = stored;
            }
            (_, wanted) if wanted != held => {
                let loaded = builder.load(pointer);
                let converted = self.relayout.convert(builder, loaded, wanted);
                return builder.module.replace(inst, converted);
            }
            _ => {}
        }
        builder.body.push(inst);
    }
}
