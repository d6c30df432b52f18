// Translates the container on standard input to SPIR-V on standard output, with dxil-spirv.
//
// A range of registers has its first one for its binding. Its descriptor set is 4 times its space,
// plus the place of its letter in "btus". Errors go to standard error.

#include <iostream>
#include <iterator>

#include "bc/module.hpp"
#include "dxil_spirv_c.h"

// Its reader of shader model 5 is left out of the build.
namespace LLVMBC {
Module *parseDXBCIR(LLVMContext &, dxbc_spv::ir::Builder &) { return nullptr; }
Module *parseDXBCBinary(LLVMContext &, const void *, size_t) { return nullptr; }
}

static dxil_spv_bool place(unsigned letter, const dxil_spv_d3d_binding &range, dxil_spv_vulkan_binding &binding) {
    binding = {4 * range.register_space + letter, range.register_index};
    // It would otherwise be a texel buffer, which has no numbers of 16 or 64 bits.
    if (range.kind == DXIL_SPV_RESOURCE_KIND_RAW_BUFFER) binding.descriptor_type = DXIL_SPV_VULKAN_DESCRIPTOR_TYPE_SSBO;
    return DXIL_SPV_TRUE;
}

static void bind(dxil_spv_converter converter) {
    auto b = [](void *, auto *from, auto *to) { return place(0, *from, (*to = {}).vulkan.uniform_binding); };
    auto t = [](void *, auto *from, auto *to) { return place(1, *from, (*to = {}).buffer_binding); };
    auto u = [](void *, auto *from, auto *to) { return place(2, from->d3d_binding, (*to = {}).buffer_binding); };
    auto s = [](void *, auto *from, auto *to) { return place(3, *from, *to); };
    dxil_spv_converter_set_cbv_remapper(converter, b, nullptr);
    dxil_spv_converter_set_srv_remapper(converter, t, nullptr);
    dxil_spv_converter_set_uav_remapper(converter, u, nullptr);
    dxil_spv_converter_set_sampler_remapper(converter, s, nullptr);
}

// What the runner's device has. The rasteriser's samples are counted by a specialisation constant.
static void describe_device(dxil_spv_converter converter) {
    auto add = [&](const auto &option) {
        if (dxil_spv_converter_add_option(converter, &option.base)) exit(1);
    };
    add(dxil_spv_option_barycentric_khr{{DXIL_SPV_OPTION_BARYCENTRIC_KHR}, true});
    add(dxil_spv_option_compute_shader_derivatives{{DXIL_SPV_OPTION_COMPUTE_SHADER_DERIVATIVES}, false, true});
    add(dxil_spv_option_quad_control_reconvergence{{DXIL_SPV_OPTION_QUAD_CONTROL_RECONVERGENCE}, true, true});
    add(dxil_spv_option_rasterizer_sample_count{{DXIL_SPV_OPTION_RASTERIZER_SAMPLE_COUNT}, 0xffff, true});
    add(dxil_spv_option_scalar_block_layout{{DXIL_SPV_OPTION_SCALAR_BLOCK_LAYOUT}, true, true});
    add(dxil_spv_option_shader_demote_to_helper{{DXIL_SPV_OPTION_SHADER_DEMOTE_TO_HELPER}, true});
    add(dxil_spv_option_shader_i8_dot{{DXIL_SPV_OPTION_SHADER_I8_DOT}, true});
    add(dxil_spv_option_ssbo_alignment{{DXIL_SPV_OPTION_SSBO_ALIGNMENT}, 4});
    add(dxil_spv_option_storage_input_output_16bit{{DXIL_SPV_OPTION_STORAGE_INPUT_OUTPUT_16BIT}, true});
    add(dxil_spv_option_typed_uav_read_without_format{{DXIL_SPV_OPTION_TYPED_UAV_READ_WITHOUT_FORMAT}, true});
    add(dxil_spv_options_float_controls_2{{DXIL_SPV_OPTION_FLOAT_CONTROLS_2}, true});
}

int main() {
    std::string bytes(std::istreambuf_iterator<char>(std::cin), {});
    auto complain = [](void *, dxil_spv_log_level level, const char *text) {
        // It warns of legal control flow that it finds hard to structure. What it makes of that is judged.
        if (level == DXIL_SPV_LOG_LEVEL_ERROR) std::cerr << text;
    };
    dxil_spv_set_thread_log_callback(complain, nullptr);
    dxil_spv_begin_thread_allocator_context();

    dxil_spv_parsed_blob blob;
    dxil_spv_converter converter;
    dxil_spv_compiled_spirv module;
    if (dxil_spv_parse_dxil_blob(bytes.data(), bytes.size(), &blob) || dxil_spv_create_converter(blob, &converter)) return 1;
    bind(converter);
    describe_device(converter);
    if (dxil_spv_converter_run(converter) || dxil_spv_converter_get_compiled_spirv(converter, &module)) return 1;
    std::cout.write(static_cast<const char *>(module.data), module.size);
}
