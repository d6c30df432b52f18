use lapidary_glsl::limits;

use crate::{assert_refused, expanded, messages, run};

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

fn nest(open: &str, middle: &str, close: &str, depth: usize) -> String {
    [open.repeat(depth), middle.into(), close.repeat(depth)].concat()
}

#[test]
fn nesting_up_to_the_limit_fits_a_small_stack() {
    on_small_stack(|| {
        for (before, open, middle, close, after) in [
            ("int x = ", "(", "1", ")", ";"),
            ("int x = ", "f(", "1", ")", ";"),
            ("int x = ", "a[", "1", "]", ";"),
            ("int x = ", "- ", "1", "", ";"),
            ("int x = ", "a ? b : ", "1", "", ";"),
            ("int x = ", "{", "1", "}", ";"),
            ("int x = ", "coopmat<", "1", "> ", ";"),
            ("void f() {", "{", "", "}", "}"),
            ("void f() {", "if (a) ", ";", "", "}"),
            ("void f() {", "for (;;) ", ";", "", "}"),
            ("void f() {", "switch (a) {", "", "}", "}"),
            ("", "struct { ", "int a;", "} a;", ""),
            ("#if ", "(", "1", ")", "\n#endif"),
        ] {
            let text = |depth| [before, &nest(open, middle, close, depth), after].concat();
            assert_eq!(messages(&run(text(limits::NESTING - 2), &[], &[])), "", "{open}");
            assert_refused(text(limits::NESTING + 2), "nests over");
        }
        let calls = |depth| format!("#define F(a) a\n{}", nest("F(", "1", ")", depth));
        assert_eq!(expanded(calls(limits::MACRO_DEPTH)), "1");
        assert_refused(calls(limits::MACRO_DEPTH + 1), "macros nest over");
    });
}

#[test]
fn chains_do_not_count_as_nesting() {
    on_small_stack(|| {
        let (sum, branches) = (" + a[0].b".repeat(50_000), "if (a) b; else ".repeat(50_000));
        assert_eq!(messages(&run(format!("void f() {{ a {sum}; {branches}; }}"), &[], &[])), "");
        let chain = String::from_iter((0..50_000).map(|n| format!("#define M{n} M{}\n", n + 1)));
        assert_eq!(expanded(format!("{chain}M0")), "M50000");
    });
}

#[test]
fn growth_is_bounded() {
    let doubling = String::from_iter((0..40).map(|n| format!("#define M{n} M{0} M{0}\n", n + 1)));
    assert_refused(format!("{doubling}#define M40\nM0"), "macros expand to over");
    let pasting = format!("#define P(a) a##a\n#define Q(a) P(a)\n{}", nest("Q(", "x", ")", 40));
    assert_refused(pasting, "macros expand to over");
    let long = format!("#define L 0{}\n{}", "0".repeat(1 << 20), "L ".repeat(1000));
    assert_refused(long, "macros expand to over");
    assert!(
        messages(&run("#include <a>", &[], &[("a", "#include <a>")]))
            .contains("does `a` lack a guard?")
    );
    let many = "#include <a>\n".repeat(limits::INCLUDES + 1);
    assert!(messages(&run(&many, &[], &[("a", "")])).contains("there are over"));
    assert!(
        messages(&run(&many, &[], &[("a", &" ".repeat(1 << 20))])).contains("the source is over")
    );
    assert_refused(vec![b' '; limits::SOURCE_BYTES + 1], "the source is over");
    for mistake in ["#error\n", "int 1;"] {
        assert_eq!(
            messages(&run(mistake.repeat(1000), &[], &[])).matches("error: ").count(),
            limits::ERRORS
        );
    }
}

#[test]
fn any_tokens_give_a_tree_or_a_located_error() {
    let pieces = "\n|\n#define |\n#if |\n#ifdef |\n#else|\n#endif|\n#include <a>|\n#line |F|F(|G|a| |(|)|,|##|#|{|}|;|[|]|<|>|=|?|:|+|1|.5e|\"|/*|*/|//|\\\n|é|defined |struct |in |layout(|void f()|if(a)|else |for(|coopmat<";
    let (pieces, mut accepted) = (Vec::from_iter(pieces.split('|')), 0);
    for seed in 0..20_000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let text =
            String::from_iter((0..rng.usize(..24)).map(|_| pieces[rng.usize(..pieces.len())]));
        let shown = messages(&run(format!("#define F(a) a G\n{text}"), &[], &[("a", "F(\n#if 1")]));
        assert!(shown.is_empty() || shown.contains(": error: "), "{text}");
        accepted += usize::from(shown.is_empty());
    }
    assert!((1000..19_000).contains(&accepted), "{accepted}");
}
