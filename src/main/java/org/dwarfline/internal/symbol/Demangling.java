package org.dwarfline.internal.symbol;

import org.dwarfline.internal.shim.Demangler;
import org.dwarfline.model.DemanglingStyle;
import org.dwarfline.model.Text;

/** The ways to make a name readable. They wait for the native library only when a name is asked for. */
public enum Demangling implements Text.Demangler {
    NONE,
    /** As the symbol spells it. */
    SYMBOL,
    /** For a function that DWARF names: its piece "f.cold" and its clone "f.isra.0" read as f. */
    FUNCTION;

    @Override
    public Text apply(Text name) {
        return demangled(name, DemanglingStyle.AUTO);
    }

    @Override
    public Text demangled(Text name, DemanglingStyle style) {
        Text readable = this == NONE ? name : Demangler.demangle(name, style);
        return this == FUNCTION && readable.length() > 0 ? withoutClone(readable) : readable;
    }

    /** GNU writes " [clone .cold]", and LLVM " (.cold)". */
    private static Text withoutClone(Text readable) {
        int last = readable.length() - 1;
        int clone = -1;
        if (readable.byteAt(last) == ']') {
            clone = readable.toString().indexOf(" [clone ");
        } else if (readable.byteAt(last) == ')') {
            int word = last;
            while (word > 0 && readable.byteAt(word) != ' ' && readable.byteAt(word) != '(') {
                word--;
            }
            boolean isSuffix = word + 2 < last && readable.byteAt(word + 1) == '.' && readable.byteAt(word + 2) != '.';
            clone = isSuffix ? readable.toString().lastIndexOf(" (.") : -1;
        }
        return clone < 0 ? readable : Text.of(readable.toString().substring(0, clone));
    }
}
