// One fault for each sanitizer. A mark in a comment names a line for the tests.
#include <pthread.h>
#include <stdlib.h>

namespace shop {
int stock;

inline __attribute__((always_inline)) int peek(const int *item)
{
    return *item + stock; // @peek
}

__attribute__((noinline)) int price(const int *item)
{
    int value = peek(item); // @price
    return value;
}

void *restock(void *)
{
    stock++; // @restock
    return nullptr;
}
} // namespace shop

int main()
{
    int *item = static_cast<int *>(malloc(sizeof(int)));
    *item = 0x7fffffff;
    pthread_t thread;
    pthread_create(&thread, nullptr, shop::restock, nullptr);
    // Sleeping orders nothing, so the race is certain and always the same way round.
    timespec pause = {0, 200000000};
    nanosleep(&pause, nullptr);
#ifdef USE_AFTER_FREE
    free(item);
#endif
    int total = shop::price(item); // @main
    pthread_join(thread, nullptr);
    return total == 1;
}
