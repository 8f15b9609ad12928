package org.dwarfline.internal.shim;

/** What the word that stands for an attribute's value holds, numbered as in the shim's header. */
public final class ValueKind {
    public static final int ABSENT = -1;
    public static final int UNREADABLE = 0;
    public static final int ADDRESS = 1;
    public static final int UNSIGNED = 2;
    public static final int SIGNED = 3;
    public static final int FLAG = 4;
    public static final int REFERENCE = 5;
    public static final int STRING = 6;
    public static final int BLOCK = 7;

    private ValueKind() {}
}
