package org.dwarfline.coredump;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.format.core.CoreMemory;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.unwind.StackMemory;

/** The dynamic loader's own list of libraries, for a core that lists no files. */
final class LinkMap {
    private static final long DT_DEBUG = 21;
    private static final int MAX_DYNAMIC_SIZE = 1 << 16;
    private static final int MAX_LIBRARIES = 1 << 14;
    private static final int PATH_MAX = 4096;

    // Offsets in r_debug, and then in link_map, which starts with the load address.
    private static final int FIRST = 8;
    private static final int NAME = 8;
    private static final int NEXT = 24;

    private LinkMap() {}

    /** Paths by load address, as far as the list was saved. The program's DT_DEBUG leads to it. */
    static Map<Long, String> libraries(CoreMemory memory, ModuleImage program, long bias) throws IOException {
        Map<Long, String> libraries = new LinkedHashMap<>();
        StackMemory words = memory.words();
        Set<Long> seen = new HashSet<>();
        long link = first(words, program.headers(), bias);
        while (words.holds(link) && words.holds(link + NEXT) && seen.add(link) && seen.size() < MAX_LIBRARIES) {
            long name = words.word(link + NAME);
            String path = stringAt(memory, name);
            // The loader's own name is in the program's first page.
            path = path.isEmpty() ? string(ByteBuffer.wrap(program.bytesAt(name - bias, PATH_MAX))) : path;
            if (!path.isEmpty() && words.word(link) != bias) {
                libraries.put(words.word(link), path);
            }
            link = words.word(link + NEXT);
        }
        return libraries;
    }

    private static long first(StackMemory words, ProgramHeaders program, long bias) throws IOException {
        Segment dynamic = program.first(ProgramHeaders.DYNAMIC);
        for (long at = 0; dynamic != null && at < Unsigned.min(dynamic.fileSize(), MAX_DYNAMIC_SIZE); at += 16) {
            long entry = bias + dynamic.address() + at;
            if (words.holds(entry) && words.holds(entry + Long.BYTES) && words.word(entry) == DT_DEBUG) {
                long head = words.word(entry + Long.BYTES) + FIRST;
                return words.holds(head) ? words.word(head) : 0;
            }
        }
        return 0;
    }

    /** Empty if it was not saved. */
    static String stringAt(CoreMemory memory, long address) throws IOException {
        return string(memory.read(address, PATH_MAX));
    }

    private static String string(ByteBuffer bytes) {
        return StringUtils.substringBefore(StandardCharsets.UTF_8.decode(bytes).toString(), '\0');
    }
}
