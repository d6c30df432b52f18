//! Made by `cargo xtask grammar` from the grammar of SPIR-V 1.6 revision 4. Do not edit.
//!
//! The grammar is copyright The Khronos Group Inc., under the MIT licence.

use crate::{Count, EnumTable, Enumerant, Instruction, InstructionClass, Kind, Operand, Requirement};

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
    "None" 0 147 [] "Bias" 1 2 [(Id)] "Lod" 2 0 [(Id)] "Grad" 4 0 [(Id) (Id)] "ConstOffset" 8 0 [(Id)]
    "Offset" 16 150 [(Id)] "ConstOffsets" 32 150 [(Id)] "Sample" 64 0 [(Id)] "MinLod" 128 151 [(Id)]
    "MakeTexelAvailable" 256 152 [(Scope)] "MakeTexelVisible" 512 152 [(Scope)] "NonPrivateTexel" 1024 152 []
    "VolatileTexel" 2048 152 [] "SignExtend" 4096 34 [] "ZeroExtend" 8192 34 [] "Nontemporal" 16384 153 []
    "Offsets" 65536 0 [(Id)]
], aliases: &[
    ("MakeTexelAvailableKHR", 256), ("MakeTexelVisibleKHR", 512), ("NonPrivateTexelKHR", 1024),
    ("VolatileTexelKHR", 2048),
] },
EnumTable { name: "FPFastMathMode", is_mask: true, enumerants: enumerant_rows![
    "None" 0 0 [] "NotNaN" 1 0 [] "NotInf" 2 0 [] "NSZ" 4 0 [] "AllowRecip" 8 0 [] "Fast" 16 0 []
    "AllowContract" 65536 154 [] "AllowReassoc" 131072 154 [] "AllowTransform" 262144 155 []
], aliases: &[
    ("AllowContractFastINTEL", 65536), ("AllowReassocINTEL", 131072),
] },
EnumTable { name: "SelectionControl", is_mask: true, enumerants: enumerant_rows![
    "None" 0 0 [] "Flatten" 1 0 [] "DontFlatten" 2 0 []
], aliases: &[] },
EnumTable { name: "LoopControl", is_mask: true, enumerants: enumerant_rows![
    "None" 0 0 [] "Unroll" 1 0 [] "DontUnroll" 2 0 [] "DependencyInfinite" 4 24 [] "DependencyLength" 8 24 [(Literal)]
    "MinIterations" 16 34 [(Literal)] "MaxIterations" 32 34 [(Literal)] "IterationMultiple" 64 34 [(Literal)]
    "PeelCount" 128 34 [(Literal)] "PartialCount" 256 34 [(Literal)] "InitiationIntervalALTERA" 65536 156 [(Literal)]
    "MaxConcurrencyALTERA" 131072 156 [(Literal)] "DependencyArrayALTERA" 262144 156 [(Literal)]
    "PipelineEnableALTERA" 524288 156 [(Literal)] "LoopCoalesceALTERA" 1048576 156 [(Literal)]
    "MaxInterleavingALTERA" 2097152 156 [(Literal)] "SpeculatedIterationsALTERA" 4194304 156 [(Literal)]
    "NoFusionALTERA" 8388608 156 [] "LoopCountALTERA" 16777216 156 [(Literal)]
    "MaxReinvocationDelayALTERA" 33554432 156 [(Literal)] "MultipleWaitQueuesQCOM" 268435456 147 [(Literal)]
], aliases: &[
    ("InitiationIntervalINTEL", 65536), ("MaxConcurrencyINTEL", 131072), ("DependencyArrayINTEL", 262144),
    ("PipelineEnableINTEL", 524288), ("LoopCoalesceINTEL", 1048576), ("MaxInterleavingINTEL", 2097152),
    ("SpeculatedIterationsINTEL", 4194304), ("NoFusionINTEL", 8388608), ("LoopCountINTEL", 16777216),
    ("MaxReinvocationDelayINTEL", 33554432),
] },
EnumTable { name: "FunctionControl", is_mask: true, enumerants: enumerant_rows![
    "None" 0 0 [] "Inline" 1 0 [] "DontInline" 2 0 [] "Pure" 4 0 [] "Const" 8 0 [] "OptNoneEXT" 65536 157 []
], aliases: &[
    ("OptNoneINTEL", 65536),
] },
EnumTable { name: "MemorySemantics", is_mask: true, enumerants: enumerant_rows![
    "Relaxed" 0 0 [] "Acquire" 2 0 [] "Release" 4 0 [] "AcquireRelease" 8 0 [] "SequentiallyConsistent" 16 0 []
    "UniformMemory" 64 2 [] "SubgroupMemory" 128 0 [] "WorkgroupMemory" 256 0 [] "CrossWorkgroupMemory" 512 0 []
    "AtomicCounterMemory" 1024 158 [] "ImageMemory" 2048 0 [] "OutputMemory" 4096 152 [] "MakeAvailable" 8192 152 []
    "MakeVisible" 16384 152 [] "Volatile" 32768 152 []
], aliases: &[
    ("None", 0), ("OutputMemoryKHR", 4096), ("MakeAvailableKHR", 8192), ("MakeVisibleKHR", 16384),
] },
EnumTable { name: "MemoryAccess", is_mask: true, enumerants: enumerant_rows![
    "None" 0 0 [] "Volatile" 1 0 [] "Aligned" 2 0 [(Literal)] "Nontemporal" 4 0 []
    "MakePointerAvailable" 8 152 [(Scope)] "MakePointerVisible" 16 152 [(Scope)] "NonPrivatePointer" 32 152 []
    "AliasScopeINTELMask" 65536 116 [(Id)] "NoAliasINTELMask" 131072 116 [(Id)]
], aliases: &[
    ("MakePointerAvailableKHR", 8), ("MakePointerVisibleKHR", 16), ("NonPrivatePointerKHR", 32),
] },
EnumTable { name: "KernelProfilingInfo", is_mask: true, enumerants: enumerant_rows![
    "None" 0 0 [] "CmdExecTime" 1 3 []
], aliases: &[] },
EnumTable { name: "RayFlags", is_mask: true, enumerants: enumerant_rows![
    "NoneKHR" 0 159 [] "OpaqueKHR" 1 159 [] "NoOpaqueKHR" 2 159 [] "TerminateOnFirstHitKHR" 4 159 []
    "SkipClosestHitShaderKHR" 8 159 [] "CullBackFacingTrianglesKHR" 16 159 [] "CullFrontFacingTrianglesKHR" 32 159 []
    "CullOpaqueKHR" 64 159 [] "CullNoOpaqueKHR" 128 159 [] "SkipTrianglesKHR" 256 160 [] "SkipAABBsKHR" 512 160 []
    "ForceOpacityMicromap2StateEXT" 1024 161 []
], aliases: &[
    ("SkipBuiltinPrimitivesNV", 256),
] },
EnumTable { name: "FragmentShadingRate", is_mask: true, enumerants: enumerant_rows![
    "Vertical2Pixels" 1 162 [] "Vertical4Pixels" 2 162 [] "Horizontal2Pixels" 4 162 [] "Horizontal4Pixels" 8 162 []
], aliases: &[] },
EnumTable { name: "RawAccessChainOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 147 [] "RobustnessPerComponentNV" 1 97 [] "RobustnessPerElementNV" 2 97 []
], aliases: &[] },
EnumTable { name: "SourceLanguage", is_mask: false, enumerants: enumerant_rows![
    "Unknown" 0 0 [] "ESSL" 1 0 [] "GLSL" 2 0 [] "OpenCL_C" 3 0 [] "OpenCL_CPP" 4 0 [] "HLSL" 5 0 []
    "CPP_for_OpenCL" 6 0 [] "SYCL" 7 0 [] "HERO_C" 8 0 [] "NZSL" 9 0 [] "WGSL" 10 0 [] "Slang" 11 0 [] "Zig" 12 0 []
    "Rust" 13 0 []
], aliases: &[] },
EnumTable { name: "ExecutionModel", is_mask: false, enumerants: enumerant_rows![
    "Vertex" 0 2 [] "TessellationControl" 1 163 [] "TessellationEvaluation" 2 163 [] "Geometry" 3 15 []
    "Fragment" 4 2 [] "GLCompute" 5 2 [] "Kernel" 6 3 [] "TaskNV" 5267 164 [] "MeshNV" 5268 164 []
    "RayGenerationKHR" 5313 165 [] "IntersectionKHR" 5314 165 [] "AnyHitKHR" 5315 165 [] "ClosestHitKHR" 5316 165 []
    "MissKHR" 5317 165 [] "CallableKHR" 5318 165 [] "TaskEXT" 5364 75 [] "MeshEXT" 5365 75 []
], aliases: &[
    ("RayGenerationNV", 5313), ("IntersectionNV", 5314), ("AnyHitNV", 5315), ("ClosestHitNV", 5316), ("MissNV", 5317),
    ("CallableNV", 5318),
] },
EnumTable { name: "AddressingModel", is_mask: false, enumerants: enumerant_rows![
    "Logical" 0 0 [] "Physical32" 1 10 [] "Physical64" 2 10 [] "PhysicalStorageBuffer64" 5348 166 []
], aliases: &[
    ("PhysicalStorageBuffer64EXT", 5348),
] },
EnumTable { name: "MemoryModel", is_mask: false, enumerants: enumerant_rows![
    "Simple" 0 2 [] "GLSL450" 1 2 [] "OpenCL" 2 3 [] "Vulkan" 3 152 []
], aliases: &[
    ("VulkanKHR", 3),
] },
EnumTable { name: "ExecutionMode", is_mask: false, enumerants: enumerant_rows![
    "Invocations" 0 15 [(Literal)] "SpacingEqual" 1 163 [] "SpacingFractionalEven" 2 163 []
    "SpacingFractionalOdd" 3 163 [] "VertexOrderCw" 4 163 [] "VertexOrderCcw" 5 163 [] "PixelCenterInteger" 6 2 []
    "OriginUpperLeft" 7 2 [] "OriginLowerLeft" 8 2 [] "EarlyFragmentTests" 9 2 [] "PointMode" 10 163 [] "Xfb" 11 167 []
    "DepthReplacing" 12 2 [] "DepthGreater" 14 2 [] "DepthLess" 15 2 [] "DepthUnchanged" 16 2 []
    "LocalSize" 17 0 [(Literal) (Literal) (Literal)] "LocalSizeHint" 18 3 [(Literal) (Literal) (Literal)]
    "InputPoints" 19 15 [] "InputLines" 20 15 [] "InputLinesAdjacency" 21 15 [] "Triangles" 22 168 []
    "InputTrianglesAdjacency" 23 15 [] "Quads" 24 163 [] "Isolines" 25 163 [] "OutputVertices" 26 169 [(Literal)]
    "OutputPoints" 27 170 [] "OutputLineStrip" 28 15 [] "OutputTriangleStrip" 29 15 [] "VecTypeHint" 30 3 [(Literal)]
    "ContractionOff" 31 3 [] "Initializer" 33 171 [] "Finalizer" 34 171 [] "SubgroupSize" 35 22 [(Literal)]
    "SubgroupsPerWorkgroup" 36 22 [(Literal)] "SubgroupsPerWorkgroupId" 37 172 [(Id)]
    "LocalSizeId" 38 25 [(Id) (Id) (Id)] "LocalSizeHintId" 39 173 [(Id) (Id) (Id)]
    "NonCoherentColorAttachmentReadEXT" 4169 36 [] "NonCoherentDepthAttachmentReadEXT" 4170 37 []
    "NonCoherentStencilAttachmentReadEXT" 4171 38 [] "SubgroupUniformControlFlowKHR" 4421 174 []
    "PostDepthCoverage" 4446 175 [] "DenormPreserve" 4459 176 [(Literal)] "DenormFlushToZero" 4460 177 [(Literal)]
    "SignedZeroInfNanPreserve" 4461 178 [(Literal)] "RoundingModeRTE" 4462 179 [(Literal)]
    "RoundingModeRTZ" 4463 180 [(Literal)] "NonCoherentTileAttachmentReadQCOM" 4489 181 []
    "TileShadingRateQCOM" 4490 181 [(Literal) (Literal) (Literal)] "EarlyAndLateFragmentTestsAMD" 5017 182 []
    "StencilRefReplacingEXT" 5027 183 [] "CoalescingAMDX" 5069 62 [] "IsApiEntryAMDX" 5070 62 [(Id)]
    "MaxNodeRecursionAMDX" 5071 62 [(Id)] "StaticNumWorkgroupsAMDX" 5072 62 [(Id) (Id) (Id)]
    "ShaderIndexAMDX" 5073 62 [(Id)] "MaxNumWorkgroupsAMDX" 5077 62 [(Id) (Id) (Id)]
    "StencilRefUnchangedFrontAMD" 5079 184 [] "StencilRefGreaterFrontAMD" 5080 184 []
    "StencilRefLessFrontAMD" 5081 184 [] "StencilRefUnchangedBackAMD" 5082 184 [] "StencilRefGreaterBackAMD" 5083 184 []
    "StencilRefLessBackAMD" 5084 184 [] "QuadDerivativesKHR" 5088 63 [] "RequireFullQuadsKHR" 5089 63 []
    "SharesInputWithAMDX" 5102 62 [(Id) (Id)] "ArithmeticPoisonKHR" 5157 67 [] "OutputLinesEXT" 5269 185 []
    "OutputPrimitivesEXT" 5270 185 [(Literal)] "DerivativeGroupQuadsKHR" 5289 186 []
    "DerivativeGroupLinearKHR" 5290 187 [] "OutputTrianglesEXT" 5298 185 [] "PixelInterlockOrderedEXT" 5366 188 []
    "PixelInterlockUnorderedEXT" 5367 188 [] "SampleInterlockOrderedEXT" 5368 189 []
    "SampleInterlockUnorderedEXT" 5369 189 [] "ShadingRateInterlockOrderedEXT" 5370 190 []
    "ShadingRateInterlockUnorderedEXT" 5371 190 [] "Shader64BitIndexingEXT" 5427 191 []
    "SharedLocalMemorySizeINTEL" 5618 122 [(Literal)] "RoundingModeRTPINTEL" 5620 192 [(Literal)]
    "RoundingModeRTNINTEL" 5621 192 [(Literal)] "FloatingPointModeALTINTEL" 5622 192 [(Literal)]
    "FloatingPointModeIEEEINTEL" 5623 192 [(Literal)] "MaxWorkgroupSizeINTEL" 5893 193 [(Literal) (Literal) (Literal)]
    "MaxWorkDimINTEL" 5894 193 [(Literal)] "NoGlobalOffsetINTEL" 5895 193 []
    "NumSIMDWorkitemsINTEL" 5896 194 [(Literal)] "SchedulerTargetFmaxMhzINTEL" 5903 195 [(Literal)]
    "MaximallyReconvergesKHR" 6023 196 [] "FPFastMathDefault" 6028 155 [(Id) (Id)]
    "OpacityMicromapIdKHR" 6031 199 [(Id)] "StreamingInterfaceINTEL" 6154 195 [(Literal)]
    "RegisterMapInterfaceINTEL" 6160 197 [(Literal)] "NamedBarrierCountINTEL" 6417 122 [(Literal)]
    "MaximumRegistersINTEL" 6461 198 [(Literal)] "MaximumRegistersIdINTEL" 6462 198 [(Id)]
    "NamedMaximumRegistersINTEL" 6463 198 [(Enum(NamedMaximumNumberOfRegisters))]
], aliases: &[
    ("OutputLinesNV", 5269), ("OutputPrimitivesNV", 5270), ("DerivativeGroupQuadsNV", 5289),
    ("DerivativeGroupLinearNV", 5290), ("OutputTrianglesNV", 5298),
] },
EnumTable { name: "StorageClass", is_mask: false, enumerants: enumerant_rows![
    "UniformConstant" 0 0 [] "Input" 1 0 [] "Uniform" 2 2 [] "Output" 3 2 [] "Workgroup" 4 0 [] "CrossWorkgroup" 5 0 []
    "Private" 6 200 [] "Function" 7 0 [] "Generic" 8 201 [] "PushConstant" 9 2 [] "AtomicCounter" 10 158 []
    "Image" 11 0 [] "StorageBuffer" 12 202 [] "TileImageEXT" 4172 36 [] "TileAttachmentQCOM" 4491 181 []
    "NodePayloadAMDX" 5068 62 [] "CallableDataKHR" 5328 81 [] "IncomingCallableDataKHR" 5329 81 []
    "RayPayloadKHR" 5338 81 [] "HitAttributeKHR" 5339 81 [] "IncomingRayPayloadKHR" 5342 81 []
    "ShaderRecordBufferKHR" 5343 81 [] "PhysicalStorageBuffer" 5349 166 [] "HitObjectAttributeNV" 5385 69 []
    "TaskPayloadWorkgroupEXT" 5402 203 [] "HitObjectAttributeEXT" 5411 79 [] "CodeSectionINTEL" 5605 105 []
    "DeviceOnlyALTERA" 5936 118 [] "HostOnlyALTERA" 5937 118 []
], aliases: &[
    ("CallableDataNV", 5328), ("IncomingCallableDataNV", 5329), ("RayPayloadNV", 5338), ("HitAttributeNV", 5339),
    ("IncomingRayPayloadNV", 5342), ("ShaderRecordBufferNV", 5343), ("PhysicalStorageBufferEXT", 5349),
    ("DeviceOnlyINTEL", 5936), ("HostOnlyINTEL", 5937),
] },
EnumTable { name: "Dim", is_mask: false, enumerants: enumerant_rows![
    "1D" 0 204 [] "2D" 1 0 [] "3D" 2 0 [] "Cube" 3 2 [] "Rect" 4 205 [] "Buffer" 5 206 [] "SubpassData" 6 207 []
    "TileImageDataEXT" 4173 36 []
], aliases: &[] },
EnumTable { name: "SamplerAddressingMode", is_mask: false, enumerants: enumerant_rows![
    "None" 0 0 [] "ClampToEdge" 1 0 [] "Clamp" 2 0 [] "Repeat" 3 0 [] "RepeatMirrored" 4 0 []
], aliases: &[] },
EnumTable { name: "SamplerFilterMode", is_mask: false, enumerants: enumerant_rows![
    "Nearest" 0 0 [] "Linear" 1 0 []
], aliases: &[] },
EnumTable { name: "ImageFormat", is_mask: false, enumerants: enumerant_rows![
    "Unknown" 0 0 [] "Rgba32f" 1 2 [] "Rgba16f" 2 2 [] "R32f" 3 2 [] "Rgba8" 4 2 [] "Rgba8Snorm" 5 2 [] "Rg32f" 6 208 []
    "Rg16f" 7 208 [] "R11fG11fB10f" 8 208 [] "R16f" 9 208 [] "Rgba16" 10 208 [] "Rgb10A2" 11 208 [] "Rg16" 12 208 []
    "Rg8" 13 208 [] "R16" 14 208 [] "R8" 15 208 [] "Rgba16Snorm" 16 208 [] "Rg16Snorm" 17 208 [] "Rg8Snorm" 18 208 []
    "R16Snorm" 19 208 [] "R8Snorm" 20 208 [] "Rgba32i" 21 2 [] "Rgba16i" 22 2 [] "Rgba8i" 23 2 [] "R32i" 24 2 []
    "Rg32i" 25 208 [] "Rg16i" 26 208 [] "Rg8i" 27 208 [] "R16i" 28 208 [] "R8i" 29 208 [] "Rgba32ui" 30 2 []
    "Rgba16ui" 31 2 [] "Rgba8ui" 32 2 [] "R32ui" 33 2 [] "Rgb10a2ui" 34 208 [] "Rg32ui" 35 208 [] "Rg16ui" 36 208 []
    "Rg8ui" 37 208 [] "R16ui" 38 208 [] "R8ui" 39 208 [] "R64ui" 40 209 [] "R64i" 41 209 []
], aliases: &[] },
EnumTable { name: "ImageChannelOrder", is_mask: false, enumerants: enumerant_rows![
    "R" 0 0 [] "A" 1 0 [] "RG" 2 0 [] "RA" 3 0 [] "RGB" 4 0 [] "RGBA" 5 0 [] "BGRA" 6 0 [] "ARGB" 7 0 []
    "Intensity" 8 0 [] "Luminance" 9 0 [] "Rx" 10 0 [] "RGx" 11 0 [] "RGBx" 12 0 [] "Depth" 13 0 []
    "DepthStencil" 14 0 [] "sRGB" 15 0 [] "sRGBx" 16 0 [] "sRGBA" 17 0 [] "sBGRA" 18 0 [] "ABGR" 19 0 []
], aliases: &[] },
EnumTable { name: "ImageChannelDataType", is_mask: false, enumerants: enumerant_rows![
    "SnormInt8" 0 0 [] "SnormInt16" 1 0 [] "UnormInt8" 2 0 [] "UnormInt16" 3 0 [] "UnormShort565" 4 0 []
    "UnormShort555" 5 0 [] "UnormInt101010" 6 0 [] "SignedInt8" 7 0 [] "SignedInt16" 8 0 [] "SignedInt32" 9 0 []
    "UnsignedInt8" 10 0 [] "UnsignedInt16" 11 0 [] "UnsignedInt32" 12 0 [] "HalfFloat" 13 0 [] "Float" 14 0 []
    "UnormInt24" 15 0 [] "UnormInt101010_2" 16 0 [] "UnormInt10X6EXT" 17 0 [] "UnsignedIntRaw10EXT" 19 0 []
    "UnsignedIntRaw12EXT" 20 0 [] "UnormInt2_101010EXT" 21 0 [] "UnsignedInt10X6EXT" 22 0 []
    "UnsignedInt12X4EXT" 23 0 [] "UnsignedInt14X2EXT" 24 0 [] "UnormInt12X4EXT" 25 0 [] "UnormInt14X2EXT" 26 0 []
], aliases: &[] },
EnumTable { name: "FPRoundingMode", is_mask: false, enumerants: enumerant_rows![
    "RTE" 0 0 [] "RTZ" 1 0 [] "RTP" 2 0 [] "RTN" 3 0 []
], aliases: &[] },
EnumTable { name: "FPDenormMode", is_mask: false, enumerants: enumerant_rows![
    "Preserve" 0 210 [] "FlushToZero" 1 210 []
], aliases: &[] },
EnumTable { name: "QuantizationModes", is_mask: false, enumerants: enumerant_rows![
    "TRN" 0 117 [] "TRN_ZERO" 1 117 [] "RND" 2 117 [] "RND_ZERO" 3 117 [] "RND_INF" 4 117 [] "RND_MIN_INF" 5 117 []
    "RND_CONV" 6 117 [] "RND_CONV_ODD" 7 117 []
], aliases: &[] },
EnumTable { name: "FPOperationMode", is_mask: false, enumerants: enumerant_rows![
    "IEEE" 0 210 [] "ALT" 1 210 []
], aliases: &[] },
EnumTable { name: "OverflowModes", is_mask: false, enumerants: enumerant_rows![
    "WRAP" 0 117 [] "SAT" 1 117 [] "SAT_ZERO" 2 117 [] "SAT_SYM" 3 117 []
], aliases: &[] },
EnumTable { name: "LinkageType", is_mask: false, enumerants: enumerant_rows![
    "Export" 0 211 [] "Import" 1 211 [] "LinkOnceODR" 2 212 []
], aliases: &[] },
EnumTable { name: "AccessQualifier", is_mask: false, enumerants: enumerant_rows![
    "ReadOnly" 0 3 [] "WriteOnly" 1 3 [] "ReadWrite" 2 3 []
], aliases: &[] },
EnumTable { name: "HostAccessQualifier", is_mask: false, enumerants: enumerant_rows![
    "NoneINTEL" 0 213 [] "ReadINTEL" 1 213 [] "WriteINTEL" 2 213 [] "ReadWriteINTEL" 3 213 []
], aliases: &[] },
EnumTable { name: "FunctionParameterAttribute", is_mask: false, enumerants: enumerant_rows![
    "Zext" 0 3 [] "Sext" 1 3 [] "ByVal" 2 3 [] "Sret" 3 3 [] "NoAlias" 4 3 [] "NoCapture" 5 3 [] "NoWrite" 6 3 []
    "NoReadWrite" 7 3 [] "RuntimeAlignedALTERA" 5940 214 []
], aliases: &[
    ("RuntimeAlignedINTEL", 5940),
] },
EnumTable { name: "Decoration", is_mask: false, enumerants: enumerant_rows![
    "RelaxedPrecision" 0 2 [] "SpecId" 1 215 [(Literal)] "Block" 2 2 [] "BufferBlock" 3 2 [] "RowMajor" 4 1 []
    "ColMajor" 5 1 [] "ArrayStride" 6 2 [(Literal)] "MatrixStride" 7 1 [(Literal)] "GLSLShared" 8 2 []
    "GLSLPacked" 9 2 [] "CPacked" 10 3 [] "BuiltIn" 11 0 [(Enum(BuiltIn))] "NoPerspective" 13 2 [] "Flat" 14 2 []
    "Patch" 15 163 [] "Centroid" 16 2 [] "Sample" 17 216 [] "Invariant" 18 2 [] "Restrict" 19 0 [] "Aliased" 20 0 []
    "Volatile" 21 0 [] "Constant" 22 3 [] "Coherent" 23 0 [] "NonWritable" 24 0 [] "NonReadable" 25 0 []
    "Uniform" 26 217 [] "UniformId" 27 218 [(Scope)] "SaturatedConversion" 28 3 [] "Stream" 29 16 [(Literal)]
    "Location" 30 2 [(Literal)] "Component" 31 2 [(Literal)] "Index" 32 2 [(Literal)] "Binding" 33 2 [(Literal)]
    "DescriptorSet" 34 2 [(Literal)] "Offset" 35 2 [(Literal)] "XfbBuffer" 36 167 [(Literal)]
    "XfbStride" 37 167 [(Literal)] "FuncParamAttr" 38 3 [(Enum(FunctionParameterAttribute))]
    "FPRoundingMode" 39 0 [(Enum(FPRoundingMode))] "FPFastMathMode" 40 219 [(Enum(FPFastMathMode))]
    "LinkageAttributes" 41 211 [(String) (Enum(LinkageType))] "NoContraction" 42 2 []
    "InputAttachmentIndex" 43 207 [(Literal)] "Alignment" 44 3 [(Literal)] "MaxByteOffset" 45 20 [(Literal)]
    "AlignmentId" 46 173 [(Id)] "MaxByteOffsetId" 47 220 [(Id)]
    "SaturatedToLargestFloat8NormalConversionEXT" 4216 221 [] "NoSignedWrap" 4469 222 [] "NoUnsignedWrap" 4470 222 []
    "WeightTextureQCOM" 4487 223 [] "BlockMatchTextureQCOM" 4488 223 [] "BlockMatchSamplerQCOM" 4499 224 []
    "ExplicitInterpAMD" 4999 225 [] "NodeSharesPayloadLimitsWithAMDX" 5019 62 [(Id)]
    "NodeMaxPayloadsAMDX" 5020 62 [(Id)] "TrackFinishWritingAMDX" 5078 62 [] "PayloadNodeNameAMDX" 5091 62 [(Id)]
    "PayloadNodeBaseIndexAMDX" 5098 62 [(Id)] "PayloadNodeSparseArrayAMDX" 5099 62 []
    "PayloadNodeArraySizeAMDX" 5100 62 [(Id)] "PayloadDispatchIndirectAMDX" 5105 62 [] "ArrayStrideIdEXT" 5124 64 [(Id)]
    "OffsetIdEXT" 5125 64 [(Id)] "UTFEncodedKHR" 5145 66 [] "OverrideCoverageNV" 5248 226 [] "PassthroughNV" 5250 227 []
    "ViewportRelativeNV" 5252 228 [] "SecondaryViewportRelativeNV" 5256 229 [(Literal)] "PerPrimitiveEXT" 5271 185 []
    "PerViewNV" 5272 77 [] "PerTaskNV" 5273 77 [] "PerVertexKHR" 5285 230 [] "NonUniform" 5300 231 []
    "RestrictPointer" 5355 166 [] "AliasedPointer" 5356 166 [] "MemberOffsetNV" 5358 232 [(Literal)]
    "HitObjectShaderRecordBufferNV" 5386 69 [] "HitObjectShaderRecordBufferEXT" 5389 79 [] "BankNV" 5397 232 [(Literal)]
    "BindlessSamplerNV" 5398 96 [] "BindlessImageNV" 5399 96 [] "BoundSamplerNV" 5400 96 [] "BoundImageNV" 5401 96 []
    "CooperativeMatrixTransposeEXT" 5440 251 [] "SIMTCallINTEL" 5599 122 [(Literal)]
    "ReferencedIndirectlyINTEL" 5602 233 [] "ClobberINTEL" 5607 106 [(String)] "SideEffectsINTEL" 5608 106 []
    "VectorComputeVariableINTEL" 5624 122 [] "FuncParamIOKindINTEL" 5625 122 [(Literal)]
    "VectorComputeFunctionINTEL" 5626 122 [] "StackCallINTEL" 5627 122 []
    "GlobalVariableOffsetINTEL" 5628 122 [(Literal)] "CounterBuffer" 5634 234 [(Id)] "UserSemantic" 5635 234 [(String)]
    "UserTypeGOOGLE" 5636 235 [(String)] "FunctionRoundingModeINTEL" 5822 210 [(Literal) (Enum(FPRoundingMode))]
    "FunctionDenormModeINTEL" 5823 210 [(Literal) (Enum(FPDenormMode))] "RegisterALTERA" 5825 236 []
    "MemoryALTERA" 5826 236 [(String)] "NumbanksALTERA" 5827 236 [(Literal)] "BankwidthALTERA" 5828 236 [(Literal)]
    "MaxPrivateCopiesALTERA" 5829 236 [(Literal)] "SinglepumpALTERA" 5830 236 [] "DoublepumpALTERA" 5831 236 []
    "MaxReplicatesALTERA" 5832 236 [(Literal)] "SimpleDualPortALTERA" 5833 236 []
    "MergeALTERA" 5834 236 [(String) (String)] "BankBitsALTERA" 5835 236 [(Literal *)]
    "ForcePow2DepthALTERA" 5836 236 [(Literal)] "StridesizeALTERA" 5883 236 [(Literal)]
    "WordsizeALTERA" 5884 236 [(Literal)] "TrueDualPortALTERA" 5885 236 [] "BurstCoalesceALTERA" 5899 237 []
    "CacheSizeALTERA" 5900 237 [(Literal)] "DontStaticallyCoalesceALTERA" 5901 237 []
    "PrefetchALTERA" 5902 237 [(Literal)] "StallEnableALTERA" 5905 238 [] "FuseLoopsInFunctionALTERA" 5907 239 []
    "MathOpDSPModeALTERA" 5909 240 [(Literal) (Literal)] "AliasScopeINTEL" 5914 241 [(Id)]
    "NoAliasINTEL" 5915 241 [(Id)] "InitiationIntervalALTERA" 5917 242 [(Literal)]
    "MaxConcurrencyALTERA" 5918 242 [(Literal)] "PipelineEnableALTERA" 5919 242 [(Literal)]
    "BufferLocationALTERA" 5921 243 [(Literal)] "IOPipeStorageALTERA" 5944 244 [(Literal)]
    "FunctionFloatingPointModeINTEL" 6080 210 [(Literal) (Enum(FPOperationMode))] "SingleElementVectorINTEL" 6085 122 []
    "VectorComputeCallableFunctionINTEL" 6087 122 [] "MediaBlockIOINTEL" 6140 122 [] "StallFreeALTERA" 6151 245 []
    "FPMaxErrorDecorationINTEL" 6170 246 [(Literal)] "LatencyControlLabelALTERA" 6172 247 [(Literal)]
    "LatencyControlConstraintALTERA" 6173 247 [(Literal) (Literal) (Literal)] "ConduitKernelArgumentALTERA" 6175 248 []
    "RegisterMapKernelArgumentALTERA" 6176 248 [] "MMHostInterfaceAddressWidthALTERA" 6177 248 [(Literal)]
    "MMHostInterfaceDataWidthALTERA" 6178 248 [(Literal)] "MMHostInterfaceLatencyALTERA" 6179 248 [(Literal)]
    "MMHostInterfaceReadWriteModeALTERA" 6180 248 [(Enum(AccessQualifier))]
    "MMHostInterfaceMaxBurstALTERA" 6181 248 [(Literal)] "MMHostInterfaceWaitRequestALTERA" 6182 248 [(Literal)]
    "StableKernelArgumentALTERA" 6183 248 [] "HostAccessINTEL" 6188 213 [(Enum(HostAccessQualifier)) (String)]
    "InitModeALTERA" 6190 249 [(Enum(InitializationModeQualifier))] "ImplementInRegisterMapALTERA" 6191 249 [(Literal)]
    "ConditionalINTEL" 6247 135 [(Id)] "CacheControlLoadINTEL" 6442 250 [(Literal) (Enum(LoadCacheControl))]
    "CacheControlStoreINTEL" 6443 250 [(Literal) (Enum(StoreCacheControl))]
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
    "Position" 0 2 [] "PointSize" 1 2 [] "ClipDistance" 3 252 [] "CullDistance" 4 253 [] "VertexId" 5 2 []
    "InstanceId" 6 2 [] "PrimitiveId" 7 254 [] "InvocationId" 8 168 [] "Layer" 9 255 [] "ViewportIndex" 10 256 []
    "TessLevelOuter" 11 163 [] "TessLevelInner" 12 163 [] "TessCoord" 13 163 [] "PatchVertices" 14 163 []
    "FragCoord" 15 2 [] "PointCoord" 16 2 [] "FrontFacing" 17 2 [] "SampleId" 18 216 [] "SamplePosition" 19 216 []
    "SampleMask" 20 2 [] "FragDepth" 22 2 [] "HelperInvocation" 23 2 [] "NumWorkgroups" 24 0 [] "WorkgroupSize" 25 0 []
    "WorkgroupId" 26 0 [] "LocalInvocationId" 27 0 [] "GlobalInvocationId" 28 0 [] "LocalInvocationIndex" 29 0 []
    "WorkDim" 30 3 [] "GlobalSize" 31 3 [] "EnqueuedWorkgroupSize" 32 3 [] "GlobalOffset" 33 3 []
    "GlobalLinearId" 34 3 [] "SubgroupSize" 36 257 [] "SubgroupMaxSize" 37 3 [] "NumSubgroups" 38 258 []
    "NumEnqueuedSubgroups" 39 3 [] "SubgroupId" 40 258 [] "SubgroupLocalInvocationId" 41 257 [] "VertexIndex" 42 2 []
    "InstanceIndex" 43 2 [] "CoreIDARM" 4160 259 [] "CoreCountARM" 4161 259 [] "CoreMaxIDARM" 4162 259 []
    "WarpIDARM" 4163 259 [] "WarpMaxIDARM" 4164 259 [] "SubgroupEqMask" 4416 260 [] "SubgroupGeMask" 4417 260 []
    "SubgroupGtMask" 4418 260 [] "SubgroupLeMask" 4419 260 [] "SubgroupLtMask" 4420 260 [] "BaseVertex" 4424 261 []
    "BaseInstance" 4425 261 [] "DrawIndex" 4426 262 [] "PrimitiveShadingRateKHR" 4432 263 [] "DeviceIndex" 4438 264 []
    "ViewIndex" 4440 265 [] "ShadingRateKHR" 4444 263 [] "TileOffsetQCOM" 4492 181 [] "TileDimensionQCOM" 4493 181 []
    "TileApronSizeQCOM" 4494 181 [] "BaryCoordNoPerspAMD" 4992 225 [] "BaryCoordNoPerspCentroidAMD" 4993 225 []
    "BaryCoordNoPerspSampleAMD" 4994 225 [] "BaryCoordSmoothAMD" 4995 225 [] "BaryCoordSmoothCentroidAMD" 4996 225 []
    "BaryCoordSmoothSampleAMD" 4997 225 [] "BaryCoordPullModelAMD" 4998 225 [] "FragStencilRefEXT" 5014 183 []
    "RemainingRecursionLevelsAMDX" 5021 62 [] "ShaderIndexAMDX" 5073 62 [] "SamplerHeapEXT" 5122 64 []
    "ResourceHeapEXT" 5123 64 [] "ViewportMaskNV" 5253 266 [] "SecondaryPositionNV" 5257 229 []
    "SecondaryViewportMaskNV" 5258 229 [] "PositionPerViewNV" 5261 267 [] "ViewportMaskPerViewNV" 5262 267 []
    "FullyCoveredEXT" 5264 268 [] "TaskCountNV" 5274 77 [] "PrimitiveCountNV" 5275 77 [] "PrimitiveIndicesNV" 5276 77 []
    "ClipDistancePerViewNV" 5277 77 [] "CullDistancePerViewNV" 5278 77 [] "LayerPerViewNV" 5279 77 []
    "MeshViewCountNV" 5280 77 [] "MeshViewIndicesNV" 5281 77 [] "BaryCoordKHR" 5286 230 []
    "BaryCoordNoPerspKHR" 5287 230 [] "FragSizeEXT" 5292 269 [] "FragInvocationCountEXT" 5293 269 []
    "PrimitivePointIndicesEXT" 5294 270 [] "PrimitiveLineIndicesEXT" 5295 270 []
    "PrimitiveTriangleIndicesEXT" 5296 270 [] "CullPrimitiveEXT" 5299 270 [] "LaunchIdKHR" 5319 81 []
    "LaunchSizeKHR" 5320 81 [] "WorldRayOriginKHR" 5321 81 [] "WorldRayDirectionKHR" 5322 81 []
    "ObjectRayOriginKHR" 5323 81 [] "ObjectRayDirectionKHR" 5324 81 [] "RayTminKHR" 5325 81 [] "RayTmaxKHR" 5326 81 []
    "InstanceCustomIndexKHR" 5327 81 [] "ObjectToWorldKHR" 5330 81 [] "WorldToObjectKHR" 5331 81 [] "HitTNV" 5332 82 []
    "HitKindKHR" 5333 81 [] "CurrentRayTimeNV" 5334 83 [] "HitTriangleVertexPositionsKHR" 5335 271 []
    "HitMicroTriangleVertexPositionsNV" 5337 272 [] "HitMicroTriangleVertexBarycentricsNV" 5344 272 []
    "IncomingRayFlagsKHR" 5351 81 [] "RayGeometryIndexKHR" 5352 48 [] "HitIsSphereNV" 5359 273 []
    "HitIsLSSNV" 5360 274 [] "HitSpherePositionNV" 5361 273 [] "WarpsPerSMNV" 5374 275 [] "SMCountNV" 5375 275 []
    "WarpIDNV" 5376 275 [] "SMIDNV" 5377 275 [] "HitLSSPositionsNV" 5396 274 []
    "HitKindFrontFacingMicroTriangleNV" 5405 272 [] "HitKindBackFacingMicroTriangleNV" 5406 272 []
    "HitSphereRadiusNV" 5420 273 [] "HitLSSRadiiNV" 5421 274 [] "ClusterIDNV" 5436 276 [] "CullMaskKHR" 6021 277 []
], aliases: &[
    ("SubgroupEqMaskKHR", 4416), ("SubgroupGeMaskKHR", 4417), ("SubgroupGtMaskKHR", 4418), ("SubgroupLeMaskKHR", 4419),
    ("SubgroupLtMaskKHR", 4420), ("BaryCoordNV", 5286), ("BaryCoordNoPerspNV", 5287), ("FragmentSizeNV", 5292),
    ("InvocationsPerPixelNV", 5293), ("LaunchIdNV", 5319), ("LaunchSizeNV", 5320), ("WorldRayOriginNV", 5321),
    ("WorldRayDirectionNV", 5322), ("ObjectRayOriginNV", 5323), ("ObjectRayDirectionNV", 5324), ("RayTminNV", 5325),
    ("RayTmaxNV", 5326), ("InstanceCustomIndexNV", 5327), ("ObjectToWorldNV", 5330), ("WorldToObjectNV", 5331),
    ("HitKindNV", 5333), ("IncomingRayFlagsNV", 5351),
] },
EnumTable { name: "Scope", is_mask: false, enumerants: enumerant_rows![
    "CrossDevice" 0 0 [] "Device" 1 0 [] "Workgroup" 2 0 [] "Subgroup" 3 0 [] "Invocation" 4 0 [] "QueueFamily" 5 278 []
    "ShaderCallKHR" 6 279 []
], aliases: &[
    ("QueueFamilyKHR", 5),
] },
EnumTable { name: "GroupOperation", is_mask: false, enumerants: enumerant_rows![
    "Reduce" 0 280 [] "InclusiveScan" 1 280 [] "ExclusiveScan" 2 280 [] "ClusteredReduce" 3 281 []
    "PartitionedReduceEXT" 6 76 [] "PartitionedInclusiveScanEXT" 7 76 [] "PartitionedExclusiveScanEXT" 8 76 []
], aliases: &[
    ("PartitionedReduceNV", 6), ("PartitionedInclusiveScanNV", 7), ("PartitionedExclusiveScanNV", 8),
] },
EnumTable { name: "KernelEnqueueFlags", is_mask: false, enumerants: enumerant_rows![
    "NoWait" 0 3 [] "WaitKernel" 1 3 [] "WaitWorkGroup" 2 3 []
], aliases: &[] },
EnumTable { name: "Capability", is_mask: false, enumerants: enumerant_rows![
    "Matrix" 0 0 [] "Shader" 1 1 [] "Geometry" 2 2 [] "Tessellation" 3 2 [] "Addresses" 4 0 [] "Linkage" 5 0 []
    "Kernel" 6 0 [] "Vector16" 7 3 [] "Float16Buffer" 8 3 [] "Float16" 9 0 [] "Float64" 10 0 [] "Int64" 11 0 []
    "Int64Atomics" 12 282 [] "ImageBasic" 13 3 [] "ImageReadWrite" 14 283 [] "ImageMipmap" 15 283 [] "Pipes" 17 3 []
    "Groups" 18 284 [] "DeviceEnqueue" 19 3 [] "LiteralSampler" 20 3 [] "AtomicStorage" 21 2 [] "Int16" 22 0 []
    "TessellationPointSize" 23 163 [] "GeometryPointSize" 24 15 [] "ImageGatherExtended" 25 2 []
    "StorageImageMultisample" 27 2 [] "UniformBufferArrayDynamicIndexing" 28 2 []
    "SampledImageArrayDynamicIndexing" 29 2 [] "StorageBufferArrayDynamicIndexing" 30 2 []
    "StorageImageArrayDynamicIndexing" 31 2 [] "ClipDistance" 32 2 [] "CullDistance" 33 2 [] "ImageCubeArray" 34 285 []
    "SampleRateShading" 35 2 [] "ImageRect" 36 205 [] "SampledRect" 37 2 [] "GenericPointer" 38 10 [] "Int8" 39 0 []
    "InputAttachment" 40 2 [] "SparseResidency" 41 2 [] "MinLod" 42 2 [] "Sampled1D" 43 0 [] "Image1D" 44 204 []
    "SampledCubeArray" 45 2 [] "SampledBuffer" 46 0 [] "ImageBuffer" 47 206 [] "ImageMSArray" 48 2 []
    "StorageImageExtendedFormats" 49 2 [] "ImageQuery" 50 2 [] "DerivativeControl" 51 2 []
    "InterpolationFunction" 52 2 [] "TransformFeedback" 53 2 [] "GeometryStreams" 54 15 []
    "StorageImageReadWithoutFormat" 55 2 [] "StorageImageWriteWithoutFormat" 56 2 [] "MultiViewport" 57 15 []
    "SubgroupDispatch" 58 286 [] "NamedBarrier" 59 171 [] "PipeStorage" 60 287 [] "GroupNonUniform" 61 288 []
    "GroupNonUniformVote" 62 27 [] "GroupNonUniformArithmetic" 63 27 [] "GroupNonUniformBallot" 64 27 []
    "GroupNonUniformShuffle" 65 27 [] "GroupNonUniformShuffleRelative" 66 27 [] "GroupNonUniformClustered" 67 27 []
    "GroupNonUniformQuad" 68 27 [] "ShaderLayer" 69 289 [] "ShaderViewportIndex" 70 289 [] "UniformDecoration" 71 153 []
    "CoreBuiltinsARM" 4165 290 [] "TileImageColorReadAccessEXT" 4166 291 [] "TileImageDepthReadAccessEXT" 4167 291 []
    "TileImageStencilReadAccessEXT" 4168 291 [] "TensorsARM" 4174 292 []
    "StorageTensorArrayDynamicIndexingARM" 4175 292 [] "StorageTensorArrayNonUniformIndexingARM" 4176 292 []
    "GraphARM" 4191 293 [] "CooperativeMatrixLayoutsARM" 4201 294 [] "Float8EXT" 4212 295 []
    "Float8CooperativeMatrixEXT" 4213 296 [] "Float6EXT" 4228 458 [] "Float4EXT" 4229 458 []
    "Float8UnsignedE8M0EXT" 4230 458 [] "MXInt8EXT" 4231 458 [] "BitcastExtractEXT" 4232 458 []
    "FragmentShadingRateKHR" 4422 297 [] "SubgroupBallotKHR" 4423 298 [] "DrawParameters" 4427 299 []
    "WorkgroupMemoryExplicitLayoutKHR" 4428 300 [] "WorkgroupMemoryExplicitLayout8BitAccessKHR" 4429 301 []
    "WorkgroupMemoryExplicitLayout16BitAccessKHR" 4430 301 [] "SubgroupVoteKHR" 4431 302 []
    "StorageBuffer16BitAccess" 4433 303 [] "UniformAndStorageBuffer16BitAccess" 4434 304 []
    "StoragePushConstant16" 4435 303 [] "StorageInputOutput16" 4436 303 [] "DeviceGroup" 4437 305 []
    "MultiView" 4439 306 [] "VariablePointersStorageBuffer" 4441 307 [] "VariablePointers" 4442 308 []
    "AtomicStorageOps" 4445 309 [] "SampleMaskPostDepthCoverage" 4447 310 [] "StorageBuffer8BitAccess" 4448 311 []
    "UniformAndStorageBuffer8BitAccess" 4449 312 [] "StoragePushConstant8" 4450 311 [] "DenormPreserve" 4464 313 []
    "DenormFlushToZero" 4465 313 [] "SignedZeroInfNanPreserve" 4466 313 [] "RoundingModeRTE" 4467 313 []
    "RoundingModeRTZ" 4468 313 [] "RayQueryProvisionalKHR" 4471 314 [] "RayQueryKHR" 4472 314 []
    "UntypedPointersKHR" 4473 315 [] "RayTraversalPrimitiveCullingKHR" 4478 316 [] "RayTracingKHR" 4479 317 []
    "TextureSampleWeightedQCOM" 4484 223 [] "TextureBoxFilterQCOM" 4485 223 [] "TextureBlockMatchQCOM" 4486 223 []
    "TileShadingQCOM" 4495 318 [] "CooperativeMatrixConversionQCOM" 4496 319 [] "TextureBlockMatch2QCOM" 4498 224 []
    "MultipleWaitQueuesQCOM" 4539 459 [] "ImageGatherLinearQCOM" 4543 460 [] "ImageGatherExtendedModesQCOM" 4544 460 []
    "Float16ImageAMD" 5008 320 [] "ImageGatherBiasLodAMD" 5009 321 [] "FragmentMaskAMD" 5010 322 []
    "StencilExportEXT" 5013 323 [] "ImageReadWriteLodAMD" 5015 324 [] "Int64ImageEXT" 5016 325 []
    "ShaderClockKHR" 5055 326 [] "ShaderEnqueueAMDX" 5067 327 [] "QuadControlKHR" 5087 328 []
    "Int4TypeINTEL" 5112 329 [] "Int4CooperativeMatrixINTEL" 5114 330 [] "BFloat16TypeKHR" 5116 331 []
    "BFloat16DotProductKHR" 5117 332 [] "BFloat16CooperativeMatrixKHR" 5118 333 [] "AbortKHR" 5120 334 []
    "DescriptorHeapEXT" 5128 335 [] "ConstantDataKHR" 5146 336 [] "PoisonFreezeKHR" 5156 337 []
    "SampleMaskOverrideCoverageNV" 5249 338 [] "GeometryShaderPassthroughNV" 5251 339 []
    "ShaderViewportIndexLayerEXT" 5254 340 [] "ShaderViewportMaskNV" 5255 341 [] "ShaderStereoViewNV" 5259 342 []
    "PerViewAttributesNV" 5260 343 [] "FragmentFullyCoveredEXT" 5265 344 [] "MeshShadingNV" 5266 345 []
    "ImageFootprintNV" 5282 346 [] "MeshShadingEXT" 5283 347 [] "FragmentBarycentricKHR" 5284 348 []
    "ComputeDerivativeGroupQuadsKHR" 5288 349 [] "FragmentDensityEXT" 5291 350 []
    "GroupNonUniformPartitionedEXT" 5297 351 [] "ShaderNonUniform" 5301 352 [] "RuntimeDescriptorArray" 5302 352 []
    "InputAttachmentArrayDynamicIndexing" 5303 353 [] "UniformTexelBufferArrayDynamicIndexing" 5304 354 []
    "StorageTexelBufferArrayDynamicIndexing" 5305 355 [] "UniformBufferArrayNonUniformIndexing" 5306 231 []
    "SampledImageArrayNonUniformIndexing" 5307 231 [] "StorageBufferArrayNonUniformIndexing" 5308 231 []
    "StorageImageArrayNonUniformIndexing" 5309 231 [] "InputAttachmentArrayNonUniformIndexing" 5310 356 []
    "UniformTexelBufferArrayNonUniformIndexing" 5311 357 [] "StorageTexelBufferArrayNonUniformIndexing" 5312 358 []
    "RayTracingPositionFetchKHR" 5336 359 [] "RayTracingNV" 5340 360 [] "RayTracingMotionBlurNV" 5341 361 []
    "VulkanMemoryModel" 5345 362 [] "VulkanMemoryModelDeviceScope" 5346 362 []
    "PhysicalStorageBufferAddresses" 5347 363 [] "ComputeDerivativeGroupLinearKHR" 5350 349 []
    "RayTracingProvisionalKHR" 5353 317 [] "CooperativeMatrixNV" 5357 364 []
    "FragmentShaderSampleInterlockEXT" 5363 365 [] "FragmentShaderShadingRateInterlockEXT" 5372 365 []
    "ShaderSMBuiltinsNV" 5373 366 [] "FragmentShaderPixelInterlockEXT" 5378 365 []
    "DemoteToHelperInvocation" 5379 367 [] "DisplacementMicromapNV" 5380 368 []
    "RayTracingOpacityMicromapEXT" 5381 369 [] "ShaderInvocationReorderNV" 5383 370 []
    "ShaderInvocationReorderEXT" 5388 371 [] "BindlessTextureNV" 5390 372 [] "RayQueryPositionFetchKHR" 5391 359 []
    "CooperativeVectorNV" 5394 373 [] "AtomicFloat16VectorNV" 5404 374 [] "RayTracingDisplacementMicromapNV" 5409 375 []
    "RawAccessChainsNV" 5414 376 [] "RayTracingSpheresGeometryNV" 5418 377 []
    "RayTracingLinearSweptSpheresGeometryNV" 5419 377 [] "PushConstantBanksNV" 5423 378 [] "LongVectorEXT" 5425 379 []
    "Shader64BitIndexingEXT" 5426 380 [] "CooperativeMatrixConversionsEXT" 5429 461 []
    "CooperativeMatrixReductionsNV" 5430 381 [] "CooperativeMatrixConversionsNV" 5431 382 []
    "CooperativeMatrixPerElementOperationsNV" 5432 381 [] "CooperativeMatrixTensorAddressingNV" 5433 382 []
    "CooperativeMatrixBlockLoadsNV" 5434 382 [] "CooperativeVectorTrainingNV" 5435 373 []
    "RayTracingClusterAccelerationStructureNV" 5437 383 [] "CooperativeMatrixGetCoordinateEXT" 5438 461 []
    "TensorAddressingNV" 5439 384 [] "CooperativeMatrixDecodeVectorNV" 5447 462 [] "SubgroupShuffleINTEL" 5568 385 []
    "SubgroupBufferBlockIOINTEL" 5569 385 [] "SubgroupImageBlockIOINTEL" 5570 385 []
    "SubgroupImageMediaBlockIOINTEL" 5579 386 [] "RoundToInfinityINTEL" 5582 387 [] "FloatingPointModeINTEL" 5583 387 []
    "IntegerFunctions2INTEL" 5584 388 [] "FunctionPointersINTEL" 5603 389 [] "IndirectReferencesINTEL" 5604 389 []
    "AsmINTEL" 5606 390 [] "AtomicFloat32MinMaxEXT" 5612 391 [] "AtomicFloat64MinMaxEXT" 5613 391 []
    "AtomicFloat16MinMaxEXT" 5616 391 [] "VectorComputeINTEL" 5617 392 [] "VectorAnyINTEL" 5619 393 []
    "ExpectAssumeKHR" 5629 394 [] "SubgroupAvcMotionEstimationINTEL" 5696 395 []
    "SubgroupAvcMotionEstimationIntraINTEL" 5697 395 [] "SubgroupAvcMotionEstimationChromaINTEL" 5698 395 []
    "VariableLengthArrayINTEL" 5817 396 [] "FunctionFloatControlINTEL" 5821 387 []
    "FPGAMemoryAttributesALTERA" 5824 397 [] "FPFastMathModeINTEL" 5837 398 []
    "ArbitraryPrecisionIntegersALTERA" 5844 399 [] "ArbitraryPrecisionFloatingPointALTERA" 5845 400 []
    "UnstructuredLoopControlsINTEL" 5886 401 [] "FPGALoopControlsALTERA" 5888 402 [] "KernelAttributesINTEL" 5892 403 []
    "FPGAKernelAttributesINTEL" 5897 403 [] "FPGAMemoryAccessesALTERA" 5898 404 []
    "FPGAClusterAttributesALTERA" 5904 405 [] "LoopFuseALTERA" 5906 406 [] "FPGADSPControlALTERA" 5908 407 []
    "MemoryAccessAliasingINTEL" 5910 408 [] "FPGAInvocationPipeliningAttributesALTERA" 5916 409 []
    "FPGABufferLocationALTERA" 5920 410 [] "ArbitraryPrecisionFixedPointALTERA" 5922 411 []
    "USMStorageClassesALTERA" 5935 412 [] "RuntimeAlignedAttributeALTERA" 5939 413 [] "IOPipesALTERA" 5943 414 []
    "BlockingPipesALTERA" 5945 415 [] "FPGARegALTERA" 5948 416 [] "DotProductInputAll" 6016 417 []
    "DotProductInput4x8Bit" 6017 418 [] "DotProductInput4x8BitPacked" 6018 417 [] "DotProduct" 6019 417 []
    "RayCullMaskKHR" 6020 419 [] "CooperativeMatrixKHR" 6022 420 [] "ReplicatedCompositesEXT" 6024 421 []
    "BitInstructions" 6025 422 [] "GroupNonUniformRotateKHR" 6026 423 [] "FloatControls2" 6029 424 []
    "FMAKHR" 6030 425 [] "RayTracingOpacityMicromapExecutionModeKHR" 6032 463 [] "AtomicFloat32AddEXT" 6033 426 []
    "AtomicFloat64AddEXT" 6034 426 [] "LongCompositesINTEL" 6089 427 [] "OptNoneEXT" 6094 428 []
    "AtomicFloat16AddEXT" 6095 429 [] "DebugInfoModuleINTEL" 6114 430 [] "BFloat16ConversionINTEL" 6115 431 []
    "SplitBarrierINTEL" 6141 432 [] "ArithmeticFenceEXT" 6144 433 [] "FPGAClusterAttributesV2ALTERA" 6150 434 []
    "FPGAKernelAttributesv2INTEL" 6161 194 [] "TaskSequenceALTERA" 6162 435 [] "FPMaxErrorINTEL" 6169 436 []
    "FPGALatencyControlALTERA" 6171 437 [] "FPGAArgumentInterfacesALTERA" 6174 438 []
    "GlobalVariableHostAccessINTEL" 6187 439 [] "GlobalVariableFPGADecorationsALTERA" 6189 440 []
    "SubgroupBufferPrefetchINTEL" 6220 441 [] "Subgroup2DBlockIOINTEL" 6228 442 []
    "Subgroup2DBlockTransformINTEL" 6229 443 [] "Subgroup2DBlockTransposeINTEL" 6230 443 []
    "SubgroupMatrixMultiplyAccumulateINTEL" 6236 444 [] "TernaryBitwiseFunctionINTEL" 6241 445 []
    "UntypedVariableLengthArrayINTEL" 6243 446 [] "SpecConditionalINTEL" 6245 447 [] "FunctionVariantsINTEL" 6246 448 []
    "GroupUniformArithmeticKHR" 6400 449 [] "TensorFloat32RoundingINTEL" 6425 450 []
    "MaskedGatherScatterINTEL" 6427 451 [] "CacheControlsINTEL" 6441 452 [] "RegisterLimitsINTEL" 6460 453 []
    "BindlessImagesINTEL" 6528 454 [] "DotProductFloat16AccFloat32VALVE" 6912 455 []
    "DotProductFloat16AccFloat16VALVE" 6913 455 [] "DotProductBFloat16AccVALVE" 6914 456 []
    "DotProductFloat8AccFloat32VALVE" 6915 457 []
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
    "RayQueryCandidateIntersectionKHR" 0 464 [] "RayQueryCommittedIntersectionKHR" 1 464 []
], aliases: &[] },
EnumTable { name: "RayQueryCommittedIntersectionType", is_mask: false, enumerants: enumerant_rows![
    "RayQueryCommittedIntersectionNoneKHR" 0 464 [] "RayQueryCommittedIntersectionTriangleKHR" 1 464 []
    "RayQueryCommittedIntersectionGeneratedKHR" 2 464 []
], aliases: &[] },
EnumTable { name: "RayQueryCandidateIntersectionType", is_mask: false, enumerants: enumerant_rows![
    "RayQueryCandidateIntersectionTriangleKHR" 0 464 [] "RayQueryCandidateIntersectionAABBKHR" 1 464 []
], aliases: &[] },
EnumTable { name: "PackedVectorFormat", is_mask: false, enumerants: enumerant_rows![
    "PackedVectorFormat4x8Bit" 0 417 []
], aliases: &[
    ("PackedVectorFormat4x8BitKHR", 0),
] },
EnumTable { name: "CooperativeMatrixOperands", is_mask: true, enumerants: enumerant_rows![
    "NoneKHR" 0 147 [] "MatrixASignedComponentsKHR" 1 147 [] "MatrixBSignedComponentsKHR" 2 147 []
    "MatrixCSignedComponentsKHR" 4 147 [] "MatrixResultSignedComponentsKHR" 8 147 []
    "SaturatingAccumulationKHR" 16 147 []
], aliases: &[] },
EnumTable { name: "CooperativeMatrixLayout", is_mask: false, enumerants: enumerant_rows![
    "RowMajorKHR" 0 147 [] "ColumnMajorKHR" 1 147 [] "RowBlockedInterleavedARM" 4202 465 []
    "ColumnBlockedInterleavedARM" 4203 465 []
], aliases: &[] },
EnumTable { name: "CooperativeMatrixUse", is_mask: false, enumerants: enumerant_rows![
    "MatrixAKHR" 0 147 [] "MatrixBKHR" 1 147 [] "MatrixAccumulatorKHR" 2 147 []
], aliases: &[] },
EnumTable { name: "CooperativeMatrixReduce", is_mask: true, enumerants: enumerant_rows![
    "Row" 1 147 [] "Column" 2 147 [] "2x2" 4 147 []
], aliases: &[] },
EnumTable { name: "TensorClampMode", is_mask: false, enumerants: enumerant_rows![
    "Undefined" 0 147 [] "Constant" 1 147 [] "ClampToEdge" 2 147 [] "Repeat" 3 147 [] "RepeatMirrored" 4 147 []
], aliases: &[] },
EnumTable { name: "TensorAddressingOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 147 [] "TensorView" 1 90 [(Id)] "DecodeFunc" 2 466 [(Id)] "DecodeVectorFunc" 4 467 [(Id)]
], aliases: &[] },
EnumTable { name: "InitializationModeQualifier", is_mask: false, enumerants: enumerant_rows![
    "InitOnDeviceReprogramALTERA" 0 249 [] "InitOnDeviceResetALTERA" 1 249 []
], aliases: &[
    ("InitOnDeviceReprogramINTEL", 0), ("InitOnDeviceResetINTEL", 1),
] },
EnumTable { name: "LoadCacheControl", is_mask: false, enumerants: enumerant_rows![
    "UncachedINTEL" 0 250 [] "CachedINTEL" 1 250 [] "StreamingINTEL" 2 250 [] "InvalidateAfterReadINTEL" 3 250 []
    "ConstCachedINTEL" 4 250 []
], aliases: &[] },
EnumTable { name: "StoreCacheControl", is_mask: false, enumerants: enumerant_rows![
    "UncachedINTEL" 0 250 [] "WriteThroughINTEL" 1 250 [] "WriteBackINTEL" 2 250 [] "StreamingINTEL" 3 250 []
], aliases: &[] },
EnumTable { name: "NamedMaximumNumberOfRegisters", is_mask: false, enumerants: enumerant_rows![
    "AutoINTEL" 0 198 []
], aliases: &[] },
EnumTable { name: "MatrixMultiplyAccumulateOperands", is_mask: true, enumerants: enumerant_rows![
    "None" 0 147 [] "MatrixASignedComponentsINTEL" 1 147 [] "MatrixBSignedComponentsINTEL" 2 147 []
    "MatrixCBFloat16INTEL" 4 147 [] "MatrixResultBFloat16INTEL" 8 147 [] "MatrixAPackedInt8INTEL" 16 147 []
    "MatrixBPackedInt8INTEL" 32 147 [] "MatrixAPackedInt4INTEL" 64 147 [] "MatrixBPackedInt4INTEL" 128 147 []
    "MatrixATF32INTEL" 256 147 [] "MatrixBTF32INTEL" 512 147 [] "MatrixAPackedFloat16INTEL" 1024 147 []
    "MatrixBPackedFloat16INTEL" 2048 147 [] "MatrixAPackedBFloat16INTEL" 4096 147 []
    "MatrixBPackedBFloat16INTEL" 8192 147 []
], aliases: &[] },
EnumTable { name: "FPEncoding", is_mask: false, enumerants: enumerant_rows![
    "BFloat16KHR" 0 468 [] "Float8E4M3EXT" 4214 221 [] "Float8E5M2EXT" 4215 221 [] "Float6E2M3EXT" 4223 469 []
    "Float6E3M2EXT" 4224 469 [] "Float4E2M1EXT" 4225 470 [] "Float8UnsignedE8M0EXT" 4226 471 [] "MXInt8EXT" 4227 472 []
], aliases: &[] },
EnumTable { name: "CooperativeVectorMatrixLayout", is_mask: false, enumerants: enumerant_rows![
    "RowMajorNV" 0 147 [] "ColumnMajorNV" 1 147 [] "InferencingOptimalNV" 2 147 [] "TrainingOptimalNV" 3 147 []
], aliases: &[] },
EnumTable { name: "ComponentType", is_mask: false, enumerants: enumerant_rows![
    "Float16NV" 0 147 [] "Float32NV" 1 147 [] "Float64NV" 2 147 [] "SignedInt8NV" 3 147 [] "SignedInt16NV" 4 147 []
    "SignedInt32NV" 5 147 [] "SignedInt64NV" 6 147 [] "UnsignedInt8NV" 7 147 [] "UnsignedInt16NV" 8 147 []
    "UnsignedInt32NV" 9 147 [] "UnsignedInt64NV" 10 147 [] "SignedInt8PackedNV" 1000491000 147 []
    "UnsignedInt8PackedNV" 1000491001 147 [] "FloatE4M3NV" 1000491002 147 [] "FloatE5M2NV" 1000491003 147 []
], aliases: &[] },
EnumTable { name: "TensorOperands", is_mask: true, enumerants: enumerant_rows![
    "NoneARM" 0 39 [] "NontemporalARM" 1 39 [] "OutOfBoundsValueARM" 2 39 [(Id)] "MakeElementAvailableARM" 4 39 [(Id)]
    "MakeElementVisibleARM" 8 39 [(Id)] "NonPrivateElementARM" 16 39 []
], aliases: &[] },
];

pub(crate) static GLSL: EnumTable = EnumTable { name: "GLSL.std.450", is_mask: false, enumerants: enumerant_rows![
    "Round" 1 147 [(Id)] "RoundEven" 2 147 [(Id)] "Trunc" 3 147 [(Id)] "FAbs" 4 147 [(Id)] "SAbs" 5 147 [(Id)]
    "FSign" 6 147 [(Id)] "SSign" 7 147 [(Id)] "Floor" 8 147 [(Id)] "Ceil" 9 147 [(Id)] "Fract" 10 147 [(Id)]
    "Radians" 11 147 [(Id)] "Degrees" 12 147 [(Id)] "Sin" 13 147 [(Id)] "Cos" 14 147 [(Id)] "Tan" 15 147 [(Id)]
    "Asin" 16 147 [(Id)] "Acos" 17 147 [(Id)] "Atan" 18 147 [(Id)] "Sinh" 19 147 [(Id)] "Cosh" 20 147 [(Id)]
    "Tanh" 21 147 [(Id)] "Asinh" 22 147 [(Id)] "Acosh" 23 147 [(Id)] "Atanh" 24 147 [(Id)] "Atan2" 25 147 [(Id) (Id)]
    "Pow" 26 147 [(Id) (Id)] "Exp" 27 147 [(Id)] "Log" 28 147 [(Id)] "Exp2" 29 147 [(Id)] "Log2" 30 147 [(Id)]
    "Sqrt" 31 147 [(Id)] "InverseSqrt" 32 147 [(Id)] "Determinant" 33 147 [(Id)] "MatrixInverse" 34 147 [(Id)]
    "Modf" 35 147 [(Id) (Id)] "ModfStruct" 36 147 [(Id)] "FMin" 37 147 [(Id) (Id)] "UMin" 38 147 [(Id) (Id)]
    "SMin" 39 147 [(Id) (Id)] "FMax" 40 147 [(Id) (Id)] "UMax" 41 147 [(Id) (Id)] "SMax" 42 147 [(Id) (Id)]
    "FClamp" 43 147 [(Id) (Id) (Id)] "UClamp" 44 147 [(Id) (Id) (Id)] "SClamp" 45 147 [(Id) (Id) (Id)]
    "FMix" 46 147 [(Id) (Id) (Id)] "IMix" 47 147 [(Id) (Id) (Id)] "Step" 48 147 [(Id) (Id)]
    "SmoothStep" 49 147 [(Id) (Id) (Id)] "Fma" 50 147 [(Id) (Id) (Id)] "Frexp" 51 147 [(Id) (Id)]
    "FrexpStruct" 52 147 [(Id)] "Ldexp" 53 147 [(Id) (Id)] "PackSnorm4x8" 54 147 [(Id)] "PackUnorm4x8" 55 147 [(Id)]
    "PackSnorm2x16" 56 147 [(Id)] "PackUnorm2x16" 57 147 [(Id)] "PackHalf2x16" 58 147 [(Id)]
    "PackDouble2x32" 59 148 [(Id)] "UnpackSnorm2x16" 60 147 [(Id)] "UnpackUnorm2x16" 61 147 [(Id)]
    "UnpackHalf2x16" 62 147 [(Id)] "UnpackSnorm4x8" 63 147 [(Id)] "UnpackUnorm4x8" 64 147 [(Id)]
    "UnpackDouble2x32" 65 148 [(Id)] "Length" 66 147 [(Id)] "Distance" 67 147 [(Id) (Id)] "Cross" 68 147 [(Id) (Id)]
    "Normalize" 69 147 [(Id)] "FaceForward" 70 147 [(Id) (Id) (Id)] "Reflect" 71 147 [(Id) (Id)]
    "Refract" 72 147 [(Id) (Id) (Id)] "FindILsb" 73 147 [(Id)] "FindSMsb" 74 147 [(Id)] "FindUMsb" 75 147 [(Id)]
    "InterpolateAtCentroid" 76 149 [(Id)] "InterpolateAtSample" 77 149 [(Id) (Id)]
    "InterpolateAtOffset" 78 149 [(Id) (Id)] "NMin" 79 147 [(Id) (Id)] "NMax" 80 147 [(Id) (Id)]
    "NClamp" 81 147 [(Id) (Id) (Id)]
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
    "Nop" Miscellaneous false false 0 []
    "Undef" Miscellaneous true true 0 []
    "SourceContinued" Debug false false 0 [(String)]
    "Source" Debug false false 0 [(Enum(SourceLanguage)) (Literal) (Id ?) (String ?)]
    "SourceExtension" Debug false false 0 [(String)]
    "Name" Debug false false 0 [(Id) (String)]
    "MemberName" Debug false false 0 [(Id) (Literal) (String)]
    "String" Debug false true 0 [(String)]
    "Line" Debug false false 0 [(Id) (Literal) (Literal)]
    "Extension" Extension false false 0 [(String)]
    "ExtInstImport" Extension false true 0 [(String)]
    "ExtInst" Extension true true 0 [(Id) (Literal) (Id *)]
    "MemoryModel" ModeSetting false false 0 [(Enum(AddressingModel)) (Enum(MemoryModel))]
    "EntryPoint" ModeSetting false false 0 [(Enum(ExecutionModel)) (Id) (String) (Id *)]
    "ExecutionMode" ModeSetting false false 0 [(Id) (Enum(ExecutionMode))]
    "Capability" ModeSetting false false 0 [(Enum(Capability))]
    "TypeVoid" TypeDeclaration false true 0 []
    "TypeBool" TypeDeclaration false true 0 []
    "TypeInt" TypeDeclaration false true 0 [(Literal) (Literal)]
    "TypeFloat" TypeDeclaration false true 0 [(Literal) (Enum(FPEncoding) ?)]
    "TypeVector" TypeDeclaration false true 0 [(Id) (Literal)]
    "TypeMatrix" TypeDeclaration false true 1 [(Id) (Literal)]
    "TypeImage" TypeDeclaration false true 0 [(Id) (Enum(Dim)) (Literal) (Literal) (Literal) (Literal) (Enum(ImageFormat)) (Enum(AccessQualifier) ?)]
    "TypeSampler" TypeDeclaration false true 0 []
    "TypeSampledImage" TypeDeclaration false true 0 [(Id)]
    "TypeArray" TypeDeclaration false true 0 [(Id) (Id)]
    "TypeRuntimeArray" TypeDeclaration false true 2 [(Id)]
    "TypeStruct" TypeDeclaration false true 0 [(Id *)]
    "TypeOpaque" TypeDeclaration false true 3 [(String)]
    "TypePointer" TypeDeclaration false true 0 [(Enum(StorageClass)) (Id)]
    "TypeFunction" TypeDeclaration false true 0 [(Id) (Id *)]
    "TypeEvent" TypeDeclaration false true 3 []
    "TypeDeviceEvent" TypeDeclaration false true 4 []
    "TypeReserveId" TypeDeclaration false true 5 []
    "TypeQueue" TypeDeclaration false true 4 []
    "TypePipe" TypeDeclaration false true 5 [(Enum(AccessQualifier))]
    "TypeForwardPointer" TypeDeclaration false false 6 [(Id) (Enum(StorageClass))]
    "ConstantTrue" ConstantCreation true true 0 []
    "ConstantFalse" ConstantCreation true true 0 []
    "Constant" ConstantCreation true true 0 [(Number)]
    "ConstantComposite" ConstantCreation true true 0 [(Id *)]
    "ConstantSampler" ConstantCreation true true 7 [(Enum(SamplerAddressingMode)) (Literal) (Enum(SamplerFilterMode))]
    "ConstantNull" ConstantCreation true true 0 []
    "SpecConstantTrue" ConstantCreation true true 0 []
    "SpecConstantFalse" ConstantCreation true true 0 []
    "SpecConstant" ConstantCreation true true 0 [(Number)]
    "SpecConstantComposite" ConstantCreation true true 0 [(Id *)]
    "SpecConstantOp" ConstantCreation true true 0 [(Literal)]
    "Function" Function true true 0 [(Enum(FunctionControl)) (Id)]
    "FunctionParameter" Function true true 0 []
    "FunctionEnd" Function false false 0 []
    "FunctionCall" Function true true 0 [(Id) (Id *)]
    "Variable" Memory true true 0 [(Enum(StorageClass)) (Id ?)]
    "ImageTexelPointer" Memory true true 0 [(Id) (Id) (Id)]
    "Load" Memory true true 0 [(Id) (Enum(MemoryAccess) ?)]
    "Store" Memory false false 0 [(Id) (Id) (Enum(MemoryAccess) ?)]
    "CopyMemory" Memory false false 0 [(Id) (Id) (Enum(MemoryAccess) ?) (Enum(MemoryAccess) ?)]
    "CopyMemorySized" Memory false false 8 [(Id) (Id) (Id) (Enum(MemoryAccess) ?) (Enum(MemoryAccess) ?)]
    "AccessChain" Memory true true 0 [(Id) (Id *)]
    "InBoundsAccessChain" Memory true true 0 [(Id) (Id *)]
    "PtrAccessChain" Memory true true 9 [(Id) (Id) (Id *)]
    "ArrayLength" Memory true true 2 [(Id) (Literal)]
    "GenericPtrMemSemantics" Memory true true 3 [(Id)]
    "InBoundsPtrAccessChain" Memory true true 10 [(Id) (Id) (Id *)]
    "Decorate" Annotation false false 0 [(Id) (Enum(Decoration))]
    "MemberDecorate" Annotation false false 0 [(Id) (Literal) (Enum(Decoration))]
    "DecorationGroup" Annotation false true 0 []
    "GroupDecorate" Annotation false false 0 [(Id) (Id *)]
    "GroupMemberDecorate" Annotation false false 0 [(Id) (IdLiteralPair *)]
    "VectorExtractDynamic" Composite true true 0 [(Id) (Id)]
    "VectorInsertDynamic" Composite true true 0 [(Id) (Id) (Id)]
    "VectorShuffle" Composite true true 0 [(Id) (Id) (Literal *)]
    "CompositeConstruct" Composite true true 0 [(Id *)]
    "CompositeExtract" Composite true true 0 [(Id) (Literal *)]
    "CompositeInsert" Composite true true 0 [(Id) (Id) (Literal *)]
    "CopyObject" Composite true true 0 [(Id)]
    "Transpose" Composite true true 1 [(Id)]
    "SampledImage" Image true true 0 [(Id) (Id)]
    "ImageSampleImplicitLod" Image true true 2 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleExplicitLod" Image true true 0 [(Id) (Id) (Enum(ImageOperands))]
    "ImageSampleDrefImplicitLod" Image true true 2 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleDrefExplicitLod" Image true true 2 [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageSampleProjImplicitLod" Image true true 2 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleProjExplicitLod" Image true true 2 [(Id) (Id) (Enum(ImageOperands))]
    "ImageSampleProjDrefImplicitLod" Image true true 2 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSampleProjDrefExplicitLod" Image true true 2 [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageFetch" Image true true 0 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageGather" Image true true 2 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageDrefGather" Image true true 2 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageRead" Image true true 0 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageWrite" Image false false 0 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "Image" Image true true 0 [(Id)]
    "ImageQueryFormat" Image true true 3 [(Id)]
    "ImageQueryOrder" Image true true 3 [(Id)]
    "ImageQuerySizeLod" Image true true 11 [(Id) (Id)]
    "ImageQuerySize" Image true true 11 [(Id)]
    "ImageQueryLod" Image true true 12 [(Id) (Id)]
    "ImageQueryLevels" Image true true 11 [(Id)]
    "ImageQuerySamples" Image true true 11 [(Id)]
    "ConvertFToU" Conversion true true 0 [(Id)]
    "ConvertFToS" Conversion true true 0 [(Id)]
    "ConvertSToF" Conversion true true 0 [(Id)]
    "ConvertUToF" Conversion true true 0 [(Id)]
    "UConvert" Conversion true true 0 [(Id)]
    "SConvert" Conversion true true 0 [(Id)]
    "FConvert" Conversion true true 0 [(Id)]
    "QuantizeToF16" Conversion true true 2 [(Id)]
    "ConvertPtrToU" Conversion true true 6 [(Id)]
    "SatConvertSToU" Conversion true true 3 [(Id)]
    "SatConvertUToS" Conversion true true 3 [(Id)]
    "ConvertUToPtr" Conversion true true 6 [(Id)]
    "PtrCastToGeneric" Conversion true true 3 [(Id)]
    "GenericCastToPtr" Conversion true true 3 [(Id)]
    "GenericCastToPtrExplicit" Conversion true true 3 [(Id) (Enum(StorageClass))]
    "Bitcast" Conversion true true 0 [(Id)]
    "SNegate" Arithmetic true true 0 [(Id)]
    "FNegate" Arithmetic true true 0 [(Id)]
    "IAdd" Arithmetic true true 0 [(Id) (Id)]
    "FAdd" Arithmetic true true 0 [(Id) (Id)]
    "ISub" Arithmetic true true 0 [(Id) (Id)]
    "FSub" Arithmetic true true 0 [(Id) (Id)]
    "IMul" Arithmetic true true 0 [(Id) (Id)]
    "FMul" Arithmetic true true 0 [(Id) (Id)]
    "UDiv" Arithmetic true true 0 [(Id) (Id)]
    "SDiv" Arithmetic true true 0 [(Id) (Id)]
    "FDiv" Arithmetic true true 0 [(Id) (Id)]
    "UMod" Arithmetic true true 0 [(Id) (Id)]
    "SRem" Arithmetic true true 0 [(Id) (Id)]
    "SMod" Arithmetic true true 0 [(Id) (Id)]
    "FRem" Arithmetic true true 0 [(Id) (Id)]
    "FMod" Arithmetic true true 0 [(Id) (Id)]
    "VectorTimesScalar" Arithmetic true true 0 [(Id) (Id)]
    "MatrixTimesScalar" Arithmetic true true 1 [(Id) (Id)]
    "VectorTimesMatrix" Arithmetic true true 1 [(Id) (Id)]
    "MatrixTimesVector" Arithmetic true true 1 [(Id) (Id)]
    "MatrixTimesMatrix" Arithmetic true true 1 [(Id) (Id)]
    "OuterProduct" Arithmetic true true 1 [(Id) (Id)]
    "Dot" Arithmetic true true 0 [(Id) (Id)]
    "IAddCarry" Arithmetic true true 0 [(Id) (Id)]
    "ISubBorrow" Arithmetic true true 0 [(Id) (Id)]
    "UMulExtended" Arithmetic true true 0 [(Id) (Id)]
    "SMulExtended" Arithmetic true true 0 [(Id) (Id)]
    "Any" RelationalAndLogical true true 0 [(Id)]
    "All" RelationalAndLogical true true 0 [(Id)]
    "IsNan" RelationalAndLogical true true 0 [(Id)]
    "IsInf" RelationalAndLogical true true 0 [(Id)]
    "IsFinite" RelationalAndLogical true true 3 [(Id)]
    "IsNormal" RelationalAndLogical true true 3 [(Id)]
    "SignBitSet" RelationalAndLogical true true 3 [(Id)]
    "LessOrGreater" RelationalAndLogical true true 3 [(Id) (Id)]
    "Ordered" RelationalAndLogical true true 3 [(Id) (Id)]
    "Unordered" RelationalAndLogical true true 3 [(Id) (Id)]
    "LogicalEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "LogicalNotEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "LogicalOr" RelationalAndLogical true true 0 [(Id) (Id)]
    "LogicalAnd" RelationalAndLogical true true 0 [(Id) (Id)]
    "LogicalNot" RelationalAndLogical true true 0 [(Id)]
    "Select" RelationalAndLogical true true 0 [(Id) (Id) (Id)]
    "IEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "INotEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "UGreaterThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "SGreaterThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "UGreaterThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "SGreaterThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "ULessThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "SLessThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "ULessThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "SLessThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FOrdEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FUnordEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FOrdNotEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FUnordNotEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FOrdLessThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "FUnordLessThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "FOrdGreaterThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "FUnordGreaterThan" RelationalAndLogical true true 0 [(Id) (Id)]
    "FOrdLessThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FUnordLessThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FOrdGreaterThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "FUnordGreaterThanEqual" RelationalAndLogical true true 0 [(Id) (Id)]
    "ShiftRightLogical" Bit true true 0 [(Id) (Id)]
    "ShiftRightArithmetic" Bit true true 0 [(Id) (Id)]
    "ShiftLeftLogical" Bit true true 0 [(Id) (Id)]
    "BitwiseOr" Bit true true 0 [(Id) (Id)]
    "BitwiseXor" Bit true true 0 [(Id) (Id)]
    "BitwiseAnd" Bit true true 0 [(Id) (Id)]
    "Not" Bit true true 0 [(Id)]
    "BitFieldInsert" Bit true true 13 [(Id) (Id) (Id) (Id)]
    "BitFieldSExtract" Bit true true 13 [(Id) (Id) (Id)]
    "BitFieldUExtract" Bit true true 13 [(Id) (Id) (Id)]
    "BitReverse" Bit true true 13 [(Id)]
    "BitCount" Bit true true 0 [(Id)]
    "DPdx" Derivative true true 2 [(Id)]
    "DPdy" Derivative true true 2 [(Id)]
    "Fwidth" Derivative true true 2 [(Id)]
    "DPdxFine" Derivative true true 14 [(Id)]
    "DPdyFine" Derivative true true 14 [(Id)]
    "FwidthFine" Derivative true true 14 [(Id)]
    "DPdxCoarse" Derivative true true 14 [(Id)]
    "DPdyCoarse" Derivative true true 14 [(Id)]
    "FwidthCoarse" Derivative true true 14 [(Id)]
    "EmitVertex" Primitive false false 15 []
    "EndPrimitive" Primitive false false 15 []
    "EmitStreamVertex" Primitive false false 16 [(Id)]
    "EndStreamPrimitive" Primitive false false 16 [(Id)]
    "ControlBarrier" Barrier false false 0 [(Scope) (Scope) (Id)]
    "MemoryBarrier" Barrier false false 0 [(Scope) (Id)]
    "AtomicLoad" Atomic true true 0 [(Id) (Scope) (Id)]
    "AtomicStore" Atomic false false 0 [(Id) (Scope) (Id) (Id)]
    "AtomicExchange" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicCompareExchange" Atomic true true 0 [(Id) (Scope) (Id) (Id) (Id) (Id)]
    "AtomicCompareExchangeWeak" Atomic true true 3 [(Id) (Scope) (Id) (Id) (Id) (Id)]
    "AtomicIIncrement" Atomic true true 0 [(Id) (Scope) (Id)]
    "AtomicIDecrement" Atomic true true 0 [(Id) (Scope) (Id)]
    "AtomicIAdd" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicISub" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicSMin" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicUMin" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicSMax" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicUMax" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicAnd" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicOr" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "AtomicXor" Atomic true true 0 [(Id) (Scope) (Id) (Id)]
    "Phi" ControlFlow true true 0 [(IdIdPair *)]
    "LoopMerge" ControlFlow false false 0 [(Id) (Id) (Enum(LoopControl))]
    "SelectionMerge" ControlFlow false false 0 [(Id) (Enum(SelectionControl))]
    "Label" ControlFlow false true 0 []
    "Branch" ControlFlow false false 0 [(Id)]
    "BranchConditional" ControlFlow false false 0 [(Id) (Id) (Id) (Literal *)]
    "Switch" ControlFlow false false 0 [(Id) (Id) (LiteralIdPair *)]
    "Kill" ControlFlow false false 2 []
    "Return" ControlFlow false false 0 []
    "ReturnValue" ControlFlow false false 0 [(Id)]
    "Unreachable" ControlFlow false false 0 []
    "LifetimeStart" ControlFlow false false 3 [(Id) (Literal)]
    "LifetimeStop" ControlFlow false false 3 [(Id) (Literal)]
    "GroupAsyncCopy" Group true true 3 [(Scope) (Id) (Id) (Id) (Id) (Id)]
    "GroupWaitEvents" Group false false 3 [(Scope) (Id) (Id)]
    "GroupAll" Group true true 17 [(Scope) (Id)]
    "GroupAny" Group true true 17 [(Scope) (Id)]
    "GroupBroadcast" Group true true 17 [(Scope) (Id) (Id)]
    "GroupIAdd" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFAdd" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFMin" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupUMin" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupSMin" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFMax" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupUMax" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupSMax" Group true true 17 [(Scope) (Enum(GroupOperation)) (Id)]
    "ReadPipe" Pipe true true 5 [(Id) (Id) (Id) (Id)]
    "WritePipe" Pipe true true 5 [(Id) (Id) (Id) (Id)]
    "ReservedReadPipe" Pipe true true 5 [(Id) (Id) (Id) (Id) (Id) (Id)]
    "ReservedWritePipe" Pipe true true 5 [(Id) (Id) (Id) (Id) (Id) (Id)]
    "ReserveReadPipePackets" Pipe true true 5 [(Id) (Id) (Id) (Id)]
    "ReserveWritePipePackets" Pipe true true 5 [(Id) (Id) (Id) (Id)]
    "CommitReadPipe" Pipe false false 5 [(Id) (Id) (Id) (Id)]
    "CommitWritePipe" Pipe false false 5 [(Id) (Id) (Id) (Id)]
    "IsValidReserveId" Pipe true true 5 [(Id)]
    "GetNumPipePackets" Pipe true true 5 [(Id) (Id) (Id)]
    "GetMaxPipePackets" Pipe true true 5 [(Id) (Id) (Id)]
    "GroupReserveReadPipePackets" Pipe true true 5 [(Scope) (Id) (Id) (Id) (Id)]
    "GroupReserveWritePipePackets" Pipe true true 5 [(Scope) (Id) (Id) (Id) (Id)]
    "GroupCommitReadPipe" Pipe false false 5 [(Scope) (Id) (Id) (Id) (Id)]
    "GroupCommitWritePipe" Pipe false false 5 [(Scope) (Id) (Id) (Id) (Id)]
    "EnqueueMarker" DeviceSideEnqueue true true 4 [(Id) (Id) (Id) (Id)]
    "EnqueueKernel" DeviceSideEnqueue true true 4 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id *)]
    "GetKernelNDrangeSubGroupCount" DeviceSideEnqueue true true 4 [(Id) (Id) (Id) (Id) (Id)]
    "GetKernelNDrangeMaxSubGroupSize" DeviceSideEnqueue true true 4 [(Id) (Id) (Id) (Id) (Id)]
    "GetKernelWorkGroupSize" DeviceSideEnqueue true true 4 [(Id) (Id) (Id) (Id)]
    "GetKernelPreferredWorkGroupSizeMultiple" DeviceSideEnqueue true true 4 [(Id) (Id) (Id) (Id)]
    "RetainEvent" DeviceSideEnqueue false false 4 [(Id)]
    "ReleaseEvent" DeviceSideEnqueue false false 4 [(Id)]
    "CreateUserEvent" DeviceSideEnqueue true true 4 []
    "IsValidEvent" DeviceSideEnqueue true true 4 [(Id)]
    "SetUserEventStatus" DeviceSideEnqueue false false 4 [(Id) (Id)]
    "CaptureEventProfilingInfo" DeviceSideEnqueue false false 4 [(Id) (Id) (Id)]
    "GetDefaultQueue" DeviceSideEnqueue true true 4 []
    "BuildNDRange" DeviceSideEnqueue true true 4 [(Id) (Id) (Id)]
    "ImageSparseSampleImplicitLod" Image true true 18 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleExplicitLod" Image true true 18 [(Id) (Id) (Enum(ImageOperands))]
    "ImageSparseSampleDrefImplicitLod" Image true true 18 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleDrefExplicitLod" Image true true 18 [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageSparseSampleProjImplicitLod" Image true true 19 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleProjExplicitLod" Image true true 19 [(Id) (Id) (Enum(ImageOperands))]
    "ImageSparseSampleProjDrefImplicitLod" Image true true 19 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseSampleProjDrefExplicitLod" Image true true 19 [(Id) (Id) (Id) (Enum(ImageOperands))]
    "ImageSparseFetch" Image true true 18 [(Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseGather" Image true true 18 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseDrefGather" Image true true 18 [(Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "ImageSparseTexelsResident" Image true true 18 [(Id)]
    "NoLine" Debug false false 0 []
    "AtomicFlagTestAndSet" Atomic true true 3 [(Id) (Scope) (Id)]
    "AtomicFlagClear" Atomic false false 3 [(Id) (Scope) (Id)]
    "ImageSparseRead" Image true true 18 [(Id) (Id) (Enum(ImageOperands) ?)]
    "SizeOf" Miscellaneous true true 20 [(Id)]
    "TypePipeStorage" TypeDeclaration false true 21 []
    "ConstantPipeStorage" Pipe true true 21 [(Literal) (Literal) (Literal)]
    "CreatePipeFromPipeStorage" Pipe true true 21 [(Id)]
    "GetKernelLocalSizeForSubgroupCount" DeviceSideEnqueue true true 22 [(Id) (Id) (Id) (Id) (Id)]
    "GetKernelMaxNumSubgroups" DeviceSideEnqueue true true 22 [(Id) (Id) (Id) (Id)]
    "TypeNamedBarrier" TypeDeclaration false true 23 []
    "NamedBarrierInitialize" Barrier true true 23 [(Id)]
    "MemoryNamedBarrier" Barrier false false 23 [(Id) (Scope) (Id)]
    "ModuleProcessed" Debug false false 24 [(String)]
    "ExecutionModeId" ModeSetting false false 25 [(Id) (Enum(ExecutionMode))]
    "DecorateId" Annotation false false 26 [(Id) (Enum(Decoration))]
    "GroupNonUniformElect" NonUniform true true 27 [(Scope)]
    "GroupNonUniformAll" NonUniform true true 28 [(Scope) (Id)]
    "GroupNonUniformAny" NonUniform true true 28 [(Scope) (Id)]
    "GroupNonUniformAllEqual" NonUniform true true 28 [(Scope) (Id)]
    "GroupNonUniformBroadcast" NonUniform true true 29 [(Scope) (Id) (Id)]
    "GroupNonUniformBroadcastFirst" NonUniform true true 29 [(Scope) (Id)]
    "GroupNonUniformBallot" NonUniform true true 29 [(Scope) (Id)]
    "GroupNonUniformInverseBallot" NonUniform true true 29 [(Scope) (Id)]
    "GroupNonUniformBallotBitExtract" NonUniform true true 29 [(Scope) (Id) (Id)]
    "GroupNonUniformBallotBitCount" NonUniform true true 29 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupNonUniformBallotFindLSB" NonUniform true true 29 [(Scope) (Id)]
    "GroupNonUniformBallotFindMSB" NonUniform true true 29 [(Scope) (Id)]
    "GroupNonUniformShuffle" NonUniform true true 30 [(Scope) (Id) (Id)]
    "GroupNonUniformShuffleXor" NonUniform true true 30 [(Scope) (Id) (Id)]
    "GroupNonUniformShuffleUp" NonUniform true true 31 [(Scope) (Id) (Id)]
    "GroupNonUniformShuffleDown" NonUniform true true 31 [(Scope) (Id) (Id)]
    "GroupNonUniformIAdd" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFAdd" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformIMul" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFMul" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformSMin" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformUMin" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFMin" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformSMax" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformUMax" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformFMax" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformBitwiseAnd" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformBitwiseOr" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformBitwiseXor" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformLogicalAnd" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformLogicalOr" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformLogicalXor" NonUniform true true 32 [(Scope) (Enum(GroupOperation)) (Id) (Id ?)]
    "GroupNonUniformQuadBroadcast" NonUniform true true 33 [(Scope) (Id) (Id)]
    "GroupNonUniformQuadSwap" NonUniform true true 33 [(Scope) (Id) (Id)]
    "CopyLogical" Composite true true 34 [(Id)]
    "PtrEqual" Memory true true 34 [(Id) (Id)]
    "PtrNotEqual" Memory true true 34 [(Id) (Id)]
    "PtrDiff" Memory true true 35 [(Id) (Id)]
    "ColorAttachmentReadEXT" Image true true 36 [(Id) (Id ?)]
    "DepthAttachmentReadEXT" Image true true 37 [(Id ?)]
    "StencilAttachmentReadEXT" Image true true 38 [(Id ?)]
    "TypeTensorARM" TypeDeclaration false true 39 [(Id) (Id ?) (Id ?)]
    "TensorReadARM" Tensor true true 39 [(Id) (Id) (Enum(TensorOperands) ?)]
    "TensorWriteARM" Tensor false false 39 [(Id) (Id) (Id) (Enum(TensorOperands) ?)]
    "TensorQuerySizeARM" Tensor true true 39 [(Id) (Id)]
    "GraphConstantARM" Graph true true 40 [(Literal)]
    "GraphEntryPointARM" Graph false false 40 [(Id) (String) (Id *)]
    "GraphARM" Graph true true 40 []
    "GraphInputARM" Graph true true 40 [(Id) (Id *)]
    "GraphSetOutputARM" Graph false false 40 [(Id) (Id) (Id *)]
    "GraphEndARM" Graph false false 40 []
    "TypeGraphARM" TypeDeclaration false true 40 [(Literal) (Id *)]
    "BitcastExtractEXT" Unclassed true true 144 [(Id) (Id)]
    "TerminateInvocation" ControlFlow false false 41 []
    "TypeUntypedPointerKHR" TypeDeclaration false true 42 [(Enum(StorageClass))]
    "UntypedVariableKHR" Memory true true 42 [(Enum(StorageClass)) (Id ?) (Id ?)]
    "UntypedAccessChainKHR" Memory true true 42 [(Id) (Id) (Id *)]
    "UntypedInBoundsAccessChainKHR" Memory true true 42 [(Id) (Id) (Id *)]
    "SubgroupBallotKHR" Group true true 43 [(Id)]
    "SubgroupFirstInvocationKHR" Group true true 43 [(Id)]
    "UntypedPtrAccessChainKHR" Memory true true 42 [(Id) (Id) (Id) (Id *)]
    "UntypedInBoundsPtrAccessChainKHR" Memory true true 42 [(Id) (Id) (Id) (Id *)]
    "UntypedArrayLengthKHR" Memory true true 42 [(Id) (Id) (Literal)]
    "UntypedPrefetchKHR" Memory false false 42 [(Id) (Id) (Id ?) (Id ?) (Id ?)]
    "FmaKHR" Arithmetic true true 44 [(Id) (Id) (Id)]
    "SubgroupAllKHR" Group true true 45 [(Id)]
    "SubgroupAnyKHR" Group true true 45 [(Id)]
    "SubgroupAllEqualKHR" Group true true 45 [(Id)]
    "GroupNonUniformRotateKHR" Group true true 46 [(Scope) (Id) (Id) (Id ?)]
    "SubgroupReadInvocationKHR" Group true true 43 [(Id) (Id)]
    "ExtInstWithForwardRefsKHR" Extension true true 47 [(Id) (Literal) (Id *)]
    "UntypedGroupAsyncCopyKHR" Group true true 42 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Enum(MemoryAccess) ?) (Enum(MemoryAccess) ?)]
    "TraceRayKHR" Unclassed false false 48 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "ExecuteCallableKHR" Unclassed false false 48 [(Id) (Id)]
    "ConvertUToAccelerationStructureKHR" Unclassed true true 49 [(Id)]
    "IgnoreIntersectionKHR" Unclassed false false 48 []
    "TerminateRayKHR" Unclassed false false 48 []
    "SDot" Arithmetic true true 50 [(Id) (Id) (Enum(PackedVectorFormat) ?)]
    "UDot" Arithmetic true true 50 [(Id) (Id) (Enum(PackedVectorFormat) ?)]
    "SUDot" Arithmetic true true 50 [(Id) (Id) (Enum(PackedVectorFormat) ?)]
    "SDotAccSat" Arithmetic true true 50 [(Id) (Id) (Id) (Enum(PackedVectorFormat) ?)]
    "UDotAccSat" Arithmetic true true 50 [(Id) (Id) (Id) (Enum(PackedVectorFormat) ?)]
    "SUDotAccSat" Arithmetic true true 50 [(Id) (Id) (Id) (Enum(PackedVectorFormat) ?)]
    "TypeCooperativeMatrixKHR" TypeDeclaration false true 51 [(Id) (Scope) (Id) (Id) (Id)]
    "CooperativeMatrixLoadKHR" Memory true true 51 [(Id) (Id) (Id ?) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixStoreKHR" Memory false false 51 [(Id) (Id) (Id) (Id ?) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixMulAddKHR" Arithmetic true true 51 [(Id) (Id) (Id) (Enum(CooperativeMatrixOperands) ?)]
    "CooperativeMatrixLengthKHR" Miscellaneous true true 51 [(Id)]
    "ConstantCompositeReplicateEXT" ConstantCreation true true 52 [(Id)]
    "SpecConstantCompositeReplicateEXT" ConstantCreation true true 52 [(Id)]
    "CompositeConstructReplicateEXT" Composite true true 52 [(Id)]
    "TypeRayQueryKHR" TypeDeclaration false true 53 []
    "RayQueryInitializeKHR" Unclassed false false 53 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "RayQueryTerminateKHR" Unclassed false false 53 [(Id)]
    "RayQueryGenerateIntersectionKHR" Unclassed false false 53 [(Id) (Id)]
    "RayQueryConfirmIntersectionKHR" Unclassed false false 53 [(Id)]
    "RayQueryProceedKHR" Unclassed true true 53 [(Id)]
    "RayQueryGetIntersectionTypeKHR" Unclassed true true 53 [(Id) (Id)]
    "ImageSampleWeightedQCOM" Image true true 54 [(Id) (Id) (Id)]
    "ImageBoxFilterQCOM" Image true true 55 [(Id) (Id) (Id)]
    "ImageBlockMatchSSDQCOM" Image true true 56 [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchSADQCOM" Image true true 56 [(Id) (Id) (Id) (Id) (Id)]
    "BitCastArrayQCOM" Conversion true true 57 [(Id)]
    "ImageBlockMatchWindowSSDQCOM" Image true true 58 [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchWindowSADQCOM" Image true true 58 [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchGatherSSDQCOM" Image true true 58 [(Id) (Id) (Id) (Id) (Id)]
    "ImageBlockMatchGatherSADQCOM" Image true true 58 [(Id) (Id) (Id) (Id) (Id)]
    "CompositeConstructCoopMatQCOM" Composite true true 57 [(Id)]
    "CompositeExtractCoopMatQCOM" Composite true true 57 [(Id)]
    "ExtractSubArrayQCOM" Composite true true 57 [(Id) (Id)]
    "ImageGatherQCOM" Unclassed true true 145 [(Id) (Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "GroupIAddNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFAddNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFMinNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupUMinNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupSMinNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFMaxNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupUMaxNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupSMaxNonUniformAMD" Group true true 59 [(Scope) (Enum(GroupOperation)) (Id)]
    "FragmentMaskFetchAMD" Unclassed true true 60 [(Id) (Id)]
    "FragmentFetchAMD" Unclassed true true 60 [(Id) (Id) (Id)]
    "ReadClockKHR" Unclassed true true 61 [(Scope)]
    "AllocateNodePayloadsAMDX" Unclassed true true 62 [(Scope) (Id) (Id)]
    "EnqueueNodePayloadsAMDX" Unclassed false false 62 [(Id)]
    "TypeNodePayloadArrayAMDX" Unclassed false true 62 [(Id)]
    "FinishWritingNodePayloadAMDX" Unclassed true true 62 [(Id)]
    "NodePayloadArrayLengthAMDX" Unclassed true true 62 [(Id)]
    "IsNodePayloadValidAMDX" Unclassed true true 62 [(Id) (Id)]
    "ConstantStringAMDX" Unclassed false true 62 [(String)]
    "SpecConstantStringAMDX" Unclassed false true 62 [(String)]
    "GroupNonUniformQuadAllKHR" NonUniform true true 63 [(Id)]
    "GroupNonUniformQuadAnyKHR" NonUniform true true 63 [(Id)]
    "TypeBufferEXT" TypeDeclaration false true 64 [(Enum(StorageClass))]
    "BufferPointerEXT" Memory true true 64 [(Id)]
    "AbortKHR" ControlFlow false false 65 [(Id) (Id)]
    "UntypedImageTexelPointerEXT" Memory true true 64 [(Id) (Id) (Id) (Id)]
    "MemberDecorateIdEXT" Annotation false false 64 [(Id) (Literal) (Enum(Decoration))]
    "ConstantSizeOfEXT" ConstantCreation true true 64 [(Id)]
    "ConstantDataKHR" ConstantCreation true true 66 [(Literal *)]
    "SpecConstantDataKHR" ConstantCreation true true 66 [(Literal *)]
    "PoisonKHR" Miscellaneous true true 67 []
    "FreezeKHR" Miscellaneous true true 67 [(Id)]
    "HitObjectRecordHitMotionNV" Unclassed false false 68 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordHitWithIndexMotionNV" Unclassed false false 68 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordMissMotionNV" Unclassed false false 68 [(Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectGetWorldToObjectNV" Unclassed true true 69 [(Id)]
    "HitObjectGetObjectToWorldNV" Unclassed true true 69 [(Id)]
    "HitObjectGetObjectRayDirectionNV" Unclassed true true 69 [(Id)]
    "HitObjectGetObjectRayOriginNV" Unclassed true true 69 [(Id)]
    "HitObjectTraceRayMotionNV" Unclassed false false 68 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectGetShaderRecordBufferHandleNV" Unclassed true true 69 [(Id)]
    "HitObjectGetShaderBindingTableRecordIndexNV" Unclassed true true 69 [(Id)]
    "HitObjectRecordEmptyNV" Unclassed false false 69 [(Id)]
    "HitObjectTraceRayNV" Unclassed false false 69 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordHitNV" Unclassed false false 69 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordHitWithIndexNV" Unclassed false false 69 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordMissNV" Unclassed false false 69 [(Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectExecuteShaderNV" Unclassed false false 69 [(Id) (Id)]
    "HitObjectGetCurrentTimeNV" Unclassed true true 69 [(Id)]
    "HitObjectGetAttributesNV" Unclassed false false 69 [(Id) (Id)]
    "HitObjectGetHitKindNV" Unclassed true true 69 [(Id)]
    "HitObjectGetPrimitiveIndexNV" Unclassed true true 69 [(Id)]
    "HitObjectGetGeometryIndexNV" Unclassed true true 69 [(Id)]
    "HitObjectGetInstanceIdNV" Unclassed true true 69 [(Id)]
    "HitObjectGetInstanceCustomIndexNV" Unclassed true true 69 [(Id)]
    "HitObjectGetWorldRayDirectionNV" Unclassed true true 69 [(Id)]
    "HitObjectGetWorldRayOriginNV" Unclassed true true 69 [(Id)]
    "HitObjectGetRayTMaxNV" Unclassed true true 69 [(Id)]
    "HitObjectGetRayTMinNV" Unclassed true true 69 [(Id)]
    "HitObjectIsEmptyNV" Unclassed true true 69 [(Id)]
    "HitObjectIsHitNV" Unclassed true true 69 [(Id)]
    "HitObjectIsMissNV" Unclassed true true 69 [(Id)]
    "ReorderThreadWithHitObjectNV" Unclassed false false 69 [(Id) (Id ?) (Id ?)]
    "ReorderThreadWithHintNV" Unclassed false false 69 [(Id) (Id)]
    "TypeHitObjectNV" TypeDeclaration false true 69 []
    "ImageSampleFootprintNV" Image true true 70 [(Id) (Id) (Id) (Id) (Enum(ImageOperands) ?)]
    "TypeVectorIdEXT" TypeDeclaration false true 71 [(Id) (Id)]
    "CooperativeVectorMatrixMulNV" Unclassed true true 72 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Enum(CooperativeMatrixOperands) ?)]
    "CooperativeVectorOuterProductAccumulateNV" Unclassed false false 73 [(Id) (Id) (Id) (Id) (Id) (Id) (Id ?)]
    "CooperativeVectorReduceSumAccumulateNV" Unclassed false false 73 [(Id) (Id) (Id)]
    "CooperativeVectorMatrixMulAddNV" Unclassed true true 72 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Enum(CooperativeMatrixOperands) ?)]
    "CooperativeMatrixConvertNV" Conversion true true 74 [(Id)]
    "EmitMeshTasksEXT" Unclassed false false 75 [(Id) (Id) (Id) (Id ?)]
    "SetMeshOutputsEXT" Unclassed false false 75 [(Id) (Id)]
    "GroupNonUniformPartitionEXT" NonUniform true true 76 [(Id)]
    "WritePackedPrimitiveIndices4x8NV" Unclassed false false 77 [(Id) (Id)]
    "FetchMicroTriangleVertexPositionNV" Unclassed true true 78 [(Id) (Id) (Id) (Id) (Id)]
    "FetchMicroTriangleVertexBarycentricNV" Unclassed true true 78 [(Id) (Id) (Id) (Id) (Id)]
    "CooperativeVectorLoadNV" Memory true true 72 [(Id) (Id) (Enum(MemoryAccess) ?)]
    "CooperativeVectorStoreNV" Memory false false 72 [(Id) (Id) (Id) (Enum(MemoryAccess) ?)]
    "HitObjectRecordFromQueryEXT" Unclassed false false 79 [(Id) (Id) (Id) (Id) (Id ?)]
    "HitObjectRecordMissEXT" Unclassed false false 79 [(Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordMissMotionEXT" Unclassed false false 80 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectGetIntersectionTriangleVertexPositionsEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetRayFlagsEXT" Unclassed true true 79 [(Id)]
    "HitObjectSetShaderBindingTableRecordIndexEXT" Unclassed false false 79 [(Id) (Id)]
    "HitObjectReorderExecuteShaderEXT" Unclassed false false 79 [(Id) (Id) (Id ?) (Id ?)]
    "HitObjectTraceReorderExecuteEXT" Unclassed false false 79 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Id ?)]
    "HitObjectTraceMotionReorderExecuteEXT" Unclassed false false 80 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id ?) (Id ?)]
    "TypeHitObjectEXT" TypeDeclaration false true 79 []
    "ReorderThreadWithHintEXT" Unclassed false false 79 [(Id) (Id)]
    "ReorderThreadWithHitObjectEXT" Unclassed false false 79 [(Id) (Id ?) (Id ?)]
    "HitObjectTraceRayEXT" Unclassed false false 79 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectTraceRayMotionEXT" Unclassed false false 80 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "HitObjectRecordEmptyEXT" Unclassed false false 79 [(Id)]
    "HitObjectExecuteShaderEXT" Unclassed false false 79 [(Id) (Id)]
    "HitObjectGetCurrentTimeEXT" Unclassed true true 80 [(Id)]
    "HitObjectGetAttributesEXT" Unclassed false false 79 [(Id) (Id)]
    "HitObjectGetHitKindEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetPrimitiveIndexEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetGeometryIndexEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetInstanceIdEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetInstanceCustomIndexEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetObjectRayOriginEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetObjectRayDirectionEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetWorldRayDirectionEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetWorldRayOriginEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetObjectToWorldEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetWorldToObjectEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetRayTMaxEXT" Unclassed true true 79 [(Id)]
    "ReportIntersectionKHR" Unclassed true true 81 [(Id) (Id)]
    "IgnoreIntersectionNV" Unclassed false false 82 []
    "TerminateRayNV" Unclassed false false 82 []
    "TraceNV" Unclassed false false 82 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "TraceMotionNV" Unclassed false false 83 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "TraceRayMotionNV" Unclassed false false 83 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "RayQueryGetIntersectionTriangleVertexPositionsKHR" Unclassed true true 84 [(Id) (Id)]
    "TypeAccelerationStructureKHR" TypeDeclaration false true 85 []
    "ExecuteCallableNV" Unclassed false false 82 [(Id) (Id)]
    "RayQueryGetIntersectionClusterIdNV" Unclassed true true 86 [(Id) (Id)]
    "HitObjectGetClusterIdNV" Unclassed true true 86 [(Id)]
    "HitObjectGetRayTMinEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetShaderBindingTableRecordIndexEXT" Unclassed true true 79 [(Id)]
    "HitObjectGetShaderRecordBufferHandleEXT" Unclassed true true 79 [(Id)]
    "HitObjectIsEmptyEXT" Unclassed true true 79 [(Id)]
    "HitObjectIsHitEXT" Unclassed true true 79 [(Id)]
    "HitObjectIsMissEXT" Unclassed true true 79 [(Id)]
    "TypeCooperativeMatrixNV" TypeDeclaration false true 87 [(Id) (Scope) (Id) (Id)]
    "CooperativeMatrixLoadNV" Unclassed true true 87 [(Id) (Id) (Id) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixStoreNV" Unclassed false false 87 [(Id) (Id) (Id) (Id) (Enum(MemoryAccess) ?)]
    "CooperativeMatrixMulAddNV" Unclassed true true 87 [(Id) (Id) (Id)]
    "CooperativeMatrixLengthNV" Unclassed true true 87 [(Id)]
    "CooperativeMatrixGetCoordinateEXT" Unclassed true true 146 [(Id) (Id)]
    "BeginInvocationInterlockEXT" Unclassed false false 88 []
    "EndInvocationInterlockEXT" Unclassed false false 88 []
    "CooperativeMatrixReduceNV" Arithmetic true true 89 [(Id) (Enum(CooperativeMatrixReduce)) (Id)]
    "CooperativeMatrixLoadTensorNV" Memory true true 90 [(Id) (Id) (Id) (Enum(MemoryAccess)) (Enum(TensorAddressingOperands))]
    "CooperativeMatrixStoreTensorNV" Memory false false 90 [(Id) (Id) (Id) (Enum(MemoryAccess)) (Enum(TensorAddressingOperands))]
    "CooperativeMatrixPerElementOpNV" Function true true 91 [(Id) (Id) (Id *)]
    "TypeTensorLayoutNV" TypeDeclaration false true 92 [(Id) (Id)]
    "TypeTensorViewNV" TypeDeclaration false true 92 [(Id) (Id) (Id *)]
    "CreateTensorLayoutNV" Unclassed true true 92 []
    "TensorLayoutSetDimensionNV" Unclassed true true 92 [(Id) (Id *)]
    "TensorLayoutSetStrideNV" Unclassed true true 92 [(Id) (Id *)]
    "TensorLayoutSliceNV" Unclassed true true 92 [(Id) (Id *)]
    "TensorLayoutSetClampValueNV" Unclassed true true 92 [(Id) (Id)]
    "CreateTensorViewNV" Unclassed true true 92 []
    "TensorViewSetDimensionNV" Unclassed true true 92 [(Id) (Id *)]
    "TensorViewSetStrideNV" Unclassed true true 92 [(Id) (Id *)]
    "DemoteToHelperInvocation" ControlFlow false false 93 []
    "IsHelperInvocationEXT" Unclassed true true 94 []
    "TensorViewSetClipNV" Unclassed true true 92 [(Id) (Id) (Id) (Id) (Id)]
    "TensorLayoutSetBlockSizeNV" Unclassed true true 92 [(Id) (Id *)]
    "CooperativeMatrixTransposeNV" Conversion true true 95 [(Id)]
    "ConvertUToImageNV" Unclassed true true 96 [(Id)]
    "ConvertUToSamplerNV" Unclassed true true 96 [(Id)]
    "ConvertImageToUNV" Unclassed true true 96 [(Id)]
    "ConvertSamplerToUNV" Unclassed true true 96 [(Id)]
    "ConvertUToSampledImageNV" Unclassed true true 96 [(Id)]
    "ConvertSampledImageToUNV" Unclassed true true 96 [(Id)]
    "SamplerImageAddressingModeNV" Unclassed false false 96 [(Literal)]
    "RawAccessChainNV" Memory true true 97 [(Id) (Id) (Id) (Id) (Enum(RawAccessChainOperands) ?)]
    "RayQueryGetIntersectionSpherePositionNV" Unclassed true true 98 [(Id) (Id)]
    "RayQueryGetIntersectionSphereRadiusNV" Unclassed true true 98 [(Id) (Id)]
    "RayQueryGetIntersectionLSSPositionsNV" Unclassed true true 99 [(Id) (Id)]
    "RayQueryGetIntersectionLSSRadiiNV" Unclassed true true 99 [(Id) (Id)]
    "RayQueryGetIntersectionLSSHitValueNV" Unclassed true true 99 [(Id) (Id)]
    "HitObjectGetSpherePositionNV" Unclassed true true 98 [(Id)]
    "HitObjectGetSphereRadiusNV" Unclassed true true 98 [(Id)]
    "HitObjectGetLSSPositionsNV" Unclassed true true 99 [(Id)]
    "HitObjectGetLSSRadiiNV" Unclassed true true 99 [(Id)]
    "HitObjectIsSphereHitNV" Unclassed true true 98 [(Id)]
    "HitObjectIsLSSHitNV" Unclassed true true 99 [(Id)]
    "RayQueryIsSphereHitNV" Unclassed true true 98 [(Id) (Id)]
    "RayQueryIsLSSHitNV" Unclassed true true 99 [(Id) (Id)]
    "SubgroupShuffleINTEL" Group true true 100 [(Id) (Id)]
    "SubgroupShuffleDownINTEL" Group true true 100 [(Id) (Id) (Id)]
    "SubgroupShuffleUpINTEL" Group true true 100 [(Id) (Id) (Id)]
    "SubgroupShuffleXorINTEL" Group true true 100 [(Id) (Id)]
    "SubgroupBlockReadINTEL" Group true true 101 [(Id)]
    "SubgroupBlockWriteINTEL" Group false false 101 [(Id) (Id)]
    "SubgroupImageBlockReadINTEL" Group true true 102 [(Id) (Id)]
    "SubgroupImageBlockWriteINTEL" Group false false 102 [(Id) (Id) (Id)]
    "SubgroupImageMediaBlockReadINTEL" Group true true 103 [(Id) (Id) (Id) (Id)]
    "SubgroupImageMediaBlockWriteINTEL" Group false false 103 [(Id) (Id) (Id) (Id) (Id)]
    "UCountLeadingZerosINTEL" Unclassed true true 104 [(Id)]
    "UCountTrailingZerosINTEL" Unclassed true true 104 [(Id)]
    "AbsISubINTEL" Unclassed true true 104 [(Id) (Id)]
    "AbsUSubINTEL" Unclassed true true 104 [(Id) (Id)]
    "IAddSatINTEL" Unclassed true true 104 [(Id) (Id)]
    "UAddSatINTEL" Unclassed true true 104 [(Id) (Id)]
    "IAverageINTEL" Unclassed true true 104 [(Id) (Id)]
    "UAverageINTEL" Unclassed true true 104 [(Id) (Id)]
    "IAverageRoundedINTEL" Unclassed true true 104 [(Id) (Id)]
    "UAverageRoundedINTEL" Unclassed true true 104 [(Id) (Id)]
    "ISubSatINTEL" Unclassed true true 104 [(Id) (Id)]
    "USubSatINTEL" Unclassed true true 104 [(Id) (Id)]
    "IMul32x16INTEL" Unclassed true true 104 [(Id) (Id)]
    "UMul32x16INTEL" Unclassed true true 104 [(Id) (Id)]
    "ConstantFunctionPointerINTEL" Unclassed true true 105 [(Id)]
    "FunctionPointerCallINTEL" Unclassed true true 105 [(Id *)]
    "AsmTargetINTEL" Unclassed false true 106 [(String)]
    "AsmINTEL" Unclassed true true 106 [(Id) (Id) (String) (String)]
    "AsmCallINTEL" Unclassed true true 106 [(Id) (Id *)]
    "AtomicFMinEXT" Atomic true true 107 [(Id) (Scope) (Id) (Id)]
    "AtomicFMaxEXT" Atomic true true 107 [(Id) (Scope) (Id) (Id)]
    "AssumeTrueKHR" Miscellaneous false false 108 [(Id)]
    "ExpectKHR" Miscellaneous true true 108 [(Id) (Id)]
    "DecorateString" Annotation false false 109 [(Id) (Enum(Decoration))]
    "MemberDecorateString" Annotation false false 109 [(Id) (Literal) (Enum(Decoration))]
    "VmeImageINTEL" Unclassed true true 110 [(Id) (Id)]
    "TypeVmeImageINTEL" Unclassed false true 110 [(Id)]
    "TypeAvcImePayloadINTEL" Unclassed false true 110 []
    "TypeAvcRefPayloadINTEL" Unclassed false true 110 []
    "TypeAvcSicPayloadINTEL" Unclassed false true 110 []
    "TypeAvcMcePayloadINTEL" Unclassed false true 110 []
    "TypeAvcMceResultINTEL" Unclassed false true 110 []
    "TypeAvcImeResultINTEL" Unclassed false true 110 []
    "TypeAvcImeResultSingleReferenceStreamoutINTEL" Unclassed false true 110 []
    "TypeAvcImeResultDualReferenceStreamoutINTEL" Unclassed false true 110 []
    "TypeAvcImeSingleReferenceStreaminINTEL" Unclassed false true 110 []
    "TypeAvcImeDualReferenceStreaminINTEL" Unclassed false true 110 []
    "TypeAvcRefResultINTEL" Unclassed false true 110 []
    "TypeAvcSicResultINTEL" Unclassed false true 110 []
    "SubgroupAvcMceGetDefaultInterBaseMultiReferencePenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceSetInterBaseMultiReferencePenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceGetDefaultInterShapePenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceSetInterShapePenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceGetDefaultInterDirectionPenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceSetInterDirectionPenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceGetDefaultIntraLumaShapePenaltyINTEL" Unclassed true true 111 [(Id) (Id)]
    "SubgroupAvcMceGetDefaultInterMotionVectorCostTableINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceGetDefaultHighPenaltyCostTableINTEL" Unclassed true true 110 []
    "SubgroupAvcMceGetDefaultMediumPenaltyCostTableINTEL" Unclassed true true 110 []
    "SubgroupAvcMceGetDefaultLowPenaltyCostTableINTEL" Unclassed true true 110 []
    "SubgroupAvcMceSetMotionVectorCostFunctionINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcMceGetDefaultIntraLumaModePenaltyINTEL" Unclassed true true 111 [(Id) (Id)]
    "SubgroupAvcMceGetDefaultNonDcLumaIntraPenaltyINTEL" Unclassed true true 111 []
    "SubgroupAvcMceGetDefaultIntraChromaModeBasePenaltyINTEL" Unclassed true true 112 []
    "SubgroupAvcMceSetAcOnlyHaarINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceSetSourceInterlacedFieldPolarityINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceSetSingleReferenceInterlacedFieldPolarityINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcMceSetDualReferenceInterlacedFieldPolaritiesINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcMceConvertToImePayloadINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceConvertToImeResultINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceConvertToRefPayloadINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceConvertToRefResultINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceConvertToSicPayloadINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceConvertToSicResultINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetMotionVectorsINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterDistortionsINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetBestInterDistortionsINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterMajorShapeINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterMinorShapeINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterDirectionsINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterMotionVectorCountINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterReferenceIdsINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcMceGetInterReferenceInterlacedFieldPolaritiesINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeInitializeINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeSetSingleReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeSetDualReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeRefWindowSizeINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeAdjustRefOffsetINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeConvertToMcePayloadINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeSetMaxMotionVectorCountINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeSetUnidirectionalMixDisableINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeSetEarlySearchTerminationThresholdINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeSetWeightedSadINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceStreaminINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceStreaminINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceStreamoutINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceStreamoutINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithSingleReferenceStreaminoutINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcImeEvaluateWithDualReferenceStreaminoutINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcImeConvertToMceResultINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeGetSingleReferenceStreaminINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeGetDualReferenceStreaminINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeStripSingleReferenceStreamoutINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeStripDualReferenceStreamoutINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeMotionVectorsINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeDistortionsINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeGetStreamoutSingleReferenceMajorShapeReferenceIdsINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeGetStreamoutDualReferenceMajorShapeMotionVectorsINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeGetStreamoutDualReferenceMajorShapeDistortionsINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeGetStreamoutDualReferenceMajorShapeReferenceIdsINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcImeGetBorderReachedINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcImeGetTruncatedSearchIndicationINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeGetUnidirectionalEarlySearchTerminationINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeGetWeightingPatternMinimumMotionVectorINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcImeGetWeightingPatternMinimumDistortionINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcFmeInitializeINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcBmeInitializeINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcRefConvertToMcePayloadINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcRefSetBidirectionalMixDisableINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcRefSetBilinearFilterEnableINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcRefEvaluateWithSingleReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcRefEvaluateWithDualReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcRefEvaluateWithMultiReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcRefEvaluateWithMultiReferenceInterlacedINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcRefConvertToMceResultINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcSicInitializeINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcSicConfigureSkcINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcSicConfigureIpeLumaINTEL" Unclassed true true 111 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcSicConfigureIpeLumaChromaINTEL" Unclassed true true 112 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupAvcSicGetMotionVectorMaskINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcSicConvertToMcePayloadINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcSicSetIntraLumaShapePenaltyINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcSicSetIntraLumaModeCostFunctionINTEL" Unclassed true true 111 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcSicSetIntraChromaModeCostFunctionINTEL" Unclassed true true 112 [(Id) (Id)]
    "SubgroupAvcSicSetBilinearFilterEnableINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcSicSetSkcForwardTransformEnableINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcSicSetBlockBasedRawSkipSadINTEL" Unclassed true true 110 [(Id) (Id)]
    "SubgroupAvcSicEvaluateIpeINTEL" Unclassed true true 111 [(Id) (Id)]
    "SubgroupAvcSicEvaluateWithSingleReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcSicEvaluateWithDualReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcSicEvaluateWithMultiReferenceINTEL" Unclassed true true 110 [(Id) (Id) (Id)]
    "SubgroupAvcSicEvaluateWithMultiReferenceInterlacedINTEL" Unclassed true true 110 [(Id) (Id) (Id) (Id)]
    "SubgroupAvcSicConvertToMceResultINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcSicGetIpeLumaShapeINTEL" Unclassed true true 111 [(Id)]
    "SubgroupAvcSicGetBestIpeLumaDistortionINTEL" Unclassed true true 111 [(Id)]
    "SubgroupAvcSicGetBestIpeChromaDistortionINTEL" Unclassed true true 110 [(Id)]
    "SubgroupAvcSicGetPackedIpeLumaModesINTEL" Unclassed true true 111 [(Id)]
    "SubgroupAvcSicGetIpeChromaModeINTEL" Unclassed true true 112 [(Id)]
    "SubgroupAvcSicGetPackedSkcLumaCountThresholdINTEL" Unclassed true true 111 [(Id)]
    "SubgroupAvcSicGetPackedSkcLumaSumThresholdINTEL" Unclassed true true 111 [(Id)]
    "SubgroupAvcSicGetInterRawSadsINTEL" Unclassed true true 110 [(Id)]
    "VariableLengthArrayINTEL" Memory true true 113 [(Id)]
    "SaveMemoryINTEL" Memory true true 113 []
    "RestoreMemoryINTEL" Memory false false 113 [(Id)]
    "ArbitraryFloatSinCosPiALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCastALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCastFromIntALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCastToIntALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatAddALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSubALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatMulALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatDivALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatGTALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatGEALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatLTALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatLEALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatEQALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal)]
    "ArbitraryFloatRecipALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatRSqrtALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCbrtALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatHypotALTERA" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSqrtALTERA" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLogINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLog2INTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLog10INTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatLog1pINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExpINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExp2INTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExp10INTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatExpm1INTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSinINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCosINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSinCosINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatSinPiINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatCosPiINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatASinINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatASinPiINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatACosINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatACosPiINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatATanINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatATanPiINTEL" Unclassed true true 114 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatATan2INTEL" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatPowINTEL" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatPowRINTEL" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "ArbitraryFloatPowNINTEL" Unclassed true true 114 [(Id) (Literal) (Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "LoopControlINTEL" Unclassed false false 115 [(Literal *)]
    "AliasDomainDeclINTEL" Unclassed false true 116 [(Id ?)]
    "AliasScopeDeclINTEL" Unclassed false true 116 [(Id) (Id ?)]
    "AliasScopeListDeclINTEL" Unclassed false true 116 [(Id *)]
    "FixedSqrtALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedRecipALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedRsqrtALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedCosALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinCosALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinPiALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedCosPiALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedSinCosPiALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedLogALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "FixedExpALTERA" Unclassed true true 117 [(Id) (Literal) (Literal) (Literal) (Literal) (Literal)]
    "PtrCastToCrossWorkgroupALTERA" Unclassed true true 118 [(Id)]
    "CrossWorkgroupCastToPtrALTERA" Unclassed true true 118 [(Id)]
    "ReadPipeBlockingALTERA" Unclassed true true 119 [(Id) (Id)]
    "WritePipeBlockingALTERA" Unclassed true true 119 [(Id) (Id)]
    "FPGARegALTERA" Unclassed true true 120 [(Id)]
    "RayQueryGetRayTMinKHR" Unclassed true true 53 [(Id)]
    "RayQueryGetRayFlagsKHR" Unclassed true true 53 [(Id)]
    "RayQueryGetIntersectionTKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionInstanceCustomIndexKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionInstanceIdKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionGeometryIndexKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionPrimitiveIndexKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionBarycentricsKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionFrontFaceKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionCandidateAABBOpaqueKHR" Unclassed true true 53 [(Id)]
    "RayQueryGetIntersectionObjectRayDirectionKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionObjectRayOriginKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetWorldRayDirectionKHR" Unclassed true true 53 [(Id)]
    "RayQueryGetWorldRayOriginKHR" Unclassed true true 53 [(Id)]
    "RayQueryGetIntersectionObjectToWorldKHR" Unclassed true true 53 [(Id) (Id)]
    "RayQueryGetIntersectionWorldToObjectKHR" Unclassed true true 53 [(Id) (Id)]
    "AtomicFAddEXT" Atomic true true 121 [(Id) (Scope) (Id) (Id)]
    "TypeBufferSurfaceINTEL" TypeDeclaration false true 122 [(Enum(AccessQualifier))]
    "TypeStructContinuedINTEL" TypeDeclaration false false 123 [(Id *)]
    "ConstantCompositeContinuedINTEL" ConstantCreation false false 123 [(Id *)]
    "SpecConstantCompositeContinuedINTEL" ConstantCreation false false 123 [(Id *)]
    "CompositeConstructContinuedINTEL" Composite true true 123 [(Id *)]
    "ConvertFToBF16INTEL" Conversion true true 124 [(Id)]
    "ConvertBF16ToFINTEL" Conversion true true 124 [(Id)]
    "ControlBarrierArriveINTEL" Barrier false false 125 [(Scope) (Scope) (Id)]
    "ControlBarrierWaitINTEL" Barrier false false 125 [(Scope) (Scope) (Id)]
    "ArithmeticFenceEXT" Miscellaneous true true 126 [(Id)]
    "TaskSequenceCreateALTERA" Unclassed true true 127 [(Id) (Literal) (Literal) (Literal) (Literal)]
    "TaskSequenceAsyncALTERA" Unclassed false false 127 [(Id) (Id *)]
    "TaskSequenceGetALTERA" Unclassed true true 127 [(Id)]
    "TaskSequenceReleaseALTERA" Unclassed false false 127 [(Id)]
    "TypeTaskSequenceALTERA" Unclassed false true 127 []
    "SubgroupBlockPrefetchINTEL" Group false false 128 [(Id) (Id) (Enum(MemoryAccess) ?)]
    "Subgroup2DBlockLoadINTEL" Group false false 129 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockLoadTransformINTEL" Group false false 130 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockLoadTransposeINTEL" Group false false 131 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockPrefetchINTEL" Group false false 129 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "Subgroup2DBlockStoreINTEL" Group false false 129 [(Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id) (Id)]
    "SubgroupMatrixMultiplyAccumulateINTEL" Group true true 132 [(Id) (Id) (Id) (Id) (Enum(MatrixMultiplyAccumulateOperands) ?)]
    "BitwiseFunctionINTEL" Bit true true 133 [(Id) (Id) (Id) (Id)]
    "UntypedVariableLengthArrayINTEL" Memory true true 134 [(Id) (Id)]
    "ConditionalExtensionINTEL" Extension false false 135 [(Id) (String)]
    "ConditionalEntryPointINTEL" ModeSetting false false 135 [(Id) (Enum(ExecutionModel)) (Id) (String) (Id *)]
    "ConditionalCapabilityINTEL" ModeSetting false false 135 [(Id) (Enum(Capability))]
    "SpecConstantTargetINTEL" ConstantCreation true true 136 [(Literal) (Literal *)]
    "SpecConstantArchitectureINTEL" ConstantCreation true true 136 [(Literal) (Literal) (Literal) (Literal)]
    "SpecConstantCapabilitiesINTEL" ConstantCreation true true 136 [(Enum(Capability) *)]
    "ConditionalCopyObjectINTEL" Composite true true 135 [(Id *)]
    "GroupIMulKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupFMulKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupBitwiseAndKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupBitwiseOrKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupBitwiseXorKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupLogicalAndKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupLogicalOrKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "GroupLogicalXorKHR" Group true true 137 [(Scope) (Enum(GroupOperation)) (Id)]
    "RoundFToTF32INTEL" Conversion true true 138 [(Id)]
    "MaskedGatherINTEL" Memory true true 139 [(Id) (Literal) (Id) (Id)]
    "MaskedScatterINTEL" Memory false false 139 [(Id) (Id) (Literal) (Id)]
    "ConvertHandleToImageINTEL" Image true true 140 [(Id)]
    "ConvertHandleToSamplerINTEL" Image true true 140 [(Id)]
    "ConvertHandleToSampledImageINTEL" Image true true 140 [(Id)]
    "FDot2MixAcc32VALVE" Unclassed true true 141 [(Id) (Id) (Id)]
    "FDot2MixAcc16VALVE" Unclassed true true 142 [(Id) (Id) (Id)]
    "FDot4MixAcc32VALVE" Unclassed true true 143 [(Id) (Id) (Id)]
];

pub(crate) static REQUIREMENTS: [Requirement; 473] = requirement_rows![
    Some(0), [] []
    Some(0), [Matrix] []
    Some(0), [Shader] []
    Some(0), [Kernel] []
    Some(0), [DeviceEnqueue] []
    Some(0), [Pipes] []
    Some(0), [Addresses PhysicalStorageBufferAddresses] []
    Some(0), [LiteralSampler] []
    Some(0), [Addresses UntypedPointersKHR] []
    Some(0), [Addresses VariablePointers VariablePointersStorageBuffer PhysicalStorageBufferAddresses] []
    Some(0), [Addresses] []
    Some(0), [Kernel ImageQuery] []
    Some(0), [ImageQuery] []
    Some(0), [Shader BitInstructions] []
    Some(0), [DerivativeControl] []
    Some(0), [Geometry] []
    Some(0), [GeometryStreams] []
    Some(0), [Groups] []
    Some(0), [SparseResidency] []
    None, [SparseResidency] []
    Some(1), [Addresses] []
    Some(1), [PipeStorage] []
    Some(1), [SubgroupDispatch] []
    Some(1), [NamedBarrier] []
    Some(1), [] []
    Some(2), [] []
    Some(2), [] ["SPV_GOOGLE_hlsl_functionality1"]
    Some(3), [GroupNonUniform] []
    Some(3), [GroupNonUniformVote] []
    Some(3), [GroupNonUniformBallot] []
    Some(3), [GroupNonUniformShuffle] []
    Some(3), [GroupNonUniformShuffleRelative] []
    Some(3), [GroupNonUniformArithmetic GroupNonUniformClustered GroupNonUniformPartitionedEXT] []
    Some(3), [GroupNonUniformQuad] []
    Some(4), [] []
    Some(4), [Addresses VariablePointers VariablePointersStorageBuffer] []
    None, [TileImageColorReadAccessEXT] []
    None, [TileImageDepthReadAccessEXT] []
    None, [TileImageStencilReadAccessEXT] []
    None, [TensorsARM] []
    None, [GraphARM] []
    Some(6), [Shader] ["SPV_KHR_terminate_invocation"]
    None, [UntypedPointersKHR] []
    None, [SubgroupBallotKHR] ["SPV_KHR_shader_ballot"]
    None, [FMAKHR] []
    None, [SubgroupVoteKHR] ["SPV_KHR_subgroup_vote"]
    None, [GroupNonUniformRotateKHR] []
    None, [] ["SPV_KHR_relaxed_extended_instruction"]
    None, [RayTracingKHR] ["SPV_KHR_ray_tracing"]
    None, [RayTracingKHR RayQueryKHR] ["SPV_KHR_ray_tracing" "SPV_KHR_ray_query"]
    Some(6), [DotProduct] ["SPV_KHR_integer_dot_product"]
    None, [CooperativeMatrixKHR] []
    None, [ReplicatedCompositesEXT] []
    None, [RayQueryKHR] ["SPV_KHR_ray_query"]
    None, [TextureSampleWeightedQCOM] []
    None, [TextureBoxFilterQCOM] []
    None, [TextureBlockMatchQCOM] []
    None, [CooperativeMatrixConversionQCOM] []
    None, [TextureBlockMatch2QCOM] []
    None, [Groups] ["SPV_AMD_shader_ballot"]
    None, [FragmentMaskAMD] ["SPV_AMD_shader_fragment_mask"]
    None, [ShaderClockKHR] []
    None, [ShaderEnqueueAMDX] []
    None, [QuadControlKHR] []
    None, [DescriptorHeapEXT] []
    None, [AbortKHR] []
    None, [ConstantDataKHR] []
    None, [PoisonFreezeKHR] []
    None, [ShaderInvocationReorderNV RayTracingMotionBlurNV] []
    None, [ShaderInvocationReorderNV] []
    None, [ImageFootprintNV] ["SPV_NV_shader_image_footprint"]
    None, [CooperativeVectorNV LongVectorEXT] []
    None, [CooperativeVectorNV] []
    None, [CooperativeVectorTrainingNV] []
    None, [CooperativeMatrixConversionsNV CooperativeMatrixConversionsEXT] []
    None, [MeshShadingEXT] []
    None, [GroupNonUniformPartitionedEXT] []
    None, [MeshShadingNV] ["SPV_NV_mesh_shader"]
    None, [DisplacementMicromapNV] []
    None, [ShaderInvocationReorderEXT] []
    None, [ShaderInvocationReorderEXT RayTracingMotionBlurNV] []
    None, [RayTracingNV RayTracingKHR] ["SPV_NV_ray_tracing" "SPV_KHR_ray_tracing"]
    None, [RayTracingNV] ["SPV_NV_ray_tracing"]
    None, [RayTracingMotionBlurNV] ["SPV_NV_ray_tracing_motion_blur"]
    None, [RayQueryPositionFetchKHR] []
    None, [RayTracingNV RayTracingKHR RayQueryKHR DisplacementMicromapNV] ["SPV_NV_ray_tracing" "SPV_KHR_ray_tracing" "SPV_KHR_ray_query" "SPV_NV_displacement_micromap"]
    None, [RayTracingClusterAccelerationStructureNV] []
    None, [CooperativeMatrixNV] ["SPV_NV_cooperative_matrix"]
    None, [FragmentShaderSampleInterlockEXT FragmentShaderPixelInterlockEXT FragmentShaderShadingRateInterlockEXT] ["SPV_EXT_fragment_shader_interlock"]
    None, [CooperativeMatrixReductionsNV] []
    None, [CooperativeMatrixTensorAddressingNV] []
    None, [CooperativeMatrixPerElementOperationsNV] []
    None, [TensorAddressingNV] []
    Some(6), [DemoteToHelperInvocation] []
    None, [DemoteToHelperInvocation] ["SPV_EXT_demote_to_helper_invocation"]
    None, [CooperativeMatrixConversionsNV] []
    None, [BindlessTextureNV] []
    None, [RawAccessChainsNV] []
    None, [RayTracingSpheresGeometryNV] []
    None, [RayTracingLinearSweptSpheresGeometryNV] []
    None, [SubgroupShuffleINTEL] []
    None, [SubgroupBufferBlockIOINTEL] []
    None, [SubgroupImageBlockIOINTEL] []
    None, [SubgroupImageMediaBlockIOINTEL] []
    None, [IntegerFunctions2INTEL] []
    None, [FunctionPointersINTEL] ["SPV_INTEL_function_pointers"]
    None, [AsmINTEL] []
    None, [AtomicFloat16MinMaxEXT AtomicFloat32MinMaxEXT AtomicFloat64MinMaxEXT AtomicFloat16VectorNV] []
    None, [ExpectAssumeKHR] ["SPV_KHR_expect_assume"]
    Some(4), [] ["SPV_GOOGLE_decorate_string" "SPV_GOOGLE_hlsl_functionality1"]
    None, [SubgroupAvcMotionEstimationINTEL] []
    None, [SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationIntraINTEL] []
    None, [SubgroupAvcMotionEstimationINTEL SubgroupAvcMotionEstimationChromaINTEL] []
    None, [VariableLengthArrayINTEL] []
    None, [ArbitraryPrecisionFloatingPointALTERA] []
    None, [UnstructuredLoopControlsINTEL] ["SPV_INTEL_unstructured_loop_controls"]
    None, [MemoryAccessAliasingINTEL] ["SPV_INTEL_memory_access_aliasing"]
    None, [ArbitraryPrecisionFixedPointALTERA] []
    None, [USMStorageClassesALTERA] []
    None, [BlockingPipesALTERA] []
    None, [FPGARegALTERA] []
    None, [AtomicFloat16AddEXT AtomicFloat32AddEXT AtomicFloat64AddEXT AtomicFloat16VectorNV] ["SPV_EXT_shader_atomic_float_add" "SPV_NV_shader_atomic_fp16_vector"]
    None, [VectorComputeINTEL] []
    None, [LongCompositesINTEL] []
    None, [BFloat16ConversionINTEL] []
    None, [SplitBarrierINTEL] []
    None, [ArithmeticFenceEXT] []
    None, [TaskSequenceALTERA] []
    None, [SubgroupBufferPrefetchINTEL] []
    None, [Subgroup2DBlockIOINTEL] []
    None, [Subgroup2DBlockTransformINTEL] []
    None, [Subgroup2DBlockTransposeINTEL] []
    None, [SubgroupMatrixMultiplyAccumulateINTEL] []
    None, [TernaryBitwiseFunctionINTEL] []
    None, [UntypedVariableLengthArrayINTEL] []
    None, [SpecConditionalINTEL] []
    None, [FunctionVariantsINTEL] []
    None, [GroupUniformArithmeticKHR] []
    None, [TensorFloat32RoundingINTEL] []
    None, [MaskedGatherScatterINTEL] []
    None, [BindlessImagesINTEL] []
    None, [DotProductFloat16AccFloat32VALVE DotProductBFloat16AccVALVE] []
    None, [DotProductFloat16AccFloat16VALVE DotProductBFloat16AccVALVE] []
    None, [DotProductFloat8AccFloat32VALVE] []
    None, [BitcastExtractEXT] []
    None, [ImageGatherLinearQCOM ImageGatherExtendedModesQCOM] []
    None, [CooperativeMatrixGetCoordinateEXT] []
    None, [] []
    None, [Float64] []
    None, [InterpolationFunction] []
    Some(0), [ImageGatherExtended] []
    Some(0), [MinLod] []
    Some(5), [VulkanMemoryModel] ["SPV_KHR_vulkan_memory_model"]
    Some(6), [] []
    None, [FloatControls2 FPFastMathModeINTEL] []
    None, [FloatControls2] []
    None, [FPGALoopControlsALTERA] []
    None, [OptNoneEXT] []
    Some(0), [AtomicStorage] []
    None, [RayQueryKHR RayTracingKHR] []
    None, [RayTraversalPrimitiveCullingKHR] []
    None, [RayTracingOpacityMicromapEXT] []
    None, [FragmentShadingRateKHR] []
    Some(0), [Tessellation] []
    None, [MeshShadingNV] []
    None, [RayTracingNV RayTracingKHR] []
    Some(5), [PhysicalStorageBufferAddresses] ["SPV_EXT_physical_storage_buffer" "SPV_KHR_physical_storage_buffer"]
    Some(0), [TransformFeedback] []
    Some(0), [Geometry Tessellation] []
    Some(0), [Geometry Tessellation MeshShadingNV MeshShadingEXT] []
    Some(0), [Geometry MeshShadingNV MeshShadingEXT] []
    Some(1), [Kernel] []
    Some(2), [SubgroupDispatch] []
    Some(2), [Kernel] []
    None, [Shader] ["SPV_KHR_subgroup_uniform_control_flow"]
    None, [SampleMaskPostDepthCoverage] ["SPV_KHR_post_depth_coverage"]
    Some(4), [DenormPreserve] ["SPV_KHR_float_controls"]
    Some(4), [DenormFlushToZero] ["SPV_KHR_float_controls"]
    Some(4), [SignedZeroInfNanPreserve] ["SPV_KHR_float_controls"]
    Some(4), [RoundingModeRTE] ["SPV_KHR_float_controls"]
    Some(4), [RoundingModeRTZ] ["SPV_KHR_float_controls"]
    None, [TileShadingQCOM] []
    None, [Shader] ["SPV_AMD_shader_early_and_late_fragment_tests"]
    None, [StencilExportEXT] ["SPV_EXT_shader_stencil_export"]
    None, [StencilExportEXT] ["SPV_AMD_shader_early_and_late_fragment_tests" "SPV_EXT_shader_stencil_export"]
    None, [MeshShadingNV MeshShadingEXT] ["SPV_NV_mesh_shader" "SPV_EXT_mesh_shader"]
    None, [ComputeDerivativeGroupQuadsKHR] ["SPV_NV_compute_shader_derivatives" "SPV_KHR_compute_shader_derivatives"]
    None, [ComputeDerivativeGroupLinearKHR] ["SPV_NV_compute_shader_derivatives" "SPV_KHR_compute_shader_derivatives"]
    None, [FragmentShaderPixelInterlockEXT] ["SPV_EXT_fragment_shader_interlock"]
    None, [FragmentShaderSampleInterlockEXT] ["SPV_EXT_fragment_shader_interlock"]
    None, [FragmentShaderShadingRateInterlockEXT] ["SPV_EXT_fragment_shader_interlock"]
    None, [Shader64BitIndexingEXT] []
    None, [RoundToInfinityINTEL] []
    None, [KernelAttributesINTEL] ["SPV_INTEL_kernel_attributes"]
    None, [FPGAKernelAttributesINTEL] ["SPV_INTEL_kernel_attributes"]
    None, [FPGAKernelAttributesINTEL] []
    None, [Shader] ["SPV_KHR_maximal_reconvergence"]
    None, [FPGAKernelAttributesv2INTEL] []
    None, [RegisterLimitsINTEL] []
    None, [RayTracingOpacityMicromapExecutionModeKHR] []
    Some(0), [Shader VectorComputeINTEL] []
    Some(0), [GenericPointer] []
    Some(3), [Shader] ["SPV_KHR_storage_buffer_storage_class" "SPV_KHR_variable_pointers"]
    Some(4), [MeshShadingEXT] ["SPV_EXT_mesh_shader"]
    Some(0), [Sampled1D] []
    Some(0), [SampledRect] []
    Some(0), [SampledBuffer] []
    Some(0), [InputAttachment] []
    Some(0), [StorageImageExtendedFormats] []
    Some(0), [Int64ImageEXT] []
    None, [FunctionFloatControlINTEL] []
    Some(0), [Linkage] []
    None, [Linkage] ["SPV_KHR_linkonce_odr"]
    None, [GlobalVariableHostAccessINTEL] []
    Some(0), [RuntimeAlignedAttributeALTERA] []
    Some(0), [Shader Kernel] []
    Some(0), [SampleRateShading] []
    Some(0), [Shader UniformDecoration] []
    Some(4), [Shader UniformDecoration] []
    Some(0), [Kernel FloatControls2] []
    Some(2), [Addresses] []
    None, [Float8EXT] []
    Some(4), [] ["SPV_KHR_no_integer_wrap_decoration"]
    None, [] ["SPV_QCOM_image_processing"]
    None, [] ["SPV_QCOM_image_processing2"]
    None, [] ["SPV_AMD_shader_explicit_vertex_parameter"]
    None, [SampleMaskOverrideCoverageNV] ["SPV_NV_sample_mask_override_coverage"]
    None, [GeometryShaderPassthroughNV] ["SPV_NV_geometry_shader_passthrough"]
    None, [ShaderViewportMaskNV] []
    None, [ShaderStereoViewNV] ["SPV_NV_stereo_view_rendering"]
    None, [FragmentBarycentricKHR] ["SPV_NV_fragment_shader_barycentric" "SPV_KHR_fragment_shader_barycentric"]
    Some(5), [ShaderNonUniform] ["SPV_EXT_descriptor_indexing"]
    None, [PushConstantBanksNV] []
    None, [IndirectReferencesINTEL] ["SPV_INTEL_function_pointers"]
    Some(4), [] ["SPV_GOOGLE_hlsl_functionality1"]
    None, [] ["SPV_GOOGLE_user_type"]
    None, [FPGAMemoryAttributesALTERA] []
    None, [FPGAMemoryAccessesALTERA] []
    None, [FPGAClusterAttributesALTERA] []
    None, [LoopFuseALTERA] []
    None, [FPGADSPControlALTERA] []
    None, [MemoryAccessAliasingINTEL] []
    None, [FPGAInvocationPipeliningAttributesALTERA] []
    None, [FPGABufferLocationALTERA] []
    None, [IOPipesALTERA] []
    None, [FPGAClusterAttributesV2ALTERA] []
    None, [FPMaxErrorINTEL] []
    None, [FPGALatencyControlALTERA] []
    None, [FPGAArgumentInterfacesALTERA] []
    None, [GlobalVariableFPGADecorationsALTERA] []
    None, [CacheControlsINTEL] []
    None, [CooperativeMatrixConversionsEXT] []
    Some(0), [ClipDistance] []
    Some(0), [CullDistance] []
    Some(0), [Geometry Tessellation RayTracingNV RayTracingKHR MeshShadingNV MeshShadingEXT] []
    Some(0), [Geometry ShaderLayer ShaderViewportIndexLayerEXT MeshShadingNV MeshShadingEXT] []
    Some(0), [MultiViewport ShaderViewportIndex ShaderViewportIndexLayerEXT MeshShadingNV MeshShadingEXT] []
    Some(0), [Kernel GroupNonUniform SubgroupBallotKHR] []
    Some(0), [Kernel GroupNonUniform] []
    Some(0), [CoreBuiltinsARM] []
    Some(3), [SubgroupBallotKHR GroupNonUniformBallot] ["SPV_KHR_shader_ballot"]
    Some(3), [DrawParameters] ["SPV_KHR_shader_draw_parameters"]
    Some(3), [DrawParameters MeshShadingNV MeshShadingEXT] ["SPV_KHR_shader_draw_parameters" "SPV_NV_mesh_shader" "SPV_EXT_mesh_shader"]
    None, [FragmentShadingRateKHR] ["SPV_KHR_fragment_shading_rate"]
    Some(3), [DeviceGroup] ["SPV_KHR_device_group"]
    Some(3), [MultiView] ["SPV_KHR_multiview"]
    None, [ShaderViewportMaskNV MeshShadingNV] ["SPV_NV_viewport_array2" "SPV_NV_mesh_shader"]
    None, [PerViewAttributesNV MeshShadingNV] ["SPV_NVX_multiview_per_view_attributes" "SPV_NV_mesh_shader"]
    None, [FragmentFullyCoveredEXT] ["SPV_EXT_fragment_fully_covered"]
    None, [FragmentDensityEXT] ["SPV_EXT_fragment_invocation_density" "SPV_NV_shading_rate"]
    None, [MeshShadingEXT] ["SPV_EXT_mesh_shader"]
    None, [RayTracingPositionFetchKHR] []
    None, [RayTracingDisplacementMicromapNV] []
    None, [RayTracingSpheresGeometryNV] ["SPV_NV_linear_swept_spheres"]
    None, [RayTracingLinearSweptSpheresGeometryNV] ["SPV_NV_linear_swept_spheres"]
    None, [ShaderSMBuiltinsNV] ["SPV_NV_shader_sm_builtins"]
    None, [RayTracingClusterAccelerationStructureNV] ["SPV_NV_cluster_acceleration_structure"]
    None, [RayCullMaskKHR] ["SPV_KHR_ray_cull_mask"]
    Some(5), [VulkanMemoryModel] []
    None, [RayTracingKHR] []
    Some(0), [Kernel GroupNonUniformArithmetic GroupNonUniformBallot] []
    Some(3), [GroupNonUniformClustered] []
    Some(0), [Int64] []
    Some(0), [ImageBasic] []
    Some(0), [] ["SPV_AMD_shader_ballot"]
    Some(0), [SampledCubeArray] []
    Some(1), [DeviceEnqueue] []
    Some(1), [Pipes] []
    Some(3), [] []
    Some(5), [] []
    None, [] ["SPV_ARM_core_builtins"]
    None, [] ["SPV_EXT_shader_tile_image"]
    None, [] ["SPV_ARM_tensors"]
    None, [] ["SPV_ARM_graph"]
    None, [] ["SPV_ARM_cooperative_matrix_layouts"]
    None, [] ["SPV_EXT_float8"]
    None, [Float8EXT CooperativeMatrixKHR] ["SPV_EXT_float8"]
    None, [Shader] ["SPV_KHR_fragment_shading_rate"]
    None, [] ["SPV_KHR_shader_ballot"]
    Some(3), [Shader] ["SPV_KHR_shader_draw_parameters"]
    None, [Shader] ["SPV_KHR_workgroup_memory_explicit_layout"]
    None, [WorkgroupMemoryExplicitLayoutKHR] ["SPV_KHR_workgroup_memory_explicit_layout"]
    None, [] ["SPV_KHR_subgroup_vote"]
    Some(3), [] ["SPV_KHR_16bit_storage"]
    Some(3), [StorageBuffer16BitAccess] ["SPV_KHR_16bit_storage"]
    Some(3), [] ["SPV_KHR_device_group"]
    Some(3), [Shader] ["SPV_KHR_multiview"]
    Some(3), [Shader] ["SPV_KHR_variable_pointers"]
    Some(3), [VariablePointersStorageBuffer] ["SPV_KHR_variable_pointers"]
    None, [AtomicStorage] ["SPV_KHR_shader_atomic_counter_ops"]
    None, [] ["SPV_KHR_post_depth_coverage"]
    Some(5), [] ["SPV_KHR_8bit_storage"]
    Some(5), [StorageBuffer8BitAccess] ["SPV_KHR_8bit_storage"]
    Some(4), [] ["SPV_KHR_float_controls"]
    None, [Shader] ["SPV_KHR_ray_query"]
    None, [] ["SPV_KHR_untyped_pointers"]
    None, [RayQueryKHR RayTracingKHR] ["SPV_KHR_ray_query" "SPV_KHR_ray_tracing"]
    None, [Shader] ["SPV_KHR_ray_tracing"]
    None, [Shader] ["SPV_QCOM_tile_shading"]
    None, [CooperativeMatrixKHR] ["SPV_QCOM_cooperative_matrix_conversion"]
    None, [Shader] ["SPV_AMD_gpu_shader_half_float_fetch"]
    None, [Shader] ["SPV_AMD_texture_gather_bias_lod"]
    None, [Shader] ["SPV_AMD_shader_fragment_mask"]
    None, [Shader] ["SPV_EXT_shader_stencil_export"]
    None, [Shader] ["SPV_AMD_shader_image_load_store_lod"]
    None, [Shader] ["SPV_EXT_shader_image_int64"]
    None, [] ["SPV_KHR_shader_clock"]
    None, [Shader] ["SPV_AMDX_shader_enqueue"]
    None, [] ["SPV_KHR_quad_control"]
    None, [] ["SPV_INTEL_int4"]
    None, [Int4TypeINTEL CooperativeMatrixKHR] ["SPV_INTEL_int4"]
    None, [] ["SPV_KHR_bfloat16"]
    None, [BFloat16TypeKHR] ["SPV_KHR_bfloat16"]
    None, [BFloat16TypeKHR CooperativeMatrixKHR] ["SPV_KHR_bfloat16"]
    None, [] ["SPV_KHR_abort"]
    None, [UntypedPointersKHR] ["SPV_EXT_descriptor_heap"]
    None, [] ["SPV_KHR_constant_data"]
    None, [] ["SPV_KHR_poison_freeze"]
    None, [SampleRateShading] ["SPV_NV_sample_mask_override_coverage"]
    None, [Geometry] ["SPV_NV_geometry_shader_passthrough"]
    None, [MultiViewport] ["SPV_EXT_shader_viewport_index_layer" "SPV_NV_viewport_array2"]
    None, [ShaderViewportIndexLayerEXT] ["SPV_NV_viewport_array2"]
    None, [ShaderViewportMaskNV] ["SPV_NV_stereo_view_rendering"]
    None, [MultiView] ["SPV_NVX_multiview_per_view_attributes"]
    None, [Shader] ["SPV_EXT_fragment_fully_covered"]
    None, [Shader] ["SPV_NV_mesh_shader"]
    None, [] ["SPV_NV_shader_image_footprint"]
    None, [Shader] ["SPV_EXT_mesh_shader"]
    None, [] ["SPV_NV_fragment_shader_barycentric" "SPV_KHR_fragment_shader_barycentric"]
    None, [Shader] ["SPV_NV_compute_shader_derivatives" "SPV_KHR_compute_shader_derivatives"]
    None, [Shader] ["SPV_EXT_fragment_invocation_density" "SPV_NV_shading_rate"]
    None, [] ["SPV_NV_shader_subgroup_partitioned" "SPV_EXT_shader_subgroup_partitioned"]
    Some(5), [Shader] ["SPV_EXT_descriptor_indexing"]
    Some(5), [InputAttachment] ["SPV_EXT_descriptor_indexing"]
    Some(5), [SampledBuffer] ["SPV_EXT_descriptor_indexing"]
    Some(5), [ImageBuffer] ["SPV_EXT_descriptor_indexing"]
    Some(5), [InputAttachment ShaderNonUniform] ["SPV_EXT_descriptor_indexing"]
    Some(5), [SampledBuffer ShaderNonUniform] ["SPV_EXT_descriptor_indexing"]
    Some(5), [ImageBuffer ShaderNonUniform] ["SPV_EXT_descriptor_indexing"]
    None, [Shader] ["SPV_KHR_ray_tracing_position_fetch"]
    None, [Shader] ["SPV_NV_ray_tracing"]
    None, [Shader] ["SPV_NV_ray_tracing_motion_blur"]
    Some(5), [] ["SPV_KHR_vulkan_memory_model"]
    Some(5), [Shader] ["SPV_EXT_physical_storage_buffer" "SPV_KHR_physical_storage_buffer"]
    None, [Shader] ["SPV_NV_cooperative_matrix"]
    None, [Shader] ["SPV_EXT_fragment_shader_interlock"]
    None, [Shader] ["SPV_NV_shader_sm_builtins"]
    Some(6), [Shader] ["SPV_EXT_demote_to_helper_invocation"]
    None, [Shader] ["SPV_NV_displacement_micromap"]
    None, [Shader] ["SPV_EXT_opacity_micromap" "SPV_KHR_opacity_micromap"]
    None, [RayTracingKHR] ["SPV_NV_shader_invocation_reorder"]
    None, [RayTracingKHR] ["SPV_EXT_shader_invocation_reorder"]
    None, [] ["SPV_NV_bindless_texture"]
    None, [] ["SPV_NV_cooperative_vector"]
    None, [] ["SPV_NV_shader_atomic_fp16_vector"]
    None, [RayTracingKHR] ["SPV_NV_displacement_micromap"]
    None, [] ["SPV_NV_raw_access_chains"]
    None, [] ["SPV_NV_linear_swept_spheres"]
    None, [Shader] ["SPV_NV_push_constant_bank"]
    None, [] ["SPV_EXT_long_vector"]
    None, [] ["SPV_EXT_shader_64bit_indexing"]
    None, [] ["SPV_NV_cooperative_matrix2" "SPV_EXT_cooperative_matrix_maintenance1"]
    None, [] ["SPV_NV_cooperative_matrix2"]
    None, [RayTracingKHR] ["SPV_NV_cluster_acceleration_structure"]
    None, [] ["SPV_NV_tensor_addressing"]
    None, [] ["SPV_INTEL_subgroups"]
    None, [] ["SPV_INTEL_media_block_io"]
    None, [] ["SPV_INTEL_float_controls2"]
    None, [] ["SPV_INTEL_shader_integer_functions2"]
    None, [] ["SPV_INTEL_function_pointers"]
    None, [] ["SPV_INTEL_inline_assembly"]
    None, [] ["SPV_EXT_shader_atomic_float_min_max"]
    None, [VectorAnyINTEL] ["SPV_INTEL_vector_compute"]
    None, [] ["SPV_INTEL_vector_compute"]
    None, [] ["SPV_KHR_expect_assume"]
    None, [] ["SPV_INTEL_device_side_avc_motion_estimation"]
    None, [] ["SPV_INTEL_variable_length_array"]
    None, [] ["SPV_ALTERA_fpga_memory_attributes" "SPV_INTEL_fpga_memory_attributes"]
    None, [Kernel] ["SPV_INTEL_fp_fast_math_mode"]
    None, [] ["SPV_ALTERA_arbitrary_precision_integers" "SPV_INTEL_arbitrary_precision_integers"]
    None, [] ["SPV_ALTERA_arbitrary_precision_floating_point" "SPV_INTEL_arbitrary_precision_floating_point"]
    None, [] ["SPV_INTEL_unstructured_loop_controls"]
    None, [] ["SPV_ALTERA_fpga_loop_controls" "SPV_INTEL_fpga_loop_controls"]
    None, [] ["SPV_INTEL_kernel_attributes"]
    None, [] ["SPV_ALTERA_fpga_memory_accesses" "SPV_INTEL_fpga_memory_accesses"]
    None, [] ["SPV_ALTERA_fpga_cluster_attributes" "SPV_INTEL_fpga_cluster_attributes"]
    None, [] ["SPV_ALTERA_loop_fuse" "SPV_INTEL_loop_fuse"]
    None, [] ["SPV_ALTERA_fpga_dsp_control" "SPV_INTEL_fpga_dsp_control"]
    None, [] ["SPV_INTEL_memory_access_aliasing"]
    None, [] ["SPV_ALTERA_fpga_invocation_pipelining_attributes" "SPV_INTEL_fpga_invocation_pipelining_attributes"]
    None, [] ["SPV_ALTERA_fpga_buffer_location" "SPV_INTEL_fpga_buffer_location"]
    None, [] ["SPV_ALTERA_arbitrary_precision_fixed_point" "SPV_INTEL_arbitrary_precision_fixed_point"]
    None, [] ["SPV_ALTERA_usm_storage_classes" "SPV_INTEL_usm_storage_classes"]
    None, [] ["SPV_ALTERA_runtime_aligned" "SPV_INTEL_runtime_aligned"]
    None, [] ["SPV_ALTERA_io_pipes" "SPV_INTEL_io_pipes"]
    None, [] ["SPV_ALTERA_blocking_pipes" "SPV_INTEL_blocking_pipes"]
    None, [] ["SPV_ALTERA_fpga_reg" "SPV_INTEL_fpga_reg"]
    Some(6), [] ["SPV_KHR_integer_dot_product"]
    Some(6), [Int8] ["SPV_KHR_integer_dot_product"]
    None, [] ["SPV_KHR_ray_cull_mask"]
    None, [] ["SPV_KHR_cooperative_matrix"]
    None, [] ["SPV_EXT_replicated_composites"]
    None, [] ["SPV_KHR_bit_instructions"]
    None, [GroupNonUniform] ["SPV_KHR_subgroup_rotate"]
    None, [] ["SPV_KHR_float_controls2"]
    None, [] ["SPV_KHR_fma"]
    None, [] ["SPV_EXT_shader_atomic_float_add"]
    None, [] ["SPV_INTEL_long_composites"]
    None, [] ["SPV_EXT_optnone" "SPV_INTEL_optnone"]
    None, [] ["SPV_EXT_shader_atomic_float16_add"]
    None, [] ["SPV_INTEL_debug_module"]
    None, [] ["SPV_INTEL_bfloat16_conversion"]
    None, [] ["SPV_INTEL_split_barrier" "SPV_EXT_split_barrier"]
    None, [] ["SPV_EXT_arithmetic_fence"]
    None, [FPGAClusterAttributesALTERA] ["SPV_ALTERA_fpga_cluster_attributes" "SPV_INTEL_fpga_cluster_attributes"]
    None, [] ["SPV_ALTERA_task_sequence" "SPV_INTEL_task_sequence"]
    None, [] ["SPV_INTEL_fp_max_error"]
    None, [] ["SPV_ALTERA_fpga_latency_control" "SPV_INTEL_fpga_latency_control"]
    None, [] ["SPV_ALTERA_fpga_argument_interfaces" "SPV_INTEL_fpga_argument_interfaces"]
    None, [] ["SPV_INTEL_global_variable_host_access"]
    None, [] ["SPV_ALTERA_global_variable_fpga_decorations" "SPV_INTEL_global_variable_fpga_decorations"]
    None, [] ["SPV_INTEL_subgroup_buffer_prefetch"]
    None, [] ["SPV_INTEL_2d_block_io"]
    None, [Subgroup2DBlockIOINTEL] ["SPV_INTEL_2d_block_io"]
    None, [] ["SPV_INTEL_subgroup_matrix_multiply_accumulate"]
    None, [] ["SPV_INTEL_ternary_bitwise_function"]
    None, [VariableLengthArrayINTEL UntypedPointersKHR] ["SPV_INTEL_variable_length_array"]
    None, [] ["SPV_INTEL_function_variants"]
    None, [SpecConditionalINTEL] ["SPV_INTEL_function_variants"]
    None, [] ["SPV_KHR_uniform_group_instructions"]
    None, [] ["SPV_INTEL_tensor_float32_conversion"]
    None, [] ["SPV_INTEL_masked_gather_scatter"]
    None, [] ["SPV_INTEL_cache_controls"]
    None, [] ["SPV_INTEL_maximum_registers"]
    None, [] ["SPV_INTEL_bindless_images"]
    None, [Float16] ["SPV_VALVE_mixed_float_dot_product"]
    None, [BFloat16TypeKHR] ["SPV_VALVE_mixed_float_dot_product"]
    None, [Float8EXT] ["SPV_VALVE_mixed_float_dot_product"]
    None, [] ["SPV_EXT_ocp_microscaling_types"]
    None, [] ["SPV_QCOM_multiple_wait_queues"]
    None, [] ["SPV_QCOM_image_processing3"]
    None, [] ["SPV_EXT_cooperative_matrix_maintenance1"]
    None, [CooperativeMatrixBlockLoadsNV] ["SPV_NV_cooperative_matrix_decode_vector"]
    None, [] ["SPV_KHR_opacity_micromap"]
    None, [RayQueryKHR] []
    None, [CooperativeMatrixLayoutsARM] []
    None, [CooperativeMatrixBlockLoadsNV] []
    None, [CooperativeMatrixDecodeVectorNV] []
    None, [BFloat16TypeKHR] []
    None, [Float6EXT] []
    None, [Float4EXT] []
    None, [Float8UnsignedE8M0EXT] []
    None, [MXInt8EXT] []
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
