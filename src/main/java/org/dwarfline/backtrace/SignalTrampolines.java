package org.dwarfline.backtrace;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** Recognises the code that signal handlers return to. */
final class SignalTrampolines {
    private static final Pattern NAME = Pattern.compile(
            "__restore(_rt)?|__kernel_(rt_)?sig(return|tramp)\\w*|__vdso_rt_sigreturn|__default_(rt_)?sa_restorer");
    /** mov $SYS_rt_sigreturn, %rax; syscall. Other machines' trampolines are in the vDSO, which names them. */
    private static final byte[] X86_64_CODE = HexFormat.of().parseHex("48c7c00f0000000f05");

    private SignalTrampolines() {}

    static boolean isNamed(@Nullable String symbol) {
        return symbol != null && symbol.startsWith("__") && NAME.matcher(symbol).matches();
    }

    /** A stripped C library does not name its trampoline. */
    static boolean isAt(NativeModule module, Address address, ModuleCode code) {
        return Arrays.equals(code.bytesAt(module, address.value(), X86_64_CODE.length), X86_64_CODE)
                || (module.resolve(_ -> address, AddressKind.EXACT).resolution().outermost() instanceof Frame function
                        && isNamed(function.linkageName()));
    }
}
