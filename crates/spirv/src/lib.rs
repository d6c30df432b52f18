//! Reads SPIR-V into lapidary's IR and writes it back.
