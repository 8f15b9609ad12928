package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;

/**
 * Android's {@code #01 pc ADDRESS PATH (offset 0xN) (SYMBOL+DECIMAL) (BuildId: ID)}. The address is a link-time one,
 * already moved into the call.
 */
final class TombstoneFrames implements FrameReader {
    private static final Pattern FRAME = Pattern.compile("#\\d+ +pc +(?:0x)?" + HEX + "\\s+(?=\\S)");
    private static final Pattern DETAILS = Pattern.compile(" \\((?![^()/]*\\)[^ (+])");
    private static final Pattern SYMBOL = Pattern.compile("\\(([\\w.$]+)\\+(\\d{1,18})\\)");

    private final NamedModules modules;

    TombstoneFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("#* pc ");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (!frame.find()) {
            return;
        }
        String rest = line.text().substring(frame.end()).strip();
        Matcher split = DETAILS.matcher(rest);
        String path = split.find() ? rest.substring(0, split.start()).strip() : rest;
        String details = rest.substring(path.length());
        Matcher id = SanitizerFrames.BUILD_ID.matcher(details);
        String buildId = id.find() ? id.group(1) : null;
        NativeModule module = modules.named(path, buildId);
        Address address = Address.of(Numbers.hex(frame.group(1)));
        Matcher symbol = SYMBOL.matcher(details);
        NativeModule.Locator locator = buildId == null && symbol.find()
                ? binary -> SymbolChecks.confirmed(binary, address, symbol.group(1), Long.parseLong(symbol.group(2)))
                : binary -> address;
        ModuleAddress located = new ModuleAddress(module, locator, AddressKind.EXACT);
        frames.add(new PendingFrame(BacktraceFormat.TOMBSTONE, path, details.contains("+"), () -> located));
    }
}
