//! The parser of `.lir`. What it accepts must print as a text that parses, and be optimised.

#![no_main]

use lapidary::ir::text::{parse, print};
use lapidary::{Input, Optimizer, Request, source};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|text: &str| {
    let (front_end, options) = (source::Options::default(), lapidary_fuzz::strict());
    let request = Request::new(Input::source(text, "fuzz.lir", &front_end), &options);
    lapidary_fuzz::judge(request.compile().code);
    if let Ok(compiled) = source::compile(text, "fuzz.lir", &front_end) {
        lapidary_fuzz::compile(&compiled.words, text.len() as u32);
    }
    let Ok(module) = parse(text) else { return };
    let printed = print(&module);
    parse(&printed).unwrap_or_else(|error| panic!("the printed text fails: {}", error.cause));
    lapidary_fuzz::judge(Optimizer::new(options).lower_module(module));
});
