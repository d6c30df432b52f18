//! Puts the caller's values in place of specialisation constants and uniforms.

#![allow(missing_docs, reason = "the head of each file documents its pass")]

pub mod constants;
pub mod uniforms;
pub mod workgroup;
