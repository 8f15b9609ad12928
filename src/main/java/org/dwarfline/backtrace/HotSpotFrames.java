package org.dwarfline.backtrace;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.MapsEntry;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/**
 * {@code C [NAME+0xOFFSET] SYMBOL+0xOFFSET} in a JVM's crash report. The offset is from the module's first byte, and
 * the module's path is in the memory map far below, which the frames have to wait for.
 */
final class HotSpotFrames implements FrameReader {
    private static final Pattern FRAME =
            Pattern.compile("(?<!\\w)[CV]\\s+\\[([^/]{1,255}?)\\+0x" + HEX + "](?:\\s+(\\S.*?)\\+0x" + HEX + ")?");
    private static final Pattern ANY_FRAME = Pattern.compile("(?<!\\w)(?:[CVjv] [ \\[0]|J \\d)");
    /** What a register or a slot of the stack points at. */
    private static final Pattern POINTER = Pattern.compile(
            "0x" + HEX + ": (?:<offset 0x\\p{XDigit}++>|(\\S.*?)\\+0x" + HEX + ") in (/.+) at 0x" + HEX + "$");

    private static final int MAX_LINES_AMID_MAP = 16;
    private static final String FIRST_MENTION = "Problematic frame:";

    /** One report's modules. */
    private final class Report {
        final Map<String, Set<MapsEntry>> entriesByName = new HashMap<>();
        boolean isInMap;
        int linesSinceEntry;

        NativeModule module(String name) {
            Set<MapsEntry> entries = entriesByName.getOrDefault(name, Set.of());
            if (entries.isEmpty()) {
                entries = entriesBehindLink(name);
            }
            List<String> paths =
                    entries.stream().map(MapsEntry::path).distinct().toList();
            if (paths.size() == 1 && entries.stream().noneMatch(MapsEntry::isDeleted)) {
                return modules.aliased(paths.getFirst(), name);
            }
            String cause = paths.isEmpty()
                    ? "the text has no memory map that lists it"
                    : paths.size() == 1
                            ? "it was deleted or replaced while it was loaded"
                            : "several modules have this name";
            return modules.givenOnly(name, cause);
        }

        /** Frames have the name that was loaded, such as libz.so.1, and the map has the file, libz.so.1.2.13. */
        private Set<MapsEntry> entriesBehindLink(String name) {
            int suffix = name.indexOf(".so");
            String stem = Pattern.quote(suffix < 0 ? name : name.substring(0, suffix));
            Pattern versioned = Pattern.compile(Pattern.quote(name) + "(\\.\\d+)++|" + stem + "-[\\d.]+\\.so");
            Set<MapsEntry> found = new HashSet<>();
            entriesByName.forEach(
                    (file, entries) -> found.addAll(versioned.matcher(file).matches() ? entries : Set.of()));
            return found;
        }
    }

    private final NamedModules modules;
    private @Nullable Report waiting;

    HotSpotFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("+0x", "<offset 0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (!frame.find()) {
            readPointer(line.text(), frames);
            return;
        }
        Report report = waiting != null ? waiting : new Report();
        waiting = report;
        String name = frame.group(1);
        long offset = Numbers.hex(frame.group(2));
        String symbol = Objects.requireNonNullElse(frame.group(3), "");
        long distance = symbol.isEmpty() ? 0 : Numbers.hex(frame.group(4));
        AddressKind kind = isTop(line.previous().get()) ? AddressKind.EXACT : AddressKind.RETURN;
        NativeModule.Locator locator = binary ->
                SymbolChecks.confirmed(binary, Address.of(binary.loadedRange().start() + offset), symbol, distance);
        Supplier<ModuleAddress> address = () -> new ModuleAddress(report.module(name), locator, kind);
        PendingFrame pending = new PendingFrame(BacktraceFormat.HS_ERR, name, !symbol.isEmpty(), address);
        pending.report = report;
        frames.add(pending.inStack(PendingFrame.Rule.RAW, kind == AddressKind.EXACT ? 0 : PendingFrame.UNNUMBERED));
    }

    /** It may point at data, at a function, or after a call. A crash in strlen leaves its caller nowhere else. */
    private void readPointer(String text, List<PendingFrame> frames) {
        Matcher pointer = POINTER.matcher(BoundedText.of(text));
        if (!pointer.find()) {
            return;
        }
        Report report = waiting;
        String path = pointer.group(4);
        String name = FileNames.baseName(path);
        long offset = Numbers.hex(pointer.group(1)) - Numbers.hex(pointer.group(5));
        String symbol = Objects.requireNonNullElse(pointer.group(2), "");
        long distance = symbol.isEmpty() ? 0 : Numbers.hex(pointer.group(3));
        boolean isCounter = Strings.CS.endsWithAny(text.substring(0, pointer.start()), "RIP=", "pc =", "pc=");
        PendingFrame pending = new PendingFrame(BacktraceFormat.HS_ERR, name, !symbol.isEmpty(), () -> {
            NativeModule module = report != null && report.entriesByName.containsKey(name)
                    ? report.module(name)
                    : modules.named(path, null);
            Address address =
                    Address.of(module.binary().map(LoadAddresses::firstPage).orElse(0L) + offset);
            boolean returns = switch (modules.code.siteAt(module, address.value())) {
                case AFTER_CALL -> true;
                case NO_CALL -> false;
                case UNKNOWN -> symbol.isEmpty() || distance != 0;
            };
            return new ModuleAddress(
                    module,
                    binary -> SymbolChecks.confirmed(binary, address, symbol, distance),
                    returns && !isCounter ? AddressKind.RETURN : AddressKind.EXACT);
        });
        pending.report = report;
        frames.add(pending.asGuess());
    }

    /** Whether no frame, not even one of Java, has come since a stack's heading. */
    private static boolean isTop(String before) {
        int heading = Math.max(before.lastIndexOf(FIRST_MENTION), before.lastIndexOf("Native frames:"));
        return heading >= 0 && !ANY_FRAME.matcher(before).find(heading);
    }

    @Override
    public boolean isWaiting() {
        return waiting != null;
    }

    @Override
    public void stopWaiting() {
        waiting = null;
    }

    @Override
    public void follow(String line) {
        Report report = waiting;
        if (report == null) {
            return;
        }
        if (report.isInMap) {
            Optional<MapsEntry> entry = MapsEntry.parse(line);
            entry.filter(mapped -> mapped.isExecutable() && mapped.isFile())
                    .ifPresent(code -> report.entriesByName
                            .computeIfAbsent(FileNames.baseName(code.path()), _ -> new HashSet<>())
                            .add(code));
            report.linesSinceEntry = entry.isPresent() ? 0 : report.linesSinceEntry + 1;
            waiting = report.linesSinceEntry > MAX_LINES_AMID_MAP
                            || line.contains("VM Arguments:")
                            || line.contains(FIRST_MENTION)
                    ? null
                    : report;
        } else if (line.contains("Dynamic libraries:")) {
            report.isInMap = true;
        } else if (line.contains("An error report file with more information") || line.contains(FIRST_MENTION)) {
            // The first ends the summary on the console, which has no map. The second starts another report.
            waiting = null;
        }
    }
}
