// The Create...Pass() functions, each with the flag of spirv-opt that it stands for.
// docs/spirv-opt.md says what each flag does.

#ifndef LAPIDARY_SPVTOOLS_PASSES_HPP
#define LAPIDARY_SPVTOOLS_PASSES_HPP

#include <cinttypes>
#include <cstdio>
#include <unordered_map>
#include <unordered_set>

#include "optimizer.hpp"

namespace spvtools {
inline namespace lapidary {

#define LAPIDARY_PASS(name, flag) \
  inline Optimizer::PassToken name() { return {flag}; }

LAPIDARY_PASS(CreateAggressiveDCEPass, "--eliminate-dead-code-aggressive")
LAPIDARY_PASS(CreateBlockMergePass, "--merge-blocks")
LAPIDARY_PASS(CreateCCPPass, "--ccp")
LAPIDARY_PASS(CreateCFGCleanupPass, "--cfg-cleanup")
LAPIDARY_PASS(CreateCanonicalizeIdsPass, "--canonicalize-ids")
LAPIDARY_PASS(CreateCodeSinkingPass, "--code-sink")
LAPIDARY_PASS(CreateCombineAccessChainsPass, "--combine-access-chains")
LAPIDARY_PASS(CreateCompactIdsPass, "--compact-ids")
LAPIDARY_PASS(CreateConvertRelaxedToHalfPass, "--convert-relaxed-to-half")
LAPIDARY_PASS(CreateCopyPropagateArraysPass, "--copy-propagate-arrays")
LAPIDARY_PASS(CreateDeadBranchElimPass, "--eliminate-dead-branches")
LAPIDARY_PASS(CreateDeadInsertElimPass, "--eliminate-dead-inserts")
LAPIDARY_PASS(CreateDeadVariableEliminationPass, "--eliminate-dead-variables")
LAPIDARY_PASS(CreateDescriptorArrayScalarReplacementPass, "--descriptor-array-scalar-replacement")
LAPIDARY_PASS(CreateDescriptorCompositeScalarReplacementPass, "--descriptor-composite-scalar-replacement")
LAPIDARY_PASS(CreateDescriptorScalarReplacementPass, "--descriptor-scalar-replacement")
LAPIDARY_PASS(CreateEliminateDeadConstantPass, "--eliminate-dead-const")
LAPIDARY_PASS(CreateEliminateDeadFunctionsPass, "--eliminate-dead-functions")
LAPIDARY_PASS(CreateEliminateDeadInputComponentsPass, "--eliminate-dead-input-components")
LAPIDARY_PASS(CreateEliminateDeadInputComponentsSafePass, "--eliminate-dead-input-components")
LAPIDARY_PASS(CreateEliminateDeadMembersPass, "--eliminate-dead-members")
LAPIDARY_PASS(CreateFixFuncCallArgumentsPass, "--fix-func-call-param")
LAPIDARY_PASS(CreateFixStorageClassPass, "--fix-storage-class")
LAPIDARY_PASS(CreateFlattenDecorationPass, "--flatten-decorations")
LAPIDARY_PASS(CreateFoldSpecConstantOpAndCompositePass, "--fold-spec-const-op-composite")
LAPIDARY_PASS(CreateFreezeSpecConstantValuePass, "--freeze-spec-const")
LAPIDARY_PASS(CreateGraphicsRobustAccessPass, "--graphics-robust-access")
LAPIDARY_PASS(CreateIfConversionPass, "--if-conversion")
LAPIDARY_PASS(CreateInlineExhaustivePass, "--inline-entry-points-exhaustive")
LAPIDARY_PASS(CreateInlineOpaquePass, "--inline-entry-points-opaque")
LAPIDARY_PASS(CreateInsertExtractElimPass, "--eliminate-insert-extract")
LAPIDARY_PASS(CreateInterpolateFixupPass, "--interpolate-fixup")
LAPIDARY_PASS(CreateLegalizeMultidimArrayPass, "--legalize-multidim-array")
LAPIDARY_PASS(CreateLocalAccessChainConvertPass, "--convert-local-access-chains")
LAPIDARY_PASS(CreateLocalMultiStoreElimPass, "--eliminate-local-multi-store")
LAPIDARY_PASS(CreateLocalRedundancyEliminationPass, "--local-redundancy-elimination")
LAPIDARY_PASS(CreateLocalSingleBlockLoadStoreElimPass, "--eliminate-local-single-block")
LAPIDARY_PASS(CreateLocalSingleStoreElimPass, "--eliminate-local-single-store")
LAPIDARY_PASS(CreateLoopInvariantCodeMotionPass, "--loop-invariant-code-motion")
LAPIDARY_PASS(CreateLoopPeelingPass, "--loop-peeling")
LAPIDARY_PASS(CreateLoopUnswitchPass, "--loop-unswitch")
LAPIDARY_PASS(CreateMergeReturnPass, "--merge-return")
LAPIDARY_PASS(CreateOpExtInstWithForwardReferenceFixupPass, "--fix-opextinst-opcodes")
LAPIDARY_PASS(CreatePrivateToLocalPass, "--private-to-local")
LAPIDARY_PASS(CreateRedundancyEliminationPass, "--redundancy-elimination")
LAPIDARY_PASS(CreateRelaxFloatOpsPass, "--relax-float-ops")
LAPIDARY_PASS(CreateRemoveDontInlinePass, "--remove-dont-inline")
LAPIDARY_PASS(CreateRemoveDuplicatesPass, "--remove-duplicates")
LAPIDARY_PASS(CreateRemoveUnusedInterfaceVariablesPass, "--remove-unused-interface-variables")
LAPIDARY_PASS(CreateReplaceDescArrayAccessUsingVarIndexPass, "--replace-desc-array-access-using-var-index")
LAPIDARY_PASS(CreateResolveBindingConflictsPass, "--resolve-binding-conflicts")
LAPIDARY_PASS(CreateSSARewritePass, "--ssa-rewrite")
LAPIDARY_PASS(CreateSimplificationPass, "--simplify-instructions")
LAPIDARY_PASS(CreateSplitCombinedImageSamplerPass, "--split-combined-image-sampler")
LAPIDARY_PASS(CreateSpreadVolatileSemanticsPass, "--spread-volatile-semantics")
LAPIDARY_PASS(CreateStrengthReductionPass, "--strength-reduction")
LAPIDARY_PASS(CreateStripDebugInfoPass, "--strip-debug")
LAPIDARY_PASS(CreateStripNonSemanticInfoPass, "--strip-nonsemantic")
LAPIDARY_PASS(CreateStripReflectInfoPass, "--strip-reflect")
LAPIDARY_PASS(CreateTrimCapabilitiesPass, "--trim-capabilities")
LAPIDARY_PASS(CreateUnifyConstantPass, "--unify-const")
LAPIDARY_PASS(CreateUpgradeMemoryModelPass, "--upgrade-memory-model")
LAPIDARY_PASS(CreateVectorDCEPass, "--vector-dce")
LAPIDARY_PASS(CreateWrapOpKillPass, "--wrap-opkill")

// These do nothing in SPIRV-Tools either.
LAPIDARY_PASS(CreateNullPass, "")
LAPIDARY_PASS(CreatePropagateLineInfoPass, "")
LAPIDARY_PASS(CreateRedundantLineInfoElimPass, "")

#undef LAPIDARY_PASS

// The second argument lets SPIRV-Tools remove unused outputs, which no caller can rely on.
inline Optimizer::PassToken CreateAggressiveDCEPass(bool preserve_interface, bool = false) {
  return {"--eliminate-dead-code-aggressive", preserve_interface};
}

// The numbers that these take are thresholds, which lapidary's passes do not have.
inline Optimizer::PassToken CreateLoopFissionPass(size_t) { return {"--loop-fission=1"}; }
inline Optimizer::PassToken CreateLoopFusionPass(size_t) { return {"--loop-fusion=1"}; }
inline Optimizer::PassToken CreateReduceLoadSizePass(double = 0) { return {"--reduce-load-size"}; }

inline Optimizer::PassToken CreateScalarReplacementPass(uint32_t = 0) {
  return {"--scalar-replacement"};
}

inline Optimizer::PassToken CreateLoopUnrollPass(bool fully, int = 0) {
  return {fully ? "--loop-unroll" : "--loop-unroll-partial=1"};
}

inline Optimizer::PassToken CreateModifyMaximalReconvergencePass(bool add) {
  return {std::string("--modify-maximal-reconvergence=") + (add ? "add" : "remove")};
}

inline Optimizer::PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  return {"--switch-descriptorset=" + std::to_string(from) + ":" + std::to_string(to)};
}

inline Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& values) {
  std::string list;
  for (const auto& [id, value] : values) {
    // Anything else could pass for the end of an item, and give another constant a value.
    for (const char c : value) {
      if (c <= ' ' || c > '~') {
        return {"", false, "constant " + std::to_string(id) + " cannot be `" + value + "`"};
      }
    }
    list += " " + std::to_string(id) + ":" + value;
  }
  return {list.empty() ? "" : "--set-spec-const-default-value=" + list.substr(1)};
}

// Each value is a bit pattern, with its low word first.
inline Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& values) {
  std::unordered_map<uint32_t, std::string> texts;
  for (const auto& [id, words] : values) {
    if (words.empty() || words.size() > 2) {
      return {"", false, "constant " + std::to_string(id) + " needs one word or two"};
    }
    char text[sizeof "0x0123456789abcdef"];
    const uint32_t high = words.size() == 2 ? words[1] : 0;
    std::snprintf(text, sizeof text, "0x%08" PRIx32 "%08" PRIx32, high, words[0]);
    texts[id] = text;
  }
  return CreateSetSpecConstantDefaultValuePass(texts);
}

namespace opt {
struct DescriptorSetAndBinding {
  uint32_t descriptor_set, binding;
};
}  // namespace opt

inline Optimizer::PassToken CreateConvertToSampledImagePass(
    const std::vector<opt::DescriptorSetAndBinding>& images) {
  std::string list;
  for (const auto& [set, binding] : images) {
    list += " " + std::to_string(set) + ":" + std::to_string(binding);
  }
  return {list.empty() ? "" : "--convert-to-sampled-image=" + list.substr(1)};
}

// lapidary does not have these passes. A call fails to compile, and not on a user's machine.
Optimizer::PassToken CreateAmdExtToKhrPass() = delete;
Optimizer::PassToken CreateConvertToUntypedPass() = delete;
Optimizer::PassToken CreateEliminateDeadOutputComponentsPass() = delete;
Optimizer::PassToken CreateInterfaceVariableScalarReplacementPass() = delete;
Optimizer::PassToken CreateInvocationInterlockPlacementPass() = delete;
Optimizer::PassToken CreateReplaceInvalidOpcodePass() = delete;
Optimizer::PassToken CreateStructPackingPass(const char*, const char*) = delete;
Optimizer::PassToken CreateWorkaround1209Pass() = delete;
Optimizer::PassToken CreateAnalyzeLiveInputPass(std::unordered_set<uint32_t>*,
                                                std::unordered_set<uint32_t>*) = delete;
Optimizer::PassToken CreateEliminateDeadOutputStoresPass(std::unordered_set<uint32_t>*,
                                                         std::unordered_set<uint32_t>*) = delete;

}  // namespace lapidary
}  // namespace spvtools

#endif
