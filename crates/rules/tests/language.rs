//! The compiler of rules, and the tester that users run on theirs.

use lapidary_rules::{Compiler, Evidence, RuleSet, Verdicts, test};

#[test]
fn errors_give_the_line_the_column_and_the_cause() {
    let cases = [
        ("r: iadd(x, 0) => y", "1:18: the pattern has no `y`"),
        ("\n; é\nr: iadd(x) => x", "3:4: `iadd` takes 2 operands, not 1"),
        ("r: iplus(x, 0) => x", "1:4: there is no operation `iplus`"),
        ("r: iadd(x, 0.0) => x", "1:12: types clash: this is float, where int is needed"),
        ("r: iadd(x:i32, y:i64) => x", "1:16: types clash: this is i64, where i32 is needed"),
        ("r: iadd(x, 0) => ftos(stof(x))", "1:23: this could be any float"),
        ("r: iand(x, 0xffff) => x", "1:12: this does not fit i8"),
        ("r: iadd(x, y) => x if ieq(y, 0)", "1:23: a guard must be a constant"),
        ("r: fadd(x, 0.0) => x needs luck", "1:28: expected a permission"),
        ("r: iadd(x, 0) => x if target(luck)", "1:30: there is no target option `luck`"),
        ("r: x => x", "1:4: a pattern must be an operation"),
        ("r: load(x) => x", "1:4: `load` is not arithmetic"),
        ("r: iadd(x, 0 => x", "1:14: expected `)`"),
        ("r: ineg(s@ineg(s)) => s", "1:16: `s` cannot contain itself"),
        ("r: iadd(x, 0) => x\nr: isub(x, 0) => x", "2:1: there is already a rule named `r`"),
    ];
    for (source, expected) in cases {
        let error = RuleSet::compile(source).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{source}: {error}");
    }
}

#[test]
fn damaged_rules_never_panic() {
    let line =
        "r: ushr(s@shl(x:i32|i64, #a), a) => iand(x, ushr(-1, a)) if once(s), pow2(a) needs fast";
    let mut rng = fastrand::Rng::with_seed(0);
    let mut compiled = 0;
    for _ in 0..20_000 {
        let (start, len) = (rng.usize(..line.len()), rng.usize(..6));
        let from = rng.usize(..line.len() - 6);
        let pieces = [
            &line[..start],
            &line[from..from + rng.usize(..6)],
            &line[line.len().min(start + len)..],
        ];
        if let Ok(set) = RuleSet::compile(&pieces.concat()) {
            _ = test(&set, 0, 8);
            compiled += 1;
        }
    }
    assert!(compiled > 100, "{compiled}");
}

#[test]
fn spacing_marks_and_line_ends_do_not_matter() {
    let plain = RuleSet::compile("a: iadd(x, 0) => x\nb: ineg(ineg(x)) => x\n").unwrap();
    let odd =
        RuleSet::compile("\u{feff}a :iadd( x,0 )=>x ; why\r\n\r\n\tb: ineg(ineg(x)) => x").unwrap();
    assert_eq!((plain.text, plain.nodes), (odd.text, odd.nodes));
}

#[test]
fn equal_subtrees_are_stored_once() {
    let one = RuleSet::compile("a: ineg(isub(x, y)) => isub(y, x)").unwrap();
    let two =
        RuleSet::compile("a: ineg(isub(x, y)) => isub(y, x)\nb: inot(isub(p, q)) => p").unwrap();
    assert_eq!(two.nodes.len(), one.nodes.len() + 1);
}

#[test]
fn outgrowing_sixteen_bits_is_an_error() {
    let source: String = (0..40_000).map(|n| format!("r{n}: iadd(x:i32, {n}) => x\n")).collect();
    let error = Compiler::default().add(&source).unwrap_err();
    assert!(error.message.contains("16-bit"), "{error}");
}

#[test]
fn the_tester_refutes_every_wrong_rule() {
    let set = RuleSet::compile(include_str!("wrong.rules")).unwrap();
    for rule in 0..set.rules.len() {
        assert!(test(&set, rule, 5000).is_err(), "{}", set.name(rule));
    }
}

#[test]
fn a_changed_rule_has_no_verdict() {
    let [old, new] =
        ["r: iadd(x, 0) => x", "r: iadd(x, 1) => x"].map(|text| RuleSet::compile(text).unwrap());
    let (mut verdicts, evidence) = (Verdicts::default(), Evidence::Tested("8, 16 bits".into()));
    verdicts.insert(&old, 0, evidence.clone());
    let verdicts = Verdicts::parse(&verdicts.to_string());
    assert_eq!((verdicts.get(&old, 0), verdicts.get(&new, 0)), (Some(&evidence), None));
}
