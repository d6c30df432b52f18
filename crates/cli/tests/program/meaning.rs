//! What shaders, as people write them, must still mean after `-O`.

use crate::Folder;

fn optimised(case: &str, flags: &str) -> String {
    Folder::new().case(&format!("meaning/{case}")).text(&format!("print {case} {flags}"))
}

#[test]
fn mediump_arithmetic_stays_relaxed() {
    let text = optimised("mediump_lost.frag", "-O");
    let operations = ["= fmul ", "= fadd ", "= fsub ", "= vector_times_scalar "];
    let computes = |line: &&str| operations.iter().any(|operation| line.contains(operation));
    let lines: Vec<_> = text.lines().filter(computes).collect();
    assert!(lines.len() >= 4 && lines.iter().all(|line| line.contains("[relaxed")), "{text}");
}

#[test]
fn a_payload_goes_with_its_last_use() {
    let has_payload = |value| {
        let flags = format!("-O --target-env vulkan1.2 --spec 0={value}");
        optimised("unused_payload.mesh", &flags).contains("@work")
    };
    assert_eq!([has_payload(true), has_payload(false)], [true, false]);
}

#[test]
fn a_wait_on_shared_memory_stays() {
    let text = optimised("shared_spin.comp", "-O");
    let (before, wait) = text.split_once("loop {").expect(&text);
    assert!(before.contains("store @flag, 0") && before.contains("store @flag, 1"), "{text}");
    assert!(wait.lines().nth(1).unwrap().ends_with("load @flag"), "{text}");
}

#[test]
fn a_conversion_stays_under_its_guard() {
    let text = optimised("ftos_speculated.comp", "-O");
    let (before, guarded) = text.split_once("= if ").expect(&text);
    assert!(!before.contains("ftos") && guarded.contains("ftos"), "{text}");
}
