//! The check binds two descriptors to one memory wherever the shader has to allow for that.

use lapidary_interp::{Aliasing, Options, Verdict, compare};
use lapidary_ir::Module;

/// Loads `a[index]`, stores to `b[0]`, and writes to `c[0]` what `a[index]` then holds, or `held`.
fn buffers(decorations: [&str; 2], index: u32, held: &str) -> String {
    let [a, b] = decorations;
    format!(
        "struct $Data [BufferBlock] {{ words: array<u32, stride 4> [Offset(0)] }}
         var @a: Uniform $Data [DescriptorSet(0), Binding(0){a}]
         var @b: Uniform $Data [DescriptorSet(0), Binding(1){b}]
         var @c: Uniform $Data [DescriptorSet(0), Binding(2), Restrict]
         entry GLCompute @main [LocalSize(1, 1, 1)]
         fn @main() {{
           %a = access @a, 0, {index}
           %b = access @b, 0, 0
           %c = access @c, 0, 0
           %before = load %a
           %next = iadd %before, 1
           store %b, %next
           %after = load %a
           store %c, {held}
         }}"
    )
}

/// The same with a texel of each of three storage images.
fn images(decoration: &str, held: &str) -> String {
    format!(
        "var @a: UniformConstant image<u32, 1D, storage, R32ui> [DescriptorSet(0), Binding(0)]
         var @b: UniformConstant image<u32, 1D, storage, R32ui> [DescriptorSet(0), Binding(1){decoration}]
         var @c: UniformConstant image<u32, 1D, storage, R32ui> [DescriptorSet(0), Binding(2), Restrict]
         entry GLCompute @main [LocalSize(1, 1, 1)]
         fn @main() {{
           %a = load @a
           %b = load @b
           %c = load @c
           %before: u32x4 = image_read %a, 0
           %next = iadd %before, <1, 1, 1, 1>
           image_write %b, 0, texel: %next
           %after: u32x4 = image_read %a, 0
           image_write %c, 0, texel: {held}
         }}"
    )
}

fn parse(text: &str) -> Module {
    lapidary_ir::text::parse(text).unwrap()
}

/// Whether the check notices that the second load has been replaced with the first.
#[track_caller]
fn is_caught(shader: impl Fn(&str) -> String, aliasing: Aliasing) -> bool {
    let (original, options) =
        (parse(&shader("%after")), Options { aliasing, ..Options::default() });
    assert!(matches!(compare(&original, &original, &options), Verdict::Same(_)));
    match compare(&original, &parse(&shader("%before")), &options) {
        Verdict::Same(_) => false,
        Verdict::Differ(found) => {
            assert_eq!(found.trial.inputs.aliases.len(), 1);
            true
        }
        Verdict::Inconclusive(doubt) => panic!("{doubt}"),
    }
}

#[test]
fn a_load_may_cross_a_store_only_if_they_cannot_alias() {
    for (decorations, aliasing, caught) in [
        (["", ""], Aliasing::UnlessRestrict, true),
        ([", Restrict", ""], Aliasing::UnlessRestrict, false),
        (["", ", Restrict"], Aliasing::UnlessRestrict, false),
        (["", ""], Aliasing::IfAliased, false),
        ([", Aliased", ""], Aliasing::IfAliased, false),
        ([", Aliased", ", Aliased"], Aliasing::IfAliased, true),
        ([", Aliased", ", Aliased"], Aliasing::Never, false),
    ] {
        let found = is_caught(|held| buffers(decorations, 0, held), aliasing);
        assert_eq!(found, caught, "{decorations:?} {aliasing:?}");
    }
}

#[test]
fn a_read_only_binding_sees_the_stores_of_another() {
    assert!(is_caught(|held| buffers([", NonWritable", ""], 0, held), Aliasing::default()));
}

#[test]
fn unlike_indices_meet_when_a_binding_has_an_offset() {
    assert!(is_caught(|held| buffers(["", ""], 1, held), Aliasing::default()));
}

#[test]
fn storage_images_alias_too() {
    assert!(is_caught(|held| images("", held), Aliasing::default()));
    assert!(!is_caught(|held| images(", Restrict", held), Aliasing::default()));
}

#[test]
fn a_binding_that_goes_takes_no_memory_with_it() {
    let original = buffers(["", ""], 0, "%before").replace("%after = load %a", "");
    let (original, without_a) = (
        original.replace("iadd %before, 1", "load %c").replace("store %c, %before", ""),
        "struct $Data [BufferBlock] { words: array<u32, stride 4> [Offset(0)] }
         var @b: Uniform $Data [DescriptorSet(0), Binding(1)]
         var @c: Uniform $Data [DescriptorSet(0), Binding(2), Restrict]
         entry GLCompute @main [LocalSize(1, 1, 1)]
         fn @main() {
           %b = access @b, 0, 0
           %c = access @c, 0, 0
           %next = load %c
           store %b, %next
         }",
    );
    let verdict = compare(&parse(&original), &parse(without_a), &Options::default());
    assert!(matches!(verdict, Verdict::Same(_)), "{verdict:?}");
}
