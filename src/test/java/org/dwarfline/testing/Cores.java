package org.dwarfline.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Core dumps of the programs in testdata/core, and their stacks as other tools unwind them. */
public final class Cores {
    public static final String AARCH64_ROOT = "/usr/aarch64-linux-gnu";

    private static final Map<List<Object>, Path> DUMPED = new ConcurrentHashMap<>();

    private Cores() {}

    /** dies.c, built by a compiler with its flags. */
    public static Path dies(String compiler) {
        return Fixture.compile(compiler + " -g -O2 -pthread testdata/core/dies.c")
                .path();
    }

    /** Made once for each run, beside the program. */
    public static Path of(Path program, String way) {
        return DUMPED.computeIfAbsent(List.of(program, way), _ -> {
            Path core = Path.of(program + "." + way + ".core");
            dump(core, way.equals("handler") ? "SIGABRT" : "SIGSEGV SIGABRT", program, way);
            return core;
        });
    }

    public static void dump(Path core, String signals, Object... command) {
        List<String> words = new ArrayList<>(Tools.words("sh testdata/core/dump.sh", core));
        List.of(command).forEach(word -> words.add(word.toString()));
        Tools.Result result = Tools.attempt(Map.of("STOP_AT", signals), "", words);
        assertThat(result.status()).as("%s: %s", words, result.err()).isZero();
    }

    /** Such as "dies.c:13", for the line that a comment names. */
    public static String at(String file, String mark) {
        return Marks.at("../core/" + file, mark).substring("../core/".length());
    }

    /** Each thread's addresses, by its id. */
    public static Map<Long, List<Long>> byEuStack(Path core) {
        Tools.Result result = Tools.attempt(Map.of(), "", Tools.words("eu-stack -q -n 0 --core", core));
        return stacks(result.out(), "(?m)^TID (\\d+):|^#\\d+ +0x(\\w+)");
    }

    /** The same. gdb is given no DWARF, from which it would add frames for inlined calls and tail calls. */
    public static Map<Long, List<Long>> byGdb(Path program, Path core, String root) {
        Path bare = Path.of(core + ".program");
        Tools.run("eu-strip -g --keep-section=.debug_frame -o", bare, program);
        String out = Tools.run(
                "gdb-multiarch -batch -nx -iex",
                "set debug-file-directory /none",
                "-iex",
                "set sysroot " + root,
                "-ex",
                "set backtrace past-main",
                "-ex",
                "set backtrace limit 200",
                "-ex",
                "thread apply all frame apply all -q print/x $pc",
                bare,
                core);
        return stacks(out, "(?m)^Thread .*LWP (\\d+)|^\\$\\d+ = 0x(\\w+)");
    }

    private static Map<Long, List<Long>> stacks(String listing, String threadOrFrame) {
        Map<Long, List<Long>> stacks = new HashMap<>();
        List<Long> stack = new ArrayList<>();
        for (Matcher found = Pattern.compile(threadOrFrame).matcher(listing); found.find(); ) {
            if (found.group(1) != null) {
                stack = new ArrayList<>();
                stacks.put(Long.parseLong(found.group(1)), stack);
            } else {
                stack.add(Long.parseUnsignedLong(found.group(2), 16));
            }
        }
        assertThat(stacks).as(listing).isNotEmpty();
        return stacks;
    }
}
