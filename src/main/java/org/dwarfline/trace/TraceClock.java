package org.dwarfline.trace;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import org.dwarfline.trace.TraceReader.TimeFormat;
import org.jspecify.annotations.Nullable;

/**
 * How a reader reads and shows times.
 *
 * @param chosenZone null for the machine's
 */
record TraceClock(@Nullable ZoneId chosenZone, TimeFormat format, boolean hasDeltas) {
    static final long GIGA = 1_000_000_000;

    /** Loaded on first use. */
    private static final class Machine {
        /** In TZ, "GMT+3" is west of Greenwich, and Java alone takes it to be east. */
        static final ZoneId ZONE = System.getenv().getOrDefault("TZ", "").matches("GMT[-+]\\d.*")
                ? ZoneOffset.ofTotalSeconds(-ZoneId.systemDefault()
                        .getRules()
                        .getOffset(Instant.EPOCH)
                        .getTotalSeconds())
                : ZoneId.systemDefault();
    }

    private ZoneId zone() {
        return chosenZone != null ? chosenZone : Machine.ZONE;
    }

    LocalDateTime local(long nanos) {
        return LocalDateTime.ofInstant(Instant.ofEpochSecond(0, nanos), zone());
    }

    long nanos(LocalDateTime time) {
        long seconds = time.atZone(zone()).toEpochSecond();
        return Math.clamp(seconds, Long.MIN_VALUE / GIGA + 1, Long.MAX_VALUE / GIGA - 1) * GIGA
                + time.get(ChronoField.NANO_OF_SECOND);
    }
}
