//! Holds what `D3DReflect` tells to the map, the signatures, the feature flags and the declarations.
//!
//! The numbers are those of `d3dcommon.h`, and are not taken from the compiler's own tables.

use anyhow::{Context, Result, bail, ensure};
use lapidary::dxbc::{Binding, Kind, Map, Origin, Parameter};
use lapidary_dxbc::container::{Container, Element};
use lapidary_dxbc::machine::{
    Dimension, File, Instruction, Opcode, Program, SystemValue, Traits, control,
};

/// `D3D_SHADER_REQUIRES_EARLY_DEPTH_STENCIL`, which comes from the program and not from `SFI0`.
const EARLY_TESTS: u32 = 2;
/// `D3D_NAME`, from 64: the system values that a signature gives by their names alone.
const PIXEL_OUTPUTS: [&str; 6] = [
    "SV_Target",
    "SV_Depth",
    "SV_Coverage",
    "SV_DepthGreaterEqual",
    "SV_DepthLessEqual",
    "SV_StencilRef",
];
/// `D3D_SRV_DIMENSION`, from 1.
const DIMENSIONS: [Dimension; 10] = {
    use Dimension::*;
    [
        Buffer,
        Texture1D,
        Texture1DArray,
        Texture2D,
        Texture2DArray,
        Texture2DMs,
        Texture2DMsArray,
        Texture3D,
        Cube,
        CubeArray,
    ]
};

/// One line of the judge's answer: a kind, fields `key=value`, and last perhaps a name.
#[derive(Clone, Copy)]
struct Record<'a>(&'a str);

impl<'a> Record<'a> {
    fn is(self, kind: &str) -> bool {
        self.0.split(' ').next() == Some(kind)
    }

    fn name(self) -> Option<&'a str> {
        self.0.split_once(" name=").map(|it| it.1)
    }

    fn fields(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0
            .split(" name=")
            .take(1)
            .flat_map(|it| it.split(' '))
            .filter_map(|it| it.split_once('='))
    }

    fn number(self, key: &str) -> Result<u32> {
        Ok(self.fields().find(|it| it.0 == key).context("a field is missing")?.1.parse()?)
    }

    /// Whether it has the name and every field of another.
    fn includes(self, other: Record) -> bool {
        self.name() == other.name()
            && other.fields().all(|field| self.fields().any(|it| it == field))
    }
}

/// Requires that it tells what the compiler meant, and of no other input, output or binding.
pub fn compare(container: &Container, map: &Map, told: &str) -> Result<()> {
    let (told, program) = (Vec::from_iter(told.lines().map(Record)), &container.program);
    let mut bindings = Vec::from_iter(&map.bindings);
    bindings.sort_by_key(|it| (it.kind.letter(), it.slot));
    let (instructions, temps) = (program.instructions().count(), program.temps());
    for (kind, meant) in [
        ("shader", vec![shader(container)]),
        ("statistics", vec![format!("instructions={instructions} temps={temps}")]),
        ("input", container.inputs.iter().map(element).collect()),
        ("output", container.outputs.iter().map(element).collect()),
        ("patch", container.patch_constants.iter().map(element).collect()),
        ("binding", bindings.iter().map(|it| binding(program, it)).collect::<Result<_>>()?),
    ] {
        let told = Vec::from_iter(told.iter().filter(|it| it.is(kind)));
        let counts = [told.len(), meant.len()];
        ensure!(counts[0] == counts[1], "D3DReflect counts otherwise\n{kind}: {counts:?}");
        for (told, meant) in told.into_iter().zip(meant) {
            let agrees = told.includes(Record(&meant));
            ensure!(
                agrees,
                "D3DReflect tells otherwise\nwe meant {kind} {meant}\nit tells {}",
                told.0
            );
        }
    }
    let mut buffers = bindings.into_iter().filter(|it| it.kind == Kind::ConstantBuffer);
    buffers.try_for_each(|it| constant_buffer(program, map, it, &told))
}

fn shader(Container { program, features, .. }: &Container) -> String {
    let find = |opcode| program.code.iter().find(|it| it.opcode == opcode);
    let flags = find(Opcode::DclGlobalFlags).map_or(0, |it| it.control);
    let requires =
        features.bits() | if flags & control::EARLY_TESTS != 0 { EARLY_TESTS } else { 0 };
    let group = find(Opcode::DclThreadGroup).map_or(&[0; 3][..], |it| &it.words);
    let (version, [x, y, z]) = ((program.stage as u32) << 16 | 0x50, [0, 1, 2].map(|at| group[at]));
    format!("version={version} requires={requires} x={x} y={y} z={z}")
}

fn element(it: &Element) -> String {
    let Element { semantic, index, register, mask, usage, stream, .. } = it;
    let (value, component) = (system_value(it), it.component as u32);
    format!(
        "index={index} register={register} system_value={value} component={component} mask={mask} \
         usage={usage} stream={stream} name={semantic}"
    )
}

/// `D3D_NAME`
fn system_value(element: &Element) -> u32 {
    use SystemValue::*;
    match element.system_value {
        Some(QuadU0 | QuadV0 | QuadU1 | QuadV1) => 11,
        Some(QuadInsideU | QuadInsideV) => 12,
        Some(TriangleU0 | TriangleV0 | TriangleW0) => 13,
        Some(TriangleInside) => 14,
        Some(LineDetail) => 15,
        Some(LineDensity) => 16,
        Some(other) => other as u32,
        None => (64..).zip(PIXEL_OUTPUTS).find(|it| it.1 == element.semantic).map_or(0, |it| it.0),
    }
}

fn declaration<'a>(program: &'a Program, binding: &Binding) -> Result<&'a Instruction> {
    let declares = |it: &&Instruction| {
        let register = it.operands.first().map(|it| (it.register.file, it.register.number));
        it.opcode.has(Traits::DECLARES) && register == Some((File::of(binding.kind), binding.slot))
    };
    program.code.iter().find(declares).context("the map has a register that is not declared")
}

fn binding(
    program: &Program,
    binding @ Binding { kind, slot, name, .. }: &Binding,
) -> Result<String> {
    // `D3D_SHADER_INPUT_TYPE` and `D3D_SHADER_INPUT_FLAGS`
    let (ty, flags) = match kind {
        Kind::ConstantBuffer => (0, 0),
        Kind::Texture => (2, 0xc),
        Kind::Sampler => (3, 0),
        Kind::ComparisonSampler => (3, 2),
        Kind::RwTexture => (4, 0xc),
        Kind::RawBuffer => (7, 0),
        Kind::RwRawBuffer => (8, 0),
        _ => bail!("the check does not know {kind:?}"),
    };
    let declared = declaration(program, binding)?;
    let (dimension, channel) = match kind {
        Kind::Texture | Kind::RwTexture => {
            let dimension = (1..).zip(DIMENSIONS).find(|it| it.1 as u32 == declared.field());
            (dimension.context("the dimension is unknown")?.0, declared.words[0] & 0xf)
        }
        Kind::RawBuffer | Kind::RwRawBuffer => (1, 6),
        _ => (0, 0),
    };
    Ok(format!(
        "type={ty} slot={slot} count=1 flags={flags} channel={channel} dimension={dimension} name={name}"
    ))
}

/// A buffer must hold all that the code reads, its variables, and the parameters where the map says.
fn constant_buffer(program: &Program, map: &Map, binding: &Binding, told: &[Record]) -> Result<()> {
    let mut records =
        told.iter().skip_while(|it| !it.is("buffer") || it.name() != Some(&binding.name));
    let size = records.next().context("D3DReflect lacks a constant buffer")?.number("size")?;
    let mut variables = Vec::new();
    for it in records.take_while(|it| !it.is("buffer")).filter(|it| it.is("variable")) {
        variables.push(it.number("offset")?..it.number("offset")? + it.number("size")?);
    }
    let read = 16 * declaration(program, binding)?.operands[0].register.index;
    let fits = size % 16 == 0 && read <= size && variables.iter().all(|it| it.end <= size);
    ensure!(fits, "D3DReflect tells of too small a constant buffer\n{}", binding.name);
    for (parameter, bytes) in map.parameters.iter().filter(|_| binding.origin == Origin::Parameters)
    {
        let is_there = match parameter {
            Parameter::PushConstants => bytes.end <= size,
            _ => variables.contains(bytes),
        };
        ensure!(is_there, "D3DReflect does not have {parameter:?} where the map does");
    }
    Ok(())
}
