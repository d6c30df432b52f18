//! `shaderc_compiler_*` and the functions that compile.

use std::ffi::{c_char, c_int};
use std::path::Path;

use lapidary_compat::Format;
use lapidary_compat::glsl::{NO_ASSEMBLY, Outcome, Product};
use lapidary_ffi::{items, on_own_stack, text};

use crate::enums::{self, Kind};
use crate::options::Options;
use crate::result::{Compilation, Status};

/// `shaderc_compiler`. It has no state, but each has an address of its own.
struct Compiler {
    _byte: u8,
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compiler_initialize() -> Box<Compiler> {
    Box::new(Compiler { _byte: 0 })
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_compiler_release(compiler: Option<Box<Compiler>>) {
    drop(compiler);
}

/// Declares the functions that take GLSL. As in shaderc, its entry point is always `main`.
macro_rules! compilers {
    ($($name:ident: $product:expr, $finish:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name(
            compiler: Option<&Compiler>,
            source: *const u8,
            size: usize,
            kind: c_int,
            name: *const c_char,
            _entry: *const c_char,
            options: Option<&Options>,
        ) -> Box<Compilation> {
            finish($finish, || {
                compiler.ok_or_else(|| "the compiler is null".to_owned())?;
                // SAFETY: the caller's contract.
                let (source, name) = unsafe { (items(source, size), text(name)) };
                let source = source.map_err(|cause| format!("the source: {cause}"))?;
                let name = name.map_err(|cause| format!("the file's name: {cause}"))?;
                compile(source, Path::new(name), enums::kind(kind)?, options, $product)
            })
        }
    )*};
}

compilers! {
    shaderc_compile_into_spv: Product::Module(Format::Binary), Compilation::from;
    shaderc_compile_into_preprocessed_text: Product::Source, Compilation::from;
    // A caller may want only the errors in the source, so those come first.
    shaderc_compile_into_spv_assembly: Product::Verdict, |_| NO_ASSEMBLY.to_owned().into();
}

#[unsafe(no_mangle)]
extern "C" fn shaderc_assemble_into_spv(
    _compiler: Option<&Compiler>,
    _source: *const c_char,
    _size: usize,
    _options: Option<&Options>,
) -> Box<Compilation> {
    Box::new(Compilation::refusal(Status::InvalidAssembly, NO_ASSEMBLY))
}

fn finish(
    success: fn(Outcome) -> Compilation,
    work: impl FnOnce() -> Result<Outcome, Compilation>,
) -> Box<Compilation> {
    let result = on_own_stack(|| Ok(work().map_or_else(|failure| failure, success)));
    Box::new(result.unwrap_or_else(|cause| Compilation::refusal(Status::InternalError, &cause)))
}

fn compile(
    source: &[u8],
    name: &Path,
    kind: Kind,
    options: Option<&Options>,
    product: Product,
) -> Result<Outcome, Compilation> {
    const NO_STAGE: &str = "the stage is unknown: give it, or add `#pragma shader_stage(fragment)`";
    let shaderc = options.unwrap_or(&Options::default()).checked()?;
    let stage = match kind {
        _ if product == Product::Source => None,
        Kind::Forced(stage) => Some(stage),
        Kind::Declared(default) => {
            let stage = shaderc.declared_stage(source, name)?.or(default);
            Some(stage.ok_or_else(|| Compilation::refusal(Status::InvalidStage, NO_STAGE))?)
        }
        Kind::Assembly => return Err(Compilation::refusal(Status::InvalidStage, NO_ASSEMBLY)),
    };
    Ok(shaderc.run(source, name, stage, product)?)
}
