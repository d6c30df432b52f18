/* Preloaded, it gives assembly from our modules with SPIRV-Tools, for the tests that read assembly. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <shaderc/shaderc.h>
#include <spirv-tools/libspirv.h>

#define OURS(name) ((typeof(&name))dlsym(RTLD_NEXT, #name))

/* The tests make one such result at a time on each thread. */
static _Thread_local shaderc_compilation_result_t last;
static _Thread_local spv_text text;

shaderc_compilation_result_t shaderc_compile_into_spv_assembly(
    shaderc_compiler_t compiler, const char *source, size_t size, shaderc_shader_kind kind, const char *name,
    const char *entry, shaderc_compile_options_t options) {
    shaderc_compilation_result_t result = shaderc_compile_into_spv(compiler, source, size, kind, name, entry, options);
    const uint32_t *words = (const uint32_t *)OURS(shaderc_result_get_bytes)(result);
    size_t count = OURS(shaderc_result_get_length)(result) / 4;
    uint32_t style = SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES;
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    last = spvBinaryToText(context, words, count, style, &text, NULL) == SPV_SUCCESS ? result : NULL;
    spvContextDestroy(context);
    return result;
}

const char *shaderc_result_get_bytes(shaderc_compilation_result_t result) {
    return result == last ? text->str : OURS(shaderc_result_get_bytes)(result);
}

size_t shaderc_result_get_length(shaderc_compilation_result_t result) {
    return result == last ? text->length : OURS(shaderc_result_get_length)(result);
}
