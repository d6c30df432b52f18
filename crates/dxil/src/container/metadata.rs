//! The metadata that describes a module: its versions, its resources and its entry point.

use lapidary_direct3d::bindings::Kind;
use lapidary_direct3d::container::Features;
use lapidary_direct3d::modes::Modes;
use lapidary_direct3d::stage::Stage;

use super::signature::Entry;
use super::{Program, Resource, VALIDATOR};
use crate::llvm::{Md, Module, Space, Ty, TypeKind, Val};
use crate::select::ENTRY_NAME;

/// The flags of the entry point that say the same as a feature.
const FLAGS: [(Features, u64); 16] = [
    (Features::DOUBLES, 1 << 2),
    (Features::DOUBLE_EXTENSIONS, 1 << 6),
    (Features::VIEWPORT_AND_LAYER_FROM_ANY_SHADER, 1 << 9),
    (Features::STENCIL_REF, 1 << 11),
    (Features::TILED_RESOURCES, 1 << 12),
    (Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS, 1 << 13),
    (Features::UAVS_64, 1 << 15),
    (Features::UAVS_AT_EVERY_STAGE, 1 << 16),
    (Features::WAVES, 1 << 19),
    (Features::INT64, 1 << 20),
    (Features::VIEW_ID, 1 << 21),
    (Features::BARYCENTRICS, 1 << 22),
    (Features::NATIVE_16_BIT, 1 << 23 | 1 << 5),
    (Features::RAY_QUERIES, 1 << 25),
    (Features::TYPED_ATOMIC_INT64, 1 << 27),
    (Features::SHARED_ATOMIC_INT64, 1 << 28),
];
const TESTS_EARLY: u64 = 1 << 3;
const HAS_RAW_BUFFERS: u64 = 1 << 4;

/// The greatest tessellation factor, which is also Vulkan's least limit.
const MAX_FACTOR: f32 = 64.0;

pub fn describe(program: &mut Program, has_names: bool) {
    let view_state = (program.modes.stage != Stage::Compute).then(|| program.view_state());
    let flags = flags(program);
    let Program { code: m, modes, model, features, resources, signatures, .. } = program;
    m.has_narrow_layout = features.contains(Features::NATIVE_16_BIT);

    let profile = [m.metadata.string(modes.stage.name()), m.md_int(6), m.md_int(model.minor())];
    let mut named = vec![
        ("dx.version", m.md_ints(&[1, model.minor()])),
        ("dx.valver", m.md_ints(&VALIDATOR)),
        ("dx.shaderModel", m.metadata.tuple(profile)),
    ];
    let classes = [0, 1, 2, 3].map(|class| {
        let own = (0..).zip(resources.iter().filter(|it| it.class() == class));
        let records = own.map(|(id, it)| resource(m, id, it, has_names)).collect();
        m.metadata.list(records)
    });
    let resources = (!resources.is_empty()).then(|| m.metadata.tuple(classes));
    named.extend(resources.map(|it| ("dx.resources", it)));
    // Microsoft's disassembler cannot read the state of a shader that has no registers.
    if let Some(words) = view_state.filter(|words| words.iter().any(|&it| it != 0)) {
        let words: Vec<_> = words.into_iter().map(|it| m.int(it)).collect();
        let array = m.array(&words);
        named.push(("dx.viewIdState", values(m, &[array])));
    }

    let sides = signatures.each_ref().map(|side| {
        let records = (0..).zip(&side.entries).map(|(id, it)| element(m, id, it)).collect();
        m.metadata.list(records)
    });
    let signatures = sides.iter().any(Option::is_some).then(|| m.metadata.tuple(sides));
    let (function, name) = (m.metadata.value(m.functions[0].value), m.metadata.string(ENTRY_NAME));
    let entry = [Some(function), Some(name), signatures, resources, properties(m, modes, flags)];
    named.push(("dx.entryPoints", m.metadata.tuple(entry)));
    m.metadata.named = named;
}

fn values(m: &mut Module, constants: &[Val]) -> Md {
    let parts: Vec<_> = constants.iter().map(|&it| m.metadata.value(it)).collect();
    m.metadata.tuple(parts)
}

/// Tags, each followed by its number, or null if there are none.
fn tags(m: &mut Module, tags: &[(u32, Option<u32>)]) -> Option<Md> {
    let numbers: Vec<_> =
        tags.iter().filter_map(|&(tag, number)| Some([tag, number?])).flatten().collect();
    (!numbers.is_empty()).then(|| m.md_ints(&numbers))
}

fn flags(program: &Program) -> u64 {
    let is_raw =
        |it: &Resource| matches!(it.bound.binding.kind, Kind::RawBuffer | Kind::RwRawBuffer);
    let of_features = FLAGS.map(|(feature, flag)| (program.features.contains(feature), flag));
    let own = [
        (program.modes.tests_early, TESTS_EARLY),
        (program.resources.iter().any(is_raw), HAS_RAW_BUFFERS),
    ];
    of_features.iter().chain(&own).filter(|it| it.0).map(|it| it.1).sum()
}

/// The flags of the entry point, and the state of its stage.
fn properties(m: &mut Module, modes: &Modes, flags: u64) -> Option<Md> {
    let mut parts = Vec::new();
    if flags != 0 {
        let flags = m.scalar(Ty::I64, flags);
        parts.extend([m.md_int(0), m.metadata.value(flags)]);
    }
    let (tag, state) = match (&modes.patches, &modes.geometry, modes.group) {
        (Some(patches), ..) if let Some(hull) = patches.hull => {
            let numbers = [
                hull.input_points,
                patches.points,
                patches.domain as u32,
                hull.spacing as u32,
                hull.output as u32,
            ];
            let (numbers, most) = (numbers.map(|it| m.int(it)), m.float(MAX_FACTOR));
            (3, values(m, &[&[m.functions[1].value], &numbers[..], &[most]].concat()))
        }
        (Some(patches), ..) => (2, m.md_ints(&[patches.domain as u32, patches.points])),
        (_, Some(it), _) => (
            1,
            m.md_ints(&[
                it.input as u32,
                it.max_vertices,
                it.stream_mask(),
                it.output as u32,
                it.instances,
            ]),
        ),
        (.., Some(group)) => (4, m.md_ints(&group)),
        _ => return m.metadata.list(parts),
    };
    parts.extend([m.md_int(tag), state]);
    m.metadata.list(parts)
}

fn element(m: &mut Module, id: u32, entry: &Entry) -> Md {
    let (first, column) = (entry.first(), entry.first_column());
    let indices = m.md_ints(&Vec::from_iter(entry.rows.iter().map(|it| it.index)));
    let nonzero = |number: u32| Some(number).filter(|&it| it != 0);
    let tags = tags(m, &[(0, nonzero(first.stream)), (3, nonzero((entry.used >> column).into()))]);
    let [component, kind, interpolation, columns, column] = [
        entry.component(),
        entry.kind,
        entry.interpolation,
        entry.columns(),
        entry.register().map_or(u8::MAX, |_| column),
    ]
    .map(|it| {
        let byte = m.byte(it);
        m.metadata.value(byte)
    });
    let [id, rows, row] = [id, entry.rows.len() as u32, first.register].map(|it| m.md_int(it));
    let name = m.metadata.string(&first.semantic);
    let fields = [id, name, component, kind, indices, interpolation, rows, columns, row, column];
    m.metadata.tuple(fields.map(Some).into_iter().chain([tags]))
}

fn resource(m: &mut Module, id: u32, resource: &Resource, has_names: bool) -> Md {
    let (binding, ty) = (&resource.bound.binding, type_of(m, resource));
    let (symbol, name) =
        (m.undef(ty), m.metadata.string(if has_names { &binding.name } else { "" }));
    let mut fields = vec![m.md_int(id), m.metadata.value(symbol), name];
    fields.extend([binding.space, binding.slot, binding.range_size()].map(|it| m.md_int(it)));
    match binding.kind.letter() {
        'b' => fields.push(m.md_int(resource.bound.bytes)),
        's' => fields.push(m.md_int((binding.kind == Kind::ComparisonSampler).into())),
        // The number of samples is left open.
        't' => fields.extend([resource.shape(), 0].map(|it| m.md_int(it))),
        // It has no counter, and is not ordered by the rasteriser.
        _ => {
            fields.push(m.md_int(resource.shape()));
            for flag in [resource.bound.is_coherent, false, false] {
                let flag = m.boolean(flag);
                fields.push(m.metadata.value(flag));
            }
        }
    }
    // DXC gives an acceleration structure elements of 32 bits.
    let component =
        resource.component().or((binding.kind == Kind::AccelerationStructure).then_some(4));
    let tags = tags(m, &[(0, component), (3, resource.has_wide_atomics.then_some(1))]);
    m.metadata.tuple(fields.into_iter().map(Some).chain([tags]))
}

/// A pointer to what it would be in HLSL. From that, the validator reads how wide a texel is.
fn type_of(m: &mut Module, resource: &Resource) -> Ty {
    let (binding, rows) = (&resource.bound.binding, resource.bound.bytes / 16);
    let (name, contents) = match resource.texel.unwrap_or((Ty::I32, 1)) {
        _ if binding.kind == Kind::ConstantBuffer => {
            let row = m.types.intern(TypeKind::Vector(Ty::I32, 4));
            (format!("rows{rows}"), m.types.intern(TypeKind::Array(row, rows)))
        }
        (ty, 1) => (ty.suffix().into(), ty),
        (ty, count) => {
            (format!("v{count}{}", ty.suffix()), m.types.intern(TypeKind::Vector(ty, count)))
        }
    };
    let one = m.types.named(&["resource.", &name], &[contents]);
    let all =
        if binding.count == 1 { one } else { m.types.intern(TypeKind::Array(one, binding.count)) };
    m.types.intern(TypeKind::Pointer(all, Space::Private))
}
