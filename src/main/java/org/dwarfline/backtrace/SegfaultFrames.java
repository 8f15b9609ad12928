package org.dwarfline.backtrace;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.Binary;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.LoadSegment;
import org.dwarfline.model.MissException;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;

/**
 * Linux's {@code ip ADDRESS ... in NAME[OFFSET,START+SIZE]} for a program that faults. The offset is in the file, and
 * older kernels leave it out. On x86 a line with the code at the fault follows, which shows whether the file is right.
 */
final class SegfaultFrames implements FrameReader {

    private static final Pattern FRAME = Pattern.compile(
            " ip[ :]" + HEX + " sp[ :]\\w++ error[ :]\\w++ in (.+?)\\[(?:" + HEX + ",)?" + HEX + "\\+" + HEX + "]");
    private static final Pattern CODE = Pattern.compile(" <(\\p{XDigit}{2})>((?: \\p{XDigit}{2}){0,15}+)");

    /** For the last fault. */
    private AtomicReference<byte[]> code = new AtomicReference<>(new byte[0]);

    private long lastLine = -1;

    private final NamedModules modules;

    SegfaultFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("%+%]", " <%> ");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher bytes = CODE.matcher(line.bounded());
        if (line.number() == lastLine + 1 && line.text().contains("Code: ") && bytes.find()) {
            code.set(HexFormat.ofDelimiter(" ").parseHex(bytes.group(1) + bytes.group(2)));
        }
        Matcher frame = FRAME.matcher(line.bounded());
        if (!frame.find()) {
            return;
        }
        AtomicReference<byte[]> logged = new AtomicReference<>(new byte[0]);
        code = logged;
        lastLine = line.number();
        NativeModule module = modules.program(frame.group(2));
        long distance = Numbers.hex(frame.group(1)) - Numbers.hex(frame.group(4));
        long size = Numbers.hex(frame.group(5));
        String fileOffset = frame.group(3);
        NativeModule.Locator locator = binary -> {
            // A debug file does not know the file's offsets.
            OptionalLong byOffset =
                    fileOffset == null ? OptionalLong.empty() : binary.addressOfFileOffset(Numbers.hex(fileOffset));
            long address = byOffset.isPresent() ? byOffset.getAsLong() : startOfMapping(binary, size) + distance;
            byte[] expected = Objects.requireNonNull(logged.get());
            byte[] found = modules.code.bytesAt(module, address, expected.length);
            if (!Arrays.equals(found, Arrays.copyOf(expected, found.length))) {
                throw SymbolChecks.otherBuild(binary, "its code at the fault is not the code in the log");
            }
            return Address.of(address);
        };
        ModuleAddress address = new ModuleAddress(module, locator, AddressKind.EXACT);
        frames.add(
                new PendingFrame(BacktraceFormat.SEGFAULT, frame.group(2), false, () -> address).inStack(Rule.RAW, 0));
    }

    /** The link-time address of the mapping, which is that of the executable segment with as many pages. */
    private static long startOfMapping(Binary binary, long size) throws MissException {
        for (LoadSegment segment : binary.segments()) {
            long start = segment.addresses().start() & ~LoadAddresses.PAGE_MASK;
            long end = (segment.addresses().end() + LoadAddresses.PAGE_MASK) & ~LoadAddresses.PAGE_MASK;
            if (segment.isExecutable() && end - start == size) {
                return start;
            }
        }
        throw SymbolChecks.otherBuild(binary, "its code is not the size of the mapping");
    }
}
