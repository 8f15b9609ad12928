// Ends by an exception that nothing catches, in a thread of its own.
#include <atomic>
#include <functional>
#include <stdexcept>
#include <thread>
#include <vector>

namespace shop {
[[gnu::noinline]] int price(const std::vector<int> &prices, std::size_t item)
{
    return prices.at(item); // @price
}
} // namespace shop

int main(int count, char **)
{
    std::vector<int> prices{1};
    volatile int total = 0;
    std::function<void()> job = [&] { total = shop::price(prices, count + 5); }; // @job
    std::atomic<bool> go{false};
    std::thread worker([&] {
        while (!go)
            std::this_thread::yield();
        job();
    });
    go = true;
    worker.join();
    return total;
}
