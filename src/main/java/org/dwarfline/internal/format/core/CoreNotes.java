package org.dwarfline.internal.format.core;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.model.AddressRange;
import org.jspecify.annotations.Nullable;

/** What a core's notes say of the process. The offsets are those of Linux's structures on 64-bit machines. */
public final class CoreNotes {
    public static final long AT_PHDR = 3;
    public static final long AT_ENTRY = 9;
    public static final long AT_EXECFN = 31;
    public static final long AT_SYSINFO_EHDR = 33;

    private static final int NT_PRSTATUS = 1;
    private static final int NT_PRPSINFO = 3;
    private static final int NT_AUXV = 6;
    private static final int NT_ARM_PAC_MASK = 0x406;
    private static final int NT_FILE = 0x46494c45;
    private static final int NT_SIGINFO = 0x53494749;

    private static final int MAX_THREADS = 1 << 18;
    private static final int MAX_REGISTERS = 33;

    /** {@code registers} are in ptrace's order. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record ThreadStatus(long id, int signal, long[] registers) {}

    /** {@code detail} is the word that holds a fault's address, or a sender's process id. */
    public record SignalInfo(int number, int code, long detail) {}

    /** {@code offset} is where in the file the range starts. */
    public record MappedFile(AddressRange range, long offset, String path) {}

    private final List<ThreadStatus> threads = new ArrayList<>();
    private final List<MappedFile> files = new ArrayList<>();
    private final Map<Long, Long> auxiliary = new HashMap<>();
    private @Nullable SignalInfo signal;
    private long pid;
    private String command = "";
    private long authenticationBits;
    private boolean isWhole = true;

    CoreNotes() {}

    void read(ByteSource segment) throws IOException {
        ElfNotes notes = new ElfNotes(segment);
        while (notes.next()) {
            if (threads.size() > MAX_THREADS) {
                throw new FormatException("it has more threads than the limit of " + MAX_THREADS);
            }
            try {
                read(notes);
            } catch (FormatException _) {
                isWhole = false;
            }
        }
        isWhole &= notes.isAtEnd();
    }

    private void read(ElfNotes note) throws IOException {
        if (note.is(ElfNotes.CORE, NT_PRSTATUS)) {
            readStatus(note.content());
        } else if (note.is(ElfNotes.CORE, NT_PRPSINFO)) {
            ByteReader info = note.content();
            info.seek(24);
            pid = info.u32();
            info.seek(56);
            command = info.paddedName(80).strip();
        } else if (note.is(ElfNotes.CORE, NT_SIGINFO) && threads.size() <= 1) {
            // gdb writes one for each thread, and all but the first are for its own stop.
            ByteReader info = note.content();
            int number = (int) info.u32();
            info.seek(8);
            int code = (int) info.u32();
            info.seek(16);
            signal = new SignalInfo(number, code, info.unsigned(Long.BYTES));
        } else if (note.is(ElfNotes.CORE, NT_AUXV)) {
            for (ByteReader pairs = note.content(); pairs.remaining() > 0; ) {
                auxiliary.putIfAbsent(pairs.unsigned(Long.BYTES), pairs.unsigned(Long.BYTES));
            }
        } else if (note.is(ElfNotes.CORE, NT_FILE) && files.isEmpty()) {
            readFiles(note.content());
        } else if (note.is(ElfNotes.LINUX, NT_ARM_PAC_MASK)) {
            ByteReader masks = note.content();
            masks.seek(Long.BYTES);
            authenticationBits = masks.unsigned(Long.BYTES);
        }
    }

    private void readStatus(ByteReader status) throws FormatException {
        status.seek(12);
        int number = status.u16();
        status.seek(32);
        long id = status.u32();
        status.seek(112);
        long[] registers = new long[Math.min(MAX_REGISTERS, status.remaining() / Long.BYTES)];
        for (int i = 0; i < registers.length; i++) {
            registers[i] = status.unsigned(Long.BYTES);
        }
        threads.add(new ThreadStatus(id, number, registers));
    }

    /** A count and a page size, three words for each mapping, and then the paths. */
    private void readFiles(ByteReader table) throws FormatException {
        long count = table.unsigned(Long.BYTES);
        long pageSize = table.unsigned(Long.BYTES);
        if (Unsigned.less(table.remaining() / (3 * Long.BYTES), count)) {
            throw table.error("too many mappings");
        }
        long[] words = new long[3 * (int) count];
        for (int i = 0; i < words.length; i++) {
            words[i] = table.unsigned(Long.BYTES);
        }
        for (int i = 0; i < words.length; i += 3) {
            String path = table.string();
            if (Unsigned.less(words[i], words[i + 1])) {
                files.add(new MappedFile(new AddressRange(words[i], words[i + 1]), words[i + 2] * pageSize, path));
            }
        }
    }

    /** The one that got the signal is the first. */
    public List<ThreadStatus> threads() {
        return threads;
    }

    /** Empty in a core that qemu wrote, or whose list would have been too long for the kernel. */
    public List<MappedFile> files() {
        return files;
    }

    /** A value of the auxiliary vector; 0 if it has none. */
    public long auxiliary(long key) {
        return auxiliary.getOrDefault(key, 0L);
    }

    public @Nullable SignalInfo signal() {
        return signal;
    }

    public long pid() {
        return pid;
    }

    public String command() {
        return command;
    }

    /** The bits of a code address that pointer authentication uses; 0 if the core does not say. */
    public long authenticationBits() {
        return authenticationBits;
    }

    boolean isWhole() {
        return isWhole;
    }
}
