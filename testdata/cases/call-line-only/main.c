volatile int sink;
#include "middle.h"

__attribute__((noinline)) void work(int v) {
  middle(v);
  sink = 7;
}

int main(int argc, char **argv) {
  work(argc);
}
