package org.dwarfline.cli.dropin;

import org.dwarfline.Binary;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.text.Line;
import org.jspecify.annotations.Nullable;

/** A dialogue of one request a line, and one answer a request. */
interface Protocol<R extends Protocol.Request> {
    /** A question about an address. */
    interface Request {
        /** Null if the request is malformed or its file cannot be opened; it still gets an answer. */
        @Nullable
        Binary binary();

        long address();
    }

    /** Called between requests, now and then, since files may have been deployed meanwhile. */
    void refresh();

    /** Called on one thread, in the order of the input. */
    R parse(Line line);

    /** Called on several threads at once. */
    void answer(R request, Output out);
}
