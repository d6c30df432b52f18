//! Microsoft's disassembler and reflection, as judges of our containers, and FXC as their model.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use lapidary::{Input, Optimizer, Request, dxbc, source};
use lapidary_dxbc::container::{Container, Features};
use lapidary_dxbc::machine::{File, Operand};
use lapidary_judges::d3dcompiler::D3dCompiler;
use lapidary_judges::files;

use super::{listing, reflection};
use crate::setting::Setting;

const COMPILE_LIMIT: Duration = Duration::from_secs(60);
const PLANTED_IN: &str = "#version 450
    layout(binding = 0) uniform sampler2D albedo;
    layout(location = 0) in vec2 at;
    layout(location = 0) out vec4 colour;
    void main() { colour = texture(albedo, at) * 0.1; }";

/// Requires that both read `bytes` as what the compiler says of its output.
pub fn agree(library: &D3dCompiler, bytes: &[u8], output: &dxbc::Output) -> Result<()> {
    listing::compare(&output.listing(), &disassemble(library, bytes)?)?;
    let container = Container::from_bytes(&output.bytes)?;
    reflection::compare(&container, &output.map, &reflect(library, bytes)?)
}

fn disassemble(library: &D3dCompiler, bytes: &[u8]) -> Result<String> {
    library.disassemble(bytes, true)?.map_err(|why| anyhow!("D3DDisassemble refuses it: {why}"))
}

fn reflect(library: &D3dCompiler, bytes: &[u8]) -> Result<String> {
    library.reflect(bytes)?.map_err(|why| anyhow!("D3DReflect refuses it: {why}"))
}

/// The name of a fault, how the message for it starts, and what plants it.
type Fault = (&'static str, &'static str, fn(&mut Container));

const FAULTS: [Fault; 6] = [
    ("a negation", "Microsoft's", |it| factor(it).neg ^= true),
    ("a constant's last bit", "Microsoft's", |it| factor(it).values[0] ^= 1),
    ("an input's register", "D3DReflect tells", |it| it.inputs[0].register += 1),
    ("an output's mask", "D3DReflect tells", |it| it.outputs[0].mask ^= 1),
    ("a feature flag", "D3DReflect tells", |it| it.features.toggle(Features::UAVS_64)),
    ("a binding's slot", "D3DReflect tells", |it| {
        // The fourth word is the offset of the bindings, and a binding's sixth is its slot.
        let bindings = it.reflection[3] as usize / 4;
        it.reflection[bindings + 5] += 1;
    }),
];

/// The constant in [`PLANTED_IN`].
fn factor(container: &mut Container) -> &mut Operand {
    let mut operands = container.program.code.iter_mut().flat_map(|it| &mut it.operands);
    operands.find(|it| it.register.file == File::Immediate).expect("it has a constant")
}

/// Damages each part of a container in turn, and requires that it is noticed. Gives how many.
pub fn plant_faults(library: &D3dCompiler) -> Result<usize> {
    let (front_end, options) = (source::Options::default(), Setting::O.options());
    let input = Input::source(PLANTED_IN, "planted.frag", &front_end);
    let words = files::words(&Request::new(input, &options).compile().code?.to_bytes());
    let output = Optimizer::new(options).dxbc(&words, &Default::default())?;
    agree(library, &output.bytes, &output)?;
    let notice = |name: &str, start: &str, bytes: &[u8]| {
        let error = agree(library, bytes, &output).err();
        let error = error.with_context(|| format!("a fault in {name} goes unnoticed"))?;
        if error.to_string().starts_with(start) { Ok(()) } else { Err(error) }
    };
    for (name, start, plant) in FAULTS {
        let mut container = Container::from_bytes(&output.bytes)?;
        plant(&mut container);
        notice(name, start, &container.to_bytes())?;
    }
    let mut bytes = output.bytes.clone();
    bytes[4] ^= 1;
    notice("the checksum", "D3DDisassemble refuses", &bytes)?;
    Ok(FAULTS.len() + 1)
}

/// Has FXC compile `shaders/fxc`, where each file is named for its profile. Gives how many there are.
///
/// We must list its programs as Microsoft does, and write them back with the same statistics.
pub fn follow_fxc(library: &D3dCompiler) -> Result<usize> {
    let folder = files::root().join("crates/conformance/shaders/fxc");
    let follow = |name: &str| {
        let profile = Path::new(name).file_stem().and_then(|it| Path::new(it).extension());
        let profile = profile.context("its name has no profile")?.to_string_lossy();
        let compiled =
            library.compile(&files::read(&folder.join(name))?, &profile, COMPILE_LIMIT)?;
        let theirs = compiled.map_err(|why| anyhow!(why))?.bytes;
        let container = Container::from_bytes(&theirs)?;
        listing::compare(&container.program.to_string(), &disassemble(library, &theirs)?)?;
        let [ours, theirs] = [reflect(library, &container.to_bytes())?, reflect(library, &theirs)?];
        let difference = ours.lines().zip(theirs.lines()).find(|(our, their)| our != their);
        let (our, their) = difference.unwrap_or_default();
        ensure!(ours == theirs, "D3DReflect tells otherwise\nof ours  {our}\nof FXC's {their}");
        Ok(())
    };
    let names = files::list(&folder)?;
    names.iter().try_for_each(|name| follow(name).with_context(|| name.clone()))?;
    Ok(names.len())
}
