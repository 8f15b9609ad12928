package org.dwarfline.internal.symbol;

import java.util.function.UnaryOperator;
import org.dwarfline.internal.shim.Shim;
import org.dwarfline.model.Text;

/** The ways to make a name readable. They wait for the native library only when a name is asked for. */
public enum Demangling implements UnaryOperator<Text> {
    NONE,
    /** As the symbol spells it. */
    SYMBOL,
    /** For a function that DWARF names: its piece "f.cold" and its clone "f.isra.0" read as f. */
    FUNCTION;

    @Override
    public Text apply(Text name) {
        if (this == NONE || Shim.problem() != null) {
            return name;
        }
        Text readable = Shim.demangler().apply(name);
        boolean mayBeClone = this == FUNCTION && readable.length() > 0 && readable.byteAt(readable.length() - 1) == ']';
        int clone = mayBeClone ? readable.toString().indexOf(" [clone ") : -1;
        return clone < 0 ? readable : Text.of(readable.toString().substring(0, clone));
    }
}
