package org.dwarfline.dwarf;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.dwarfline.internal.line.FileTable;
import org.dwarfline.internal.line.LineProgram;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.shim.Handle;
import org.jspecify.annotations.Nullable;

/** A unit: usually one compiled source file. Its root's tag tells type units and partial units apart. */
public final class CompileUnit {
    private static final int ROW_WORDS = 6;
    private static final int STATEMENT = 1;
    private static final int END_SEQUENCE = 2;

    private final Dwarf dwarf;
    private final Handle.Unit unit;
    private @Nullable FileTable files;

    CompileUnit(Dwarf dwarf, Handle.Unit unit) {
        this.dwarf = dwarf;
        this.unit = unit;
    }

    /** Its offset in .debug_info or .debug_types. */
    public long offset() {
        return Handle.offsetOf(unit.id());
    }

    /** Its DWARF version, 2 to 5. */
    public int version() {
        return unit.version();
    }

    /** In bytes. */
    public int addressSize() {
        return unit.addressSize();
    }

    public Optional<CompileUnit> next() {
        return dwarf.unit(unit.next());
    }

    public Die root() {
        return dwarf.entry(unit.root());
    }

    /** The full path of a file by its number, as {@link DwAt#DECL_FILE} and {@link DwAt#CALL_FILE} give it. */
    public Optional<String> file(long number) {
        return files().flatMap(table -> dwarf.read((handle, sections) -> Optional.ofNullable(table.path(number))))
                .map(path -> new String(path, StandardCharsets.UTF_8));
    }

    /** libdw's own paths repeat a relative compilation directory, and omit an absolute one before DWARF 5. */
    private Optional<FileTable> files() {
        if (files == null) {
            Die root = root();
            byte[] directory = root.attribute(DwAt.COMP_DIR)
                    .filter(attribute -> attribute.kind() == Attribute.Kind.STRING)
                    .map(Attribute::asBytes)
                    .orElse(null);
            files = root.number(DwAt.STMT_LIST)
                    .map(offset -> dwarf.read(
                            (handle, sections) -> LineProgram.filesAt(ownSections(sections), offset, directory)))
                    .orElse(null);
        }
        return Optional.ofNullable(files);
    }

    private DebugSections ownSections(DebugSections sections) {
        DebugSections supplement = sections.supplement();
        return supplement != null && (unit.id() & Handle.IN_SUPPLEMENT) != 0 ? supplement : sections;
    }

    /**
     * The line table as libdw gives it: sorted by address, with all sequences merged. So rows of code that the linker
     * discarded can lie among live ones; {@code Binary.locate} does not have that flaw.
     */
    public List<LineRow> lines() {
        long[] words = dwarf.read((handle, sections) -> handle.lineRows(unit.root()));
        Map<Long, Optional<String>> paths = new HashMap<>();
        List<LineRow> rows = new ArrayList<>();
        for (int i = 0; i < words.length; i += ROW_WORDS) {
            rows.add(new LineRow(
                    words[i],
                    paths.computeIfAbsent(words[i + 1], this::file).orElse(null),
                    (int) words[i + 2],
                    (int) words[i + 3],
                    (int) words[i + 4],
                    (words[i + 5] & STATEMENT) != 0,
                    (words[i + 5] & END_SEQUENCE) != 0));
        }
        return List.copyOf(rows);
    }
}
