//! FFmpeg's libplacebo filter, which writes GLSL for each setting and compiles it with shaderc.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use lapidary_judges::{self as judges, Judges, files};

const PACKAGES: &[&str] = &["ffmpeg=9.0.2", "libplacebo=7.360.1"];

/// Settings of the filter: polar and separable scalers, debanding, and tone mapping from HDR.
const FILTERS: [&str; 4] = [
    "libplacebo=w=192:h=128:upscaler=ewa_lanczos:deband=1",
    "libplacebo=w=48:h=32:downscaler=mitchell:dithering=ordered_fixed:saturation=0.5",
    "libplacebo=w=144:h=96:upscaler=bicubic:cones=l:cone-strength=0.2:gamma=1.4",
    "setparams=color_trc=smpte2084:color_primaries=bt2020:colorspace=bt2020nc,\
     libplacebo=color_trc=bt709:color_primaries=bt709:tonemapping=bt.2390:peak_detect=1",
];

/// Both optimisers may round floats differently, by this much of a byte.
const TOLERANCE: u8 = 1;

pub fn run(judges: &Judges, library: &Path) -> Result<()> {
    let prefix = judges::install("ffmpeg", PACKAGES)?;
    for filter in FILTERS {
        let ffmpeg = || {
            let mut ffmpeg = Command::new(prefix.join("bin/ffmpeg"));
            ffmpeg.env("VK_DRIVER_FILES", judges.path("share/vulkan/icd.d/lvp_icd.x86_64.json"));
            ffmpeg.args("-v error -init_hw_device vulkan -f lavfi -i".split(' '));
            ffmpeg.args(["testsrc2=size=96x64:duration=0.04", "-vf"]);
            ffmpeg.arg(format!("format=yuv420p,{filter}:format=rgba"));
            ffmpeg.args(["-f", "rawvideo", "-"]);
            ffmpeg
        };
        let theirs = judges::output(&mut ffmpeg())?;
        // The loader's log shows whose function was called.
        let (mut ours, folder) = (ffmpeg(), tempfile::tempdir()?);
        ours.env("LD_PRELOAD", library).env("LD_DEBUG", "bindings");
        let ours = judges::output(ours.env("LD_DEBUG_OUTPUT", folder.path().join("log")))?;
        let log = files::read_text(&folder.path().join(&files::list(folder.path())?[0]))?;
        let binding =
            format!("{} [0]: normal symbol `shaderc_compile_into_spv'", library.display());
        ensure!(log.contains(&binding), "{filter}: our library was not used");

        let is_picture = theirs.chunks(4).any(|pixel| *pixel != theirs[..4]);
        ensure!(is_picture && ours.len() == theirs.len(), "{filter}: there is no picture");
        let most = ours.iter().zip(&theirs).fold(0, |most, (a, b)| a.abs_diff(*b).max(most));
        ensure!(most <= TOLERANCE, "{filter}: a byte differs by {most}");
        println!("ffmpeg: {} bytes differ by at most {most}: {filter}", ours.len());
    }
    Ok(())
}
