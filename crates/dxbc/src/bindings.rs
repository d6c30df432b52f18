//! Which register each descriptor gets.

use std::fmt;
use std::str::FromStr;

use serde_json::json;

use crate::machine::{File, limits};

/// What the application binds to a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Origin {
    /// A descriptor.
    Descriptor {
        /// Its set.
        set: u32,
        /// Its binding.
        binding: u32,
        /// Its place in an array of descriptors, or 0.
        element: u32,
    },
    /// The buffer of push constants and other [`Parameter`]s.
    Parameters,
}

/// How it is bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// A constant buffer, in `b`.
    ConstantBuffer,
    /// A shader resource view of a texture or a typed buffer, in `t`.
    Texture,
    /// A raw shader resource view, in `t`.
    RawBuffer,
    /// An unordered access view of a texture or a typed buffer, in `u`.
    RwTexture,
    /// A raw unordered access view, in `u`.
    RwRawBuffer,
    /// A sampler, in `s`.
    Sampler,
    /// A sampler that compares, in `s`.
    ComparisonSampler,
}

impl Kind {
    /// The letter of its registers.
    pub fn letter(self) -> char {
        self.row().1
    }

    pub(crate) fn file(self) -> File {
        self.row().2
    }

    /// Its name in the JSON, its registers' letter and file, and how many of those there are.
    fn row(self) -> (&'static str, char, File, u32) {
        match self {
            Self::ConstantBuffer => {
                ("constant_buffer", 'b', File::ConstantBuffer, limits::CONSTANT_BUFFERS)
            }
            Self::Texture => ("texture", 't', File::Texture, limits::TEXTURES),
            Self::RawBuffer => ("raw_buffer", 't', File::Texture, limits::TEXTURES),
            Self::RwTexture => ("rw_texture", 'u', File::Uav, limits::UAVS),
            Self::RwRawBuffer => ("rw_raw_buffer", 'u', File::Uav, limits::UAVS),
            Self::Sampler => ("sampler", 's', File::Sampler, limits::SAMPLERS),
            Self::ComparisonSampler => ("comparison_sampler", 's', File::Sampler, limits::SAMPLERS),
        }
    }
}

/// One register that the application must fill.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// With what.
    pub origin: Origin,
    /// How.
    pub kind: Kind,
    /// The register's number.
    pub slot: u32,
    /// Its name in the reflection data.
    pub name: String,
}

/// What Vulkan gives a shader and Direct3D does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Parameter {
    /// The push constants, with their own layout.
    PushConstants,
    /// The draw's `StartVertexLocation`, or `BaseVertexLocation` if it is indexed.
    BaseVertex,
    /// Its `StartInstanceLocation`.
    BaseInstance,
    /// Its number among several, or 0.
    DrawIndex,
    /// The three numbers given to `Dispatch`.
    WorkgroupCount,
}

impl Parameter {
    pub(crate) fn name(self) -> &'static str {
        ["push_constants", "base_vertex", "base_instance", "draw_index", "workgroup_count"]
            [self as usize]
    }
}

/// All that the application must bind for one shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// The registers, in the order of their origins.
    pub bindings: Vec<Binding>,
    /// What the buffer of [`Origin::Parameters`] holds, and in which bytes.
    pub parameters: Vec<(Parameter, std::ops::Range<u32>)>,
}

impl Map {
    /// As `lapidary dxbc --map` writes it.
    pub fn to_json(&self) -> String {
        let (mut bindings, mut parameters) = (Vec::new(), json!(null));
        for Binding { origin, kind, slot, name } in &self.bindings {
            let register = format!("{}{slot}", kind.letter());
            if let Origin::Descriptor { set, binding, element } = origin {
                bindings.push(json!({
                    "set": set, "binding": binding, "element": element,
                    "name": name, "kind": kind.row().0, "register": register,
                }));
                continue;
            }
            let size = self.parameters.iter().map(|it| it.1.end.next_multiple_of(16)).max();
            parameters = json!({ "register": register, "size": size });
            for (parameter, bytes) in &self.parameters {
                parameters[parameter.name()] =
                    json!({ "offset": bytes.start, "size": bytes.len() });
            }
        }
        format!("{:#}\n", json!({ "version": 1, "bindings": bindings, "parameters": parameters }))
    }
}

/// A register that the user chooses, parsed from such as `0.3=t7` or `parameters=b13`.
///
/// The elements of an array of descriptors take the registers that follow. A combined image and
/// sampler takes one of these for its `t` and one for its `s`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bind {
    origin: Origin,
    letter: char,
    slot: u32,
}

/// A text that is no [`Bind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected SET.BINDING=REGISTER, such as 0.3=t7, or parameters=REGISTER")]
#[non_exhaustive]
pub struct BadBind;

impl FromStr for Bind {
    type Err = BadBind;

    fn from_str(text: &str) -> Result<Self, BadBind> {
        let parse = || {
            let (origin, register) = text.split_once('=')?;
            let origin = match origin.trim().split_once('.') {
                Some((set, binding)) => Origin::Descriptor {
                    set: set.parse().ok()?,
                    binding: binding.parse().ok()?,
                    element: 0,
                },
                None => (origin.trim() == "parameters").then_some(Origin::Parameters)?,
            };
            let mut register = register.trim().chars();
            let letter = register.next().filter(|&it| "btus".contains(it))?;
            Some(Self { origin, letter, slot: register.as_str().parse().ok()? })
        };
        parse().ok_or(BadBind)
    }
}

impl fmt::Display for Bind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.origin {
            Origin::Descriptor { set, binding, .. } => write!(f, "{set}.{binding}")?,
            Origin::Parameters => f.write_str("parameters")?,
        }
        write!(f, "={}{}", self.letter, self.slot)
    }
}

impl Bind {
    /// The slot that it gives a descriptor among the registers of a letter.
    pub(crate) fn slot_for(&self, origin: Origin, letter: char) -> Option<u32> {
        let (first, element) = match origin {
            Origin::Descriptor { set, binding, element } => {
                (Origin::Descriptor { set, binding, element: 0 }, element)
            }
            other => (other, 0),
        };
        (self.origin == first && self.letter == letter).then(|| self.slot.saturating_add(element))
    }
}

/// Gives each binding the slot that the user chose, or else the lowest that is free. In a pixel
/// shader, `u` registers come after so many `targets`.
pub(crate) fn assign(
    bindings: &mut [&mut Binding],
    binds: &[Bind],
    targets: u32,
) -> Result<(), crate::Error> {
    bindings.sort_by_key(|it| (it.origin, it.kind));
    let first = |kind: Kind| if kind.file() == File::Uav { targets } else { 0 };
    let (mut taken, mut rest) = (Vec::new(), Vec::new());
    for position in 0..bindings.len() {
        let Binding { origin, kind, ref name, .. } = *bindings[position];
        let (_, letter, _, count) = kind.row();
        let refuse =
            |bind: &Bind, why: String| Err(crate::Error::Options(format!("`{bind}`: {why}")));
        let names = |bind: &&Bind| bind.slot_for(origin, bind.letter).is_some();
        let letters =
            || bindings.iter().filter(|it| it.origin == origin).map(|it| it.kind.letter());
        // An `s` is no mistake just because the shader only fetches.
        let is_wrong = |bind: &&Bind| {
            !(bind.letter == 's' && kind == Kind::Texture)
                && letter != 's'
                && letters().all(|it| it != bind.letter)
        };
        let chosen =
            binds.iter().rev().find_map(|bind| Some((bind, bind.slot_for(origin, letter)?)));
        // One list may give a `t` for the shaders that read and a `u` for those that write.
        if let (None, Some(bind)) = (chosen, binds.iter().filter(names).find(is_wrong)) {
            return refuse(bind, format!("`{name}` needs a `{letter}` register"));
        }
        // Of a sampler that is used in both ways, the one that compares takes a free slot.
        let is_second = position > 0
            && bindings[position - 1].origin == origin
            && bindings[position - 1].kind.letter() == letter;
        let Some((bind, slot)) = chosen.filter(|_| !is_second) else {
            rest.push(position);
            continue;
        };
        if !(first(kind)..count).contains(&slot) {
            return refuse(
                bind,
                format!("this shader has only {letter}{} to {letter}{}", first(kind), count - 1),
            );
        } else if taken.contains(&(letter, slot)) {
            return refuse(bind, format!("{letter}{slot} is taken"));
        }
        taken.push((letter, slot));
        bindings[position].slot = slot;
    }
    for position in rest {
        let kind = bindings[position].kind;
        let (_, letter, _, count) = kind.row();
        let slot = (first(kind)..count).find(|&slot| !taken.contains(&(letter, slot)));
        let slot = slot.ok_or_else(|| {
            crate::Error::lacks(format!("more than {count} `{letter}` registers"))
        })?;
        taken.push((letter, slot));
        bindings[position].slot = slot;
    }
    Ok(())
}
