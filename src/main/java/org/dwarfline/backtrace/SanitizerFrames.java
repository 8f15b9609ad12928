package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.Address;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.NativeModule;

/** {@code #1 0xADDRESS (PATH+0xOFFSET) (BuildId: ID)}. The sanitizer has already moved the offset into the call. */
final class SanitizerFrames implements FrameReader {
    static final Pattern BUILD_ID = Pattern.compile("\\(BuildId: ((?:\\p{XDigit}{2}){1,64}+)\\)");

    private static final Pattern START = Pattern.compile("#\\d+ |SUMMARY: \\w*Sanitizer");
    private static final Pattern OFFSET = Pattern.compile("\\+0x" + HEX + "\\)");
    /** On macOS the architecture follows the path. */
    private static final Pattern ARCHITECTURE = Pattern.compile("(.+):(arm64e?|x86_64h?|i386|armv7[sk]?)");

    private static final Pattern ENDS_IN_LINE = Pattern.compile(":\\d+ ");

    private final NamedModules modules;

    SanitizerFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("+0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        String text = line.text();
        int plus = text.lastIndexOf("+0x");
        int open = openingParenthesis(text, plus);
        if (open < 1 || text.charAt(open - 1) != ' ') {
            return;
        }
        Matcher offset = OFFSET.matcher(text).region(plus, text.length());
        Matcher start = START.matcher(text).region(0, open);
        if (!offset.lookingAt() || !start.find() || isSymbolized(text, open)) {
            return;
        }
        String place = text.substring(open + 1, plus);
        Matcher apple = ARCHITECTURE.matcher(place);
        boolean isApple = apple.matches();
        String path = isApple ? apple.group(1) : place;
        Matcher id = BUILD_ID.matcher(text);
        NativeModule module = isApple
                ? modules.ofArchitecture(path, apple.group(2))
                : modules.named(path, id.find(offset.end()) ? id.group(1) : null);
        long value = Numbers.hex(offset.group(1));
        // Some releases for macOS count from the image's start, which is 4 GiB up in a program.
        ModuleAddress address = new ModuleAddress(
                module,
                binary -> Address.of(
                        isApple && Unsigned.less(value, binary.loadedRange().start())
                                ? binary.loadedRange().start() + value
                                : value),
                AddressKind.EXACT);
        String between = text.substring(start.end(), open);
        boolean isNamed = between.contains(" in ")
                || !(between.contains("0x") || between.startsWith("<null>") || text.charAt(start.start()) == 'S');
        frames.add(new PendingFrame(BacktraceFormat.SANITIZER, path, isNamed, () -> address));
    }

    /** The one that is still open at {@code end}, past any pairs in the path; negative if there is none. */
    static int openingParenthesis(String text, int end) {
        int depth = 0;
        int at = end - 1;
        for (; at >= 0 && (text.charAt(at) != '(' || depth > 0); at--) {
            depth += text.charAt(at) == ')' ? 1 : text.charAt(at) == '(' ? -1 : 0;
        }
        return at;
    }

    /** TSan keeps the module on frames that have their line. */
    private static boolean isSymbolized(String text, int open) {
        int colon = text.lastIndexOf(':', open);
        return colon >= 0 && ENDS_IN_LINE.matcher(text).region(colon, open).matches();
    }
}
