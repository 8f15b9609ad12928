package org.dwarfline.backtrace;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.CharUtils;
import org.dwarfline.Binary;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.Miss;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.AddressSpace;
import org.dwarfline.process.Mapping;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/** Symbolizer markup: {@code module} and {@code mmap} elements describe a process, and {@code bt} and {@code pc} use it. */
final class MarkupFrames implements FrameReader {
    private static final String NUMBER = "(0[xX]\\p{XDigit}{1,16}|\\d{1,18})";
    private static final Pattern MODULE = Pattern.compile("module:" + NUMBER + ":(.*):elf:((?:\\p{XDigit}{2}){0,64}+)");
    private static final Pattern MMAP =
            Pattern.compile("mmap:" + NUMBER + ":" + NUMBER + ":load:" + NUMBER + ":\\w*:" + NUMBER);
    /** Far more than a process has. Past it, a text with no resets starts afresh, so that memory stays bounded. */
    private static final int MAX_ELEMENTS = 1 << 16;

    private static final ModuleAddress UNMAPPED = ModuleAddress.of(
            NativeModule.missing("markup", new Miss(Miss.Reason.NOT_MAPPED, "no mmap element covers the address")),
            Address.of(0),
            AddressKind.EXACT);

    private final NamedModules finder;
    private final Map<Long, NativeModule> modules = new HashMap<>();
    private AddressSpace space = new AddressSpace();
    private int elements;

    MarkupFrames(NamedModules finder) {
        this.finder = finder;
    }

    @Override
    public List<String> clues() {
        return List.of("{{{");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        String text = line.text();
        int from = 0;
        for (int end = text.indexOf("}}}"); end >= 0; end = text.indexOf("}}}", from)) {
            int start = text.lastIndexOf("{{{", end - 3);
            if (start >= from && !readFrame(text, start + 3, end, frames)) {
                readContext(text.substring(start + 3, end));
            }
            from = end + 3;
        }
    }

    /** {@code bt:NUMBER:ADDRESS} or {@code pc:ADDRESS}, and perhaps a mark. A pattern would take longer than the look-up. */
    private boolean readFrame(String text, int start, int end, List<PendingFrame> frames) {
        boolean isNumbered = text.startsWith("bt:", start);
        if (!isNumbered && !text.startsWith("pc:", start)) {
            return false;
        }
        boolean isCaller = false;
        int at = start + 3;
        for (; isNumbered && CharUtils.isAsciiNumeric(text.charAt(at)); at++) {
            isCaller |= text.charAt(at) != '0';
        }
        if (isNumbered && text.charAt(at++) != ':') {
            return false;
        }
        AddressKind mark = text.startsWith(":ra", end - 3)
                ? AddressKind.RETURN
                : text.startsWith(":pc", end - 3) ? AddressKind.EXACT : null;
        int last = mark == null ? end : end - 3;
        boolean isHex = text.regionMatches(true, at, "0x", 0, 2);
        int first = isHex ? at + 2 : at;
        if (first >= last || last - first > (isHex ? 16 : 18)) {
            return false;
        }
        long address = 0;
        for (int i = first; i < last; i++) {
            char digit = text.charAt(i);
            if (isHex ? !HexFormat.isHexDigit(digit) : !CharUtils.isAsciiNumeric(digit)) {
                return false;
            }
            address = address * (isHex ? 16 : 10) + HexFormat.fromHexDigit(digit);
        }
        return frames.add(pending(address, mark, isCaller));
    }

    private void readContext(String element) {
        if (element.equals("reset") || ++elements > MAX_ELEMENTS) {
            modules.clear();
            space = new AddressSpace();
            elements = 0;
        }
        Matcher module = MODULE.matcher(element);
        if (module.matches()) {
            String id = module.group(3);
            modules.put(number(module.group(1)), finder.named(module.group(2), id.isEmpty() ? null : id));
        }
        Matcher mmap = MMAP.matcher(element);
        if (mmap.matches()) {
            AddressRange range = AddressRange.ofSize(number(mmap.group(1)), number(mmap.group(2)));
            NativeModule mapped = modules.get(number(mmap.group(3)));
            if (mapped != null && Unsigned.less(range.start(), range.end())) {
                space.map(
                        AddressSpace.BEGINNING,
                        Mapping.ofLinkAddress(mapped, range, Address.of(number(mmap.group(4)))));
            }
        }
    }

    private PendingFrame pending(long address, @Nullable AddressKind mark, boolean isCaller) {
        RuntimeAddress exact = RuntimeAddress.exact(address);
        RuntimeAddress returning = RuntimeAddress.returningTo(address);
        Mapping mapping = space.mappingAt(mark == AddressKind.RETURN ? returning : exact, AddressSpace.LATEST)
                .orElse(null);
        if (mapping == null) {
            return new PendingFrame(BacktraceFormat.MARKUP, UNMAPPED.module().name(), false, () -> UNMAPPED);
        }
        return new PendingFrame(BacktraceFormat.MARKUP, mapping.module().name(), false, () -> {
            boolean returns =
                    mark == null ? isCaller && toleratesSecondStep(mapping.module()) : mark == AddressKind.RETURN;
            return mapping.locate(returns ? returning : exact);
        });
    }

    /**
     * Sanitizers leave frames unmarked that they have already moved into the call, and others leave raw return addresses
     * unmarked. On x86 the sanitizers move by one byte of a longer instruction, so another step suits both.
     */
    private static boolean toleratesSecondStep(NativeModule module) {
        String architecture = module.binary().map(Binary::architecture).orElse("");
        return architecture.equals("x86_64") || architecture.equals("i386");
    }

    private static long number(String text) {
        return Numbers.parse(text, 10);
    }
}
