//! The opcodes of the operations that may also be spelt as opaque instructions.

use lapidary_grammar::Opcode;

use super::Op;

macro_rules! opcodes {
    ($($op:ident = $opcode:ident,)*) => {
        impl Op {
            /// The ray query or integer dot product that has this opcode in SPIR-V.
            #[doc(hidden)]
            pub fn from_opaque(opcode: Opcode) -> Option<Self> {
                match opcode {
                    $(Opcode::$opcode => Some(Self::$op),)*
                    _ => None,
                }
            }

            /// The inverse of [`Self::from_opaque`].
            #[doc(hidden)]
            pub fn opaque_opcode(self) -> Option<Opcode> {
                match self {
                    $(Self::$op => Some(Opcode::$opcode),)*
                    _ => None,
                }
            }
        }
    };
}

opcodes! {
    SDot = SDot,
    UDot = UDot,
    SUDot = SUDot,
    SDotAccSat = SDotAccSat,
    UDotAccSat = UDotAccSat,
    SUDotAccSat = SUDotAccSat,
    RayQueryInitialize = RayQueryInitializeKHR,
    RayQueryTerminate = RayQueryTerminateKHR,
    RayQueryGenerate = RayQueryGenerateIntersectionKHR,
    RayQueryConfirm = RayQueryConfirmIntersectionKHR,
    RayQueryProceed = RayQueryProceedKHR,
    RayQueryTMin = RayQueryGetRayTMinKHR,
    RayQueryFlags = RayQueryGetRayFlagsKHR,
    RayQueryWorldOrigin = RayQueryGetWorldRayOriginKHR,
    RayQueryWorldDirection = RayQueryGetWorldRayDirectionKHR,
    RayQueryCandidateIsOpaque = RayQueryGetIntersectionCandidateAABBOpaqueKHR,
    RayQueryType = RayQueryGetIntersectionTypeKHR,
    RayQueryT = RayQueryGetIntersectionTKHR,
    RayQueryCustomIndex = RayQueryGetIntersectionInstanceCustomIndexKHR,
    RayQueryInstanceId = RayQueryGetIntersectionInstanceIdKHR,
    RayQueryRecordOffset = RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
    RayQueryGeometryIndex = RayQueryGetIntersectionGeometryIndexKHR,
    RayQueryPrimitiveIndex = RayQueryGetIntersectionPrimitiveIndexKHR,
    RayQueryBarycentrics = RayQueryGetIntersectionBarycentricsKHR,
    RayQueryFrontFace = RayQueryGetIntersectionFrontFaceKHR,
    RayQueryObjectOrigin = RayQueryGetIntersectionObjectRayOriginKHR,
    RayQueryObjectDirection = RayQueryGetIntersectionObjectRayDirectionKHR,
    RayQueryObjectToWorld = RayQueryGetIntersectionObjectToWorldKHR,
    RayQueryWorldToObject = RayQueryGetIntersectionWorldToObjectKHR,
    RayQueryVertexPositions = RayQueryGetIntersectionTriangleVertexPositionsKHR,
}
