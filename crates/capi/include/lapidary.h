/* The lapidary shader compiler. Generated from src/: do not edit. */

#ifndef LAPIDARY_H
#define LAPIDARY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// Make SPIR-V.
#define LAPIDARY_TARGET_SPIRV 0

// Make Direct3D 11 bytecode.
#define LAPIDARY_TARGET_DXBC 1

// Make a listing of that bytecode.
#define LAPIDARY_TARGET_DXBC_LISTING 2

// Make the IR's text.
#define LAPIDARY_TARGET_IR 3

// Only preprocess GLSL.
#define LAPIDARY_TARGET_PREPROCESSED 4

// Make DXIL, for Direct3D 12.
#define LAPIDARY_TARGET_DXIL 5

// Make a listing of that DXIL.
#define LAPIDARY_TARGET_DXIL_LISTING 6

// Optimise for speed, as "-O" does.
#define LAPIDARY_LEVEL_SPEED 0

// Optimise for size, as "-Os" does.
#define LAPIDARY_LEVEL_SIZE 1

// Do not optimise.
#define LAPIDARY_LEVEL_NONE 2

// Floating-point results may change as far as the module permits, short of what shaders rely on.
#define LAPIDARY_FLOATS_DEFAULT 0

// They keep every bit, as with `lapidary opt --exact`.
#define LAPIDARY_FLOATS_EXACT 1

// They may change as far as the module permits, as with `lapidary opt --fast-math`.
#define LAPIDARY_FLOATS_FAST 2

// "-O" and "-Os" inline the calls that are worth it.
#define LAPIDARY_INLINE_AUTO 0

// They inline every call that SPIR-V allows to be inlined.
#define LAPIDARY_INLINE_ALL 1

// They inline no call.
#define LAPIDARY_INLINE_NONE 2

// Describe what the output asks of a pipeline.
#define LAPIDARY_REFLECT (1 << 0)

// Remove names, lines and source text.
#define LAPIDARY_STRIP (1 << 1)

// Say in the module which file and line each instruction came from.
#define LAPIDARY_LINES (1 << 2)

// Describe GLSL's source, scopes, types and variables for a debugger.
#define LAPIDARY_DEBUG_INFO (1 << 3)

// Give a binding to each resource of GLSL that has none.
#define LAPIDARY_AUTO_BINDINGS (1 << 4)

// Give a location to each input and output of GLSL that has none.
#define LAPIDARY_AUTO_LOCATIONS (1 << 5)

// For Vulkan, accept the loose uniforms and atomic counters of OpenGL.
#define LAPIDARY_RELAXED (1 << 6)

// Make GLSL's min, max and clamp give the other operand where one is a NaN.
#define LAPIDARY_NAN_CLAMP (1 << 7)

// Refuse GLSL that has a warning.
#define LAPIDARY_DENY_WARNINGS (1 << 8)

// Take two bindings for separate memory unless they are declared Aliased.
#define LAPIDARY_ASSUME_NO_ALIAS (1 << 9)

// Keep unused buffers, images, samplers and push constants.
#define LAPIDARY_PRESERVE_BINDINGS (1 << 10)

// Keep all that an entry point lists as its interface.
#define LAPIDARY_PRESERVE_INTERFACE (1 << 11)

// Keep unused specialisation constants.
#define LAPIDARY_PRESERVE_SPEC_CONSTANTS (1 << 12)

// Give the specialisation constants that get no value their defaults.
#define LAPIDARY_FREEZE_SPEC_CONSTANTS (1 << 13)

// Remove the members of uniform blocks that nothing reads.
#define LAPIDARY_DROP_UNUSED_MEMBERS (1 << 14)

// When linking, move the varyings that are left into fewer locations.
#define LAPIDARY_PACK (1 << 15)

// Check the IR after every pass.
#define LAPIDARY_VERIFY (1 << 16)

// Fail on an internal error, instead of giving unoptimised code and a warning.
#define LAPIDARY_STRICT (1 << 17)

// Negate the Y of the position. Give it for all the stages of a pipeline, or for none.
#define LAPIDARY_FLIP_Y (1 << 18)

// For DXIL, embed a root signature that fits the shader, and describe it in `registers`.
#define LAPIDARY_ROOT_SIGNATURE (1 << 19)

// Takes the answer to one `#include`. It lasts until the callback returns.
typedef struct LapidaryInclude LapidaryInclude;

// Options, and the result of the last run. Any number of threads may each use their own.
typedef struct LapidaryOptimizer LapidaryOptimizer;

// An optimised module that waits for values. Any number of threads may specialise it at once.
typedef struct LapidaryPrepared LapidaryPrepared;

// A variable with a set and a binding.
typedef struct LapidaryBinding {
  // Its name, or else its block's. It is empty if the module has none.
  const char *name;
  uint32_t set;
  uint32_t binding;
  // Its `VkDescriptorType`, or `VK_DESCRIPTOR_TYPE_MAX_ENUM` if that is unknown.
  uint32_t descriptor_type;
  // How many descriptors it is, or 0 if that is open.
  uint32_t count;
  // Whether the code refers to it.
  bool used;
} LapidaryBinding;

// What a module asks of a pipeline.
typedef struct LapidaryReflection {
  // Its descriptors, by set and binding.
  const struct LapidaryBinding *bindings;
  size_t binding_count;
  // Where its push constants end, in bytes.
  uint64_t push_constant_size;
  // That of the first entry point which has workgroups, or zeros.
  uint32_t workgroup_size[3];
  // All that is known, as `lapidary reflect --json` gives it: members, inputs, constants and more.
  const char *json;
} LapidaryReflection;

// The code of one shader.
typedef struct LapidaryOutput {
  // Words of SPIR-V, aligned as such, or else bytes that a zero follows.
  const void *code;
  // Its bytes.
  size_t size;
  // Null without `LAPIDARY_REFLECT`.
  const struct LapidaryReflection *reflection;
  // For Direct3D, the registers and vertex inputs to bind, as the JSON of `--map`. Otherwise null.
  const char *registers;
} LapidaryOutput;

// An error or a warning.
typedef struct LapidaryDiagnostic {
  bool is_error;
  // The file that it is about, which may be an included one, or null.
  const char *path;
  // The line, counted from 1, or 0.
  size_t line;
  // What is wrong, without the place.
  const char *message;
} LapidaryDiagnostic;

// What came of a call. It owns all that it points to.
typedef struct LapidaryResult {
  // Whether there is no error.
  bool ok;
  // One for each shader, in their order, or none after an error.
  const struct LapidaryOutput *outputs;
  size_t output_count;
  // The warnings and errors as the program shows them. It is empty if there are none.
  const char *messages;
  // The same as records.
  const struct LapidaryDiagnostic *diagnostics;
  size_t diagnostic_count;
  // The paths of the files that were included, even after an error.
  const char *const *includes;
  size_t include_count;
} LapidaryResult;

// What to compile. Only `code` and `size` are needed if the rest can be told from them.
typedef struct LapidaryShader {
  // Source text, or a module of SPIR-V, which is known by its first word.
  const void *code;
  // Its bytes, with no zero at the end.
  size_t size;
  // What messages call it, such as "sky.frag". It is not read, but may give the next two.
  const char *name;
  // "glsl", "wgsl" or "lir".
  const char *language;
  // "vert", "frag", "comp", or another extension of GLSL's files.
  const char *stage;
  // The name that GLSL's main gets, or the entry point to keep from WGSL or for Direct3D.
  const char *entry;
} LapidaryShader;

// Is asked for the file that `from` includes as `name`, in quotes or in angle brackets.
//
// It calls `lapidary_include_give` or `lapidary_include_fail`, and if neither there is no such file.
// It runs on the thread that compiles, once for each name in each file, and must return normally.
typedef void (*LapidaryIncluder)(void *user_data,
                                 const char *name,
                                 const char *from,
                                 bool is_quoted,
                                 struct LapidaryInclude *answer);

// It has the layout of `VkSpecializationMapEntry`.
typedef struct LapidarySpecializationEntry {
  // The constant's id. One that the module lacks is ignored.
  uint32_t id;
  // Where its value starts in the data.
  uint32_t offset;
  // The bytes of its type, or 4 for a boolean.
  size_t size;
} LapidarySpecializationEntry;

// It has the layout of `VkSpecializationInfo`, so a pointer to one may be cast.
typedef struct LapidarySpecializationInfo {
  uint32_t entry_count;
  const struct LapidarySpecializationEntry *entries;
  size_t data_size;
  const void *data;
} LapidarySpecializationInfo;

// What to fix. All else stays open. A list ends with a null pointer, and may be null itself.
typedef struct LapidaryValues {
  // Specialisation constants, as Vulkan takes them.
  const struct LapidarySpecializationInfo *specialization;
  // A list of more, each "ID=VALUE" or "NAME=VALUE". One that the module lacks is an error.
  const char *const *constants;
  // A list of members of uniform or push-constant blocks, each "BLOCK.member=VALUE".
  const char *const *uniforms;
  // The size of a workgroup, whether constants give it or numbers. A side of 0 is kept.
  uint32_t workgroup_size[3];
} LapidaryValues;

// How to compile. Zero is the default of each field, and together they mean `lapidary opt -O`.
//
// A list ends with a null pointer, and may be null itself. Nothing is kept after a call.
typedef struct LapidaryOptions {
  // `sizeof(LapidaryOptions)`, so that later versions can add fields.
  size_t struct_size;
  // One of `LAPIDARY_TARGET_*`.
  uint32_t target;
  // One of `LAPIDARY_LEVEL_*`.
  uint32_t level;
  // One of `LAPIDARY_FLOATS_*`.
  uint32_t floats;
  // One of `LAPIDARY_INLINE_*`.
  uint32_t inlining;
  // Any of `LAPIDARY_REFLECT` to `LAPIDARY_ROOT_SIGNATURE`, or-ed together.
  uint32_t flags;
  // The version of SPIR-V that GLSL gives, such as 0x10400, in place of the API's own.
  uint32_t spirv_version;
  // The API: "vulkan1.0", which is the default, to "vulkan1.4", or "opengl".
  const char *target_env;
  // The version of GLSL, such as "450" or "310es", in place of `#version`.
  const char *glsl_version;
  // A list of macros, each "NAME=VALUE", or "NAME" for 1.
  const char *const *defines;
  // A list of macros to undefine after those.
  const char *const *undefines;
  // GLSL to read after `#version` and the macros.
  const char *preamble;
  // A list of the device's limits, such as "gl_MaxComputeWorkGroupSize.z=1024".
  const char *const *limits;
  // Gives the text of includes.
  LapidaryIncluder includer;
  // Is passed to it.
  void *user_data;
  // In its place, a list of folders to search. No file outside them is ever read.
  const char *const *include_dirs;
  // Constants and uniforms to fix.
  const struct LapidaryValues *values;
  // A list of passes to run in place of the level's own.
  const char *const *passes;
  // A list of passes, lowerings and rules that must not run.
  const char *const *disabled;
  // A list of lowerings to run after optimising.
  const char *const *lowerings;
  // The text of algebraic rules to try before the built-in ones.
  const char *rules;
  // For Direct3D, a list of registers to use, such as "0.3=t7", or for DXIL "0.3=t7:space2".
  const char *const *binds;
  // After how many rewrites to stop optimising, to bisect a fault.
  const uint64_t *fuel;
  // For Direct3D, a list of numbers to add to bindings for their registers, such as "1.t=16".
  const char *const *shifts;
  // For Direct3D, a list of semantics for vertex inputs, such as "0=POSITION".
  const char *const *semantics;
  // Makes `lapidary_compile` give a C header that defines the code as an array of this name.
  const char *c_array;
  // For Direct3D, tessellation modes that no stage declares, such as "ccw,input_vertices=3".
  const char *tessellation;
  // For Direct3D, the evaluation shader of a tessellation control shader, or the reverse.
  const struct LapidaryShader *other_stage;
  // For DXIL, the latest shader model that a shader may need, such as "6.2".
  const char *shader_model;
} LapidaryOptions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *lapidary_version(void);

// Compiles a shader. The options may be null, and the result never is.
//
// Any number of threads may call this and the next three at once, and may share their arguments.
struct LapidaryResult *lapidary_compile(const struct LapidaryShader *shader,
                                        const struct LapidaryOptions *options);

// Compiles the stages of a pipeline together, to SPIR-V. They may be in any order.
//
// Outputs that the next stage does not read go, so the modules fit only one another.
struct LapidaryResult *lapidary_link(const struct LapidaryShader *shaders,
                                     size_t shader_count,
                                     const struct LapidaryOptions *options);

// Does all the work that needs no values, so that a shader can be specialised many times.
//
// The result has no output. The module goes to `prepared`, which is null after an error.
struct LapidaryResult *lapidary_prepare(const struct LapidaryShader *shader,
                                        const struct LapidaryOptions *options,
                                        struct LapidaryPrepared **prepared);

// Gives SPIR-V for a prepared module with some values, which may be null.
struct LapidaryResult *lapidary_specialize(const struct LapidaryPrepared *prepared,
                                           const struct LapidaryValues *values);

// Gives an include's text, which is copied. Messages and `#pragma once` know the file by `path`.
void lapidary_include_give(struct LapidaryInclude *answer,
                           const char *path,
                           const char *code,
                           size_t size);

// Says why an include cannot be had. The message is copied.
void lapidary_include_fail(struct LapidaryInclude *answer, const char *message);

// A new optimiser. Until it is given an option, it only checks modules.
struct LapidaryOptimizer *lapidary_optimizer_create(void);

// Frees an optimiser, with its output and messages. Null is ignored.
void lapidary_optimizer_destroy(struct LapidaryOptimizer *optimizer);

// Adds an option of `lapidary spirv-opt`, such as "-O" or "--target-env=vulkan1.2".
//
// Gives false, and adds nothing, if it is unknown or refused.
bool lapidary_optimizer_add_option(struct LapidaryOptimizer *optimizer, const char *option);

// Says how far floating-point results may change. Gives false unless `floats` is one of
// `LAPIDARY_FLOATS_*`.
bool lapidary_optimizer_set_floats(struct LapidaryOptimizer *optimizer, uint32_t floats);

// Says which calls to inline. Gives false unless `calls` is one of `LAPIDARY_INLINE_*`.
bool lapidary_optimizer_set_inline(struct LapidaryOptimizer *optimizer, uint32_t calls);

// Allows uniform blocks the layout std430, as Vulkan's `uniformBufferStandardLayout` does.
bool lapidary_optimizer_allow_std430_uniforms(struct LapidaryOptimizer *optimizer);

// Optimises a module of `word_count` words, and gives whether there is an output.
//
// The output belongs to the optimiser, and lasts until its next run ends. On failure it is null.
bool lapidary_optimizer_run(struct LapidaryOptimizer *optimizer,
                            const uint32_t *words,
                            size_t word_count,
                            const uint32_t **output,
                            size_t *output_count);

// Optimises a module once, at "-O" or at "-Os" if that was added, to specialise it many times.
//
// The passes of any other options run first. On failure it gives null.
struct LapidaryPrepared *lapidary_optimizer_prepare(struct LapidaryOptimizer *optimizer,
                                                    const uint32_t *words,
                                                    size_t word_count);

// Gives a prepared module some values, and folds all that follows from them.
//
// Each of `constants` is "ID=VALUE" or "NAME=VALUE", and each of `uniforms` "BLOCK.member=VALUE".
// The optimiser holds the output and the messages, as after a run. Its options do not apply.
bool lapidary_optimizer_specialize(struct LapidaryOptimizer *optimizer,
                                   const struct LapidaryPrepared *prepared,
                                   const char *const *constants,
                                   size_t constant_count,
                                   const char *const *uniforms,
                                   size_t uniform_count,
                                   const uint32_t **output,
                                   size_t *output_count);

// The errors and warnings of the last call, a line each. They last until the next.
const char *lapidary_optimizer_messages(const struct LapidaryOptimizer *optimizer);

// Frees a result. Null is ignored.
void lapidary_result_destroy(struct LapidaryResult *result);

// Frees a prepared module. Null is ignored.
void lapidary_prepared_destroy(struct LapidaryPrepared *prepared);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LAPIDARY_H */
