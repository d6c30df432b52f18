//! What reading and validating a container can find wrong.

/// A rule that a container breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{rule}", .instruction.map_or(String::new(), |it| format!("instruction {it}: ")))]
pub struct Fault {
    /// Where, counting declarations too.
    pub instruction: Option<usize>,
    /// What is wrong.
    pub rule: &'static str,
}

impl From<&'static str> for Fault {
    fn from(rule: &'static str) -> Self {
        Self { instruction: None, rule }
    }
}

impl Fault {
    pub(crate) fn unless(holds: bool, rule: &'static str) -> Check {
        if holds { Ok(()) } else { Err(rule.into()) }
    }

    pub(crate) fn at(self, instruction: usize) -> Self {
        Self { instruction: Some(instruction), ..self }
    }
}

pub(crate) type Check = Result<(), Fault>;
