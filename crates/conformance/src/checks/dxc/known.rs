//! The exceptions, by name. The check fails if one no longer holds.

/// Each module that cannot be made legal, and a part of the message that refuses it.
pub const REFUSED: &[(&str, &str)] = &[
    ("own/bounded_unroll.hlsl", "the offset of `sample_lod` must be a constant"),
    ("own/chosen_at_run_time.hlsl", "chosen at run time from `red`, `green`"),
    ("own/chosen_buffer.hlsl", "chosen at run time from `first`, `second`"),
    ("own/chosen_by_specialisation.hlsl", "chosen at run time from `red`, `green`"),
    ("own/clip_in_vertex_shader.hlsl", "`discard` needs fragments"),
    ("own/shared_in_pixel_shader.hlsl", "uses shared memory"),
    ("own/local_table.hlsl", "chosen at run time from `red`, `green`, `blue`"),
    ("own/ray_query_copy.hlsl", "a ray query is copied"),
    // spirv-opt reads through an undefined pointer, which its validator lets pass.
    ("tests/oo.inheritance.base-with-byte-address-buffer.hlsl", "it is never given a value"),
];

/// Each valid module that differs from a peer that is wrong, with how it differs and why.
pub const DIFFERENT: &[[&str; 3]] = &[[
    "tests/texture.samplebias.compute.linear.hlsl",
    "it uses the descriptor",
    "DXC's -O3 replaces the sample with 0, and drops its texture",
]];
