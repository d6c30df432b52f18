//! Static tables of the SPIR-V grammar.
