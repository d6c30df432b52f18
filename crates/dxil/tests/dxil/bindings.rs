//! Where descriptors go, and how the code names them.

use lapidary_backend::Error;
use lapidary_dxil::{Dxil, Output};
use lapidary_ir::text;

use crate::compile_module;

/// A shader that fetches from images, each `(set, binding, length)`. A length of 0 is unbounded.
fn fetching(images: &[(u32, u32, u32)], shifts: &str, binds: &str) -> Result<Output, Error> {
    let (mut head, mut code) =
        (String::new(), String::from("%y0 = load @pushed\n%s0 = extract %y0, 0\n"));
    for (number, &(set, binding, len)) in images.iter().enumerate() {
        let (ty, index) = match len {
            0 => ("array<image<u32, 1D>>".into(), ", %x"),
            1 => ("image<u32, 1D>".into(), ""),
            _ => (format!("array<image<u32, 1D>, {len}>"), ", %x"),
        };
        head += &format!(
            "var @i{number}: UniformConstant {ty} [DescriptorSet({set}), Binding({binding})]\n"
        );
        code += &format!(
            "%a{number} = access @i{number}{index}\n%h{number} = load %a{number}
            %t{number}: u32x4 = fetch %h{number}, %x, lod: 0\n%w{number} = extract %t{number}, 0
            %s{} = iadd %s{number}, %w{number}\n",
            number + 1
        );
    }
    head += "struct $Pushed [Block] { u32 [Offset(0)] }\nvar @pushed: PushConstant $Pushed";
    let source = crate::compute(&head, &format!("{code}%y = copy %s{}", images.len()));
    let mut back_end = Dxil::default();
    back_end.shifts = shifts.split_terminator(',').map(|it| it.parse().unwrap()).collect();
    compile_module(back_end, text::parse(&source).unwrap(), binds)
}

/// The ranges of the images and of the parameters.
fn ranges(output: Result<Output, Error>) -> String {
    let bindings = output.unwrap().map.bindings;
    let ranges = bindings.iter().filter(|it| it.kind.letter() != 'u');
    Vec::from_iter(
        ranges.map(|it| format!("{}{}x{}@{}", it.kind.letter(), it.slot, it.count, it.space)),
    )
    .join(" ")
}

#[test]
fn a_set_is_a_space_and_a_binding_a_register() {
    let output = fetching(&[(0, 3, 1), (2, 3, 4), (2, 7, 0)], "", "");
    assert_eq!(ranges(output), "t3x1@0 t3x4@2 t7x0@2 b0x1@100");
}

#[test]
fn only_an_array_that_runs_into_another_binding_moves() {
    let output = fetching(&[(1, 0, 4), (1, 2, 1), (1, 3, 0), (1, 4, 0)], "", "");
    assert_eq!(ranges(output), "t0x4@101 t2x1@1 t3x0@1 t0x0@102 b0x1@100");
    assert_eq!(ranges(fetching(&[(1, 0, 4), (1, 2, 1)], "", "")), "t3x4@1 t2x1@1 b0x1@100");
}

#[test]
fn binds_and_shifts_come_first() {
    let output = fetching(
        &[(1, 0, 2), (1, 5, 1), (2, 1, 1)],
        "2.t=10",
        "1.0=t5,1.5=t1:space9,parameters=b3",
    );
    assert_eq!(ranges(output), "t5x2@1 t1x1@9 t11x1@2 b3x1@0");
}

#[test]
fn chosen_ranges_may_not_overlap() {
    let error = fetching(&[(1, 0, 2), (1, 1, 1)], "t=0", "").unwrap_err();
    assert_eq!(
        error.to_string(),
        "`i1` would start at t1 in space 1, but it would overlap another"
    );
    let error = fetching(&[(1, 0, 1)], "t=-1", "").unwrap_err();
    assert_eq!(
        error.to_string(),
        "`i0` would start at t-1 in space 1, but there is no such register"
    );
}

#[test]
fn the_map_gives_spaces_and_counts() {
    let json = fetching(&[(2, 7, 0)], "", "").unwrap().map.to_json();
    let json: String = json.split_whitespace().collect();
    assert!(json.contains(r#""count":null"#) && json.contains(r#""space":2"#), "{json}");
}
