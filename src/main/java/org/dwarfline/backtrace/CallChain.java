package org.dwarfline.backtrace;

import java.util.function.Supplier;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/**
 * The rule for stacks that hold raw return addresses. A signal breaks it twice: the handler returns to the start of a
 * trampoline that called nothing, and the frame after that one is the interrupted instruction itself.
 */
final class CallChain {
    private record Link(long lineNumber, NativeModule module, NativeModule.Locator locator, String symbol) {
        boolean isTrampoline() {
            return SignalTrampolines.isNamed(symbol) || SignalTrampolines.isAt(module, locator);
        }
    }

    private @Nullable Link last;

    /** The look-up for the next frame. {@code symbol} is what the text calls it, or empty. */
    Supplier<ModuleAddress> next(long lineNumber, NativeModule module, NativeModule.Locator locator, String symbol) {
        Link callee = last != null && lineNumber - last.lineNumber() <= FrameReader.MAX_GAP ? last : null;
        Link link = new Link(lineNumber, module, locator, symbol);
        last = link;
        return () -> {
            boolean isExact = link.isTrampoline() || (callee != null && callee.isTrampoline());
            return new ModuleAddress(module, locator, isExact ? AddressKind.EXACT : AddressKind.RETURN);
        };
    }
}
