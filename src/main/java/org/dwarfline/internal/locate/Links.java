package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.Section;
import org.dwarfline.model.DebugLink;
import org.jspecify.annotations.Nullable;

/** The sections by which one file names another, and the checks that a candidate is that file. */
final class Links {

    /** .gnu_debugaltlink, whose id is a build id; or DWARF 5's .debug_sup, whose id both files state. */
    record SupplementLink(String name, String id, boolean isStandard) {}

    private static final int CRC_BUFFER = 1 << 20;

    private Links() {}

    static @Nullable DebugLink debugLink(ObjectFile file) throws IOException {
        Section section = file.section(".gnu_debuglink");
        if (section == null) {
            return null;
        }
        ByteReader reader = file.read(section);
        String name = reader.string();
        reader.seek((reader.position() + 3) & ~3);
        return new DebugLink(name, reader.u32());
    }

    static @Nullable SupplementLink supplementLink(ObjectFile file) throws IOException {
        if (file.section(".gnu_debugaltlink") instanceof Section gnu) {
            ByteReader reader = file.read(gnu);
            return new SupplementLink(reader.string(), reader.hex(Math.max(1, reader.remaining())), false);
        }
        SupplementLink standard = standardLink(file);
        // The supplement's own section has no name in it.
        return standard == null || standard.name().isEmpty() ? null : standard;
    }

    private static @Nullable SupplementLink standardLink(ObjectFile file) throws IOException {
        Section section = file.section(".debug_sup");
        if (section == null) {
            return null;
        }
        ByteReader reader = file.read(section);
        reader.skip(3);
        return new SupplementLink(reader.string(), reader.hex(Math.max(1, reader.uleb())), true);
    }

    static void requireBuildId(ObjectFile candidate, String wanted) throws Mismatch {
        String found = candidate.buildId();
        if (!wanted.equals(found)) {
            throw new Mismatch("build id", found == null ? "absent" : found, wanted);
        }
    }

    static void requireSupplement(ObjectFile candidate, SupplementLink link) throws IOException {
        if (!link.isStandard()) {
            requireBuildId(candidate, link.id());
            return;
        }
        SupplementLink own = standardLink(candidate);
        if (own == null || !own.name().isEmpty() || !own.id().equals(link.id())) {
            throw new Mismatch("checksum", own == null || !own.name().isEmpty() ? "absent" : own.id(), link.id());
        }
    }

    /** Build ids decide where both files have one: they cost no reading, and survive recompression and dwz. */
    static void requireLinked(ObjectFile candidate, @Nullable String wanted, DebugLink link) throws IOException {
        if (wanted != null && candidate.buildId() != null) {
            requireBuildId(candidate, wanted);
            return;
        }
        long crc = crc(candidate.source());
        if (crc != link.crc()) {
            throw new Mismatch("CRC", Long.toHexString(crc), Long.toHexString(link.crc()));
        }
    }

    static boolean fits(ObjectFile file, DebugLink link) throws IOException {
        DebugLink own = debugLink(file);
        return (own != null ? own.crc() : crc(file.source())) == link.crc();
    }

    private static long crc(ByteSource source) throws IOException {
        return source.crc(ByteBuffer.allocate(CRC_BUFFER));
    }
}
