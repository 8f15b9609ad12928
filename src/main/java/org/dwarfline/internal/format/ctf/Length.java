package org.dwarfline.internal.format.ctf;

import java.io.IOException;

/** How many elements or bytes a field has: a number from the metadata, or the value of an earlier field. */
interface Length {
    long in(Decoder decoder) throws IOException;

    static Length of(long count) {
        return _ -> count;
    }
}
