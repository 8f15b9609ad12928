/* Without -ffunction-sections, the linker discards these two together, and gold leaves late at its offset. */
volatile int sink;

void early(void) {
    __asm__ volatile(".skip 0x600, 0x90");
}

void late(void) {
    sink = 1;
    __asm__ volatile(".skip 0x1000, 0x90");
}

__attribute__((section(".text.kept"))) int main(void) {
    return sink;
}
