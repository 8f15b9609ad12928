package org.dwarfline.process;

/** What an address in a stack points at. */
public enum AddressKind {
    /** The instruction itself: a fault, a sample, or an address that its producer has already moved into the call. */
    EXACT,
    /** The instruction after a call. The answer is for the call. */
    RETURN;

    /** How far before the address its instruction is sure to be. */
    long stepBack() {
        return this == RETURN ? 1 : 0;
    }
}
