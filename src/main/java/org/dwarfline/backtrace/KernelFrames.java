package org.dwarfline.backtrace;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.Frame;
import org.dwarfline.model.Miss;
import org.dwarfline.model.MissException;
import org.dwarfline.model.Resolution;
import org.dwarfline.model.SourceLocation;
import org.dwarfline.model.SymbolMatch;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;

/** Linux's {@code SYMBOL+0xOFFSET/0xSIZE [MODULE BUILDID]}. */
final class KernelFrames implements FrameReader {
    private static final Pattern FRAME = Pattern.compile("(?<![\\w.$])([\\w.$]++)\\+0x" + HEX + "/0x" + HEX
            + "(?: \\[([A-Za-z_][\\w-]*|\\d+[A-Za-z_][\\w-]*)(?: ((?:\\p{XDigit}{2}){1,64}+))?])?");
    /** What each architecture writes before the instruction that trapped. */
    private static final Pattern TRAP = Pattern.compile(
            "(?<![\\w-])(?:(?:[REN]?IP|PC|e?pc |PSW)(?: is at)?[\\s\\p{XDigit}:<>\\[\\](]+|WARNING: .* at (?:\\S+:\\d+ )?)$");

    /** arm64 marks the instruction that an exception interrupted. */
    private static final Pattern INTERRUPTED = Pattern.compile(" \\(P[A-Z]*\\)");
    /** What comes before a frame of a call trace, and before no mention of a function in a sentence. */
    private static final Pattern TRACE_LEAD = Pattern.compile("(?:^|[\\]|>] |  |kernel: |lr : |LR is at )\\s*$");

    private static final int MAX_TRAP_PREFIX_LENGTH = 256;
    private static final int MAX_PADDING = 4096;
    private static final int PROBE_STEP = 4;

    private final NamedModules modules;
    /** Some architectures repeat it as the first frame of the call trace. */
    private String lastTrap = "";

    KernelFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("+0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        String text = line.text();
        if (!text.contains("/0x")) {
            return;
        }
        int start = 0;
        for (Matcher frame = FRAME.matcher(text); frame.find(); start = frame.end()) {
            if (TRAP.matcher(text)
                    .region(Math.max(start, frame.start() - MAX_TRAP_PREFIX_LENGTH), frame.start())
                    .find()) {
                lastTrap = frame.group();
            }
            String symbol = frame.group(1);
            long offset = Numbers.hex(frame.group(2));
            long size = Numbers.hex(frame.group(3));
            boolean isTrap = lastTrap.equals(frame.group())
                    || INTERRUPTED
                            .matcher(text)
                            .region(frame.end(), text.length())
                            .lookingAt();
            boolean isInTrace = offset == 0
                    && TRACE_LEAD
                            .matcher(text)
                            .region(Math.max(0, frame.start() - MAX_TRAP_PREFIX_LENGTH), frame.start())
                            .find()
                    && (frame.end() == text.length() || text.startsWith(" (", frame.end()));
            NativeModule module = modules.ofKernel(frame.group(4), frame.group(5));
            NativeModule.Locator locator = binary -> addressOf(binary, symbol, offset, size);
            frames.add(new PendingFrame(BacktraceFormat.KERNEL, module.name(), true, () -> {
                // x86 shows a call that never returns at the end of its function, and arm64 at the start of the next.
                boolean returns = !isTrap && (offset != 0 || (isInTrace && isArm64(module)));
                ModuleAddress address =
                        new ModuleAddress(module, locator, returns ? AddressKind.RETURN : AddressKind.EXACT);
                return orPointer(address, offset == size || offset == 0);
            }));
        }
    }

    private static boolean isArm64(NativeModule module) {
        return module.binary()
                .filter(binary -> binary.architecture().equals("aarch64"))
                .isPresent();
    }

    /** An address that follows padding, not a call, is a pointer to the next function that was left on the stack. */
    private static ModuleAddress orPointer(ModuleAddress address, boolean isAtNextSymbol) {
        return isAtNextSymbol && !isInFunction(address.resolve().resolution())
                ? new ModuleAddress(address.module(), address.locator(), AddressKind.EXACT)
                : address;
    }

    private Address addressOf(Binary binary, String symbol, long offset, long size) throws MissException {
        List<SymbolMatch> symbols = binary.symbolsNamed(symbol);
        List<Address> fitting = new ArrayList<>();
        for (SymbolMatch match : symbols) {
            if (reachesNextSymbolAfter(binary, match, size)) {
                fitting.add(match.start().plus(offset));
            }
        }
        if (fitting.isEmpty()) {
            // A label in inline assembly, or at the end of a section, is the next symbol too.
            symbols.stream()
                    .filter(match -> !Unsigned.less(match.size(), size)
                            && (match.size() == size
                                    || modules.code.hasSymbolAt(
                                            binary, match.start().plus(size))))
                    .forEach(match -> fitting.add(match.start().plus(offset)));
        }
        // The copies of a header's function often agree.
        boolean agree = fitting.size() > 1
                && fitting.stream()
                                .map(address -> binary.resolve(address.plus(-1)).frames() + " "
                                        + binary.resolve(address).frames())
                                .distinct()
                                .count()
                        == 1;
        return SymbolChecks.only(agree ? fitting.subList(0, 1) : fitting, symbols, symbol, binary);
    }

    /** The kernel's size is the distance to the next symbol, which tells apart namesakes, and other builds. */
    private static boolean reachesNextSymbolAfter(Binary binary, SymbolMatch match, long size) {
        Resolution start = binary.resolve(match.start());
        if (isOutsideCode(start)) {
            return false;
        }
        boolean mayHoldLabels = match.size() == 0
                || (start.location() instanceof SourceLocation location
                        && location.file().endsWith(".S"));
        if (mayHoldLabels || Unsigned.less(size, match.size())) {
            return mayHoldLabels;
        }
        for (long offset = match.size();
                Unsigned.less(offset, Unsigned.min(size, match.size() + MAX_PADDING));
                offset = (offset + PROBE_STEP) & -PROBE_STEP) {
            if (startsSymbol(binary, match.start().plus(offset))) {
                return false;
            }
        }
        Resolution next = binary.resolve(match.start().plus(size));
        return isInFunction(next) || isOutsideCode(next);
    }

    /** A weak function that was overridden leaves code and DWARF, but no symbol. */
    private static boolean startsSymbol(Binary binary, Address address) {
        String name = binary.resolve(address).outermost() instanceof Frame function ? function.linkageName() : null;
        return name != null
                && binary.symbolsNamed(name).stream()
                        .anyMatch(match -> match.start().equals(address));
    }

    private static boolean isInFunction(Resolution answer) {
        return answer.frames().stream().anyMatch(frame -> frame.linkageName() != null);
    }

    private static boolean isOutsideCode(Resolution answer) {
        return answer.miss() instanceof Miss miss && miss.reason() == Miss.Reason.OUTSIDE_CODE;
    }
}
