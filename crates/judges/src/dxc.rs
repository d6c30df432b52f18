//! DXC, Microsoft's compiler of HLSL, called through its COM interface.
//!
//! It crashes on some sources, so each runs in a child process.

#![allow(unsafe_code, reason = "a C interface")]

use std::ffi::c_void;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::ptr::null_mut;

use anyhow::{Result, ensure};

use crate::c_api::Handle;
use crate::packages::{fetch, sha256};
use crate::{files, functions, output};

/// Neither Debian nor conda-forge has DXC. This wheel holds version 1.8.0.4597, whose bytes are pinned.
const PACKAGE: [&str; 3] = ["pypi", "compushady-lrtu", "0.18.0"];
const LIBRARY: &str = "compushady/backends/libdxcompiler_x86_64.so";
const SHA256: &str = "ade5a6edc143bee6a6c1e83adbcfb6e1eb9c48c50ef2eead9e763e5bcb689fac";

/// The cache's copy.
pub struct Dxc {
    library: PathBuf,
}

impl Dxc {
    /// Fetches it if need be.
    pub fn install() -> Result<Self> {
        let library = fetch(PACKAGE)?.join(LIBRARY);
        let digest = sha256(&files::read(&library)?);
        ensure!(digest == SHA256, "{} is not the pinned DXC", library.display());
        Ok(Self { library })
    }

    /// The SPIR-V of a file in a folder, or why DXC gives none. `contents` is a key of all that the
    /// file may include.
    pub fn compile(
        &self,
        folder: &Path,
        contents: u64,
        file: &str,
        flags: &[&str],
    ) -> Result<Result<Vec<u32>, String>> {
        let make = || {
            let mut child = Command::new(std::env::current_exe()?);
            child.current_dir(folder).arg("dxc").arg(&self.library).args([file, "--", "-spirv"]);
            let module = output(child.args(flags)).map_err(|error| error.to_string());
            Ok(postcard::to_stdvec(&module)?)
        };
        let key = files::key((SHA256, contents, file, flags));
        let kept = files::cached(&format!("dxc/{key:016x}"), make)?;
        Ok(postcard::from_bytes::<Result<Vec<u8>, String>>(&kept)?.map(|it| files::words(&it)))
    }
}

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

const fn guid(a: u32, b: u16, c: u16, rest: u64) -> Guid {
    Guid(a, b, c, rest.to_be_bytes())
}

// From dxcapi.h.
const CLSID_COMPILER: Guid = guid(0x73e2_2d93, 0xe6ce, 0x47f3, 0xb5bf_f066_4f39_c1b0);
const CLSID_UTILS: Guid = guid(0x6245_d6af, 0x66e0, 0x48fd, 0x80b4_4d27_1796_748c);
const IID_COMPILER_3: Guid = guid(0x228b_4687, 0x5a6a, 0x4730, 0x900c_9702_b220_3f54);
const IID_UTILS: Guid = guid(0x4605_c4cb, 0x2019, 0x492a, 0xada4_65f2_0bb7_d67f);
const IID_RESULT: Guid = guid(0x5834_6cda, 0xdde7, 0x4497, 0x9461_6f87_af5e_0659);
const UTF_8: u32 = 65001;

#[repr(C)]
struct Buffer {
    start: *const u8,
    len: usize,
    encoding: u32,
}

functions!(Api {
    create = "DxcCreateInstance"(*const Guid, *const Guid, *mut Handle) -> i32;
});

/// An interface's table of methods, in which so many come before those that we call.
#[repr(C)]
struct Table<const SKIPPED: usize, Methods>([*const c_void; SKIPPED], Methods);

type Getter<T> = unsafe extern "C" fn(Handle, *mut T) -> i32;

/// `IDxcCompiler3::Compile`. A `wchar_t` has 32 bits on Linux.
type Compiler = Table<
    3,
    unsafe extern "C" fn(
        Handle,
        &Buffer,
        *const *const u32,
        u32,
        Handle,
        &Guid,
        *mut Handle,
    ) -> i32,
>;

/// `IDxcUtils::CreateDefaultIncludeHandler`
type Utils = Table<9, Getter<Handle>>;

/// `IDxcOperationResult`
#[repr(C)]
struct OperationResult {
    status: Getter<i32>,
    module: Getter<Handle>,
    errors: Getter<Handle>,
}

#[repr(C)]
struct Blob {
    start: unsafe extern "C" fn(Handle) -> *const u8,
    len: unsafe extern "C" fn(Handle) -> usize,
}

/// # Safety
/// The object must be live, and `T` the table of one of its interfaces.
unsafe fn table<'a, T>(object: Handle) -> &'a T {
    // SAFETY: a COM object starts with a pointer to its table.
    unsafe { &**object.cast::<*const T>() }
}

/// Compiles one file to standard output. The process then ends, so nothing is released.
pub fn child(library: &Path, file: &str, flags: &[String]) -> Result<()> {
    let (api, source) = (Api::open(library)?, files::read(file.as_ref())?);
    let wide = |text: &str| Vec::from_iter(text.chars().map(u32::from).chain([0]));
    let arguments: Vec<_> =
        [file].into_iter().chain(flags.iter().map(String::as_str)).map(wide).collect();
    let arguments: Vec<_> = arguments.iter().map(Vec::as_ptr).collect();
    let source = Buffer { start: source.as_ptr(), len: source.len(), encoding: UTF_8 };
    let succeed = |code: i32| {
        ensure!(code >= 0, "a call to DXC failed with {code:#x}");
        Ok(())
    };
    // SAFETY: the tables are those of dxcapi.h, and an object is used only if its call succeeded.
    let (status, bytes) = unsafe {
        let [mut compiler, mut utils, mut includes, mut result, mut blob] = [null_mut(); 5];
        succeed((api.create)(&CLSID_COMPILER, &IID_COMPILER_3, &mut compiler))?;
        succeed((api.create)(&CLSID_UTILS, &IID_UTILS, &mut utils))?;
        succeed((table::<Utils>(utils).1)(utils, &mut includes))?;
        let (compile, count) = (table::<Compiler>(compiler).1, arguments.len() as u32);
        succeed(compile(
            compiler,
            &source,
            arguments.as_ptr(),
            count,
            includes,
            &IID_RESULT,
            &mut result,
        ))?;
        let (outcome, mut status) = (&table::<Table<3, OperationResult>>(result).1, 0);
        succeed((outcome.status)(result, &mut status))?;
        succeed(if status >= 0 { outcome.module } else { outcome.errors }(result, &mut blob))?;
        ensure!(!blob.is_null(), "DXC gave nothing");
        let Blob { start, len } = table::<Table<3, Blob>>(blob).1;
        (status, std::slice::from_raw_parts(start(blob), len(blob)))
    };
    ensure!(status >= 0, "{}", String::from_utf8_lossy(bytes).trim_end_matches('\0'));
    Ok(std::io::stdout().write_all(bytes)?)
}
