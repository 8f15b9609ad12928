package org.dwarfline.backtrace;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.FileNames;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeAddress;

/**
 * {@code #1  0xADDRESS SYMBOL (NAME + 0xOFFSET)}, with the offset from the module's start. The lines above the first
 * stack may give the program's path, and build ids.
 */
final class SystemdFrames implements FrameReader {

    private static final Pattern FRAME =
            Pattern.compile("#" + INDEX + " ++0x" + HEX + " (\\S.*) \\((.+?) \\+ 0x" + HEX + "\\)$");
    private static final Pattern FILE = Pattern.compile(
            "(?m)Executable: (/.*\\S)|Module (\\S+) (?:from .* )?with build-id ((?:\\p{XDigit}{2}){1,64}+)");
    private static final String UNKNOWN = "n/a";
    private static final int MAX_MODULES = 4096;

    private final Map<String, String> paths = new HashMap<>();
    private final Map<String, String> buildIds = new HashMap<>();

    private final NamedModules modules;

    SystemdFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("+ 0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (!frame.find()) {
            return;
        }
        int index = Integer.parseInt(frame.group(1));
        if (index == 0) {
            readHeading(line.previous().get());
        }
        AddressKind kind = index == 0 ? AddressKind.EXACT : AddressKind.RETURN;
        String symbol = frame.group(3).equals(UNKNOWN) ? "" : frame.group(3);
        PendingFrame pending = frame.group(4).equals(UNKNOWN)
                ? PendingFrame.of(
                        BacktraceFormat.SYSTEMD,
                        new Unplaced(new RuntimeAddress(Numbers.hex(frame.group(2)), kind), symbol, null))
                : inModule(frame.group(4), Numbers.hex(frame.group(5)), symbol, kind);
        pending.isTrampoline = SignalTrampolines.isNamed(symbol);
        frames.add(pending.inStack(Rule.RAW, index));
    }

    private PendingFrame inModule(String name, long offset, String symbol, AddressKind kind) {
        String path = paths.getOrDefault(name, name);
        String buildId = buildIds.get(name);
        ModuleAddress address = new ModuleAddress(
                buildId != null ? modules.named(path, buildId) : modules.program(path),
                binary -> SymbolChecks.within(
                        binary, Address.of(LoadAddresses.firstPage(binary) + offset), buildId == null ? symbol : ""),
                kind);
        PendingFrame pending = new PendingFrame(BacktraceFormat.SYSTEMD, name, !symbol.isEmpty(), () -> address);
        pending.isVerified = buildId != null;
        return pending;
    }

    /** That of another thread of the same process lists no files, and follows the last thread's frames. */
    private void readHeading(String before) {
        String heading = before.substring(Math.max(0, before.lastIndexOf(" + 0x")));
        if (heading.contains("dumped core") || heading.contains("Module ") || paths.size() > MAX_MODULES) {
            paths.clear();
            buildIds.clear();
        }
        for (Matcher file = FILE.matcher(heading); file.find(); ) {
            String path = file.group(1) != null ? file.group(1) : file.group(2);
            String name = FileNames.baseName(path);
            paths.merge(name, path, (known, other) -> known.contains("/") ? known : other);
            if (file.group(3) != null) {
                buildIds.put(name, file.group(3));
            }
        }
    }
}
