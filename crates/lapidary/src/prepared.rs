//! Optimises a module once, to specialise it many times.

use lapidary_ir::Module;
use lapidary_passes::Settings;

use crate::optimizer::{from_passes, guarded, warnings, write};
use crate::{Error, Optimizer, Output};

/// A module that has been read and optimised, and waits for values. Threads may share it.
#[derive(Clone, Debug)]
pub struct Prepared {
    module: Module,
    settings: Settings,
    reflect: bool,
}

/// Values for some of a module's specialisation constants and uniforms. The rest stay open.
///
/// A value is what it displays as: `true`, `-3`, `0.5`, or for a vector `"1, 2, 3"`.
#[derive(Clone, Debug, Default)]
pub struct Values {
    spec: Vec<(String, String)>,
    uniforms: Vec<(String, String)>,
}

impl Values {
    /// Fixes a specialisation constant, given by its id or its name.
    #[must_use]
    pub fn spec(mut self, key: impl ToString, value: impl ToString) -> Self {
        self.spec.push((key.to_string(), value.to_string()));
        self
    }

    /// Fixes a member of a uniform or push-constant block, such as `params.lights[1].colour`.
    #[must_use]
    pub fn uniform(mut self, path: impl ToString, value: impl ToString) -> Self {
        self.uniforms.push((path.to_string(), value.to_string()));
        self
    }
}

impl Optimizer {
    /// Does all the optimising that needs no values.
    ///
    /// [Passes that the options list](crate::Options::passes) all wait for the values.
    /// A module that [`run`](Self::run) would hand back unchanged is an error here.
    pub fn prepare(&mut self, words: &[u32]) -> Result<Prepared, Error> {
        guarded(|| {
            // Whatever could be named in the input can still be named afterwards.
            let mut first = self.settings.clone();
            (first.strip, first.preserve_spec_constants, first.preserve_bindings) =
                (false, true, true);
            // A list of passes may have effects, which must not happen twice.
            (first.lower, first.passes) = (Default::default(), first.passes.map(|_| Vec::new()));
            let mut module = self.read(words)?.module;
            lapidary_passes::run(&mut module, &first).map_err(from_passes)?;
            // Reading it again leaves behind all that was replaced, so each copy is small.
            let module = self.read(&write(module, &first, false)?.words)?.module;
            let mut settings = lapidary_passes::for_spirv(&self.settings).into_owned();
            (settings.spec, settings.uniforms) = (Vec::new(), Vec::new());
            Ok(Prepared { module, settings, reflect: self.reflect })
        })
    }
}

impl Prepared {
    /// The module with these values, and all that follows from them folded.
    pub fn specialize(&self, values: &Values) -> Result<Output, Error> {
        guarded(|| {
            let (mut module, mut settings) = (self.module.clone(), self.settings.clone());
            Values { spec: settings.spec, uniforms: settings.uniforms } = values.clone();
            let report =
                lapidary_passes::run_prepared(&mut module, &settings).map_err(from_passes)?;
            let warnings = warnings(&module, &settings, report);
            Ok(Output { warnings, ..write(module, &settings, self.reflect)? })
        })
    }
}
