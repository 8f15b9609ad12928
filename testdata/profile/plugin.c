/* Built once for each NAME, so that libraries with the same layout are told apart only by when they were loaded. */
static volatile long sink;

__attribute__((noinline)) void NAME(long rounds)
{
    for (long i = 0; i < rounds * 3000; i++)
        sink += i;
}

void run(long rounds)
{
    NAME(rounds);
    sink++;
}
