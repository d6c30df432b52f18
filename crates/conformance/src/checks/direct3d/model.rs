//! What the checks need of a shader model's back end and of its judges.

use anyhow::Result;
use lapidary::{Error, Optimizer};
use lapidary_direct3d::bindings::{Binding, Map};
use lapidary_direct3d::signature::Element;
use lapidary_direct3d::stage::Stage;
use lapidary_direct3d::tessellation::Tessellation;

use super::tessellation;
use crate::check::Check;
use crate::expectations::{Exception, Status};
use crate::setting::Setting;

/// One of the two.
pub trait ShaderModel: Sync {
    /// The check whose list has its expectations.
    fn check(&self) -> Check;

    /// Compiles an entry point, and has Microsoft's tools read the container.
    fn compile(&self, source: &Source) -> Result<Compiled>;

    /// The set and the binding that its translator gives a range of registers.
    fn descriptor(&self, registers: &Binding) -> [u32; 2];

    /// What its translator adds to a register to make a location. Before the registers of a stream
    /// come those of earlier streams, and before those of patch constants those of a control point.
    fn first_location(&self, before: &[&Element]) -> u32;

    /// Whether its translator clamps the tessellation levels, as the tessellator would.
    fn clamps_levels(&self) -> bool;
}

/// An entry point to compile.
pub struct Source<'a> {
    pub optimizer: Optimizer,
    pub words: &'a [u32],
    pub entry: &'a str,
    pub tessellation: Tessellation,
    pub other_stage: Option<&'a [u32]>,
    /// Whether the container will be run. If not, the slower judges may be left out.
    pub is_run: bool,
}

impl<'a> Source<'a> {
    /// With these specialisation constants, and the modes in which the device runs it alone.
    pub fn new(words: &'a [u32], entry: &'a str, constants: &[(u32, Vec<u8>)]) -> Result<Self> {
        let mut options = Setting::O.options();
        options.verify = true;
        for (id, bytes) in constants {
            let bits = bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            options.spec.push((id.to_string(), format!("{bits:#x}")));
        }
        let (optimizer, tessellation) =
            (Optimizer::new(options), tessellation::modes(words, entry)?);
        Ok(Self { optimizer, words, entry, tessellation, other_stage: None, is_run: true })
    }
}

/// A container, and what an application knows of it.
#[derive(Clone)]
pub struct Compiled {
    pub bytes: Vec<u8>,
    pub map: Map,
    pub stage: Stage,
    pub inputs: Vec<Element>,
    pub outputs: Vec<Element>,
    pub patch_constants: Vec<Element>,
}

/// A module whose entry points all compile.
pub struct Subject<'a> {
    pub words: &'a [u32],
    /// Each by its name, with the defaults of its specialisation constants.
    pub entries: Vec<(String, Compiled)>,
}

impl<'a> Subject<'a> {
    /// Compiles these entry points. The exception is the first refusal.
    pub fn new(
        model: &dyn ShaderModel,
        words: &'a [u32],
        names: &[&str],
        is_run: bool,
    ) -> Result<Result<Self, Exception>> {
        let compile = |&name: &&str| {
            let compiled = model.compile(&Source { is_run, ..Source::new(words, name, &[])? });
            // Some modules are valid only once their constants are set, and a container fixes them.
            if let Some(error @ Error::Spec(_)) = cause(&compiled) {
                return Ok(Err(Status::Refused.because(error)));
            }
            Ok(unless_refused(compiled)?.map(|it| (name.into(), it)))
        };
        let entries = names.iter().map(compile).collect::<Result<Vec<_>>>()?;
        if entries.is_empty() {
            return Ok(Err(Status::Refused.because("it has no entry point")));
        }
        Ok(entries.into_iter().collect::<Result<_, _>>().map(|entries| Self { words, entries }))
    }

    /// An entry point with some constants set. The exception is a refusal.
    pub fn specialised(
        &self,
        model: &dyn ShaderModel,
        entry: &str,
        constants: &[(u32, Vec<u8>)],
    ) -> Result<Result<Compiled, Exception>> {
        match self.entries.iter().find(|it| it.0 == entry && constants.is_empty()) {
            Some((_, compiled)) => Ok(Ok(compiled.clone())),
            None => unless_refused(model.compile(&Source::new(self.words, entry, constants)?)),
        }
    }
}

fn cause(compiled: &Result<Compiled>) -> Option<&Error> {
    compiled.as_ref().err()?.downcast_ref()
}

/// Only a feature with a name excuses a back end.
fn unless_refused(compiled: Result<Compiled>) -> Result<Result<Compiled, Exception>> {
    match cause(&compiled) {
        Some(Error::Lacks { feature, .. }) => Ok(Err(Status::Refused.because(feature))),
        _ => compiled.map(Ok),
    }
}
