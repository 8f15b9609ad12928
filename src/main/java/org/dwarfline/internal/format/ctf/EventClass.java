package org.dwarfline.internal.format.ctf;

import org.jspecify.annotations.Nullable;

/** A kind of event. Its name is null if the metadata gives none. */
public record EventClass(
        @Nullable String name,
        @Nullable StructClass context,
        @Nullable StructClass payload) {}
