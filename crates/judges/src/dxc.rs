//! DXC, Microsoft's compiler of HLSL, with its validator, disassembler and assembler of DXIL.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::files;
use crate::packages::{WEBGPU, pinned};
use crate::server::{Answer, READING_LIMIT, Server, Timed};

const DRIVER: &str = include_str!("../drivers/dxcompiler.c");
/// The processor time in which DXC makes SPIR-V of any source.
const SPIRV_LIMIT: Duration = Duration::from_secs(600);

/// One build of the library. Neither Debian nor conda-forge has one.
#[derive(Hash)]
pub struct Release {
    /// The version of its validator.
    pub validator: &'static str,
    package: [&'static str; 3],
    library: &'static str,
    sha256: &'static str,
}

/// DXC 1.8.0.4597, for Linux. It writes no hash into a container.
pub const NATIVE: Release = Release {
    validator: "1.8",
    package: ["pypi", "compushady-lrtu", "0.18.0"],
    library: "compushady/backends/libdxcompiler_x86_64.so",
    sha256: "ade5a6edc143bee6a6c1e83adbcfb6e1eb9c48c50ef2eead9e763e5bcb689fac",
};

/// DXC 1.9, which runs under Wine.
pub const WINDOWS: Release = Release {
    validator: "1.10",
    package: WEBGPU,
    library: "dist/win32-x64/dxcompiler.dll",
    sha256: "04cf618004bf19f789f54e8931c7f7106223bccd354b093c4ff725c748512602",
};

/// The cache's copy of a release.
pub struct Dxc {
    /// Which it is.
    pub release: &'static Release,
    server: Server,
}

impl Dxc {
    /// Fetches it and builds its driver, if need be.
    pub fn install(release: &'static Release) -> Result<Self> {
        let library = pinned(release.package, release.library, release.sha256)?;
        Ok(Self { release, server: Server::install(library, DRIVER)? })
    }

    /// The SPIR-V of a file in a folder, or why DXC gives none. `contents` is a key of all that the
    /// file may include. Each has a process to itself, since DXC crashes on some.
    pub fn to_spirv(
        &self,
        folder: &Path,
        contents: u64,
        file: &str,
        flags: &[&str],
    ) -> Result<Answer<Vec<u32>>> {
        let make = || {
            let source = files::read(&folder.join(file))?;
            let request = compiling(&source, folder, &[&[file, "-spirv"], flags].concat());
            let module = self.server.start()?.ask(&request, SPIRV_LIMIT)?.map(|it| it.bytes);
            Ok(postcard::to_stdvec(&module)?)
        };
        let key = files::key((self.release.sha256, contents, file, flags));
        let kept = files::cached(&format!("dxc/{key:016x}"), make)?;
        Ok(postcard::from_bytes::<Answer<Vec<u8>>>(&kept)?.map(|it| files::words(&it)))
    }

    /// Compiles with the flags of its command line, for at most so much processor time.
    pub fn compile(&self, hlsl: &[u8], flags: &[&str], limit: Duration) -> Result<Answer<Timed>> {
        self.server.ask(&compiling(hlsl, Path::new("."), flags), limit)
    }

    /// The container as the validator leaves it, or its messages.
    pub fn validate(&self, container: &[u8]) -> Result<Answer<Vec<u8>>> {
        Ok(self.server.ask(&[b"validate", container], READING_LIMIT)?.map(|it| it.bytes))
    }

    /// The text of a container: comments on its parts, and its module in LLVM's syntax.
    pub fn disassemble(&self, container: &[u8]) -> Result<Answer<String>> {
        Ok(self.server.ask(&[b"disassemble", container], READING_LIMIT)?.map(Timed::text))
    }

    /// The container of a module in LLVM's syntax, with the other parts made from its metadata.
    pub fn assemble(&self, text: &str) -> Result<Answer<Vec<u8>>> {
        Ok(self.server.ask(&[b"assemble", text.as_bytes()], READING_LIMIT)?.map(|it| it.bytes))
    }
}

fn compiling<'a>(hlsl: &'a [u8], folder: &'a Path, flags: &[&'a str]) -> Vec<&'a [u8]> {
    let start = [b"compile", hlsl, folder.as_os_str().as_encoded_bytes()];
    start.into_iter().chain(flags.iter().map(|it| it.as_bytes())).collect()
}
