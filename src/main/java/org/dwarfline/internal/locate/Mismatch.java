package org.dwarfline.internal.locate;

import java.io.IOException;

/** A candidate belongs to another build. */
final class Mismatch extends IOException {
    private static final long serialVersionUID = 1;

    Mismatch(String what, Object found, Object wanted) {
        super("its " + what + " is " + found + ", not " + wanted);
    }
}
