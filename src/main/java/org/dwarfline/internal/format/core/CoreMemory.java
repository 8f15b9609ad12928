package org.dwarfline.internal.format.core;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.collect.SortedAddresses;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.unwind.StackMemory;
import org.jspecify.annotations.Nullable;

/** The process's memory, read from the core as it is asked for. Any number of threads may use it. */
public final class CoreMemory {
    private static final int NT_GNU_BUILD_ID = 3;
    private static final int MAX_NOTES_SIZE = 1 << 16;
    private static final int STACK_WINDOW = 8192;

    private final ByteSource file;
    private final List<Segment> segments;
    private final SortedAddresses starts;

    CoreMemory(ByteSource file, List<Segment> loads) {
        this.file = file;
        segments = loads.stream()
                .filter(load -> Unsigned.less(load.address(), load.address() + load.memorySize()))
                .sorted(Comparator.comparing(Segment::address, Long::compareUnsigned))
                .toList();
        LongList addresses = new LongList();
        segments.forEach(segment -> addresses.add(segment.address()));
        starts = new SortedAddresses(addresses);
    }

    /** The mappings by address, whether or not their bytes were saved. gdb lists only those that were. */
    public List<Segment> segments() {
        return segments;
    }

    public @Nullable Segment segmentAt(long address) {
        int index = starts.floor(address);
        Segment segment = index < 0 ? null : segments.get(index);
        return segment != null && Unsigned.less(address - segment.address(), segment.memorySize()) ? segment : null;
    }

    /** How many bytes the file has from an address to the end of its mapping. */
    private long savedFrom(@Nullable Segment segment, long address) {
        if (segment == null || Unsigned.less(file.size(), segment.offset())) {
            return 0;
        }
        long saved = Unsigned.min(segment.fileSize(), file.size() - segment.offset());
        return Unsigned.less(address - segment.address(), saved) ? saved - (address - segment.address()) : 0;
    }

    /** What was saved from an address to the end of its mapping, which may be nothing. */
    public ByteSource from(long address) {
        Segment segment = segmentAt(address);
        long size = savedFrom(segment, address);
        return file.slice(segment == null || size == 0 ? 0 : segment.offset() + (address - segment.address()), size);
    }

    /** At most so many of those bytes. */
    public ByteBuffer read(long address, int limit) throws IOException {
        ByteSource saved = from(address);
        ByteBuffer bytes = ByteBuffer.allocate((int) Math.min(limit, saved.size()));
        saved.read(0, bytes);
        return bytes.flip();
    }

    /** For one thread. */
    public StackMemory words() {
        FileWindow window = new FileWindow(file, STACK_WINDOW);
        return new StackMemory() {
            @Override
            public boolean holds(long address) {
                return savedFrom(segmentAt(address), address) >= Long.BYTES;
            }

            @Override
            public long word(long address) throws IOException {
                Segment segment = segmentAt(address);
                if (segment == null || savedFrom(segment, address) < Long.BYTES) {
                    throw notSaved(address);
                }
                return window.longAt(segment.offset() + (address - segment.address()));
            }
        };
    }

    private static FormatException notSaved(long address) {
        return new FormatException("the memory at " + Unsigned.hex(address) + " was not saved");
    }

    /** The build id of a loaded module; null if it has none, or that was not saved. */
    public @Nullable String buildIdOf(ProgramHeaders module, long bias) throws IOException {
        for (Segment segment : module.ofType(ProgramHeaders.NOTE)) {
            ByteSource saved = from(bias + segment.address());
            long size = Unsigned.min(Math.min(saved.size(), MAX_NOTES_SIZE), segment.fileSize());
            for (ElfNotes notes = new ElfNotes(saved.slice(0, size)); notes.next(); ) {
                ByteReader id = notes.is(ElfNotes.GNU, NT_GNU_BUILD_ID) ? notes.content() : null;
                if (id != null && id.size() > 0) {
                    return id.hex(id.size());
                }
            }
        }
        return null;
    }

    /** A loaded module's file, as far as it was saved. Reading another part fails. */
    public ByteSource fileOf(ProgramHeaders module, long bias) {
        List<Segment> loads = module.ofType(ProgramHeaders.LOAD);
        return new ByteSource() {
            @Override
            public long size() {
                return Long.MAX_VALUE;
            }

            @Override
            public void read(long position, ByteBuffer target) throws IOException {
                for (Segment load : loads) {
                    if (load.holdsOffset(position)) {
                        long address = bias + load.address() + (position - load.offset());
                        ByteSource saved = from(address);
                        if (saved.size() < target.remaining()) {
                            throw notSaved(address + saved.size());
                        }
                        saved.read(0, target);
                        return;
                    }
                }
                throw new FormatException("the offset " + Unsigned.hex(position) + " is in no segment");
            }
        };
    }
}
