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

    /** Null if nothing was mapped there. */
    final @Nullable TracedModule module;

    final long offset;
    final Use use;
    final Trust trust;

    /** Its debug information as the listing has it. A reader writes only one format. */
    volatile byte @Nullable [] listed;

    private volatile @Nullable DebugInfo info;
    private boolean hasMiss;

    Place(@Nullable TracedModule module, long offset, Use use, Trust trust) {
        this.module = module;
        this.offset = offset;
        this.use = use;
        this.trust = trust;
    }

    /** Saves a cache miss for each event. */
    boolean hasMiss() {
        return info == null ? info().miss() != null : hasMiss;
    }

    DebugInfo info() {
        DebugInfo known = info;
        if (known == null) {
            known = module == null ? Describer.NOT_MAPPED : module.describer.describe(module, this);
            hasMiss = known.miss() != null;
            info = known;
        }
        return known;
    }
}
