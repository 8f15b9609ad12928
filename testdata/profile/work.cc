// Spends its time in inlined calls, below a recursion. Usage: work ROUNDS [MODE [ARGUMENTS...]]
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

volatile unsigned long sink;
void *volatile kept;

namespace mill {
inline __attribute__((always_inline)) unsigned long mix(unsigned long x)
{
    return x * 0x9e3779b97f4a7c15 + (x >> 29);
}

template <int STEPS> struct Stone {
    static inline __attribute__((always_inline)) void turn(unsigned long seed)
    {
        for (int i = 0; i < STEPS; i++)
            sink = seed & 1 ? mix(sink + i) : mix(sink) / (seed | 3);
    }
};

__attribute__((noinline)) void grind(long rounds)
{
    for (long i = 0; i < rounds; i++)
        Stone<1000>::turn(i);
}

__attribute__((noinline)) void descend(int depth, long rounds)
{
    grind(rounds);
    if (depth > 0)
        descend(depth - 1, rounds);
    sink = sink + 1;
}

static inline __attribute__((always_inline)) void reserve(size_t size)
{
    kept = malloc(size);
}

__attribute__((noinline)) void store(long count)
{
    for (long i = 0; i < count; i++)
        reserve(4096);
}
} // namespace mill

static void run_plugin(const char *path, long rounds)
{
    void *plugin = dlopen(path, RTLD_NOW);
    reinterpret_cast<void (*)(long)>(dlsym(plugin, "run"))(rounds);
    dlclose(plugin);
}

extern "C" char __start_template[], __stop_template[];

extern "C" __attribute__((section("template"), used)) void count_down(long count)
{
    for (volatile long left = count; left > 0;)
        left = left - 1;
}

// Copies a function to nameless memory and lists it, as a JIT compiler does.
static void run_generated(const char *name, long rounds)
{
    size_t size = __stop_template - __start_template;
    void *code = mmap(nullptr, size, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(code, __start_template, size);
    __builtin___clear_cache(static_cast<char *>(code), static_cast<char *>(code) + size);
    char path[64];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", getpid());
    FILE *map = fopen(path, "w");
    fprintf(map, "%lx %zx %s\n", reinterpret_cast<unsigned long>(code), size, name);
    fclose(map);
    puts(path);
    reinterpret_cast<void (*)(long)>(code)(rounds * 10000);
}

int main(int argc, char **argv)
{
    long rounds = atol(argv[1]);
    const char *mode = argc > 2 ? argv[2] : "";
    if (!strcmp(mode, "fork")) {
        // The child works in its parent's code, and then becomes another program.
        pid_t child = fork();
        if (child == 0) {
            mill::grind(rounds);
            execv(argv[3], argv + 3);
        }
        printf("%d\n", child);
        wait(nullptr);
    } else if (!strcmp(mode, "plugins")) {
        for (int i = 3; i < argc; i++)
            run_plugin(argv[i], rounds);
    } else if (!strcmp(mode, "jit")) {
        run_generated(argv[3], rounds);
    } else if (!strcmp(mode, "clock")) {
        timespec now;
        for (long i = 0; i < rounds * 200; i++)
            clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    } else if (!strcmp(mode, "heap")) {
        mill::store(rounds);
        return 0;
    }
    mill::descend(3, rounds);
    return 0;
}
