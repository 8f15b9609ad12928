#include "shapes.h"

int geometry::other(int v) {
    Box<long> wide{v, sink};
    Box<int> narrow{v, 3};
    while (sink < v && sink != 7) sink = twice(sink);
    return (int)wide.area() + narrow.area() + shared(v);
}
