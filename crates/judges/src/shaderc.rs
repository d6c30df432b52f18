//! glslang, called in process through shaderc: a start of it costs more than most shaders do.

#![allow(unsafe_code, reason = "a C interface")]

use std::ffi::{CStr, CString, c_char, c_int};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use crate::c_api::{Handle, Span};
use crate::{Judges, functions};

type Resolve =
    unsafe extern "C" fn(Handle, *const c_char, c_int, *const c_char, usize) -> *mut Included;

functions!(Api {
    new_compiler = "shaderc_compiler_initialize"() -> Handle;
    drop_compiler = "shaderc_compiler_release"(Handle);
    new_options = "shaderc_compile_options_initialize"() -> Handle;
    drop_options = "shaderc_compile_options_release"(Handle);
    set_target = "shaderc_compile_options_set_target_env"(Handle, c_int, u32);
    set_level = "shaderc_compile_options_set_optimization_level"(Handle, c_int);
    set_auto_bindings = "shaderc_compile_options_set_auto_bind_uniforms"(Handle, bool);
    set_auto_locations = "shaderc_compile_options_set_auto_map_locations"(Handle, bool);
    set_includer = "shaderc_compile_options_set_include_callbacks"(Handle, Resolve, unsafe extern "C" fn(Handle, *mut Included), Handle);
    define = "shaderc_compile_options_add_macro_definition"(Handle, *const u8, usize, *const u8, usize);
    compile = "shaderc_compile_into_spv"(Handle, *const u8, usize, c_int, *const c_char, *const c_char, Handle) -> Handle;
    length = "shaderc_result_get_length"(Handle) -> usize;
    bytes = "shaderc_result_get_bytes"(Handle) -> *const u8;
    message = "shaderc_result_get_error_message"(Handle) -> *const c_char;
    drop_result = "shaderc_result_release"(Handle);
});

/// The extension of each stage's files, and its `shaderc_shader_kind`.
#[rustfmt::skip]
const KINDS: [(&str, c_int); 14] = [
    ("vert", 0), ("frag", 1), ("comp", 2), ("geom", 3), ("tesc", 4), ("tese", 5), ("rgen", 14),
    ("rahit", 15), ("rchit", 16), ("rmiss", 17), ("rint", 18), ("rcall", 19), ("task", 26), ("mesh", 27),
];

/// How to compile a file of GLSL, in the terms of glslc's command line.
#[derive(Clone, Debug, Default, Hash)]
pub struct Invocation {
    /// The file. Includes are relative to the file that names them.
    pub path: PathBuf,
    /// Its stage, such as `frag`.
    pub stage: String,
    /// The API, such as `vulkan1.2`.
    pub env: String,
    /// Each macro's name and replacement.
    pub defines: Vec<(String, String)>,
    /// `-fauto-bind-uniforms`
    pub assigns_bindings: bool,
    /// `-fauto-map-locations`
    pub assigns_locations: bool,
}

impl Invocation {
    /// It takes `-D` and the two flags above.
    pub fn new(path: PathBuf, stage: &str, env: &str, flags: &[impl AsRef<str>]) -> Result<Self> {
        let mut this = Self { path, stage: stage.into(), env: env.into(), ..Self::default() };
        for flag in flags.iter().map(AsRef::as_ref) {
            match (flag, flag.strip_prefix("-D")) {
                (_, Some(define)) => {
                    let (name, body) = define.split_once('=').unwrap_or((define, ""));
                    this.defines.push((name.into(), body.into()));
                }
                ("-fauto-bind-uniforms", _) => this.assigns_bindings = true,
                ("-fauto-map-locations", _) => this.assigns_locations = true,
                _ => bail!("the flag {flag} is unknown"),
            }
        }
        Ok(this)
    }

    /// glslc's arguments, but for the level and the output.
    pub fn arguments(&self) -> Vec<String> {
        let mut all =
            vec![format!("-fshader-stage={}", self.stage), format!("--target-env={}", self.env)];
        all.extend(self.defines.iter().map(|(name, body)| format!("-D{name}={body}")));
        all.extend(self.assigns_bindings.then(|| "-fauto-bind-uniforms".into()));
        all.extend(self.assigns_locations.then(|| "-fauto-map-locations".into()));
        all.push(self.path.display().to_string());
        all
    }
}

/// A library with shaderc's functions.
pub struct Shaderc {
    api: Api,
    /// glslang keeps its parsed built-ins for as long as some compiler lives.
    compiler: Handle,
    level: c_int,
}

// SAFETY: shaderc.h lets threads share a compiler.
unsafe impl Sync for Shaderc {}

impl Shaderc {
    /// Loads the judges' copy.
    pub fn load(judges: &Judges) -> Result<Self> {
        Self::open(&judges.path("lib/libshaderc.so"))
    }

    /// Loads any.
    pub fn open(path: &Path) -> Result<Self> {
        let api = Api::open(path)?;
        // SAFETY: it takes no arguments.
        Ok(Self { compiler: unsafe { (api.new_compiler)() }, api, level: 0 })
    }

    /// Makes it optimise for performance.
    pub fn optimising(mut self) -> Self {
        self.level = 2;
        self
    }

    /// Compiles GLSL for Vulkan. Gives the module's bytes, or glslang's messages.
    pub fn compile(&self, source: &[u8], how: &Invocation) -> Result<Result<Vec<u8>>> {
        let (api, name) = (&self.api, CString::new(how.path.as_os_str().as_encoded_bytes())?);
        let &(_, kind) = KINDS.iter().find(|it| it.0 == how.stage).context("no such stage")?;
        let minor: u32 = how.env.strip_prefix("vulkan1.").context("it is not Vulkan")?.parse()?;
        // SAFETY: each object is used between its creation and its destruction.
        unsafe {
            let options = (api.new_options)();
            (api.set_target)(options, 0, 1 << 22 | minor << 12);
            (api.set_level)(options, self.level);
            (api.set_auto_bindings)(options, how.assigns_bindings);
            (api.set_auto_locations)(options, how.assigns_locations);
            (api.set_includer)(options, resolve, release, std::ptr::null_mut());
            for (name, body) in &how.defines {
                (api.define)(options, name.as_ptr(), name.len(), body.as_ptr(), body.len());
            }
            let (text, length, name, entry) =
                (source.as_ptr(), source.len(), name.as_ptr(), c"main".as_ptr());
            let result = (api.compile)(self.compiler, text, length, kind, name, entry, options);
            let module = match (api.length)(result) {
                0 => Err(anyhow!("{}", CStr::from_ptr((api.message)(result)).to_string_lossy())),
                length => Ok(std::slice::from_raw_parts((api.bytes)(result), length).to_vec()),
            };
            (api.drop_result)(result);
            (api.drop_options)(options);
            Ok(module)
        }
    }
}

impl Drop for Shaderc {
    fn drop(&mut self) {
        // SAFETY: nothing uses it after this.
        unsafe { (self.api.drop_compiler)(self.compiler) }
    }
}

/// A `shaderc_include_result`, and after it the bytes that it points to.
#[repr(C)]
struct Included {
    name: Span<u8>,
    text: Span<u8>,
    user_data: Handle,
    owned: [Vec<u8>; 2],
}

unsafe extern "C" fn resolve(
    user_data: Handle,
    name: *const c_char,
    _kind: c_int,
    from: *const c_char,
    _depth: usize,
) -> *mut Included {
    // SAFETY: shaderc passes two C strings.
    let [name, from] = [name, from].map(|it| unsafe { CStr::from_ptr(it) }.to_string_lossy());
    let path = Path::new(&*from).with_file_name(&*name);
    // An empty name says that the text is an error's.
    let owned = match std::fs::read(&path) {
        Ok(text) => [path.into_os_string().into_encoded_bytes(), text],
        Err(error) => [Vec::new(), error.to_string().into()],
    };
    let [name, text] = owned.each_ref().map(|it| Span { start: it.as_ptr(), len: it.len() });
    Box::into_raw(Box::new(Included { name, text, user_data, owned }))
}

unsafe extern "C" fn release(_user_data: Handle, included: *mut Included) {
    // SAFETY: shaderc hands back, once, what `resolve` gave it.
    drop(unsafe { Box::from_raw(included) });
}
