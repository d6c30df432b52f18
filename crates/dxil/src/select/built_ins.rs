//! Built-in inputs: system values, and what is made of those and of parameters. Each lane is a word.

use std::ops::Range;

use lapidary_analysis::interface::IoVariable;
use lapidary_backend::Error;
use lapidary_direct3d::bindings::Parameter;
use lapidary_direct3d::fences::Fence;
use lapidary_direct3d::ports::{Connection, PortWord, Side};
use lapidary_direct3d::signature::{Component, Element, Interpolation, SystemValue};
use lapidary_direct3d::stage::Stage;
use lapidary_direct3d::tessellation::Domain;
use lapidary_ir::grammar::{BuiltIn, Decoration};

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Atomic, Binary, Kind, Ty, Val};
use crate::ops::Dx;

impl Selector<'_> {
    /// Makes the ports that a built-in needs whether or not it is read.
    pub fn declare_built_in(&mut self, io: &IoVariable, built_in: BuiltIn) -> Connection {
        match built_in {
            BuiltIn::SampleId | BuiltIn::SamplePosition => {
                _ = self.ports.generated(SystemValue::SampleIndex)
            }
            BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR => {
                return self.barycentrics(io, built_in);
            }
            _ => {}
        }
        Connection::BuiltIn(built_in)
    }

    fn barycentrics(&mut self, io: &IoVariable, built_in: BuiltIn) -> Connection {
        let is_linear = built_in == BuiltIn::BaryCoordNoPerspKHR;
        let has = |kind| self.module.has_decoration(io.variable, kind);
        let interpolation =
            Interpolation::smooth(is_linear, has(Decoration::Sample), has(Decoration::Centroid));
        let semantic = ("SV_Barycentrics", is_linear.into());
        let (side, element) =
            (Side::Input, Element::new(semantic, Component::Float, Element::NO_REGISTER, 0b111));
        let (port, declared) = self.ports.add(side, element);
        declared.interpolation = interpolation;
        Connection::Words((0..3).map(|lane| Some(PortWord { side, port, lane })).collect())
    }

    /// One that has an operation of its own.
    pub fn system_value(&mut self, op: Dx, arguments: &[Val]) -> Val {
        self.b.call(op, Ty::I32, Ty::I32, arguments)
    }

    fn axes(&mut self, op: Dx) -> Lanes {
        let axis = |axis| {
            let axis = self.b.int(axis);
            self.system_value(op, &[axis])
        };
        (0..3).map(axis).collect()
    }

    fn generated(&mut self, value: SystemValue) -> Val {
        let word = self.ports.generated(value);
        self.read_word(word, None)
    }

    fn parameter(&mut self, parameter: Parameter, lanes: Range<u32>) -> Result<Lanes> {
        let (number, row) = self.registers.parameter(parameter, lanes.clone())?;
        let (handle, index) = (self.fixed_handle(number, 0), self.b.int(row));
        Ok(lanes.map(|lane| self.in_row(handle, row + 1, index, Ty::I32, lane)).collect())
    }

    pub fn pixel_position(&mut self) -> Result<Lanes> {
        let first = self.ports.pixel_position()?;
        Ok((0..4).map(|lane| self.read_word(PortWord { lane, ..first }, None)).collect())
    }

    pub fn is_helper(&mut self) -> Result<Val> {
        self.only_in(Stage::Pixel, "helper invocations")?;
        Ok(self.b.call(Dx::IsHelperLane, Ty::I1, Ty::I1, &[]))
    }

    pub fn built_in(&mut self, built_in: BuiltIn) -> Result<Lanes> {
        use BuiltIn as B;
        Ok(one(match built_in {
            B::BaseVertex => return self.parameter(Parameter::BaseVertex, 0..1),
            B::BaseInstance => return self.parameter(Parameter::BaseInstance, 1..2),
            B::DrawIndex => return self.parameter(Parameter::DrawIndex, 2..3),
            B::NumWorkgroups => return self.parameter(Parameter::WorkgroupCount, 0..3),
            B::GlobalInvocationId => return Ok(self.axes(Dx::ThreadId)),
            B::WorkgroupId => return Ok(self.axes(Dx::GroupId)),
            B::LocalInvocationId => return Ok(self.axes(Dx::ThreadIdInGroup)),
            B::LocalInvocationIndex => self.system_value(Dx::ThreadIndexInGroup, &[]),
            // Vulkan's count from the draw's base, and the machine's from 0.
            B::VertexIndex | B::VertexId | B::InstanceIndex => {
                let (base, value) = match built_in {
                    B::InstanceIndex => (B::BaseInstance, SystemValue::InstanceId),
                    _ => (B::BaseVertex, SystemValue::VertexId),
                };
                let (base, id) = (self.built_in(base)?[0], self.generated(value));
                self.b.binary(Binary::Add, id, base)
            }
            B::InstanceId => self.generated(SystemValue::InstanceId),
            B::FragCoord => {
                let (mut lanes, unit) = (self.pixel_position()?, self.b.float(1.0));
                lanes[3] = self.b.binary(Binary::SDiv, unit, lanes[3]);
                return Ok(lanes);
            }
            B::FrontFacing => self.generated(SystemValue::IsFrontFace),
            B::PrimitiveId if self.modes.stage == Stage::Pixel => {
                self.generated(SystemValue::PrimitiveId)
            }
            B::PrimitiveId => self.system_value(Dx::PrimitiveId, &[]),
            B::SampleId => self.system_value(Dx::SampleIndex, &[]),
            B::SamplePosition => return Ok(self.sample_position()),
            B::SampleMask => self.sample_mask(),
            B::HelperInvocation => self.is_helper().map(|it| self.b.resize(it, Ty::I32, false))?,
            B::InvocationId => match &self.modes.geometry {
                Some(geometry) if geometry.instances == 1 => self.b.int(0),
                Some(_) => self.system_value(Dx::GeometryInstance, &[]),
                None => self.system_value(Dx::ControlPointId, &[]),
            },
            B::TessCoord => {
                let is_triangle =
                    self.modes.patches.as_ref().is_some_and(|it| it.domain == Domain::Triangles);
                let lane = |lane| {
                    let lane = self.b.byte(lane);
                    self.b.call(Dx::DomainLocation, Ty::F32, Ty::F32, &[lane])
                };
                return Ok((0..2 + u8::from(is_triangle)).map(lane).collect());
            }
            // The stage before can have given no other.
            B::PointSize => self.b.float(1.0),
            B::ViewIndex if self.modes.stage != Stage::Compute => {
                self.system_value(Dx::ViewId, &[])
            }
            // Each node of an adapter has its own command lists.
            B::DeviceIndex => self.b.int(0),
            B::SubgroupSize => self.wave_size(),
            B::SubgroupLocalInvocationId => self.lane_index(),
            B::SubgroupId => self.subgroup_id(),
            B::NumSubgroups => {
                let (threads, size) = (self.threads(), self.wave_size());
                let rounded = self.b.binary_with(Binary::Add, size, (threads - 1).into());
                self.b.binary(Binary::UDiv, rounded, size)
            }
            B::SubgroupEqMask
            | B::SubgroupGeMask
            | B::SubgroupGtMask
            | B::SubgroupLeMask
            | B::SubgroupLtMask => {
                return Ok(self.lane_mask(built_in));
            }
            _ => return Err(Error::lacks(format!("the built-in {built_in}"))),
        }))
    }

    pub fn threads(&self) -> u32 {
        self.modes.group.map_or(1, |group| group.iter().product())
    }

    /// Where the sample lies in its pixel. The machine counts from the middle.
    fn sample_position(&mut self) -> Lanes {
        let (index, b) = (self.system_value(Dx::SampleIndex, &[]), &mut self.b);
        let (ty, half) = (b.dx_struct("SamplePos", &[Ty::F32; 2]), b.float(0.5));
        let position = b.call(Dx::SamplePosition, Ty::VOID, ty, &[index]);
        let lane = |lane| {
            let offset = b.extract(position, lane);
            b.binary(Binary::Add, offset, half)
        };
        (0..2).map(lane).collect()
    }

    /// Vulkan shows a sample only its own bit.
    fn sample_mask(&mut self) -> Val {
        let all = self.system_value(Dx::Coverage, &[]);
        if !self.ports.runs_per_sample() {
            return all;
        }
        self.ports.generated(SystemValue::SampleIndex);
        let (index, bit) = (self.system_value(Dx::SampleIndex, &[]), self.b.int(1));
        let own = self.b.binary(Binary::Shl, bit, index);
        self.b.binary(Binary::And, all, own)
    }

    /// The machine does not number its waves. A row of threads fills them in order. Any other group
    /// may be cut into tiles, so there each wave draws a number from a counter.
    fn subgroup_id(&mut self) -> Val {
        if let Some([_, 1, 1]) = self.modes.group {
            let (thread, size) = (self.system_value(Dx::ThreadIndexInGroup, &[]), self.wave_size());
            return self.b.binary(Binary::UDiv, thread, size);
        } else if let Some(id) = self.phase.subgroup_id {
            return id;
        }
        let (counter, zero) = (self.b.shared_array(Ty::I32, 1), self.b.int(0));
        self.b.store(counter, zero, zero);
        self.fence(Fence::THREADS | Fence::SHARED);
        let b = &mut self.b;
        let (pointer, is_first) =
            (b.element(counter, zero), b.call(Dx::WaveIsFirstLane, Ty::VOID, Ty::I1, &[]));
        let step = b.resize(is_first, Ty::I32, false);
        let drawn = b.emit(Kind::Atomic(Atomic::Add), Ty::I32, &[pointer, step]);
        *self.phase.subgroup_id.insert(b.op(Dx::WaveReadFirst, &[drawn]))
    }
}
