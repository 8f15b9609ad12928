int table[10] = {1};
static long hidden = 7;
const char banner[] = "dwarfline";
_Thread_local int per_thread;

int main(int argc, char **argv) {
    static short calls;
    hidden += argc;
    return table[argc] + ++calls + banner[argc] + hidden + per_thread;
}
