/* Writes a small core dump of itself to standard output, since a build can count on neither gdb nor the kernel for one.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <limits.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/procfs.h>
#include <ucontext.h>

enum { MAX_MAPPINGS = 64 };

extern const ElfW(Ehdr) __ehdr_start;

static char notes[2 * MAX_MAPPINGS * PATH_MAX], paths[MAX_MAPPINGS * PATH_MAX];
static size_t notes_size, paths_size;

static void add_note(unsigned type, const void *head, size_t head_size, const void *rest, size_t rest_size) {
    ElfW(Nhdr) header = {sizeof "CORE", head_size + rest_size, type};
    char *next = mempcpy(notes + notes_size, &header, sizeof header);
    next = mempcpy(next, "CORE\0\0\0", 8);
    next = mempcpy(mempcpy(next, head, head_size), rest, rest_size);
    notes_size = (next - notes + 3) & ~3;
}

static void add_thread(const mcontext_t *context) {
    struct elf_prstatus status = {.pr_cursig = SIGSEGV, .pr_pid = 1};
#if defined __x86_64__
    struct user_regs_struct *registers = (void *)status.pr_reg;
    registers->rip = context->gregs[REG_RIP];
    registers->rsp = context->gregs[REG_RSP];
    registers->rbp = context->gregs[REG_RBP];
#elif defined __aarch64__
    memcpy(status.pr_reg, context->regs, sizeof status.pr_reg);
#endif
    add_note(NT_PRSTATUS, &status, sizeof status, "", 0);
}

int main(void) {
    static ElfW(Phdr) segments[1 + MAX_MAPPINGS];
    static unsigned long files[2 + 3 * MAX_MAPPINGS] = {0, 1};
    static ucontext_t context;
    getcontext(&context);
    add_thread(&context.uc_mcontext);
    add_thread(&context.uc_mcontext);

    FILE *maps = fopen("/proc/self/maps", "r");
    char line[PATH_MAX + 128], access[5];
    int count = 1;
    while (maps && count <= MAX_MAPPINGS && fgets(line, sizeof line, maps)) {
        unsigned long start, end, offset;
        sscanf(line, "%lx-%lx %4s %lx", &start, &end, access, &offset);
        char *path = strchr(line, '/');
        int is_saved = access[0] == 'r' && (path ? offset == 0 : strstr(line, "[stack]") != NULL);
        segments[count++] = (ElfW(Phdr)){.p_type = PT_LOAD,
                                         .p_flags = access[2] == 'x' ? PF_X : 0,
                                         .p_vaddr = start,
                                         .p_memsz = end - start,
                                         .p_filesz = is_saved ? end - start : 0};
        if (path) {
            memcpy(&files[2 + 3 * files[0]++], (unsigned long[]){start, end, offset}, 3 * sizeof(long));
            path[strcspn(path, "\n")] = 0;
            paths_size = stpcpy(paths + paths_size, path) + 1 - paths;
        }
    }
    add_note(NT_FILE, files, (2 + 3 * files[0]) * sizeof(long), paths, paths_size);

    ElfW(Ehdr) header = __ehdr_start;
    header.e_type = ET_CORE;
    header.e_phoff = sizeof header;
    header.e_phnum = count;
    header.e_shoff = header.e_shnum = header.e_shstrndx = 0;
    segments[0] = (ElfW(Phdr)){.p_type = PT_NOTE, .p_offset = sizeof header + sizeof segments, .p_filesz = notes_size};
    for (int i = 1; i < count; i++)
        segments[i].p_offset = segments[i - 1].p_offset + segments[i - 1].p_filesz;
    fwrite(&header, sizeof header, 1, stdout);
    fwrite(segments, sizeof segments, 1, stdout);
    fwrite(notes, notes_size, 1, stdout);
    for (int i = 1; i < count; i++)
        fwrite((void *)segments[i].p_vaddr, segments[i].p_filesz, 1, stdout);
    return 0;
}
