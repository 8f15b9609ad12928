#include "leaf.h"

static inline __attribute__((always_inline)) void middle(int v) {
  sink = v;
  leaf(v + 1);
}
