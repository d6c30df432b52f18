//! The opcodes of operations, by which they may also be spelt as opaque instructions.

use lapidary_grammar::{Glsl, Opcode};

use super::{Effect, Op};

/// How an operation is written whose operands are SPIR-V's, in SPIR-V's order.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Encoding {
    Core(Opcode),
    Glsl(Glsl),
}

macro_rules! mapping {
    (@name $same:ident, $set:ident) => { $set::$same };
    (@name $same:ident $other:ident, $set:ident) => { $set::$other };
    (core { $($op:ident $(= $core:ident)?,)* } glsl { $($glsl_op:ident $(= $glsl:ident)?,)* }) => {
        #[doc(hidden)]
        impl Op {
            #[inline]
            pub fn from_opcode(opcode: Opcode) -> Option<Self> {
                match opcode {
                    $(mapping!(@name $op $($core)?, Opcode) => Some(Self::$op),)*
                    Opcode::InBoundsAccessChain => Some(Self::Access),
                    _ => None,
                }
            }

            #[inline]
            pub fn from_glsl(glsl: Glsl) -> Option<Self> {
                match glsl {
                    $(mapping!(@name $glsl_op $($glsl)?, Glsl) => Some(Self::$glsl_op),)*
                    _ => None,
                }
            }

            #[inline]
            pub fn encoding(self) -> Option<Encoding> {
                match self {
                    $(Self::$op => Some(Encoding::Core(mapping!(@name $op $($core)?, Opcode))),)*
                    $(Self::$glsl_op => Some(Encoding::Glsl(mapping!(@name $glsl_op $($glsl)?, Glsl))),)*
                    _ => None,
                }
            }
        }
    };
}

mapping! {
    core {
        Unreachable, Discard = Kill, Terminate = TerminateInvocation,
        IgnoreIntersection = IgnoreIntersectionKHR, TerminateRay = TerminateRayKHR,
        EmitMeshTasks = EmitMeshTasksEXT, Abort = AbortKHR, Call = FunctionCall,

        Access = AccessChain, PointerAccess = PtrAccessChain, Load, Store, CopyMemory, ArrayLength,
        PointerToInt = ConvertPtrToU, IntToPointer = ConvertUToPtr,
        AtomicLoad, AtomicStore, AtomicExchange, AtomicCompareExchange,
        AtomicIncrement = AtomicIIncrement, AtomicDecrement = AtomicIDecrement, AtomicIAdd,
        AtomicISub, AtomicSMin, AtomicUMin, AtomicSMax, AtomicUMax, AtomicAnd, AtomicOr, AtomicXor,
        AtomicFAdd = AtomicFAddEXT, AtomicFMin = AtomicFMinEXT, AtomicFMax = AtomicFMaxEXT,
        ControlBarrier, MemoryBarrier, EmitVertex, EndPrimitive,
        Demote = DemoteToHelperInvocation, IsHelper = IsHelperInvocationEXT,

        Copy = CopyObject, CopyLogical, Construct = CompositeConstruct, Extract = CompositeExtract,
        Insert = CompositeInsert, Shuffle = VectorShuffle, ExtractDynamic = VectorExtractDynamic,
        InsertDynamic = VectorInsertDynamic, Select,

        Bitcast, FToU = ConvertFToU, FToS = ConvertFToS, UToF = ConvertUToF, SToF = ConvertSToF,
        UConvert, SConvert, FConvert, QuantizeToF16,

        INeg = SNegate, IAdd, ISub, IMul, UDiv, SDiv, UMod, SRem, SMod, IAddCarry, ISubBorrow,
        UMulExtended, SMulExtended, INot = Not, IAnd = BitwiseAnd, IOr = BitwiseOr,
        IXor = BitwiseXor, Shl = ShiftLeftLogical, UShr = ShiftRightLogical,
        SShr = ShiftRightArithmetic, BitFieldInsert, BitFieldUExtract, BitFieldSExtract,
        BitReverse, BitCount,

        Not = LogicalNot, And = LogicalAnd, Or = LogicalOr, Xor = LogicalNotEqual,
        Xnor = LogicalEqual, AnyTrue = Any, AllTrue = All,
        IEq = IEqual, INe = INotEqual, ULt = ULessThan, ULe = ULessThanEqual, SLt = SLessThan,
        SLe = SLessThanEqual, FEq = FOrdEqual, FNe = FOrdNotEqual, FLt = FOrdLessThan,
        FLe = FOrdLessThanEqual, FEqU = FUnordEqual, FNeU = FUnordNotEqual, FLtU = FUnordLessThan,
        FLeU = FUnordLessThanEqual, IsNan, IsInf,

        FNeg = FNegate, FAdd, FSub, FMul, FDiv, FRem, FMod, Dot, VectorTimesScalar,
        MatrixTimesScalar, VectorTimesMatrix, MatrixTimesVector, MatrixTimesMatrix, OuterProduct,
        Transpose,

        Ddx = DPdx, Ddy = DPdy, Fwidth, DdxFine = DPdxFine, DdyFine = DPdyFine, FwidthFine,
        DdxCoarse = DPdxCoarse, DdyCoarse = DPdyCoarse, FwidthCoarse,

        Combine = SampledImage, ImageOf = Image, TexelPointer = ImageTexelPointer,
        QuerySize = ImageQuerySize, QuerySizeLod = ImageQuerySizeLod,
        QueryLevels = ImageQueryLevels, QuerySamples = ImageQuerySamples,
        TexelsResident = ImageSparseTexelsResident,

        SubgroupElect = GroupNonUniformElect, SubgroupAll = GroupNonUniformAll,
        SubgroupAny = GroupNonUniformAny, SubgroupAllEqual = GroupNonUniformAllEqual,
        SubgroupBroadcast = GroupNonUniformBroadcast,
        SubgroupBroadcastFirst = GroupNonUniformBroadcastFirst,
        SubgroupBallot = GroupNonUniformBallot,
        SubgroupInverseBallot = GroupNonUniformInverseBallot,
        SubgroupBallotBitExtract = GroupNonUniformBallotBitExtract,
        SubgroupBallotBitCount = GroupNonUniformBallotBitCount,
        SubgroupBallotFindLsb = GroupNonUniformBallotFindLSB,
        SubgroupBallotFindMsb = GroupNonUniformBallotFindMSB,
        SubgroupShuffle = GroupNonUniformShuffle, SubgroupShuffleXor = GroupNonUniformShuffleXor,
        SubgroupShuffleUp = GroupNonUniformShuffleUp,
        SubgroupShuffleDown = GroupNonUniformShuffleDown,
        QuadBroadcast = GroupNonUniformQuadBroadcast, QuadSwap = GroupNonUniformQuadSwap,
        SubgroupIAdd = GroupNonUniformIAdd, SubgroupIMul = GroupNonUniformIMul,
        SubgroupSMin = GroupNonUniformSMin, SubgroupUMin = GroupNonUniformUMin,
        SubgroupSMax = GroupNonUniformSMax, SubgroupUMax = GroupNonUniformUMax,
        SubgroupIAnd = GroupNonUniformBitwiseAnd, SubgroupIOr = GroupNonUniformBitwiseOr,
        SubgroupIXor = GroupNonUniformBitwiseXor, SubgroupFAdd = GroupNonUniformFAdd,
        SubgroupFMul = GroupNonUniformFMul, SubgroupFMin = GroupNonUniformFMin,
        SubgroupFMax = GroupNonUniformFMax, SubgroupAnd = GroupNonUniformLogicalAnd,
        SubgroupOr = GroupNonUniformLogicalOr, SubgroupXor = GroupNonUniformLogicalXor,
    }
    glsl {
        SAbs, SSign, UMin, SMin, UMax, SMax, UClamp, SClamp, FindLsb = FindILsb, FindUMsb, FindSMsb,
        Fma, FAbs, FSign, Round, RoundEven, Trunc, Floor, Ceil, Fract, FMin, FMax, FClamp, NMin,
        NMax, NClamp, Mix = FMix, Step, SmoothStep, Radians, Degrees, Sin, Cos, Tan, Asin, Acos,
        Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Atan2, Pow, Exp, Log, Exp2, Log2, Sqrt,
        InverseSqrt, Modf = ModfStruct, Frexp = FrexpStruct, Ldexp,
        PackSnorm4x8, PackUnorm4x8, PackSnorm2x16, PackUnorm2x16, PackHalf2x16, PackDouble2x32,
        UnpackSnorm4x8, UnpackUnorm4x8, UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16,
        UnpackDouble2x32,
        Length, Distance, Cross, Normalize, FaceForward, Reflect, Refract, Determinant,
        MatrixInverse, InterpolateAtCentroid, InterpolateAtSample, InterpolateAtOffset,
    }
}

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

#[doc(hidden)]
impl Op {
    /// The opaque operation that carries an instruction. When in doubt, it does anything.
    pub fn carrying(opcode: Opcode) -> Self {
        use Opcode as O;
        match opcode {
            O::CompositeConstruct | O::CompositeExtract => Op::OpaquePure,
            O::UntypedAccessChainKHR | O::UntypedInBoundsAccessChainKHR | O::BitcastExtractEXT => {
                Op::OpaquePure
            }
            O::FmaKHR
            | O::CompositeConstructReplicateEXT
            | O::ConvertUToAccelerationStructureKHR => Op::OpaquePure,
            O::CooperativeMatrixLengthKHR | O::CooperativeMatrixLengthNV => Op::OpaquePure,
            O::CooperativeMatrixMulAddKHR | O::CooperativeMatrixMulAddNV => Op::OpaqueRead,
            O::PtrEqual | O::PtrNotEqual | O::PtrDiff | O::GroupNonUniformRotateKHR => {
                Op::OpaqueRead
            }
            O::RayQueryGetIntersectionClusterIdNV
            | O::RayQueryGetIntersectionSpherePositionNV
            | O::RayQueryGetIntersectionSphereRadiusNV
            | O::RayQueryGetIntersectionLSSPositionsNV
            | O::RayQueryGetIntersectionLSSRadiiNV
            | O::RayQueryGetIntersectionLSSHitValueNV => Op::OpaqueRead,
            _ => Op::Opaque,
        }
    }

    /// The one that carries this operation, on types that the IR does not model.
    pub fn made_opaque(self) -> Self {
        let is_pure = matches!(self.effect(), Effect::Pure | Effect::Partial);
        if is_pure { Op::OpaquePure } else { Op::Opaque }
    }
}
