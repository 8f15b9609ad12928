package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.dwarfline.backtrace.PendingFrame.Rule;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.RuntimeAddress;

/** The printers that put a number, a run-time address, and at most a function and a module on each line. */
enum NumberedFrames implements FrameReader {
    /** {@code 1# 0xADDRESS in PATH}. Recent releases give the distance from the module's start in place of the address. */
    BOOST("*# 0x", "# 0x(?<address>\\p{XDigit}{8,16})(?<symbol>)(?: in (?<path>.+))?$", Rule.RAW),
    /** {@code 1# SYMBOL [0xADDRESS]} */
    STD_STACKTRACE(
            "[0x", "# ++(?!.*\\+0x)(?<symbol>.*) \\[0x(?<address>\\p{XDigit}{1,16})](?<path>)$", Rule.MOVED_BACK),
    /** {@code 1: 0xADDRESS - SYMBOL} */
    RUST("*: 0x", ": ++0x(?<address>\\p{XDigit}{1,16}) - (?<symbol>\\S.*)(?<path>)$", Rule.RAW),
    /** {@code 1: 0xADDRESS SYMBOL [PATH]} */
    NODE("*: 0x", ": 0x(?<address>\\p{XDigit}{1,16}) (?<symbol>.*) \\[(?<path>[^\\[\\]]++)]$", Rule.RAW);

    private final String clue;
    private final Pattern pattern;
    private final Rule rule;

    NumberedFrames(String clue, String afterNumber, Rule rule) {
        this.clue = clue;
        pattern = Pattern.compile("(?<![^\\s\\]])" + INDEX + afterNumber);
        this.rule = rule;
    }

    @Override
    public List<String> clues() {
        return List.of(clue);
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = pattern.matcher(line.bounded());
        if (!frame.find()) {
            return;
        }
        long address = Numbers.hex(frame.group("address"));
        // Rust ends a stack so.
        if (address != 0) {
            String symbol = frame.group("symbol").strip();
            Unplaced unplaced = new Unplaced(
                    new RuntimeAddress(address, rule == Rule.RAW ? AddressKind.RETURN : AddressKind.EXACT),
                    symbol.equals("<unknown>") ? "" : symbol,
                    StringUtils.stripToNull(frame.group("path")));
            frames.add(PendingFrame.of(BacktraceFormat.valueOf(name()), unplaced)
                    .inStack(rule, Integer.parseInt(frame.group(1))));
        }
    }
}
