//! Asks the writer to leave out the capabilities and extensions that nothing needs.
//!
//! Only the writer knows which types, instructions and operands the output will have.

use lapidary_pass::{Body, Pass};

pub static PASS: Pass = Pass {
    name: "trim-capabilities",
    summary: "Remove the capabilities and extensions that nothing needs",
    body: Body::Function(|module, _| {
        module.header.is_trimmed = true;
        Ok(())
    }),
    ..Pass::EFFECT
};
