// The options of spvtools::Optimizer, and the C types that it names.

#ifndef LAPIDARY_SPVTOOLS_OPTIONS_HPP
#define LAPIDARY_SPVTOOLS_OPTIONS_HPP

#include <cstddef>
#include <cstdint>

// A file may also use the C API of SPIRV-Tools, whose types can be defined only once.
#if __has_include(<spirv-tools/libspirv.h>)
#include <spirv-tools/libspirv.h>
#else
enum spv_target_env {
  SPV_ENV_UNIVERSAL_1_0, SPV_ENV_VULKAN_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_OPENCL_2_1,
  SPV_ENV_OPENCL_2_2, SPV_ENV_OPENGL_4_0, SPV_ENV_OPENGL_4_1, SPV_ENV_OPENGL_4_2,
  SPV_ENV_OPENGL_4_3, SPV_ENV_OPENGL_4_5, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_OPENCL_1_2,
  SPV_ENV_OPENCL_EMBEDDED_1_2, SPV_ENV_OPENCL_2_0, SPV_ENV_OPENCL_EMBEDDED_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_1, SPV_ENV_OPENCL_EMBEDDED_2_2, SPV_ENV_UNIVERSAL_1_3,
  SPV_ENV_VULKAN_1_1, SPV_ENV_WEBGPU_0, SPV_ENV_UNIVERSAL_1_4, SPV_ENV_VULKAN_1_1_SPIRV_1_4,
  SPV_ENV_UNIVERSAL_1_5, SPV_ENV_VULKAN_1_2, SPV_ENV_UNIVERSAL_1_6, SPV_ENV_VULKAN_1_3,
  SPV_ENV_VULKAN_1_4, SPV_ENV_MAX
};

enum spv_message_level_t {
  SPV_MSG_FATAL, SPV_MSG_INTERNAL_ERROR, SPV_MSG_ERROR, SPV_MSG_WARNING, SPV_MSG_INFO, SPV_MSG_DEBUG
};

enum spv_validator_limit {
  spv_validator_limit_max_struct_members, spv_validator_limit_max_struct_depth,
  spv_validator_limit_max_local_variables, spv_validator_limit_max_global_variables,
  spv_validator_limit_max_switch_branches, spv_validator_limit_max_function_args,
  spv_validator_limit_max_control_flow_nesting_depth, spv_validator_limit_max_access_chain_indexes,
  spv_validator_limit_max_id_bound
};

struct spv_position_t {
  size_t line, column, index;
};
#endif

namespace spvtools {
inline namespace lapidary {

class Optimizer;

// What the check of a module allows.
class ValidatorOptions {
 public:
  void SetRelaxStructStore(bool on) { relax_struct_store_ = on; }
  void SetRelaxLogicalPointer(bool on) { relax_logical_pointer_ = on; }
  void SetBeforeHlslLegalization(bool on) { before_legalization_ = on; }
  void SetRelaxBlockLayout(bool on) { relaxed_layout_ = on; }
  void SetUniformBufferStandardLayout(bool on) { std430_uniforms_ = on; }
  void SetScalarBlockLayout(bool on) { scalar_layout_ = on; }
  void SetWorkgroupScalarBlockLayout(bool on) { workgroup_scalar_layout_ = on; }
  void SetSkipBlockLayout(bool on) { skip_layout_ = on; }

  // These adjust checks that lapidary does not make.
  void SetUniversalLimit(spv_validator_limit, uint32_t) {}
  void SetAllowLocalSizeId(bool) {}
  void SetAllowOffsetTextureOperand(bool) {}
  void SetAllowVulkan32BitBitwise(bool) {}
  void SetBufferDescriptorLayout(uint32_t, uint32_t) {}
  void SetImageDescriptorLayout(uint32_t, uint32_t) {}
  void SetSamplerDescriptorLayout(uint32_t, uint32_t) {}
  void SetTensorDescriptorLayout(uint32_t, uint32_t) {}
  void SetFriendlyNames(bool) {}

 private:
  friend class Optimizer;
  bool relax_struct_store_ = false, relax_logical_pointer_ = false, before_legalization_ = false;
  bool relaxed_layout_ = false, std430_uniforms_ = false, scalar_layout_ = false;
  bool workgroup_scalar_layout_ = false, skip_layout_ = false;
};

// The options of one run.
class OptimizerOptions {
 public:
  void set_run_validator(bool on) { run_validator_ = on; }
  void set_validator_options(const ValidatorOptions& options) { validator_ = options; }
  void set_max_id_bound(uint32_t bound) { max_id_bound_ = bound; }
  void set_preserve_bindings(bool on) { preserve_bindings_ = on; }
  void set_preserve_spec_constants(bool on) { preserve_spec_constants_ = on; }

 private:
  friend class Optimizer;
  ValidatorOptions validator_;
  uint32_t max_id_bound_ = UINT32_MAX;
  bool run_validator_ = true, preserve_bindings_ = false, preserve_spec_constants_ = false;
};

}  // namespace lapidary
}  // namespace spvtools

#endif
