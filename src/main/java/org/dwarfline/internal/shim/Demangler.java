package org.dwarfline.internal.shim;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.apache.commons.lang3.ArrayUtils;
import org.dwarfline.model.DemanglingStyle;
import org.dwarfline.model.Text;

/** Makes names readable. A name that is not mangled, or is past the limits, is returned as it is. */
public final class Demangler {
    // The shim's demanglers, in the order that it tries them.
    private static final int RUST = 1;
    private static final int GNU_V3 = 2;
    private static final int LLVM = 4;
    private static final int DLANG = 8;
    private static final int JAVA = 16;
    private static final int GNAT = 32;

    private static final int MAX_NAME_LENGTH = 20_000;
    private static final int MAX_RESULT_LENGTH = 1 << 20;
    private static final String IMPORT = "__imp_";
    private static final byte[] NOTHING = {};

    private Demangler() {}

    /** Returns the name itself if the native library is absent. */
    public static Text demangle(Text name, DemanglingStyle style) {
        boolean mayBeMangled = style == DemanglingStyle.GNAT
                || (name.length() >= 3 && name.byteAt(name.byteAt(0) == '.' ? 1 : 0) == '_');
        if (!mayBeMangled || name.length() > MAX_NAME_LENGTH || Shim.problem() != null) {
            return name;
        }
        byte[] bytes = name.toBytes();
        // Around the mangled part may be PowerPC's dot or Windows' mark of an import, and a version.
        boolean isImport =
                bytes.length > 2 && bytes[2] == 'i' && name.toString().startsWith(IMPORT);
        int start = isImport ? IMPORT.length() : bytes.length > 0 && bytes[0] == '.' ? 1 : 0;
        int end = start;
        while (end < bytes.length && bytes[end] != '@') {
            end++;
        }
        byte[] terminated = Arrays.copyOfRange(bytes, start, end + 1);
        terminated[end - start] = 0;
        byte[] readable = switch (style) {
            case AUTO -> call(RUST | GNU_V3 | LLVM | DLANG, terminated);
            case GNU_V3 -> call(GNU_V3 | LLVM, terminated);
            case JAVA -> call(JAVA, terminated);
            case GNAT -> call(GNAT, terminated);
            case DLANG -> call(DLANG, terminated);
            case RUST -> call(RUST, terminated);
            case LLVM -> asLlvm(terminated);
            case NONE -> NOTHING;
        };
        if (readable.length == 0) {
            return name;
        }
        if (start == 0 && end == bytes.length) {
            return Text.of(readable);
        }
        return Text.of((isImport ? "import thunk for " : start > 0 ? "." : "")
                + new String(readable, StandardCharsets.UTF_8)
                + new String(bytes, end, bytes.length - end, StandardCharsets.UTF_8));
    }

    /** LLVM reads Rust's legacy names as C++. It spells the newer ones as libiberty does, but keeps their suffixes. */
    private static byte[] asLlvm(byte[] name) {
        byte[] readable = call(LLVM, name);
        if (readable.length > 0) {
            return readable;
        }
        readable = call(RUST | GNU_V3 | DLANG, name);
        int dot = readable.length > 0 && name[1] == 'R' ? ArrayUtils.indexOf(name, (byte) '.') : -1;
        if (dot < 0) {
            return readable;
        }
        String suffix = new String(name, dot, name.length - 1 - dot, StandardCharsets.UTF_8);
        return ArrayUtils.addAll(readable, (" (" + suffix + ")").getBytes(StandardCharsets.UTF_8));
    }

    private static byte[] call(int demanglers, byte[] name) {
        for (int capacity = 1024; capacity <= MAX_RESULT_LENGTH; capacity *= 32) {
            byte[] out = new byte[capacity];
            int length = Calls.dwarfline_demangle_with(demanglers, name, out, capacity);
            if (length >= 0) {
                return Arrays.copyOf(out, length);
            }
        }
        return NOTHING;
    }
}
