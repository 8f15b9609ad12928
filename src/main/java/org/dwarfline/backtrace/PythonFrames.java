package org.dwarfline.backtrace;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dwarfline.internal.text.Numbers;

/** {@code Binary file "PATH", at SYMBOL+0xOFFSET [0xADDRESS]}, whose parts are those of glibc. */
final class PythonFrames implements FrameReader {

    private static final Pattern FRAME =
            Pattern.compile("Binary file \"(.+)\"(?:, at (\\S*)([+-])(?:0x)?" + HEX + ")? \\[0x" + HEX + "]");

    private final NamedModules modules;

    PythonFrames(NamedModules modules) {
        this.modules = modules;
    }

    @Override
    public List<String> clues() {
        return List.of("[0x");
    }

    @Override
    public void read(LogLine line, List<PendingFrame> frames) {
        Matcher frame = FRAME.matcher(line.bounded());
        if (frame.find()) {
            GlibcFrames.Place place =
                    GlibcFrames.Place.of(frame.group(2), frame.group(3), frame.group(4), Numbers.hex(frame.group(5)));
            frames.add(place.in(modules, frame.group(1), BacktraceFormat.PYTHON));
        }
    }
}
