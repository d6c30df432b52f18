//! Debian's library of SPIRV-Cross, in a process that stays warm, so that it can be timed fairly.

use anyhow::{Context, Result};

use crate::files;
use crate::server::{Answer, READING_LIMIT, Server, Timed};

const DRIVER: &str = include_str!("../drivers/spirv_cross.c");

/// The loaded library.
pub struct SpirvCross(Server);

impl SpirvCross {
    /// Builds its driver if need be, and fails unless the library is installed.
    pub fn install() -> Result<Self> {
        let server = Server::install("libspirv-cross-c-shared.so.0".into(), DRIVER)?;
        server.start().context("it needs Debian's libspirv-cross-c-shared0")?;
        Ok(Self(server))
    }

    /// The HLSL of a module, with native 16-bit types, for shader model 6.2 or a later `minor`.
    /// It leaves the registers to the next compiler.
    pub fn to_hlsl(&self, words: &[u32], minor: u32) -> Result<Answer<Timed>> {
        self.0.ask(&[&files::bytes(words), format!("6{minor}").as_bytes()], READING_LIMIT)
    }
}
