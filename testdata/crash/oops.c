/* A kernel module, one of whose functions ends in a call. A mark in a comment names a line for the tests. */
volatile int state;
__attribute__((noreturn)) void do_exit(int code);

void leave(int code)
{
    do_exit(code); /* @leave */
}

void wake(void)
{
    state = 1; /* @first */
    state = 2; /* @second */
    state = 3;
}
