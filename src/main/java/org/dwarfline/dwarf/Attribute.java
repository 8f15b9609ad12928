package org.dwarfline.dwarf;

import java.nio.charset.StandardCharsets;
import org.dwarfline.internal.collect.Unsigned;

/** An attribute of an entry. Asking for its value as the wrong kind throws {@link IllegalStateException}. */
public final class Attribute {
    /** In the order of the shim's numbers. */
    public enum Kind {
        /** The value is damaged, or is in another file. */
        UNREADABLE,
        ADDRESS,
        /** A constant, or an offset or index into another section. */
        UNSIGNED,
        SIGNED,
        FLAG,
        REFERENCE,
        STRING,
        /** Bytes, such as a location expression. */
        BLOCK
    }

    private final Dwarf dwarf;
    private final int name;
    private final int form;
    private final Kind kind;
    private final long value;
    private final long length;

    Attribute(Dwarf dwarf, long[] words, int first) {
        this.dwarf = dwarf;
        name = (int) words[first];
        form = (int) words[first + 1];
        kind = Kind.values()[(int) words[first + 2]];
        value = words[first + 3];
        length = words[first + 4];
    }

    /** Its {@code DW_AT_} code; see {@link DwAt}. */
    public int name() {
        return name;
    }

    /** Its {@code DW_FORM_} code. */
    public int form() {
        return form;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether {@link #asLong} applies. */
    public boolean isNumber() {
        return kind == Kind.ADDRESS || kind == Kind.UNSIGNED || kind == Kind.SIGNED;
    }

    public long asLong() {
        require(isNumber(), "a number");
        return value;
    }

    public boolean asFlag() {
        require(kind == Kind.FLAG, "a flag");
        return value != 0;
    }

    public String asString() {
        require(kind == Kind.STRING, "a string");
        return new String(asBytes(), StandardCharsets.UTF_8);
    }

    /** A block, or the bytes of a string. */
    public byte[] asBytes() {
        require(kind == Kind.BLOCK || kind == Kind.STRING, "a block");
        return dwarf.read(
                (handle, sections) -> kind == Kind.STRING ? sections.stringAt(value) : sections.blockAt(value, length));
    }

    /** The entry that it refers to, which may be in another unit. */
    public Die asDie() {
        require(kind == Kind.REFERENCE, "a reference");
        return dwarf.entry(value);
    }

    private void require(boolean holds, String wanted) {
        if (!holds) {
            throw new IllegalStateException("attribute " + Unsigned.hex(name) + " is " + kind + ", not " + wanted);
        }
    }
}
