//! Microsoft's `d3dcompiler_47.dll`, under Wine: the compiler FXC, the disassembler and reflection.

use std::time::Duration;

use anyhow::Result;

use crate::packages::{WEBGPU, pinned};
use crate::server::{Answer, READING_LIMIT, Server, Timed};

/// The library of the Windows SDK.
const LIBRARY: &str = "dist/win32-x64/d3dcompiler_47.dll";
const SHA256: &str = "289767b49dc8525bce262ea06fee4ef9fced2e131a55b25654ce871c1f0498b2";
/// The library's name and version.
pub const VERSION: &str = "d3dcompiler_47.dll 10.0.22621.2428";

const DRIVER: &str = include_str!("../drivers/d3dcompiler.c");

/// The cache's copy.
pub struct D3dCompiler(Server);

impl D3dCompiler {
    /// Fetches the library, builds its driver and makes Wine's prefix, if need be.
    pub fn install() -> Result<Self> {
        Server::install(pinned(WEBGPU, LIBRARY, SHA256)?, DRIVER).map(Self)
    }

    /// `D3DCompile` at `/O3`, of the function `main`, for a profile such as `ps_5_0`. FXC takes
    /// minutes over some shaders, and is stopped at the limit of processor time.
    pub fn compile(&self, hlsl: &[u8], profile: &str, limit: Duration) -> Result<Answer<Timed>> {
        self.0.ask(&[b"compile", hlsl, profile.as_bytes()], limit)
    }

    /// `D3DDisassemble`. It rounds floats to six places, unless `is_exact` asks for their bits.
    pub fn disassemble(&self, container: &[u8], is_exact: bool) -> Result<Answer<String>> {
        self.read(if is_exact { "disassemble-exactly" } else { "disassemble" }, container)
    }

    /// All that `D3DReflect` tells. Each line has a kind, and then fields `key=value`.
    pub fn reflect(&self, container: &[u8]) -> Result<Answer<String>> {
        self.read("reflect", container)
    }

    fn read(&self, verb: &str, container: &[u8]) -> Result<Answer<String>> {
        Ok(self.0.ask(&[verb.as_bytes(), container], READING_LIMIT)?.map(Timed::text))
    }
}
