static inline __attribute__((always_inline)) void store(volatile int *cell, int value) {
    *cell = value;
}

static inline __attribute__((always_inline)) void reset(volatile int *counter) {
    store(counter, 0);
}

volatile int requests;

__attribute__((noinline)) void restart(void) {
    reset(&requests);
}

int main(void) {
    restart();
    return requests;
}
