/* A library in which a function that is not exported follows each kind that is. */
#ifdef _WIN32
#define EXPORT __declspec(dllexport)
#else
#define EXPORT
#endif
#define HIDDEN __attribute__((noinline, used)) static

static volatile int sink;
EXPORT int counter = 5;

EXPORT int leaf(int v) { if (__builtin_expect(v == sink, 0)) return sink * v; return v * sink + sink * sink + sink * (v + 3) + sink; }
HIDDEN int after_leaf(int v) { return v + sink; }
EXPORT int caller(int v) { return after_leaf(v) * after_leaf(sink) + 1; }
HIDDEN int after_caller(int v) { return v - sink; }
EXPORT int last(int v) { return after_caller(v) + 2; }
