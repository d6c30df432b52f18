// Serves requests to SPIRV-Cross's C library for HLSL. The numbers are from spirv_cross_c.h.
//
// The fields of a request are a module and a shader model, such as "65".

#include "serve.h"

enum { HLSL = 2, TAKE_OWNERSHIP = 1, AUTO_BIND_ALL = 0x7fffffff, HLSL_OPTION = 0x4000000 };
enum { SHADER_MODEL = 13, POINT_SIZE = 14, POINT_COORD = 15, NONZERO_BASES = 16, NATIVE_16_BITS = 60 };

#define CALL(function, Result, ...) ((Result(*)(void *, ##__VA_ARGS__))SYMBOL("spvc_" #function))

static int translate(void *context, Field module, unsigned model, const char **hlsl) {
    void *parsed, *compiler, *options;
    if (CALL(context_parse_spirv, int, void *, size_t, void **)(context, module.bytes, module.length / 4, &parsed)) return 0;
    if (CALL(context_create_compiler, int, int, void *, int, void **)(context, HLSL, parsed, TAKE_OWNERSHIP, &compiler)) return 0;
    CALL(compiler_create_compiler_options, int, void **)(compiler, &options);
    // The vertex and instance count from their bases, as ours do.
    unsigned settings[][2] = {{SHADER_MODEL, model}, {POINT_SIZE, 1}, {POINT_COORD, 1}, {NONZERO_BASES, 1}, {NATIVE_16_BITS, 1}};
    for (unsigned i = 0; i < sizeof settings / sizeof *settings; i++)
        CALL(compiler_options_set_uint, int, int, unsigned)(options, HLSL_OPTION | settings[i][0], settings[i][1]);
    CALL(compiler_install_compiler_options, int, void *)(compiler, options);
    CALL(compiler_hlsl_set_resource_binding_flags, int, unsigned)(compiler, AUTO_BIND_ALL);
    CALL(compiler_hlsl_remap_num_workgroups_builtin, unsigned)(compiler);
    return !CALL(compiler_compile, int, const char **)(compiler, hlsl);
}

static void serve(Field *fields, unsigned count) {
    void *context;
    const char *text;
    u64 start = nanoseconds();
    if (CALL(context_create, int)(&context)) exit(1);
    int succeeded = translate(context, fields[0], atoi(fields[1].bytes), &text);
    if (!succeeded) text = CALL(context_get_last_error_string, const char *)(context);
    answer(succeeded, nanoseconds() - start, text, strlen(text));
    CALL(context_destroy, void)(context);
}
