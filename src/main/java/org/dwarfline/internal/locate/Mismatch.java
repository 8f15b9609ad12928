package org.dwarfline.internal.locate;

import java.io.IOException;

/** A candidate belongs to another build. */
final class Mismatch extends IOException {
    Mismatch(String what, Object found, Object wanted) {
        super("its " + what + " is " + found + ", not " + wanted);
    }
}
