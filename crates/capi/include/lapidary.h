/* The lapidary shader optimiser. Generated from src/lib.rs: do not edit. */

#ifndef LAPIDARY_H
#define LAPIDARY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

/**
 * Floating-point results may change as far as the module permits, short of what shaders rely on.
 */
#define LAPIDARY_FLOATS_DEFAULT 0

/**
 * They keep every bit, as with `lapidary opt --exact`.
 */
#define LAPIDARY_FLOATS_EXACT 1

/**
 * They may change as far as the module permits, as with `lapidary opt --fast-math`.
 */
#define LAPIDARY_FLOATS_FAST 2

/**
 * "-O" and "-Os" inline the calls that are worth it.
 */
#define LAPIDARY_INLINE_AUTO 0

/**
 * They inline every call that SPIR-V allows to be inlined.
 */
#define LAPIDARY_INLINE_ALL 1

/**
 * They inline no call.
 */
#define LAPIDARY_INLINE_NONE 2

/**
 * Options, and the result of the last run. Any number of threads may each use their own.
 */
typedef struct LapidaryOptimizer LapidaryOptimizer;

/**
 * An optimised module that waits for values. Any number of threads may specialise it at once.
 */
typedef struct LapidaryPrepared LapidaryPrepared;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0".
 */
const char *lapidary_version(void);

/**
 * A new optimiser. Until it is given an option, it only checks modules.
 */
struct LapidaryOptimizer *lapidary_optimizer_create(void);

/**
 * Frees an optimiser, with its output and messages. Null is ignored.
 */
void lapidary_optimizer_destroy(struct LapidaryOptimizer *optimizer);

/**
 * Adds an option of `lapidary spirv-opt`, such as "-O" or "--target-env=vulkan1.2".
 *
 * Gives false, and adds nothing, if it is unknown or refused.
 */
bool lapidary_optimizer_add_option(struct LapidaryOptimizer *optimizer, const char *option);

/**
 * Says how far floating-point results may change. Gives false unless `floats` is one of
 * `LAPIDARY_FLOATS_*`.
 */
bool lapidary_optimizer_set_floats(struct LapidaryOptimizer *optimizer, uint32_t floats);

/**
 * Says which calls to inline. Gives false unless `calls` is one of `LAPIDARY_INLINE_*`.
 */
bool lapidary_optimizer_set_inline(struct LapidaryOptimizer *optimizer, uint32_t calls);

/**
 * Optimises a module of `word_count` words, and gives whether there is an output.
 *
 * The output belongs to the optimiser, and lasts until its next run ends. On failure it is null.
 */
bool lapidary_optimizer_run(struct LapidaryOptimizer *optimizer,
                            const uint32_t *words,
                            size_t word_count,
                            const uint32_t **output,
                            size_t *output_count);

/**
 * Optimises a module once, at "-O" or at "-Os" if that was added, to specialise it many times.
 *
 * The passes of any other options run first. On failure it gives null.
 */
struct LapidaryPrepared *lapidary_optimizer_prepare(struct LapidaryOptimizer *optimizer,
                                                    const uint32_t *words,
                                                    size_t word_count);

/**
 * Frees a prepared module. Null is ignored.
 */
void lapidary_prepared_destroy(struct LapidaryPrepared *prepared);

/**
 * Gives a prepared module some values, and folds all that follows from them.
 *
 * Each of `constants` is "ID=VALUE" or "NAME=VALUE", and each of `uniforms` "BLOCK.member=VALUE".
 * The optimiser holds the output and the messages, as after a run. Its options do not apply.
 */
bool lapidary_optimizer_specialize(struct LapidaryOptimizer *optimizer,
                                   const struct LapidaryPrepared *prepared,
                                   const char *const *constants,
                                   size_t constant_count,
                                   const char *const *uniforms,
                                   size_t uniform_count,
                                   const uint32_t **output,
                                   size_t *output_count);

/**
 * The errors and warnings of the last call, a line each. They last until the next.
 */
const char *lapidary_optimizer_messages(const struct LapidaryOptimizer *optimizer);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LAPIDARY_H */
