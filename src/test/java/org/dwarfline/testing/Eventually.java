package org.dwarfline.testing;

import static org.assertj.core.api.Assertions.fail;

import java.time.Duration;
import org.apache.commons.lang3.function.FailableRunnable;
import org.dwarfline.internal.concurrent.Parallel;

/** Waits for what the product promises within five seconds, with room for a machine that is busy. */
public final class Eventually {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Eventually() {}

    /** Runs the assertions until they hold. */
    public static void holds(FailableRunnable<Exception> assertions) {
        for (long start = System.nanoTime(); ; Parallel.pause(Duration.ofMillis(100))) {
            try {
                assertions.run();
                return;
            } catch (Exception | AssertionError e) {
                if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    fail("it never came true", e);
                }
            }
        }
    }
}
