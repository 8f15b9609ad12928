/* Reads through the pointer that Java passes. */
int Java_Unpacking_read(void *environment, void *type, long pointer) {
    return *(volatile int *)pointer;
}
