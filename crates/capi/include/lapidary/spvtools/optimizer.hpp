// The class spvtools::Optimizer. It gathers flags of spirv-opt, and each run hands them to an
// optimiser of its own, so that threads may share one.

#ifndef LAPIDARY_SPVTOOLS_OPTIMIZER_HPP
#define LAPIDARY_SPVTOOLS_OPTIMIZER_HPP

#include <functional>
#include <iterator>
#include <memory>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "../../lapidary.h"
#include "options.hpp"

namespace spvtools {
inline namespace lapidary {

using MessageConsumer = std::function<void(spv_message_level_t level, const char* source,
                                           const spv_position_t& position, const char* message)>;

class Optimizer {
 public:
  // A pass, as a Create...Pass() function gives it.
  struct PassToken {
    // The flag of spirv-opt that stands for it, or nothing if it has nothing to do.
    std::string flag;
    bool preserves_interface = false;
    // What is wrong with its arguments. Only Run has a way to say so.
    std::string error = {};
  };

  explicit Optimizer(spv_target_env env) : env_(env) {}
  Optimizer(const Optimizer&) = delete;
  Optimizer& operator=(const Optimizer&) = delete;

  void SetTargetEnv(spv_target_env env) { env_ = env; }
  void SetMessageConsumer(MessageConsumer consumer) { consumer_ = std::move(consumer); }
  const MessageConsumer& consumer() const { return consumer_; }

  Optimizer& SetPrintAll(std::ostream* out) {
    print_all_ = out;
    return *this;
  }

  Optimizer& SetTimeReport(std::ostream* out) {
    time_report_ = out;
    return *this;
  }

  Optimizer& SetValidateAfterAll(bool on) {
    validate_after_all_ = on;
    return *this;
  }

  Optimizer& RegisterPass(PassToken&& pass) {
    preserve_interface_ |= pass.preserves_interface;
    if (error_.empty()) error_ = std::move(pass.error);
    if (!pass.flag.empty()) flags_.push_back(std::move(pass.flag));
    return *this;
  }

  Optimizer& RegisterPerformancePasses(bool preserve_interface = false) {
    return RegisterPass({"-O", preserve_interface});
  }

  Optimizer& RegisterSizePasses(bool preserve_interface = false) {
    return RegisterPass({"-Os", preserve_interface});
  }

  Optimizer& RegisterLegalizationPasses(bool preserve_interface = false) {
    return RegisterPass({"--legalize-hlsl", preserve_interface});
  }

  // Gives false, and tells the consumer, if the flag is unknown or refused.
  bool RegisterPassFromFlag(const std::string& flag, bool preserve_interface = false) {
    if (!FlagHasValidForm(flag) || !Add(Create(), flag)) return false;
    RegisterPass({flag, preserve_interface});
    return true;
  }

  bool RegisterPassesFromFlags(const std::vector<std::string>& flags,
                               bool preserve_interface = false) {
    for (const std::string& flag : flags) {
      if (!RegisterPassFromFlag(flag, preserve_interface)) return false;
    }
    return true;
  }

  bool FlagHasValidForm(const std::string& flag) const {
    return flag == "-O" || flag == "-Os" || (flag.size() > 2 && StartsWith(flag, "--")) ||
           Fail("`" + flag + "` is no flag: expected --NAME[=VALUE], -O or -Os");
  }

  // The registered flags, without their dashes. They last until another is registered.
  std::vector<const char*> GetPassNames() const {
    std::vector<const char*> names;
    for (const std::string& flag : flags_) names.push_back(flag.c_str() + (flag[1] == '-' ? 2 : 1));
    return names;
  }

  // Checks a module and runs the passes. The output may be the input's own vector. On failure it is
  // left alone, and the consumer is told why.
  bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* output,
           const OptimizerOptions& options = {}) const {
    if (!error_.empty()) return Fail(error_);
    if (!output) return Fail("the place for the output is null");
    const Handle handle = Create();
    if (!Configure(handle, options)) return false;
    const uint32_t* result = nullptr;
    size_t result_count = 0;
    const bool succeeded =
        lapidary_optimizer_run(handle.get(), words, count, &result, &result_count);
    Relay(handle);
    if (!succeeded) return false;
    if (IdBound(result) > options.max_id_bound_) {
      return Fail("the output's id bound is above " + std::to_string(options.max_id_bound_));
    }
    output->assign(result, result + result_count);
    return true;
  }

  bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* output,
           const ValidatorOptions& validator, bool skip_validation) const {
    OptimizerOptions options;
    options.set_validator_options(validator);
    options.set_run_validator(!skip_validation);
    return Run(words, count, output, options);
  }

 private:
  using Handle = std::unique_ptr<LapidaryOptimizer, decltype(&lapidary_optimizer_destroy)>;

  static Handle Create() { return {lapidary_optimizer_create(), lapidary_optimizer_destroy}; }

  static bool StartsWith(std::string_view text, std::string_view start) {
    return text.substr(0, start.size()) == start;
  }

  // A module that comes back unchanged may have the other byte order.
  static uint32_t IdBound(const uint32_t* module) {
    const uint32_t bound = module[3];
    if (module[0] == 0x07230203) return bound;
    return bound << 24 | (bound & 0xff00) << 8 | (bound >> 8 & 0xff00) | bound >> 24;
  }

  static std::string NameOf(spv_target_env env) {
    // In the order of spv_target_env.
    static const char* const names[] = {
        "spv1.0", "vulkan1.0", "spv1.1", "opencl2.1", "opencl2.2", "opengl4.0", "opengl4.1",
        "opengl4.2", "opengl4.3", "opengl4.5", "spv1.2", "opencl1.2", "opencl1.2embedded",
        "opencl2.0", "opencl2.0embedded", "opencl2.1embedded", "opencl2.2embedded", "spv1.3",
        "vulkan1.1", "webgpu0", "spv1.4", "vulkan1.1spv1.4", "spv1.5", "vulkan1.2", "spv1.6",
        "vulkan1.3", "vulkan1.4"};
    const auto number = static_cast<size_t>(env);
    return number < std::size(names) ? names[number] : std::to_string(number);
  }

  bool Configure(const Handle& handle, const OptimizerOptions& options) const {
    const ValidatorOptions& validator = options.validator_;
    const std::pair<bool, const char*> switches[] = {
        {preserve_interface_, "--preserve-interface"},
        {validate_after_all_, "--validate-after-all"},
        {print_all_ != nullptr, "--print-all"},
        {time_report_ != nullptr, "--time-report"},
        {!options.run_validator_, "--skip-validation"},
        {options.preserve_bindings_, "--preserve-bindings"},
        {options.preserve_spec_constants_, "--preserve-spec-constants"},
        {validator.relax_struct_store_, "--relax-struct-store"},
        {validator.relax_logical_pointer_, "--relax-logical-pointer"},
        {validator.before_legalization_, "--before-hlsl-legalization"},
        {validator.relaxed_layout_, "--relax-block-layout"},
        {validator.scalar_layout_, "--scalar-block-layout"},
        {validator.workgroup_scalar_layout_, "--workgroup-scalar-block-layout"},
        {validator.skip_layout_, "--skip-block-layout"}};
    if (validator.std430_uniforms_) lapidary_optimizer_allow_std430_uniforms(handle.get());
    for (const auto& [is_on, flag] : switches) {
      if (is_on && !Add(handle, flag)) return false;
    }
    if (!Add(handle, "--target-env=" + NameOf(env_))) return false;
    for (const std::string& flag : flags_) {
      if (!Add(handle, flag)) return false;
    }
    return true;
  }

  bool Add(const Handle& handle, const std::string& flag) const {
    if (flag.find('\0') != flag.npos) return Fail("a flag holds a NUL byte");
    const bool succeeded = lapidary_optimizer_add_option(handle.get(), flag.c_str());
    Relay(handle);
    return succeeded;
  }

  // Hands each line of the last call's messages to the consumer or to its stream.
  void Relay(const Handle& handle) const {
    constexpr std::string_view error = "error: ", warning = "warning: ";
    std::string_view rest = lapidary_optimizer_messages(handle.get());
    while (!rest.empty()) {
      // An error comes last, and may have several lines.
      const size_t end = StartsWith(rest, error) ? rest.rfind('\n') : rest.find('\n');
      const std::string_view line = rest.substr(0, end);
      rest.remove_prefix(end == rest.npos ? rest.size() : end + 1);
      // A pass's time starts with its flag, as no line of the IR does.
      std::ostream* const stream = StartsWith(line, "-") ? time_report_ : print_all_;
      if (StartsWith(line, error)) {
        Tell(SPV_MSG_ERROR, line.substr(error.size()));
      } else if (StartsWith(line, warning)) {
        Tell(SPV_MSG_WARNING, line.substr(warning.size()));
      } else if (stream) {
        *stream << line << '\n';
      }
    }
  }

  void Tell(spv_message_level_t level, std::string_view message) const {
    if (consumer_) consumer_(level, "", spv_position_t{}, std::string(message).c_str());
  }

  bool Fail(const std::string& message) const {
    Tell(SPV_MSG_ERROR, message);
    return false;
  }

  spv_target_env env_;
  MessageConsumer consumer_;
  std::vector<std::string> flags_;
  std::string error_;
  std::ostream* print_all_ = nullptr;
  std::ostream* time_report_ = nullptr;
  bool preserve_interface_ = false, validate_after_all_ = false;
};

}  // namespace lapidary
}  // namespace spvtools

#endif
