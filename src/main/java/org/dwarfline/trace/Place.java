package org.dwarfline.trace;

import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/**
 * An address in a module, which all events there share. Finding one opens no file: it is resolved on first use, by any
 * thread. Racing threads compute equal values.
 */
final class Place {
    /** What an address is. */
    enum Use {
        /** Returned to, from a function that LTTng inlined there. */
        TRACEPOINT,
        /** Returned to. */
        CALL,
        INSTRUCTION;

        RuntimeAddress at(long address) {
            return this == INSTRUCTION ? RuntimeAddress.exact(address) : RuntimeAddress.returningTo(address);
        }
    }

    /** How sure it is that the module's file is what ran. */
    enum Trust {
        SURE,
        /** The build id that would tell is missing. */
        UNCHECKED,
        /** Events are missing that may have put another module there. */
        MAYBE_REPLACED
    }

    /** Offsets below this leave room in a key. */
    static final long MAX_OFFSET = 1L << 59;

    /** Null if nothing was mapped there. */
    final @Nullable TracedModule module;

    final long offset;
    final Use use;
    final Trust trust;

    /** Its debug information as the listing has it. A reader writes only one format. */
    volatile byte @Nullable [] listed;

    private volatile @Nullable DebugInfo info;

    Place(@Nullable TracedModule module, long offset, Use use, Trust trust) {
        this.module = module;
        this.offset = offset;
        this.use = use;
        this.trust = trust;
    }

    @SuppressWarnings("EnumOrdinal") // A key is never stored.
    static long key(long offset, Use use, Trust trust) {
        return offset << 4 | use.ordinal() << 2 | trust.ordinal();
    }

    DebugInfo info() {
        DebugInfo known = info;
        if (known == null) {
            known = module == null ? Describer.NOT_MAPPED : module.describer.describe(module, this);
            info = known;
        }
        return known;
    }
}
