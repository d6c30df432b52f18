/* Uses the compiler's functions of lapidary.h, as an engine would. */

#include <assert.h>
#include <lapidary.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define OPTIONS(...) (&(LapidaryOptions){sizeof(LapidaryOptions), __VA_ARGS__})
#define SHADER(file, text) (&(LapidaryShader){text, strlen(text), file, NULL, NULL, NULL})
#define GLSL(text) "#version 450\n" text
#define OUT "layout(binding = 3, set = 1) buffer Out { uint o; };\n"
#define COMPUTE(text) SHADER("a.comp", GLSL(OUT text))
#define AS_IR .target = LAPIDARY_TARGET_IR

static void expect(const char *found, const char *wanted) {
    if (strstr(found, wanted)) return;
    fprintf(stderr, "expected `%s` in:\n%s\n", wanted, found);
    abort();
}

static LapidaryResult *good(LapidaryResult *result) {
    if (!result->ok) expect(result->messages, "no error at all");
    return result;
}

static void fails(LapidaryResult *result, const char *message) {
    assert(!result->ok && result->output_count == 0 && result->diagnostic_count > 0);
    assert(result->diagnostics[result->diagnostic_count - 1].is_error);
    expect(result->messages, message);
    lapidary_result_destroy(result);
}

static void gives(LapidaryResult *result, const char *text) {
    assert(strlen(good(result)->outputs->code) == result->outputs->size);
    expect(result->outputs->code, text);
    lapidary_result_destroy(result);
}

/* Reads a module back, and looks for some text in its IR. */
static void holds(const LapidaryOutput *output, const char *text) {
    LapidaryShader module = {.code = output->code, .size = output->size};
    gives(lapidary_compile(&module, OPTIONS(AS_IR, .level = LAPIDARY_LEVEL_NONE)), text);
}

static void module_holds(LapidaryResult *result, const char *text) {
    assert(good(result)->diagnostic_count == 0 && !*result->messages);
    holds(result->outputs, text);
    lapidary_result_destroy(result);
}

static void direct3d_12(void) {
    const LapidaryShader *store = COMPUTE("void main() { o = 7; }");
    LapidaryOptions options = {sizeof options, LAPIDARY_TARGET_DXIL_LISTING, .binds = LIST("1.3=u5:space2")};
    gives(lapidary_compile(store, &options), "@dx.op.createHandle");
    options.target = LAPIDARY_TARGET_DXIL, options.flags = LAPIDARY_ROOT_SIGNATURE;
    LapidaryResult *result = good(lapidary_compile(store, &options));
    assert(!memcmp(result->outputs->code, "DXBC", 4));
    expect(result->outputs->registers, "\"space\": 2");
    expect(result->outputs->registers, "\"root_parameter\": 0");
    lapidary_result_destroy(result);
    options.c_array = "store";
    gives(lapidary_compile(store, &options), "store[] = {\n\t0x43425844,");
    options.shader_model = "7.0";
    fails(lapidary_compile(store, &options), "`shader_model`");
    options.struct_size = offsetof(LapidaryOptions, shader_model);
    lapidary_result_destroy(good(lapidary_compile(store, &options)));

    const LapidaryShader *view = SHADER("a.vert", GLSL("#extension GL_EXT_multiview : require\n"
                                                       "void main() { gl_Position = vec4(gl_ViewIndex); }"));
    fails(lapidary_compile(view, OPTIONS(.target = LAPIDARY_TARGET_DXIL, .shader_model = "6.0")), "6.0");
    lapidary_result_destroy(good(lapidary_compile(view, OPTIONS(.target = LAPIDARY_TARGET_DXIL, .shader_model = "6.1"))));
}

static void macros_and_targets(void) {
    const LapidaryShader *sum = COMPUTE("void main() { o = A + B + c; }");
    LapidaryOptions options = {sizeof options, .defines = LIST("A=40", "B")};
    options.preamble = "const uint c = 2;";
    module_holds(lapidary_compile(sum, &options), ", 43");
    options.target = LAPIDARY_TARGET_PREPROCESSED;
    gives(lapidary_compile(sum, &options), "o = 40 + 1 + c;");
    options.target = LAPIDARY_TARGET_DXBC_LISTING;
    options.binds = LIST("1.3=u5");
    gives(lapidary_compile(sum, &options), "u5");
    options.target = LAPIDARY_TARGET_DXBC;
    LapidaryResult *result = good(lapidary_compile(sum, &options));
    assert(!memcmp(result->outputs->code, "DXBC", 4));
    expect(result->outputs->registers, "5");
    lapidary_result_destroy(result);
    options.binds = NULL, options.shifts = LIST("1.u=4");
    result = good(lapidary_compile(sum, &options));
    expect(result->outputs->registers, "u7");
    lapidary_result_destroy(result);
    options.c_array = "sum";
    gives(lapidary_compile(sum, &options), "sum[] = {\n\t0x43425844,");
    options.undefines = LIST("B");
    fails(lapidary_compile(sum, &options), "`B`");

    const LapidaryShader *vertex = SHADER("a.vert", GLSL("layout(location = 0) in vec4 p; void main() { gl_Position = p; }"));
    options = *OPTIONS(.target = LAPIDARY_TARGET_DXBC_LISTING, .flags = LAPIDARY_FLIP_Y);
    gives(lapidary_compile(vertex, &options), "-v0.y");
    options.target = LAPIDARY_TARGET_DXBC, options.semantics = LIST("p=POSITION");
    result = good(lapidary_compile(vertex, &options));
    expect(result->outputs->registers, "POSITION");
    lapidary_result_destroy(result);
    options.semantics = LIST("POSITION");
    fails(lapidary_compile(vertex, &options), "`semantics`");
    /* A caller whose struct ends before a field gets its default. */
    options.struct_size = offsetof(LapidaryOptions, shifts);
    lapidary_result_destroy(good(lapidary_compile(vertex, &options)));
    fails(lapidary_compile(vertex, OPTIONS(.target = LAPIDARY_TARGET_IR, .c_array = "a")), "`c_array`");

    const LapidaryShader *control = SHADER("a.tesc", GLSL("layout(vertices = 3) out; void main() {}"));
    const LapidaryShader *evaluation = SHADER("a.tese", GLSL("layout(quads, cw) in; void main() {}"));
    options = *OPTIONS(.target = LAPIDARY_TARGET_DXBC_LISTING, .tessellation = "input_vertices=5");
    fails(lapidary_compile(control, &options), "the other stage");
    options.other_stage = evaluation;
    gives(lapidary_compile(control, &options), "output_triangle_cw");
    options.other_stage = control;
    gives(lapidary_compile(evaluation, &options), "control_point_count 3");
    options.tessellation = "squares";
    fails(lapidary_compile(control, &options), "`tessellation`");

    LapidaryShader empty = *SHADER(NULL, "void main() {}");
    fails(lapidary_compile(&empty, NULL), "language");
    empty.stage = "frag", empty.entry = "start";
    options = *OPTIONS(.glsl_version = "450", .target_env = "vulkan1.2");
    module_holds(lapidary_compile(&empty, &options), "spirv 1.5");
    options.spirv_version = 0x10400;
    module_holds(lapidary_compile(&empty, &options), "spirv 1.4");
    module_holds(lapidary_compile(&empty, &options), "\"start\"");

    const LapidaryShader *deep = COMPUTE("layout(local_size_z = 65) in; void main() { o = gl_MaxComputeWorkGroupSize.z; }");
    fails(lapidary_compile(deep, NULL), "from 1 to 64");
    module_holds(lapidary_compile(deep, OPTIONS(.limits = LIST("gl_MaxComputeWorkGroupSize.z=99"))), ", 99");
    fails(lapidary_compile(deep, OPTIONS(.limits = LIST("gl_MaxComputeWorkGroupSize=99"))), "is no limit");
}

static pthread_t main_thread;

static void includer(void *user_data, const char *name, const char *from, bool is_quoted, LapidaryInclude *answer) {
    /* It runs on the caller's thread and stack, and may compile. */
    assert(pthread_equal(pthread_self(), main_thread) && labs((char *)user_data - (char *)&name) < 1 << 16);
    lapidary_result_destroy(good(lapidary_compile(COMPUTE("void main() {}"), NULL)));
    char text[64];
    if (!strcmp(name, "outer") && is_quoted && !strcmp(from, "a.comp"))
        lapidary_include_give(answer, "lib/outer", text, sprintf(text, "#include <inner>\n"));
    if (!strcmp(name, "inner") && !is_quoted && !strcmp(from, "lib/outer"))
        lapidary_include_give(answer, "lib/inner", text, sprintf(text, "\nconst uint n = N;\n"));
    if (!strcmp(name, "locked")) lapidary_include_fail(answer, "the archive is locked");
    if (!strcmp(name, "null")) lapidary_include_give(answer, "null", NULL, 5);
    if (!strcmp(name, "latin")) lapidary_include_give(answer, "caf\xe9", "", 0);
}

static void includes(void) {
    const LapidaryShader *shader = COMPUTE("#include \"outer\"\nvoid main() { o = n; }");
    LapidaryOptions options = {sizeof options, .includer = includer, .user_data = &options};
    main_thread = pthread_self();
    LapidaryResult *result = lapidary_compile(shader, &options);
    const LapidaryDiagnostic *first = result->diagnostics;
    assert(!result->ok && first->is_error && first->line == 2 && !strcmp(first->path, "lib/inner"));
    expect(first->message, "`N`");
    assert(result->include_count == 2 && !strcmp(result->includes[1], "lib/inner"));
    fails(result, "lib/inner:2: error: ");
    options.defines = LIST("N=77");
    module_holds(lapidary_compile(shader, &options), ", 77");
    fails(lapidary_compile(COMPUTE("#include <locked>"), &options), "the archive is locked");
    fails(lapidary_compile(COMPUTE("#include <absent>"), &options), "no such file");
    fails(lapidary_compile(COMPUTE("#include <null>"), &options), "null");
    fails(lapidary_compile(COMPUTE("#include <latin>"), &options), "UTF-8");

    /* The test has put `main.glsl` in the working folder and in `headers`. */
    shader = COMPUTE("#include \"main.glsl\"");
    fails(lapidary_compile(shader, NULL), "neither");
    options = *OPTIONS(.include_dirs = LIST("headers"));
    module_holds(lapidary_compile(shader, &options), ", 11");
    fails(lapidary_compile(COMPUTE("#include <../main.glsl>"), &options), "no such file");
    options.includer = includer;
    fails(lapidary_compile(shader, &options), "either");
}

static void warnings_and_reflection(void) {
    const LapidaryShader *shader = COMPUTE(
        "#extension GL_none : warn\n"
        "layout(local_size_x = 8) in; layout(binding = 0) uniform sampler2D maps[4];\n"
        "layout(push_constant) uniform P { uint a, b, c; }; void main() { o = c; }");
    LapidaryResult *result = lapidary_compile(shader, OPTIONS(.flags = LAPIDARY_REFLECT | LAPIDARY_PRESERVE_BINDINGS));
    assert(good(result)->diagnostic_count == 1 && !result->diagnostics->is_error && result->diagnostics->line == 3);
    expect(result->messages, "a.comp:3: warning: ");
    const LapidaryReflection *all = result->outputs->reflection;
    assert(all->binding_count == 2 && all->push_constant_size == 12 && all->workgroup_size[0] == 8);
    const LapidaryBinding *maps = all->bindings, *out = maps + 1;
    assert(!strcmp(maps->name, "maps") && maps->descriptor_type == 1 && maps->count == 4 && !maps->used);
    assert(out->set == 1 && out->binding == 3 && out->descriptor_type == 7 && out->count == 1 && out->used);
    expect(all->json, "{\"version\":1,\"entry_points\":");
    lapidary_result_destroy(result);
    fails(lapidary_compile(shader, OPTIONS(.flags = LAPIDARY_DENY_WARNINGS)), "a.comp:3: error: ");
}

static void linking(void) {
    LapidaryShader stages[] = {
        *SHADER("a.frag", GLSL("layout(location = 0) in float v; layout(location = 0) out float c; void main() { c = v; }")),
        *SHADER("a.vert", GLSL("layout(location = 0) out float v; void main() { v = 2.5; }")),
    };
    LapidaryResult *result = good(lapidary_link(stages, 2, NULL));
    assert(result->output_count == 2);
    holds(&result->outputs[0], "store @c, 2.5");
    holds(&result->outputs[1], "entry Vertex");
    lapidary_result_destroy(result);
    fails(lapidary_link(stages, 2, OPTIONS(AS_IR)), "only SPIR-V");
    fails(lapidary_link(stages, 1, NULL), "two stages");
    stages[1] = *SHADER("a.vert", GLSL("void main() {}"));
    fails(lapidary_link(stages, 2, NULL), "cannot link");
}

static void specialising(void) {
    const LapidaryShader *shader = COMPUTE(
        "layout(constant_id = 4) const uint N = 1; layout(constant_id = 5) const bool ON = false;\n"
        "layout(local_size_x_id = 6) in; void main() { o = ON ? N + gl_LocalInvocationID.y : 0; }");
    uint32_t data[] = {1, 30};
    LapidarySpecializationEntry entries[] = {{4, 4, 4}, {5, 0, 4}, {999, 0, 8}};
    LapidarySpecializationInfo info = {3, entries, sizeof data, data};
    LapidaryValues values = {.specialization = &info};
    module_holds(lapidary_compile(shader, OPTIONS(.values = &values)), "30");

    LapidaryPrepared *prepared;
    lapidary_result_destroy(good(lapidary_prepare(shader, NULL, &prepared)));
    module_holds(lapidary_specialize(prepared, NULL), "SpecId(4)");
    module_holds(lapidary_specialize(prepared, &values), "30");
    values.workgroup_size[0] = 16, values.workgroup_size[1] = 2;
    module_holds(lapidary_specialize(prepared, &values), "LocalSize(16, 2, 1)");
    values.constants = LIST("M=1");
    fails(lapidary_specialize(prepared, &values), "no constant `M`");
    entries[0].size = 2;
    fails(lapidary_specialize(prepared, &values), "takes 4 bytes");
    entries[0].size = 5;
    fails(lapidary_specialize(prepared, &values), "outside the data");
    lapidary_prepared_destroy(prepared);
}

static void bad_arguments(void) {
    const LapidaryShader *shader = COMPUTE("void main() {}");
    LapidaryPrepared *prepared = (LapidaryPrepared *)shader;
    fails(lapidary_compile(NULL, NULL), "null");
    fails(lapidary_compile(&(LapidaryShader){.size = 4}, NULL), "null");
    fails(lapidary_link(NULL, 2, NULL), "null");
    fails(lapidary_prepare(shader, NULL, NULL), "null");
    fails(lapidary_prepare(NULL, NULL, &prepared), "null");
    fails(lapidary_specialize(prepared, NULL), "null");
    lapidary_result_destroy(NULL);
    lapidary_include_give(NULL, NULL, NULL, 0);
    lapidary_include_fail(NULL, NULL);

    fails(lapidary_compile(COMPUTE("int caf\xe9;"), NULL), "a.comp:3: error: ");
    fails(lapidary_compile(SHADER("caf\xe9.comp", ""), NULL), "UTF-8");
    fails(lapidary_compile(shader, OPTIONS(.defines = LIST("A=\xff"))), "`defines`: a string is not UTF-8");
    fails(lapidary_compile(SHADER(NULL, "\x03\x02\x23\x07!"), NULL), "multiple of 4");
    fails(lapidary_compile(shader, &(LapidaryOptions){0}), "struct_size");
    fails(lapidary_compile(shader, OPTIONS(.target = 9)), "LAPIDARY_TARGET_");
    fails(lapidary_compile(shader, OPTIONS(.flags = 1u << 31)), "`flags`");
    fails(lapidary_compile(shader, OPTIONS(.target_env = "metal")), "`target_env`");
    fails(lapidary_compile(shader, OPTIONS(.passes = LIST("polish"))), "`polish`");
    fails(lapidary_compile(shader, OPTIONS(.rules = "?")), "`rules`: 1:1");
}

/* Nests blocks and brackets almost as deep as is allowed, and then deeper. */
static void *deep_input(void *unused) {
    for (int depth = 490; depth < 2000; depth *= 4) {
        char *text = malloc(depth * 32), *end = text + sprintf(text, GLSL(OUT "void main() {"));
        for (int i = 0; i < depth; i++) end += sprintf(end, "if (o > 1) ");
        end += sprintf(end, "o = ");
        for (int i = 0; i < depth / 5; i++) end += sprintf(end, "min(o, ");
        end += sprintf(end, "2");
        for (int i = 0; i < depth / 5; i++) end += sprintf(end, ")");
        sprintf(end, ";}");
        LapidaryResult *result = lapidary_compile(SHADER("a.comp", text), NULL);
        if (depth < 500) lapidary_result_destroy(good(result));
        else fails(result, "deep");
        free(text);
    }
    return unused;
}

static void a_small_stack(void) {
    pthread_attr_t attributes;
    pthread_t thread;
    assert(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, 128 << 10));
    assert(!pthread_create(&thread, &attributes, deep_input, NULL) && !pthread_join(thread, NULL));
    pthread_attr_destroy(&attributes);
}

int main(void) {
    macros_and_targets();
    direct3d_12();
    includes();
    warnings_and_reflection();
    linking();
    specialising();
    bad_arguments();
    a_small_stack();
}
