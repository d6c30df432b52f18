//! Turns the caller's options into those of a request.

use std::ffi::{c_char, c_void};
use std::fmt::Display;
use std::mem::offset_of;
use std::str::FromStr;

use lapidary::dxil::ShaderModel;
use lapidary::embed::Identifier;
use lapidary::source::glsl::DebugInfo;
use lapidary::source::{self, TargetEnv};
use lapidary::{Floats, Inline, Level, Options, Rules, dxbc};
use lapidary_ffi::{HAS_OWN_STACK, optional_text, text};

use crate::include::{LapidaryIncluder, includes};
use crate::shader::LapidaryShader;
use crate::values::{LapidaryValues, pair};

/// Make SPIR-V.
pub const LAPIDARY_TARGET_SPIRV: u32 = 0;
/// Make Direct3D 11 bytecode.
pub const LAPIDARY_TARGET_DXBC: u32 = 1;
/// Make a listing of that bytecode.
pub const LAPIDARY_TARGET_DXBC_LISTING: u32 = 2;
/// Make the IR's text.
pub const LAPIDARY_TARGET_IR: u32 = 3;
/// Only preprocess GLSL.
pub const LAPIDARY_TARGET_PREPROCESSED: u32 = 4;
/// Make DXIL, for Direct3D 12.
pub const LAPIDARY_TARGET_DXIL: u32 = 5;
/// Make a listing of that DXIL.
pub const LAPIDARY_TARGET_DXIL_LISTING: u32 = 6;

/// Optimise for speed, as "-O" does.
pub const LAPIDARY_LEVEL_SPEED: u32 = 0;
/// Optimise for size, as "-Os" does.
pub const LAPIDARY_LEVEL_SIZE: u32 = 1;
/// Do not optimise.
pub const LAPIDARY_LEVEL_NONE: u32 = 2;

/// Floating-point results may change as far as the module permits, short of what shaders rely on.
pub const LAPIDARY_FLOATS_DEFAULT: u32 = 0;
/// They keep every bit, as with `lapidary opt --exact`.
pub const LAPIDARY_FLOATS_EXACT: u32 = 1;
/// They may change as far as the module permits, as with `lapidary opt --fast-math`.
pub const LAPIDARY_FLOATS_FAST: u32 = 2;

/// "-O" and "-Os" inline the calls that are worth it.
pub const LAPIDARY_INLINE_AUTO: u32 = 0;
/// They inline every call that SPIR-V allows to be inlined.
pub const LAPIDARY_INLINE_ALL: u32 = 1;
/// They inline no call.
pub const LAPIDARY_INLINE_NONE: u32 = 2;

/// Describe what the output asks of a pipeline.
pub const LAPIDARY_REFLECT: u32 = 1 << 0;
/// Remove names, lines and source text.
pub const LAPIDARY_STRIP: u32 = 1 << 1;
/// Say in the module which file and line each instruction came from.
pub const LAPIDARY_LINES: u32 = 1 << 2;
/// Describe GLSL's source, scopes, types and variables for a debugger.
pub const LAPIDARY_DEBUG_INFO: u32 = 1 << 3;
/// Give a binding to each resource of GLSL that has none.
pub const LAPIDARY_AUTO_BINDINGS: u32 = 1 << 4;
/// Give a location to each input and output of GLSL that has none.
pub const LAPIDARY_AUTO_LOCATIONS: u32 = 1 << 5;
/// For Vulkan, accept the loose uniforms and atomic counters of OpenGL.
pub const LAPIDARY_RELAXED: u32 = 1 << 6;
/// Make GLSL's min, max and clamp give the other operand where one is a NaN.
pub const LAPIDARY_NAN_CLAMP: u32 = 1 << 7;
/// Refuse GLSL that has a warning.
pub const LAPIDARY_DENY_WARNINGS: u32 = 1 << 8;
/// Take two bindings for separate memory unless they are declared Aliased.
pub const LAPIDARY_ASSUME_NO_ALIAS: u32 = 1 << 9;
/// Keep unused buffers, images, samplers and push constants.
pub const LAPIDARY_PRESERVE_BINDINGS: u32 = 1 << 10;
/// Keep all that an entry point lists as its interface.
pub const LAPIDARY_PRESERVE_INTERFACE: u32 = 1 << 11;
/// Keep unused specialisation constants.
pub const LAPIDARY_PRESERVE_SPEC_CONSTANTS: u32 = 1 << 12;
/// Give the specialisation constants that get no value their defaults.
pub const LAPIDARY_FREEZE_SPEC_CONSTANTS: u32 = 1 << 13;
/// Remove the members of uniform blocks that nothing reads.
pub const LAPIDARY_DROP_UNUSED_MEMBERS: u32 = 1 << 14;
/// When linking, move the varyings that are left into fewer locations.
pub const LAPIDARY_PACK: u32 = 1 << 15;
/// Check the IR after every pass.
pub const LAPIDARY_VERIFY: u32 = 1 << 16;
/// Fail on an internal error, instead of giving unoptimised code and a warning.
pub const LAPIDARY_STRICT: u32 = 1 << 17;
/// Negate the Y of the position. Give it for all the stages of a pipeline, or for none.
pub const LAPIDARY_FLIP_Y: u32 = 1 << 18;
/// For DXIL, embed a root signature that fits the shader, and describe it in `registers`.
pub const LAPIDARY_ROOT_SIGNATURE: u32 = 1 << 19;

const ALL_FLAGS: u32 = LAPIDARY_ROOT_SIGNATURE * 2 - 1;

/// How to compile. Zero is the default of each field, and together they mean `lapidary opt -O`.
///
/// A list ends with a null pointer, and may be null itself. Nothing is kept after a call.
#[repr(C)]
pub struct LapidaryOptions {
    /// `sizeof(LapidaryOptions)`, so that later versions can add fields.
    pub struct_size: usize,
    /// One of `LAPIDARY_TARGET_*`.
    pub target: u32,
    /// One of `LAPIDARY_LEVEL_*`.
    pub level: u32,
    /// One of `LAPIDARY_FLOATS_*`.
    pub floats: u32,
    /// One of `LAPIDARY_INLINE_*`.
    pub inlining: u32,
    /// Any of `LAPIDARY_REFLECT` to `LAPIDARY_ROOT_SIGNATURE`, or-ed together.
    pub flags: u32,
    /// The version of SPIR-V that GLSL gives, such as 0x10400, in place of the API's own.
    pub spirv_version: u32,
    /// The API: "vulkan1.0", which is the default, to "vulkan1.4", or "opengl".
    pub target_env: *const c_char,
    /// The version of GLSL, such as "450" or "310es", in place of `#version`.
    pub glsl_version: *const c_char,
    /// A list of macros, each "NAME=VALUE", or "NAME" for 1.
    pub defines: *const *const c_char,
    /// A list of macros to undefine after those.
    pub undefines: *const *const c_char,
    /// GLSL to read after `#version` and the macros.
    pub preamble: *const c_char,
    /// A list of the device's limits, such as "gl_MaxComputeWorkGroupSize.z=1024".
    pub limits: *const *const c_char,
    /// Gives the text of includes.
    pub includer: LapidaryIncluder,
    /// Is passed to it.
    pub user_data: *mut c_void,
    /// In its place, a list of folders to search. No file outside them is ever read.
    pub include_dirs: *const *const c_char,
    /// Constants and uniforms to fix.
    pub values: *const LapidaryValues,
    /// A list of passes to run in place of the level's own.
    pub passes: *const *const c_char,
    /// A list of passes, lowerings and rules that must not run.
    pub disabled: *const *const c_char,
    /// A list of lowerings to run after optimising.
    pub lowerings: *const *const c_char,
    /// The text of algebraic rules to try before the built-in ones.
    pub rules: *const c_char,
    /// For Direct3D, a list of registers to use, such as "0.3=t7", or for DXIL "0.3=t7:space2".
    pub binds: *const *const c_char,
    /// After how many rewrites to stop optimising, to bisect a fault.
    pub fuel: *const u64,
    /// For Direct3D, a list of numbers to add to bindings for their registers, such as "1.t=16".
    pub shifts: *const *const c_char,
    /// For Direct3D, a list of semantics for vertex inputs, such as "0=POSITION".
    pub semantics: *const *const c_char,
    /// Makes `lapidary_compile` give a C header that defines the code as an array of this name.
    pub c_array: *const c_char,
    /// For Direct3D, tessellation modes that no stage declares, such as "ccw,input_vertices=3".
    pub tessellation: *const c_char,
    /// For Direct3D, the evaluation shader of a tessellation control shader, or the reverse.
    pub other_stage: *const LapidaryShader,
    /// For DXIL, the latest shader model that a shader may need, such as "6.2".
    pub shader_model: *const c_char,
}

/// The same, checked.
pub struct Settings {
    pub front_end: source::Options,
    pub options: Options,
    pub target: u32,
    pub direct3d: dxbc::Options,
    pub shader_model: Option<ShaderModel>,
    pub has_root_signature: bool,
    pub other_stage: *const LapidaryShader,
    pub c_array: Option<Identifier>,
    pub packs: bool,
}

impl Settings {
    pub unsafe fn read(given: *const LapidaryOptions) -> Result<Self, String> {
        const SIZE: usize = size_of::<LapidaryOptions>();
        const EARLIER_SIZES: [usize; 2] =
            [offset_of!(LapidaryOptions, shifts), offset_of!(LapidaryOptions, shader_model)];
        // SAFETY: zero is valid in every field, and every version starts with its size.
        unsafe {
            let (source, mut given) = (given, std::mem::zeroed::<LapidaryOptions>());
            match source.cast::<usize>().as_ref() {
                None => {}
                Some(&size) if size == SIZE || EARLIER_SIZES.contains(&size) => {
                    source.cast::<u8>().copy_to((&raw mut given).cast(), size)
                }
                Some(size) => return Err(format!("`struct_size` is {size}, and not {SIZE}")),
            }
            let front_end = given.front_end()?;
            let mut options = given.optimiser()?;
            options.opengl = front_end.target_env == TargetEnv::OpenGl;
            let mut direct3d = dxbc::Options::default();
            direct3d.binds = each_parsed(given.binds).field("binds")?;
            direct3d.shifts = each_parsed(given.shifts).field("shifts")?;
            direct3d.semantics = each_parsed(given.semantics).field("semantics")?;
            direct3d.tessellation =
                parsed(given.tessellation).field("tessellation")?.unwrap_or_default();
            let c_array = parsed(given.c_array).field("c_array")?;
            let (target, packs) = (given.target, given.has(LAPIDARY_PACK));
            Ok(Self {
                front_end,
                options,
                target,
                direct3d,
                shader_model: parsed(given.shader_model).field("shader_model")?,
                has_root_signature: given.has(LAPIDARY_ROOT_SIGNATURE),
                other_stage: given.other_stage,
                c_array,
                packs,
            })
        }
    }
}

impl LapidaryOptions {
    fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    unsafe fn front_end(&self) -> Result<source::Options, String> {
        let mut options = source::Options::default();
        let glsl = &mut options.glsl;
        // SAFETY: the caller's contract.
        unsafe {
            options.target_env = parsed(self.target_env).field("target_env")?.unwrap_or_default();
            for item in list(self.defines).field("defines")? {
                let (name, body) = item.split_once('=').unwrap_or((item, "1"));
                options.defines.push((name.into(), body.into()));
            }
            for item in list(self.limits).field("limits")? {
                let (name, number) = pair(item).field("limits")?;
                glsl.limits.push((name.into(), number.parse().field("limits")?));
            }
            glsl.undefines = owned(self.undefines).field("undefines")?;
            glsl.version = parsed(self.glsl_version).field("glsl_version")?;
            glsl.preamble = parsed(self.preamble).field("preamble")?.unwrap_or_default();
            let folders = owned(self.include_dirs).field("include_dirs")?;
            glsl.includes = includes(self.includer, self.user_data, &folders)?;
        }
        glsl.spirv_version = match self.spirv_version.to_be_bytes() {
            [0, 0, 0, 0] => None,
            [0, 1, minor @ 0..=6, 0] => Some((1, minor)),
            _ => return Err("`spirv_version`: expected one from 0x10000 to 0x10600".into()),
        };
        options.lines = self.has(LAPIDARY_LINES);
        if self.has(LAPIDARY_DEBUG_INFO) {
            glsl.debug_info = DebugInfo::Source;
        }
        glsl.assignment.bindings = self.has(LAPIDARY_AUTO_BINDINGS);
        glsl.assignment.locations = self.has(LAPIDARY_AUTO_LOCATIONS);
        glsl.relaxed = self.has(LAPIDARY_RELAXED);
        glsl.ignore_nan = self.has(LAPIDARY_NAN_CLAMP);
        glsl.warnings_are_errors = self.has(LAPIDARY_DENY_WARNINGS);
        glsl.has_large_stack = HAS_OWN_STACK;
        Ok(options)
    }

    unsafe fn optimiser(&self) -> Result<Options, String> {
        if self.flags > ALL_FLAGS {
            return Err(format!("`flags`: {:#x} is unknown", self.flags & !ALL_FLAGS));
        }
        let mut options = Options::default();
        options.level = match self.level {
            LAPIDARY_LEVEL_SPEED => Level::Speed,
            LAPIDARY_LEVEL_SIZE => Level::Size,
            LAPIDARY_LEVEL_NONE => Level::None,
            other => return Err(format!("{other} is none of LAPIDARY_LEVEL_*")),
        };
        (options.floats, options.inline) = (floats(self.floats)?, inline(self.inlining)?);
        // SAFETY: the caller's contract.
        unsafe {
            if !self.passes.is_null() {
                options.passes = Some(owned(self.passes).field("passes")?);
            }
            options.disabled = owned(self.disabled).field("disabled")?;
            for name in list(self.lowerings).field("lowerings")? {
                options.lower.enable(name).field("lowerings")?;
            }
            if let Some(rules) = optional_text(self.rules).field("rules")? {
                options.rules.push(Rules::parse(rules).field("rules")?);
            }
            if let Some(values) = self.values.as_ref() {
                values.add_to(&mut options)?;
            }
            options.fuel = self.fuel.as_ref().copied();
        }
        options.reflect = self.has(LAPIDARY_REFLECT);
        options.strip = self.has(LAPIDARY_STRIP);
        options.assume_no_alias = self.has(LAPIDARY_ASSUME_NO_ALIAS);
        options.preserve_bindings = self.has(LAPIDARY_PRESERVE_BINDINGS);
        options.preserve_interface = self.has(LAPIDARY_PRESERVE_INTERFACE);
        options.preserve_spec_constants = self.has(LAPIDARY_PRESERVE_SPEC_CONSTANTS);
        options.freeze_spec_constants = self.has(LAPIDARY_FREEZE_SPEC_CONSTANTS);
        options.drop_unused_members = self.has(LAPIDARY_DROP_UNUSED_MEMBERS);
        options.flip_y = self.has(LAPIDARY_FLIP_Y);
        options.verify = self.has(LAPIDARY_VERIFY);
        options.strict = self.has(LAPIDARY_STRICT);
        Ok(options)
    }
}

pub fn floats(number: u32) -> Result<Floats, String> {
    match number {
        LAPIDARY_FLOATS_DEFAULT => Ok(Floats::Default),
        LAPIDARY_FLOATS_EXACT => Ok(Floats::Exact),
        LAPIDARY_FLOATS_FAST => Ok(Floats::Fast),
        _ => Err(format!("{number} is none of LAPIDARY_FLOATS_*")),
    }
}

pub fn inline(number: u32) -> Result<Inline, String> {
    match number {
        LAPIDARY_INLINE_AUTO => Ok(Inline::Auto),
        LAPIDARY_INLINE_ALL => Ok(Inline::All),
        LAPIDARY_INLINE_NONE => Ok(Inline::None),
        _ => Err(format!("{number} is none of LAPIDARY_INLINE_*")),
    }
}

/// Names the field that an error is about.
pub trait Field<T> {
    fn field(self, name: &str) -> Result<T, String>;
}

impl<T, E: Display> Field<T> for Result<T, E> {
    fn field(self, name: &str) -> Result<T, String> {
        self.map_err(|cause| format!("`{name}`: {cause}"))
    }
}

/// What a string spells, unless it is null.
pub unsafe fn parsed<T: FromStr<Err: Display>>(text: *const c_char) -> Result<Option<T>, String> {
    // SAFETY: the caller's contract.
    let text = unsafe { optional_text(text) }?;
    text.map(|it| it.parse().map_err(|cause: T::Err| cause.to_string())).transpose()
}

/// The strings before the first null pointer.
pub unsafe fn list<'a>(start: *const *const c_char) -> Result<Vec<&'a str>, String> {
    if start.is_null() {
        return Ok(Vec::new());
    }
    // SAFETY: the caller's contract.
    unsafe {
        (0..).map(|at| *start.add(at)).take_while(|it| !it.is_null()).map(|it| text(it)).collect()
    }
}

unsafe fn each_parsed<T: FromStr<Err: Display>>(
    start: *const *const c_char,
) -> Result<Vec<T>, String> {
    // SAFETY: the caller's contract.
    let items = unsafe { list(start) }?.into_iter();
    items.map(|it| it.parse().map_err(|cause: T::Err| cause.to_string())).collect()
}

unsafe fn owned<T: From<String>>(start: *const *const c_char) -> Result<Vec<T>, String> {
    // SAFETY: the caller's contract.
    Ok(unsafe { list(start) }?.into_iter().map(|it| it.to_owned().into()).collect())
}
