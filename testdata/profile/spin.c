static volatile long sink;

static inline __attribute__((always_inline)) void stir(long i)
{
    sink = sink * 31 + i;
}

void Java_Spin_spin(void *env, void *class, long rounds)
{
    for (long i = 0; i < rounds * 1000; i++)
        stir(i);
}
