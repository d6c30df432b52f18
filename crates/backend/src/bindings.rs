//! Maps Vulkan's sets and bindings to the registers of a target.
//!
//! Registers come in classes, each named by a letter. The user may choose some, and the rest are
//! given out in order.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use lapidary_analysis::interface::{Resource, ResourceKind};

use crate::error::Error;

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
    /// The buffer that holds the push constants, and any values that Vulkan gives a shader and the
    /// target does not.
    Parameters,
}

impl Origin {
    /// That of one element of a resource. It is an error if the resource has no binding.
    pub fn of(resource: &Resource, element: u32) -> Result<Self, Error> {
        match resource.binding {
            Some((set, binding)) => Ok(Self::Descriptor { set, binding, element }),
            None if resource.kind == ResourceKind::PushConstants => Ok(Self::Parameters),
            None => Err(Error::lacks("resources without a binding")),
        }
    }

    /// The first descriptor of its array, and how far after that it comes.
    fn split(self) -> (Self, u32) {
        match self {
            Self::Descriptor { set, binding, element } => {
                (Self::Descriptor { set, binding, element: 0 }, element)
            }
            Self::Parameters => (self, 0),
        }
    }
}

/// A register that the user chooses, parsed from text such as `0.3=t7` or `parameters=b13`. For a
/// target that has register spaces, `0.3=t7:space2` names one.
///
/// The elements of an array of descriptors take the registers that follow. A descriptor that needs
/// registers of two classes, as a combined image and sampler may, takes one `Bind` for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bind {
    origin: Origin,
    class: char,
    number: u32,
    space: Option<u32>,
}

/// A text that is no [`Bind`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected SET.BINDING=REGISTER, such as 0.3=t7 or 0.3=t7:space2, or parameters=REGISTER")]
#[non_exhaustive]
pub struct BadBind;

impl Bind {
    pub(crate) fn class(&self) -> char {
        self.class
    }

    /// The register space, if it names one.
    pub fn space(&self) -> Option<u32> {
        self.space
    }
}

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
            let (register, space) = match register.split_once(':') {
                Some((register, space)) => {
                    (register, Some(space.trim().strip_prefix("space")?.parse().ok()?))
                }
                None => (register, None),
            };
            let mut register = register.trim().chars();
            let class = register.next().filter(char::is_ascii_lowercase)?;
            Some(Self { origin, class, number: register.as_str().parse().ok()?, space })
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
        write!(f, "={}{}", self.class, self.number)?;
        self.space.map_or(Ok(()), |space| write!(f, ":space{space}"))
    }
}

/// A register that a shader needs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RegisterUse<'a> {
    /// What is bound to it.
    pub origin: Origin,
    /// The letter of its class.
    pub class: char,
    /// What messages call it.
    pub name: &'a str,
    /// Other classes that the descriptor may need in other shaders. A [`Bind`] to one of those
    /// alone is then no mistake.
    pub other_classes: &'a str,
    /// The number that it must have unless a [`Bind`] gives another. Without one, any will do.
    pub number: Option<i64>,
}

impl<'a> RegisterUse<'a> {
    /// With no other classes, and any number.
    pub fn new(origin: Origin, class: char, name: &'a str) -> Self {
        Self { origin, class, name, other_classes: "", number: None }
    }
}

/// The registers that the user chose.
#[derive(Clone, Copy, Debug, Default)]
pub struct BindingMap<'a> {
    binds: &'a [Bind],
}

impl<'a> BindingMap<'a> {
    /// Of two binds for one descriptor and class, the later counts.
    pub fn new(binds: &'a [Bind]) -> Self {
        Self { binds }
    }

    /// Gives each use the number that the user chose, or its own, or else, in their order, the
    /// lowest that is free. `registers` gives the numbers that a class has.
    pub fn assign(
        &self,
        uses: &[RegisterUse],
        registers: impl Fn(char) -> Range<u32>,
    ) -> Result<Vec<u32>, Error> {
        let (mut numbers, mut taken) = (Vec::new(), Vec::new());
        for (position, wanted @ &RegisterUse { origin, class, name, .. }) in uses.iter().enumerate()
        {
            // One descriptor may need two registers of a class. The user's choice goes to the first.
            let is_first =
                !uses[..position].iter().any(|it| (it.origin, it.class) == (origin, class));
            let bind = self.chosen(wanted, uses)?;
            let Some(number) = bind.map(|it| it.1.into()).or(wanted.number).filter(|_| is_first)
            else {
                numbers.push(None);
                continue;
            };
            let refuse = |cause| match bind {
                Some((bind, _)) => refuse(bind, cause),
                None => Error::Options(format!("`{name}` would be {class}{number}, but {cause}")),
            };
            let Range { start, end } = registers(class);
            let Some(number) = u32::try_from(number).ok().filter(|it| (start..end).contains(it))
            else {
                let last = end.saturating_sub(1);
                return Err(refuse(format!(
                    "this shader has only {class}{start} to {class}{last}"
                )));
            };
            if taken.contains(&(class, number)) {
                return Err(refuse(format!("{class}{number} is taken")));
            }
            taken.push((class, number));
            numbers.push(Some(number));
        }
        let mut lowest_free = |class| {
            let number = registers(class).find(|&number| !taken.contains(&(class, number)));
            taken.extend(number.map(|number| (class, number)));
            let count = registers(class).end;
            number.ok_or_else(|| Error::lacks(format!("more than {count} `{class}` registers")))
        };
        uses.iter()
            .zip(numbers)
            .map(|(it, number)| number.map_or_else(|| lowest_free(it.class), Ok))
            .collect()
    }

    /// The bind for one use, and the number that it gives. It is an error if the user bound the
    /// descriptor only to a class that it does not need.
    pub fn chosen(
        &self,
        wanted: &RegisterUse,
        all: &[RegisterUse],
    ) -> Result<Option<(&Bind, u32)>, Error> {
        let (first, element) = wanted.origin.split();
        let binds = || self.binds.iter().filter(|bind| bind.origin == first);
        if let Some(bind) = binds().rfind(|bind| bind.class == wanted.class) {
            return Ok(Some((bind, bind.number.saturating_add(element))));
        }
        let is_needed = |class| {
            wanted.other_classes.contains(class)
                || all.iter().any(|it| (it.origin, it.class) == (wanted.origin, class))
        };
        match binds().find(|bind| !is_needed(bind.class)) {
            Some(bind) => {
                Err(refuse(bind, format!("`{}` needs a `{}` register", wanted.name, wanted.class)))
            }
            None => Ok(None),
        }
    }
}

fn refuse(bind: &Bind, cause: String) -> Error {
    Error::Options(format!("`{bind}`: {cause}"))
}
