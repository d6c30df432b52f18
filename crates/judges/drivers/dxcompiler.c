// Serves requests to DXC's library, which has only COM interfaces. The declarations follow dxcapi.h.
//
// The fields of a request are "compile SOURCE FOLDER ARGUMENT...", or one of "validate",
// "disassemble" and "assemble" and its input.

#include "serve.h"

#include <unistd.h>
#include <wchar.h>

typedef struct {
    unsigned a;
    unsigned short b, c;
    unsigned char rest[8];
} Guid;

static const Guid COMPILER = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const Guid UTILS = {0x6245d6af, 0x66e0, 0x48fd, {0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c}};
static const Guid VALIDATOR = {0x8ca3e215, 0xf728, 0x4cf3, {0x8c, 0xdd, 0x88, 0xaf, 0x91, 0x75, 0x87, 0xa1}};
static const Guid ASSEMBLER = {0xd728db68, 0xf903, 0x4f80, {0x94, 0xcd, 0xdc, 0xcf, 0x76, 0xec, 0x71, 0x51}};
static const Guid I_COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const Guid I_UTILS = {0x4605c4cb, 0x2019, 0x492a, {0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f}};
static const Guid I_VALIDATOR = {0xa6e82bd2, 0x1fd7, 0x4826, {0x98, 0x11, 0x28, 0x57, 0xe7, 0x97, 0xf4, 0x9a}};
static const Guid I_ASSEMBLER = {0x091f7a26, 0x1c1f, 0x4948, {0x90, 0x4b, 0xe6, 0xe3, 0xa8, 0xa7, 0x71, 0xd5}};
static const Guid I_RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

enum { BINARY = 0, UTF_8 = 65001, IN_PLACE_EDIT = 1 };

typedef struct {
    const void *bytes;
    size_t length;
    unsigned encoding;
} Buffer;

// An object starts with a pointer to its table of methods.
typedef void ***Object;
#define METHOD(object, place, Result, ...) ((Result(*)(Object, ##__VA_ARGS__))(*(object))[place])

#define Release(it) METHOD(it, 2, unsigned)(it)
#define GetBufferPointer(it) METHOD(it, 3, void *)(it)
#define GetBufferSize(it) METHOD(it, 4, size_t)(it)
#define GetStatus(it, ...) METHOD(it, 3, int, int *)(it, __VA_ARGS__)
#define GetResult(it, ...) METHOD(it, 4, int, Object *)(it, __VA_ARGS__)
#define GetErrorBuffer(it, ...) METHOD(it, 5, int, Object *)(it, __VA_ARGS__)
#define CreateBlob(it, ...) METHOD(it, 6, int, void *, unsigned, unsigned, Object *)(it, __VA_ARGS__)
#define CreateDefaultIncludeHandler(it, ...) METHOD(it, 9, int, Object *)(it, __VA_ARGS__)
#define Compile(it, ...) METHOD(it, 3, int, Buffer *, wchar_t **, unsigned, Object, const Guid *, Object *)(it, __VA_ARGS__)
#define Disassemble(it, ...) METHOD(it, 4, int, Buffer *, const Guid *, Object *)(it, __VA_ARGS__)
#define Validate(it, ...) METHOD(it, 3, int, Object, unsigned, Object *)(it, __VA_ARGS__)
#define AssembleToContainer(it, ...) METHOD(it, 3, int, Object, Object *)(it, __VA_ARGS__)

static Object compiler, utils, validator, assembler, includes;

static Object create(const Guid *class, const Guid *iid) {
    int (*DxcCreateInstance)(const Guid *, const Guid *, Object *) = SYMBOL("DxcCreateInstance");
    Object object;
    if (DxcCreateInstance(class, iid, &object) < 0) exit(1);
    return object;
}

static int compile(Field source, const char *folder, Field *arguments, unsigned count, Object *result) {
    if (chdir(folder)) exit(1);
    wchar_t *wide[count + 1];
    for (unsigned i = 0; i < count; i++) {
        wide[i] = calloc(arguments[i].length + 1, sizeof(wchar_t));
        mbstowcs(wide[i], arguments[i].bytes, arguments[i].length);
    }
    int code = Compile(compiler, &(Buffer){source.bytes, source.length, UTF_8}, wide, count, includes, &I_RESULT, result);
    for (unsigned i = 0; i < count; i++) free(wide[i]);
    return code;
}

static void serve(Field *fields, unsigned count) {
    if (!compiler) {
        compiler = create(&COMPILER, &I_COMPILER_3), utils = create(&UTILS, &I_UTILS);
        validator = create(&VALIDATOR, &I_VALIDATOR), assembler = create(&ASSEMBLER, &I_ASSEMBLER);
        CreateDefaultIncludeHandler(utils, &includes);
    }
    const char *verb = fields[0].bytes;
    int is_validating = !strcmp(verb, "validate"), status;
    Field input = fields[1];
    Object blob, result = NULL, output = NULL;
    if (CreateBlob(utils, input.bytes, input.length, BINARY, &blob) < 0) exit(1);

    u64 time = nanoseconds();
    if (is_validating) status = Validate(validator, blob, IN_PLACE_EDIT, &result);
    else if (!strcmp(verb, "assemble")) status = AssembleToContainer(assembler, blob, &result);
    else if (!strcmp(verb, "compile")) status = compile(input, fields[2].bytes, fields + 3, count - 3, &result);
    else status = Disassemble(compiler, &(Buffer){input.bytes, input.length, BINARY}, &I_RESULT, &result);
    time = nanoseconds() - time;

    if (status >= 0) GetStatus(result, &status);
    if (result && status < 0) GetErrorBuffer(result, &output);
    else if (result && !is_validating) GetResult(result, &output);
    // The validator writes the hash into its input.
    Object given = is_validating && status >= 0 ? blob : output;
    if (given && GetBufferSize(given)) answer(status >= 0, time, GetBufferPointer(given), GetBufferSize(given));
    else answer_error(status);
    if (output) Release(output);
    if (result) Release(result);
    Release(blob);
}
