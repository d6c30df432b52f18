//! The HLSL that the check compiles.

use std::path::{Path, PathBuf};

use anyhow::Result;
use lapidary_judges::files;

use crate::corpus::{package_of, table};

/// The fixed sample is one in so many of DXC's tests,
const SAMPLE_EVERY: usize = 8;
/// and of FSR 2's permutations.
const FSR_SAMPLE_EVERY: usize = 16;

/// Files that may include one another.
pub struct Set {
    pub name: &'static str,
    pub folder: PathBuf,
    pub sources: Vec<Source>,
    /// Whether some of its modules have faults that no legalising mends.
    pub has_faulty: bool,
    /// Whether the macro `PLAIN` may select an equivalent that DXC can finish.
    pub has_plain_forms: bool,
}

pub struct Source {
    pub name: String,
    pub file: String,
    /// DXC's, with spaces between.
    pub flags: String,
}

impl Source {
    /// The environment, as `spirv-val` names it.
    pub fn env(&self) -> &str {
        match self.flags.split(' ').find_map(|flag| flag.strip_prefix("-fspv-target-env=")) {
            Some("universal1.5") => "spv1.5",
            Some("vulkan1.1spirv1.4") => "vulkan1.1spv1.4",
            env => env.unwrap_or("vulkan1.0"),
        }
    }
}

/// The files of a folder of the checkout. A first line such as `// -T ps_6_0` gives a file's flags.
pub fn own(name: &'static str, folder: &str) -> Result<Set> {
    let (folder, mut sources) = (files::root().join(folder), Vec::new());
    for file in files::list(&folder)?.into_iter().filter(|file| file.ends_with(".hlsl")) {
        let text = files::read_text(&folder.join(&file))?;
        let flags = text.lines().next().and_then(|line| line.strip_prefix("// "));
        let flags = flags
            .filter(|it| it.starts_with("-T "))
            .unwrap_or("-T cs_6_6 -fspv-target-env=vulkan1.2");
        sources.push(Source { name: file.clone(), flags: flags.into(), file });
    }
    Ok(Set { name, folder, sources, has_faulty: false, has_plain_forms: true })
}

/// DXC's own tests, if the corpus has them.
pub fn tests(corpus: &Path, full: bool) -> Result<Option<Set>> {
    let manifest = corpus.join("dxc.tsv");
    if !manifest.exists() {
        return Ok(None);
    }
    let rows = table(&manifest, ["path", "flags"])?.into_iter().step_by(if full {
        1
    } else {
        SAMPLE_EVERY
    });
    let sources = rows.map(|[file, flags]| Source { name: file.clone(), file, flags }).collect();
    Ok(Some(Set {
        name: "tests",
        folder: corpus.join("dxc"),
        sources,
        has_faulty: true,
        has_plain_forms: false,
    }))
}

/// Each pass of FSR 2, with floats of 32 and 16 bits, and with its options all off, all on and mixed.
pub fn fsr2(full: bool) -> Result<Set> {
    const FIXED: &str = "-T cs_6_2 -E CS -fspv-target-env=vulkan1.1 -Wno-for-redefinition -Wno-ambig-lit-shift \
        -fvk-u-shift 100 all -fvk-s-shift 200 all -fvk-b-shift 300 all -DFFX_GPU=1 -DFFX_HLSL=1 -DFFX_HLSL_6_2=1 \
        -DFFX_FSR2_OPTION_UPSAMPLE_SAMPLERS_USE_DATA_HALF=0 -DFFX_FSR2_OPTION_ACCUMULATE_SAMPLERS_USE_DATA_HALF=0 \
        -DFFX_FSR2_OPTION_REPROJECT_SAMPLERS_USE_DATA_HALF=1 -DFFX_FSR2_OPTION_UPSAMPLE_USE_LANCZOS_TYPE=2 \
        -DFFX_FSR2_OPTION_POSTPROCESSLOCKSTATUS_SAMPLERS_USE_DATA_HALF=0";
    const OPTIONS: [&str; 6] = [
        "REPROJECT_USE_LANCZOS_TYPE",
        "HDR_COLOR_INPUT",
        "LOW_RESOLUTION_MOTION_VECTORS",
        "JITTERED_MOTION_VECTORS",
        "INVERTED_DEPTH",
        "APPLY_SHARPENING",
    ];
    let folder = package_of("fsr2/")?.join("FidelityFX-FSR2/src/ffx-fsr2-api/shaders");
    let mut sources = Vec::new();
    for file in files::list(&folder)? {
        let Some(pass) =
            file.strip_prefix("ffx_fsr2_").and_then(|it| it.strip_suffix("_pass.hlsl"))
        else {
            continue;
        };
        // Its own build makes no such permutation either.
        let has_halves = pass != "compute_luminance_pyramid";
        let widths = [(32, "-DFFX_HALF=0"), (16, "-DFFX_HALF=1 -enable-16bit-types")];
        for (bits, width) in &widths[..1 + usize::from(has_halves)] {
            for values in ["000000", "111111", "011011"] {
                let define = |(option, value)| format!(" -DFFX_FSR2_OPTION_{option}={value}");
                let defines: String = OPTIONS.into_iter().zip(values.chars()).map(define).collect();
                let (name, flags) =
                    (format!("{pass}.f{bits}.{values}"), format!("{FIXED} {width}{defines}"));
                sources.push(Source { name, file: file.clone(), flags });
            }
        }
    }
    // The first are the slowest.
    let sources =
        sources.into_iter().rev().step_by(if full { 1 } else { FSR_SAMPLE_EVERY }).collect();
    Ok(Set { name: "fsr2", folder, sources, has_faulty: false, has_plain_forms: false })
}
