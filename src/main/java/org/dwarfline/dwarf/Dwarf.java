package org.dwarfline.dwarf;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Cleaner;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.function.FailableBiFunction;
import org.dwarfline.internal.concurrent.Cleanup;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.io.FormatException;
import org.dwarfline.internal.line.ShortAddresses;
import org.dwarfline.internal.locate.DebugFiles;
import org.dwarfline.internal.locate.SearchPaths;
import org.dwarfline.internal.object.DebugSection;
import org.dwarfline.internal.object.DebugSections;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.SectionLoader;
import org.dwarfline.internal.shim.Handle;
import org.dwarfline.internal.shim.Shim;
import org.jspecify.annotations.Nullable;

/**
 * The DWARF of one file, read through libdw.
 *
 * <p>It and all that it returns are meant for one thread; open one for each. Damaged data throws
 * {@link UncheckedIOException} where it is met, and reading after {@link #close} throws {@link IllegalStateException}.
 */
public final class Dwarf implements AutoCloseable {

    private final Path path;
    private final DebugSections sections;
    private final Handle handle;
    private final Cleaner.Cleanable cleanup;
    private final Map<Long, Optional<CompileUnit>> units = new HashMap<>();
    private @Nullable NameIndex names;
    private boolean closed;

    private Dwarf(Path path, DebugSections sections, Handle handle) {
        this.path = path;
        this.sections = sections;
        this.handle = handle;
        cleanup = Cleanup.register(this, () -> {
            handle.close();
            sections.close();
        });
    }

    /**
     * Reads the DWARF of the file, or of its debug file on this machine, into memory. The file is not needed afterwards.
     *
     * @throws IOException naming the file and the cause, also when it has no DWARF or the native library is absent
     */
    public static Dwarf open(Path path) throws IOException {
        return open(
                path, new SearchPaths(SearchPaths.directoriesIn(System.getenv()), null, null, null), Shim.problem());
    }

    /**
     * For {@code Symbolizer.openDwarf}, which is how a program calls it.
     *
     * @hidden
     */
    @SuppressWarnings({"exports", "InvalidBlockTag"}) // Only this module can name the paths' type.
    public static Dwarf open(Path path, SearchPaths places, @Nullable String nativeProblem) throws IOException {
        try (ByteSource source = FileSource.open(path)) {
            ObjectFile file = Formats.open(source, null);
            if (nativeProblem != null) {
                throw new IOException("entries cannot be read without the native library: " + nativeProblem);
            }

            DebugSections sections = new DebugFiles(places, file, path.toString(), path, List.of())
                    .load((found, isSupplement) -> ShortAddresses.widen(
                            found,
                            SectionLoader.load(
                                    found, EnumSet.complementOf(EnumSet.of(DebugSection.FRAME)), "", Shim.memory()),
                            Shim.memory()));
            if (sections == null) {
                throw new FormatException("the file has no DWARF, and no debug file was found");
            }
            try {
                if (!sections.has(DebugSection.INFO)) {
                    throw new FormatException("the file has no DWARF entries");
                }
                return new Dwarf(path, sections, new Handle(sections));
            } catch (IOException e) {
                sections.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileSource.failure(path, e);
        }
    }

    /** The units of .debug_info, then those of .debug_types. */
    public Items<CompileUnit> units() {
        return new Items<>(() -> unit(0), CompileUnit::next);
    }

    /** The entry at an offset in .debug_info, which must be one that {@link Die#offset} gave. */
    public Die entry(long offset) {
        return new Die(this, read((handle, sections) -> handle.entryAt(offset)), null);
    }

    /**
     * Every type, function, variable, member, enumerator and namespace of this name, in the file's order. The name may
     * start with some of its scopes, as in "ns::Class::f", or with "::" for all of them. The first call reads all units.
     */
    public List<Die> entriesNamed(String name) {
        List<Long> ids = read((handle, sections) -> {
            if (names == null) {
                names = new NameIndex(handle, sections);
            }
            return names.find(name);
        });
        return ids.stream().map(this::entry).toList();
    }

    Optional<CompileUnit> unit(long id) {
        return read((handle, sections) -> {
            if (!units.containsKey(id)) {
                units.put(id, Optional.ofNullable(handle.unitAt(id)).map(unit -> new CompileUnit(this, unit)));
            }
            return units.getOrDefault(id, Optional.empty());
        });
    }

    /** Every native access comes through here. The lock makes a second thread's call or close safe, if not fast. */
    synchronized <T> T read(FailableBiFunction<Handle, DebugSections, T, IOException> reading) {
        if (closed) {
            throw new IllegalStateException(path + " is closed");
        }
        try {
            return reading.apply(handle, sections);
        } catch (IOException e) {
            IOException named = FileSource.failure(path, e);
            throw new UncheckedIOException(named.getMessage(), named);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        cleanup.clean();
    }
}
