//! DXIL's operations. Each is a call of `dx.op.CLASS.TYPE`, with its number as the first argument.

use crate::llvm::{Attributes, Kind, Module, Val};

/// What an operation does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Pure,
    /// It reads memory that nothing changes.
    Fixed,
    Read,
    /// It depends on which lanes of the wave run it.
    Wave,
    Write,
    Barrier,
}

impl Effect {
    pub fn attributes(self) -> Attributes {
        match self {
            Self::Pure => Attributes::ReadNone,
            Self::Fixed | Self::Read => Attributes::ReadOnly,
            Self::Wave | Self::Write => Attributes::NoUnwind,
            Self::Barrier => Attributes::NoDuplicate,
        }
    }
}

/// A row reads `"class" Effect: number Name, number Name;`.
macro_rules! operations {
    ($($class:literal $effect:ident: $($number:literal $name:ident),+;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Dx {
            $($($name = $number,)+)*
        }

        impl Dx {
            fn from_number(number: u64) -> Option<Self> {
                match number {
                    $($($number => Some(Self::$name),)+)*
                    _ => None,
                }
            }

            /// Operations of one class call the same function.
            pub fn class(self) -> &'static str {
                match self { $($(Self::$name)|+ => $class,)* }
            }

            pub fn effect(self) -> Effect {
                match self { $($(Self::$name)|+ => Effect::$effect,)* }
            }
        }
    };
}

operations! {
    "loadInput" Pure: 4 LoadInput;
    "storeOutput" Write: 5 StoreOutput;
    "loadOutputControlPoint" Pure: 103 LoadOutputControlPoint;
    "loadPatchConstant" Pure: 104 LoadPatchConstant;
    "storePatchConstant" Write: 106 StorePatchConstant;
    "evalSnapped" Pure: 87 EvalSnapped;
    "evalSampleIndex" Pure: 88 EvalSampleIndex;
    "evalCentroid" Pure: 89 EvalCentroid;
    "attributeAtVertex" Pure: 137 AttributeAtVertex;

    "sampleIndex" Pure: 90 SampleIndex;
    "coverage" Pure: 91 Coverage;
    "threadId" Pure: 93 ThreadId;
    "groupId" Pure: 94 GroupId;
    "threadIdInGroup" Pure: 95 ThreadIdInGroup;
    "flattenedThreadIdInGroup" Pure: 96 ThreadIndexInGroup;
    "gsInstanceID" Pure: 100 GeometryInstance;
    "domainLocation" Pure: 105 DomainLocation;
    "outputControlPointID" Pure: 107 ControlPointId;
    "primitiveID" Pure: 108 PrimitiveId;
    "viewID" Pure: 138 ViewId;
    "isHelperLane" Read: 221 IsHelperLane;
    "renderTargetGetSamplePosition" Fixed: 76 SamplePosition;

    "discard" Write: 82 Discard;
    "emitStream" Write: 97 EmitStream;
    "cutStream" Write: 98 CutStream;
    "barrier" Barrier: 80 Barrier;

    "unary" Pure: 6 FAbs, 7 Saturate, 12 Cos, 13 Sin, 14 Tan, 15 Acos, 16 Asin, 17 Atan, 18 Cosh,
        19 Sinh, 21 Exp2, 22 Fract, 23 Log2, 24 Sqrt, 25 InverseSqrt, 26 RoundEven, 27 Floor,
        28 Ceil, 29 Trunc, 30 BitReverse, 83 DdxCoarse, 84 DdyCoarse, 85 DdxFine, 86 DdyFine;
    "isSpecialFloat" Pure: 8 IsNan, 9 IsInf;
    "unaryBits" Pure: 31 CountBits, 32 FirstBitLow, 33 FirstBitHigh, 34 FirstBitSignedHigh;
    "binary" Pure: 35 FMax, 36 FMin, 37 SMax, 38 SMin, 39 UMax, 40 UMin;
    "tertiary" Pure: 46 FMad, 47 Fma, 51 SExtractField, 52 UExtractField;
    "quaternary" Pure: 53 InsertField;
    "dot2" Pure: 54 Dot2;
    "dot3" Pure: 55 Dot3;
    "dot4" Pure: 56 Dot4;
    "dot4AddPacked" Pure: 163 SDotPacked, 164 UDotPacked;
    "makeDouble" Pure: 101 MakeDouble;
    "splitDouble" Pure: 102 SplitDouble;
    "legacyF32ToF16" Pure: 130 FloatToHalf;
    "legacyF16ToF32" Pure: 131 HalfToFloat;

    "createHandle" Fixed: 57 CreateHandle;
    "annotateHandle" Pure: 216 AnnotateHandle;
    "createHandleFromBinding" Pure: 217 CreateHandleFromBinding;
    "cbufferLoadLegacy" Fixed: 59 LoadRow;
    "bufferLoad" Read: 68 BufferLoad;
    "bufferStore" Write: 69 BufferStore;
    "rawBufferLoad" Read: 139 RawBufferLoad;
    "rawBufferStore" Write: 140 RawBufferStore;
    "atomicBinOp" Write: 78 Atomic;
    "atomicCompareExchange" Write: 79 AtomicCompareExchange;

    "sample" Read: 60 Sample;
    "sampleBias" Read: 61 SampleBias;
    "sampleLevel" Read: 62 SampleLevel;
    "sampleGrad" Read: 63 SampleGrad;
    "sampleCmp" Read: 64 SampleCmp;
    "sampleCmpLevelZero" Read: 65 SampleCmpLevelZero;
    "textureLoad" Read: 66 TextureLoad;
    "textureStore" Write: 67 TextureStore;
    "checkAccessFullyMapped" Read: 71 IsResident;
    "getDimensions" Fixed: 72 Dimensions;
    "textureGather" Read: 73 Gather;
    "textureGatherCmp" Read: 74 GatherCmp;
    "calculateLOD" Read: 81 CalculateLod;

    "waveIsFirstLane" Wave: 110 WaveIsFirstLane;
    "waveGetLaneIndex" Fixed: 111 WaveLaneIndex;
    "waveGetLaneCount" Pure: 112 WaveLaneCount;
    "waveAnyTrue" Wave: 113 WaveAny;
    "waveAllTrue" Wave: 114 WaveAll;
    "waveActiveAllEqual" Wave: 115 WaveAllEqual;
    "waveActiveBallot" Wave: 116 WaveBallot;
    "waveReadLaneAt" Wave: 117 WaveReadLane;
    "waveReadLaneFirst" Wave: 118 WaveReadFirst;
    "waveActiveOp" Wave: 119 WaveReduce;
    "waveActiveBit" Wave: 120 WaveReduceBits;
    "wavePrefixOp" Wave: 121 WavePrefix;
    "quadReadLaneAt" Wave: 122 QuadReadLane;
    "quadOp" Wave: 123 QuadSwap;

    "allocateRayQuery" Write: 178 AllocateRayQuery;
    "rayQuery_TraceRayInline" Write: 179 TraceRay;
    "rayQuery_Proceed" Write: 180 Proceed;
    "rayQuery_Abort" Write: 181 Abort;
    "rayQuery_CommitNonOpaqueTriangleHit" Write: 182 CommitTriangle;
    "rayQuery_CommitProceduralPrimitiveHit" Write: 183 CommitProcedural;
    "rayQuery_StateScalar" Read: 184 CommittedStatus, 185 CandidateType, 190 CandidateIsNonOpaque,
        191 CandidateFrontFace, 192 CommittedFrontFace, 195 RayFlags, 198 RayTMin, 199 CandidateT,
        200 CommittedT, 201 CandidateInstanceIndex, 202 CandidateInstanceId, 203 CandidateGeometry,
        204 CandidatePrimitive, 207 CommittedInstanceIndex, 208 CommittedInstanceId,
        209 CommittedGeometry, 210 CommittedPrimitive, 214 CandidateHitGroup, 215 CommittedHitGroup;
    "rayQuery_StateVector" Read: 193 CandidateBarycentrics, 194 CommittedBarycentrics,
        196 WorldOrigin, 197 WorldDirection, 205 CandidateOrigin, 206 CandidateDirection,
        211 CommittedOrigin, 212 CommittedDirection;
    "rayQuery_StateMatrix" Read: 186 CandidateToWorld, 187 CandidateToObject, 188 CommittedToWorld,
        189 CommittedToObject;
}

impl Dx {
    /// The operation that an instruction calls, and its arguments.
    pub fn of(module: &Module, inst: Val) -> Option<(Self, &[Val])> {
        let (Kind::Call, [_, number, arguments @ ..]) = (module[inst].kind, module.operands(inst))
        else {
            return None;
        };
        Some((Self::from_number(module.bits(*number)?)?, arguments))
    }

    /// Whether it changes the ray query that is its first argument.
    pub fn changes_query(self) -> bool {
        use Dx::*;
        matches!(self, TraceRay | Proceed | Abort | CommitTriangle | CommitProcedural)
    }

    /// Whether it looks at the other pixels of its quad.
    pub fn takes_derivatives(self) -> bool {
        use Dx::*;
        matches!(self, DdxCoarse | DdyCoarse | DdxFine | DdyFine)
            || matches!(self, Sample | SampleBias | SampleCmp | CalculateLod)
    }
}
