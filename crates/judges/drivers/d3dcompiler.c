// Serves requests to d3dcompiler_47.dll under Wine.
//
// The fields of a request are "compile SOURCE PROFILE", or one of "disassemble",
// "disassemble-exactly" and "reflect" and a container.

#define INITGUID
#include <d3dcompiler.h>
#include <stdarg.h>

#include "serve.h"

#define CALL(function) ((__typeof__(&function))SYMBOL(#function))

static void answer_blob(HRESULT result, u64 time, ID3DBlob *blob) {
    if (!blob) return answer_error(result);
    answer(SUCCEEDED(result), time, blob->lpVtbl->GetBufferPointer(blob), blob->lpVtbl->GetBufferSize(blob));
}

static void release(void *object) {
    if (object) ((IUnknown *)object)->lpVtbl->Release(object);
}

static void compile(const char *source, size_t length, const char *profile, UINT flags) {
    ID3DBlob *code = NULL, *errors = NULL;
    u64 start = nanoseconds();
    HRESULT result = CALL(D3DCompile)(source, length, "shader", NULL, NULL, "main", profile, flags, 0, &code, &errors);
    answer_blob(result, nanoseconds() - start, SUCCEEDED(result) ? code : errors);
    release(code), release(errors);
}

static void disassemble(const char *bytes, size_t length, UINT flags) {
    ID3DBlob *text = NULL;
    HRESULT result = CALL(D3DDisassemble)(bytes, length, flags, NULL, &text);
    answer_blob(result, 0, text);
    release(text);
}

static char *text;
static size_t text_length;
static int is_whole;

__attribute__((format(gnu_printf, 1, 2))) static void say(const char *format, ...) {
    va_list arguments, copy;
    va_start(arguments, format), va_copy(copy, arguments);
    text = realloc(text, text_length + vsnprintf(NULL, 0, format, copy) + 1);
    text_length += vsprintf(text + text_length, format, arguments);
    va_end(arguments), va_end(copy);
}

#define ASK(object, method, ...) (object)->lpVtbl->method(object, ##__VA_ARGS__)
#define DESCRIBE(object, method, ...) (is_whole &= SUCCEEDED(ASK(object, method, __VA_ARGS__)))

static void say_type(ID3D11ShaderReflectionType *type) {
    D3D11_SHADER_TYPE_DESC it;
    if (!DESCRIBE(type, GetDesc, &it)) return;
    say("type class=%u type=%u rows=%u columns=%u elements=%u members=%u offset=%u name=%s\n", it.Class, it.Type,
        it.Rows, it.Columns, it.Elements, it.Members, it.Offset, it.Name);
    for (UINT i = 0; i < it.Members; i++) say_type(ASK(type, GetMemberTypeByIndex, i));
}

static void say_buffer(ID3D11ShaderReflectionConstantBuffer *buffer) {
    D3D11_SHADER_BUFFER_DESC whole;
    if (!DESCRIBE(buffer, GetDesc, &whole)) return;
    say("buffer size=%u variables=%u name=%s\n", whole.Size, whole.Variables, whole.Name);
    for (UINT i = 0; i < whole.Variables; i++) {
        ID3D11ShaderReflectionVariable *variable = ASK(buffer, GetVariableByIndex, i);
        D3D11_SHADER_VARIABLE_DESC it;
        if (!DESCRIBE(variable, GetDesc, &it)) return;
        say("variable offset=%u size=%u name=%s\n", it.StartOffset, it.Size, it.Name);
        say_type(ASK(variable, GetType));
    }
}

static void say_element(const char *side, D3D11_SIGNATURE_PARAMETER_DESC it) {
    say("%s index=%u register=%u system_value=%u component=%u mask=%u usage=%u stream=%u name=%s\n", side,
        it.SemanticIndex, it.Register, it.SystemValueType, it.ComponentType, it.Mask, it.ReadWriteMask, it.Stream,
        it.SemanticName);
}

static void say_shader(ID3D11ShaderReflection *shader) {
    D3D11_SHADER_DESC it;
    D3D11_SIGNATURE_PARAMETER_DESC element;
    D3D11_SHADER_INPUT_BIND_DESC binding;
    UINT x, y, z;
    if (!DESCRIBE(shader, GetDesc, &it)) return;
    ASK(shader, GetThreadGroupSize, &x, &y, &z);
    say("shader version=%u requires=%llu per_sample=%d x=%u y=%u z=%u\n", it.Version, ASK(shader, GetRequiresFlags),
        ASK(shader, IsSampleFrequencyShader), x, y, z);
    say("statistics instructions=%u temps=%u array_elements=%u declarations=%u float=%u int=%u uint=%u",
        it.InstructionCount, it.TempRegisterCount, it.TempArrayCount, it.DclCount, it.FloatInstructionCount,
        it.IntInstructionCount, it.UintInstructionCount);
    say(" static_flow=%u dynamic_flow=%u array=%u cut=%u emit=%u", it.StaticFlowControlCount,
        it.DynamicFlowControlCount, it.ArrayInstructionCount, it.CutInstructionCount, it.EmitInstructionCount);
    say(" sample=%u load=%u compare=%u bias=%u gradient=%u", it.TextureNormalInstructions, it.TextureLoadInstructions,
        it.TextureCompInstructions, it.TextureBiasInstructions, it.TextureGradientInstructions);
    say(" mov=%u movc=%u conversion=%u bitwise=%u", ASK(shader, GetMovInstructionCount),
        ASK(shader, GetMovcInstructionCount), ASK(shader, GetConversionInstructionCount),
        ASK(shader, GetBitwiseInstructionCount));
    say(" barrier=%u atomic=%u store=%u\n", it.cBarrierInstructions, it.cInterlockedInstructions,
        it.cTextureStoreInstructions);
    say("modes input_primitive=%u output_topology=%u max_vertices=%u instances=%u", it.InputPrimitive,
        it.GSOutputTopology, it.GSMaxOutputVertexCount, it.cGSInstanceCount);
    say(" control_points=%u output_primitive=%u partitioning=%u domain=%u\n", it.cControlPoints, it.HSOutputPrimitive,
        it.HSPartitioning, it.TessellatorDomain);
    for (UINT i = 0; i < it.InputParameters && DESCRIBE(shader, GetInputParameterDesc, i, &element); i++)
        say_element("input", element);
    for (UINT i = 0; i < it.OutputParameters && DESCRIBE(shader, GetOutputParameterDesc, i, &element); i++)
        say_element("output", element);
    for (UINT i = 0; i < it.PatchConstantParameters && DESCRIBE(shader, GetPatchConstantParameterDesc, i, &element); i++)
        say_element("patch", element);
    for (UINT i = 0; i < it.BoundResources && DESCRIBE(shader, GetResourceBindingDesc, i, &binding); i++)
        say("binding type=%u slot=%u count=%u flags=%u channel=%u dimension=%u name=%s\n", binding.Type,
            binding.BindPoint, binding.BindCount, binding.uFlags, binding.ReturnType, binding.Dimension, binding.Name);
    for (UINT i = 0; i < it.ConstantBuffers; i++) say_buffer(ASK(shader, GetConstantBufferByIndex, i));
}

static void reflect(const char *bytes, size_t length) {
    // The interface of version 47, whatever the headers' default is.
    static const GUID iid = {0x8d536ca1, 0x0cca, 0x4956, {0xa8, 0x37, 0x78, 0x69, 0x63, 0x75, 0x55, 0x84}};
    void *shader = NULL;
    HRESULT result = CALL(D3DReflect)(bytes, length, &iid, &shader);
    if (FAILED(result)) return answer_error(result);
    text_length = 0, is_whole = 1;
    say_shader(shader);
    answer(is_whole, 0, text, text_length);
    release(shader);
}

static void serve(Field *fields, unsigned count) {
    const char *verb = fields[0].bytes;
    Field it = fields[1];
    if (!strcmp(verb, "compile")) compile(it.bytes, it.length, fields[2].bytes, D3DCOMPILE_OPTIMIZATION_LEVEL3);
    else if (!strcmp(verb, "disassemble")) disassemble(it.bytes, it.length, 0);
    else if (!strcmp(verb, "disassemble-exactly")) disassemble(it.bytes, it.length, D3D_DISASM_PRINT_HEX_LITERALS);
    else reflect(it.bytes, it.length);
}
