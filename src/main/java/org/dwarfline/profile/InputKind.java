package org.dwarfline.profile;

import java.io.IOException;

/** One format that profiles come in. {@link ProfileReader} lists them all. */
interface InputKind {
    /** Judges by the content alone, and reads nothing of the stream. */
    boolean recognizes(Input input) throws IOException;

    /** Its stacks are numbers of the reading's locations, which are looked up after the last input. */
    Samples read(Input input, Reading reading) throws IOException;
}
