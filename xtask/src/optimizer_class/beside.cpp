// Uses our optimiser and SPIRV-Tools' assembler and validator in one file.

#include <cassert>
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>

int main() {
  const spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_0);
  std::vector<uint32_t> words;
  assert(tools.Assemble(R"(
      OpCapability Shader
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main"
      OpExecutionMode %main LocalSize 1 1 1
      %void = OpTypeVoid
      %uint = OpTypeInt 32 0
      %one = OpConstant %uint 1
      %signature = OpTypeFunction %void
      %main = OpFunction %void None %signature
      %entry = OpLabel
      %unused = OpIAdd %uint %one %one
      OpReturn
      OpFunctionEnd)", &words));
  const size_t before = words.size();

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_0);
  const spvtools::lapidary::OptimizerOptions options;
  assert(optimizer.RegisterPerformancePasses().Run(words.data(), words.size(), &words, options));
  assert(words.size() < before && tools.Validate(words));
}
