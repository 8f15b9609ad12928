/* Calls on three threads, and a jump that skips two exits. */
#include <pthread.h>
#include <setjmp.h>

static jmp_buf back;

static void leaf(void) {}
static void inner(void) {}
static void outer(void) { inner(); }
static void deeper(void) { longjmp(back, 1); }
static void jumper(void) { deeper(); }

static void *worker(void *unused)
{
    outer();
    return unused;
}

int main(void)
{
    pthread_t threads[2];
    outer();
    for (int i = 0; i < 2; i++)
        pthread_create(&threads[i], 0, worker, 0);
    leaf();
    if (!setjmp(back))
        jumper();
    leaf();
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], 0);
}
