package org.dwarfline.internal.locate;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Follows a path as a process inside a mounted file system would, so that no link leads to this machine's files. */
final class Sysroot {
    /** Linux's own limit. */
    private static final int MAX_LINKS = 40;

    private Sysroot() {}

    static Path resolve(Path root, Path path) {
        Deque<Path> left = new ArrayDeque<>();
        path.forEach(left::add);
        Path reached = root;
        for (int links = 0; !left.isEmpty(); ) {
            Path name = left.remove();
            Path target = links < MAX_LINKS ? targetOf(reached.resolve(name)) : null;
            if (name.toString().equals("..")) {
                reached = reached.equals(root) ? root : reached.resolveSibling("");
            } else if (target != null) {
                links++;
                for (int i = target.getNameCount() - 1; i >= 0; i--) {
                    left.push(target.getName(i));
                }
                reached = target.isAbsolute() ? root : reached;
            } else if (!name.toString().equals(".")) {
                reached = reached.resolve(name);
            }
        }
        return reached;
    }

    private static @Nullable Path targetOf(Path path) {
        try {
            return Files.isSymbolicLink(path) ? Files.readSymbolicLink(path) : null;
        } catch (IOException e) {
            return null;
        }
    }
}
