package org.dwarfline.coredump;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.format.core.CoreFile;
import org.dwarfline.internal.format.core.CoreNotes;
import org.dwarfline.internal.format.core.CoreNotes.MappedFile;
import org.dwarfline.internal.object.ModuleImage;
import org.dwarfline.internal.object.ProgramHeaders;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;

/** Compares a module's file with all that the core shows of the module, for want of a build id. */
final class LayoutCheck {
    private static final int PAGE_SIZE = 4096;
    /** The ELF header tells where the sections are, which stripping changes. */
    private static final int FILE_HEADER_SIZE = 64;

    private static final int MAX_DYNAMIC_SIZE = 1 << 16;
    private static final long DT_DEBUG = 21;

    private final CoreFile core;
    private final NavigableMap<Long, MappedFile> mappings = new TreeMap<>(Long::compareUnsigned);

    LayoutCheck(CoreFile core) {
        this.core = core;
        core.notes().files().forEach(file -> mappings.put(file.range().start(), file));
    }

    void require(ModuleImage image, Placement placement, boolean isProgram) throws IOException {
        long entry = core.notes().auxiliary(CoreNotes.AT_ENTRY);
        require(image.headers().architecture().equals(core.architecture()), image, "processor");
        require(!isProgram || placement.bias() + image.headers().entry() == entry, image, "entry point");
        require(isLoaded(placement), image, "layout of segments");
        long rest = placement.start() + FILE_HEADER_SIZE;
        ByteBuffer saved = core.memory().read(rest, PAGE_SIZE - FILE_HEADER_SIZE);
        byte[] own = image.bytesAt(rest - placement.bias(), saved.remaining());
        require(saved.limit(own.length).equals(ByteBuffer.wrap(own)), image, "first page");
        require(hasDynamicSection(image, placement.bias()), image, "dynamic section");
    }

    private static void require(boolean isSame, ModuleImage image, String what) throws MissException {
        if (!isSame) {
            throw anotherBuild(image, "its " + what + " differs from the core's");
        }
    }

    static MissException anotherBuild(ModuleImage image, String evidence) {
        return new MissException(Miss.Reason.BUILD_ID_DIFFERS, image + " is another build: " + evidence);
    }

    /** Whether the mappings are those of a loader, and not of a program that reads the file as data. */
    boolean isLoaded(Placement placement) {
        long bias = placement.bias();
        for (Segment load : placement.loads()) {
            if (load.fileSize() == 0) {
                continue;
            }
            long last = bias + load.address() + load.fileSize() - 1;
            Map.Entry<Long, MappedFile> below = mappings.floorEntry(last);
            Segment memory = core.memory().segmentAt(last);
            boolean isMisplaced = below != null
                    && below.getValue().range().contains(last)
                    && below.getValue().offset() + (last - below.getKey()) != load.offset() + load.fileSize() - 1;
            // Code that was moved to huge pages may be mapped from another file.
            if (load.executable() ? memory != null && !memory.executable() : isMisplaced) {
                return false;
            }
        }
        return true;
    }

    /** It holds the addresses of the start and end of the code and of most tables. The loader relocates some. */
    private boolean hasDynamicSection(ModuleImage image, long bias) throws IOException {
        Segment dynamic = image.headers().first(ProgramHeaders.DYNAMIC);
        if (dynamic == null) {
            return true;
        }
        int size = (int) Unsigned.min(dynamic.fileSize(), MAX_DYNAMIC_SIZE);
        LongBuffer own = words(ByteBuffer.wrap(image.bytesAt(dynamic.address(), size)));
        LongBuffer saved = words(core.memory().read(bias + dynamic.address(), size));
        for (int i = 0; i + 1 < Math.min(own.limit(), saved.limit()); i += 2) {
            long change = saved.get(i + 1) - own.get(i + 1);
            if (own.get(i) != saved.get(i) || (change != 0 && change != bias && own.get(i) != DT_DEBUG)) {
                return false;
            }
        }
        return true;
    }

    private static LongBuffer words(ByteBuffer bytes) {
        return bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
    }
}
