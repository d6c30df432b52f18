//! The calls that carry out a request.

use lapidary::source::glsl;
use lapidary::{Code, Loaded, Optimizer, Options, Target, Warning, dxil};
use lapidary_ffi::items;

use crate::options::{
    Field, LAPIDARY_TARGET_DXBC, LAPIDARY_TARGET_DXBC_LISTING, LAPIDARY_TARGET_DXIL,
    LAPIDARY_TARGET_DXIL_LISTING, LAPIDARY_TARGET_IR, LAPIDARY_TARGET_PREPROCESSED,
    LAPIDARY_TARGET_SPIRV, LapidaryOptions, Settings,
};
use crate::result::{Content, Failure, LapidaryResult, Report};
use crate::shader::{LapidaryShader, Shader};
use crate::values::{LapidaryPrepared, LapidaryValues};

/// Compiles a shader. The options may be null, and the result never is.
///
/// Any number of threads may call this and the next three at once, and may share their arguments.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_compile(
    shader: Option<&LapidaryShader>,
    options: *const LapidaryOptions,
) -> *mut LapidaryResult {
    Report::of(|report| {
        // SAFETY: the caller's contract.
        let (shader, settings) = unsafe { read(shader, options) }?;
        let is_listing =
            matches!(settings.target, LAPIDARY_TARGET_DXBC_LISTING | LAPIDARY_TARGET_DXIL_LISTING);
        if is_listing
            || matches!(settings.target, LAPIDARY_TARGET_IR | LAPIDARY_TARGET_PREPROCESSED)
        {
            refuse_c_array(&settings)?;
        }
        let mut direct3d = || {
            let mut options = settings.direct3d.clone();
            options.entry = shader.front_end.entry.clone();
            // SAFETY: the caller's contract.
            if let Some(other) = unsafe { settings.other_stage.as_ref() } {
                // SAFETY: the caller's contract.
                let other = unsafe { other.read(&settings.front_end) }?;
                options.other_stage = Some(load(&other, &settings.options, report)?.into());
            }
            Ok::<_, Failure>(options)
        };
        let target = match settings.target {
            LAPIDARY_TARGET_SPIRV => Target::SpirV,
            LAPIDARY_TARGET_IR => Target::Ir,
            LAPIDARY_TARGET_DXBC | LAPIDARY_TARGET_DXBC_LISTING => Target::Dxbc(direct3d()?),
            LAPIDARY_TARGET_DXIL | LAPIDARY_TARGET_DXIL_LISTING => {
                let mut options = dxil::Options::from(direct3d()?);
                options.shader_model = settings.shader_model;
                options.root_signature = settings.has_root_signature;
                Target::Dxil(options)
            }
            LAPIDARY_TARGET_PREPROCESSED => return preprocess(&shader, report),
            other => return Err(format!("{other} is none of LAPIDARY_TARGET_*").into()),
        };
        let response =
            load(&shader, &settings.options, report)?.compile(&settings.options, &target);
        report.warn(&response.warnings);
        let code = response.code?;
        let code = match code {
            _ if let Some(header) = settings.c_array.and_then(|name| code.to_c_header(&name)) => {
                Content::Bytes(header)
            }
            Code::SpirV(words) => Content::Words(words),
            _ if is_listing => Content::Bytes(code.listing().unwrap_or_default().into()),
            other => Content::Bytes(other.to_bytes()),
        };
        report.output(code, response.reflection, response.bindings.map(|it| it.to_json()));
        Ok(())
    })
}

/// Compiles the stages of a pipeline together, to SPIR-V. They may be in any order.
///
/// Outputs that the next stage does not read go, so the modules fit only one another.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_link(
    shaders: *const LapidaryShader,
    shader_count: usize,
    options: *const LapidaryOptions,
) -> *mut LapidaryResult {
    Report::of(|report| {
        // SAFETY: the caller's contract.
        let (shaders, settings) =
            unsafe { (items(shaders, shader_count).field("shaders")?, Settings::read(options)?) };
        require_spirv(&settings)?;
        if shaders.len() < 2 {
            return Err("linking needs at least two stages".to_owned().into());
        }
        // A value may be for another stage.
        let mut loading = settings.options.clone();
        loading.ignore_unknown_spec = true;
        let mut stages = Vec::new();
        for shader in shaders {
            // SAFETY: the caller's contract.
            stages.push(load(&unsafe { shader.read(&settings.front_end) }?, &loading, report)?);
        }
        let linked = Optimizer::new(settings.options).link_loaded(&stages, settings.packs)?;
        linked.into_iter().for_each(|stage| report.module(stage.output));
        Ok(())
    })
}

/// Does all the work that needs no values, so that a shader can be specialised many times.
///
/// The result has no output. The module goes to `prepared`, which is null after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_prepare(
    shader: Option<&LapidaryShader>,
    options: *const LapidaryOptions,
    prepared: *mut *mut LapidaryPrepared,
) -> *mut LapidaryResult {
    let mut made = std::ptr::null_mut();
    let result = Report::of(|report| {
        if prepared.is_null() {
            return Err("the place for the prepared module is null".to_owned().into());
        }
        // SAFETY: the caller's contract.
        let (shader, settings) = unsafe { read(shader, options) }?;
        require_spirv(&settings)?;
        let shader = load(&shader, &settings.options, report)?;
        let module = Optimizer::new(settings.options).prepare_loaded(&shader)?;
        made = Box::into_raw(Box::new(LapidaryPrepared(module)));
        Ok(())
    });
    if !prepared.is_null() {
        // SAFETY: the caller's contract.
        unsafe { prepared.write(made) };
    }
    result
}

/// Gives SPIR-V for a prepared module with some values, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lapidary_specialize(
    prepared: Option<&LapidaryPrepared>,
    values: Option<&LapidaryValues>,
) -> *mut LapidaryResult {
    Report::of(|report| {
        let prepared = prepared.ok_or_else(|| "the prepared module is null".to_owned())?;
        // SAFETY: the caller's contract.
        let values = values.map(|it| unsafe { it.read() }).transpose()?;
        report.module(prepared.0.specialize(&values.unwrap_or_default())?);
        Ok(())
    })
}

unsafe fn read(
    shader: Option<&LapidaryShader>,
    options: *const LapidaryOptions,
) -> Result<(Shader<'_>, Settings), String> {
    // SAFETY: the caller's contract.
    unsafe {
        let settings = Settings::read(options)?;
        Ok((shader.ok_or("the shader is null")?.read(&settings.front_end)?, settings))
    }
}

fn require_spirv(settings: &Settings) -> Result<(), String> {
    refuse_c_array(settings)?;
    let is_spirv = settings.target == LAPIDARY_TARGET_SPIRV;
    is_spirv.then_some(()).ok_or_else(|| "`target`: this call gives only SPIR-V".into())
}

fn refuse_c_array(settings: &Settings) -> Result<(), String> {
    let cause = "`c_array`: only `lapidary_compile` gives a header, of SPIR-V or of bytecode";
    settings.c_array.is_none().then_some(()).ok_or_else(|| cause.into())
}

/// Runs the front end, and reports what it says at once, in case a later step fails.
fn load(
    shader: &Shader,
    options: &Options,
    report: &mut Report,
) -> Result<Loaded<'static>, Failure> {
    let mut loaded = shader.load(options)?;
    report.warn(&std::mem::take(&mut loaded.warnings));
    report.include(&loaded.includes);
    Ok(loaded)
}

fn preprocess(shader: &Shader, report: &mut Report) -> Result<(), Failure> {
    let source = glsl::preprocess(shader.code, shader.name, &shader.front_end);
    let glsl::Preprocessed { text, warnings, includes, .. } =
        source.map_err(lapidary::Error::from)?;
    report.warn(&Vec::from_iter(warnings.into_iter().map(Warning::Source)));
    report.include(&includes);
    report.output(Content::Bytes(text.into()), None, None);
    Ok(())
}
