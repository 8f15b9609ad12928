package org.dwarfline.cli.dropin;

import org.dwarfline.Binary;
import org.dwarfline.model.Variable;
import org.jspecify.annotations.Nullable;

/**
 * One request to llvm-symbolizer.
 *
 * @param module the file as the client spelled it
 * @param word what stands where the address should, if that is not a number; empty if nothing does
 * @param error why the request cannot be answered
 */
record LlvmRequest(
        Kind kind,
        String module,
        @Nullable Binary binary,
        long address,
        @Nullable String word,
        @Nullable String error) implements Protocol.Request {
    /** A stack frame's variables are not looked up. That request gets its unknown answer, since a client waits for one. */
    enum Kind {
        CODE,
        DATA,
        FRAME
    }

    boolean hasAddress() {
        return word == null;
    }

    @Nullable
    Variable variable() {
        return binary == null ? null : binary.variableAt(address).orElse(null);
    }
}
