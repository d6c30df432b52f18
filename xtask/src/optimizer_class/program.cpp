// A client of spvtools::Optimizer, which does not know whose header it has.
//
// Its arguments are pairs of a name and a module's path. It writes NAME.RECIPE.spv for each recipe,
// and prints answers that must not depend on the header.

#include <cassert>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <spirv-tools/optimizer.hpp>
#include <sstream>
#include <thread>

using namespace spvtools;
using Words = std::vector<uint32_t>;
using Texts = std::unordered_map<uint32_t, std::string>;
using Bits = std::unordered_map<uint32_t, Words>;
using Recipe = void (*)(Optimizer&, OptimizerOptions&);

static Words Read(const char* path) {
  std::ifstream file(path, std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  Words words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), 4 * words.size());
  return words;
}

static const std::map<std::string, Recipe> kRecipes = {
    {"none", [](auto&, auto&) {}},
    {"speed", [](auto& it, auto&) { it.RegisterPerformancePasses(); }},
    {"size", [](auto& it, auto&) { it.RegisterSizePasses(); }},
    {"legal", [](auto& it, auto&) { it.RegisterLegalizationPasses(); }},
    {"flags", [](auto& it, auto&) { assert(it.RegisterPassesFromFlags({"--strip-debug", "-O"})); }},
    {"preserved",
     [](auto& it, auto& options) {
       it.RegisterPerformancePasses(true).SetValidateAfterAll(true);
       options.set_preserve_bindings(true);
       options.set_preserve_spec_constants(true);
     }},
    {"chosen",
     [](auto& it, auto& options) {
       it.RegisterPass(CreateNullPass())
           .RegisterPass(CreateDeadBranchElimPass())
           .RegisterPass(CreateMergeReturnPass())
           .RegisterPass(CreateInlineExhaustivePass())
           .RegisterPass(CreateScalarReplacementPass())
           .RegisterPass(CreateSSARewritePass())
           .RegisterPass(CreateLoopUnrollPass(true))
           .RegisterPass(CreateSimplificationPass())
           .RegisterPass(CreateAggressiveDCEPass(true))
           .RegisterPass(CreateSwitchDescriptorSetPass(0, 2))
           .RegisterPass(CreateCompactIdsPass());
       options.set_run_validator(false);
     }},
    {"texts",
     [](auto& it, auto&) {
       it.RegisterPass(CreateSetSpecConstantDefaultValuePass(Texts{}))
           .RegisterPass(CreateSetSpecConstantDefaultValuePass(
               Texts{{0, "7"}, {11, "-2.5"}, {12, "true"}, {13, "-3"}, {99, "1"}}));
     }},
    {"frozen",
     [](auto& it, auto&) {
       it.RegisterPass(CreateSetSpecConstantDefaultValuePass(Bits{
               {0, {7}}, {11, {0x40200000}}, {12, {1}}, {13, {0xfffffffd}}, {14, {0, 0x40080000}}}))
           .RegisterPass(CreateFreezeSpecConstantValuePass())
           .RegisterPass(CreateFoldSpecConstantOpAndCompositePass())
           .RegisterPerformancePasses();
     }},
};

static void WriteModules(const std::string& name, const Words& input) {
  for (const auto& [recipe, configure] : kRecipes) {
    Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    optimizer.SetMessageConsumer([](auto, auto, auto, const char* text) { std::cerr << text; });
    OptimizerOptions options;
    configure(optimizer, options);
    Words words = input;
    assert(optimizer.Run(words.data(), words.size(), &words, options));
    std::ofstream(name + "." + recipe + ".spv", std::ios::binary)
        .write(reinterpret_cast<const char*>(words.data()), std::streamsize(4 * words.size()));
  }
}

// An optimiser that counts its errors. SPIRV-Tools' can run only once.
struct Counting : Optimizer {
  explicit Counting(spv_target_env env = SPV_ENV_VULKAN_1_3) : Optimizer(env) {
    SetMessageConsumer([this](spv_message_level_t level, auto, const spv_position_t&, auto text) {
      errors += level == SPV_MSG_ERROR && *text;
    });
  }

  template <typename... Options>
  bool Takes(const Words& words, const Options&... options) {
    Words output;
    const bool succeeded = Run(words.data(), words.size(), &output, options...);
    assert(succeeded == !output.empty() && succeeded == (errors == 0));
    return succeeded;
  }

  int errors = 0;
};

static void SameAsFlag(Optimizer::PassToken pass, const char* flag) {
  Counting by_function, by_flag;
  by_function.RegisterPass(std::move(pass));
  assert(by_flag.RegisterPassFromFlag(flag));
  const bool same = !std::strcmp(by_function.GetPassNames().at(0), by_flag.GetPassNames().at(0));
  if (!same) std::cerr << flag << " is another pass\n";
  assert(same);
}

static void TryFlags() {
#define LAPIDARY_PASS(name, flag) SameAsFlag(name(), flag);
#include "passes.inc"
  SameAsFlag(CreateLoopFissionPass(8), "--loop-fission=1");
  SameAsFlag(CreateLoopFusionPass(8), "--loop-fusion=1");
  SameAsFlag(CreateLoopUnrollPass(false, 2), "--loop-unroll-partial=1");
  SameAsFlag(CreateReduceLoadSizePass(), "--reduce-load-size");
  SameAsFlag(CreateModifyMaximalReconvergencePass(true), "--modify-maximal-reconvergence=add");
  for (const char* flag : {"-Os", "--ccp", "--no-such-pass", "ccp", "-O3", "--loop-fusion=x"}) {
    Counting it;
    std::cout << flag << ": " << it.RegisterPassFromFlag(flag) << (it.errors > 0) << "\n";
  }
}

// Which versions of SPIR-V each environment takes. The module has no interface to list.
static void TryEnvironments(Words words) {
  for (const spv_target_env env :
       {SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
        SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6, SPV_ENV_VULKAN_1_0,
        SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_1_SPIRV_1_4, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3,
        SPV_ENV_VULKAN_1_4, SPV_ENV_OPENGL_4_0, SPV_ENV_OPENGL_4_5}) {
    std::cout << "environment " << env << ": ";
    for (uint32_t minor = 0; minor <= 6; minor++) {
      words[1] = 1 << 16 | minor << 8;
      Counting it;
      it.SetTargetEnv(env);
      std::cout << it.Takes(words);
    }
    std::cout << "\n";
  }
}

// The module with each ArrayStride of 16 bytes made this.
static Words WithStride(Words words, uint32_t stride) {
  constexpr uint32_t kDecorate = 4 << 16 | 71, kArrayStride = 6;
  for (size_t at = 5; at < words.size(); at += words[at] >> 16) {
    if (words[at] == kDecorate && words[at + 2] == kArrayStride && words[at + 3] == 16) {
      words[at + 3] = stride;
    }
  }
  return words;
}

static void TryLayouts(const Words& words) {
  for (const uint32_t stride : {16u, 8u, 12u, 2u}) {
    std::cout << "stride " << stride << ": ";
    for (const auto allow :
         {&ValidatorOptions::SetFriendlyNames, &ValidatorOptions::SetUniformBufferStandardLayout,
          &ValidatorOptions::SetScalarBlockLayout, &ValidatorOptions::SetSkipBlockLayout}) {
      ValidatorOptions options;
      (options.*allow)(true);
      std::cout << Counting().Takes(WithStride(words, stride), options, false);
    }
    std::cout << Counting().Takes(WithStride(words, stride), ValidatorOptions(), true) << "\n";
  }
}

static void TryFailures(const Words& words) {
  assert(!Counting().Takes({}) && !Counting().Takes(Words(words.begin(), words.end() - 1)));
  assert(!Optimizer(SPV_ENV_VULKAN_1_3).RegisterPassFromFlag("--no-such-pass"));

  Counting printing;
  std::ostringstream text;
  printing.SetPrintAll(&text).RegisterPass(CreateStripDebugInfoPass());
  assert(printing.Takes(words) && text.str().find("main") != std::string::npos);
}

#ifdef LAPIDARY_H
// What our header promises beyond SPIRV-Tools'.
static void TryOurOwn(const Words& words) {
  for (const char* value : {"1 12:true", "", "many"}) {
    Counting it;
    it.RegisterPass(CreateSetSpecConstantDefaultValuePass(Texts{{0, value}}));
    assert(!it.Takes(words));
  }
  Counting wide, timed, plain;
  wide.RegisterPass(CreateSetSpecConstantDefaultValuePass(Bits{{0, {1, 2, 3}}}));
  assert(!wide.Takes(words) && !Counting(SPV_ENV_MAX).Takes(words));
  OptimizerOptions few_ids;
  few_ids.set_max_id_bound(words[3]);
  assert(Counting().Takes(words, few_ids));
  few_ids.set_max_id_bound(words[3] - 1);
  assert(!Counting().Takes(words, few_ids));

  std::ostringstream times;
  timed.SetTimeReport(&times).RegisterPerformancePasses();
  assert(timed.Takes(words) && times.str().rfind("-O ", 0) == 0);

  plain.RegisterPerformancePasses().RegisterPass(CreateConvertToSampledImagePass({{3, 1}}));
  Words first, second;
  std::thread other([&] { assert(plain.Run(words.data(), words.size(), &first)); });
  assert(plain.Run(words.data(), words.size(), &second));
  other.join();
  assert(first == second && !plain.Run(words.data(), words.size(), nullptr));
}
#endif

int main(int count, char** arguments) {
  std::map<std::string, Words> modules;
  for (int at = 1; at + 1 < count; at += 2) modules[arguments[at]] = Read(arguments[at + 1]);
  for (const auto& [name, words] : modules) WriteModules(name, words);

  const Words& constants = modules.at("constants.comp");
  TryFlags();
  TryEnvironments({0x07230203, 0x10000, 0, 5, 0,
                   2 << 16 | 17, 1,                    // OpCapability Shader
                   3 << 16 | 14, 0, 1,                 // OpMemoryModel Logical GLSL450
                   4 << 16 | 15, 5, 1, 'f',            // OpEntryPoint GLCompute %1 "f"
                   6 << 16 | 16, 1, 17, 1, 1, 1,       // OpExecutionMode %1 LocalSize 1 1 1
                   2 << 16 | 19, 2,                    // %2 = OpTypeVoid
                   3 << 16 | 33, 3, 2,                 // %3 = OpTypeFunction %2
                   5 << 16 | 54, 2, 1, 0, 3,           // %1 = OpFunction %2 None %3
                   2 << 16 | 248, 4,                   // %4 = OpLabel
                   1 << 16 | 253, 1 << 16 | 56});      // OpReturn, OpFunctionEnd
  TryLayouts(constants);
  TryFailures(constants);
#ifdef LAPIDARY_H
  TryOurOwn(constants);
#endif
}
