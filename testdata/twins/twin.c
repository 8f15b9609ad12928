/* Built with -DNAME=build_a, build_b and so on, for builds that differ in nothing but a name. */
int counter;

__attribute__((noinline)) int NAME(int n) { return counter += n; }

int main(int argc, char **argv) { return NAME(argc) + !argv; }
