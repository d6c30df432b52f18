/* Compiles a shader at run time, and writes it to the file that its argument names. */

#include <lapidary.h>
#include <stdio.h>

static const char SOURCE[] = "#version 450\n"
                             "layout(location = 0) out vec4 colour;\n"
                             "void main() { colour = vec4(1.0, 0.5, 0.0, 1.0); }\n";

int main(int count, char **arguments) {
    LapidaryShader shader = {.code = SOURCE, .size = sizeof SOURCE - 1, .name = "orange.frag"};
    LapidaryResult *result = lapidary_compile(&shader, NULL);
    fputs(result->messages, stderr);

    FILE *file = result->ok && count == 2 ? fopen(arguments[1], "wb") : NULL;
    bool written = file && fwrite(result->outputs[0].code, result->outputs[0].size, 1, file);
    bool closed = file && fclose(file) == 0;
    lapidary_result_destroy(result);
    return !(written && closed);
}
