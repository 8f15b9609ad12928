extern volatile int sink;

namespace geometry {
inline __attribute__((always_inline)) int twice(int v) {
    sink = v;
    return 2 * v + sink;
}

template <typename T> struct Box {
    T width, height;
    __attribute__((noinline)) T area() const { return twice(width) * height; }
};

inline __attribute__((noinline)) int shared(int v) {
    return twice(v) - twice(sink);
}

int other(int v);
}
