package org.dwarfline.backtrace;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.io.ByteSource;
import org.dwarfline.internal.io.FileSource;
import org.dwarfline.internal.object.Formats;
import org.dwarfline.internal.object.ObjectFile;
import org.dwarfline.internal.object.Segment;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/** Recognises the code that signal handlers return to. */
final class SignalTrampolines {
    private static final Pattern NAME = Pattern.compile(
            "__restore(_rt)?|__kernel_(rt_)?sig(return|tramp)\\w*|__vdso_rt_sigreturn|__default_(rt_)?sa_restorer");
    private static final Pattern C_LIBRARY = Pattern.compile("(libc|libpthread|ld-musl)[-.].*");
    /** mov $SYS_rt_sigreturn, %rax; syscall. Other machines' trampolines are in the vDSO, which names them. */
    private static final ByteBuffer X86_64_CODE = ByteBuffer.wrap(HexFormat.of().parseHex("48c7c00f0000000f05"));

    private SignalTrampolines() {}

    static boolean isNamed(@Nullable String symbol) {
        return symbol != null && symbol.startsWith("__") && NAME.matcher(symbol).matches();
    }

    static boolean isAt(NativeModule module, NativeModule.Locator locator) {
        RuntimeResolution answer = module.resolve(locator, AddressKind.EXACT);

        Address address = answer.address();
        Binary binary = module.binary().orElse(null);
        if (address == null || binary == null) {
            return false;
        }
        String name = answer.resolution().outermost() instanceof Frame function ? function.linkageName() : null;
        return name != null ? isNamed(name) : hasTrampolineCode(binary, address.value());
    }

    /** A stripped C library does not name its trampoline. */
    private static boolean hasTrampolineCode(Binary binary, long address) {
        if (!C_LIBRARY.matcher(FileNames.baseName(binary.toString())).matches()) {
            return false;
        }
        try (ByteSource source = FileSource.open(Path.of(binary.toString()))) {
            ObjectFile file = Formats.open(source, null);
            for (Segment segment : file.segments()) {
                if (Unsigned.fits(address - segment.address(), X86_64_CODE.capacity(), segment.fileSize())) {
                    ByteBuffer code = ByteBuffer.allocate(X86_64_CODE.capacity());
                    file.source().read(segment.offset() + (address - segment.address()), code);
                    return code.flip().equals(X86_64_CODE);
                }
            }
        } catch (IOException e) {
            // Only an index is at hand.
        }
        return false;
    }
}
