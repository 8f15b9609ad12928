package org.dwarfline.internal.resolve;

import java.io.IOException;
import java.util.List;
import org.dwarfline.internal.object.Outline;
import org.dwarfline.model.Account;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/** What is known of one binary, from its DWARF or from an index. Safe for any number of threads. */
public interface Resolver extends AutoCloseable {
    Outline outline();

    Resolution resolve(long address);

    @Nullable
    SourceLocation locate(long address);

    @Nullable
    Variable variableAt(long address);

    /** The extents of the symbols with this linkage name. */
    List<AddressRange> symbolsNamed(String name);

    Account account();

    /** The files that it was read from, but for split units. */
    List<String> sources();

    /** Whether it has DWARF or an index, and not symbols alone. */
    boolean hasDebugInformation();

    /** Whether some of its debug information was not found. Cheap. */
    boolean isLacking();

    /** Searches again for what was not found, loading none of it, and says whether any is there now. */
    boolean findsMore();

    /** An estimate of the bytes that it holds now, on the heap and off it. Cheap, and above 0. */
    long footprint();

    /** Says that these addresses are about to be looked up, and whether they are all. It may do much of that work now, on all processors. */
    default void expect(long[] addresses, boolean isAll) {}

    /** Drops what it can make again, and returns about how many bytes that frees. Look-ups may be running. */
    default long shed() {
        return 0;
    }

    /** The DWARF itself, for what an index does not hold. */
    DwarfResolver dwarf() throws IOException;

    @Override
    void close();
}
