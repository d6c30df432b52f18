//! Optimises a module once, to specialise it many times.

use lapidary_ir::Module;
use lapidary_options::Options;

use crate::error::{Error, from_passes, guarded};
use crate::input::Loaded;
use crate::pipeline;
use crate::spirv::{self, Output};

/// A module that has been read and optimised, and waits for values. Threads may share it.
#[derive(Clone, Debug)]
pub struct Prepared {
    module: Module,
    options: Options,
    is_handwritten: bool,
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

impl Prepared {
    pub(crate) fn new(shader: &Loaded, options: &Options) -> Result<Self, Error> {
        // Whatever could be named in the input can still be named afterwards.
        let mut first = options.clone();
        (first.strip, first.preserve_spec_constants, first.preserve_bindings) = (false, true, true);
        // A list of passes may have effects, which must not happen twice.
        (first.lower, first.passes) = (Default::default(), first.passes.map(|_| Vec::new()));
        let (mut module, _) = shader.read(options)?;
        pipeline::optimise(&mut module, &first)?;
        // Each specialisation starts with a copy.
        module.compact();
        let options = spirv::pipeline(options)?;
        Ok(Self { module, options, is_handwritten: shader.is_handwritten() })
    }

    /// The module with these values, and all that follows from them folded.
    pub fn specialize(&self, values: &Values) -> Result<Output, Error> {
        guarded(|| {
            let (mut module, mut options) = (self.module.clone(), self.options.clone());
            Values { spec: options.spec, uniforms: options.uniforms } = values.clone();
            let report =
                lapidary_passes::run_prepared(&mut module, &options).map_err(from_passes)?;
            let warnings = pipeline::warnings(&module, &options, report);
            Ok(Output { warnings, ..spirv::write(module, &options, self.is_handwritten)? })
        })
    }
}
