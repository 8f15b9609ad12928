/* Keeps a processor busy in an inlined function, for a profiler. */
static volatile unsigned long sink;

static inline __attribute__((always_inline)) void mix(unsigned long value)
{
    sink = sink * 31 + value;
}

__attribute__((noinline)) static void spin(void)
{
    for (unsigned long i = 0; i < 100000000; i++)
        mix(i);
}

int main(void)
{
    spin();
    return sink == 1;
}
