/* Loads the library argv[1], prints the addresses of four kinds of code, and stays until its input ends. */
#include <dlfcn.h>
#include <stdio.h>
#include <sys/mman.h>

int main(int argc, char **argv)
{
    void *library = dlopen(argv[1], RTLD_NOW);
    void *vdso = dlopen("linux-vdso.so.1", RTLD_NOW | RTLD_NOLOAD);
    void *clock = dlsym(vdso, "__vdso_clock_getres");
    void *generated = mmap(NULL, 4096, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    printf("%p %p %p %p\n", (void *)main, dlsym(library, "relay"), clock ? clock : dlsym(vdso, "__kernel_clock_getres"),
           generated);
    fflush(stdout);
    return getchar() != EOF || argc != 2;
}
