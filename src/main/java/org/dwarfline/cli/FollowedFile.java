package org.dwarfline.cli;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.apache.commons.lang3.function.FailableSupplier;
import org.dwarfline.Binary;
import org.dwarfline.internal.concurrent.Retry;
import org.jspecify.annotations.Nullable;

/** The one binary that a command was started on, as it is deployed while the command reads its input. */
public final class FollowedFile {
    private final FailableSupplier<Binary, IOException> opening;
    private Binary binary;
    private @Nullable IOException failure;
    private long checked;

    public FollowedFile(FailableSupplier<Binary, IOException> opening) throws IOException {
        this.opening = opening;
        binary = opening.get();
        checked = System.nanoTime();
    }

    /** A client may delete the file once the command has it, so only another file takes its place. */
    public Binary current() throws IOException {
        if (Retry.isDue(checked)) {
            failure = null;
            try {
                binary = opening.get();
            } catch (IOException e) {
                failure = e instanceof NoSuchFileException ? null : e;
            }
            checked = System.nanoTime();
        }
        if (failure != null) {
            throw failure;
        }
        return binary;
    }
}
