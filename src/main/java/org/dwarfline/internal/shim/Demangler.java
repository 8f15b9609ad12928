package org.dwarfline.internal.shim;

import java.util.Arrays;
import java.util.function.UnaryOperator;
import org.dwarfline.model.Text;

/** Makes C++ and Rust names readable. A name that is not mangled, or is past the limits, is returned as it is. */
final class Demangler implements UnaryOperator<Text> {
    static final Demangler INSTANCE = new Demangler();

    private static final int MAX_NAME_LENGTH = 20_000;
    private static final int MAX_RESULT_LENGTH = 1 << 20;

    private Demangler() {}

    @Override
    public Text apply(Text name) {
        if (name.length() < 3 || name.length() > MAX_NAME_LENGTH || name.byteAt(0) != '_') {
            return name;
        }
        byte[] bytes = name.toBytes();
        int version = 0;
        while (version < bytes.length && bytes[version] != '@') {
            version++;
        }
        byte[] terminated = Arrays.copyOf(bytes, version + 1);
        terminated[version] = 0;
        for (int capacity = 1024; capacity <= MAX_RESULT_LENGTH; capacity *= 32) {
            byte[] out = new byte[capacity];
            int length = Calls.dwarfline_demangle(terminated, out, capacity);
            if (length == 0) {
                break;
            }
            if (length > 0) {
                byte[] readable = Arrays.copyOf(out, length + bytes.length - version);
                System.arraycopy(bytes, version, readable, length, bytes.length - version);
                return Text.of(readable);
            }
        }
        return name;
    }
}
