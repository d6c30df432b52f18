//! Plants one fault at a time in a good container.

use lapidary_dxbc::container::{Component, Container};
use lapidary_dxbc::machine::Opcode::{self, *};
use lapidary_dxbc::machine::{File, Instruction, Lanes, Operand, Stage, control};
use lapidary_dxbc::validate;

fn good() -> Container {
    crate::compile(crate::bindings::PIXEL).unwrap().container
}

fn first(container: &mut Container, opcode: Opcode) -> &mut Instruction {
    container.program.code.iter_mut().find(|it| it.opcode == opcode).unwrap()
}

/// Puts instructions before the last, each with an immediate for any operand.
fn insert(container: &mut Container, opcodes: &[Opcode]) {
    let code = &mut container.program.code;
    let new =
        opcodes.iter().map(|&it| Instruction::new(it, &vec![Operand::word(1); it.roles().len()]));
    code.splice(code.len() - 1..code.len() - 1, new);
}

#[test]
fn planted_faults_are_found() {
    type Plant = fn(&mut Container);
    let faults: [(&str, Plant); 30] = [
        ("takes no `neg`", |it| first(it, Sample).operands[1].neg = true),
        ("takes no `abs`", |it| {
            let product = first(it, Mul);
            (product.opcode, product.operands[1].abs) = (IAdd, true);
        }),
        ("cannot be modified", |it| first(it, StoreRaw).control = control::SATURATE),
        ("cannot be modified", |it| {
            first(it, DclGlobalFlags).control = 0;
            first(it, Mul).control = control::PRECISE;
        }),
        ("takes no offset", |it| first(it, Mul).offset = [1, 0, 0]),
        ("not of a kind", |it| first(it, Mul).operands[1] = File::Output.at(0).with(Lanes::XYZW)),
        ("not of a kind", |it| first(it, Mul).operands[0].register = File::Input.at(4)),
        ("not of a kind", |it| first(it, Mul).operands[0].lanes = Lanes::Mask(0)),
        ("temporary is not declared", |it| first(it, DclTemps).words[0] = 0),
        ("too many temporaries", |it| first(it, DclTemps).words[0] = 4097),
        ("lane is not declared", |it| first(it, Sample).operands[1].lanes = Lanes::XYZW),
        ("register is not declared", |it| first(it, Sample).operands[2].register.number = 1),
        ("index is out of range", |it| first(it, DclConstantBuffer).operands[0].register.index = 1),
        ("beyond the limit", |it| first(it, DclSampler).operands[0].register.number = 16),
        ("other mode", |it| first(it, DclSampler).control = control::COMPARISON),
        ("declared otherwise", |it| first(it, DclResource).words[0] = 0x4444),
        ("does not work on that view", |it| {
            first(it, StoreRaw).operands[0].lanes = Lanes::Mask(0b101)
        }),
        ("render target's slot", |it| {
            [DclUavRaw, StoreRaw]
                .into_iter()
                .for_each(|op| first(it, op).operands[0].register.number = 0);
        }),
        ("feature is not listed", |it| first(it, DclUavRaw).operands[0].register.number = 8),
        ("signature lacks it", |it| it.inputs[0].mask = 1),
        ("integer is interpolated", |it| it.inputs[0].component = Component::Uint),
        ("signature clash", |it| it.outputs.push(it.outputs[0].clone())),
        ("feature is not listed", |it| it.program.stage = Stage::Vertex),
        ("only a pixel shader", |it| it.program.stage = Stage::Compute),
        ("does not end with", |it| _ = it.program.code.pop()),
        ("nothing to break", |it| insert(it, &[If, Break, EndIf])),
        ("not closed", |it| insert(it, &[Loop])),
        ("nest too deep", |it| insert(it, &[Loop; 65])),
        ("falls through", |it| insert(it, &[Switch, Case, Discard, Default, Break, EndSwitch])),
        ("case is repeated", |it| insert(it, &[Switch, Case, Case, Break, EndSwitch])),
    ];
    let mut control = good();
    insert(&mut control, &[Switch, Case, Default, Discard, Break, EndSwitch]);
    validate(&control.to_bytes()).unwrap();
    for (rule, plant) in faults {
        let mut container = good();
        plant(&mut container);
        let fault = validate(&container.to_bytes()).expect_err(rule);
        assert!(fault.rule.contains(rule), "{fault}, and not {rule}");
    }
}

#[test]
fn any_damage_to_the_file_is_found() {
    let bytes = good().to_bytes();
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] ^= 0x10;
        assert!(validate(&damaged).is_err() && validate(&bytes[..position]).is_err(), "{position}");
    }
}

/// The words are worked out from the header of the format, so the decoder is not their only judge.
#[test]
fn tokens_are_as_the_format_has_them() {
    let mut source = File::ConstantBuffer.at(2).with(Lanes::Swizzle([1, 0, 0, 0]));
    (source.register.index, source.register.relative, source.neg) = (7, Some((3, 2)), true);
    let mut mov = Instruction::new(Mov, &[File::Temp.at(1).with(Lanes::Mask(0b11)), source]);
    mov.control = control::SATURATE;
    let program = lapidary_dxbc::machine::Program { stage: Stage::Vertex, code: vec![mov] };
    let words =
        [0x0001_0050, 11, 0x0900_2036, 0x0010_0032, 1, 0x8620_8016, 0x41, 2, 7, 0x0010_002a, 3];
    assert_eq!(lapidary_dxbc::machine::encode(&program), words);
}
