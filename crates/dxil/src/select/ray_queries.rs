//! Ray queries. Each variable is a handle, which is made once.

use lapidary_analysis::descriptors::Descriptor;
use lapidary_analysis::interface::innermost;
use lapidary_backend::Error;
use lapidary_ir::grammar::Opcode;
use lapidary_ir::{Module, Op, Type, TypeKind, Value};

use super::lanes::{Lanes, one};
use super::{Result, Selector};
use crate::llvm::{Ty, Val};
use crate::ops::Dx;

fn is_opaque(module: &Module, ty: Type, opcode: Opcode) -> bool {
    matches!(module.types[ty], TypeKind::Opaque { opcode: it, .. } if it == opcode)
}

/// Whether a value is an acceleration structure, or points to one.
pub fn is_scene(module: &Module, value: Value) -> bool {
    is_opaque(
        module,
        module.pointee(value).unwrap_or(module[value].ty),
        Opcode::TypeAccelerationStructureKHR,
    )
}

/// Whether a type is a ray query, or an array of those.
pub fn holds_queries(module: &Module, ty: Type) -> bool {
    is_opaque(module, innermost(module, ty), Opcode::TypeRayQueryKHR)
}

/// The operations that read something of the candidate hit, and of the committed one.
fn getters(op: Op) -> Option<[Dx; 2]> {
    use Dx::*;
    Some(match op {
        Op::RayQueryTMin => [RayTMin; 2],
        Op::RayQueryFlags => [RayFlags; 2],
        Op::RayQueryWorldOrigin => [WorldOrigin; 2],
        Op::RayQueryWorldDirection => [WorldDirection; 2],
        Op::RayQueryCandidateIsOpaque => [CandidateIsNonOpaque; 2],
        Op::RayQueryType => [CandidateType, CommittedStatus],
        Op::RayQueryT => [CandidateT, CommittedT],
        // The two APIs call the instance's numbers by each other's names.
        Op::RayQueryCustomIndex => [CandidateInstanceId, CommittedInstanceId],
        Op::RayQueryInstanceId => [CandidateInstanceIndex, CommittedInstanceIndex],
        Op::RayQueryRecordOffset => [CandidateHitGroup, CommittedHitGroup],
        Op::RayQueryGeometryIndex => [CandidateGeometry, CommittedGeometry],
        Op::RayQueryPrimitiveIndex => [CandidatePrimitive, CommittedPrimitive],
        Op::RayQueryBarycentrics => [CandidateBarycentrics, CommittedBarycentrics],
        Op::RayQueryFrontFace => [CandidateFrontFace, CommittedFrontFace],
        Op::RayQueryObjectOrigin => [CandidateOrigin, CommittedOrigin],
        Op::RayQueryObjectDirection => [CandidateDirection, CommittedDirection],
        Op::RayQueryObjectToWorld => [CandidateToWorld, CommittedToWorld],
        Op::RayQueryWorldToObject => [CandidateToObject, CommittedToObject],
        _ => return None,
    })
}

impl Selector<'_> {
    pub fn ray_query(&mut self, inst: Value) -> Result<Lanes> {
        let (op, operands) = (self.module[inst].op, self.module.operands(inst));
        let mut arguments = one(self.query_handle(operands[0])?);
        let action = match op {
            Op::RayQueryInitialize => {
                let traced = self.trace(inst, operands[1], Descriptor::of_image)?;
                let number = self.registers.scene((traced.resource, None))?;
                arguments.push(self.handle(number, &traced)?);
                arguments.extend(self.joined(&operands[2..])?);
                Dx::TraceRay
            }
            Op::RayQueryGenerate => {
                arguments.push(self.scalar(operands[1])?);
                Dx::CommitProcedural
            }
            Op::RayQueryConfirm => Dx::CommitTriangle,
            Op::RayQueryTerminate => Dx::Abort,
            Op::RayQueryProceed => {
                return Ok(one(self.b.call(Dx::Proceed, Ty::I1, Ty::I1, &arguments)));
            }
            _ => return self.ray_state(inst, arguments[0]),
        };
        self.b.call(action, Ty::VOID, Ty::VOID, &arguments);
        Ok(Lanes::new())
    }

    fn query_handle(&mut self, pointer: Value) -> Result<Val> {
        let (variable, indices) = self.path(pointer)?;
        let Some(path) = indices.iter().map(|&it| self.module.bits(it)).collect() else {
            return Err(Error::lacks("arrays of ray queries that are indexed at run time"));
        };
        let key = (variable, path);
        let known = self.phase.queries.get(&key).copied();
        let handle = known.unwrap_or_else(|| {
            let flags = self.b.int(0);
            self.in_prologue(|s| s.b.call(Dx::AllocateRayQuery, Ty::VOID, Ty::I32, &[flags]))
        });
        Ok(*self.phase.queries.entry(key).or_insert(handle))
    }

    fn ray_state(&mut self, inst: Value, query: Val) -> Result<Lanes> {
        let (module, op, ty) = (self.module, self.module[inst].op, self.module[inst].ty);
        let getters = getters(op)
            .ok_or_else(|| Error::lacks("the positions of a triangle that a ray hit"))?;
        let hit = module.operands(inst).get(1).map(|&it| self.scalar(it)).transpose()?;
        let getter = getters[usize::from(hit.is_some_and(|it| self.b.bits(it) != Some(0)))];
        let (count, b) = (self.lane_count(ty)? as u8, &mut self.b);
        let lane = |lane: u8| {
            let place = match op {
                // The machine's matrices have three rows, and SPIR-V's lanes run down the columns.
                Op::RayQueryObjectToWorld | Op::RayQueryWorldToObject => {
                    vec![query, b.int((lane % 3).into()), b.byte(lane / 3)]
                }
                _ => vec![query, b.byte(lane)],
            };
            b.call(getter, Ty::F32, Ty::F32, &place)
        };
        if count > 1 {
            return Ok((0..count).map(lane).collect());
        }
        let ty = self.ty(ty)?;
        let state = self.b.call(getter, ty, ty, &[query]);
        Ok(one(if op == Op::RayQueryCandidateIsOpaque { self.b.not(state) } else { state }))
    }
}
