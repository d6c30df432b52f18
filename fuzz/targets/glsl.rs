//! The GLSL front end. What it accepts must verify, be written, read back and be optimised.
//!
//! The first byte picks the stage, and the second the API and the debug info. After a zero byte
//! comes the text of every file that the shader includes.

#![no_main]

use std::path::Path;
use std::sync::Arc;

use lapidary::source::glsl::{DebugInfo, Include, Included, Includes, Resolver};
use lapidary::source::{self, Language, TargetEnv};
use lapidary::{Loaded, Optimizer, Target};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

/// `xtask/src/fuzz.rs` has the same order.
const STAGES: &str = "comp frag vert tesc tese geom task mesh rgen rint rahit rchit rmiss rcall";

struct OneFile(Vec<u8>);

impl Resolver for OneFile {
    fn resolve(&self, Include { name, .. }: Include) -> Result<Included, String> {
        Ok(Included { path: name.into(), identity: name.into(), text: self.0.clone() })
    }
}

fuzz_target!(|bytes: &[u8]| {
    let &[stage, choice, ref rest @ ..] = bytes else { return };
    let mut parts = rest.splitn(2, |&byte| byte == 0);
    let [text, included] = [(); 2].map(|()| parts.next().unwrap_or_default());

    let mut front_end = source::Options::default();
    front_end.language = Some(Language::Glsl);
    front_end.stage = STAGES.split(' ').cycle().nth(stage.into()).and_then(|it| it.parse().ok());
    front_end.glsl.includes = Includes::Resolver(Arc::new(OneFile(included.into())));
    (front_end.glsl.assignment.bindings, front_end.glsl.assignment.locations) = (true, true);
    match choice % 4 {
        0 => front_end.target_env = TargetEnv::Vulkan1_3,
        1 => front_end.target_env = TargetEnv::Vulkan1_0,
        2 => front_end.target_env = TargetEnv::OpenGl,
        _ => front_end.glsl.relaxed = true,
    }
    let levels = [DebugInfo::None, DebugInfo::Lines, DebugInfo::Text, DebugInfo::Source];
    front_end.glsl.debug_info = levels[usize::from(choice / 4 % 4)];

    let options = lapidary_fuzz::strict();
    let shader = match Loaded::of_source_bytes(text, Path::new("fuzz"), &front_end, &options) {
        Ok(shader) => shader,
        Err(error) => return lapidary_fuzz::judge::<()>(Err(error)),
    };
    lapidary_fuzz::judge(shader.compile(&options, &Target::SpirV).code);
    let Ok(words) = shader.words() else { return };
    let mut options = shader.remaining(&options).into_owned();
    options.level = lapidary::Level::None;
    if let Err(error @ (lapidary::Error::Malformed(_) | lapidary::Error::Internal(_))) =
        Optimizer::new(options).run(&words)
    {
        panic!("the module does not read back: {error}");
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    lapidary_fuzz::mutate_tokens(data, size, max_size, seed)
});
