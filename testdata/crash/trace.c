/* Prints its stack with glibc. A mark in a comment names a line for the tests. */
#include <execinfo.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile int sink;
static int writes_directly;

static inline __attribute__((always_inline)) void print_stack(void)
{
    void *frames[16];
    int count = backtrace(frames, 16); /* @capture */
    sink = count;
    if (writes_directly) {
        backtrace_symbols_fd(frames, count, STDOUT_FILENO);
        return;
    }
    char **lines = backtrace_symbols(frames, count);
    for (int i = 0; i < count; i++)
        puts(lines[i]);
    fflush(stdout);
}

static void on_fault(int signal)
{
    print_stack(); /* @handler */
    _exit(signal - SIGSEGV);
}

/* Its first instruction faults, so the byte before that is another function's. */
__attribute__((noinline)) void store(int *target)
{
    *target = 1; /* @fault */
}

__attribute__((noinline)) void relay(int *target)
{
    store(target); /* @relay */
    sink = 2;
}

int main(int argc, char **argv)
{
    writes_directly = argc > 1;
    signal(SIGSEGV, on_fault);
    relay((int *)argv[argc]); /* @main */
    sink = 3;
}
