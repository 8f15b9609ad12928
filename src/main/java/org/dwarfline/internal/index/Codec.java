package org.dwarfline.internal.index;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.ToIntFunction;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteReader;
import org.dwarfline.internal.io.ByteWriter;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.object.ElfMachine;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.internal.object.Section;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.symbol.Demangling;
import org.dwarfline.model.Miss;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Subprogram;
import org.dwarfline.model.Text;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** The records of an index, each writer beside its reader. */
final class Codec {
    private static final int PLACED = 1;
    private static final int POSITION_INDEPENDENT = 2;
    private static final int STATED_ADDRESSES = 4;
    private static final int CODE = 1;
    private static final int SAME_AS_LINKAGE_NAME = 1;

    private Codec() {}

    /** A number of things that follow, each of which takes at least a byte. */
    static int count(ByteReader reader) throws FormatException {
        long count = reader.uleb();
        if (Unsigned.less(reader.remaining(), count)) {
            throw reader.error("an impossible count");
        }
        return (int) count;
    }

    static void writeString(ByteWriter out, @Nullable String string) {
        out.string(string == null ? new byte[0] : string.getBytes(StandardCharsets.UTF_8));
    }

    static void writeText(ByteWriter out, @Nullable Text text) {
        out.string(text == null ? new byte[0] : text.toBytes());
    }

    static byte[] readBytes(ByteReader reader) throws FormatException {
        byte[] bytes = reader.stringAt(reader.position());
        reader.skip(bytes.length + 1L);
        return bytes;
    }

    static void writeOutline(ByteWriter out, Outline outline) {
        writeString(out, outline.format());
        writeString(out, outline.architecture());
        writeString(out, outline.buildId());
        out.u8(outline.addressSize())
                .u8((outline.isLinked() ? PLACED : 0)
                        | (outline.isPositionIndependent() ? POSITION_INDEPENDENT : 0)
                        | (outline.statedAddresses().isEmpty() ? 0 : STATED_ADDRESSES));
        out.uleb(outline.imageBase()).uleb(outline.sections().size());
        for (Section section : outline.sections()) {
            writeString(out, section.name());
            out.u8(section.isCode() ? CODE : 0).uleb(section.address()).uleb(section.size());
        }
        out.uleb(outline.segments().size());
        for (Segment segment : outline.segments()) {
            out.uleb(segment.offset())
                    .uleb(segment.fileSize())
                    .uleb(segment.address())
                    .uleb(segment.memorySize())
                    .u8(segment.executable() ? CODE : 0);
        }
        outline.statedAddresses().forEach(out::uleb);
    }

    static Outline readOutline(ByteReader in) throws FormatException {
        String format = in.string();
        String architecture = in.string();
        String buildId = in.string();
        if (!buildId.chars().allMatch(HexFormat::isHexDigit) || buildId.length() % 2 != 0) {
            throw in.error("a build id that is not hexadecimal");
        }
        int addressSize = in.u8();
        int flags = in.u8();
        long imageBase = in.uleb();
        List<Section> sections = new ArrayList<>();
        for (int left = count(in); left > 0; left--) {
            sections.add(Section.of(sections.size(), in.string(), in.u8() == CODE, in.uleb(), 0, in.uleb()));
        }
        List<Segment> segments = new ArrayList<>();
        for (int left = count(in); left > 0; left--) {
            segments.add(new Segment(in.uleb(), in.uleb(), in.uleb(), in.uleb(), in.u8() == CODE));
        }
        List<Long> stated = new ArrayList<>();
        while ((flags & STATED_ADDRESSES) != 0 && stated.size() < sections.size()) {
            stated.add(in.uleb());
        }
        return new Outline(
                format,
                ElfMachine.renamed(architecture, addressSize),
                buildId.isEmpty() ? null : buildId,
                addressSize,
                (flags & PLACED) != 0,
                (flags & POSITION_INDEPENDENT) != 0,
                imageBase,
                sections,
                segments,
                stated);
    }

    /** {@code paths} gives a path's number in its pool. */
    static void writeSubprogram(ByteWriter out, Subprogram subprogram, ToIntFunction<Text> paths) {
        Text file = subprogram.declarationFile();
        Text plain = subprogram.plainName();
        boolean isSame = plain != null && plain.equals(subprogram.linkageName());
        out.uleb(file == null ? 0 : paths.applyAsInt(file) + 1L)
                .uleb(Integer.toUnsignedLong(subprogram.declarationLine()));
        writeText(out.u8(isSame ? SAME_AS_LINKAGE_NAME : 0), subprogram.linkageName());
        if (!isSame) {
            writeText(out, plain);
        }
    }

    static Subprogram readSubprogram(ByteReader in, Pool<Text> paths, boolean demangles) throws IOException {
        Text file = readPath(in, paths);
        int line = (int) in.uleb();
        boolean isSame = in.u8() == SAME_AS_LINKAGE_NAME;
        byte[] linkageBytes = readBytes(in);
        byte[] plainBytes = isSame ? linkageBytes : readBytes(in);
        Demangling demangling =
                !demangles ? Demangling.NONE : plainBytes.length == 0 ? Demangling.SYMBOL : Demangling.FUNCTION;
        Text linkage = linkageBytes.length == 0 ? null : Text.name(linkageBytes, demangling);
        Text plain = isSame ? linkage : plainBytes.length == 0 ? null : Text.name(plainBytes, demangling);
        return new Subprogram(linkage, plain, file, line);
    }

    private static @Nullable Text readPath(ByteReader in, Pool<Text> paths) throws IOException {
        long number = in.uleb();
        return number == 0 ? null : paths.get(number - 1);
    }

    static void writeNote(ByteWriter out, Note note) {
        Miss miss = note.miss();
        writeString(
                out.u8(note.isLineRow() ? 1 : 0),
                miss == null ? null : miss.reason().name());
        writeString(out, miss == null ? null : miss.detail());
    }

    static Note readNote(ByteReader in) throws FormatException {
        boolean isLineRow = in.u8() != 0;
        String reason = in.string();
        try {
            return new Note(reason.isEmpty() ? null : new Miss(Miss.Reason.valueOf(reason), in.string()), isLineRow);
        } catch (IllegalArgumentException _) {
            throw in.error("an unknown reason");
        }
    }

    static void writeVariable(ByteWriter out, @Nullable Variable variable, long at, ToIntFunction<Text> paths) {
        out.uleb(variable == null ? 0 : variable.size());
        if (variable != null) {
            SourceLocation declaration = variable.declaration();
            writeText(out.uleb(at - variable.start()), variable.linkageName());
            out.uleb(declaration == null ? 0 : paths.applyAsInt(declaration.path()) + 1L)
                    .uleb(declaration == null ? 0 : declaration.line());
        }
    }

    static @Nullable Variable readVariable(ByteReader in, long at, Pool<Text> paths, boolean demangles)
            throws IOException {
        long size = in.uleb();
        if (size == 0) {
            return null;
        }
        long start = at - in.uleb();
        Text name = Text.name(readBytes(in), demangles ? Demangling.SYMBOL : Demangling.NONE);
        Text file = readPath(in, paths);
        int line = (int) in.uleb();
        return new Variable(name, start, size, file == null ? null : new SourceLocation(file, line, 0, 0));
    }

    /** Which of so many blobs holds the symbols of a name. */
    static int bucketOf(String name, int bucketCount) {
        return (int) (Container.crc(name.getBytes(StandardCharsets.UTF_8)) % bucketCount);
    }
}
