package org.dwarfline.internal.cache;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.VMOption;
import java.lang.management.ManagementFactory;
import org.apache.commons.lang3.math.NumberUtils;

/** How much memory the process may have. Asking takes as long as a small job, so only large ones do. */
final class ProcessMemory {
    /** That of the container or the machine, or less if the JVM was told so with -XX:MaxRAM. */
    static final long LIMIT = limit();

    private ProcessMemory() {}

    private static long limit() {
        long limit = Long.MAX_VALUE;
        try {
            limit = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)
                    .getTotalMemorySize();
            VMOption told = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
                    .getVMOption("MaxRAM");
            boolean isGiven =
                    told.getOrigin() != VMOption.Origin.DEFAULT && told.getOrigin() != VMOption.Origin.ERGONOMIC;
            return isGiven ? Math.min(limit, NumberUtils.toLong(told.getValue(), limit)) : limit;
        } catch (LinkageError | IllegalArgumentException _) {
            // A trimmed runtime has only the heap to go by, and another JVM may lack the option.
            return limit;
        }
    }
}
