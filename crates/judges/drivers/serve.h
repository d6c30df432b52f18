// Loads the library that the command line names, and serves requests to it, on Linux or under Wine.
//
// A request is a line "SECONDS COUNT" and so many fields. Each is a line "LENGTH" and so many bytes.
// An answer is a line "SUCCEEDED NANOSECONDS LENGTH" and so many bytes.
// The process ends with 2 if a request takes more than its seconds of processor time.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef unsigned long long u64;

// A NUL follows its bytes.
typedef struct {
    char *bytes;
    unsigned length;
} Field;

// The driver defines this, and calls `answer` once in it.
static void serve(Field *fields, unsigned count);

static void *library;

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <windows.h>

#define SYMBOL(name) ((void *)GetProcAddress(library, name))

// The process's processor time. Wine rounds its own figure to 10 ms, so this asks Linux.
static u64 nanoseconds(void) {
    u64 time[2], call = 228; // clock_gettime, of CLOCK_PROCESS_CPUTIME_ID
    __asm__ volatile("syscall" : "+a"(call) : "D"(2), "S"(time) : "rcx", "r11", "memory");
    return time[0] * 1000000000 + time[1];
}

static volatile u64 deadline = -1;

static void limit(unsigned seconds) { deadline = nanoseconds() + seconds * 1000000000ull; }

static DWORD WINAPI watch(void *unused) {
    while (nanoseconds() < deadline) Sleep(500);
    return TerminateProcess(GetCurrentProcess(), 2);
}

static LONG WINAPI crash(EXCEPTION_POINTERS *unused) { return TerminateProcess(GetCurrentProcess(), 3); }

static void start(const char *path) {
    _setmode(0, _O_BINARY), _setmode(1, _O_BINARY);
    library = LoadLibraryA(path);
    SetUnhandledExceptionFilter(crash);
    CreateThread(NULL, 0, watch, NULL, 0, NULL);
}
#else
#include <dlfcn.h>
#include <signal.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#define SYMBOL(name) dlsym(library, name)

// The thread's processor time. The process's moves only at the kernel's ticks while a limit is set.
static u64 nanoseconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * 1000000000ull + time.tv_nsec;
}

static void limit(unsigned seconds) {
    setrlimit(RLIMIT_CPU, &(struct rlimit){nanoseconds() / 1000000000 + 1 + seconds, RLIM_INFINITY});
}

static void run_out(int unused) { _exit(2); }

static void start(const char *path) {
    library = dlopen(path, RTLD_NOW);
    signal(SIGXCPU, run_out);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}
#endif

static void answer(int succeeded, u64 time, const void *bytes, size_t length) {
    printf("%d %llu %zu\n", succeeded, time, length);
    fwrite(bytes, 1, length, stdout);
    fflush(stdout);
}

static void answer_error(unsigned code) {
    char text[32];
    answer(0, 0, text, sprintf(text, "error %#x", code));
}

int main(int count, char **arguments) {
    if (count == 2) start(arguments[1]);
    if (!library) return 1;
    answer(1, 0, "", 0);

    char line[64];
    unsigned seconds, length;
    while (fgets(line, sizeof line, stdin) && sscanf(line, "%u %u", &seconds, &length) == 2) {
        Field fields[length];
        for (Field *it = fields; it < fields + length; it++) {
            if (!fgets(line, sizeof line, stdin) || sscanf(line, "%u", &it->length) != 1) return 1;
            it->bytes = calloc(it->length + 1, 1);
            if (fread(it->bytes, 1, it->length, stdin) != it->length) return 1;
        }
        limit(seconds);
        serve(fields, length);
        for (Field *it = fields; it < fields + length; it++) free(it->bytes);
    }
    return 0;
}
