//! A signature as DXIL has it. An entry may have several rows, as the tessellation factors do.

use lapidary_direct3d::container::words_of;
use lapidary_direct3d::ports::{Port, Side};
use lapidary_direct3d::signature::{Component, Element, Interpolation, SystemValue};
use lapidary_direct3d::stage::Stage;

/// Each system value, with its `DXIL::SemanticKind`. Those that shader model 5 knows only by their
/// names also have their `D3D_NAME`.
const SYSTEM_VALUES: [(&str, u8, u32); 19] = [
    ("SV_VertexID", 1, 0),
    ("SV_InstanceID", 2, 0),
    ("SV_Position", 3, 0),
    ("SV_RenderTargetArrayIndex", 4, 0),
    ("SV_ViewportArrayIndex", 5, 0),
    ("SV_ClipDistance", 6, 0),
    ("SV_CullDistance", 7, 0),
    ("SV_PrimitiveID", 10, 0),
    ("SV_SampleIndex", 12, 0),
    ("SV_IsFrontFace", 13, 0),
    ("SV_Coverage", 14, 66),
    ("SV_Target", 16, 64),
    ("SV_Depth", 17, 65),
    ("SV_DepthLessEqual", 18, 68),
    ("SV_DepthGreaterEqual", 19, 67),
    ("SV_StencilRef", 20, 69),
    ("SV_TessFactor", 25, 0),
    ("SV_InsideTessFactor", 26, 0),
    ("SV_Barycentrics", 28, 23),
];

pub struct Entry {
    /// An element for each row.
    pub rows: Vec<Element>,
    /// `DXIL::SemanticKind`, which is 0 for anything but a system value.
    pub kind: u8,
    /// `DXIL::InterpolationMode`, which is 0 where nothing is ever interpolated.
    pub interpolation: u8,
    /// The lanes of its registers that are read, or if it is an output written.
    pub used: u8,
    /// The `D3D_NAME` of one whose elements have no system value.
    name: u32,
}

impl Entry {
    pub fn first(&self) -> &Element {
        &self.rows[0]
    }

    /// Its first register, if it has any.
    pub fn register(&self) -> Option<u32> {
        Some(self.first().register).filter(|&it| it != Element::NO_REGISTER)
    }

    pub fn first_column(&self) -> u8 {
        self.first().mask.trailing_zeros() as u8
    }

    pub fn columns(&self) -> u8 {
        8 - self.first().mask.leading_zeros() as u8 - self.first_column()
    }

    /// `DXIL::ComponentType`
    pub fn component(&self) -> u8 {
        match self.first().component {
            Component::Sint => 4,
            Component::Uint => 5,
            Component::Float => 9,
        }
    }
}

pub struct Signature {
    /// By stream, register and lane.
    pub entries: Vec<Entry>,
    /// The entry and the row of each port that is listed, by its provisional number.
    places: Vec<Option<(usize, usize)>>,
}

impl Signature {
    /// `used` has the lanes of each port that the code reads, or on the side of outputs writes.
    pub fn new(stage: Stage, side: Side, ports: Vec<Port>, used: &[u8]) -> Self {
        let is_read = side == Side::Input || (side, stage) == (Side::Patch, Stage::Domain);
        let is_interpolated = !matches!(
            (side, stage),
            (Side::Patch, _) | (Side::Input, Stage::Vertex) | (Side::Output, Stage::Pixel)
        );
        let mut all = Self { entries: Vec::new(), places: vec![None; ports.len()] };
        let mut ports: Vec<_> = ports.into_iter().enumerate().collect();
        lapidary_ir::sort_by_key(&mut ports, |(_, Port { element: it, .. })| {
            (it.stream, it.register, it.mask.trailing_zeros())
        });
        for (number, Port { mut element, interpolation, is_kept }) in ports {
            let used = used.get(number).copied().unwrap_or(0);
            // A domain shader lists all that its hull shader makes.
            if side == Side::Input && used == 0 && !is_kept && stage != Stage::Domain {
                continue;
            }
            element.usage = used;
            let is_factor = element.system_value.is_some_and(SystemValue::is_factor);
            if !is_factor
                || all.entries.last().is_none_or(|it| it.first().semantic != element.semantic)
            {
                let known = SYSTEM_VALUES.iter().find(|it| it.0 == element.semantic);
                let (_, kind, name) = known.copied().unwrap_or_default();
                let is_listed_only =
                    stage == Stage::Geometry && element.register == Element::NO_REGISTER;
                let interpolation = match element.system_value {
                    _ if !is_interpolated || is_listed_only => 0,
                    Some(SystemValue::Position) if stage != Stage::Pixel => {
                        Interpolation::NoPerspective as u8
                    }
                    _ => interpolation as u8,
                };
                all.entries.push(Entry { rows: Vec::new(), kind, interpolation, used: 0, name });
            }
            let position = all.entries.len() - 1;
            let entry = &mut all.entries[position];
            all.places[number] = Some((position, entry.rows.len()));
            entry.used |= used;
            entry.rows.push(element);
        }
        for entry in &mut all.entries {
            entry
                .rows
                .iter_mut()
                .for_each(|it| it.usage = if is_read { entry.used } else { 0xf & !entry.used });
        }
        all
    }

    /// An element for each row.
    pub fn elements(&self) -> Vec<Element> {
        self.entries.iter().flat_map(|it| &it.rows).cloned().collect()
    }

    /// Takes the semantics of [those](Self::elements), which a vertex shader's inputs may be given.
    pub fn rename(&mut self, elements: Vec<Element>) {
        self.entries
            .iter_mut()
            .flat_map(|it| &mut it.rows)
            .zip(elements)
            .for_each(|(old, new)| *old = new);
    }

    /// The entry, the row and the column by which an instruction names a lane of a port.
    pub fn name(&self, port: usize, lane: u8) -> (u32, u32, u8) {
        let (entry, row) = self.places[port].expect("the code uses it");
        (entry as u32, row as u32, lane - self.entries[entry].first_column())
    }

    /// The place of a lane of a port among the words of all registers, if it lies in one.
    pub fn word(&self, port: usize, lane: u8) -> Option<usize> {
        let (entry, row) = self.places[port]?;
        Some(4 * (self.entries[entry].register()? as usize + row) + usize::from(lane))
    }

    /// How many words a stream has, up to its last.
    pub fn words(&self, stream: u32) -> u32 {
        let end = |it: &Entry| {
            Some(
                4 * (it.register()? + it.rows.len() as u32 - 1)
                    + u32::from(it.first_column() + it.columns()),
            )
        };
        self.entries
            .iter()
            .filter(|it| it.first().stream == stream)
            .filter_map(end)
            .max()
            .unwrap_or(0)
    }

    /// The same in registers.
    pub fn rows(&self, stream: u32) -> u32 {
        self.words(stream).div_ceil(4)
    }

    /// The words of an `ISG1`, `OSG1` or `PSG1` part.
    pub fn encode(&self) -> Vec<u32> {
        let count = self.entries.iter().map(|it| it.rows.len() as u32).sum::<u32>();
        let (mut records, mut names, mut known) =
            (Vec::new(), Vec::new(), Vec::<(&str, u32)>::new());
        for entry in &self.entries {
            let semantic = &entry.first().semantic;
            let offset =
                known.iter().find(|it| it.0 == semantic).map(|it| it.1).unwrap_or_else(|| {
                    known.push((semantic, 8 + 32 * count + names.len() as u32));
                    names.extend(semantic.bytes().chain([0]));
                    known[known.len() - 1].1
                });
            records.extend(entry.rows.iter().map(|it| {
                let name = it.system_value.map_or(entry.name, |it| it.in_signature().0);
                let masks = u32::from(it.mask) | u32::from(it.usage) << 8;
                [it.stream, offset, it.index, name, it.component as u32, it.register, masks, 0]
            }));
        }
        // By stream, register and name.
        lapidary_ir::sort_by_key(&mut records, |it| (it[0], it[5], it[1]));
        [count, 8]
            .into_iter()
            .chain(records.into_iter().flatten())
            .chain(words_of(&names))
            .collect()
    }
}
