/* Two functions with the same code in one unit, for a linker to fold. */
volatile int sink;

__attribute__((noinline)) int apples(int v) {
    return v * 3 + sink;
}

__attribute__((noinline)) int pears(int v) {
    return v * 3 + sink;
}

int main(int argc, char **argv) {
    return apples(argc) + pears(argc + 1);
}
