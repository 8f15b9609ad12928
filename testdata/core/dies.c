/* Dies in the way that its argument names, while other threads sleep. */
#define _GNU_SOURCE
#include <alloca.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define KEEP __attribute__((noinline, noclone))

static int *volatile nowhere = (int *)8;
static void (*volatile no_function)(void);
static volatile int sink, started;

static inline __attribute__((always_inline)) void store(int value)
{
    *nowhere = value; /* @store */
}

KEEP static void leaf(int value)
{
    store(value + sink); /* @leaf */
}

/* Its frame has a size that only the frame pointer knows, and an alignment that takes an expression on x86-64. */
KEEP static void realigned(int size)
{
    volatile char aligned[64] __attribute__((aligned(64)));
    volatile char *buffer = alloca(size);
    aligned[0] = buffer[0] = 1;
    leaf(aligned[0]); /* @realigned */
    sink += buffer[0];
}

static int compare(const void *one, const void *other)
{
    realigned(*(const int *)one + 40); /* @compare */
    return *(const int *)one - *(const int *)other;
}

static void *sleeper(void *unused)
{
    __sync_fetch_and_add(&started, 1);
    for (;;)
        pause(); /* @sleeper */
    return unused;
}

static void handler(int number)
{
    sink = number;
    abort(); /* @handler */
}

KEEP static int recurse(int depth)
{
    if (depth == 0)
        leaf(0);
    return depth == 0 ? sink : recurse(depth - 1) + sink;
}

/* A function that keeps a frame pointer and calls its argument, written into memory as a JIT compiler would. */
KEEP static void through_generated_code(void)
{
#ifdef __x86_64__
    static const unsigned char code[] = {0x55, 0x48, 0x89, 0xe5, 0xff, 0xd7, 0x5d, 0xc3};
#else
    static const unsigned code[] = {0xa9bf7bfd, 0x910003fd, 0xd63f0000, 0xa8c17bfd, 0xd65f03c0};
#endif
    char *page = mmap(NULL, 4096, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memcpy(page, code, sizeof code);
    __builtin___clear_cache(page, page + sizeof code);
    ((void (*)(void (*)(int)))page)(leaf); /* @generated */
    sink++;
}

/* Makes its caller's frame seem to be its own caller. */
KEEP static void loop(void)
{
    void **record = __builtin_frame_address(1);
    record[0] = record;
    record[1] = __builtin_return_address(0);
    store(0);
}

KEEP static void looped(int size)
{
    volatile char *buffer = alloca(size);
    loop();
    buffer[0] = 0;
}

static void coroutine(void)
{
    realigned(40); /* @coroutine */
    sink++;
}

static void on_its_own_stack(void)
{
    static char stack[1 << 16];
    static ucontext_t context;
    getcontext(&context);
    context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
    makecontext(&context, coroutine, 0);
    setcontext(&context);
}

static void start_sleepers(int count)
{
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    for (int i = 0; i < count; i++) {
        pthread_t thread;
        pthread_create(&thread, &small, sleeper, NULL);
    }
    while (started < count)
        usleep(1000);
}

int main(int count, char **words)
{
    const char *way = count > 1 ? words[1] : "";
    int numbers[] = {2, 1};
    start_sleepers(2);
    if (!strcmp(way, "handler")) {
        static char other_stack[1 << 16];
        sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
        sigaction(SIGSEGV, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_ONSTACK}, NULL);
    }
    if (!strcmp(way, "vdso"))
        clock_getres(CLOCK_REALTIME, (struct timespec *)nowhere); /* @vdso */
    if (!strcmp(way, "null"))
        no_function(); /* @null */
    if (!strcmp(way, "deep"))
        sink = recurse(3000);
    if (!strcmp(way, "generated"))
        through_generated_code(); /* @through */
    if (!strcmp(way, "loop"))
        looped(count * 16);
    if (!strcmp(way, "coroutine"))
        on_its_own_stack();
    if (!strcmp(way, "huge"))
        *(char *)mmap(NULL, 10L << 30, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0) = 1;
    if (!strcmp(way, "deleted"))
        unlink(words[0]);
    qsort(numbers, 2, sizeof numbers[0], compare); /* @main */
    return sink;
}
