//! Draws a fragment shader over a whole picture.

use anyhow::{Result, ensure};
use lapidary_interp::{Inputs, Interface, IoComponent, Kind, Outputs, Place, Scalar};

const CHANNEL: Scalar = Scalar { kind: Kind::Unorm, bits: 8 };

/// Gives each float input of the shader's own the place in the picture: `(u, v, 0, 1)`.
pub fn cover(interface: &Interface, inputs: &mut Inputs) {
    for port in interface.inputs.iter().filter(|port| port.ty.kind == Kind::Float) {
        if let IoComponent::Location { component, .. } = port.slot {
            let corners =
                [[0.0, 2.0, 0.0], [0.0, 0.0, 2.0], [0.0; 3], [1.0; 3]][component as usize];
            inputs.attributes.insert(port.slot, corners.map(|it| port.ty.encode(it)).into());
        }
    }
}

/// The output at location 0 as a PNG, and how many of its pixels are undefined. Those are clear,
/// like the discarded ones.
pub fn encode(
    interface: &Interface,
    inputs: &Inputs,
    outputs: &Outputs,
) -> Result<(Vec<u8>, usize)> {
    let ports = [0, 1, 2, 3].map(|component| {
        interface
            .outputs
            .iter()
            .find(|port| port.slot == IoComponent::Location { location: 0, component, index: 0 })
    });
    ensure!(ports[0].is_some(), "the shader has no output at location 0");
    let ([width, height, _], mut pixels, mut undefined) = (inputs.size, Vec::new(), 0);
    for offset in (0..u64::from(width * height)).map(|pixel| pixel * Place::STRIDE) {
        let channel = |index: usize| {
            let Some(port) = ports[index] else {
                return Some(if index == 3 { u8::MAX } else { 0 });
            };
            let number =
                port.ty.decode(outputs.read(inputs, Place::Output(port.slot), offset, port.ty)?);
            Some(if port.ty.is_real() { CHANNEL.encode(number) as u8 } else { number as u8 })
        };
        let pixel: Option<Vec<u8>> = (0..4).map(channel).collect();
        let is_kept = outputs.read(inputs, Place::Kept, offset, Scalar::BOOL) == Some(1);
        undefined += usize::from(is_kept && pixel.is_none());
        pixels.extend(pixel.as_deref().unwrap_or(&[0; 4]));
    }
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    writer.finish()?;
    Ok((file, undefined))
}
