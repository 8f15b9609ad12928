/* A default that ../cases/code-at-zero/fw.c overrides. It is as long as that file's two live functions together. */
__attribute__((weak)) void reset(void) {
    __asm__ volatile(".rept 15\n nop\n .endr");
}
