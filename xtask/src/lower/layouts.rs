//! Holds the layout engine to the offsets and strides that glslang gives generated blocks.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use lapidary::lower::{Layout, Layouts, Packing};
use lapidary_ir::grammar::Decoration;
use lapidary_ir::{Module, Op, Type, TypeKind};
use lapidary_judges::{self as judges, Judges, files};
use rayon::prelude::*;

/// How many blocks go into one shader.
const BATCH: u32 = 50;

const PACKINGS: [(Packing, &str); 3] =
    [(Packing::Std140, "std140"), (Packing::Std430, "std430"), (Packing::Scalar, "scalar")];

/// Compares so many block types, in each packing.
pub fn check(judges: &Judges, count: u32) -> Result<()> {
    files::clear(&files::scratch("layouts"))?;
    let batches = (0..count.div_ceil(BATCH)).into_par_iter().map(|batch| {
        let blocks = BATCH.min(count - batch * BATCH);
        PACKINGS
            .iter()
            .map(|&packing| check_batch(judges, batch, blocks, packing))
            .sum::<Result<u64>>()
    });
    let compared = batches.sum::<Result<u64>>()?;
    println!(
        "{count} block types agree with glslang in each of 3 packings: {compared} offsets and strides"
    );
    Ok(())
}

fn check_batch(
    judges: &Judges,
    batch: u32,
    blocks: u32,
    (packing, name): (Packing, &str),
) -> Result<u64> {
    let source = files::scratch("layouts").join(format!("{batch}-{name}.comp"));
    let binary = source.with_extension("spv");
    files::write(&source, shader(batch, blocks, name).as_bytes())?;
    let mut glslang = judges.command("glslang");
    judges::output(
        glslang.args(["-V", "--target-env", "vulkan1.2", "-o"]).args([&binary, &source]),
    )?;
    let mut module = lapidary_spirv::read(&files::read_words(&binary)?)?.module;
    let variables = module.globals.iter().filter(|&&global| module[global].op == Op::Global);
    let types: Vec<_> = variables.filter_map(|&it| module.pointee(it)).collect();
    ensure!(types.len() == blocks as usize, "{}: glslang left blocks out", source.display());
    let (mut layouts, mut compared) = (Layouts::new(packing), 0);
    for (index, declared) in types.into_iter().enumerate() {
        let bare = undeclared(&mut module, declared);
        let layout = layouts.of(&module, bare)?;
        compared += compare(&module, declared, &layout, None)
            .with_context(|| format!("block {index} of {}", source.display()))?;
    }
    Ok(compared)
}

/// The same type with no offset or stride.
fn undeclared(module: &mut Module, ty: Type) -> Type {
    match module.types[ty] {
        TypeKind::Array { element, len, .. } => {
            let element = undeclared(module, element);
            module.types.intern(TypeKind::Array { element, len, stride: None })
        }
        TypeKind::Struct(id) => {
            let mut def = module.types[id].clone();
            for member in &mut def.members {
                (member.ty, member.offset) = (undeclared(module, member.ty), None);
                member.decorations.retain(|it| it.kind != Decoration::MatrixStride);
            }
            let bare = module.types.declare_struct();
            module.types.define_struct(bare, def);
            bare
        }
        _ => ty,
    }
}

/// Gives the number of offsets and strides that it compared.
fn compare(
    module: &Module,
    declared: Type,
    ours: &Layout,
    matrix_stride: Option<u32>,
) -> Result<u64> {
    let part = |index| ours.part(index).context("a part is missing");
    let agree = |what, ours: Option<u32>, theirs: Option<u32>| {
        ensure!(ours == theirs, "our {what} is {ours:?}, and glslang's {theirs:?}");
        Ok(1)
    };
    match module.types[declared] {
        TypeKind::Matrix { .. } => {
            agree("matrix stride", ours.stride().max(part(0)?.1.stride()), matrix_stride)
        }
        TypeKind::Array { element, stride, .. } => Ok(agree("stride", ours.stride(), stride)?
            + compare(module, element, part(0)?.1, matrix_stride)?),
        TypeKind::Struct(id) => {
            (0..).zip(&module.types[id].members).try_fold(0, |sum, (index, member)| {
                let (offset, layout) = part(index)?;
                let stride = module.annotation_word(&member.decorations, Decoration::MatrixStride);
                Ok(sum
                    + compare(module, member.ty, layout, stride)?
                    + agree("offset", Some(offset), member.offset)?)
            })
        }
        _ => Ok(0),
    }
}

fn shader(seed: u32, blocks: u32, packing: &str) -> String {
    let mut text = String::from(
        "#version 460\n#extension GL_EXT_scalar_block_layout : require\n\
         #extension GL_EXT_shader_explicit_arithmetic_types : require\n",
    );
    let mut rng = Rng::with_seed(seed.into());
    for block in 0..blocks {
        // Each struct may hold those before it, and the block any of them.
        let mut structs = Vec::new();
        for index in 0..rng.u32(0..4) {
            let members = members(&mut rng, &structs, &[""]);
            _ = writeln!(text, "struct S{block}_{index} {{ {members}}};");
            structs.push(format!("S{block}_{index}"));
        }
        let mut members =
            members(&mut rng, &structs, &["", "layout(row_major) ", "layout(column_major) "]);
        if rng.u32(0..4) == 0 {
            _ = write!(members, "{} rest[]; ", element(&mut rng, &structs));
        }
        _ = writeln!(
            text,
            "layout({packing}, binding = {block}) buffer B{block} {{ {members}}} b{block};"
        );
    }
    text + "void main() {}\n"
}

fn members(rng: &mut Rng, structs: &[String], qualifiers: &[&str]) -> String {
    let mut text = String::new();
    for index in 0..rng.u32(1..6) {
        let qualifier = qualifiers[rng.usize(..qualifiers.len())];
        _ = write!(text, "{qualifier}{} m{index}", element(rng, structs));
        while rng.u32(0..4) == 0 {
            _ = write!(text, "[{}]", rng.u32(1..4));
        }
        text += "; ";
    }
    text
}

fn element(rng: &mut Rng, structs: &[String]) -> String {
    const LANES: [(&str, &str); 8] = [
        ("float16_t", "f16"),
        ("float", ""),
        ("double", "d"),
        ("bool", "b"),
        ("int8_t", "i8"),
        ("uint16_t", "u16"),
        ("int", "i"),
        ("uint64_t", "u64"),
    ];
    let (scalar, prefix) = LANES[rng.usize(..LANES.len())];
    match rng.u32(0..8) {
        0..2 if !structs.is_empty() => structs[rng.usize(..structs.len())].clone(),
        0..4 => scalar.into(),
        4..6 => format!("{prefix}vec{}", rng.u32(2..5)),
        _ => format!("{}mat{}x{}", LANES[rng.usize(..3)].1, rng.u32(2..5), rng.u32(2..5)),
    }
}
