static inline __attribute__((always_inline)) void leaf(int v) {
  sink = v * 3;
}
