package org.dwarfline.backtrace;

import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.dwarfline.internal.text.FileNames;
import org.jspecify.annotations.Nullable;

/**
 * Finds the program in a process's title, such as "postgres: user db SELECT" or "/bin/redis-server *:6379". glibc prints
 * the title where the program's path would be.
 */
final class ProcessTitles {
    /** Any other name must have been given, since a title looks just like a log's prefix. */
    private static final Set<String> SERVERS =
            Set.of("nginx", "php-fpm", "postgres", "redis-sentinel", "redis-server", "sshd", "valkey-server");

    private ProcessTitles() {}

    /** Null if the text does not end in a title. */
    static @Nullable String programIn(NamedModules modules, String text) {
        String[] words = StringUtils.split(text);
        String last = words.length == 0 ? "" : words[words.length - 1];
        if (Strings.CS.startsWithAny(last, "/", "./", "../") || last.endsWith(".so") || last.contains(".so.")) {
            return null;
        }
        for (int i = 0; i < words.length - 1; i++) {
            String program = Strings.CS.removeEnd(words[i], ":");
            String name = FileNames.baseName(program);
            if (SERVERS.contains(name) || modules.wasGiven(name)) {
                return program;
            }
        }
        return null;
    }
}
