package org.dwarfline.process;

import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.Strings;
import org.dwarfline.Symbolizer;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.internal.locate.ModuleLocator;
import org.dwarfline.internal.text.Numbers;
import org.dwarfline.model.AddressRange;
import org.dwarfline.model.BinaryId;
import org.dwarfline.model.Miss;

/**
 * One line of a /proc/PID/maps file.
 *
 * @param path empty for anonymous memory, and in brackets for the kernel's own
 * @param isDeleted whether the file has been deleted or replaced, so that the path no longer leads to it
 */
public record MapsEntry(
        AddressRange range, boolean isExecutable, FileOffset offset, long inode, String path, boolean isDeleted) {
    static final String VDSO = "[vdso]";

    private static final Pattern LINE = Pattern.compile(
            "(?<!\\w)(\\p{XDigit}{1,16})-(\\p{XDigit}{1,16})\\s+[r-][w-]([x-])[ps]\\s+(\\p{XDigit}{1,16})\\s+\\w+:\\w+\\s+(\\d{1,20})(?!\\S)");

    /** The entry on a line, behind any prefix; empty if there is none. */
    public static Optional<MapsEntry> parse(String line) {
        Matcher fields = LINE.matcher(line);
        if (!fields.find()) {
            return Optional.empty();
        }
        AddressRange range = new AddressRange(Numbers.hex(fields.group(1)), Numbers.hex(fields.group(2)));
        String name = line.substring(fields.end()).strip().replace("\\012", "\n");
        boolean isDeleted = name.endsWith(ModuleLocator.DELETED);
        FileOffset offset = new FileOffset(Numbers.hex(fields.group(4)));
        long inode = new BigInteger(fields.group(5)).longValue();
        String path = Strings.CS.removeEnd(name, ModuleLocator.DELETED);
        return Optional.of(new MapsEntry(range, fields.group(3).equals("x"), offset, inode, path, isDeleted))
                .filter(_ -> Unsigned.less(range.start(), range.end()));
    }

    /** Other lines, such as the details of smaps, are passed over. */
    static List<MapsEntry> parseAll(String text) throws IOException {
        List<MapsEntry> entries =
                text.lines().flatMap(line -> parse(line).stream()).toList();
        if (entries.isEmpty() && !text.isBlank()) {
            throw new IOException("no line has the form of /proc/PID/maps");
        }
        return entries;
    }

    public boolean isFile() {
        return path.startsWith("/");
    }

    /** What is known of its module when the process is not at hand. */
    NativeModule module(Symbolizer symbolizer) {
        if (isFile() && !isDeleted) {
            return NativeModule.of(symbolizer, BinaryId.of(path, null));
        }
        String cause = isDeleted ? " was deleted or replaced while it was loaded" : " is not a file";
        return NativeModule.missing(path, new Miss(Miss.Reason.NO_BINARY, path + cause));
    }
}
