//! Made by `cargo xtask grammar` from the grammar of SPIR-V 1.6 revision 4. Do not edit.
//!
//! The grammar is copyright The Khronos Group Inc., under the MIT licence.

use crate::{Count, EnumTable, Enumerant, Instruction, Kind, Operand};

named_numbers!("An instruction of SPIR-V.", Opcode {
    Nop = 0, Undef = 1, SourceContinued = 2, Source = 3, SourceExtension = 4, Name = 5, MemberName = 6, String = 7,
    Line = 8, Extension = 10, ExtInstImport = 11, ExtInst = 12, MemoryModel = 14, EntryPoint = 15, ExecutionMode = 16,
    Capability = 17, TypeVoid = 19, TypeBool = 20, TypeInt = 21, TypeFloat = 22, TypeVector = 23, TypeMatrix = 24,
    TypeImage = 25, TypeSampler = 26, TypeSampledImage = 27, TypeArray = 28, TypeRuntimeArray = 29, TypeStruct = 30,
    TypeOpaque = 31, TypePointer = 32, TypeFunction = 33, TypeEvent = 34, TypeDeviceEvent = 35, TypeReserveId = 36,
    TypeQueue = 37, TypePipe = 38, TypeForwardPointer = 39, ConstantTrue = 41, ConstantFalse = 42, Constant = 43,
    ConstantComposite = 44, ConstantSampler = 45, ConstantNull = 46, SpecConstantTrue = 48, SpecConstantFalse = 49,
    SpecConstant = 50, SpecConstantComposite = 51, SpecConstantOp = 52, Function = 54, FunctionParameter = 55,
    FunctionEnd = 56, FunctionCall = 57, Variable = 59, ImageTexelPointer = 60, Load = 61, Store = 62, CopyMemory = 63,
    CopyMemorySized = 64, AccessChain = 65, InBoundsAccessChain = 66, PtrAccessChain = 67, ArrayLength = 68,
    GenericPtrMemSemantics = 69, InBoundsPtrAccessChain = 70, Decorate = 71, MemberDecorate = 72, DecorationGroup = 73,
    GroupDecorate = 74, GroupMemberDecorate = 75, VectorExtractDynamic = 77, VectorInsertDynamic = 78,
    VectorShuffle = 79, CompositeConstruct = 80, CompositeExtract = 81, CompositeInsert = 82, CopyObject = 83,
    Transpose = 84, SampledImage = 86, ImageSampleImplicitLod = 87, ImageSampleExplicitLod = 88,
    ImageSampleDrefImplicitLod = 89, ImageSampleDrefExplicitLod = 90, ImageSampleProjImplicitLod = 91,
    ImageSampleProjExplicitLod = 92, ImageSampleProjDrefImplicitLod = 93, ImageSampleProjDrefExplicitLod = 94,
    ImageFetch = 95, ImageGather = 96, ImageDrefGather = 97, ImageRead = 98, ImageWrite = 99, Image = 100,
    ImageQueryFormat = 101, ImageQueryOrder = 102, ImageQuerySizeLod = 103, ImageQuerySize = 104, ImageQueryLod = 105,
    ImageQueryLevels = 106, ImageQuerySamples = 107, ConvertFToU = 109, ConvertFToS = 110, ConvertSToF = 111,
    ConvertUToF = 112, UConvert = 113, SConvert = 114, FConvert = 115, QuantizeToF16 = 116, ConvertPtrToU = 117,
    SatConvertSToU = 118, SatConvertUToS = 119, ConvertUToPtr = 120, PtrCastToGeneric = 121, GenericCastToPtr = 122,
    GenericCastToPtrExplicit = 123, Bitcast = 124, SNegate = 126, FNegate = 127, IAdd = 128, FAdd = 129, ISub = 130,
    FSub = 131, IMul = 132, FMul = 133, UDiv = 134, SDiv = 135, FDiv = 136, UMod = 137, SRem = 138, SMod = 139,
    FRem = 140, FMod = 141, VectorTimesScalar = 142, MatrixTimesScalar = 143, VectorTimesMatrix = 144,
    MatrixTimesVector = 145, MatrixTimesMatrix = 146, OuterProduct = 147, Dot = 148, IAddCarry = 149, ISubBorrow = 150,
    UMulExtended = 151, SMulExtended = 152, Any = 154, All = 155, IsNan = 156, IsInf = 157, IsFinite = 158,
    IsNormal = 159, SignBitSet = 160, LessOrGreater = 161, Ordered = 162, Unordered = 163, LogicalEqual = 164,
    LogicalNotEqual = 165, LogicalOr = 166, LogicalAnd = 167, LogicalNot = 168, Select = 169, IEqual = 170,
    INotEqual = 171, UGreaterThan = 172, SGreaterThan = 173, UGreaterThanEqual = 174, SGreaterThanEqual = 175,
    ULessThan = 176, SLessThan = 177, ULessThanEqual = 178, SLessThanEqual = 179, FOrdEqual = 180, FUnordEqual = 181,
    FOrdNotEqual = 182, FUnordNotEqual = 183, FOrdLessThan = 184, FUnordLessThan = 185, FOrdGreaterThan = 186,
    FUnordGreaterThan = 187, FOrdLessThanEqual = 188, FUnordLessThanEqual = 189, FOrdGreaterThanEqual = 190,
    FUnordGreaterThanEqual = 191, ShiftRightLogical = 194, ShiftRightArithmetic = 195, ShiftLeftLogical = 196,
    BitwiseOr = 197, BitwiseXor = 198, BitwiseAnd = 199, Not = 200, BitFieldInsert = 201, BitFieldSExtract = 202,
    BitFieldUExtract = 203, BitReverse = 204, BitCount = 205, DPdx = 207, DPdy = 208, Fwidth = 209, DPdxFine = 210,
    DPdyFine = 211, FwidthFine = 212, DPdxCoarse = 213, DPdyCoarse = 214, FwidthCoarse = 215, EmitVertex = 218,
    EndPrimitive = 219, EmitStreamVertex = 220, EndStreamPrimitive = 221, ControlBarrier = 224, MemoryBarrier = 225,
    AtomicLoad = 227, AtomicStore = 228, AtomicExchange = 229, AtomicCompareExchange = 230,
    AtomicCompareExchangeWeak = 231, AtomicIIncrement = 232, AtomicIDecrement = 233, AtomicIAdd = 234, AtomicISub = 235,
    AtomicSMin = 236, AtomicUMin = 237, AtomicSMax = 238, AtomicUMax = 239, AtomicAnd = 240, AtomicOr = 241,
    AtomicXor = 242, Phi = 245, LoopMerge = 246, SelectionMerge = 247, Label = 248, Branch = 249,
    BranchConditional = 250, Switch = 251, Kill = 252, Return = 253, ReturnValue = 254, Unreachable = 255,
    LifetimeStart = 256, LifetimeStop = 257, GroupAsyncCopy = 259, GroupWaitEvents = 260, GroupAll = 261,
    GroupAny = 262, GroupBroadcast = 263, GroupIAdd = 264, GroupFAdd = 265, GroupFMin = 266, GroupUMin = 267,
    GroupSMin = 268, GroupFMax = 269, GroupUMax = 270, GroupSMax = 271, ReadPipe = 274, WritePipe = 275,
    ReservedReadPipe = 276, ReservedWritePipe = 277, ReserveReadPipePackets = 278, ReserveWritePipePackets = 279,
    CommitReadPipe = 280, CommitWritePipe = 281, IsValidReserveId = 282, GetNumPipePackets = 283,
    GetMaxPipePackets = 284, GroupReserveReadPipePackets = 285, GroupReserveWritePipePackets = 286,
    GroupCommitReadPipe = 287, GroupCommitWritePipe = 288, EnqueueMarker = 291, EnqueueKernel = 292,
    GetKernelNDrangeSubGroupCount = 293, GetKernelNDrangeMaxSubGroupSize = 294, GetKernelWorkGroupSize = 295,
    GetKernelPreferredWorkGroupSizeMultiple = 296, RetainEvent = 297, ReleaseEvent = 298, CreateUserEvent = 299,
    IsValidEvent = 300, SetUserEventStatus = 301, CaptureEventProfilingInfo = 302, GetDefaultQueue = 303,
    BuildNDRange = 304, ImageSparseSampleImplicitLod = 305, ImageSparseSampleExplicitLod = 306,
    ImageSparseSampleDrefImplicitLod = 307, ImageSparseSampleDrefExplicitLod = 308,
    ImageSparseSampleProjImplicitLod = 309, ImageSparseSampleProjExplicitLod = 310,
    ImageSparseSampleProjDrefImplicitLod = 311, ImageSparseSampleProjDrefExplicitLod = 312, ImageSparseFetch = 313,
    ImageSparseGather = 314, ImageSparseDrefGather = 315, ImageSparseTexelsResident = 316, NoLine = 317,
    AtomicFlagTestAndSet = 318, AtomicFlagClear = 319, ImageSparseRead = 320, SizeOf = 321, TypePipeStorage = 322,
    ConstantPipeStorage = 323, CreatePipeFromPipeStorage = 324, GetKernelLocalSizeForSubgroupCount = 325,
    GetKernelMaxNumSubgroups = 326, TypeNamedBarrier = 327, NamedBarrierInitialize = 328, MemoryNamedBarrier = 329,
    ModuleProcessed = 330, ExecutionModeId = 331, DecorateId = 332, GroupNonUniformElect = 333,
    GroupNonUniformAll = 334, GroupNonUniformAny = 335, GroupNonUniformAllEqual = 336, GroupNonUniformBroadcast = 337,
    GroupNonUniformBroadcastFirst = 338, GroupNonUniformBallot = 339, GroupNonUniformInverseBallot = 340,
    GroupNonUniformBallotBitExtract = 341, GroupNonUniformBallotBitCount = 342, GroupNonUniformBallotFindLSB = 343,
    GroupNonUniformBallotFindMSB = 344, GroupNonUniformShuffle = 345, GroupNonUniformShuffleXor = 346,
    GroupNonUniformShuffleUp = 347, GroupNonUniformShuffleDown = 348, GroupNonUniformIAdd = 349,
    GroupNonUniformFAdd = 350, GroupNonUniformIMul = 351, GroupNonUniformFMul = 352, GroupNonUniformSMin = 353,
    GroupNonUniformUMin = 354, GroupNonUniformFMin = 355, GroupNonUniformSMax = 356, GroupNonUniformUMax = 357,
    GroupNonUniformFMax = 358, GroupNonUniformBitwiseAnd = 359, GroupNonUniformBitwiseOr = 360,
    GroupNonUniformBitwiseXor = 361, GroupNonUniformLogicalAnd = 362, GroupNonUniformLogicalOr = 363,
    GroupNonUniformLogicalXor = 364, GroupNonUniformQuadBroadcast = 365, GroupNonUniformQuadSwap = 366,
    CopyLogical = 400, PtrEqual = 401, PtrNotEqual = 402, PtrDiff = 403, ColorAttachmentReadEXT = 4160,
    DepthAttachmentReadEXT = 4161, StencilAttachmentReadEXT = 4162, TypeTensorARM = 4163, TensorReadARM = 4164,
    TensorWriteARM = 4165, TensorQuerySizeARM = 4166, GraphConstantARM = 4181, GraphEntryPointARM = 4182,
    GraphARM = 4183, GraphInputARM = 4184, GraphSetOutputARM = 4185, GraphEndARM = 4186, TypeGraphARM = 4190,
    BitcastExtractEXT = 4195, TerminateInvocation = 4416, TypeUntypedPointerKHR = 4417, UntypedVariableKHR = 4418,
    UntypedAccessChainKHR = 4419, UntypedInBoundsAccessChainKHR = 4420, SubgroupBallotKHR = 4421,
    SubgroupFirstInvocationKHR = 4422, UntypedPtrAccessChainKHR = 4423, UntypedInBoundsPtrAccessChainKHR = 4424,
    UntypedArrayLengthKHR = 4425, UntypedPrefetchKHR = 4426, FmaKHR = 4427, SubgroupAllKHR = 4428,
    SubgroupAnyKHR = 4429, SubgroupAllEqualKHR = 4430, GroupNonUniformRotateKHR = 4431,
    SubgroupReadInvocationKHR = 4432, ExtInstWithForwardRefsKHR = 4433, UntypedGroupAsyncCopyKHR = 4434,
    TraceRayKHR = 4445, ExecuteCallableKHR = 4446, ConvertUToAccelerationStructureKHR = 4447,
    IgnoreIntersectionKHR = 4448, TerminateRayKHR = 4449, SDot = 4450, SDotKHR = 4450, UDot = 4451, UDotKHR = 4451,
    SUDot = 4452, SUDotKHR = 4452, SDotAccSat = 4453, SDotAccSatKHR = 4453, UDotAccSat = 4454, UDotAccSatKHR = 4454,
    SUDotAccSat = 4455, SUDotAccSatKHR = 4455, TypeCooperativeMatrixKHR = 4456, CooperativeMatrixLoadKHR = 4457,
    CooperativeMatrixStoreKHR = 4458, CooperativeMatrixMulAddKHR = 4459, CooperativeMatrixLengthKHR = 4460,
    ConstantCompositeReplicateEXT = 4461, SpecConstantCompositeReplicateEXT = 4462,
    CompositeConstructReplicateEXT = 4463, TypeRayQueryKHR = 4472, RayQueryInitializeKHR = 4473,
    RayQueryTerminateKHR = 4474, RayQueryGenerateIntersectionKHR = 4475, RayQueryConfirmIntersectionKHR = 4476,
    RayQueryProceedKHR = 4477, RayQueryGetIntersectionTypeKHR = 4479, ImageSampleWeightedQCOM = 4480,
    ImageBoxFilterQCOM = 4481, ImageBlockMatchSSDQCOM = 4482, ImageBlockMatchSADQCOM = 4483, BitCastArrayQCOM = 4497,
    ImageBlockMatchWindowSSDQCOM = 4500, ImageBlockMatchWindowSADQCOM = 4501, ImageBlockMatchGatherSSDQCOM = 4502,
    ImageBlockMatchGatherSADQCOM = 4503, CompositeConstructCoopMatQCOM = 4540, CompositeExtractCoopMatQCOM = 4541,
    ExtractSubArrayQCOM = 4542, ImageGatherQCOM = 4545, GroupIAddNonUniformAMD = 5000, GroupFAddNonUniformAMD = 5001,
    GroupFMinNonUniformAMD = 5002, GroupUMinNonUniformAMD = 5003, GroupSMinNonUniformAMD = 5004,
    GroupFMaxNonUniformAMD = 5005, GroupUMaxNonUniformAMD = 5006, GroupSMaxNonUniformAMD = 5007,
    FragmentMaskFetchAMD = 5011, FragmentFetchAMD = 5012, ReadClockKHR = 5056, AllocateNodePayloadsAMDX = 5074,
    EnqueueNodePayloadsAMDX = 5075, TypeNodePayloadArrayAMDX = 5076, FinishWritingNodePayloadAMDX = 5078,
    NodePayloadArrayLengthAMDX = 5090, IsNodePayloadValidAMDX = 5101, ConstantStringAMDX = 5103,
    SpecConstantStringAMDX = 5104, GroupNonUniformQuadAllKHR = 5110, GroupNonUniformQuadAnyKHR = 5111,
    TypeBufferEXT = 5115, BufferPointerEXT = 5119, AbortKHR = 5121, UntypedImageTexelPointerEXT = 5126,
    MemberDecorateIdEXT = 5127, ConstantSizeOfEXT = 5129, ConstantDataKHR = 5147, SpecConstantDataKHR = 5148,
    PoisonKHR = 5158, FreezeKHR = 5159, HitObjectRecordHitMotionNV = 5249, HitObjectRecordHitWithIndexMotionNV = 5250,
    HitObjectRecordMissMotionNV = 5251, HitObjectGetWorldToObjectNV = 5252, HitObjectGetObjectToWorldNV = 5253,
    HitObjectGetObjectRayDirectionNV = 5254, HitObjectGetObjectRayOriginNV = 5255, HitObjectTraceRayMotionNV = 5256,
    HitObjectGetShaderRecordBufferHandleNV = 5257, HitObjectGetShaderBindingTableRecordIndexNV = 5258,
    HitObjectRecordEmptyNV = 5259, HitObjectTraceRayNV = 5260, HitObjectRecordHitNV = 5261,
    HitObjectRecordHitWithIndexNV = 5262, HitObjectRecordMissNV = 5263, HitObjectExecuteShaderNV = 5264,
    HitObjectGetCurrentTimeNV = 5265, HitObjectGetAttributesNV = 5266, HitObjectGetHitKindNV = 5267,
    HitObjectGetPrimitiveIndexNV = 5268, HitObjectGetGeometryIndexNV = 5269, HitObjectGetInstanceIdNV = 5270,
    HitObjectGetInstanceCustomIndexNV = 5271, HitObjectGetWorldRayDirectionNV = 5272,
    HitObjectGetWorldRayOriginNV = 5273, HitObjectGetRayTMaxNV = 5274, HitObjectGetRayTMinNV = 5275,
    HitObjectIsEmptyNV = 5276, HitObjectIsHitNV = 5277, HitObjectIsMissNV = 5278, ReorderThreadWithHitObjectNV = 5279,
    ReorderThreadWithHintNV = 5280, TypeHitObjectNV = 5281, ImageSampleFootprintNV = 5283, TypeVectorIdEXT = 5288,
    TypeCooperativeVectorNV = 5288, CooperativeVectorMatrixMulNV = 5289,
    CooperativeVectorOuterProductAccumulateNV = 5290, CooperativeVectorReduceSumAccumulateNV = 5291,
    CooperativeVectorMatrixMulAddNV = 5292, CooperativeMatrixConvertNV = 5293, EmitMeshTasksEXT = 5294,
    SetMeshOutputsEXT = 5295, GroupNonUniformPartitionEXT = 5296, GroupNonUniformPartitionNV = 5296,
    WritePackedPrimitiveIndices4x8NV = 5299, FetchMicroTriangleVertexPositionNV = 5300,
    FetchMicroTriangleVertexBarycentricNV = 5301, CooperativeVectorLoadNV = 5302, CooperativeVectorStoreNV = 5303,
    HitObjectRecordFromQueryEXT = 5304, HitObjectRecordMissEXT = 5305, HitObjectRecordMissMotionEXT = 5306,
    HitObjectGetIntersectionTriangleVertexPositionsEXT = 5307, HitObjectGetRayFlagsEXT = 5308,
    HitObjectSetShaderBindingTableRecordIndexEXT = 5309, HitObjectReorderExecuteShaderEXT = 5310,
    HitObjectTraceReorderExecuteEXT = 5311, HitObjectTraceMotionReorderExecuteEXT = 5312, TypeHitObjectEXT = 5313,
    ReorderThreadWithHintEXT = 5314, ReorderThreadWithHitObjectEXT = 5315, HitObjectTraceRayEXT = 5316,
    HitObjectTraceRayMotionEXT = 5317, HitObjectRecordEmptyEXT = 5318, HitObjectExecuteShaderEXT = 5319,
    HitObjectGetCurrentTimeEXT = 5320, HitObjectGetAttributesEXT = 5321, HitObjectGetHitKindEXT = 5322,
    HitObjectGetPrimitiveIndexEXT = 5323, HitObjectGetGeometryIndexEXT = 5324, HitObjectGetInstanceIdEXT = 5325,
    HitObjectGetInstanceCustomIndexEXT = 5326, HitObjectGetObjectRayOriginEXT = 5327,
    HitObjectGetObjectRayDirectionEXT = 5328, HitObjectGetWorldRayDirectionEXT = 5329,
    HitObjectGetWorldRayOriginEXT = 5330, HitObjectGetObjectToWorldEXT = 5331, HitObjectGetWorldToObjectEXT = 5332,
    HitObjectGetRayTMaxEXT = 5333, ReportIntersectionKHR = 5334, ReportIntersectionNV = 5334,
    IgnoreIntersectionNV = 5335, TerminateRayNV = 5336, TraceNV = 5337, TraceMotionNV = 5338, TraceRayMotionNV = 5339,
    RayQueryGetIntersectionTriangleVertexPositionsKHR = 5340, TypeAccelerationStructureKHR = 5341,
    TypeAccelerationStructureNV = 5341, ExecuteCallableNV = 5344, RayQueryGetIntersectionClusterIdNV = 5345,
    RayQueryGetClusterIdNV = 5345, HitObjectGetClusterIdNV = 5346, HitObjectGetRayTMinEXT = 5347,
    HitObjectGetShaderBindingTableRecordIndexEXT = 5348, HitObjectGetShaderRecordBufferHandleEXT = 5349,
    HitObjectIsEmptyEXT = 5350, HitObjectIsHitEXT = 5351, HitObjectIsMissEXT = 5352, TypeCooperativeMatrixNV = 5358,
    CooperativeMatrixLoadNV = 5359, CooperativeMatrixStoreNV = 5360, CooperativeMatrixMulAddNV = 5361,
    CooperativeMatrixLengthNV = 5362, CooperativeMatrixGetCoordinateEXT = 5363, BeginInvocationInterlockEXT = 5364,
    EndInvocationInterlockEXT = 5365, CooperativeMatrixReduceNV = 5366, CooperativeMatrixLoadTensorNV = 5367,
    CooperativeMatrixStoreTensorNV = 5368, CooperativeMatrixPerElementOpNV = 5369, TypeTensorLayoutNV = 5370,
    TypeTensorViewNV = 5371, CreateTensorLayoutNV = 5372, TensorLayoutSetDimensionNV = 5373,
    TensorLayoutSetStrideNV = 5374, TensorLayoutSliceNV = 5375, TensorLayoutSetClampValueNV = 5376,
    CreateTensorViewNV = 5377, TensorViewSetDimensionNV = 5378, TensorViewSetStrideNV = 5379,
    DemoteToHelperInvocation = 5380, DemoteToHelperInvocationEXT = 5380, IsHelperInvocationEXT = 5381,
    TensorViewSetClipNV = 5382, TensorLayoutSetBlockSizeNV = 5384, CooperativeMatrixTransposeNV = 5390,
    ConvertUToImageNV = 5391, ConvertUToSamplerNV = 5392, ConvertImageToUNV = 5393, ConvertSamplerToUNV = 5394,
    ConvertUToSampledImageNV = 5395, ConvertSampledImageToUNV = 5396, SamplerImageAddressingModeNV = 5397,
    RawAccessChainNV = 5398, RayQueryGetIntersectionSpherePositionNV = 5427,
    RayQueryGetIntersectionSphereRadiusNV = 5428, RayQueryGetIntersectionLSSPositionsNV = 5429,
    RayQueryGetIntersectionLSSRadiiNV = 5430, RayQueryGetIntersectionLSSHitValueNV = 5431,
    HitObjectGetSpherePositionNV = 5432, HitObjectGetSphereRadiusNV = 5433, HitObjectGetLSSPositionsNV = 5434,
    HitObjectGetLSSRadiiNV = 5435, HitObjectIsSphereHitNV = 5436, HitObjectIsLSSHitNV = 5437,
    RayQueryIsSphereHitNV = 5438, RayQueryIsLSSHitNV = 5439, SubgroupShuffleINTEL = 5571,
    SubgroupShuffleDownINTEL = 5572, SubgroupShuffleUpINTEL = 5573, SubgroupShuffleXorINTEL = 5574,
    SubgroupBlockReadINTEL = 5575, SubgroupBlockWriteINTEL = 5576, SubgroupImageBlockReadINTEL = 5577,
    SubgroupImageBlockWriteINTEL = 5578, SubgroupImageMediaBlockReadINTEL = 5580,
    SubgroupImageMediaBlockWriteINTEL = 5581, UCountLeadingZerosINTEL = 5585, UCountTrailingZerosINTEL = 5586,
    AbsISubINTEL = 5587, AbsUSubINTEL = 5588, IAddSatINTEL = 5589, UAddSatINTEL = 5590, IAverageINTEL = 5591,
    UAverageINTEL = 5592, IAverageRoundedINTEL = 5593, UAverageRoundedINTEL = 5594, ISubSatINTEL = 5595,
    USubSatINTEL = 5596, IMul32x16INTEL = 5597, UMul32x16INTEL = 5598, ConstantFunctionPointerINTEL = 5600,
    FunctionPointerCallINTEL = 5601, AsmTargetINTEL = 5609, AsmINTEL = 5610, AsmCallINTEL = 5611, AtomicFMinEXT = 5614,
    AtomicFMaxEXT = 5615, AssumeTrueKHR = 5630, ExpectKHR = 5631, DecorateString = 5632, DecorateStringGOOGLE = 5632,
    MemberDecorateString = 5633, MemberDecorateStringGOOGLE = 5633, VmeImageINTEL = 5699, TypeVmeImageINTEL = 5700,
    TypeAvcImePayloadINTEL = 5701, TypeAvcRefPayloadINTEL = 5702, TypeAvcSicPayloadINTEL = 5703,
    TypeAvcMcePayloadINTEL = 5704, TypeAvcMceResultINTEL = 5705, TypeAvcImeResultINTEL = 5706,
    TypeAvcImeResultSingleReferenceStreamoutINTEL = 5707, TypeAvcImeResultDualReferenceStreamoutINTEL = 5708,
    TypeAvcImeSingleReferenceStreaminINTEL = 5709, TypeAvcImeDualReferenceStreaminINTEL = 5710,
    TypeAvcRefResultINTEL = 5711, TypeAvcSicResultINTEL = 5712,
    SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL = 5713,
    SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL = 5714, SubgroupAvcMceGetDefaultInterShapePenaltyINTEL = 5715,
    SubgroupAvcMceSetInterShapePenaltyINTEL = 5716, SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL = 5717,
    SubgroupAvcMceSetInterDirectionPenaltyINTEL = 5718, SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL = 5719,
    SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL = 5720,
    SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL = 5721,
    SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL = 5722, SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL = 5723,
    SubgroupAvcMceSetMotionVectorCostFunctionINTEL = 5724, SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL = 5725,
    SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL = 5726,
    SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL = 5727, SubgroupAvcMceSetAcOnlyHaarINTEL = 5728,
    SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL = 5729,
    SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL = 5730,
    SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL = 5731, SubgroupAvcMceConvertToImePayloadINTEL = 5732,
    SubgroupAvcMceConvertToImeResultINTEL = 5733, SubgroupAvcMceConvertToRefPayloadINTEL = 5734,
    SubgroupAvcMceConvertToRefResultINTEL = 5735, SubgroupAvcMceConvertToSicPayloadINTEL = 5736,
    SubgroupAvcMceConvertToSicResultINTEL = 5737, SubgroupAvcMceGetMotionVectorsINTEL = 5738,
    SubgroupAvcMceGetInterDistortionsINTEL = 5739, SubgroupAvcMceGetBestInterDistortionsINTEL = 5740,
    SubgroupAvcMceGetInterMajorShapeINTEL = 5741, SubgroupAvcMceGetInterMinorShapeINTEL = 5742,
    SubgroupAvcMceGetInterDirectionsINTEL = 5743, SubgroupAvcMceGetInterMotionVectorCountINTEL = 5744,
    SubgroupAvcMceGetInterReferenceIdsINTEL = 5745,
    SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL = 5746, SubgroupAvcImeInitializeINTEL = 5747,
    SubgroupAvcImeSetSingleReferenceINTEL = 5748, SubgroupAvcImeSetDualReferenceINTEL = 5749,
    SubgroupAvcImeRefWindowSizeINTEL = 5750, SubgroupAvcImeAdjustRefOffsetINTEL = 5751,
    SubgroupAvcImeConvertToMcePayloadINTEL = 5752, SubgroupAvcImeSetMaxMotionVectorCountINTEL = 5753,
    SubgroupAvcImeSetUnidirectionalMixDisableINTEL = 5754, SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL = 5755,
    SubgroupAvcImeSetWeightedSadINTEL = 5756, SubgroupAvcImeEvaluateWithSingleReferenceINTEL = 5757,
    SubgroupAvcImeEvaluateWithDualReferenceINTEL = 5758, SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL = 5759,
    SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL = 5760,
    SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL = 5761,
    SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL = 5762,
    SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL = 5763,
    SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL = 5764, SubgroupAvcImeConvertToMceResultINTEL = 5765,
    SubgroupAvcImeGetSingleReferenceStreaminINTEL = 5766, SubgroupAvcImeGetDualReferenceStreaminINTEL = 5767,
    SubgroupAvcImeStripSingleReferenceStreamoutINTEL = 5768, SubgroupAvcImeStripDualReferenceStreamoutINTEL = 5769,
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL = 5770,
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL = 5771,
    SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL = 5772,
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL = 5773,
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL = 5774,
    SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL = 5775,
    SubgroupAvcImeGetBorderReachedINTEL = 5776, SubgroupAvcImeGetTruncatedSearchIndicationINTEL = 5777,
    SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL = 5778,
    SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL = 5779,
    SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL = 5780, SubgroupAvcFmeInitializeINTEL = 5781,
    SubgroupAvcBmeInitializeINTEL = 5782, SubgroupAvcRefConvertToMcePayloadINTEL = 5783,
    SubgroupAvcRefSetBidirectionalMixDisableINTEL = 5784, SubgroupAvcRefSetBilinearFilterEnableINTEL = 5785,
    SubgroupAvcRefEvaluateWithSingleReferenceINTEL = 5786, SubgroupAvcRefEvaluateWithDualReferenceINTEL = 5787,
    SubgroupAvcRefEvaluateWithMultiReferenceINTEL = 5788,
    SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL = 5789, SubgroupAvcRefConvertToMceResultINTEL = 5790,
    SubgroupAvcSicInitializeINTEL = 5791, SubgroupAvcSicConfigureSkcINTEL = 5792,
    SubgroupAvcSicConfigureIpeLumaINTEL = 5793, SubgroupAvcSicConfigureIpeLumaChromaINTEL = 5794,
    SubgroupAvcSicGetMotionVectorMaskINTEL = 5795, SubgroupAvcSicConvertToMcePayloadINTEL = 5796,
    SubgroupAvcSicSetIntraLumaShapePenaltyINTEL = 5797, SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL = 5798,
    SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL = 5799, SubgroupAvcSicSetBilinearFilterEnableINTEL = 5800,
    SubgroupAvcSicSetSkcForwardTransformEnableINTEL = 5801, SubgroupAvcSicSetBlockBasedRawSkipSadINTEL = 5802,
    SubgroupAvcSicEvaluateIpeINTEL = 5803, SubgroupAvcSicEvaluateWithSingleReferenceINTEL = 5804,
    SubgroupAvcSicEvaluateWithDualReferenceINTEL = 5805, SubgroupAvcSicEvaluateWithMultiReferenceINTEL = 5806,
    SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL = 5807, SubgroupAvcSicConvertToMceResultINTEL = 5808,
    SubgroupAvcSicGetIpeLumaShapeINTEL = 5809, SubgroupAvcSicGetBestIpeLumaDistortionINTEL = 5810,
    SubgroupAvcSicGetBestIpeChromaDistortionINTEL = 5811, SubgroupAvcSicGetPackedIpeLumaModesINTEL = 5812,
    SubgroupAvcSicGetIpeChromaModeINTEL = 5813, SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL = 5814,
    SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL = 5815, SubgroupAvcSicGetInterRawSadsINTEL = 5816,
    VariableLengthArrayINTEL = 5818, SaveMemoryINTEL = 5819, RestoreMemoryINTEL = 5820,
    ArbitraryFloatSinCosPiALTERA = 5840, ArbitraryFloatSinCosPiINTEL = 5840, ArbitraryFloatCastALTERA = 5841,
    ArbitraryFloatCastINTEL = 5841, ArbitraryFloatCastFromIntALTERA = 5842, ArbitraryFloatCastFromIntINTEL = 5842,
    ArbitraryFloatCastToIntALTERA = 5843, ArbitraryFloatCastToIntINTEL = 5843, ArbitraryFloatAddALTERA = 5846,
    ArbitraryFloatAddINTEL = 5846, ArbitraryFloatSubALTERA = 5847, ArbitraryFloatSubINTEL = 5847,
    ArbitraryFloatMulALTERA = 5848, ArbitraryFloatMulINTEL = 5848, ArbitraryFloatDivALTERA = 5849,
    ArbitraryFloatDivINTEL = 5849, ArbitraryFloatGTALTERA = 5850, ArbitraryFloatGTINTEL = 5850,
    ArbitraryFloatGEALTERA = 5851, ArbitraryFloatGEINTEL = 5851, ArbitraryFloatLTALTERA = 5852,
    ArbitraryFloatLTINTEL = 5852, ArbitraryFloatLEALTERA = 5853, ArbitraryFloatLEINTEL = 5853,
    ArbitraryFloatEQALTERA = 5854, ArbitraryFloatEQINTEL = 5854, ArbitraryFloatRecipALTERA = 5855,
    ArbitraryFloatRecipINTEL = 5855, ArbitraryFloatRSqrtALTERA = 5856, ArbitraryFloatRSqrtINTEL = 5856,
    ArbitraryFloatCbrtALTERA = 5857, ArbitraryFloatCbrtINTEL = 5857, ArbitraryFloatHypotALTERA = 5858,
    ArbitraryFloatHypotINTEL = 5858, ArbitraryFloatSqrtALTERA = 5859, ArbitraryFloatSqrtINTEL = 5859,
    ArbitraryFloatLogINTEL = 5860, ArbitraryFloatLog2INTEL = 5861, ArbitraryFloatLog10INTEL = 5862,
    ArbitraryFloatLog1pINTEL = 5863, ArbitraryFloatExpINTEL = 5864, ArbitraryFloatExp2INTEL = 5865,
    ArbitraryFloatExp10INTEL = 5866, ArbitraryFloatExpm1INTEL = 5867, ArbitraryFloatSinINTEL = 5868,
    ArbitraryFloatCosINTEL = 5869, ArbitraryFloatSinCosINTEL = 5870, ArbitraryFloatSinPiINTEL = 5871,
    ArbitraryFloatCosPiINTEL = 5872, ArbitraryFloatASinINTEL = 5873, ArbitraryFloatASinPiINTEL = 5874,
    ArbitraryFloatACosINTEL = 5875, ArbitraryFloatACosPiINTEL = 5876, ArbitraryFloatATanINTEL = 5877,
    ArbitraryFloatATanPiINTEL = 5878, ArbitraryFloatATan2INTEL = 5879, ArbitraryFloatPowINTEL = 5880,
    ArbitraryFloatPowRINTEL = 5881, ArbitraryFloatPowNINTEL = 5882, LoopControlINTEL = 5887,
    AliasDomainDeclINTEL = 5911, AliasScopeDeclINTEL = 5912, AliasScopeListDeclINTEL = 5913, FixedSqrtALTERA = 5923,
    FixedSqrtINTEL = 5923, FixedRecipALTERA = 5924, FixedRecipINTEL = 5924, FixedRsqrtALTERA = 5925,
    FixedRsqrtINTEL = 5925, FixedSinALTERA = 5926, FixedSinINTEL = 5926, FixedCosALTERA = 5927, FixedCosINTEL = 5927,
    FixedSinCosALTERA = 5928, FixedSinCosINTEL = 5928, FixedSinPiALTERA = 5929, FixedSinPiINTEL = 5929,
    FixedCosPiALTERA = 5930, FixedCosPiINTEL = 5930, FixedSinCosPiALTERA = 5931, FixedSinCosPiINTEL = 5931,
    FixedLogALTERA = 5932, FixedLogINTEL = 5932, FixedExpALTERA = 5933, FixedExpINTEL = 5933,
    PtrCastToCrossWorkgroupALTERA = 5934, PtrCastToCrossWorkgroupINTEL = 5934, CrossWorkgroupCastToPtrALTERA = 5938,
    CrossWorkgroupCastToPtrINTEL = 5938, ReadPipeBlockingALTERA = 5946, ReadPipeBlockingINTEL = 5946,
    WritePipeBlockingALTERA = 5947, WritePipeBlockingINTEL = 5947, FPGARegALTERA = 5949, FPGARegINTEL = 5949,
    RayQueryGetRayTMinKHR = 6016, RayQueryGetRayFlagsKHR = 6017, RayQueryGetIntersectionTKHR = 6018,
    RayQueryGetIntersectionInstanceCustomIndexKHR = 6019, RayQueryGetIntersectionInstanceIdKHR = 6020,
    RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR = 6021,
    RayQueryGetIntersectionGeometryIndexKHR = 6022, RayQueryGetIntersectionPrimitiveIndexKHR = 6023,
    RayQueryGetIntersectionBarycentricsKHR = 6024, RayQueryGetIntersectionFrontFaceKHR = 6025,
    RayQueryGetIntersectionCandidateAABBOpaqueKHR = 6026, RayQueryGetIntersectionObjectRayDirectionKHR = 6027,
    RayQueryGetIntersectionObjectRayOriginKHR = 6028, RayQueryGetWorldRayDirectionKHR = 6029,
    RayQueryGetWorldRayOriginKHR = 6030, RayQueryGetIntersectionObjectToWorldKHR = 6031,
    RayQueryGetIntersectionWorldToObjectKHR = 6032, AtomicFAddEXT = 6035, TypeBufferSurfaceINTEL = 6086,
    TypeStructContinuedINTEL = 6090, ConstantCompositeContinuedINTEL = 6091, SpecConstantCompositeContinuedINTEL = 6092,
    CompositeConstructContinuedINTEL = 6096, ConvertFToBF16INTEL = 6116, ConvertBF16ToFINTEL = 6117,
    ControlBarrierArriveINTEL = 6142, ControlBarrierWaitINTEL = 6143, ArithmeticFenceEXT = 6145,
    TaskSequenceCreateALTERA = 6163, TaskSequenceCreateINTEL = 6163, TaskSequenceAsyncALTERA = 6164,
    TaskSequenceAsyncINTEL = 6164, TaskSequenceGetALTERA = 6165, TaskSequenceGetINTEL = 6165,
    TaskSequenceReleaseALTERA = 6166, TaskSequenceReleaseINTEL = 6166, TypeTaskSequenceALTERA = 6199,
    TypeTaskSequenceINTEL = 6199, SubgroupBlockPrefetchINTEL = 6221, Subgroup2DBlockLoadINTEL = 6231,
    Subgroup2DBlockLoadTransformINTEL = 6232, Subgroup2DBlockLoadTransposeINTEL = 6233,
    Subgroup2DBlockPrefetchINTEL = 6234, Subgroup2DBlockStoreINTEL = 6235, SubgroupMatrixMultiplyAccumulateINTEL = 6237,
    BitwiseFunctionINTEL = 6242, UntypedVariableLengthArrayINTEL = 6244, ConditionalExtensionINTEL = 6248,
    ConditionalEntryPointINTEL = 6249, ConditionalCapabilityINTEL = 6250, SpecConstantTargetINTEL = 6251,
    SpecConstantArchitectureINTEL = 6252, SpecConstantCapabilitiesINTEL = 6253, ConditionalCopyObjectINTEL = 6254,
    GroupIMulKHR = 6401, GroupFMulKHR = 6402, GroupBitwiseAndKHR = 6403, GroupBitwiseOrKHR = 6404,
    GroupBitwiseXorKHR = 6405, GroupLogicalAndKHR = 6406, GroupLogicalOrKHR = 6407, GroupLogicalXorKHR = 6408,
    RoundFToTF32INTEL = 6426, MaskedGatherINTEL = 6428, MaskedScatterINTEL = 6429, ConvertHandleToImageINTEL = 6529,
    ConvertHandleToSamplerINTEL = 6530, ConvertHandleToSampledImageINTEL = 6531, FDot2MixAcc32VALVE = 6916,
    FDot2MixAcc16VALVE = 6917, FDot4MixAcc32VALVE = 6918,
});

named_numbers!("An instruction of `GLSL.std.450`.", Glsl {
    Round = 1, RoundEven = 2, Trunc = 3, FAbs = 4, SAbs = 5, FSign = 6, SSign = 7, Floor = 8, Ceil = 9, Fract = 10,
    Radians = 11, Degrees = 12, Sin = 13, Cos = 14, Tan = 15, Asin = 16, Acos = 17, Atan = 18, Sinh = 19, Cosh = 20,
    Tanh = 21, Asinh = 22, Acosh = 23, Atanh = 24, Atan2 = 25, Pow = 26, Exp = 27, Log = 28, Exp2 = 29, Log2 = 30,
    Sqrt = 31, InverseSqrt = 32, Determinant = 33, MatrixInverse = 34, Modf = 35, ModfStruct = 36, FMin = 37, UMin = 38,
    SMin = 39, FMax = 40, UMax = 41, SMax = 42, FClamp = 43, UClamp = 44, SClamp = 45, FMix = 46, IMix = 47, Step = 48,
    SmoothStep = 49, Fma = 50, Frexp = 51, FrexpStruct = 52, Ldexp = 53, PackSnorm4x8 = 54, PackUnorm4x8 = 55,
    PackSnorm2x16 = 56, PackUnorm2x16 = 57, PackHalf2x16 = 58, PackDouble2x32 = 59, UnpackSnorm2x16 = 60,
    UnpackUnorm2x16 = 61, UnpackHalf2x16 = 62, UnpackSnorm4x8 = 63, UnpackUnorm4x8 = 64, UnpackDouble2x32 = 65,
    Length = 66, Distance = 67, Cross = 68, Normalize = 69, FaceForward = 70, Reflect = 71, Refract = 72, FindILsb = 73,
    FindSMsb = 74, FindUMsb = 75, InterpolateAtCentroid = 76, InterpolateAtSample = 77, InterpolateAtOffset = 78,
    NMin = 79, NMax = 80, NClamp = 81,
});

enumerations! {
ImageOperands {
    None = 0, Bias = 1, Lod = 2, Grad = 4, ConstOffset = 8, Offset = 16, ConstOffsets = 32, Sample = 64, MinLod = 128,
    MakeTexelAvailable = 256, MakeTexelAvailableKHR = 256, MakeTexelVisible = 512, MakeTexelVisibleKHR = 512,
    NonPrivateTexel = 1024, NonPrivateTexelKHR = 1024, VolatileTexel = 2048, VolatileTexelKHR = 2048, SignExtend = 4096,
    ZeroExtend = 8192, Nontemporal = 16384, Offsets = 65536,
}
FPFastMathMode {
    None = 0, NotNaN = 1, NotInf = 2, NSZ = 4, AllowRecip = 8, Fast = 16, AllowContract = 65536,
    AllowContractFastINTEL = 65536, AllowReassoc = 131072, AllowReassocINTEL = 131072, AllowTransform = 262144,
}
SelectionControl {
    None = 0, Flatten = 1, DontFlatten = 2,
}
LoopControl {
    None = 0, Unroll = 1, DontUnroll = 2, DependencyInfinite = 4, DependencyLength = 8, MinIterations = 16,
    MaxIterations = 32, IterationMultiple = 64, PeelCount = 128, PartialCount = 256, InitiationIntervalALTERA = 65536,
    InitiationIntervalINTEL = 65536, MaxConcurrencyALTERA = 131072, MaxConcurrencyINTEL = 131072,
    DependencyArrayALTERA = 262144, DependencyArrayINTEL = 262144, PipelineEnableALTERA = 524288,
    PipelineEnableINTEL = 524288, LoopCoalesceALTERA = 1048576, LoopCoalesceINTEL = 1048576,
    MaxInterleavingALTERA = 2097152, MaxInterleavingINTEL = 2097152, SpeculatedIterationsALTERA = 4194304,
    SpeculatedIterationsINTEL = 4194304, NoFusionALTERA = 8388608, NoFusionINTEL = 8388608, LoopCountALTERA = 16777216,
    LoopCountINTEL = 16777216, MaxReinvocationDelayALTERA = 33554432, MaxReinvocationDelayINTEL = 33554432,
    MultipleWaitQueuesQCOM = 268435456,
}
FunctionControl {
    None = 0, Inline = 1, DontInline = 2, Pure = 4, Const = 8, OptNoneEXT = 65536, OptNoneINTEL = 65536,
}
MemorySemantics {
    Relaxed = 0, None = 0, Acquire = 2, Release = 4, AcquireRelease = 8, SequentiallyConsistent = 16,
    UniformMemory = 64, SubgroupMemory = 128, WorkgroupMemory = 256, CrossWorkgroupMemory = 512,
    AtomicCounterMemory = 1024, ImageMemory = 2048, OutputMemory = 4096, OutputMemoryKHR = 4096, MakeAvailable = 8192,
    MakeAvailableKHR = 8192, MakeVisible = 16384, MakeVisibleKHR = 16384, Volatile = 32768,
}
MemoryAccess {
    None = 0, Volatile = 1, Aligned = 2, Nontemporal = 4, MakePointerAvailable = 8, MakePointerAvailableKHR = 8,
    MakePointerVisible = 16, MakePointerVisibleKHR = 16, NonPrivatePointer = 32, NonPrivatePointerKHR = 32,
    AliasScopeINTELMask = 65536, NoAliasINTELMask = 131072,
}
KernelProfilingInfo {
    None = 0, CmdExecTime = 1,
}
RayFlags {
    NoneKHR = 0, OpaqueKHR = 1, NoOpaqueKHR = 2, TerminateOnFirstHitKHR = 4, SkipClosestHitShaderKHR = 8,
    CullBackFacingTrianglesKHR = 16, CullFrontFacingTrianglesKHR = 32, CullOpaqueKHR = 64, CullNoOpaqueKHR = 128,
    SkipTrianglesKHR = 256, SkipBuiltinPrimitivesNV = 256, SkipAABBsKHR = 512, ForceOpacityMicromap2StateEXT = 1024,
}
FragmentShadingRate {
    Vertical2Pixels = 1, Vertical4Pixels = 2, Horizontal2Pixels = 4, Horizontal4Pixels = 8,
}
RawAccessChainOperands {
    None = 0, RobustnessPerComponentNV = 1, RobustnessPerElementNV = 2,
}
SourceLanguage {
    Unknown = 0, ESSL = 1, GLSL = 2, OpenCL_C = 3, OpenCL_CPP = 4, HLSL = 5, CPP_for_OpenCL = 6, SYCL = 7, HERO_C = 8,
    NZSL = 9, WGSL = 10, Slang = 11, Zig = 12, Rust = 13,
}
ExecutionModel {
    Vertex = 0, TessellationControl = 1, TessellationEvaluation = 2, Geometry = 3, Fragment = 4, GLCompute = 5,
    Kernel = 6, TaskNV = 5267, MeshNV = 5268, RayGenerationKHR = 5313, RayGenerationNV = 5313, IntersectionKHR = 5314,
    IntersectionNV = 5314, AnyHitKHR = 5315, AnyHitNV = 5315, ClosestHitKHR = 5316, ClosestHitNV = 5316, MissKHR = 5317,
    MissNV = 5317, CallableKHR = 5318, CallableNV = 5318, TaskEXT = 5364, MeshEXT = 5365,
}
AddressingModel {
    Logical = 0, Physical32 = 1, Physical64 = 2, PhysicalStorageBuffer64 = 5348, PhysicalStorageBuffer64EXT = 5348,
}
MemoryModel {
    Simple = 0, GLSL450 = 1, OpenCL = 2, Vulkan = 3, VulkanKHR = 3,
}
ExecutionMode {
    Invocations = 0, SpacingEqual = 1, SpacingFractionalEven = 2, SpacingFractionalOdd = 3, VertexOrderCw = 4,
    VertexOrderCcw = 5, PixelCenterInteger = 6, OriginUpperLeft = 7, OriginLowerLeft = 8, EarlyFragmentTests = 9,
    PointMode = 10, Xfb = 11, DepthReplacing = 12, DepthGreater = 14, DepthLess = 15, DepthUnchanged = 16,
    LocalSize = 17, LocalSizeHint = 18, InputPoints = 19, InputLines = 20, InputLinesAdjacency = 21, Triangles = 22,
    InputTrianglesAdjacency = 23, Quads = 24, Isolines = 25, OutputVertices = 26, OutputPoints = 27,
    OutputLineStrip = 28, OutputTriangleStrip = 29, VecTypeHint = 30, ContractionOff = 31, Initializer = 33,
    Finalizer = 34, SubgroupSize = 35, SubgroupsPerWorkgroup = 36, SubgroupsPerWorkgroupId = 37, LocalSizeId = 38,
    LocalSizeHintId = 39, NonCoherentColorAttachmentReadEXT = 4169, NonCoherentDepthAttachmentReadEXT = 4170,
    NonCoherentStencilAttachmentReadEXT = 4171, SubgroupUniformControlFlowKHR = 4421, PostDepthCoverage = 4446,
    DenormPreserve = 4459, DenormFlushToZero = 4460, SignedZeroInfNanPreserve = 4461, RoundingModeRTE = 4462,
    RoundingModeRTZ = 4463, NonCoherentTileAttachmentReadQCOM = 4489, TileShadingRateQCOM = 4490,
    EarlyAndLateFragmentTestsAMD = 5017, StencilRefReplacingEXT = 5027, CoalescingAMDX = 5069, IsApiEntryAMDX = 5070,
    MaxNodeRecursionAMDX = 5071, StaticNumWorkgroupsAMDX = 5072, ShaderIndexAMDX = 5073, MaxNumWorkgroupsAMDX = 5077,
    StencilRefUnchangedFrontAMD = 5079, StencilRefGreaterFrontAMD = 5080, StencilRefLessFrontAMD = 5081,
    StencilRefUnchangedBackAMD = 5082, StencilRefGreaterBackAMD = 5083, StencilRefLessBackAMD = 5084,
    QuadDerivativesKHR = 5088, RequireFullQuadsKHR = 5089, SharesInputWithAMDX = 5102, ArithmeticPoisonKHR = 5157,
    OutputLinesEXT = 5269, OutputLinesNV = 5269, OutputPrimitivesEXT = 5270, OutputPrimitivesNV = 5270,
    DerivativeGroupQuadsKHR = 5289, DerivativeGroupQuadsNV = 5289, DerivativeGroupLinearKHR = 5290,
    DerivativeGroupLinearNV = 5290, OutputTrianglesEXT = 5298, OutputTrianglesNV = 5298,
    PixelInterlockOrderedEXT = 5366, PixelInterlockUnorderedEXT = 5367, SampleInterlockOrderedEXT = 5368,
    SampleInterlockUnorderedEXT = 5369, ShadingRateInterlockOrderedEXT = 5370, ShadingRateInterlockUnorderedEXT = 5371,
    Shader64BitIndexingEXT = 5427, SharedLocalMemorySizeINTEL = 5618, RoundingModeRTPINTEL = 5620,
    RoundingModeRTNINTEL = 5621, FloatingPointModeALTINTEL = 5622, FloatingPointModeIEEEINTEL = 5623,
    MaxWorkgroupSizeINTEL = 5893, MaxWorkDimINTEL = 5894, NoGlobalOffsetINTEL = 5895, NumSIMDWorkitemsINTEL = 5896,
    SchedulerTargetFmaxMhzINTEL = 5903, MaximallyReconvergesKHR = 6023, FPFastMathDefault = 6028,
    OpacityMicromapIdKHR = 6031, StreamingInterfaceINTEL = 6154, RegisterMapInterfaceINTEL = 6160,
    NamedBarrierCountINTEL = 6417, MaximumRegistersINTEL = 6461, MaximumRegistersIdINTEL = 6462,
    NamedMaximumRegistersINTEL = 6463,
}
StorageClass {
    UniformConstant = 0, Input = 1, Uniform = 2, Output = 3, Workgroup = 4, CrossWorkgroup = 5, Private = 6,
    Function = 7, Generic = 8, PushConstant = 9, AtomicCounter = 10, Image = 11, StorageBuffer = 12,
    TileImageEXT = 4172, TileAttachmentQCOM = 4491, NodePayloadAMDX = 5068, CallableDataKHR = 5328,
    CallableDataNV = 5328, IncomingCallableDataKHR = 5329, IncomingCallableDataNV = 5329, RayPayloadKHR = 5338,
    RayPayloadNV = 5338, HitAttributeKHR = 5339, HitAttributeNV = 5339, IncomingRayPayloadKHR = 5342,
    IncomingRayPayloadNV = 5342, ShaderRecordBufferKHR = 5343, ShaderRecordBufferNV = 5343,
    PhysicalStorageBuffer = 5349, PhysicalStorageBufferEXT = 5349, HitObjectAttributeNV = 5385,
    TaskPayloadWorkgroupEXT = 5402, HitObjectAttributeEXT = 5411, CodeSectionINTEL = 5605, DeviceOnlyALTERA = 5936,
    DeviceOnlyINTEL = 5936, HostOnlyALTERA = 5937, HostOnlyINTEL = 5937,
}
Dim {
    Dim1D = 0, Dim2D = 1, Dim3D = 2, Cube = 3, Rect = 4, Buffer = 5, SubpassData = 6, TileImageDataEXT = 4173,
}
SamplerAddressingMode {
    None = 0, ClampToEdge = 1, Clamp = 2, Repeat = 3, RepeatMirrored = 4,
}
SamplerFilterMode {
    Nearest = 0, Linear = 1,
}
ImageFormat {
    Unknown = 0, Rgba32f = 1, Rgba16f = 2, R32f = 3, Rgba8 = 4, Rgba8Snorm = 5, Rg32f = 6, Rg16f = 7, R11fG11fB10f = 8,
    R16f = 9, Rgba16 = 10, Rgb10A2 = 11, Rg16 = 12, Rg8 = 13, R16 = 14, R8 = 15, Rgba16Snorm = 16, Rg16Snorm = 17,
    Rg8Snorm = 18, R16Snorm = 19, R8Snorm = 20, Rgba32i = 21, Rgba16i = 22, Rgba8i = 23, R32i = 24, Rg32i = 25,
    Rg16i = 26, Rg8i = 27, R16i = 28, R8i = 29, Rgba32ui = 30, Rgba16ui = 31, Rgba8ui = 32, R32ui = 33, Rgb10a2ui = 34,
    Rg32ui = 35, Rg16ui = 36, Rg8ui = 37, R16ui = 38, R8ui = 39, R64ui = 40, R64i = 41,
}
ImageChannelOrder {
    R = 0, A = 1, RG = 2, RA = 3, RGB = 4, RGBA = 5, BGRA = 6, ARGB = 7, Intensity = 8, Luminance = 9, Rx = 10,
    RGx = 11, RGBx = 12, Depth = 13, DepthStencil = 14, sRGB = 15, sRGBx = 16, sRGBA = 17, sBGRA = 18, ABGR = 19,
}
ImageChannelDataType {
    SnormInt8 = 0, SnormInt16 = 1, UnormInt8 = 2, UnormInt16 = 3, UnormShort565 = 4, UnormShort555 = 5,
    UnormInt101010 = 6, SignedInt8 = 7, SignedInt16 = 8, SignedInt32 = 9, UnsignedInt8 = 10, UnsignedInt16 = 11,
    UnsignedInt32 = 12, HalfFloat = 13, Float = 14, UnormInt24 = 15, UnormInt101010_2 = 16, UnormInt10X6EXT = 17,
    UnsignedIntRaw10EXT = 19, UnsignedIntRaw12EXT = 20, UnormInt2_101010EXT = 21, UnsignedInt10X6EXT = 22,
    UnsignedInt12X4EXT = 23, UnsignedInt14X2EXT = 24, UnormInt12X4EXT = 25, UnormInt14X2EXT = 26,
}
FPRoundingMode {
    RTE = 0, RTZ = 1, RTP = 2, RTN = 3,
}
FPDenormMode {
    Preserve = 0, FlushToZero = 1,
}
QuantizationModes {
    TRN = 0, TRN_ZERO = 1, RND = 2, RND_ZERO = 3, RND_INF = 4, RND_MIN_INF = 5, RND_CONV = 6, RND_CONV_ODD = 7,
}
FPOperationMode {
    IEEE = 0, ALT = 1,
}
OverflowModes {
    WRAP = 0, SAT = 1, SAT_ZERO = 2, SAT_SYM = 3,
}
LinkageType {
    Export = 0, Import = 1, LinkOnceODR = 2,
}
AccessQualifier {
    ReadOnly = 0, WriteOnly = 1, ReadWrite = 2,
}
HostAccessQualifier {
    NoneINTEL = 0, ReadINTEL = 1, WriteINTEL = 2, ReadWriteINTEL = 3,
}
FunctionParameterAttribute {
    Zext = 0, Sext = 1, ByVal = 2, Sret = 3, NoAlias = 4, NoCapture = 5, NoWrite = 6, NoReadWrite = 7,
    RuntimeAlignedALTERA = 5940, RuntimeAlignedINTEL = 5940,
}
Decoration {
    RelaxedPrecision = 0, SpecId = 1, Block = 2, BufferBlock = 3, RowMajor = 4, ColMajor = 5, ArrayStride = 6,
    MatrixStride = 7, GLSLShared = 8, GLSLPacked = 9, CPacked = 10, BuiltIn = 11, NoPerspective = 13, Flat = 14,
    Patch = 15, Centroid = 16, Sample = 17, Invariant = 18, Restrict = 19, Aliased = 20, Volatile = 21, Constant = 22,
    Coherent = 23, NonWritable = 24, NonReadable = 25, Uniform = 26, UniformId = 27, SaturatedConversion = 28,
    Stream = 29, Location = 30, Component = 31, Index = 32, Binding = 33, DescriptorSet = 34, Offset = 35,
    XfbBuffer = 36, XfbStride = 37, FuncParamAttr = 38, FPRoundingMode = 39, FPFastMathMode = 40,
    LinkageAttributes = 41, NoContraction = 42, InputAttachmentIndex = 43, Alignment = 44, MaxByteOffset = 45,
    AlignmentId = 46, MaxByteOffsetId = 47, SaturatedToLargestFloat8NormalConversionEXT = 4216, NoSignedWrap = 4469,
    NoUnsignedWrap = 4470, WeightTextureQCOM = 4487, BlockMatchTextureQCOM = 4488, BlockMatchSamplerQCOM = 4499,
    ExplicitInterpAMD = 4999, NodeSharesPayloadLimitsWithAMDX = 5019, NodeMaxPayloadsAMDX = 5020,
    TrackFinishWritingAMDX = 5078, PayloadNodeNameAMDX = 5091, PayloadNodeBaseIndexAMDX = 5098,
    PayloadNodeSparseArrayAMDX = 5099, PayloadNodeArraySizeAMDX = 5100, PayloadDispatchIndirectAMDX = 5105,
    ArrayStrideIdEXT = 5124, OffsetIdEXT = 5125, UTFEncodedKHR = 5145, OverrideCoverageNV = 5248, PassthroughNV = 5250,
    ViewportRelativeNV = 5252, SecondaryViewportRelativeNV = 5256, PerPrimitiveEXT = 5271, PerPrimitiveNV = 5271,
    PerViewNV = 5272, PerTaskNV = 5273, PerVertexKHR = 5285, PerVertexNV = 5285, NonUniform = 5300,
    NonUniformEXT = 5300, RestrictPointer = 5355, RestrictPointerEXT = 5355, AliasedPointer = 5356,
    AliasedPointerEXT = 5356, MemberOffsetNV = 5358, HitObjectShaderRecordBufferNV = 5386,
    HitObjectShaderRecordBufferEXT = 5389, BankNV = 5397, BindlessSamplerNV = 5398, BindlessImageNV = 5399,
    BoundSamplerNV = 5400, BoundImageNV = 5401, CooperativeMatrixTransposeEXT = 5440, SIMTCallINTEL = 5599,
    ReferencedIndirectlyINTEL = 5602, ClobberINTEL = 5607, SideEffectsINTEL = 5608, VectorComputeVariableINTEL = 5624,
    FuncParamIOKindINTEL = 5625, VectorComputeFunctionINTEL = 5626, StackCallINTEL = 5627,
    GlobalVariableOffsetINTEL = 5628, CounterBuffer = 5634, HlslCounterBufferGOOGLE = 5634, UserSemantic = 5635,
    HlslSemanticGOOGLE = 5635, UserTypeGOOGLE = 5636, FunctionRoundingModeINTEL = 5822, FunctionDenormModeINTEL = 5823,
    RegisterALTERA = 5825, RegisterINTEL = 5825, MemoryALTERA = 5826, MemoryINTEL = 5826, NumbanksALTERA = 5827,
    NumbanksINTEL = 5827, BankwidthALTERA = 5828, BankwidthINTEL = 5828, MaxPrivateCopiesALTERA = 5829,
    MaxPrivateCopiesINTEL = 5829, SinglepumpALTERA = 5830, SinglepumpINTEL = 5830, DoublepumpALTERA = 5831,
    DoublepumpINTEL = 5831, MaxReplicatesALTERA = 5832, MaxReplicatesINTEL = 5832, SimpleDualPortALTERA = 5833,
    SimpleDualPortINTEL = 5833, MergeALTERA = 5834, MergeINTEL = 5834, BankBitsALTERA = 5835, BankBitsINTEL = 5835,
    ForcePow2DepthALTERA = 5836, ForcePow2DepthINTEL = 5836, StridesizeALTERA = 5883, StridesizeINTEL = 5883,
    WordsizeALTERA = 5884, WordsizeINTEL = 5884, TrueDualPortALTERA = 5885, TrueDualPortINTEL = 5885,
    BurstCoalesceALTERA = 5899, BurstCoalesceINTEL = 5899, CacheSizeALTERA = 5900, CacheSizeINTEL = 5900,
    DontStaticallyCoalesceALTERA = 5901, DontStaticallyCoalesceINTEL = 5901, PrefetchALTERA = 5902,
    PrefetchINTEL = 5902, StallEnableALTERA = 5905, StallEnableINTEL = 5905, FuseLoopsInFunctionALTERA = 5907,
    FuseLoopsInFunctionINTEL = 5907, MathOpDSPModeALTERA = 5909, MathOpDSPModeINTEL = 5909, AliasScopeINTEL = 5914,
    NoAliasINTEL = 5915, InitiationIntervalALTERA = 5917, InitiationIntervalINTEL = 5917, MaxConcurrencyALTERA = 5918,
    MaxConcurrencyINTEL = 5918, PipelineEnableALTERA = 5919, PipelineEnableINTEL = 5919, BufferLocationALTERA = 5921,
    BufferLocationINTEL = 5921, IOPipeStorageALTERA = 5944, IOPipeStorageINTEL = 5944,
    FunctionFloatingPointModeINTEL = 6080, SingleElementVectorINTEL = 6085, VectorComputeCallableFunctionINTEL = 6087,
    MediaBlockIOINTEL = 6140, StallFreeALTERA = 6151, StallFreeINTEL = 6151, FPMaxErrorDecorationINTEL = 6170,
    LatencyControlLabelALTERA = 6172, LatencyControlLabelINTEL = 6172, LatencyControlConstraintALTERA = 6173,
    LatencyControlConstraintINTEL = 6173, ConduitKernelArgumentALTERA = 6175, ConduitKernelArgumentINTEL = 6175,
    RegisterMapKernelArgumentALTERA = 6176, RegisterMapKernelArgumentINTEL = 6176,
    MMHostInterfaceAddressWidthALTERA = 6177, MMHostInterfaceAddressWidthINTEL = 6177,
    MMHostInterfaceDataWidthALTERA = 6178, MMHostInterfaceDataWidthINTEL = 6178, MMHostInterfaceLatencyALTERA = 6179,
    MMHostInterfaceLatencyINTEL = 6179, MMHostInterfaceReadWriteModeALTERA = 6180,
    MMHostInterfaceReadWriteModeINTEL = 6180, MMHostInterfaceMaxBurstALTERA = 6181, MMHostInterfaceMaxBurstINTEL = 6181,
    MMHostInterfaceWaitRequestALTERA = 6182, MMHostInterfaceWaitRequestINTEL = 6182, StableKernelArgumentALTERA = 6183,
    StableKernelArgumentINTEL = 6183, HostAccessINTEL = 6188, InitModeALTERA = 6190, InitModeINTEL = 6190,
    ImplementInRegisterMapALTERA = 6191, ImplementInRegisterMapINTEL = 6191, ConditionalINTEL = 6247,
    CacheControlLoadINTEL = 6442, CacheControlStoreINTEL = 6443,
}
BuiltIn {
    Position = 0, PointSize = 1, ClipDistance = 3, CullDistance = 4, VertexId = 5, InstanceId = 6, PrimitiveId = 7,
    InvocationId = 8, Layer = 9, ViewportIndex = 10, TessLevelOuter = 11, TessLevelInner = 12, TessCoord = 13,
    PatchVertices = 14, FragCoord = 15, PointCoord = 16, FrontFacing = 17, SampleId = 18, SamplePosition = 19,
    SampleMask = 20, FragDepth = 22, HelperInvocation = 23, NumWorkgroups = 24, WorkgroupSize = 25, WorkgroupId = 26,
    LocalInvocationId = 27, GlobalInvocationId = 28, LocalInvocationIndex = 29, WorkDim = 30, GlobalSize = 31,
    EnqueuedWorkgroupSize = 32, GlobalOffset = 33, GlobalLinearId = 34, SubgroupSize = 36, SubgroupMaxSize = 37,
    NumSubgroups = 38, NumEnqueuedSubgroups = 39, SubgroupId = 40, SubgroupLocalInvocationId = 41, VertexIndex = 42,
    InstanceIndex = 43, CoreIDARM = 4160, CoreCountARM = 4161, CoreMaxIDARM = 4162, WarpIDARM = 4163,
    WarpMaxIDARM = 4164, SubgroupEqMask = 4416, SubgroupEqMaskKHR = 4416, SubgroupGeMask = 4417,
    SubgroupGeMaskKHR = 4417, SubgroupGtMask = 4418, SubgroupGtMaskKHR = 4418, SubgroupLeMask = 4419,
    SubgroupLeMaskKHR = 4419, SubgroupLtMask = 4420, SubgroupLtMaskKHR = 4420, BaseVertex = 4424, BaseInstance = 4425,
    DrawIndex = 4426, PrimitiveShadingRateKHR = 4432, DeviceIndex = 4438, ViewIndex = 4440, ShadingRateKHR = 4444,
    TileOffsetQCOM = 4492, TileDimensionQCOM = 4493, TileApronSizeQCOM = 4494, BaryCoordNoPerspAMD = 4992,
    BaryCoordNoPerspCentroidAMD = 4993, BaryCoordNoPerspSampleAMD = 4994, BaryCoordSmoothAMD = 4995,
    BaryCoordSmoothCentroidAMD = 4996, BaryCoordSmoothSampleAMD = 4997, BaryCoordPullModelAMD = 4998,
    FragStencilRefEXT = 5014, RemainingRecursionLevelsAMDX = 5021, ShaderIndexAMDX = 5073, SamplerHeapEXT = 5122,
    ResourceHeapEXT = 5123, ViewportMaskNV = 5253, SecondaryPositionNV = 5257, SecondaryViewportMaskNV = 5258,
    PositionPerViewNV = 5261, ViewportMaskPerViewNV = 5262, FullyCoveredEXT = 5264, TaskCountNV = 5274,
    PrimitiveCountNV = 5275, PrimitiveIndicesNV = 5276, ClipDistancePerViewNV = 5277, CullDistancePerViewNV = 5278,
    LayerPerViewNV = 5279, MeshViewCountNV = 5280, MeshViewIndicesNV = 5281, BaryCoordKHR = 5286, BaryCoordNV = 5286,
    BaryCoordNoPerspKHR = 5287, BaryCoordNoPerspNV = 5287, FragSizeEXT = 5292, FragmentSizeNV = 5292,
    FragInvocationCountEXT = 5293, InvocationsPerPixelNV = 5293, PrimitivePointIndicesEXT = 5294,
    PrimitiveLineIndicesEXT = 5295, PrimitiveTriangleIndicesEXT = 5296, CullPrimitiveEXT = 5299, LaunchIdKHR = 5319,
    LaunchIdNV = 5319, LaunchSizeKHR = 5320, LaunchSizeNV = 5320, WorldRayOriginKHR = 5321, WorldRayOriginNV = 5321,
    WorldRayDirectionKHR = 5322, WorldRayDirectionNV = 5322, ObjectRayOriginKHR = 5323, ObjectRayOriginNV = 5323,
    ObjectRayDirectionKHR = 5324, ObjectRayDirectionNV = 5324, RayTminKHR = 5325, RayTminNV = 5325, RayTmaxKHR = 5326,
    RayTmaxNV = 5326, InstanceCustomIndexKHR = 5327, InstanceCustomIndexNV = 5327, ObjectToWorldKHR = 5330,
    ObjectToWorldNV = 5330, WorldToObjectKHR = 5331, WorldToObjectNV = 5331, HitTNV = 5332, HitKindKHR = 5333,
    HitKindNV = 5333, CurrentRayTimeNV = 5334, HitTriangleVertexPositionsKHR = 5335,
    HitMicroTriangleVertexPositionsNV = 5337, HitMicroTriangleVertexBarycentricsNV = 5344, IncomingRayFlagsKHR = 5351,
    IncomingRayFlagsNV = 5351, RayGeometryIndexKHR = 5352, HitIsSphereNV = 5359, HitIsLSSNV = 5360,
    HitSpherePositionNV = 5361, WarpsPerSMNV = 5374, SMCountNV = 5375, WarpIDNV = 5376, SMIDNV = 5377,
    HitLSSPositionsNV = 5396, HitKindFrontFacingMicroTriangleNV = 5405, HitKindBackFacingMicroTriangleNV = 5406,
    HitSphereRadiusNV = 5420, HitLSSRadiiNV = 5421, ClusterIDNV = 5436, CullMaskKHR = 6021,
}
Scope {
    CrossDevice = 0, Device = 1, Workgroup = 2, Subgroup = 3, Invocation = 4, QueueFamily = 5, QueueFamilyKHR = 5,
    ShaderCallKHR = 6,
}
GroupOperation {
    Reduce = 0, InclusiveScan = 1, ExclusiveScan = 2, ClusteredReduce = 3, PartitionedReduceEXT = 6,
    PartitionedReduceNV = 6, PartitionedInclusiveScanEXT = 7, PartitionedInclusiveScanNV = 7,
    PartitionedExclusiveScanEXT = 8, PartitionedExclusiveScanNV = 8,
}
KernelEnqueueFlags {
    NoWait = 0, WaitKernel = 1, WaitWorkGroup = 2,
}
Capability {
    Matrix = 0, Shader = 1, Geometry = 2, Tessellation = 3, Addresses = 4, Linkage = 5, Kernel = 6, Vector16 = 7,
    Float16Buffer = 8, Float16 = 9, Float64 = 10, Int64 = 11, Int64Atomics = 12, ImageBasic = 13, ImageReadWrite = 14,
    ImageMipmap = 15, Pipes = 17, Groups = 18, DeviceEnqueue = 19, LiteralSampler = 20, AtomicStorage = 21, Int16 = 22,
    TessellationPointSize = 23, GeometryPointSize = 24, ImageGatherExtended = 25, StorageImageMultisample = 27,
    UniformBufferArrayDynamicIndexing = 28, SampledImageArrayDynamicIndexing = 29,
    StorageBufferArrayDynamicIndexing = 30, StorageImageArrayDynamicIndexing = 31, ClipDistance = 32, CullDistance = 33,
    ImageCubeArray = 34, SampleRateShading = 35, ImageRect = 36, SampledRect = 37, GenericPointer = 38, Int8 = 39,
    InputAttachment = 40, SparseResidency = 41, MinLod = 42, Sampled1D = 43, Image1D = 44, SampledCubeArray = 45,
    SampledBuffer = 46, ImageBuffer = 47, ImageMSArray = 48, StorageImageExtendedFormats = 49, ImageQuery = 50,
    DerivativeControl = 51, InterpolationFunction = 52, TransformFeedback = 53, GeometryStreams = 54,
    StorageImageReadWithoutFormat = 55, StorageImageWriteWithoutFormat = 56, MultiViewport = 57, SubgroupDispatch = 58,
    NamedBarrier = 59, PipeStorage = 60, GroupNonUniform = 61, GroupNonUniformVote = 62, GroupNonUniformArithmetic = 63,
    GroupNonUniformBallot = 64, GroupNonUniformShuffle = 65, GroupNonUniformShuffleRelative = 66,
    GroupNonUniformClustered = 67, GroupNonUniformQuad = 68, ShaderLayer = 69, ShaderViewportIndex = 70,
    UniformDecoration = 71, CoreBuiltinsARM = 4165, TileImageColorReadAccessEXT = 4166,
    TileImageDepthReadAccessEXT = 4167, TileImageStencilReadAccessEXT = 4168, TensorsARM = 4174,
    StorageTensorArrayDynamicIndexingARM = 4175, StorageTensorArrayNonUniformIndexingARM = 4176, GraphARM = 4191,
    CooperativeMatrixLayoutsARM = 4201, Float8EXT = 4212, Float8CooperativeMatrixEXT = 4213, Float6EXT = 4228,
    Float4EXT = 4229, Float8UnsignedE8M0EXT = 4230, MXInt8EXT = 4231, BitcastExtractEXT = 4232,
    FragmentShadingRateKHR = 4422, SubgroupBallotKHR = 4423, DrawParameters = 4427,
    WorkgroupMemoryExplicitLayoutKHR = 4428, WorkgroupMemoryExplicitLayout8BitAccessKHR = 4429,
    WorkgroupMemoryExplicitLayout16BitAccessKHR = 4430, SubgroupVoteKHR = 4431, StorageBuffer16BitAccess = 4433,
    StorageUniformBufferBlock16 = 4433, UniformAndStorageBuffer16BitAccess = 4434, StorageUniform16 = 4434,
    StoragePushConstant16 = 4435, StorageInputOutput16 = 4436, DeviceGroup = 4437, MultiView = 4439,
    VariablePointersStorageBuffer = 4441, VariablePointers = 4442, AtomicStorageOps = 4445,
    SampleMaskPostDepthCoverage = 4447, StorageBuffer8BitAccess = 4448, UniformAndStorageBuffer8BitAccess = 4449,
    StoragePushConstant8 = 4450, DenormPreserve = 4464, DenormFlushToZero = 4465, SignedZeroInfNanPreserve = 4466,
    RoundingModeRTE = 4467, RoundingModeRTZ = 4468, RayQueryProvisionalKHR = 4471, RayQueryKHR = 4472,
    UntypedPointersKHR = 4473, RayTraversalPrimitiveCullingKHR = 4478, RayTracingKHR = 4479,
    TextureSampleWeightedQCOM = 4484, TextureBoxFilterQCOM = 4485, TextureBlockMatchQCOM = 4486, TileShadingQCOM = 4495,
    CooperativeMatrixConversionQCOM = 4496, TextureBlockMatch2QCOM = 4498, MultipleWaitQueuesQCOM = 4539,
    ImageGatherLinearQCOM = 4543, ImageGatherExtendedModesQCOM = 4544, Float16ImageAMD = 5008,
    ImageGatherBiasLodAMD = 5009, FragmentMaskAMD = 5010, StencilExportEXT = 5013, ImageReadWriteLodAMD = 5015,
    Int64ImageEXT = 5016, ShaderClockKHR = 5055, ShaderEnqueueAMDX = 5067, QuadControlKHR = 5087, Int4TypeINTEL = 5112,
    Int4CooperativeMatrixINTEL = 5114, BFloat16TypeKHR = 5116, BFloat16DotProductKHR = 5117,
    BFloat16CooperativeMatrixKHR = 5118, AbortKHR = 5120, DescriptorHeapEXT = 5128, ConstantDataKHR = 5146,
    PoisonFreezeKHR = 5156, SampleMaskOverrideCoverageNV = 5249, GeometryShaderPassthroughNV = 5251,
    ShaderViewportIndexLayerEXT = 5254, ShaderViewportIndexLayerNV = 5254, ShaderViewportMaskNV = 5255,
    ShaderStereoViewNV = 5259, PerViewAttributesNV = 5260, FragmentFullyCoveredEXT = 5265, MeshShadingNV = 5266,
    ImageFootprintNV = 5282, MeshShadingEXT = 5283, FragmentBarycentricKHR = 5284, FragmentBarycentricNV = 5284,
    ComputeDerivativeGroupQuadsKHR = 5288, ComputeDerivativeGroupQuadsNV = 5288, FragmentDensityEXT = 5291,
    ShadingRateNV = 5291, GroupNonUniformPartitionedEXT = 5297, GroupNonUniformPartitionedNV = 5297,
    ShaderNonUniform = 5301, ShaderNonUniformEXT = 5301, RuntimeDescriptorArray = 5302,
    RuntimeDescriptorArrayEXT = 5302, InputAttachmentArrayDynamicIndexing = 5303,
    InputAttachmentArrayDynamicIndexingEXT = 5303, UniformTexelBufferArrayDynamicIndexing = 5304,
    UniformTexelBufferArrayDynamicIndexingEXT = 5304, StorageTexelBufferArrayDynamicIndexing = 5305,
    StorageTexelBufferArrayDynamicIndexingEXT = 5305, UniformBufferArrayNonUniformIndexing = 5306,
    UniformBufferArrayNonUniformIndexingEXT = 5306, SampledImageArrayNonUniformIndexing = 5307,
    SampledImageArrayNonUniformIndexingEXT = 5307, StorageBufferArrayNonUniformIndexing = 5308,
    StorageBufferArrayNonUniformIndexingEXT = 5308, StorageImageArrayNonUniformIndexing = 5309,
    StorageImageArrayNonUniformIndexingEXT = 5309, InputAttachmentArrayNonUniformIndexing = 5310,
    InputAttachmentArrayNonUniformIndexingEXT = 5310, UniformTexelBufferArrayNonUniformIndexing = 5311,
    UniformTexelBufferArrayNonUniformIndexingEXT = 5311, StorageTexelBufferArrayNonUniformIndexing = 5312,
    StorageTexelBufferArrayNonUniformIndexingEXT = 5312, RayTracingPositionFetchKHR = 5336, RayTracingNV = 5340,
    RayTracingMotionBlurNV = 5341, VulkanMemoryModel = 5345, VulkanMemoryModelKHR = 5345,
    VulkanMemoryModelDeviceScope = 5346, VulkanMemoryModelDeviceScopeKHR = 5346, PhysicalStorageBufferAddresses = 5347,
    PhysicalStorageBufferAddressesEXT = 5347, ComputeDerivativeGroupLinearKHR = 5350,
    ComputeDerivativeGroupLinearNV = 5350, RayTracingProvisionalKHR = 5353, CooperativeMatrixNV = 5357,
    FragmentShaderSampleInterlockEXT = 5363, FragmentShaderShadingRateInterlockEXT = 5372, ShaderSMBuiltinsNV = 5373,
    FragmentShaderPixelInterlockEXT = 5378, DemoteToHelperInvocation = 5379, DemoteToHelperInvocationEXT = 5379,
    DisplacementMicromapNV = 5380, RayTracingOpacityMicromapEXT = 5381, ShaderInvocationReorderNV = 5383,
    ShaderInvocationReorderEXT = 5388, BindlessTextureNV = 5390, RayQueryPositionFetchKHR = 5391,
    CooperativeVectorNV = 5394, AtomicFloat16VectorNV = 5404, RayTracingDisplacementMicromapNV = 5409,
    RawAccessChainsNV = 5414, RayTracingSpheresGeometryNV = 5418, RayTracingLinearSweptSpheresGeometryNV = 5419,
    PushConstantBanksNV = 5423, LongVectorEXT = 5425, Shader64BitIndexingEXT = 5426,
    CooperativeMatrixConversionsEXT = 5429, CooperativeMatrixReductionsNV = 5430, CooperativeMatrixConversionsNV = 5431,
    CooperativeMatrixPerElementOperationsNV = 5432, CooperativeMatrixTensorAddressingNV = 5433,
    CooperativeMatrixBlockLoadsNV = 5434, CooperativeVectorTrainingNV = 5435,
    RayTracingClusterAccelerationStructureNV = 5437, CooperativeMatrixGetCoordinateEXT = 5438,
    TensorAddressingNV = 5439, CooperativeMatrixDecodeVectorNV = 5447, SubgroupShuffleINTEL = 5568,
    SubgroupBufferBlockIOINTEL = 5569, SubgroupImageBlockIOINTEL = 5570, SubgroupImageMediaBlockIOINTEL = 5579,
    RoundToInfinityINTEL = 5582, FloatingPointModeINTEL = 5583, IntegerFunctions2INTEL = 5584,
    FunctionPointersINTEL = 5603, IndirectReferencesINTEL = 5604, AsmINTEL = 5606, AtomicFloat32MinMaxEXT = 5612,
    AtomicFloat64MinMaxEXT = 5613, AtomicFloat16MinMaxEXT = 5616, VectorComputeINTEL = 5617, VectorAnyINTEL = 5619,
    ExpectAssumeKHR = 5629, SubgroupAvcMotionEstimationINTEL = 5696, SubgroupAvcMotionEstimationIntraINTEL = 5697,
    SubgroupAvcMotionEstimationChromaINTEL = 5698, VariableLengthArrayINTEL = 5817, FunctionFloatControlINTEL = 5821,
    FPGAMemoryAttributesALTERA = 5824, FPGAMemoryAttributesINTEL = 5824, FPFastMathModeINTEL = 5837,
    ArbitraryPrecisionIntegersALTERA = 5844, ArbitraryPrecisionIntegersINTEL = 5844,
    ArbitraryPrecisionFloatingPointALTERA = 5845, ArbitraryPrecisionFloatingPointINTEL = 5845,
    UnstructuredLoopControlsINTEL = 5886, FPGALoopControlsALTERA = 5888, FPGALoopControlsINTEL = 5888,
    KernelAttributesINTEL = 5892, FPGAKernelAttributesINTEL = 5897, FPGAMemoryAccessesALTERA = 5898,
    FPGAMemoryAccessesINTEL = 5898, FPGAClusterAttributesALTERA = 5904, FPGAClusterAttributesINTEL = 5904,
    LoopFuseALTERA = 5906, LoopFuseINTEL = 5906, FPGADSPControlALTERA = 5908, FPGADSPControlINTEL = 5908,
    MemoryAccessAliasingINTEL = 5910, FPGAInvocationPipeliningAttributesALTERA = 5916,
    FPGAInvocationPipeliningAttributesINTEL = 5916, FPGABufferLocationALTERA = 5920, FPGABufferLocationINTEL = 5920,
    ArbitraryPrecisionFixedPointALTERA = 5922, ArbitraryPrecisionFixedPointINTEL = 5922, USMStorageClassesALTERA = 5935,
    USMStorageClassesINTEL = 5935, RuntimeAlignedAttributeALTERA = 5939, RuntimeAlignedAttributeINTEL = 5939,
    IOPipesALTERA = 5943, IOPipesINTEL = 5943, BlockingPipesALTERA = 5945, BlockingPipesINTEL = 5945,
    FPGARegALTERA = 5948, FPGARegINTEL = 5948, DotProductInputAll = 6016, DotProductInputAllKHR = 6016,
    DotProductInput4x8Bit = 6017, DotProductInput4x8BitKHR = 6017, DotProductInput4x8BitPacked = 6018,
    DotProductInput4x8BitPackedKHR = 6018, DotProduct = 6019, DotProductKHR = 6019, RayCullMaskKHR = 6020,
    CooperativeMatrixKHR = 6022, ReplicatedCompositesEXT = 6024, BitInstructions = 6025,
    GroupNonUniformRotateKHR = 6026, FloatControls2 = 6029, FMAKHR = 6030,
    RayTracingOpacityMicromapExecutionModeKHR = 6032, AtomicFloat32AddEXT = 6033, AtomicFloat64AddEXT = 6034,
    LongCompositesINTEL = 6089, OptNoneEXT = 6094, OptNoneINTEL = 6094, AtomicFloat16AddEXT = 6095,
    DebugInfoModuleINTEL = 6114, BFloat16ConversionINTEL = 6115, SplitBarrierINTEL = 6141, ArithmeticFenceEXT = 6144,
    FPGAClusterAttributesV2ALTERA = 6150, FPGAClusterAttributesV2INTEL = 6150, FPGAKernelAttributesv2INTEL = 6161,
    TaskSequenceALTERA = 6162, TaskSequenceINTEL = 6162, FPMaxErrorINTEL = 6169, FPGALatencyControlALTERA = 6171,
    FPGALatencyControlINTEL = 6171, FPGAArgumentInterfacesALTERA = 6174, FPGAArgumentInterfacesINTEL = 6174,
    GlobalVariableHostAccessINTEL = 6187, GlobalVariableFPGADecorationsALTERA = 6189,
    GlobalVariableFPGADecorationsINTEL = 6189, SubgroupBufferPrefetchINTEL = 6220, Subgroup2DBlockIOINTEL = 6228,
    Subgroup2DBlockTransformINTEL = 6229, Subgroup2DBlockTransposeINTEL = 6230,
    SubgroupMatrixMultiplyAccumulateINTEL = 6236, TernaryBitwiseFunctionINTEL = 6241,
    UntypedVariableLengthArrayINTEL = 6243, SpecConditionalINTEL = 6245, FunctionVariantsINTEL = 6246,
    GroupUniformArithmeticKHR = 6400, TensorFloat32RoundingINTEL = 6425, MaskedGatherScatterINTEL = 6427,
    CacheControlsINTEL = 6441, RegisterLimitsINTEL = 6460, BindlessImagesINTEL = 6528,
    DotProductFloat16AccFloat32VALVE = 6912, DotProductFloat16AccFloat16VALVE = 6913, DotProductBFloat16AccVALVE = 6914,
    DotProductFloat8AccFloat32VALVE = 6915,
}
RayQueryIntersection {
    RayQueryCandidateIntersectionKHR = 0, RayQueryCommittedIntersectionKHR = 1,
}
RayQueryCommittedIntersectionType {
    RayQueryCommittedIntersectionNoneKHR = 0, RayQueryCommittedIntersectionTriangleKHR = 1,
    RayQueryCommittedIntersectionGeneratedKHR = 2,
}
RayQueryCandidateIntersectionType {
    RayQueryCandidateIntersectionTriangleKHR = 0, RayQueryCandidateIntersectionAABBKHR = 1,
}
PackedVectorFormat {
    PackedVectorFormat4x8Bit = 0, PackedVectorFormat4x8BitKHR = 0,
}
CooperativeMatrixOperands {
    NoneKHR = 0, MatrixASignedComponentsKHR = 1, MatrixBSignedComponentsKHR = 2, MatrixCSignedComponentsKHR = 4,
    MatrixResultSignedComponentsKHR = 8, SaturatingAccumulationKHR = 16,
}
CooperativeMatrixLayout {
    RowMajorKHR = 0, ColumnMajorKHR = 1, RowBlockedInterleavedARM = 4202, ColumnBlockedInterleavedARM = 4203,
}
CooperativeMatrixUse {
    MatrixAKHR = 0, MatrixBKHR = 1, MatrixAccumulatorKHR = 2,
}
CooperativeMatrixReduce {
    Row = 1, Column = 2, CooperativeMatrixReduce2x2 = 4,
}
TensorClampMode {
    Undefined = 0, Constant = 1, ClampToEdge = 2, Repeat = 3, RepeatMirrored = 4,
}
TensorAddressingOperands {
    None = 0, TensorView = 1, DecodeFunc = 2, DecodeVectorFunc = 4,
}
InitializationModeQualifier {
    InitOnDeviceReprogramALTERA = 0, InitOnDeviceReprogramINTEL = 0, InitOnDeviceResetALTERA = 1,
    InitOnDeviceResetINTEL = 1,
}
LoadCacheControl {
    UncachedINTEL = 0, CachedINTEL = 1, StreamingINTEL = 2, InvalidateAfterReadINTEL = 3, ConstCachedINTEL = 4,
}
StoreCacheControl {
    UncachedINTEL = 0, WriteThroughINTEL = 1, WriteBackINTEL = 2, StreamingINTEL = 3,
}
NamedMaximumNumberOfRegisters {
    AutoINTEL = 0,
}
MatrixMultiplyAccumulateOperands {
    None = 0, MatrixASignedComponentsINTEL = 1, MatrixBSignedComponentsINTEL = 2, MatrixCBFloat16INTEL = 4,
    MatrixResultBFloat16INTEL = 8, MatrixAPackedInt8INTEL = 16, MatrixBPackedInt8INTEL = 32,
    MatrixAPackedInt4INTEL = 64, MatrixBPackedInt4INTEL = 128, MatrixATF32INTEL = 256, MatrixBTF32INTEL = 512,
    MatrixAPackedFloat16INTEL = 1024, MatrixBPackedFloat16INTEL = 2048, MatrixAPackedBFloat16INTEL = 4096,
    MatrixBPackedBFloat16INTEL = 8192,
}
FPEncoding {
    BFloat16KHR = 0, Float8E4M3EXT = 4214, Float8E5M2EXT = 4215, Float6E2M3EXT = 4223, Float6E3M2EXT = 4224,
    Float4E2M1EXT = 4225, Float8UnsignedE8M0EXT = 4226, MXInt8EXT = 4227,
}
CooperativeVectorMatrixLayout {
    RowMajorNV = 0, ColumnMajorNV = 1, InferencingOptimalNV = 2, TrainingOptimalNV = 3,
}
ComponentType {
    Float16NV = 0, Float32NV = 1, Float64NV = 2, SignedInt8NV = 3, SignedInt16NV = 4, SignedInt32NV = 5,
    SignedInt64NV = 6, UnsignedInt8NV = 7, UnsignedInt16NV = 8, UnsignedInt32NV = 9, UnsignedInt64NV = 10,
    SignedInt8PackedNV = 1000491000, UnsignedInt8PackedNV = 1000491001, FloatE4M3NV = 1000491002,
    FloatE5M2NV = 1000491003,
}
TensorOperands {
    NoneARM = 0, NontemporalARM = 1, OutOfBoundsValueARM = 2, MakeElementAvailableARM = 4, MakeElementVisibleARM = 8,
    NonPrivateElementARM = 16,
}
}

pub(crate) static ENUMS: [EnumTable; 57] = [
EnumTable { name: "ImageOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "Bias" 1 [(Id)] "Lod" 2 [(Id)] "Grad" 4 [(Id) (Id)] "ConstOffset" 8 [(Id)] "Offset" 16 [(Id)]
    "ConstOffsets" 32 [(Id)] "Sample" 64 [(Id)] "MinLod" 128 [(Id)] "MakeTexelAvailable" 256 [(Id)]
    "MakeTexelVisible" 512 [(Id)] "NonPrivateTexel" 1024 [] "VolatileTexel" 2048 [] "SignExtend" 4096 []
    "ZeroExtend" 8192 [] "Nontemporal" 16384 [] "Offsets" 65536 [(Id)]
], aliases: &[
    ("MakeTexelAvailableKHR", 256), ("MakeTexelVisibleKHR", 512), ("NonPrivateTexelKHR", 1024),
    ("VolatileTexelKHR", 2048),
] },
EnumTable { name: "FPFastMathMode", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "NotNaN" 1 [] "NotInf" 2 [] "NSZ" 4 [] "AllowRecip" 8 [] "Fast" 16 [] "AllowContract" 65536 []
    "AllowReassoc" 131072 [] "AllowTransform" 262144 []
], aliases: &[
    ("AllowContractFastINTEL", 65536), ("AllowReassocINTEL", 131072),
] },
EnumTable { name: "SelectionControl", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "Flatten" 1 [] "DontFlatten" 2 []
], aliases: &[] },
EnumTable { name: "LoopControl", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "Unroll" 1 [] "DontUnroll" 2 [] "DependencyInfinite" 4 [] "DependencyLength" 8 [(Literal)]
    "MinIterations" 16 [(Literal)] "MaxIterations" 32 [(Literal)] "IterationMultiple" 64 [(Literal)]
    "PeelCount" 128 [(Literal)] "PartialCount" 256 [(Literal)] "InitiationIntervalALTERA" 65536 [(Literal)]
    "MaxConcurrencyALTERA" 131072 [(Literal)] "DependencyArrayALTERA" 262144 [(Literal)]
    "PipelineEnableALTERA" 524288 [(Literal)] "LoopCoalesceALTERA" 1048576 [(Literal)]
    "MaxInterleavingALTERA" 2097152 [(Literal)] "SpeculatedIterationsALTERA" 4194304 [(Literal)]
    "NoFusionALTERA" 8388608 [] "LoopCountALTERA" 16777216 [(Literal)] "MaxReinvocationDelayALTERA" 33554432 [(Literal)]
    "MultipleWaitQueuesQCOM" 268435456 [(Literal)]
], aliases: &[
    ("InitiationIntervalINTEL", 65536), ("MaxConcurrencyINTEL", 131072), ("DependencyArrayINTEL", 262144),
    ("PipelineEnableINTEL", 524288), ("LoopCoalesceINTEL", 1048576), ("MaxInterleavingINTEL", 2097152),
    ("SpeculatedIterationsINTEL", 4194304), ("NoFusionINTEL", 8388608), ("LoopCountINTEL", 16777216),
    ("MaxReinvocationDelayINTEL", 33554432),
] },
EnumTable { name: "FunctionControl", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "Inline" 1 [] "DontInline" 2 [] "Pure" 4 [] "Const" 8 [] "OptNoneEXT" 65536 []
], aliases: &[
    ("OptNoneINTEL", 65536),
] },
EnumTable { name: "MemorySemantics", is_mask: true, enumerants: enumerant_rows![
    "Relaxed" 0 [] "Acquire" 2 [] "Release" 4 [] "AcquireRelease" 8 [] "SequentiallyConsistent" 16 []
    "UniformMemory" 64 [] "SubgroupMemory" 128 [] "WorkgroupMemory" 256 [] "CrossWorkgroupMemory" 512 []
    "AtomicCounterMemory" 1024 [] "ImageMemory" 2048 [] "OutputMemory" 4096 [] "MakeAvailable" 8192 []
    "MakeVisible" 16384 [] "Volatile" 32768 []
], aliases: &[
    ("None", 0), ("OutputMemoryKHR", 4096), ("MakeAvailableKHR", 8192), ("MakeVisibleKHR", 16384),
] },
EnumTable { name: "MemoryAccess", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "Volatile" 1 [] "Aligned" 2 [(Literal)] "Nontemporal" 4 [] "MakePointerAvailable" 8 [(Id)]
    "MakePointerVisible" 16 [(Id)] "NonPrivatePointer" 32 [] "AliasScopeINTELMask" 65536 [(Id)]
    "NoAliasINTELMask" 131072 [(Id)]
], aliases: &[
    ("MakePointerAvailableKHR", 8), ("MakePointerVisibleKHR", 16), ("NonPrivatePointerKHR", 32),
] },
EnumTable { name: "KernelProfilingInfo", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "CmdExecTime" 1 []
], aliases: &[] },
EnumTable { name: "RayFlags", is_mask: true, enumerants: enumerant_rows![
    "NoneKHR" 0 [] "OpaqueKHR" 1 [] "NoOpaqueKHR" 2 [] "TerminateOnFirstHitKHR" 4 [] "SkipClosestHitShaderKHR" 8 []
    "CullBackFacingTrianglesKHR" 16 [] "CullFrontFacingTrianglesKHR" 32 [] "CullOpaqueKHR" 64 []
    "CullNoOpaqueKHR" 128 [] "SkipTrianglesKHR" 256 [] "SkipAABBsKHR" 512 [] "ForceOpacityMicromap2StateEXT" 1024 []
], aliases: &[
    ("SkipBuiltinPrimitivesNV", 256),
] },
EnumTable { name: "FragmentShadingRate", is_mask: true, enumerants: enumerant_rows![
    "Vertical2Pixels" 1 [] "Vertical4Pixels" 2 [] "Horizontal2Pixels" 4 [] "Horizontal4Pixels" 8 []
], aliases: &[] },
EnumTable { name: "RawAccessChainOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "RobustnessPerComponentNV" 1 [] "RobustnessPerElementNV" 2 []
], aliases: &[] },
EnumTable { name: "SourceLanguage", is_mask: false, enumerants: enumerant_rows![
    "Unknown" 0 [] "ESSL" 1 [] "GLSL" 2 [] "OpenCL_C" 3 [] "OpenCL_CPP" 4 [] "HLSL" 5 [] "CPP_for_OpenCL" 6 []
    "SYCL" 7 [] "HERO_C" 8 [] "NZSL" 9 [] "WGSL" 10 [] "Slang" 11 [] "Zig" 12 [] "Rust" 13 []
], aliases: &[] },
EnumTable { name: "ExecutionModel", is_mask: false, enumerants: enumerant_rows![
    "Vertex" 0 [] "TessellationControl" 1 [] "TessellationEvaluation" 2 [] "Geometry" 3 [] "Fragment" 4 []
    "GLCompute" 5 [] "Kernel" 6 [] "TaskNV" 5267 [] "MeshNV" 5268 [] "RayGenerationKHR" 5313 []
    "IntersectionKHR" 5314 [] "AnyHitKHR" 5315 [] "ClosestHitKHR" 5316 [] "MissKHR" 5317 [] "CallableKHR" 5318 []
    "TaskEXT" 5364 [] "MeshEXT" 5365 []
], aliases: &[
    ("RayGenerationNV", 5313), ("IntersectionNV", 5314), ("AnyHitNV", 5315), ("ClosestHitNV", 5316), ("MissNV", 5317),
    ("CallableNV", 5318),
] },
EnumTable { name: "AddressingModel", is_mask: false, enumerants: enumerant_rows![
    "Logical" 0 [] "Physical32" 1 [] "Physical64" 2 [] "PhysicalStorageBuffer64" 5348 []
], aliases: &[
    ("PhysicalStorageBuffer64EXT", 5348),
] },
EnumTable { name: "MemoryModel", is_mask: false, enumerants: enumerant_rows![
    "Simple" 0 [] "GLSL450" 1 [] "OpenCL" 2 [] "Vulkan" 3 []
], aliases: &[
    ("VulkanKHR", 3),
] },
EnumTable { name: "ExecutionMode", is_mask: false, enumerants: enumerant_rows![
    "Invocations" 0 [(Literal)] "SpacingEqual" 1 [] "SpacingFractionalEven" 2 [] "SpacingFractionalOdd" 3 []
    "VertexOrderCw" 4 [] "VertexOrderCcw" 5 [] "PixelCenterInteger" 6 [] "OriginUpperLeft" 7 [] "OriginLowerLeft" 8 []
    "EarlyFragmentTests" 9 [] "PointMode" 10 [] "Xfb" 11 [] "DepthReplacing" 12 [] "DepthGreater" 14 []
    "DepthLess" 15 [] "DepthUnchanged" 16 [] "LocalSize" 17 [(Literal) (Literal) (Literal)]
    "LocalSizeHint" 18 [(Literal) (Literal) (Literal)] "InputPoints" 19 [] "InputLines" 20 []
    "InputLinesAdjacency" 21 [] "Triangles" 22 [] "InputTrianglesAdjacency" 23 [] "Quads" 24 [] "Isolines" 25 []
    "OutputVertices" 26 [(Literal)] "OutputPoints" 27 [] "OutputLineStrip" 28 [] "OutputTriangleStrip" 29 []
    "VecTypeHint" 30 [(Literal)] "ContractionOff" 31 [] "Initializer" 33 [] "Finalizer" 34 []
    "SubgroupSize" 35 [(Literal)] "SubgroupsPerWorkgroup" 36 [(Literal)] "SubgroupsPerWorkgroupId" 37 [(Id)]
    "LocalSizeId" 38 [(Id) (Id) (Id)] "LocalSizeHintId" 39 [(Id) (Id) (Id)] "NonCoherentColorAttachmentReadEXT" 4169 []
    "NonCoherentDepthAttachmentReadEXT" 4170 [] "NonCoherentStencilAttachmentReadEXT" 4171 []
    "SubgroupUniformControlFlowKHR" 4421 [] "PostDepthCoverage" 4446 [] "DenormPreserve" 4459 [(Literal)]
    "DenormFlushToZero" 4460 [(Literal)] "SignedZeroInfNanPreserve" 4461 [(Literal)] "RoundingModeRTE" 4462 [(Literal)]
    "RoundingModeRTZ" 4463 [(Literal)] "NonCoherentTileAttachmentReadQCOM" 4489 []
    "TileShadingRateQCOM" 4490 [(Literal) (Literal) (Literal)] "EarlyAndLateFragmentTestsAMD" 5017 []
    "StencilRefReplacingEXT" 5027 [] "CoalescingAMDX" 5069 [] "IsApiEntryAMDX" 5070 [(Id)]
    "MaxNodeRecursionAMDX" 5071 [(Id)] "StaticNumWorkgroupsAMDX" 5072 [(Id) (Id) (Id)] "ShaderIndexAMDX" 5073 [(Id)]
    "MaxNumWorkgroupsAMDX" 5077 [(Id) (Id) (Id)] "StencilRefUnchangedFrontAMD" 5079 []
    "StencilRefGreaterFrontAMD" 5080 [] "StencilRefLessFrontAMD" 5081 [] "StencilRefUnchangedBackAMD" 5082 []
    "StencilRefGreaterBackAMD" 5083 [] "StencilRefLessBackAMD" 5084 [] "QuadDerivativesKHR" 5088 []
    "RequireFullQuadsKHR" 5089 [] "SharesInputWithAMDX" 5102 [(Id) (Id)] "ArithmeticPoisonKHR" 5157 []
    "OutputLinesEXT" 5269 [] "OutputPrimitivesEXT" 5270 [(Literal)] "DerivativeGroupQuadsKHR" 5289 []
    "DerivativeGroupLinearKHR" 5290 [] "OutputTrianglesEXT" 5298 [] "PixelInterlockOrderedEXT" 5366 []
    "PixelInterlockUnorderedEXT" 5367 [] "SampleInterlockOrderedEXT" 5368 [] "SampleInterlockUnorderedEXT" 5369 []
    "ShadingRateInterlockOrderedEXT" 5370 [] "ShadingRateInterlockUnorderedEXT" 5371 [] "Shader64BitIndexingEXT" 5427 []
    "SharedLocalMemorySizeINTEL" 5618 [(Literal)] "RoundingModeRTPINTEL" 5620 [(Literal)]
    "RoundingModeRTNINTEL" 5621 [(Literal)] "FloatingPointModeALTINTEL" 5622 [(Literal)]
    "FloatingPointModeIEEEINTEL" 5623 [(Literal)] "MaxWorkgroupSizeINTEL" 5893 [(Literal) (Literal) (Literal)]
    "MaxWorkDimINTEL" 5894 [(Literal)] "NoGlobalOffsetINTEL" 5895 [] "NumSIMDWorkitemsINTEL" 5896 [(Literal)]
    "SchedulerTargetFmaxMhzINTEL" 5903 [(Literal)] "MaximallyReconvergesKHR" 6023 []
    "FPFastMathDefault" 6028 [(Id) (Id)] "OpacityMicromapIdKHR" 6031 [(Id)] "StreamingInterfaceINTEL" 6154 [(Literal)]
    "RegisterMapInterfaceINTEL" 6160 [(Literal)] "NamedBarrierCountINTEL" 6417 [(Literal)]
    "MaximumRegistersINTEL" 6461 [(Literal)] "MaximumRegistersIdINTEL" 6462 [(Id)]
    "NamedMaximumRegistersINTEL" 6463 [(Enum(NamedMaximumNumberOfRegisters))]
], aliases: &[
    ("OutputLinesNV", 5269), ("OutputPrimitivesNV", 5270), ("DerivativeGroupQuadsNV", 5289),
    ("DerivativeGroupLinearNV", 5290), ("OutputTrianglesNV", 5298),
] },
EnumTable { name: "StorageClass", is_mask: false, enumerants: enumerant_rows![
    "UniformConstant" 0 [] "Input" 1 [] "Uniform" 2 [] "Output" 3 [] "Workgroup" 4 [] "CrossWorkgroup" 5 []
    "Private" 6 [] "Function" 7 [] "Generic" 8 [] "PushConstant" 9 [] "AtomicCounter" 10 [] "Image" 11 []
    "StorageBuffer" 12 [] "TileImageEXT" 4172 [] "TileAttachmentQCOM" 4491 [] "NodePayloadAMDX" 5068 []
    "CallableDataKHR" 5328 [] "IncomingCallableDataKHR" 5329 [] "RayPayloadKHR" 5338 [] "HitAttributeKHR" 5339 []
    "IncomingRayPayloadKHR" 5342 [] "ShaderRecordBufferKHR" 5343 [] "PhysicalStorageBuffer" 5349 []
    "HitObjectAttributeNV" 5385 [] "TaskPayloadWorkgroupEXT" 5402 [] "HitObjectAttributeEXT" 5411 []
    "CodeSectionINTEL" 5605 [] "DeviceOnlyALTERA" 5936 [] "HostOnlyALTERA" 5937 []
], aliases: &[
    ("CallableDataNV", 5328), ("IncomingCallableDataNV", 5329), ("RayPayloadNV", 5338), ("HitAttributeNV", 5339),
    ("IncomingRayPayloadNV", 5342), ("ShaderRecordBufferNV", 5343), ("PhysicalStorageBufferEXT", 5349),
    ("DeviceOnlyINTEL", 5936), ("HostOnlyINTEL", 5937),
] },
EnumTable { name: "Dim", is_mask: false, enumerants: enumerant_rows![
    "1D" 0 [] "2D" 1 [] "3D" 2 [] "Cube" 3 [] "Rect" 4 [] "Buffer" 5 [] "SubpassData" 6 [] "TileImageDataEXT" 4173 []
], aliases: &[] },
EnumTable { name: "SamplerAddressingMode", is_mask: false, enumerants: enumerant_rows![
    "None" 0 [] "ClampToEdge" 1 [] "Clamp" 2 [] "Repeat" 3 [] "RepeatMirrored" 4 []
], aliases: &[] },
EnumTable { name: "SamplerFilterMode", is_mask: false, enumerants: enumerant_rows![
    "Nearest" 0 [] "Linear" 1 []
], aliases: &[] },
EnumTable { name: "ImageFormat", is_mask: false, enumerants: enumerant_rows![
    "Unknown" 0 [] "Rgba32f" 1 [] "Rgba16f" 2 [] "R32f" 3 [] "Rgba8" 4 [] "Rgba8Snorm" 5 [] "Rg32f" 6 [] "Rg16f" 7 []
    "R11fG11fB10f" 8 [] "R16f" 9 [] "Rgba16" 10 [] "Rgb10A2" 11 [] "Rg16" 12 [] "Rg8" 13 [] "R16" 14 [] "R8" 15 []
    "Rgba16Snorm" 16 [] "Rg16Snorm" 17 [] "Rg8Snorm" 18 [] "R16Snorm" 19 [] "R8Snorm" 20 [] "Rgba32i" 21 []
    "Rgba16i" 22 [] "Rgba8i" 23 [] "R32i" 24 [] "Rg32i" 25 [] "Rg16i" 26 [] "Rg8i" 27 [] "R16i" 28 [] "R8i" 29 []
    "Rgba32ui" 30 [] "Rgba16ui" 31 [] "Rgba8ui" 32 [] "R32ui" 33 [] "Rgb10a2ui" 34 [] "Rg32ui" 35 [] "Rg16ui" 36 []
    "Rg8ui" 37 [] "R16ui" 38 [] "R8ui" 39 [] "R64ui" 40 [] "R64i" 41 []
], aliases: &[] },
EnumTable { name: "ImageChannelOrder", is_mask: false, enumerants: enumerant_rows![
    "R" 0 [] "A" 1 [] "RG" 2 [] "RA" 3 [] "RGB" 4 [] "RGBA" 5 [] "BGRA" 6 [] "ARGB" 7 [] "Intensity" 8 []
    "Luminance" 9 [] "Rx" 10 [] "RGx" 11 [] "RGBx" 12 [] "Depth" 13 [] "DepthStencil" 14 [] "sRGB" 15 [] "sRGBx" 16 []
    "sRGBA" 17 [] "sBGRA" 18 [] "ABGR" 19 []
], aliases: &[] },
EnumTable { name: "ImageChannelDataType", is_mask: false, enumerants: enumerant_rows![
    "SnormInt8" 0 [] "SnormInt16" 1 [] "UnormInt8" 2 [] "UnormInt16" 3 [] "UnormShort565" 4 [] "UnormShort555" 5 []
    "UnormInt101010" 6 [] "SignedInt8" 7 [] "SignedInt16" 8 [] "SignedInt32" 9 [] "UnsignedInt8" 10 []
    "UnsignedInt16" 11 [] "UnsignedInt32" 12 [] "HalfFloat" 13 [] "Float" 14 [] "UnormInt24" 15 []
    "UnormInt101010_2" 16 [] "UnormInt10X6EXT" 17 [] "UnsignedIntRaw10EXT" 19 [] "UnsignedIntRaw12EXT" 20 []
    "UnormInt2_101010EXT" 21 [] "UnsignedInt10X6EXT" 22 [] "UnsignedInt12X4EXT" 23 [] "UnsignedInt14X2EXT" 24 []
    "UnormInt12X4EXT" 25 [] "UnormInt14X2EXT" 26 []
], aliases: &[] },
EnumTable { name: "FPRoundingMode", is_mask: false, enumerants: enumerant_rows![
    "RTE" 0 [] "RTZ" 1 [] "RTP" 2 [] "RTN" 3 []
], aliases: &[] },
EnumTable { name: "FPDenormMode", is_mask: false, enumerants: enumerant_rows![
    "Preserve" 0 [] "FlushToZero" 1 []
], aliases: &[] },
EnumTable { name: "QuantizationModes", is_mask: false, enumerants: enumerant_rows![
    "TRN" 0 [] "TRN_ZERO" 1 [] "RND" 2 [] "RND_ZERO" 3 [] "RND_INF" 4 [] "RND_MIN_INF" 5 [] "RND_CONV" 6 []
    "RND_CONV_ODD" 7 []
], aliases: &[] },
EnumTable { name: "FPOperationMode", is_mask: false, enumerants: enumerant_rows![
    "IEEE" 0 [] "ALT" 1 []
], aliases: &[] },
EnumTable { name: "OverflowModes", is_mask: false, enumerants: enumerant_rows![
    "WRAP" 0 [] "SAT" 1 [] "SAT_ZERO" 2 [] "SAT_SYM" 3 []
], aliases: &[] },
EnumTable { name: "LinkageType", is_mask: false, enumerants: enumerant_rows![
    "Export" 0 [] "Import" 1 [] "LinkOnceODR" 2 []
], aliases: &[] },
EnumTable { name: "AccessQualifier", is_mask: false, enumerants: enumerant_rows![
    "ReadOnly" 0 [] "WriteOnly" 1 [] "ReadWrite" 2 []
], aliases: &[] },
EnumTable { name: "HostAccessQualifier", is_mask: false, enumerants: enumerant_rows![
    "NoneINTEL" 0 [] "ReadINTEL" 1 [] "WriteINTEL" 2 [] "ReadWriteINTEL" 3 []
], aliases: &[] },
EnumTable { name: "FunctionParameterAttribute", is_mask: false, enumerants: enumerant_rows![
    "Zext" 0 [] "Sext" 1 [] "ByVal" 2 [] "Sret" 3 [] "NoAlias" 4 [] "NoCapture" 5 [] "NoWrite" 6 [] "NoReadWrite" 7 []
    "RuntimeAlignedALTERA" 5940 []
], aliases: &[
    ("RuntimeAlignedINTEL", 5940),
] },
EnumTable { name: "Decoration", is_mask: false, enumerants: enumerant_rows![
    "RelaxedPrecision" 0 [] "SpecId" 1 [(Literal)] "Block" 2 [] "BufferBlock" 3 [] "RowMajor" 4 [] "ColMajor" 5 []
    "ArrayStride" 6 [(Literal)] "MatrixStride" 7 [(Literal)] "GLSLShared" 8 [] "GLSLPacked" 9 [] "CPacked" 10 []
    "BuiltIn" 11 [(Enum(BuiltIn))] "NoPerspective" 13 [] "Flat" 14 [] "Patch" 15 [] "Centroid" 16 [] "Sample" 17 []
    "Invariant" 18 [] "Restrict" 19 [] "Aliased" 20 [] "Volatile" 21 [] "Constant" 22 [] "Coherent" 23 []
    "NonWritable" 24 [] "NonReadable" 25 [] "Uniform" 26 [] "UniformId" 27 [(Id)] "SaturatedConversion" 28 []
    "Stream" 29 [(Literal)] "Location" 30 [(Literal)] "Component" 31 [(Literal)] "Index" 32 [(Literal)]
    "Binding" 33 [(Literal)] "DescriptorSet" 34 [(Literal)] "Offset" 35 [(Literal)] "XfbBuffer" 36 [(Literal)]
    "XfbStride" 37 [(Literal)] "FuncParamAttr" 38 [(Enum(FunctionParameterAttribute))]
    "FPRoundingMode" 39 [(Enum(FPRoundingMode))] "FPFastMathMode" 40 [(Enum(FPFastMathMode))]
    "LinkageAttributes" 41 [(String) (Enum(LinkageType))] "NoContraction" 42 [] "InputAttachmentIndex" 43 [(Literal)]
    "Alignment" 44 [(Literal)] "MaxByteOffset" 45 [(Literal)] "AlignmentId" 46 [(Id)] "MaxByteOffsetId" 47 [(Id)]
    "SaturatedToLargestFloat8NormalConversionEXT" 4216 [] "NoSignedWrap" 4469 [] "NoUnsignedWrap" 4470 []
    "WeightTextureQCOM" 4487 [] "BlockMatchTextureQCOM" 4488 [] "BlockMatchSamplerQCOM" 4499 []
    "ExplicitInterpAMD" 4999 [] "NodeSharesPayloadLimitsWithAMDX" 5019 [(Id)] "NodeMaxPayloadsAMDX" 5020 [(Id)]
    "TrackFinishWritingAMDX" 5078 [] "PayloadNodeNameAMDX" 5091 [(Id)] "PayloadNodeBaseIndexAMDX" 5098 [(Id)]
    "PayloadNodeSparseArrayAMDX" 5099 [] "PayloadNodeArraySizeAMDX" 5100 [(Id)] "PayloadDispatchIndirectAMDX" 5105 []
    "ArrayStrideIdEXT" 5124 [(Id)] "OffsetIdEXT" 5125 [(Id)] "UTFEncodedKHR" 5145 [] "OverrideCoverageNV" 5248 []
    "PassthroughNV" 5250 [] "ViewportRelativeNV" 5252 [] "SecondaryViewportRelativeNV" 5256 [(Literal)]
    "PerPrimitiveEXT" 5271 [] "PerViewNV" 5272 [] "PerTaskNV" 5273 [] "PerVertexKHR" 5285 [] "NonUniform" 5300 []
    "RestrictPointer" 5355 [] "AliasedPointer" 5356 [] "MemberOffsetNV" 5358 [(Literal)]
    "HitObjectShaderRecordBufferNV" 5386 [] "HitObjectShaderRecordBufferEXT" 5389 [] "BankNV" 5397 [(Literal)]
    "BindlessSamplerNV" 5398 [] "BindlessImageNV" 5399 [] "BoundSamplerNV" 5400 [] "BoundImageNV" 5401 []
    "CooperativeMatrixTransposeEXT" 5440 [] "SIMTCallINTEL" 5599 [(Literal)] "ReferencedIndirectlyINTEL" 5602 []
    "ClobberINTEL" 5607 [(String)] "SideEffectsINTEL" 5608 [] "VectorComputeVariableINTEL" 5624 []
    "FuncParamIOKindINTEL" 5625 [(Literal)] "VectorComputeFunctionINTEL" 5626 [] "StackCallINTEL" 5627 []
    "GlobalVariableOffsetINTEL" 5628 [(Literal)] "CounterBuffer" 5634 [(Id)] "UserSemantic" 5635 [(String)]
    "UserTypeGOOGLE" 5636 [(String)] "FunctionRoundingModeINTEL" 5822 [(Literal) (Enum(FPRoundingMode))]
    "FunctionDenormModeINTEL" 5823 [(Literal) (Enum(FPDenormMode))] "RegisterALTERA" 5825 []
    "MemoryALTERA" 5826 [(String)] "NumbanksALTERA" 5827 [(Literal)] "BankwidthALTERA" 5828 [(Literal)]
    "MaxPrivateCopiesALTERA" 5829 [(Literal)] "SinglepumpALTERA" 5830 [] "DoublepumpALTERA" 5831 []
    "MaxReplicatesALTERA" 5832 [(Literal)] "SimpleDualPortALTERA" 5833 [] "MergeALTERA" 5834 [(String) (String)]
    "BankBitsALTERA" 5835 [(Literal *)] "ForcePow2DepthALTERA" 5836 [(Literal)] "StridesizeALTERA" 5883 [(Literal)]
    "WordsizeALTERA" 5884 [(Literal)] "TrueDualPortALTERA" 5885 [] "BurstCoalesceALTERA" 5899 []
    "CacheSizeALTERA" 5900 [(Literal)] "DontStaticallyCoalesceALTERA" 5901 [] "PrefetchALTERA" 5902 [(Literal)]
    "StallEnableALTERA" 5905 [] "FuseLoopsInFunctionALTERA" 5907 [] "MathOpDSPModeALTERA" 5909 [(Literal) (Literal)]
    "AliasScopeINTEL" 5914 [(Id)] "NoAliasINTEL" 5915 [(Id)] "InitiationIntervalALTERA" 5917 [(Literal)]
    "MaxConcurrencyALTERA" 5918 [(Literal)] "PipelineEnableALTERA" 5919 [(Literal)]
    "BufferLocationALTERA" 5921 [(Literal)] "IOPipeStorageALTERA" 5944 [(Literal)]
    "FunctionFloatingPointModeINTEL" 6080 [(Literal) (Enum(FPOperationMode))] "SingleElementVectorINTEL" 6085 []
    "VectorComputeCallableFunctionINTEL" 6087 [] "MediaBlockIOINTEL" 6140 [] "StallFreeALTERA" 6151 []
    "FPMaxErrorDecorationINTEL" 6170 [(Literal)] "LatencyControlLabelALTERA" 6172 [(Literal)]
    "LatencyControlConstraintALTERA" 6173 [(Literal) (Literal) (Literal)] "ConduitKernelArgumentALTERA" 6175 []
    "RegisterMapKernelArgumentALTERA" 6176 [] "MMHostInterfaceAddressWidthALTERA" 6177 [(Literal)]
    "MMHostInterfaceDataWidthALTERA" 6178 [(Literal)] "MMHostInterfaceLatencyALTERA" 6179 [(Literal)]
    "MMHostInterfaceReadWriteModeALTERA" 6180 [(Enum(AccessQualifier))] "MMHostInterfaceMaxBurstALTERA" 6181 [(Literal)]
    "MMHostInterfaceWaitRequestALTERA" 6182 [(Literal)] "StableKernelArgumentALTERA" 6183 []
    "HostAccessINTEL" 6188 [(Enum(HostAccessQualifier)) (String)]
    "InitModeALTERA" 6190 [(Enum(InitializationModeQualifier))] "ImplementInRegisterMapALTERA" 6191 [(Literal)]
    "ConditionalINTEL" 6247 [(Id)] "CacheControlLoadINTEL" 6442 [(Literal) (Enum(LoadCacheControl))]
    "CacheControlStoreINTEL" 6443 [(Literal) (Enum(StoreCacheControl))]
], aliases: &[
    ("PerPrimitiveNV", 5271), ("PerVertexNV", 5285), ("NonUniformEXT", 5300), ("RestrictPointerEXT", 5355),
    ("AliasedPointerEXT", 5356), ("HlslCounterBufferGOOGLE", 5634), ("HlslSemanticGOOGLE", 5635),
    ("RegisterINTEL", 5825), ("MemoryINTEL", 5826), ("NumbanksINTEL", 5827), ("BankwidthINTEL", 5828),
    ("MaxPrivateCopiesINTEL", 5829), ("SinglepumpINTEL", 5830), ("DoublepumpINTEL", 5831), ("MaxReplicatesINTEL", 5832),
    ("SimpleDualPortINTEL", 5833), ("MergeINTEL", 5834), ("BankBitsINTEL", 5835), ("ForcePow2DepthINTEL", 5836),
    ("StridesizeINTEL", 5883), ("WordsizeINTEL", 5884), ("TrueDualPortINTEL", 5885), ("BurstCoalesceINTEL", 5899),
    ("CacheSizeINTEL", 5900), ("DontStaticallyCoalesceINTEL", 5901), ("PrefetchINTEL", 5902),
    ("StallEnableINTEL", 5905), ("FuseLoopsInFunctionINTEL", 5907), ("MathOpDSPModeINTEL", 5909),
    ("InitiationIntervalINTEL", 5917), ("MaxConcurrencyINTEL", 5918), ("PipelineEnableINTEL", 5919),
    ("BufferLocationINTEL", 5921), ("IOPipeStorageINTEL", 5944), ("StallFreeINTEL", 6151),
    ("LatencyControlLabelINTEL", 6172), ("LatencyControlConstraintINTEL", 6173), ("ConduitKernelArgumentINTEL", 6175),
    ("RegisterMapKernelArgumentINTEL", 6176), ("MMHostInterfaceAddressWidthINTEL", 6177),
    ("MMHostInterfaceDataWidthINTEL", 6178), ("MMHostInterfaceLatencyINTEL", 6179),
    ("MMHostInterfaceReadWriteModeINTEL", 6180), ("MMHostInterfaceMaxBurstINTEL", 6181),
    ("MMHostInterfaceWaitRequestINTEL", 6182), ("StableKernelArgumentINTEL", 6183), ("InitModeINTEL", 6190),
    ("ImplementInRegisterMapINTEL", 6191),
] },
EnumTable { name: "BuiltIn", is_mask: false, enumerants: enumerant_rows![
    "Position" 0 [] "PointSize" 1 [] "ClipDistance" 3 [] "CullDistance" 4 [] "VertexId" 5 [] "InstanceId" 6 []
    "PrimitiveId" 7 [] "InvocationId" 8 [] "Layer" 9 [] "ViewportIndex" 10 [] "TessLevelOuter" 11 []
    "TessLevelInner" 12 [] "TessCoord" 13 [] "PatchVertices" 14 [] "FragCoord" 15 [] "PointCoord" 16 []
    "FrontFacing" 17 [] "SampleId" 18 [] "SamplePosition" 19 [] "SampleMask" 20 [] "FragDepth" 22 []
    "HelperInvocation" 23 [] "NumWorkgroups" 24 [] "WorkgroupSize" 25 [] "WorkgroupId" 26 [] "LocalInvocationId" 27 []
    "GlobalInvocationId" 28 [] "LocalInvocationIndex" 29 [] "WorkDim" 30 [] "GlobalSize" 31 []
    "EnqueuedWorkgroupSize" 32 [] "GlobalOffset" 33 [] "GlobalLinearId" 34 [] "SubgroupSize" 36 []
    "SubgroupMaxSize" 37 [] "NumSubgroups" 38 [] "NumEnqueuedSubgroups" 39 [] "SubgroupId" 40 []
    "SubgroupLocalInvocationId" 41 [] "VertexIndex" 42 [] "InstanceIndex" 43 [] "CoreIDARM" 4160 []
    "CoreCountARM" 4161 [] "CoreMaxIDARM" 4162 [] "WarpIDARM" 4163 [] "WarpMaxIDARM" 4164 [] "SubgroupEqMask" 4416 []
    "SubgroupGeMask" 4417 [] "SubgroupGtMask" 4418 [] "SubgroupLeMask" 4419 [] "SubgroupLtMask" 4420 []
    "BaseVertex" 4424 [] "BaseInstance" 4425 [] "DrawIndex" 4426 [] "PrimitiveShadingRateKHR" 4432 []
    "DeviceIndex" 4438 [] "ViewIndex" 4440 [] "ShadingRateKHR" 4444 [] "TileOffsetQCOM" 4492 []
    "TileDimensionQCOM" 4493 [] "TileApronSizeQCOM" 4494 [] "BaryCoordNoPerspAMD" 4992 []
    "BaryCoordNoPerspCentroidAMD" 4993 [] "BaryCoordNoPerspSampleAMD" 4994 [] "BaryCoordSmoothAMD" 4995 []
    "BaryCoordSmoothCentroidAMD" 4996 [] "BaryCoordSmoothSampleAMD" 4997 [] "BaryCoordPullModelAMD" 4998 []
    "FragStencilRefEXT" 5014 [] "RemainingRecursionLevelsAMDX" 5021 [] "ShaderIndexAMDX" 5073 []
    "SamplerHeapEXT" 5122 [] "ResourceHeapEXT" 5123 [] "ViewportMaskNV" 5253 [] "SecondaryPositionNV" 5257 []
    "SecondaryViewportMaskNV" 5258 [] "PositionPerViewNV" 5261 [] "ViewportMaskPerViewNV" 5262 []
    "FullyCoveredEXT" 5264 [] "TaskCountNV" 5274 [] "PrimitiveCountNV" 5275 [] "PrimitiveIndicesNV" 5276 []
    "ClipDistancePerViewNV" 5277 [] "CullDistancePerViewNV" 5278 [] "LayerPerViewNV" 5279 [] "MeshViewCountNV" 5280 []
    "MeshViewIndicesNV" 5281 [] "BaryCoordKHR" 5286 [] "BaryCoordNoPerspKHR" 5287 [] "FragSizeEXT" 5292 []
    "FragInvocationCountEXT" 5293 [] "PrimitivePointIndicesEXT" 5294 [] "PrimitiveLineIndicesEXT" 5295 []
    "PrimitiveTriangleIndicesEXT" 5296 [] "CullPrimitiveEXT" 5299 [] "LaunchIdKHR" 5319 [] "LaunchSizeKHR" 5320 []
    "WorldRayOriginKHR" 5321 [] "WorldRayDirectionKHR" 5322 [] "ObjectRayOriginKHR" 5323 []
    "ObjectRayDirectionKHR" 5324 [] "RayTminKHR" 5325 [] "RayTmaxKHR" 5326 [] "InstanceCustomIndexKHR" 5327 []
    "ObjectToWorldKHR" 5330 [] "WorldToObjectKHR" 5331 [] "HitTNV" 5332 [] "HitKindKHR" 5333 []
    "CurrentRayTimeNV" 5334 [] "HitTriangleVertexPositionsKHR" 5335 [] "HitMicroTriangleVertexPositionsNV" 5337 []
    "HitMicroTriangleVertexBarycentricsNV" 5344 [] "IncomingRayFlagsKHR" 5351 [] "RayGeometryIndexKHR" 5352 []
    "HitIsSphereNV" 5359 [] "HitIsLSSNV" 5360 [] "HitSpherePositionNV" 5361 [] "WarpsPerSMNV" 5374 []
    "SMCountNV" 5375 [] "WarpIDNV" 5376 [] "SMIDNV" 5377 [] "HitLSSPositionsNV" 5396 []
    "HitKindFrontFacingMicroTriangleNV" 5405 [] "HitKindBackFacingMicroTriangleNV" 5406 [] "HitSphereRadiusNV" 5420 []
    "HitLSSRadiiNV" 5421 [] "ClusterIDNV" 5436 [] "CullMaskKHR" 6021 []
], aliases: &[
    ("SubgroupEqMaskKHR", 4416), ("SubgroupGeMaskKHR", 4417), ("SubgroupGtMaskKHR", 4418), ("SubgroupLeMaskKHR", 4419),
    ("SubgroupLtMaskKHR", 4420), ("BaryCoordNV", 5286), ("BaryCoordNoPerspNV", 5287), ("FragmentSizeNV", 5292),
    ("InvocationsPerPixelNV", 5293), ("LaunchIdNV", 5319), ("LaunchSizeNV", 5320), ("WorldRayOriginNV", 5321),
    ("WorldRayDirectionNV", 5322), ("ObjectRayOriginNV", 5323), ("ObjectRayDirectionNV", 5324), ("RayTminNV", 5325),
    ("RayTmaxNV", 5326), ("InstanceCustomIndexNV", 5327), ("ObjectToWorldNV", 5330), ("WorldToObjectNV", 5331),
    ("HitKindNV", 5333), ("IncomingRayFlagsNV", 5351),
] },
EnumTable { name: "Scope", is_mask: false, enumerants: enumerant_rows![
    "CrossDevice" 0 [] "Device" 1 [] "Workgroup" 2 [] "Subgroup" 3 [] "Invocation" 4 [] "QueueFamily" 5 []
    "ShaderCallKHR" 6 []
], aliases: &[
    ("QueueFamilyKHR", 5),
] },
EnumTable { name: "GroupOperation", is_mask: false, enumerants: enumerant_rows![
    "Reduce" 0 [] "InclusiveScan" 1 [] "ExclusiveScan" 2 [] "ClusteredReduce" 3 [] "PartitionedReduceEXT" 6 []
    "PartitionedInclusiveScanEXT" 7 [] "PartitionedExclusiveScanEXT" 8 []
], aliases: &[
    ("PartitionedReduceNV", 6), ("PartitionedInclusiveScanNV", 7), ("PartitionedExclusiveScanNV", 8),
] },
EnumTable { name: "KernelEnqueueFlags", is_mask: false, enumerants: enumerant_rows![
    "NoWait" 0 [] "WaitKernel" 1 [] "WaitWorkGroup" 2 []
], aliases: &[] },
EnumTable { name: "Capability", is_mask: false, enumerants: enumerant_rows![
    "Matrix" 0 [] "Shader" 1 [] "Geometry" 2 [] "Tessellation" 3 [] "Addresses" 4 [] "Linkage" 5 [] "Kernel" 6 []
    "Vector16" 7 [] "Float16Buffer" 8 [] "Float16" 9 [] "Float64" 10 [] "Int64" 11 [] "Int64Atomics" 12 []
    "ImageBasic" 13 [] "ImageReadWrite" 14 [] "ImageMipmap" 15 [] "Pipes" 17 [] "Groups" 18 [] "DeviceEnqueue" 19 []
    "LiteralSampler" 20 [] "AtomicStorage" 21 [] "Int16" 22 [] "TessellationPointSize" 23 [] "GeometryPointSize" 24 []
    "ImageGatherExtended" 25 [] "StorageImageMultisample" 27 [] "UniformBufferArrayDynamicIndexing" 28 []
    "SampledImageArrayDynamicIndexing" 29 [] "StorageBufferArrayDynamicIndexing" 30 []
    "StorageImageArrayDynamicIndexing" 31 [] "ClipDistance" 32 [] "CullDistance" 33 [] "ImageCubeArray" 34 []
    "SampleRateShading" 35 [] "ImageRect" 36 [] "SampledRect" 37 [] "GenericPointer" 38 [] "Int8" 39 []
    "InputAttachment" 40 [] "SparseResidency" 41 [] "MinLod" 42 [] "Sampled1D" 43 [] "Image1D" 44 []
    "SampledCubeArray" 45 [] "SampledBuffer" 46 [] "ImageBuffer" 47 [] "ImageMSArray" 48 []
    "StorageImageExtendedFormats" 49 [] "ImageQuery" 50 [] "DerivativeControl" 51 [] "InterpolationFunction" 52 []
    "TransformFeedback" 53 [] "GeometryStreams" 54 [] "StorageImageReadWithoutFormat" 55 []
    "StorageImageWriteWithoutFormat" 56 [] "MultiViewport" 57 [] "SubgroupDispatch" 58 [] "NamedBarrier" 59 []
    "PipeStorage" 60 [] "GroupNonUniform" 61 [] "GroupNonUniformVote" 62 [] "GroupNonUniformArithmetic" 63 []
    "GroupNonUniformBallot" 64 [] "GroupNonUniformShuffle" 65 [] "GroupNonUniformShuffleRelative" 66 []
    "GroupNonUniformClustered" 67 [] "GroupNonUniformQuad" 68 [] "ShaderLayer" 69 [] "ShaderViewportIndex" 70 []
    "UniformDecoration" 71 [] "CoreBuiltinsARM" 4165 [] "TileImageColorReadAccessEXT" 4166 []
    "TileImageDepthReadAccessEXT" 4167 [] "TileImageStencilReadAccessEXT" 4168 [] "TensorsARM" 4174 []
    "StorageTensorArrayDynamicIndexingARM" 4175 [] "StorageTensorArrayNonUniformIndexingARM" 4176 [] "GraphARM" 4191 []
    "CooperativeMatrixLayoutsARM" 4201 [] "Float8EXT" 4212 [] "Float8CooperativeMatrixEXT" 4213 [] "Float6EXT" 4228 []
    "Float4EXT" 4229 [] "Float8UnsignedE8M0EXT" 4230 [] "MXInt8EXT" 4231 [] "BitcastExtractEXT" 4232 []
    "FragmentShadingRateKHR" 4422 [] "SubgroupBallotKHR" 4423 [] "DrawParameters" 4427 []
    "WorkgroupMemoryExplicitLayoutKHR" 4428 [] "WorkgroupMemoryExplicitLayout8BitAccessKHR" 4429 []
    "WorkgroupMemoryExplicitLayout16BitAccessKHR" 4430 [] "SubgroupVoteKHR" 4431 [] "StorageBuffer16BitAccess" 4433 []
    "UniformAndStorageBuffer16BitAccess" 4434 [] "StoragePushConstant16" 4435 [] "StorageInputOutput16" 4436 []
    "DeviceGroup" 4437 [] "MultiView" 4439 [] "VariablePointersStorageBuffer" 4441 [] "VariablePointers" 4442 []
    "AtomicStorageOps" 4445 [] "SampleMaskPostDepthCoverage" 4447 [] "StorageBuffer8BitAccess" 4448 []
    "UniformAndStorageBuffer8BitAccess" 4449 [] "StoragePushConstant8" 4450 [] "DenormPreserve" 4464 []
    "DenormFlushToZero" 4465 [] "SignedZeroInfNanPreserve" 4466 [] "RoundingModeRTE" 4467 [] "RoundingModeRTZ" 4468 []
    "RayQueryProvisionalKHR" 4471 [] "RayQueryKHR" 4472 [] "UntypedPointersKHR" 4473 []
    "RayTraversalPrimitiveCullingKHR" 4478 [] "RayTracingKHR" 4479 [] "TextureSampleWeightedQCOM" 4484 []
    "TextureBoxFilterQCOM" 4485 [] "TextureBlockMatchQCOM" 4486 [] "TileShadingQCOM" 4495 []
    "CooperativeMatrixConversionQCOM" 4496 [] "TextureBlockMatch2QCOM" 4498 [] "MultipleWaitQueuesQCOM" 4539 []
    "ImageGatherLinearQCOM" 4543 [] "ImageGatherExtendedModesQCOM" 4544 [] "Float16ImageAMD" 5008 []
    "ImageGatherBiasLodAMD" 5009 [] "FragmentMaskAMD" 5010 [] "StencilExportEXT" 5013 [] "ImageReadWriteLodAMD" 5015 []
    "Int64ImageEXT" 5016 [] "ShaderClockKHR" 5055 [] "ShaderEnqueueAMDX" 5067 [] "QuadControlKHR" 5087 []
    "Int4TypeINTEL" 5112 [] "Int4CooperativeMatrixINTEL" 5114 [] "BFloat16TypeKHR" 5116 []
    "BFloat16DotProductKHR" 5117 [] "BFloat16CooperativeMatrixKHR" 5118 [] "AbortKHR" 5120 []
    "DescriptorHeapEXT" 5128 [] "ConstantDataKHR" 5146 [] "PoisonFreezeKHR" 5156 []
    "SampleMaskOverrideCoverageNV" 5249 [] "GeometryShaderPassthroughNV" 5251 [] "ShaderViewportIndexLayerEXT" 5254 []
    "ShaderViewportMaskNV" 5255 [] "ShaderStereoViewNV" 5259 [] "PerViewAttributesNV" 5260 []
    "FragmentFullyCoveredEXT" 5265 [] "MeshShadingNV" 5266 [] "ImageFootprintNV" 5282 [] "MeshShadingEXT" 5283 []
    "FragmentBarycentricKHR" 5284 [] "ComputeDerivativeGroupQuadsKHR" 5288 [] "FragmentDensityEXT" 5291 []
    "GroupNonUniformPartitionedEXT" 5297 [] "ShaderNonUniform" 5301 [] "RuntimeDescriptorArray" 5302 []
    "InputAttachmentArrayDynamicIndexing" 5303 [] "UniformTexelBufferArrayDynamicIndexing" 5304 []
    "StorageTexelBufferArrayDynamicIndexing" 5305 [] "UniformBufferArrayNonUniformIndexing" 5306 []
    "SampledImageArrayNonUniformIndexing" 5307 [] "StorageBufferArrayNonUniformIndexing" 5308 []
    "StorageImageArrayNonUniformIndexing" 5309 [] "InputAttachmentArrayNonUniformIndexing" 5310 []
    "UniformTexelBufferArrayNonUniformIndexing" 5311 [] "StorageTexelBufferArrayNonUniformIndexing" 5312 []
    "RayTracingPositionFetchKHR" 5336 [] "RayTracingNV" 5340 [] "RayTracingMotionBlurNV" 5341 []
    "VulkanMemoryModel" 5345 [] "VulkanMemoryModelDeviceScope" 5346 [] "PhysicalStorageBufferAddresses" 5347 []
    "ComputeDerivativeGroupLinearKHR" 5350 [] "RayTracingProvisionalKHR" 5353 [] "CooperativeMatrixNV" 5357 []
    "FragmentShaderSampleInterlockEXT" 5363 [] "FragmentShaderShadingRateInterlockEXT" 5372 []
    "ShaderSMBuiltinsNV" 5373 [] "FragmentShaderPixelInterlockEXT" 5378 [] "DemoteToHelperInvocation" 5379 []
    "DisplacementMicromapNV" 5380 [] "RayTracingOpacityMicromapEXT" 5381 [] "ShaderInvocationReorderNV" 5383 []
    "ShaderInvocationReorderEXT" 5388 [] "BindlessTextureNV" 5390 [] "RayQueryPositionFetchKHR" 5391 []
    "CooperativeVectorNV" 5394 [] "AtomicFloat16VectorNV" 5404 [] "RayTracingDisplacementMicromapNV" 5409 []
    "RawAccessChainsNV" 5414 [] "RayTracingSpheresGeometryNV" 5418 [] "RayTracingLinearSweptSpheresGeometryNV" 5419 []
    "PushConstantBanksNV" 5423 [] "LongVectorEXT" 5425 [] "Shader64BitIndexingEXT" 5426 []
    "CooperativeMatrixConversionsEXT" 5429 [] "CooperativeMatrixReductionsNV" 5430 []
    "CooperativeMatrixConversionsNV" 5431 [] "CooperativeMatrixPerElementOperationsNV" 5432 []
    "CooperativeMatrixTensorAddressingNV" 5433 [] "CooperativeMatrixBlockLoadsNV" 5434 []
    "CooperativeVectorTrainingNV" 5435 [] "RayTracingClusterAccelerationStructureNV" 5437 []
    "CooperativeMatrixGetCoordinateEXT" 5438 [] "TensorAddressingNV" 5439 [] "CooperativeMatrixDecodeVectorNV" 5447 []
    "SubgroupShuffleINTEL" 5568 [] "SubgroupBufferBlockIOINTEL" 5569 [] "SubgroupImageBlockIOINTEL" 5570 []
    "SubgroupImageMediaBlockIOINTEL" 5579 [] "RoundToInfinityINTEL" 5582 [] "FloatingPointModeINTEL" 5583 []
    "IntegerFunctions2INTEL" 5584 [] "FunctionPointersINTEL" 5603 [] "IndirectReferencesINTEL" 5604 []
    "AsmINTEL" 5606 [] "AtomicFloat32MinMaxEXT" 5612 [] "AtomicFloat64MinMaxEXT" 5613 []
    "AtomicFloat16MinMaxEXT" 5616 [] "VectorComputeINTEL" 5617 [] "VectorAnyINTEL" 5619 [] "ExpectAssumeKHR" 5629 []
    "SubgroupAvcMotionEstimationINTEL" 5696 [] "SubgroupAvcMotionEstimationIntraINTEL" 5697 []
    "SubgroupAvcMotionEstimationChromaINTEL" 5698 [] "VariableLengthArrayINTEL" 5817 []
    "FunctionFloatControlINTEL" 5821 [] "FPGAMemoryAttributesALTERA" 5824 [] "FPFastMathModeINTEL" 5837 []
    "ArbitraryPrecisionIntegersALTERA" 5844 [] "ArbitraryPrecisionFloatingPointALTERA" 5845 []
    "UnstructuredLoopControlsINTEL" 5886 [] "FPGALoopControlsALTERA" 5888 [] "KernelAttributesINTEL" 5892 []
    "FPGAKernelAttributesINTEL" 5897 [] "FPGAMemoryAccessesALTERA" 5898 [] "FPGAClusterAttributesALTERA" 5904 []
    "LoopFuseALTERA" 5906 [] "FPGADSPControlALTERA" 5908 [] "MemoryAccessAliasingINTEL" 5910 []
    "FPGAInvocationPipeliningAttributesALTERA" 5916 [] "FPGABufferLocationALTERA" 5920 []
    "ArbitraryPrecisionFixedPointALTERA" 5922 [] "USMStorageClassesALTERA" 5935 []
    "RuntimeAlignedAttributeALTERA" 5939 [] "IOPipesALTERA" 5943 [] "BlockingPipesALTERA" 5945 []
    "FPGARegALTERA" 5948 [] "DotProductInputAll" 6016 [] "DotProductInput4x8Bit" 6017 []
    "DotProductInput4x8BitPacked" 6018 [] "DotProduct" 6019 [] "RayCullMaskKHR" 6020 [] "CooperativeMatrixKHR" 6022 []
    "ReplicatedCompositesEXT" 6024 [] "BitInstructions" 6025 [] "GroupNonUniformRotateKHR" 6026 []
    "FloatControls2" 6029 [] "FMAKHR" 6030 [] "RayTracingOpacityMicromapExecutionModeKHR" 6032 []
    "AtomicFloat32AddEXT" 6033 [] "AtomicFloat64AddEXT" 6034 [] "LongCompositesINTEL" 6089 [] "OptNoneEXT" 6094 []
    "AtomicFloat16AddEXT" 6095 [] "DebugInfoModuleINTEL" 6114 [] "BFloat16ConversionINTEL" 6115 []
    "SplitBarrierINTEL" 6141 [] "ArithmeticFenceEXT" 6144 [] "FPGAClusterAttributesV2ALTERA" 6150 []
    "FPGAKernelAttributesv2INTEL" 6161 [] "TaskSequenceALTERA" 6162 [] "FPMaxErrorINTEL" 6169 []
    "FPGALatencyControlALTERA" 6171 [] "FPGAArgumentInterfacesALTERA" 6174 [] "GlobalVariableHostAccessINTEL" 6187 []
    "GlobalVariableFPGADecorationsALTERA" 6189 [] "SubgroupBufferPrefetchINTEL" 6220 [] "Subgroup2DBlockIOINTEL" 6228 []
    "Subgroup2DBlockTransformINTEL" 6229 [] "Subgroup2DBlockTransposeINTEL" 6230 []
    "SubgroupMatrixMultiplyAccumulateINTEL" 6236 [] "TernaryBitwiseFunctionINTEL" 6241 []
    "UntypedVariableLengthArrayINTEL" 6243 [] "SpecConditionalINTEL" 6245 [] "FunctionVariantsINTEL" 6246 []
    "GroupUniformArithmeticKHR" 6400 [] "TensorFloat32RoundingINTEL" 6425 [] "MaskedGatherScatterINTEL" 6427 []
    "CacheControlsINTEL" 6441 [] "RegisterLimitsINTEL" 6460 [] "BindlessImagesINTEL" 6528 []
    "DotProductFloat16AccFloat32VALVE" 6912 [] "DotProductFloat16AccFloat16VALVE" 6913 []
    "DotProductBFloat16AccVALVE" 6914 [] "DotProductFloat8AccFloat32VALVE" 6915 []
], aliases: &[
    ("StorageUniformBufferBlock16", 4433), ("StorageUniform16", 4434), ("ShaderViewportIndexLayerNV", 5254),
    ("FragmentBarycentricNV", 5284), ("ComputeDerivativeGroupQuadsNV", 5288), ("ShadingRateNV", 5291),
    ("GroupNonUniformPartitionedNV", 5297), ("ShaderNonUniformEXT", 5301), ("RuntimeDescriptorArrayEXT", 5302),
    ("InputAttachmentArrayDynamicIndexingEXT", 5303), ("UniformTexelBufferArrayDynamicIndexingEXT", 5304),
    ("StorageTexelBufferArrayDynamicIndexingEXT", 5305), ("UniformBufferArrayNonUniformIndexingEXT", 5306),
    ("SampledImageArrayNonUniformIndexingEXT", 5307), ("StorageBufferArrayNonUniformIndexingEXT", 5308),
    ("StorageImageArrayNonUniformIndexingEXT", 5309), ("InputAttachmentArrayNonUniformIndexingEXT", 5310),
    ("UniformTexelBufferArrayNonUniformIndexingEXT", 5311), ("StorageTexelBufferArrayNonUniformIndexingEXT", 5312),
    ("VulkanMemoryModelKHR", 5345), ("VulkanMemoryModelDeviceScopeKHR", 5346),
    ("PhysicalStorageBufferAddressesEXT", 5347), ("ComputeDerivativeGroupLinearNV", 5350),
    ("DemoteToHelperInvocationEXT", 5379), ("FPGAMemoryAttributesINTEL", 5824),
    ("ArbitraryPrecisionIntegersINTEL", 5844), ("ArbitraryPrecisionFloatingPointINTEL", 5845),
    ("FPGALoopControlsINTEL", 5888), ("FPGAMemoryAccessesINTEL", 5898), ("FPGAClusterAttributesINTEL", 5904),
    ("LoopFuseINTEL", 5906), ("FPGADSPControlINTEL", 5908), ("FPGAInvocationPipeliningAttributesINTEL", 5916),
    ("FPGABufferLocationINTEL", 5920), ("ArbitraryPrecisionFixedPointINTEL", 5922), ("USMStorageClassesINTEL", 5935),
    ("RuntimeAlignedAttributeINTEL", 5939), ("IOPipesINTEL", 5943), ("BlockingPipesINTEL", 5945),
    ("FPGARegINTEL", 5948), ("DotProductInputAllKHR", 6016), ("DotProductInput4x8BitKHR", 6017),
    ("DotProductInput4x8BitPackedKHR", 6018), ("DotProductKHR", 6019), ("OptNoneINTEL", 6094),
    ("FPGAClusterAttributesV2INTEL", 6150), ("TaskSequenceINTEL", 6162), ("FPGALatencyControlINTEL", 6171),
    ("FPGAArgumentInterfacesINTEL", 6174), ("GlobalVariableFPGADecorationsINTEL", 6189),
] },
EnumTable { name: "RayQueryIntersection", is_mask: false, enumerants: enumerant_rows![
    "RayQueryCandidateIntersectionKHR" 0 [] "RayQueryCommittedIntersectionKHR" 1 []
], aliases: &[] },
EnumTable { name: "RayQueryCommittedIntersectionType", is_mask: false, enumerants: enumerant_rows![
    "RayQueryCommittedIntersectionNoneKHR" 0 [] "RayQueryCommittedIntersectionTriangleKHR" 1 []
    "RayQueryCommittedIntersectionGeneratedKHR" 2 []
], aliases: &[] },
EnumTable { name: "RayQueryCandidateIntersectionType", is_mask: false, enumerants: enumerant_rows![
    "RayQueryCandidateIntersectionTriangleKHR" 0 [] "RayQueryCandidateIntersectionAABBKHR" 1 []
], aliases: &[] },
EnumTable { name: "PackedVectorFormat", is_mask: false, enumerants: enumerant_rows![
    "PackedVectorFormat4x8Bit" 0 []
], aliases: &[
    ("PackedVectorFormat4x8BitKHR", 0),
] },
EnumTable { name: "CooperativeMatrixOperands", is_mask: true, enumerants: enumerant_rows![
    "NoneKHR" 0 [] "MatrixASignedComponentsKHR" 1 [] "MatrixBSignedComponentsKHR" 2 [] "MatrixCSignedComponentsKHR" 4 []
    "MatrixResultSignedComponentsKHR" 8 [] "SaturatingAccumulationKHR" 16 []
], aliases: &[] },
EnumTable { name: "CooperativeMatrixLayout", is_mask: false, enumerants: enumerant_rows![
    "RowMajorKHR" 0 [] "ColumnMajorKHR" 1 [] "RowBlockedInterleavedARM" 4202 [] "ColumnBlockedInterleavedARM" 4203 []
], aliases: &[] },
EnumTable { name: "CooperativeMatrixUse", is_mask: false, enumerants: enumerant_rows![
    "MatrixAKHR" 0 [] "MatrixBKHR" 1 [] "MatrixAccumulatorKHR" 2 []
], aliases: &[] },
EnumTable { name: "CooperativeMatrixReduce", is_mask: true, enumerants: enumerant_rows![
    "Row" 1 [] "Column" 2 [] "2x2" 4 []
], aliases: &[] },
EnumTable { name: "TensorClampMode", is_mask: false, enumerants: enumerant_rows![
    "Undefined" 0 [] "Constant" 1 [] "ClampToEdge" 2 [] "Repeat" 3 [] "RepeatMirrored" 4 []
], aliases: &[] },
EnumTable { name: "TensorAddressingOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "TensorView" 1 [(Id)] "DecodeFunc" 2 [(Id)] "DecodeVectorFunc" 4 [(Id)]
], aliases: &[] },
EnumTable { name: "InitializationModeQualifier", is_mask: false, enumerants: enumerant_rows![
    "InitOnDeviceReprogramALTERA" 0 [] "InitOnDeviceResetALTERA" 1 []
], aliases: &[
    ("InitOnDeviceReprogramINTEL", 0), ("InitOnDeviceResetINTEL", 1),
] },
EnumTable { name: "LoadCacheControl", is_mask: false, enumerants: enumerant_rows![
    "UncachedINTEL" 0 [] "CachedINTEL" 1 [] "StreamingINTEL" 2 [] "InvalidateAfterReadINTEL" 3 []
    "ConstCachedINTEL" 4 []
], aliases: &[] },
EnumTable { name: "StoreCacheControl", is_mask: false, enumerants: enumerant_rows![
    "UncachedINTEL" 0 [] "WriteThroughINTEL" 1 [] "WriteBackINTEL" 2 [] "StreamingINTEL" 3 []
], aliases: &[] },
EnumTable { name: "NamedMaximumNumberOfRegisters", is_mask: false, enumerants: enumerant_rows![
    "AutoINTEL" 0 []
], aliases: &[] },
EnumTable { name: "MatrixMultiplyAccumulateOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 [] "MatrixASignedComponentsINTEL" 1 [] "MatrixBSignedComponentsINTEL" 2 [] "MatrixCBFloat16INTEL" 4 []
    "MatrixResultBFloat16INTEL" 8 [] "MatrixAPackedInt8INTEL" 16 [] "MatrixBPackedInt8INTEL" 32 []
    "MatrixAPackedInt4INTEL" 64 [] "MatrixBPackedInt4INTEL" 128 [] "MatrixATF32INTEL" 256 [] "MatrixBTF32INTEL" 512 []
    "MatrixAPackedFloat16INTEL" 1024 [] "MatrixBPackedFloat16INTEL" 2048 [] "MatrixAPackedBFloat16INTEL" 4096 []
    "MatrixBPackedBFloat16INTEL" 8192 []
], aliases: &[] },
EnumTable { name: "FPEncoding", is_mask: false, enumerants: enumerant_rows![
    "BFloat16KHR" 0 [] "Float8E4M3EXT" 4214 [] "Float8E5M2EXT" 4215 [] "Float6E2M3EXT" 4223 [] "Float6E3M2EXT" 4224 []
    "Float4E2M1EXT" 4225 [] "Float8UnsignedE8M0EXT" 4226 [] "MXInt8EXT" 4227 []
], aliases: &[] },
EnumTable { name: "CooperativeVectorMatrixLayout", is_mask: false, enumerants: enumerant_rows![
    "RowMajorNV" 0 [] "ColumnMajorNV" 1 [] "InferencingOptimalNV" 2 [] "TrainingOptimalNV" 3 []
], aliases: &[] },
EnumTable { name: "ComponentType", is_mask: false, enumerants: enumerant_rows![
    "Float16NV" 0 [] "Float32NV" 1 [] "Float64NV" 2 [] "SignedInt8NV" 3 [] "SignedInt16NV" 4 [] "SignedInt32NV" 5 []
    "SignedInt64NV" 6 [] "UnsignedInt8NV" 7 [] "UnsignedInt16NV" 8 [] "UnsignedInt32NV" 9 [] "UnsignedInt64NV" 10 []
    "SignedInt8PackedNV" 1000491000 [] "UnsignedInt8PackedNV" 1000491001 [] "FloatE4M3NV" 1000491002 []
    "FloatE5M2NV" 1000491003 []
], aliases: &[] },
EnumTable { name: "TensorOperands", is_mask: true, enumerants: enumerant_rows![
    "NoneARM" 0 [] "NontemporalARM" 1 [] "OutOfBoundsValueARM" 2 [(Id)] "MakeElementAvailableARM" 4 [(Id)]
    "MakeElementVisibleARM" 8 [(Id)] "NonPrivateElementARM" 16 []
], aliases: &[] },
];

pub(crate) static GLSL: EnumTable = EnumTable { name: "GLSL.std.450", is_mask: false, enumerants: enumerant_rows![
    "Round" 1 [(Id)] "RoundEven" 2 [(Id)] "Trunc" 3 [(Id)] "FAbs" 4 [(Id)] "SAbs" 5 [(Id)] "FSign" 6 [(Id)]
    "SSign" 7 [(Id)] "Floor" 8 [(Id)] "Ceil" 9 [(Id)] "Fract" 10 [(Id)] "Radians" 11 [(Id)] "Degrees" 12 [(Id)]
    "Sin" 13 [(Id)] "Cos" 14 [(Id)] "Tan" 15 [(Id)] "Asin" 16 [(Id)] "Acos" 17 [(Id)] "Atan" 18 [(Id)] "Sinh" 19 [(Id)]
    "Cosh" 20 [(Id)] "Tanh" 21 [(Id)] "Asinh" 22 [(Id)] "Acosh" 23 [(Id)] "Atanh" 24 [(Id)] "Atan2" 25 [(Id) (Id)]
    "Pow" 26 [(Id) (Id)] "Exp" 27 [(Id)] "Log" 28 [(Id)] "Exp2" 29 [(Id)] "Log2" 30 [(Id)] "Sqrt" 31 [(Id)]
    "InverseSqrt" 32 [(Id)] "Determinant" 33 [(Id)] "MatrixInverse" 34 [(Id)] "Modf" 35 [(Id) (Id)]
    "ModfStruct" 36 [(Id)] "FMin" 37 [(Id) (Id)] "UMin" 38 [(Id) (Id)] "SMin" 39 [(Id) (Id)] "FMax" 40 [(Id) (Id)]
    "UMax" 41 [(Id) (Id)] "SMax" 42 [(Id) (Id)] "FClamp" 43 [(Id) (Id) (Id)] "UClamp" 44 [(Id) (Id) (Id)]
    "SClamp" 45 [(Id) (Id) (Id)] "FMix" 46 [(Id) (Id) (Id)] "IMix" 47 [(Id) (Id) (Id)] "Step" 48 [(Id) (Id)]
    "SmoothStep" 49 [(Id) (Id) (Id)] "Fma" 50 [(Id) (Id) (Id)] "Frexp" 51 [(Id) (Id)] "FrexpStruct" 52 [(Id)]
    "Ldexp" 53 [(Id) (Id)] "PackSnorm4x8" 54 [(Id)] "PackUnorm4x8" 55 [(Id)] "PackSnorm2x16" 56 [(Id)]
    "PackUnorm2x16" 57 [(Id)] "PackHalf2x16" 58 [(Id)] "PackDouble2x32" 59 [(Id)] "UnpackSnorm2x16" 60 [(Id)]
    "UnpackUnorm2x16" 61 [(Id)] "UnpackHalf2x16" 62 [(Id)] "UnpackSnorm4x8" 63 [(Id)] "UnpackUnorm4x8" 64 [(Id)]
    "UnpackDouble2x32" 65 [(Id)] "Length" 66 [(Id)] "Distance" 67 [(Id) (Id)] "Cross" 68 [(Id) (Id)]
    "Normalize" 69 [(Id)] "FaceForward" 70 [(Id) (Id) (Id)] "Reflect" 71 [(Id) (Id)] "Refract" 72 [(Id) (Id) (Id)]
    "FindILsb" 73 [(Id)] "FindSMsb" 74 [(Id)] "FindUMsb" 75 [(Id)] "InterpolateAtCentroid" 76 [(Id)]
    "InterpolateAtSample" 77 [(Id) (Id)] "InterpolateAtOffset" 78 [(Id) (Id)] "NMin" 79 [(Id) (Id)]
    "NMax" 80 [(Id) (Id)] "NClamp" 81 [(Id) (Id) (Id)]
], aliases: &[] };

pub(crate) static OPCODE_ALIASES: &[(&str, u32)] = &[
    ("SDotKHR", 4450), ("UDotKHR", 4451), ("SUDotKHR", 4452), ("SDotAccSatKHR", 4453), ("UDotAccSatKHR", 4454),
    ("SUDotAccSatKHR", 4455), ("TypeCooperativeVectorNV", 5288), ("GroupNonUniformPartitionNV", 5296),
    ("ReportIntersectionNV", 5334), ("TypeAccelerationStructureNV", 5341), ("RayQueryGetClusterIdNV", 5345),
    ("DemoteToHelperInvocationEXT", 5380), ("DecorateStringGOOGLE", 5632), ("MemberDecorateStringGOOGLE", 5633),
    ("ArbitraryFloatSinCosPiINTEL", 5840), ("ArbitraryFloatCastINTEL", 5841), ("ArbitraryFloatCastFromIntINTEL", 5842),
    ("ArbitraryFloatCastToIntINTEL", 5843), ("ArbitraryFloatAddINTEL", 5846), ("ArbitraryFloatSubINTEL", 5847),
    ("ArbitraryFloatMulINTEL", 5848), ("ArbitraryFloatDivINTEL", 5849), ("ArbitraryFloatGTINTEL", 5850),
    ("ArbitraryFloatGEINTEL", 5851), ("ArbitraryFloatLTINTEL", 5852), ("ArbitraryFloatLEINTEL", 5853),
    ("ArbitraryFloatEQINTEL", 5854), ("ArbitraryFloatRecipINTEL", 5855), ("ArbitraryFloatRSqrtINTEL", 5856),
    ("ArbitraryFloatCbrtINTEL", 5857), ("ArbitraryFloatHypotINTEL", 5858), ("ArbitraryFloatSqrtINTEL", 5859),
    ("FixedSqrtINTEL", 5923), ("FixedRecipINTEL", 5924), ("FixedRsqrtINTEL", 5925), ("FixedSinINTEL", 5926),
    ("FixedCosINTEL", 5927), ("FixedSinCosINTEL", 5928), ("FixedSinPiINTEL", 5929), ("FixedCosPiINTEL", 5930),
    ("FixedSinCosPiINTEL", 5931), ("FixedLogINTEL", 5932), ("FixedExpINTEL", 5933),
    ("PtrCastToCrossWorkgroupINTEL", 5934), ("CrossWorkgroupCastToPtrINTEL", 5938), ("ReadPipeBlockingINTEL", 5946),
    ("WritePipeBlockingINTEL", 5947), ("FPGARegINTEL", 5949), ("TaskSequenceCreateINTEL", 6163),
    ("TaskSequenceAsyncINTEL", 6164), ("TaskSequenceGetINTEL", 6165), ("TaskSequenceReleaseINTEL", 6166),
    ("TypeTaskSequenceINTEL", 6199),
];

pub(crate) static INSTRUCTIONS: [Instruction; 874] = instruction_rows![
    "Nop" false false []
    "Undef" true true []
    "SourceContinued" false false [(String)]
    "Source" false false [(Enum(SourceLanguage)) (Literal) (Id ?) (String ?)]
    "SourceExtension" false false [(String)]
    "Name" false false [(Id) (String)]
    "MemberName" false false [(Id) (Literal) (String)]
    "String" false true [(String)]
    "Line" false false [(Id) (Literal) (Literal)]
    "Extension" false false [(String)]
    "ExtInstImport" false true [(String)]
    "ExtInst" true true [(Id) (Literal) (Id *)]
    "MemoryModel" false false [(Enum(AddressingModel)) (Enum(MemoryModel))]
    "EntryPoint" false false [(Enum(ExecutionModel)) (Id) (String) (Id *)]
    "ExecutionMode" false false [(Id) (Enum(ExecutionMode))]
    "Capability" false false [(Enum(Capability))]
    "TypeVoid" false true []
    "TypeBool" false true []
    "TypeInt" false true [(Literal) (Literal)]
    "TypeFloat" false true [(Literal) (Enum(FPEncoding) ?)]
    "TypeVector" false true [(Id) (Literal)]
    "TypeMatrix" false true [(Id) (Literal)]
    "TypeImage" false true [(Id) (Enum(Dim)) (Literal) (Literal) (Literal) (Literal) (Enum(ImageFormat)) (Enum(AccessQualifier) ?)]
    "TypeSampler" false true []
    "TypeSampledImage" false true [(Id)]
    "TypeArray" false true [(Id) (Id)]
    "TypeRuntimeArray" false true [(Id)]
    "TypeStruct" false true [(Id *)]
    "TypeOpaque" false true [(String)]
    "TypePointer" false true [(Enum(StorageClass)) (Id)]
    "TypeFunction" false true [(Id) (Id *)]
    "TypeEvent" false true []
    "TypeDeviceEvent" false true []
    "TypeReserveId" false true []
    "TypeQueue" false true []
    "TypePipe" false true [(Enum(AccessQualifier))]
    "TypeForwardPointer" false false [(Id) (Enum(StorageClass))]
    "ConstantTrue" true true []
    "ConstantFalse" true true []
    "Constant" true true [(Number)]
    "ConstantComposite" true true [(Id *)]
    "ConstantSampler" true true [(Enum(SamplerAddressingMode)) (Literal) (Enum(SamplerFilterMode))]
    "ConstantNull" true true []
    "SpecConstantTrue" true true []
    "SpecConstantFalse" true true []
    "SpecConstant" true true [(Number)]
    "SpecConstantComposite" true true [(Id *)]
    "SpecConstantOp" true true [(Literal)]
    "Function" true true [(Enum(FunctionControl)) (Id)]
    "FunctionParameter" true true []
    "FunctionEnd" false false []
    "FunctionCall" true true [(Id) (Id *)]
    "Variable" true true [(Enum(StorageClass)) (Id ?)]
    "ImageTexelPointer" true true [(Id) (Id) (Id)]
    "Load" true true [(Id) (Enum(MemoryAccess) ?)]
    "Store" false false [(Id) (Id) (Enum(MemoryAccess) ?)]
    "CopyMemory" false false [(Id) (Id) (Enum(MemoryAccess) ?) (Enum(MemoryAccess) ?)]
    "CopyMemorySized" false false [(Id) (Id) (Id) (Enum(MemoryAccess) ?) (Enum(MemoryAccess) ?)]
    "AccessChain" true true [(Id) (Id *)]
    "InBoundsAccessChain" true true [(Id) (Id *)]
    "PtrAccessChain" true true [(Id) (Id) (Id *)]
    "ArrayLength" true true [(Id) (Literal)]
    "GenericPtrMemSemantics" true true [(Id)]
    "InBoundsPtrAccessChain" true true [(Id) (Id) (Id *)]
    "Decorate" false false [(Id) (Enum(Decoration))]
    "MemberDecorate" false false [(Id) (Literal) (Enum(Decoration))]
    "DecorationGroup" false true []
    "GroupDecorate" false false [(Id) (Id *)]
    "GroupMemberDecorate" false false [(Id) (IdLiteralPair *)]
    "VectorExtractDynamic" true true [(Id) (Id)]
    "VectorInsertDynamic" true true [(Id) (Id) (Id)]
    "VectorShuffle" true true [(Id) (Id) (Literal *)]
    "CompositeConstruct" true true [(Id *)]
    "CompositeExtract" true true [(Id) (Literal *)]
    "CompositeInsert" true true [(Id) (Id) (Literal *)]
    "CopyObject" true true [(Id)]
    "Transpose" true true [(Id)]
    "SampledImage" true true [(Id) (Id)]
    "ImageSampleImplicitLod" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleExplicitLod" true true [(Id) (Id) (Enum(ImageOperands))]
    "ImageSampleDrefImplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleDrefExplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageSampleProjImplicitLod" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleProjExplicitLod" true true [(Id) (Id) (Enum(ImageOperands))]
    "ImageSampleProjDrefImplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleProjDrefExplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageFetch" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageGather" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageDrefGather" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageRead" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageWrite" false false [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "Image" true true [(Id)]
    "ImageQueryFormat" true true [(Id)]
    "ImageQueryOrder" true true [(Id)]
    "ImageQuerySizeLod" true true [(Id) (Id)]
    "ImageQuerySize" true true [(Id)]
    "ImageQueryLod" true true [(Id) (Id)]
    "ImageQueryLevels" true true [(Id)]
    "ImageQuerySamples" true true [(Id)]
    "ConvertFToU" true true [(Id)]
    "ConvertFToS" true true [(Id)]
    "ConvertSToF" true true [(Id)]
    "ConvertUToF" true true [(Id)]
    "UConvert" true true [(Id)]
    "SConvert" true true [(Id)]
    "FConvert" true true [(Id)]
    "QuantizeToF16" true true [(Id)]
    "ConvertPtrToU" true true [(Id)]
    "SatConvertSToU" true true [(Id)]
    "SatConvertUToS" true true [(Id)]
    "ConvertUToPtr" true true [(Id)]
    "PtrCastToGeneric" true true [(Id)]
    "GenericCastToPtr" true true [(Id)]
    "GenericCastToPtrExplicit" true true [(Id) (Enum(StorageClass))]
    "Bitcast" true true [(Id)]
    "SNegate" true true [(Id)]
    "FNegate" true true [(Id)]
    "IAdd" true true [(Id) (Id)]
    "FAdd" true true [(Id) (Id)]
    "ISub" true true [(Id) (Id)]
    "FSub" true true [(Id) (Id)]
    "IMul" true true [(Id) (Id)]
    "FMul" true true [(Id) (Id)]
    "UDiv" true true [(Id) (Id)]
    "SDiv" true true [(Id) (Id)]
    "FDiv" true true [(Id) (Id)]
    "UMod" true true [(Id) (Id)]
    "SRem" true true [(Id) (Id)]
    "SMod" true true [(Id) (Id)]
    "FRem" true true [(Id) (Id)]
    "FMod" true true [(Id) (Id)]
    "VectorTimesScalar" true true [(Id) (Id)]
    "MatrixTimesScalar" true true [(Id) (Id)]
    "VectorTimesMatrix" true true [(Id) (Id)]
    "MatrixTimesVector" true true [(Id) (Id)]
    "MatrixTimesMatrix" true true [(Id) (Id)]
    "OuterProduct" true true [(Id) (Id)]
    "Dot" true true [(Id) (Id)]
    "IAddCarry" true true [(Id) (Id)]
    "ISubBorrow" true true [(Id) (Id)]
    "UMulExtended" true true [(Id) (Id)]
    "SMulExtended" true true [(Id) (Id)]
    "Any" true true [(Id)]
    "All" true true [(Id)]
    "IsNan" true true [(Id)]
    "IsInf" true true [(Id)]
    "IsFinite" true true [(Id)]
    "IsNormal" true true [(Id)]
    "SignBitSet" true true [(Id)]
    "LessOrGreater" true true [(Id) (Id)]
    "Ordered" true true [(Id) (Id)]
    "Unordered" true true [(Id) (Id)]
    "LogicalEqual" true true [(Id) (Id)]
    "LogicalNotEqual" true true [(Id) (Id)]
    "LogicalOr" true true [(Id) (Id)]
    "LogicalAnd" true true [(Id) (Id)]
    "LogicalNot" true true [(Id)]
    "Select" true true [(Id) (Id) (Id)]
    "IEqual" true true [(Id) (Id)]
    "INotEqual" true true [(Id) (Id)]
    "UGreaterThan" true true [(Id) (Id)]
    "SGreaterThan" true true [(Id) (Id)]
    "UGreaterThanEqual" true true [(Id) (Id)]
    "SGreaterThanEqual" true true [(Id) (Id)]
    "ULessThan" true true [(Id) (Id)]
    "SLessThan" true true [(Id) (Id)]
    "ULessThanEqual" true true [(Id) (Id)]
    "SLessThanEqual" true true [(Id) (Id)]
    "FOrdEqual" true true [(Id) (Id)]
    "FUnordEqual" true true [(Id) (Id)]
    "FOrdNotEqual" true true [(Id) (Id)]
    "FUnordNotEqual" true true [(Id) (Id)]
    "FOrdLessThan" true true [(Id) (Id)]
    "FUnordLessThan" true true [(Id) (Id)]
    "FOrdGreaterThan" true true [(Id) (Id)]
    "FUnordGreaterThan" true true [(Id) (Id)]
    "FOrdLessThanEqual" true true [(Id) (Id)]
    "FUnordLessThanEqual" true true [(Id) (Id)]
    "FOrdGreaterThanEqual" true true [(Id) (Id)]
    "FUnordGreaterThanEqual" true true [(Id) (Id)]
    "ShiftRightLogical" true true [(Id) (Id)]
    "ShiftRightArithmetic" true true [(Id) (Id)]
    "ShiftLeftLogical" true true [(Id) (Id)]
    "BitwiseOr" true true [(Id) (Id)]
    "BitwiseXor" true true [(Id) (Id)]
    "BitwiseAnd" true true [(Id) (Id)]
    "Not" true true [(Id)]
    "BitFieldInsert" true true [(Id) (Id) (Id) (Id)]
    "BitFieldSExtract" true true [(Id) (Id) (Id)]
    "BitFieldUExtract" true true [(Id) (Id) (Id)]
    "BitReverse" true true [(Id)]
    "BitCount" true true [(Id)]
    "DPdx" true true [(Id)]
    "DPdy" true true [(Id)]
    "Fwidth" true true [(Id)]
    "DPdxFine" true true [(Id)]
    "DPdyFine" true true [(Id)]
    "FwidthFine" true true [(Id)]
    "DPdxCoarse" true true [(Id)]
    "DPdyCoarse" true true [(Id)]
    "FwidthCoarse" true true [(Id)]
    "EmitVertex" false false []
    "EndPrimitive" false false []
    "EmitStreamVertex" false false [(Id)]
    "EndStreamPrimitive" false false [(Id)]
    "ControlBarrier" false false [(Id) (Id) (Id)]
    "MemoryBarrier" false false [(Id) (Id)]
    "AtomicLoad" true true [(Id) (Id) (Id)]
    "AtomicStore" false false [(Id) (Id) (Id) (Id)]
    "AtomicExchange" true true [(Id) (Id) (Id) (Id)]
    "AtomicCompareExchange" true true [(Id) (Id) (Id) (Id) (Id) (Id)]
    "AtomicCompareExchangeWeak" true true [(Id) (Id) (Id) (Id) (Id) (Id)]
    "AtomicIIncrement" true true [(Id) (Id) (Id)]
    "AtomicIDecrement" true true [(Id) (Id) (Id)]
    "AtomicIAdd" true true [(Id) (Id) (Id) (Id)]
    "AtomicISub" true true [(Id) (Id) (Id) (Id)]
    "AtomicSMin" true true [(Id) (Id) (Id) (Id)]
    "AtomicUMin" true true [(Id) (Id) (Id) (Id)]
    "AtomicSMax" true true [(Id) (Id) (Id) (Id)]
    "AtomicUMax" true true [(Id) (Id) (Id) (Id)]
    "AtomicAnd" true true [(Id) (Id) (Id) (Id)]
    "AtomicOr" true true [(Id) (Id) (Id) (Id)]
    "AtomicXor" true true [(Id) (Id) (Id) (Id)]
    "Phi" true true [(IdIdPair *)]
    "LoopMerge" false false [(Id) (Id) (Enum(LoopControl))]
    "SelectionMerge" false false [(Id) (Enum(SelectionControl))]
    "Label" false true []
    "Branch" false false [(Id)]
    "BranchConditional" false false [(Id) (Id) (Id) (Literal *)]
    "Switch" false false [(Id) (Id) (LiteralIdPair *)]
    "Kill" false false []
    "Return" false false []
    "ReturnValue" false false [(Id)]
    "Unreachable" false false []
    "LifetimeStart" false false [(Id) (Literal)]
    "LifetimeStop" false false [(Id) (Literal)]
    "GroupAsyncCopy" true true [(Id) (Id) (Id) (Id) (Id) (Id)]
    "GroupWaitEvents" false false [(Id) (Id) (Id)]
    "GroupAll" true true [(Id) (Id)]
    "GroupAny" true true [(Id) (Id)]
    "GroupBroadcast" true true [(Id) (Id) (Id)]
    "GroupIAdd" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFAdd" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFMin" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupUMin" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupSMin" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFMax" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupUMax" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupSMax" true true [(Id) (Enum(GroupOperation)) (Id)]
    "ReadPipe" true true [(Id) (Id) (Id) (Id)]
    "WritePipe" true true [(Id) (Id) (Id) (Id)]
    "ReservedReadPipe" true true [(Id) (Id) (Id) (Id) (Id) (Id)]
    "ReservedWritePipe" true true [(Id) (Id) (Id) (Id) (Id) (Id)]
    "ReserveReadPipePackets" true true [(Id) (Id) (Id) (Id)]
    "ReserveWritePipePackets" true true [(Id) (Id) (Id) (Id)]
    "CommitReadPipe" false false [(Id) (Id) (Id) (Id)]
    "CommitWritePipe" false false [(Id) (Id) (Id) (Id)]
    "IsValidReserveId" true true [(Id)]
    "GetNumPipePackets" true true [(Id) (Id) (Id)]
    "GetMaxPipePackets" true true [(Id) (Id) (Id)]
    "GroupReserveReadPipePackets" true true [(Id) (Id) (Id) (Id) (Id)]
    "GroupReserveWritePipePackets" true true [(Id) (Id) (Id) (Id) (Id)]
    "GroupCommitReadPipe" false false [(Id) (Id) (Id) (Id) (Id)]
    "GroupCommitWritePipe" false false [(Id) (Id) (Id) (Id) (Id)]
    "EnqueueMarker" true true [(Id) (Id) (Id) (Id)]
    "EnqueueKernel" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id *)]
    "GetKernelNDrangeSubGroupCount" true true [(Id) (Id) (Id) (Id) (Id)]
    "GetKernelNDrangeMaxSubGroupSize" true true [(Id) (Id) (Id) (Id) (Id)]
    "GetKernelWorkGroupSize" true true [(Id) (Id) (Id) (Id)]
    "GetKernelPreferredWorkGroupSizeMultiple" true true [(Id) (Id) (Id) (Id)]
    "RetainEvent" false false [(Id)]
    "ReleaseEvent" false false [(Id)]
    "CreateUserEvent" true true []
    "IsValidEvent" true true [(Id)]
    "SetUserEventStatus" false false [(Id) (Id)]
    "CaptureEventProfilingInfo" false false [(Id) (Id) (Id)]
    "GetDefaultQueue" true true []
    "BuildNDRange" true true [(Id) (Id) (Id)]
    "ImageSparseSampleImplicitLod" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleExplicitLod" true true [(Id) (Id) (Enum(ImageOperands))]
    "ImageSparseSampleDrefImplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleDrefExplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageSparseSampleProjImplicitLod" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleProjExplicitLod" true true [(Id) (Id) (Enum(ImageOperands))]
    "ImageSparseSampleProjDrefImplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleProjDrefExplicitLod" true true [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageSparseFetch" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseGather" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseDrefGather" true true [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseTexelsResident" true true [(Id)]
    "NoLine" false false []
    "AtomicFlagTestAndSet" true true [(Id) (Id) (Id)]
    "AtomicFlagClear" false false [(Id) (Id) (Id)]
    "ImageSparseRead" true true [(Id) (Id) (Enum(ImageOperands) ?)]
    "SizeOf" true true [(Id)]
    "TypePipeStorage" false true []
    "ConstantPipeStorage" true true [(Literal) (Literal) (Literal)]
    "CreatePipeFromPipeStorage" true true [(Id)]
    "GetKernelLocalSizeForSubgroupCount" true true [(Id) (Id) (Id) (Id) (Id)]
    "GetKernelMaxNumSubgroups" true true [(Id) (Id) (Id) (Id)]
    "TypeNamedBarrier" false true []
    "NamedBarrierInitialize" true true [(Id)]
    "MemoryNamedBarrier" false false [(Id) (Id) (Id)]
    "ModuleProcessed" false false [(String)]
    "ExecutionModeId" false false [(Id) (Enum(ExecutionMode))]
    "DecorateId" false false [(Id) (Enum(Decoration))]
    "GroupNonUniformElect" true true [(Id)]
    "GroupNonUniformAll" true true [(Id) (Id)]
    "GroupNonUniformAny" true true [(Id) (Id)]
    "GroupNonUniformAllEqual" true true [(Id) (Id)]
    "GroupNonUniformBroadcast" true true [(Id) (Id) (Id)]
    "GroupNonUniformBroadcastFirst" true true [(Id) (Id)]
    "GroupNonUniformBallot" true true [(Id) (Id)]
    "GroupNonUniformInverseBallot" true true [(Id) (Id)]
    "GroupNonUniformBallotBitExtract" true true [(Id) (Id) (Id)]
    "GroupNonUniformBallotBitCount" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupNonUniformBallotFindLSB" true true [(Id) (Id)]
    "GroupNonUniformBallotFindMSB" true true [(Id) (Id)]
    "GroupNonUniformShuffle" true true [(Id) (Id) (Id)]
    "GroupNonUniformShuffleXor" true true [(Id) (Id) (Id)]
    "GroupNonUniformShuffleUp" true true [(Id) (Id) (Id)]
    "GroupNonUniformShuffleDown" true true [(Id) (Id) (Id)]
    "GroupNonUniformIAdd" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFAdd" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformIMul" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFMul" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformSMin" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformUMin" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFMin" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformSMax" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformUMax" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFMax" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformBitwiseAnd" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformBitwiseOr" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformBitwiseXor" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformLogicalAnd" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformLogicalOr" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformLogicalXor" true true [(Id) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformQuadBroadcast" true true [(Id) (Id) (Id)]
    "GroupNonUniformQuadSwap" true true [(Id) (Id) (Id)]
    "CopyLogical" true true [(Id)]
    "PtrEqual" true true [(Id) (Id)]
    "PtrNotEqual" true true [(Id) (Id)]
    "PtrDiff" true true [(Id) (Id)]
    "ColorAttachmentReadEXT" true true [(Id) (Id ?)]
    "DepthAttachmentReadEXT" true true [(Id ?)]
    "StencilAttachmentReadEXT" true true [(Id ?)]
    "TypeTensorARM" false true [(Id) (Id ?) (Id ?)]
    "TensorReadARM" true true [(Id) (Id) (Enum(TensorOperands) ?)]
    "TensorWriteARM" false false [(Id) (Id) (Id) (Enum(TensorOperands) ?)]
    "TensorQuerySizeARM" true true [(Id) (Id)]
    "GraphConstantARM" true true [(Literal)]
    "GraphEntryPointARM" false false [(Id) (String) (Id *)]
    "GraphARM" true true []
    "GraphInputARM" true true [(Id) (Id *)]
    "GraphSetOutputARM" false false [(Id) (Id) (Id *)]
    "GraphEndARM" false false []
    "TypeGraphARM" false true [(Literal) (Id *)]
    "BitcastExtractEXT" true true [(Id) (Id)]
    "TerminateInvocation" false false []
    "TypeUntypedPointerKHR" false true [(Enum(StorageClass))]
    "UntypedVariableKHR" true true [(Enum(StorageClass)) (Id ?) (Id ?)]
    "UntypedAccessChainKHR" true true [(Id) (Id) (Id *)]
    "UntypedInBoundsAccessChainKHR" true true [(Id) (Id) (Id *)]
    "SubgroupBallotKHR" true true [(Id)]
    "SubgroupFirstInvocationKHR" true true [(Id)]
    "UntypedPtrAccessChainKHR" true true [(Id) (Id) (Id) (Id *)]
    "UntypedInBoundsPtrAccessChainKHR" true true [(Id) (Id) (Id) (Id *)]
    "UntypedArrayLengthKHR" true true [(Id) (Id) (Literal)]
    "UntypedPrefetchKHR" false false [(Id) (Id) (Id ?) (Id ?) (Id ?)]
    "FmaKHR" true true [(Id) (Id) (Id)]
    "SubgroupAllKHR" true true [(Id)]
    "SubgroupAnyKHR" true true [(Id)]
    "SubgroupAllEqualKHR" true true [(Id)]
    "GroupNonUniformRotateKHR" true true [(Id) (Id) (Id) (Id ?)]
    "SubgroupReadInvocationKHR" true true [(Id) (Id)]
    "ExtInstWithForwardRefsKHR" true true [(Id) (Literal) (Id *)]
    "UntypedGroupAsyncCopyKHR" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Enum(MemoryAccess) ?) (Enum(MemoryAccess) ?)]
    "TraceRayKHR" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "ExecuteCallableKHR" false false [(Id) (Id)]
    "ConvertUToAccelerationStructureKHR" true true [(Id)]
    "IgnoreIntersectionKHR" false false []
    "TerminateRayKHR" false false []
    "SDot" true true [(Id) (Id) (Enum(PackedVectorFormat) ?)]
    "UDot" true true [(Id) (Id) (Enum(PackedVectorFormat) ?)]
    "SUDot" true true [(Id) (Id) (Enum(PackedVectorFormat) ?)]
    "SDotAccSat" true true [(Id) (Id) (Id) (Enum(PackedVectorFormat) ?)]
    "UDotAccSat" true true [(Id) (Id) (Id) (Enum(PackedVectorFormat) ?)]
    "SUDotAccSat" true true [(Id) (Id) (Id) (Enum(PackedVectorFormat) ?)]
    "TypeCooperativeMatrixKHR" false true [(Id) (Id) (Id) (Id) (Id)]
    "CooperativeMatrixLoadKHR" true true [(Id) (Id) (Id ?) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixStoreKHR" false false [(Id) (Id) (Id) (Id ?) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixMulAddKHR" true true [(Id) (Id) (Id) (Enum(CooperativeMatrixOperands) ?)]
    "CooperativeMatrixLengthKHR" true true [(Id)]
    "ConstantCompositeReplicateEXT" true true [(Id)]
    "SpecConstantCompositeReplicateEXT" true true [(Id)]
    "CompositeConstructReplicateEXT" true true [(Id)]
    "TypeRayQueryKHR" false true []
    "RayQueryInitializeKHR" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "RayQueryTerminateKHR" false false [(Id)]
    "RayQueryGenerateIntersectionKHR" false false [(Id) (Id)]
    "RayQueryConfirmIntersectionKHR" false false [(Id)]
    "RayQueryProceedKHR" true true [(Id)]
    "RayQueryGetIntersectionTypeKHR" true true [(Id) (Id)]
    "ImageSampleWeightedQCOM" true true [(Id) (Id) (Id)]
    "ImageBoxFilterQCOM" true true [(Id) (Id) (Id)]
    "ImageBlockMatchSSDQCOM" true true [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchSADQCOM" true true [(Id) (Id) (Id) (Id) (Id)]
    "BitCastArrayQCOM" true true [(Id)]
    "ImageBlockMatchWindowSSDQCOM" true true [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchWindowSADQCOM" true true [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchGatherSSDQCOM" true true [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchGatherSADQCOM" true true [(Id) (Id) (Id) (Id) (Id)]
    "CompositeConstructCoopMatQCOM" true true [(Id)]
    "CompositeExtractCoopMatQCOM" true true [(Id)]
    "ExtractSubArrayQCOM" true true [(Id) (Id)]
    "ImageGatherQCOM" true true [(Id) (Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "GroupIAddNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFAddNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFMinNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupUMinNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupSMinNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFMaxNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupUMaxNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupSMaxNonUniformAMD" true true [(Id) (Enum(GroupOperation)) (Id)]
    "FragmentMaskFetchAMD" true true [(Id) (Id)]
    "FragmentFetchAMD" true true [(Id) (Id) (Id)]
    "ReadClockKHR" true true [(Id)]
    "AllocateNodePayloadsAMDX" true true [(Id) (Id) (Id)]
    "EnqueueNodePayloadsAMDX" false false [(Id)]
    "TypeNodePayloadArrayAMDX" false true [(Id)]
    "FinishWritingNodePayloadAMDX" true true [(Id)]
    "NodePayloadArrayLengthAMDX" true true [(Id)]
    "IsNodePayloadValidAMDX" true true [(Id) (Id)]
    "ConstantStringAMDX" false true [(String)]
    "SpecConstantStringAMDX" false true [(String)]
    "GroupNonUniformQuadAllKHR" true true [(Id)]
    "GroupNonUniformQuadAnyKHR" true true [(Id)]
    "TypeBufferEXT" false true [(Enum(StorageClass))]
    "BufferPointerEXT" true true [(Id)]
    "AbortKHR" false false [(Id) (Id)]
    "UntypedImageTexelPointerEXT" true true [(Id) (Id) (Id) (Id)]
    "MemberDecorateIdEXT" false false [(Id) (Literal) (Enum(Decoration))]
    "ConstantSizeOfEXT" true true [(Id)]
    "ConstantDataKHR" true true [(Literal *)]
    "SpecConstantDataKHR" true true [(Literal *)]
    "PoisonKHR" true true []
    "FreezeKHR" true true [(Id)]
    "HitObjectRecordHitMotionNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordHitWithIndexMotionNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordMissMotionNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectGetWorldToObjectNV" true true [(Id)]
    "HitObjectGetObjectToWorldNV" true true [(Id)]
    "HitObjectGetObjectRayDirectionNV" true true [(Id)]
    "HitObjectGetObjectRayOriginNV" true true [(Id)]
    "HitObjectTraceRayMotionNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectGetShaderRecordBufferHandleNV" true true [(Id)]
    "HitObjectGetShaderBindingTableRecordIndexNV" true true [(Id)]
    "HitObjectRecordEmptyNV" false false [(Id)]
    "HitObjectTraceRayNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordHitNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordHitWithIndexNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordMissNV" false false [(Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectExecuteShaderNV" false false [(Id) (Id)]
    "HitObjectGetCurrentTimeNV" true true [(Id)]
    "HitObjectGetAttributesNV" false false [(Id) (Id)]
    "HitObjectGetHitKindNV" true true [(Id)]
    "HitObjectGetPrimitiveIndexNV" true true [(Id)]
    "HitObjectGetGeometryIndexNV" true true [(Id)]
    "HitObjectGetInstanceIdNV" true true [(Id)]
    "HitObjectGetInstanceCustomIndexNV" true true [(Id)]
    "HitObjectGetWorldRayDirectionNV" true true [(Id)]
    "HitObjectGetWorldRayOriginNV" true true [(Id)]
    "HitObjectGetRayTMaxNV" true true [(Id)]
    "HitObjectGetRayTMinNV" true true [(Id)]
    "HitObjectIsEmptyNV" true true [(Id)]
    "HitObjectIsHitNV" true true [(Id)]
    "HitObjectIsMissNV" true true [(Id)]
    "ReorderThreadWithHitObjectNV" false false [(Id) (Id ?) (Id ?)]
    "ReorderThreadWithHintNV" false false [(Id) (Id)]
    "TypeHitObjectNV" false true []
    "ImageSampleFootprintNV" true true [(Id) (Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "TypeVectorIdEXT" false true [(Id) (Id)]
    "CooperativeVectorMatrixMulNV" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Enum(CooperativeMatrixOperands) ?)]
    "CooperativeVectorOuterProductAccumulateNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id ?)]
    "CooperativeVectorReduceSumAccumulateNV" false false [(Id) (Id) (Id)]
    "CooperativeVectorMatrixMulAddNV" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Enum(CooperativeMatrixOperands) ?)]
    "CooperativeMatrixConvertNV" true true [(Id)]
    "EmitMeshTasksEXT" false false [(Id) (Id) (Id) (Id ?)]
    "SetMeshOutputsEXT" false false [(Id) (Id)]
    "GroupNonUniformPartitionEXT" true true [(Id)]
    "WritePackedPrimitiveIndices4x8NV" false false [(Id) (Id)]
    "FetchMicroTriangleVertexPositionNV" true true [(Id) (Id) (Id) (Id) (Id)]
    "FetchMicroTriangleVertexBarycentricNV" true true [(Id) (Id) (Id) (Id) (Id)]
    "CooperativeVectorLoadNV" true true [(Id) (Id) (Enum(MemoryAccess) ?)]
    "CooperativeVectorStoreNV" false false [(Id) (Id) (Id) (Enum(MemoryAccess) ?)]
    "HitObjectRecordFromQueryEXT" false false [(Id) (Id) (Id) (Id)]
    "HitObjectRecordMissEXT" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordMissMotionEXT" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectGetIntersectionTriangleVertexPositionsEXT" true true [(Id)]
    "HitObjectGetRayFlagsEXT" true true [(Id)]
    "HitObjectSetShaderBindingTableRecordIndexEXT" false false [(Id) (Id)]
    "HitObjectReorderExecuteShaderEXT" false false [(Id) (Id) (Id ?) (Id ?)]
    "HitObjectTraceReorderExecuteEXT" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Id ?)]
    "HitObjectTraceMotionReorderExecuteEXT" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Id ?)]
    "TypeHitObjectEXT" false true []
    "ReorderThreadWithHintEXT" false false [(Id) (Id)]
    "ReorderThreadWithHitObjectEXT" false false [(Id) (Id ?) (Id ?)]
    "HitObjectTraceRayEXT" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectTraceRayMotionEXT" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordEmptyEXT" false false [(Id)]
    "HitObjectExecuteShaderEXT" false false [(Id) (Id)]
    "HitObjectGetCurrentTimeEXT" true true [(Id)]
    "HitObjectGetAttributesEXT" false false [(Id) (Id)]
    "HitObjectGetHitKindEXT" true true [(Id)]
    "HitObjectGetPrimitiveIndexEXT" true true [(Id)]
    "HitObjectGetGeometryIndexEXT" true true [(Id)]
    "HitObjectGetInstanceIdEXT" true true [(Id)]
    "HitObjectGetInstanceCustomIndexEXT" true true [(Id)]
    "HitObjectGetObjectRayOriginEXT" true true [(Id)]
    "HitObjectGetObjectRayDirectionEXT" true true [(Id)]
    "HitObjectGetWorldRayDirectionEXT" true true [(Id)]
    "HitObjectGetWorldRayOriginEXT" true true [(Id)]
    "HitObjectGetObjectToWorldEXT" true true [(Id)]
    "HitObjectGetWorldToObjectEXT" true true [(Id)]
    "HitObjectGetRayTMaxEXT" true true [(Id)]
    "ReportIntersectionKHR" true true [(Id) (Id)]
    "IgnoreIntersectionNV" false false []
    "TerminateRayNV" false false []
    "TraceNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "TraceMotionNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "TraceRayMotionNV" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "RayQueryGetIntersectionTriangleVertexPositionsKHR" true true [(Id) (Id)]
    "TypeAccelerationStructureKHR" false true []
    "ExecuteCallableNV" false false [(Id) (Id)]
    "RayQueryGetIntersectionClusterIdNV" true true [(Id) (Id)]
    "HitObjectGetClusterIdNV" true true [(Id)]
    "HitObjectGetRayTMinEXT" true true [(Id)]
    "HitObjectGetShaderBindingTableRecordIndexEXT" true true [(Id)]
    "HitObjectGetShaderRecordBufferHandleEXT" true true [(Id)]
    "HitObjectIsEmptyEXT" true true [(Id)]
    "HitObjectIsHitEXT" true true [(Id)]
    "HitObjectIsMissEXT" true true [(Id)]
    "TypeCooperativeMatrixNV" false true [(Id) (Id) (Id) (Id)]
    "CooperativeMatrixLoadNV" true true [(Id) (Id) (Id) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixStoreNV" false false [(Id) (Id) (Id) (Id) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixMulAddNV" true true [(Id) (Id) (Id)]
    "CooperativeMatrixLengthNV" true true [(Id)]
    "CooperativeMatrixGetCoordinateEXT" true true [(Id) (Id)]
    "BeginInvocationInterlockEXT" false false []
    "EndInvocationInterlockEXT" false false []
    "CooperativeMatrixReduceNV" true true [(Id) (Enum(CooperativeMatrixReduce)) (Id)]
    "CooperativeMatrixLoadTensorNV" true true [(Id) (Id) (Id) (Enum(MemoryAccess)) (Enum(TensorAddressingOperands))]
    "CooperativeMatrixStoreTensorNV" false false [(Id) (Id) (Id) (Enum(MemoryAccess)) (Enum(TensorAddressingOperands))]
    "CooperativeMatrixPerElementOpNV" true true [(Id) (Id) (Id *)]
    "TypeTensorLayoutNV" false true [(Id) (Id)]
    "TypeTensorViewNV" false true [(Id) (Id) (Id *)]
    "CreateTensorLayoutNV" true true []
    "TensorLayoutSetDimensionNV" true true [(Id) (Id *)]
    "TensorLayoutSetStrideNV" true true [(Id) (Id *)]
    "TensorLayoutSliceNV" true true [(Id) (Id *)]
    "TensorLayoutSetClampValueNV" true true [(Id) (Id)]
    "CreateTensorViewNV" true true []
    "TensorViewSetDimensionNV" true true [(Id) (Id *)]
    "TensorViewSetStrideNV" true true [(Id) (Id *)]
    "DemoteToHelperInvocation" false false []
    "IsHelperInvocationEXT" true true []
    "TensorViewSetClipNV" true true [(Id) (Id) (Id) (Id) (Id)]
    "TensorLayoutSetBlockSizeNV" true true [(Id) (Id *)]
    "CooperativeMatrixTransposeNV" true true [(Id)]
    "ConvertUToImageNV" true true [(Id)]
    "ConvertUToSamplerNV" true true [(Id)]
    "ConvertImageToUNV" true true [(Id)]
    "ConvertSamplerToUNV" true true [(Id)]
    "ConvertUToSampledImageNV" true true [(Id)]
    "ConvertSampledImageToUNV" true true [(Id)]
    "SamplerImageAddressingModeNV" false false [(Literal)]
    "RawAccessChainNV" true true [(Id) (Id) (Id) (Id) (Enum(RawAccessChainOperands) ?)]
    "RayQueryGetIntersectionSpherePositionNV" true true [(Id) (Id)]
    "RayQueryGetIntersectionSphereRadiusNV" true true [(Id) (Id)]
    "RayQueryGetIntersectionLSSPositionsNV" true true [(Id) (Id)]
    "RayQueryGetIntersectionLSSRadiiNV" true true [(Id) (Id)]
    "RayQueryGetIntersectionLSSHitValueNV" true true [(Id) (Id)]
    "HitObjectGetSpherePositionNV" true true [(Id)]
    "HitObjectGetSphereRadiusNV" true true [(Id)]
    "HitObjectGetLSSPositionsNV" true true [(Id)]
    "HitObjectGetLSSRadiiNV" true true [(Id)]
    "HitObjectIsSphereHitNV" true true [(Id)]
    "HitObjectIsLSSHitNV" true true [(Id)]
    "RayQueryIsSphereHitNV" true true [(Id) (Id)]
    "RayQueryIsLSSHitNV" true true [(Id) (Id)]
    "SubgroupShuffleINTEL" true true [(Id) (Id)]
    "SubgroupShuffleDownINTEL" true true [(Id) (Id) (Id)]
    "SubgroupShuffleUpINTEL" true true [(Id) (Id) (Id)]
    "SubgroupShuffleXorINTEL" true true [(Id) (Id)]
    "SubgroupBlockReadINTEL" true true [(Id)]
    "SubgroupBlockWriteINTEL" false false [(Id) (Id)]
    "SubgroupImageBlockReadINTEL" true true [(Id) (Id)]
    "SubgroupImageBlockWriteINTEL" false false [(Id) (Id) (Id)]
    "SubgroupImageMediaBlockReadINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupImageMediaBlockWriteINTEL" false false [(Id) (Id) (Id) (Id) (Id)]
    "UCountLeadingZerosINTEL" true true [(Id)]
    "UCountTrailingZerosINTEL" true true [(Id)]
    "AbsISubINTEL" true true [(Id) (Id)]
    "AbsUSubINTEL" true true [(Id) (Id)]
    "IAddSatINTEL" true true [(Id) (Id)]
    "UAddSatINTEL" true true [(Id) (Id)]
    "IAverageINTEL" true true [(Id) (Id)]
    "UAverageINTEL" true true [(Id) (Id)]
    "IAverageRoundedINTEL" true true [(Id) (Id)]
    "UAverageRoundedINTEL" true true [(Id) (Id)]
    "ISubSatINTEL" true true [(Id) (Id)]
    "USubSatINTEL" true true [(Id) (Id)]
    "IMul32x16INTEL" true true [(Id) (Id)]
    "UMul32x16INTEL" true true [(Id) (Id)]
    "ConstantFunctionPointerINTEL" true true [(Id)]
    "FunctionPointerCallINTEL" true true [(Id *)]
    "AsmTargetINTEL" false true [(String)]
    "AsmINTEL" true true [(Id) (Id) (String) (String)]
    "AsmCallINTEL" true true [(Id) (Id *)]
    "AtomicFMinEXT" true true [(Id) (Id) (Id) (Id)]
    "AtomicFMaxEXT" true true [(Id) (Id) (Id) (Id)]
    "AssumeTrueKHR" false false [(Id)]
    "ExpectKHR" true true [(Id) (Id)]
    "DecorateString" false false [(Id) (Enum(Decoration))]
    "MemberDecorateString" false false [(Id) (Literal) (Enum(Decoration))]
    "VmeImageINTEL" true true [(Id) (Id)]
    "TypeVmeImageINTEL" false true [(Id)]
    "TypeAvcImePayloadINTEL" false true []
    "TypeAvcRefPayloadINTEL" false true []
    "TypeAvcSicPayloadINTEL" false true []
    "TypeAvcMcePayloadINTEL" false true []
    "TypeAvcMceResultINTEL" false true []
    "TypeAvcImeResultINTEL" false true []
    "TypeAvcImeResultSingleReferenceStreamoutINTEL" false true []
    "TypeAvcImeResultDualReferenceStreamoutINTEL" false true []
    "TypeAvcImeSingleReferenceStreaminINTEL" false true []
    "TypeAvcImeDualReferenceStreaminINTEL" false true []
    "TypeAvcRefResultINTEL" false true []
    "TypeAvcSicResultINTEL" false true []
    "SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceGetDefaultInterShapePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceSetInterShapePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceSetInterDirectionPenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL" true true []
    "SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL" true true []
    "SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL" true true []
    "SubgroupAvcMceSetMotionVectorCostFunctionINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL" true true []
    "SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL" true true []
    "SubgroupAvcMceSetAcOnlyHaarINTEL" true true [(Id)]
    "SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL" true true [(Id) (Id)]
    "SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcMceConvertToImePayloadINTEL" true true [(Id)]
    "SubgroupAvcMceConvertToImeResultINTEL" true true [(Id)]
    "SubgroupAvcMceConvertToRefPayloadINTEL" true true [(Id)]
    "SubgroupAvcMceConvertToRefResultINTEL" true true [(Id)]
    "SubgroupAvcMceConvertToSicPayloadINTEL" true true [(Id)]
    "SubgroupAvcMceConvertToSicResultINTEL" true true [(Id)]
    "SubgroupAvcMceGetMotionVectorsINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterDistortionsINTEL" true true [(Id)]
    "SubgroupAvcMceGetBestInterDistortionsINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterMajorShapeINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterMinorShapeINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterDirectionsINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterMotionVectorCountINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterReferenceIdsINTEL" true true [(Id)]
    "SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeInitializeINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeSetSingleReferenceINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeSetDualReferenceINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeRefWindowSizeINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeAdjustRefOffsetINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeConvertToMcePayloadINTEL" true true [(Id)]
    "SubgroupAvcImeSetMaxMotionVectorCountINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeSetUnidirectionalMixDisableINTEL" true true [(Id)]
    "SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeSetWeightedSadINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL" true true [(Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL" true true [(Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcImeConvertToMceResultINTEL" true true [(Id)]
    "SubgroupAvcImeGetSingleReferenceStreaminINTEL" true true [(Id)]
    "SubgroupAvcImeGetDualReferenceStreaminINTEL" true true [(Id)]
    "SubgroupAvcImeStripSingleReferenceStreamoutINTEL" true true [(Id)]
    "SubgroupAvcImeStripDualReferenceStreamoutINTEL" true true [(Id)]
    "SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcImeGetBorderReachedINTEL" true true [(Id) (Id)]
    "SubgroupAvcImeGetTruncatedSearchIndicationINTEL" true true [(Id)]
    "SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL" true true [(Id)]
    "SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL" true true [(Id)]
    "SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL" true true [(Id)]
    "SubgroupAvcFmeInitializeINTEL" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcBmeInitializeINTEL" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcRefConvertToMcePayloadINTEL" true true [(Id)]
    "SubgroupAvcRefSetBidirectionalMixDisableINTEL" true true [(Id)]
    "SubgroupAvcRefSetBilinearFilterEnableINTEL" true true [(Id)]
    "SubgroupAvcRefEvaluateWithSingleReferenceINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcRefEvaluateWithDualReferenceINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcRefEvaluateWithMultiReferenceINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcRefConvertToMceResultINTEL" true true [(Id)]
    "SubgroupAvcSicInitializeINTEL" true true [(Id)]
    "SubgroupAvcSicConfigureSkcINTEL" true true [(Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcSicConfigureIpeLumaINTEL" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcSicConfigureIpeLumaChromaINTEL" true true [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcSicGetMotionVectorMaskINTEL" true true [(Id) (Id)]
    "SubgroupAvcSicConvertToMcePayloadINTEL" true true [(Id)]
    "SubgroupAvcSicSetIntraLumaShapePenaltyINTEL" true true [(Id) (Id)]
    "SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL" true true [(Id) (Id)]
    "SubgroupAvcSicSetBilinearFilterEnableINTEL" true true [(Id)]
    "SubgroupAvcSicSetSkcForwardTransformEnableINTEL" true true [(Id) (Id)]
    "SubgroupAvcSicSetBlockBasedRawSkipSadINTEL" true true [(Id) (Id)]
    "SubgroupAvcSicEvaluateIpeINTEL" true true [(Id) (Id)]
    "SubgroupAvcSicEvaluateWithSingleReferenceINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcSicEvaluateWithDualReferenceINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcSicEvaluateWithMultiReferenceINTEL" true true [(Id) (Id) (Id)]
    "SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL" true true [(Id) (Id) (Id) (Id)]
    "SubgroupAvcSicConvertToMceResultINTEL" true true [(Id)]
    "SubgroupAvcSicGetIpeLumaShapeINTEL" true true [(Id)]
    "SubgroupAvcSicGetBestIpeLumaDistortionINTEL" true true [(Id)]
    "SubgroupAvcSicGetBestIpeChromaDistortionINTEL" true true [(Id)]
    "SubgroupAvcSicGetPackedIpeLumaModesINTEL" true true [(Id)]
    "SubgroupAvcSicGetIpeChromaModeINTEL" true true [(Id)]
    "SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL" true true [(Id)]
    "SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL" true true [(Id)]
    "SubgroupAvcSicGetInterRawSadsINTEL" true true [(Id)]
    "VariableLengthArrayINTEL" true true [(Id)]
    "SaveMemoryINTEL" true true []
    "RestoreMemoryINTEL" false false [(Id)]
    "ArbitraryFloatSinCosPiALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCastALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCastFromIntALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCastToIntALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatAddALTERA" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSubALTERA" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatMulALTERA" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatDivALTERA" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatGTALTERA" true true [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatGEALTERA" true true [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatLTALTERA" true true [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatLEALTERA" true true [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatEQALTERA" true true [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatRecipALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatRSqrtALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCbrtALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatHypotALTERA" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSqrtALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLogINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLog2INTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLog10INTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLog1pINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExpINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExp2INTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExp10INTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExpm1INTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSinINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCosINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSinCosINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSinPiINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCosPiINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatASinINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatASinPiINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatACosINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatACosPiINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatATanINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatATanPiINTEL" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatATan2INTEL" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatPowINTEL" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatPowRINTEL" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatPowNINTEL" true true [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "LoopControlINTEL" false false [(Literal *)]
    "AliasDomainDeclINTEL" false true [(Id ?)]
    "AliasScopeDeclINTEL" false true [(Id) (Id ?)]
    "AliasScopeListDeclINTEL" false true [(Id *)]
    "FixedSqrtALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedRecipALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedRsqrtALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedCosALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinCosALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinPiALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedCosPiALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinCosPiALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedLogALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedExpALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "PtrCastToCrossWorkgroupALTERA" true true [(Id)]
    "CrossWorkgroupCastToPtrALTERA" true true [(Id)]
    "ReadPipeBlockingALTERA" true true [(Id) (Id)]
    "WritePipeBlockingALTERA" true true [(Id) (Id)]
    "FPGARegALTERA" true true [(Id)]
    "RayQueryGetRayTMinKHR" true true [(Id)]
    "RayQueryGetRayFlagsKHR" true true [(Id)]
    "RayQueryGetIntersectionTKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionInstanceCustomIndexKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionInstanceIdKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionGeometryIndexKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionPrimitiveIndexKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionBarycentricsKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionFrontFaceKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionCandidateAABBOpaqueKHR" true true [(Id)]
    "RayQueryGetIntersectionObjectRayDirectionKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionObjectRayOriginKHR" true true [(Id) (Id)]
    "RayQueryGetWorldRayDirectionKHR" true true [(Id)]
    "RayQueryGetWorldRayOriginKHR" true true [(Id)]
    "RayQueryGetIntersectionObjectToWorldKHR" true true [(Id) (Id)]
    "RayQueryGetIntersectionWorldToObjectKHR" true true [(Id) (Id)]
    "AtomicFAddEXT" true true [(Id) (Id) (Id) (Id)]
    "TypeBufferSurfaceINTEL" false true [(Enum(AccessQualifier))]
    "TypeStructContinuedINTEL" false false [(Id *)]
    "ConstantCompositeContinuedINTEL" false false [(Id *)]
    "SpecConstantCompositeContinuedINTEL" false false [(Id *)]
    "CompositeConstructContinuedINTEL" true true [(Id *)]
    "ConvertFToBF16INTEL" true true [(Id)]
    "ConvertBF16ToFINTEL" true true [(Id)]
    "ControlBarrierArriveINTEL" false false [(Id) (Id) (Id)]
    "ControlBarrierWaitINTEL" false false [(Id) (Id) (Id)]
    "ArithmeticFenceEXT" true true [(Id)]
    "TaskSequenceCreateALTERA" true true [(Id) (Literal) (Literal) (Literal) (Literal)]
    "TaskSequenceAsyncALTERA" false false [(Id) (Id *)]
    "TaskSequenceGetALTERA" true true [(Id)]
    "TaskSequenceReleaseALTERA" false false [(Id)]
    "TypeTaskSequenceALTERA" false true []
    "SubgroupBlockPrefetchINTEL" false false [(Id) (Id) (Enum(MemoryAccess) ?)]
    "Subgroup2DBlockLoadINTEL" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockLoadTransformINTEL" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockLoadTransposeINTEL" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockPrefetchINTEL" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockStoreINTEL" false false [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupMatrixMultiplyAccumulateINTEL" true true [(Id) (Id) (Id) (Id) (Enum(MatrixMultiplyAccumulateOperands) ?)]
    "BitwiseFunctionINTEL" true true [(Id) (Id) (Id) (Id)]
    "UntypedVariableLengthArrayINTEL" true true [(Id) (Id)]
    "ConditionalExtensionINTEL" false false [(Id) (String)]
    "ConditionalEntryPointINTEL" false false [(Id) (Enum(ExecutionModel)) (Id) (String) (Id *)]
    "ConditionalCapabilityINTEL" false false [(Id) (Enum(Capability))]
    "SpecConstantTargetINTEL" true true [(Literal) (Literal *)]
    "SpecConstantArchitectureINTEL" true true [(Literal) (Literal) (Literal) (Literal)]
    "SpecConstantCapabilitiesINTEL" true true [(Enum(Capability) *)]
    "ConditionalCopyObjectINTEL" true true [(Id *)]
    "GroupIMulKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupFMulKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupBitwiseAndKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupBitwiseOrKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupBitwiseXorKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupLogicalAndKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupLogicalOrKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "GroupLogicalXorKHR" true true [(Id) (Enum(GroupOperation)) (Id)]
    "RoundFToTF32INTEL" true true [(Id)]
    "MaskedGatherINTEL" true true [(Id) (Literal) (Id) (Id)]
    "MaskedScatterINTEL" false false [(Id) (Id) (Literal) (Id)]
    "ConvertHandleToImageINTEL" true true [(Id)]
    "ConvertHandleToSamplerINTEL" true true [(Id)]
    "ConvertHandleToSampledImageINTEL" true true [(Id)]
    "FDot2MixAcc32VALVE" true true [(Id) (Id) (Id)]
    "FDot2MixAcc16VALVE" true true [(Id) (Id) (Id)]
    "FDot4MixAcc32VALVE" true true [(Id) (Id) (Id)]
];

pub(crate) const PAGE_SIZE: usize = 32;
pub(crate) static PAGE_OF_OPCODE: [u8; 217] = [
    1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 14, 15, 0, 0, 0, 0, 0, 0, 16, 17, 18, 19, 20, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 21, 0, 22, 23, 24, 25, 0, 0, 26, 27, 28, 29, 30, 31, 0, 0, 0, 0, 32, 33, 34, 0, 35, 36, 37, 38, 39,
    40, 41, 42, 0, 0, 43, 0, 44, 45, 46, 47, 48, 49, 0, 0, 0, 0, 50, 0, 0, 0, 51, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 52,
];

/// No instruction.
const X: u16 = u16::MAX;
pub(crate) static PAGES: [[u16; PAGE_SIZE]; 53] = [
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [0, 1, 2, 3, 4, 5, 6, 7, 8, X, 9, 10, 11, X, 12, 13, 14, 15, X, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28],
    [29, 30, 31, 32, 33, 34, 35, 36, X, 37, 38, 39, 40, 41, 42, X, 43, 44, 45, 46, 47, X, 48, 49, 50, 51, X, 52, 53, 54, 55, 56],
    [57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, X, 69, 70, 71, 72, 73, 74, 75, 76, X, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86],
    [87, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, X, 99, 100, 101, 102, 103, 104, 105, 106, 107, 108, 109, 110, 111, 112, 113, 114, X, 115, 116],
    [117, 118, 119, 120, 121, 122, 123, 124, 125, 126, 127, 128, 129, 130, 131, 132, 133, 134, 135, 136, 137, 138, 139, 140, 141, X, 142, 143, 144, 145, 146, 147],
    [148, 149, 150, 151, 152, 153, 154, 155, 156, 157, 158, 159, 160, 161, 162, 163, 164, 165, 166, 167, 168, 169, 170, 171, 172, 173, 174, 175, 176, 177, 178, 179],
    [X, X, 180, 181, 182, 183, 184, 185, 186, 187, 188, 189, 190, 191, X, 192, 193, 194, 195, 196, 197, 198, 199, 200, X, X, 201, 202, 203, 204, X, X],
    [205, 206, X, 207, 208, 209, 210, 211, 212, 213, 214, 215, 216, 217, 218, 219, 220, 221, 222, X, X, 223, 224, 225, 226, 227, 228, 229, 230, 231, 232, 233],
    [234, 235, X, 236, 237, 238, 239, 240, 241, 242, 243, 244, 245, 246, 247, 248, X, X, 249, 250, 251, 252, 253, 254, 255, 256, 257, 258, 259, 260, 261, 262],
    [263, X, X, 264, 265, 266, 267, 268, 269, 270, 271, 272, 273, 274, 275, 276, 277, 278, 279, 280, 281, 282, 283, 284, 285, 286, 287, 288, 289, 290, 291, 292],
    [293, 294, 295, 296, 297, 298, 299, 300, 301, 302, 303, 304, 305, 306, 307, 308, 309, 310, 311, 312, 313, 314, 315, 316, 317, 318, 319, 320, 321, 322, 323, 324],
    [325, 326, 327, 328, 329, 330, 331, 332, 333, 334, 335, 336, 337, 338, 339, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 340, 341, 342, 343, X, X, X, X, X, X, X, X, X, X, X, X],
    [344, 345, 346, 347, 348, 349, 350, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 351, 352, 353, 354, 355, 356, X, X, X, 357, X],
    [X, X, X, 358, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [359, 360, 361, 362, 363, 364, 365, 366, 367, 368, 369, 370, 371, 372, 373, 374, 375, 376, 377, X, X, X, X, X, X, X, X, X, X, 378, 379, 380],
    [381, 382, 383, 384, 385, 386, 387, 388, 389, 390, 391, 392, 393, 394, 395, 396, X, X, X, X, X, X, X, X, 397, 398, 399, 400, 401, 402, X, 403],
    [404, 405, 406, 407, X, X, X, X, X, X, X, X, X, X, X, X, X, 408, X, X, 409, 410, 411, 412, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 413, 414, 415, X],
    [X, 416, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, X, X, 417, 418, 419, 420, 421, 422, 423, 424, X, X, X, 425, 426, X, X, X, X, X, X, X, X, X, X, X],
    [427, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 428, 429, 430, X, 431, X, X, X, X, X, X, X, X, X],
    [X, X, 432, X, X, X, X, X, X, X, X, X, X, 433, X, 434, 435, X, X, X, X, X, 436, 437, X, X, X, 438, X, X, X, 439],
    [X, 440, X, X, X, X, 441, 442, X, 443, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 444, 445, X, X, X],
    [X, X, X, X, X, X, 446, 447, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, 448, 449, 450, 451, 452, 453, 454, 455, 456, 457, 458, 459, 460, 461, 462, 463, 464, 465, 466, 467, 468, 469, 470, 471, 472, 473, 474, 475, 476, 477, 478],
    [479, 480, X, 481, X, X, X, X, 482, 483, 484, 485, 486, 487, 488, 489, 490, X, X, 491, 492, 493, 494, 495, 496, 497, 498, 499, 500, 501, 502, 503],
    [504, 505, 506, 507, 508, 509, 510, 511, 512, 513, 514, 515, 516, 517, 518, 519, 520, 521, 522, 523, 524, 525, 526, 527, 528, 529, 530, 531, 532, 533, X, X],
    [534, 535, 536, 537, 538, 539, 540, 541, 542, X, X, X, X, X, 543, 544, 545, 546, 547, 548, 549, 550, 551, 552, 553, 554, 555, 556, 557, 558, 559, 560],
    [561, 562, 563, 564, 565, 566, 567, X, 568, X, X, X, X, X, 569, 570, 571, 572, 573, 574, 575, 576, 577, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 578, 579, 580, 581, 582, 583, 584, 585, 586, 587, 588, 589, 590],
    [X, X, X, 591, 592, 593, 594, 595, 596, 597, 598, X, 599, 600, X, X, X, 601, 602, 603, 604, 605, 606, 607, 608, 609, 610, 611, 612, 613, 614, X],
    [615, 616, X, X, X, X, X, X, X, 617, 618, 619, X, X, 620, 621, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 622, 623],
    [624, 625, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, X, X, 626, 627, 628, 629, 630, 631, 632, 633, 634, 635, 636, 637, 638, 639, 640, 641, 642, 643, 644, 645, 646, 647, 648, 649, 650, 651, 652, 653, 654],
    [655, 656, 657, 658, 659, 660, 661, 662, 663, 664, 665, 666, 667, 668, 669, 670, 671, 672, 673, 674, 675, 676, 677, 678, 679, 680, 681, 682, 683, 684, 685, 686],
    [687, 688, 689, 690, 691, 692, 693, 694, 695, 696, 697, 698, 699, 700, 701, 702, 703, 704, 705, 706, 707, 708, 709, 710, 711, 712, 713, 714, 715, 716, 717, 718],
    [719, 720, 721, 722, 723, 724, 725, 726, 727, 728, 729, 730, 731, 732, 733, 734, 735, 736, 737, 738, 739, 740, 741, 742, 743, X, 744, 745, 746, X, X, X],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 747, 748, 749, 750, X, X, 751, 752, 753, 754, 755, 756, 757, 758, 759, 760],
    [761, 762, 763, 764, 765, 766, 767, 768, 769, 770, 771, 772, 773, 774, 775, 776, 777, 778, 779, 780, 781, 782, 783, 784, 785, 786, 787, X, X, X, X, 788],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 789, 790, 791, X, X, X, X, X, X],
    [X, X, X, 792, 793, 794, 795, 796, 797, 798, 799, 800, 801, 802, 803, X, X, X, 804, X, X, X, X, X, X, X, 805, 806, X, 807, X, X],
    [808, 809, 810, 811, 812, 813, 814, 815, 816, 817, 818, 819, 820, 821, 822, 823, 824, X, X, 825, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, 826, X, X, X, 827, 828, 829, X, X, X, 830, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, 831, 832, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 833, 834],
    [X, 835, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 836, 837, 838, 839, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 840, X, X, X, X, X, X, X, X],
    [X, X, X, X, X, X, X, X, X, X, X, X, X, 841, X, X, X, X, X, X, X, X, X, 842, 843, 844, 845, 846, X, 847, X, X],
    [X, X, 848, X, 849, X, X, X, 850, 851, 852, 853, 854, 855, 856, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, 857, 858, 859, 860, 861, 862, 863, 864, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, 865, X, 866, 867, X, X],
    [X, 868, 869, 870, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
    [X, X, X, X, 871, 872, 873, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X, X],
];
