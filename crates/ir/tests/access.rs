//! Memory operands, as types.

use lapidary_ir::{AccessFlags, MemoryOperands, text};

#[test]
fn memory_operands_are_read_and_replaced_by_name() {
    let mut module = text::parse(
        "fn @f(%p: ptr<Function, u32>, %image: image<f32, 2D, storage>) {
          %x = load %p, Volatile|Aligned|MakePointerVisible, 16, 5
          store %p, %x
          copy_memory %p, %p, Aligned|MakePointerAvailable, 4, 2, Nontemporal
          %texel = image_read %image, <0, 0>, visible: 5, non_private
        }",
    )
    .unwrap();
    let body = module.functions.values().next().unwrap().body.clone();
    let (&[load, store, copy, read, _], scope) = (&body[..], module.int(5)) else { panic!() };

    let (flags, none) = (AccessFlags::VOLATILE, MemoryOperands::default());
    let loaded = MemoryOperands { flags, alignment: Some(16), visible: Some(scope), ..none };
    assert_eq!([load, store].map(|it| module.memory_operands(it)), [Some(loaded), None]);
    assert_eq!(module.access_flags(load), loaded.all_flags());
    assert_eq!(module.access_flags(read), AccessFlags::MAKE_VISIBLE | AccessFlags::NON_PRIVATE);

    let [target, source] = module.copy_operands(copy).map(Option::unwrap);
    assert_eq!((target.alignment, source.flags), (Some(4), AccessFlags::NONTEMPORAL));
    assert_eq!(module.access_flags(copy), target.all_flags() | source.flags);

    module.set_memory_operands(load, &MemoryOperands { alignment: None, ..loaded });
    module.set_memory_operands(store, &target);
    let printed = text::print(&module);
    assert!(printed.contains("load %p, Volatile|MakePointerVisible, 5\n"), "{printed}");
    assert!(printed.contains("store %p, %x, Aligned|MakePointerAvailable, 4, 2\n"), "{printed}");
}
