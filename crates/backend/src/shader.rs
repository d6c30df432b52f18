//! What a back end emits from.

use std::borrow::Cow;
use std::sync::OnceLock;

use lapidary_analysis::interface::Interface;
use lapidary_ir::Module;
use lapidary_lower::Folded;
use lapidary_options::Options;
use lapidary_pass::Kept;

use crate::attributes::Attribute;

/// A module that has been legalised for a back end, and its interface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shader<'a> {
    /// The code. Nothing in it is folded unless the pipeline has `source-mods`.
    pub code: Folded,
    /// The options as the user gave them.
    pub options: &'a Options,
    /// What the lowerings could not remove, and why.
    pub kept: Vec<Kept>,
    /// The keys of [`Options::spec`] that name no constant.
    pub unknown_spec: Vec<String>,
    /// The inputs of a vertex shader before it was lowered, if the back end takes one entry point.
    pub attributes: Vec<Attribute>,
    /// Computed on demand, because the SPIR-V writer does not ask.
    interfaces: OnceLock<Vec<Interface>>,
}

impl<'a> Shader<'a> {
    /// For code that is legal already.
    pub fn new(code: Folded, options: &'a Options) -> Self {
        Self {
            code,
            options,
            kept: Vec::new(),
            unknown_spec: Vec::new(),
            attributes: Vec::new(),
            interfaces: OnceLock::new(),
        }
    }

    /// The module of [`code`](Self::code).
    pub fn module(&self) -> &Module {
        self.code.module()
    }

    /// The interface of each entry point.
    pub fn interfaces(&self) -> &[Interface] {
        self.interfaces.get_or_init(|| Interface::all(self.module()))
    }

    /// One interface for all entry points, for a target that binds them as one shader.
    ///
    /// # Panics
    /// If the module has no entry point.
    pub fn joint_interface(&self) -> Cow<'_, Interface> {
        let mut joint = Cow::Borrowed(self.interface());
        self.interfaces()[1..].iter().for_each(|other| joint.to_mut().include(other));
        joint
    }

    /// The interface of the one entry point, for a back end that takes
    /// [only one](crate::BackEnd::SINGLE_ENTRY).
    ///
    /// # Panics
    /// If the module has no entry point.
    pub fn interface(&self) -> &Interface {
        &self.interfaces()[0]
    }
}
