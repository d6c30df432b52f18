//! The target environments of SPIRV-Tools.

/// A client API or a version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Environment {
    /// What `--target-env` calls it.
    pub name: &'static str,
    /// The minor number of the last version of SPIR-V that it takes.
    pub(crate) minor: u8,
}

/// In the order of `spv_target_env`. The one with no name was withdrawn.
#[rustfmt::skip]
const ALL: [(&str, u8); 27] = [
    ("spv1.0", 0), ("vulkan1.0", 0), ("spv1.1", 1), ("opencl2.1", 0), ("opencl2.2", 2),
    ("opengl4.0", 0), ("opengl4.1", 0), ("opengl4.2", 0), ("opengl4.3", 0), ("opengl4.5", 0),
    ("spv1.2", 2), ("opencl1.2", 0), ("opencl1.2embedded", 0), ("opencl2.0", 0),
    ("opencl2.0embedded", 0), ("opencl2.1embedded", 0), ("opencl2.2embedded", 2), ("spv1.3", 3),
    ("vulkan1.1", 3), ("", 0), ("spv1.4", 4), ("vulkan1.1spv1.4", 4), ("spv1.5", 5),
    ("vulkan1.2", 5), ("spv1.6", 6), ("vulkan1.3", 6), ("vulkan1.4", 6),
];

impl Environment {
    /// The one with this value of `spv_target_env`.
    pub fn numbered(number: usize) -> Option<Self> {
        let &(name, minor) = ALL.get(number).filter(|it| !it.0.is_empty())?;
        Some(Self { name, minor })
    }

    /// The one with this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::numbered(ALL.iter().position(|it| it.0 == name)?)
    }
}
