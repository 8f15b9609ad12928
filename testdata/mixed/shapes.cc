// C++ with methods, templates, lambdas, local classes, static functions and inline functions that both files use.
#include "shapes.h"

volatile int sink;

namespace {
struct Counter {
    int value;
    __attribute__((noinline)) explicit Counter(int start) : value(start + sink) {}
    __attribute__((noinline)) ~Counter() { sink = value; }
    __attribute__((noinline)) int operator()(int step) { return value += step * sink; }
};
}

static __attribute__((noinline)) int local(int v) {
    for (int i = 0; i < v; i++) sink = sink > 3 ? geometry::twice(i) : v;
    return sink;
}

static inline __attribute__((always_inline)) int with_local_class(int v) {
    struct Inner {
        __attribute__((noinline)) static int get(int w) { return w * sink + 7; }
    };
    auto add = [v](int w) __attribute__((noinline)) { return v + w + sink; };
    return Inner::get(v) + add(sink);
}

int main(int argc, char **) {
    Counter counter(argc);
    geometry::Box<int> box{argc, local(argc)};
    return counter(box.area()) + geometry::shared(argc) + geometry::other(argc) + with_local_class(argc);
}
