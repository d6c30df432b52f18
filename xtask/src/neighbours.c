/* Compiles a shader with shaderc, optimises it with SPIRV-Tools and with lapidary, and validates the results. */
#include <assert.h>
#include <string.h>

#include <lapidary.h>
#include <shaderc/shaderc.h>
#include <spirv-tools/libspirv.h>

static const char SOURCE[] = "#version 310 es\n"
                             "layout(location = 0) in vec4 position;\n"
                             "void main() { gl_Position = position * 2.0; }\n";

static void validate(const uint32_t *words, size_t count) {
    spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_0);
    spv_validator_options rules = spvValidatorOptionsCreate();
    spv_const_binary_t binary = {words, count};
    spvValidatorOptionsSetScalarBlockLayout(rules, true);
    assert(spvValidateWithOptions(context, rules, &binary, NULL) == SPV_SUCCESS);
    spvValidatorOptionsDestroy(rules);
    spvContextDestroy(context);
}

static void through_spirv_tools(const uint32_t *words, size_t count) {
    spv_optimizer_t *optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_0);
    spv_optimizer_options options = spvOptimizerOptionsCreate();
    spv_binary output;
    spvOptimizerRegisterPerformancePasses(optimizer);
    assert(spvOptimizerRun(optimizer, words, count, &output, options) == SPV_SUCCESS);
    validate(output->code, output->wordCount);
    spvBinaryDestroy(output);
    spvOptimizerOptionsDestroy(options);
    spvOptimizerDestroy(optimizer);
}

static void through_lapidary(const uint32_t *words, size_t count) {
    LapidaryOptimizer *optimizer = lapidary_optimizer_create();
    assert(lapidary_optimizer_add_option(optimizer, "-O"));
    assert(lapidary_optimizer_run(optimizer, words, count, &words, &count));
    validate(words, count);
    lapidary_optimizer_destroy(optimizer);
}

int main(void) {
    shaderc_compiler_t compiler = shaderc_compiler_initialize();
    shaderc_compile_options_t options = shaderc_compile_options_initialize();
    /* This is what makes shaderc call SPIRV-Tools. */
    shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
    shaderc_compilation_result_t result =
        shaderc_compile_into_spv(compiler, SOURCE, strlen(SOURCE), shaderc_vertex_shader, "a.vert", "main", options);
    assert(shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success);

    const uint32_t *words = (const uint32_t *)shaderc_result_get_bytes(result);
    size_t count = shaderc_result_get_length(result) / sizeof *words;
    through_spirv_tools(words, count);
    through_lapidary(words, count);

    shaderc_result_release(result);
    shaderc_compile_options_release(options);
    shaderc_compiler_release(compiler);
    return 0;
}
