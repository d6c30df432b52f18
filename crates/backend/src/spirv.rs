//! The SPIR-V writer as a back end.

use lapidary_options::Options;
use lapidary_pass::Form;

use crate::back_end::BackEnd;
use crate::bindings::BindingMap;
use crate::error::Error;
use crate::shader::Shader;

/// Emits SPIR-V, in the machine's byte order. It keeps every entry point, and every set and binding.
#[derive(Clone, Copy, Debug, Default)]
pub struct SpirV;

impl BackEnd for SpirV {
    type Output = Vec<u32>;
    const SINGLE_ENTRY: bool = false;

    fn target(&self) -> &str {
        "SPIR-V"
    }

    fn pipeline(&self, asked: &Options) -> Result<Options, Error> {
        if asked.lower.source_mods.is_some() {
            let cause =
                "SPIR-V has no source modifiers: `source-mods` can only be printed or checked";
            return Err(Error::Inexpressible(cause.into()));
        }
        Ok(lapidary_passes::for_spirv(asked).into_owned())
    }

    /// SPIR-V has no byte addresses, so those that a lowering makes must go again.
    fn requires(&self, asked: &Options) -> Form {
        if asked.lower.explicit_offsets.is_some() { Form::NO_BYTE_ADDRESSES } else { Form::empty() }
    }

    fn emit(&self, shader: &Shader, _: &BindingMap) -> Result<Vec<u32>, Error> {
        let module = shader.module();
        let words =
            lapidary_spirv::write(module).map_err(|error| Error::Internal(error.to_string()))?;
        if shader.options.verify {
            // What came in illegal goes out so, unless a pass legalises it.
            let read = match lapidary_passes::accepts_illegal(shader.options, &module.header) {
                true => lapidary_spirv::read_before_legalisation,
                false => lapidary_spirv::read,
            };
            read(&words).map_err(|error| Error::Internal(format!("in the output, {error}")))?;
        }
        Ok(words)
    }
}
