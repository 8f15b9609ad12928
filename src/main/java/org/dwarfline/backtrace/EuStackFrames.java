package org.dwarfline.backtrace;

import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;
import org.dwarfline.process.RuntimeAddress;
import org.jspecify.annotations.Nullable;

/**
 * {@code #1  0xADDRESS SYMBOL - NAME}. With -b, a line {@code [BUILDID]@0xBASE+0xOFFSET} follows, whose offset is
 * already moved into the call.
 */
final class EuStackFrames implements FrameReader {

    private static final Pattern FRAME = Pattern.compile(
            "#(\\d(?=  )|\\d{2,6}) ++0x(\\p{XDigit}{16})(?: - 1(?!\\S))?(?: ++(?!in |- |\\()(.+?))??(?: +- (\\S.*))?$");
    private static final Pattern PLACE = Pattern.compile("\\[((?:\\p{XDigit}{2}){1,64}+)]@0x\\p{XDigit}++\\+0x" + HEX);

    private @Nullable PendingFrame last;

    private final NamedModules modules;

    EuStackFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("#* 0x", "]@0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher place = PLACE.matcher(line.bounded());
        if (place.find()) {
            frames.add(withBuildId(line, place.group(1), Numbers.hex(place.group(2))));
            return;
        }
        Matcher frame = FRAME.matcher(line.bounded());
        if (frame.find()) {
            int index = Integer.parseInt(frame.group(1));
            RuntimeAddress address = new RuntimeAddress(
                    Numbers.hex(frame.group(2)), index == 0 ? AddressKind.EXACT : AddressKind.RETURN);
            Unplaced unplaced = new Unplaced(address, Objects.toString(frame.group(3), ""), frame.group(4));
            last = PendingFrame.of(BacktraceFormat.EU_STACK, unplaced).inStack(Rule.RAW, index);
            frames.add(last);
        }
    }

    private PendingFrame withBuildId(LogLine line, String buildId, long offset) {
        Unplaced described = null;
        if (last != null && line.number() - last.line == 1) {
            last.isWithdrawn = true;
            described = last.unplaced;
        }
        NativeModule module = described != null && described.path() != null
                ? modules.named(described.path(), buildId)
                : modules.withBuildId(buildId);
        ModuleAddress address = new ModuleAddress(
                module, binary -> Address.of(LoadAddresses.firstPage(binary) + offset), AddressKind.EXACT);
        PendingFrame frame = new PendingFrame(
                BacktraceFormat.EU_STACK,
                module.name(),
                described != null && !described.symbol().isEmpty(),
                () -> address);
        frame.isVerified = true;
        return frame;
    }
}
