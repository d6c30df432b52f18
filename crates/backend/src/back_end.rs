//! What a back end implements, and the two steps that drive it.

use lapidary_ir::Module;
use lapidary_ir::grammar::ExecutionModel;
use lapidary_lower::Folded;
use lapidary_options::Options;
use lapidary_pass::{Form, Kept};

use crate::attributes;
use crate::bindings::{Bind, BindingMap};
use crate::error::Error;
use crate::optimiser::Optimiser;
use crate::shader::Shader;

/// Turns a module into the code of one target.
pub trait BackEnd {
    /// What it emits.
    type Output;

    /// Whether its output holds one entry point. If so, all others are removed before legalising.
    const SINGLE_ENTRY: bool = true;

    /// The letters of the registers that resources are bound to. A [`Bind`] to any other is refused.
    const REGISTER_CLASSES: &'static str = "";

    /// Whether its registers come in spaces. If not, a [`Bind`] that names one is refused.
    const REGISTER_SPACES: bool = false;

    /// What messages call the target, as in "shader model 5 lacks ray queries".
    fn target(&self) -> &str;

    /// Refuses a stage before any time is spent on optimising for it.
    fn check_stage(&self, _stage: ExecutionModel) -> Result<(), Error> {
        Ok(())
    }

    /// The pipeline that legalises a module: the user's options, with the inlining and the lowerings
    /// that the target needs. It refuses any option that it would have to ignore.
    fn pipeline(&self, asked: &Options) -> Result<Options, Error>;

    /// The form that [`emit`](Self::emit) relies on, under these options of the user's. The pipeline
    /// must establish it, and the lowerings that do so can be neither disabled nor starved of fuel.
    fn requires(&self, asked: &Options) -> Form;

    /// Reshapes the module before the pipeline runs, where the target's stage is not Vulkan's. It may
    /// optimise first, and may add entry points.
    fn prepare(&self, _module: &mut Module, _optimiser: &mut Optimiser) -> Result<(), Error> {
        Ok(())
    }

    /// Whether [`emit`](Self::emit) deals with something that a lowering could not remove, so that
    /// the user needs no warning.
    fn handles(&self, _kept: &Kept) -> bool {
        false
    }

    /// Emits a shader that the pipeline has legalised.
    fn emit(&self, shader: &Shader, bindings: &BindingMap) -> Result<Self::Output, Error>;
}

/// Optimises a module that verifies, and makes it legal for a back end.
///
/// `entry` names the entry point to keep. Without it, a module must have exactly one, unless the
/// back end takes several.
pub fn legalise<'a, B: BackEnd>(
    back_end: &B,
    mut module: Module,
    options: &'a Options,
    entry: Option<&str>,
) -> Result<Shader<'a>, Error> {
    let named = |error: Error| error.for_target(back_end.target());
    let mut pipeline = back_end.pipeline(options).map_err(named)?;
    pipeline.required |= back_end.requires(options);
    if B::SINGLE_ENTRY || entry.is_some() {
        keep_entry(&mut module, entry)?;
    }
    module.entry_points.iter().try_for_each(|it| back_end.check_stage(it.model)).map_err(named)?;
    let attributes =
        if B::SINGLE_ENTRY { attributes::of(&module, &module.entry_points[0]) } else { Vec::new() };

    let mut optimiser = Optimiser::new(pipeline);
    back_end.prepare(&mut module, &mut optimiser).map_err(named)?;
    let Optimiser { options: pipeline, unknown_spec } = optimiser;
    let report = lapidary_passes::run(&mut module, &pipeline)?;
    if !report.form.contains(pipeline.required) {
        let (target, missing) = (back_end.target(), pipeline.required - report.form);
        return Err(Error::Internal(format!(
            "the pipeline for {target} does not establish {missing}"
        )));
    }
    let code = Folded::for_pipeline(module, &pipeline);
    if options.verify && pipeline.lower.source_mods.is_some() {
        code.verify().map_err(|fault| Error::Internal(format!("after `source-mods`: {fault}")))?;
    }
    let mut shader = Shader::new(code, options);
    shader.unknown_spec = unknown_spec;
    shader.unknown_spec.extend(report.unknown_spec.iter().map(|&key| key.into()));
    (shader.kept, shader.attributes) = (report.kept, attributes);
    Ok(shader)
}

/// Has a back end emit a shader that was [legalised](legalise) for it, with the registers that the
/// user chose.
pub fn emit<B: BackEnd>(back_end: &B, shader: &Shader, binds: &[Bind]) -> Result<B::Output, Error> {
    let target = back_end.target();
    if let Some(bind) = binds.iter().find(|it| !B::REGISTER_CLASSES.contains(it.class())) {
        return Err(Error::Options(format!(
            "`{bind}`: {target} has no `{}` registers",
            bind.class()
        )));
    } else if let Some(bind) = binds.iter().find(|it| it.space().is_some() && !B::REGISTER_SPACES) {
        return Err(Error::Options(format!("`{bind}`: {target} has no register spaces")));
    }
    back_end.emit(shader, &BindingMap::new(binds)).map_err(|error| error.for_target(target))
}

fn keep_entry(module: &mut Module, name: Option<&str>) -> Result<(), Error> {
    let all: Vec<_> = module.entry_points.iter().map(|entry| format!("`{}`", entry.name)).collect();
    module.entry_points.retain(|entry| name.is_none_or(|name| entry.name == name));
    let all = all.join(", ");
    Err(Error::Entry(match (module.entry_points.len(), name) {
        (1, _) => return Ok(()),
        _ if all.is_empty() => "the module has no entry point".into(),
        (0, Some(name)) => format!("there is no entry point `{name}`, only {all}"),
        (_, Some(name)) => format!("several entry points are named `{name}`"),
        (_, None) => format!("choose one of the entry points {all}"),
    }))
}
