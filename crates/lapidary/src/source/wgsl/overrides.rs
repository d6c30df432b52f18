//! Gives each `override` its value. naga writes no specialisation constants, so none stays open.

use lapidary_ir::eval::Format;
use lapidary_ir::{Class, Shape};
use naga::back::PipelineConstants;
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::ModuleInfo;
use naga::{Module, Override, Scalar, ScalarKind};

use super::{Error, File, Options, invalid};

/// The values that the options give.
pub(super) struct Values {
    constants: PipelineConstants,
    /// The keys that name an override.
    pub(super) taken: Vec<String>,
}

impl Values {
    pub(super) fn new(file: &File, module: &Module, options: &Options) -> Result<Self, Error> {
        let all = || module.overrides.iter().map(|(_, it)| it);
        let refuse = |cause| {
            let known = all().map(|it| describe(module, it)).collect::<Vec<_>>().join(", ");
            let known = if known.is_empty() { "none" } else { &known };
            file.error(format!("cannot specialise: {cause}; the shader has {known}"))
        };
        let mut values = Self { constants: PipelineConstants::default(), taken: Vec::new() };
        for (key, text) in &options.spec {
            let id = key.parse().ok();
            let is_named = |it: &&Override| name(it) == key || id.is_some() && it.id == id;
            let Some(found) = all().find(is_named) else {
                if options.ignore_unknown_spec {
                    continue;
                }
                return Err(refuse(format!("there is no override `{key}`")));
            };
            let value = parse(text, scalar(module, found))
                .map_err(|wanted| refuse(format!("`{key}` takes {wanted}, not `{text}`")))?;
            values.constants.insert(naga_key(found), value);
            values.taken.push(key.clone());
        }
        Ok(values)
    }

    /// The module with constants in place of its overrides.
    pub(super) fn apply(
        mut self,
        file: &File,
        module: Module,
        info: ModuleInfo,
    ) -> Result<(Module, ModuleInfo), Error> {
        if module.overrides.is_empty() {
            return Ok((module, info));
        }
        let find = |key: &str| module.overrides.iter().find(|it| naga_key(it.1) == key);
        // Some may have gone with the entry points that were not chosen.
        self.constants.retain(|key, _| find(key).is_some());
        match process_overrides(&module, &info, None, &self.constants) {
            Ok((module, info)) => Ok((module.into_owned(), info.into_owned())),
            Err(PipelineConstantError::MissingValue(key)) => {
                let name = find(&key).map_or(&*key, |it| name(it.1));
                Err(file.error(format!(
                    "the override `{name}` has no default: give it a value, as with `--spec {name}=1`"
                )))
            }
            Err(PipelineConstantError::ValidationError(error)) => Err(invalid(file, &error)),
            Err(error) => Err(file.error(format!("with these values of its overrides: {error}"))),
        }
    }
}

fn name(it: &Override) -> &str {
    it.name.as_deref().unwrap_or_default()
}

/// As in WebGPU, naga knows an override that has an id only by that.
fn naga_key(it: &Override) -> String {
    it.id.map_or_else(|| name(it).into(), |id| id.to_string())
}

fn scalar(module: &Module, it: &Override) -> Scalar {
    module.types[it.ty].inner.scalar().expect("an override is a scalar")
}

fn describe(module: &Module, it: &Override) -> String {
    let Scalar { kind, width } = scalar(module, it);
    let ty = match kind {
        ScalarKind::Bool => "bool".into(),
        ScalarKind::Sint => format!("i{}", width * 8),
        ScalarKind::Uint => format!("u{}", width * 8),
        _ => format!("f{}", width * 8),
    };
    format!("{} ({}{ty})", name(it), it.id.map(|id| format!("id {id}, ")).unwrap_or_default())
}

/// A value as a specialisation constant takes it, or what it should have been.
fn parse(text: &str, Scalar { kind, width }: Scalar) -> Result<f64, String> {
    let (class, bits) = match kind {
        ScalarKind::Bool => (Class::Bool, 1),
        ScalarKind::Float => (Class::Float, width * 8),
        _ => (Class::Int, width * 8),
    };
    let shape = Shape { class, bits, lanes: 1 };
    let raw = lapidary_specialise::constants::parse(text, shape, kind == ScalarKind::Sint)?;
    let number = match kind {
        ScalarKind::Float => Format::ieee(bits).decode(raw),
        ScalarKind::Sint => ((raw as i64) << (64 - bits) >> (64 - bits)) as f64,
        _ => raw as f64,
    };
    if number.is_finite() { Ok(number) } else { Err("a finite number".into()) }
}
