package org.dwarfline.trace;

import java.util.ArrayList;
import java.util.List;
import org.dwarfline.internal.collect.Unsigned;
import org.dwarfline.model.Frame;
import org.jspecify.annotations.Nullable;

/** The functions that one thread has entered and not left. It recovers from lost entries and exits, and from longjmp. */
final class CallStack {
    /** How far down a caller or an entry is looked for, so that deep stacks stay cheap. */
    private static final int MAX_SEARCH = 1024;

    /** Either address is 0 if it was not recorded. */
    private record Call(
            long address, long callSite, @Nullable Place function) {}

    private final List<Call> calls = new ArrayList<>(0);

    int depth() {
        return calls.size();
    }

    /** Closes the calls that an entry or exit shows to have ended unseen, and returns how many. */
    int closeLost(TracedEvent event) {
        int kept = event.kind.isEntry ? depthOfCaller(event) : depthOfEntry(event);
        int lost = kept < 0 ? 0 : calls.size() - kept;
        for (int i = 0; i < lost; i++) {
            calls.removeLast();
        }
        return lost;
    }

    void enter(TracedEvent entry) {
        calls.add(new Call(entry.functionAddress(), entry.callSiteAddress(), entry.ip));
    }

    /** Returns false for an exit whose entry was not seen. */
    boolean leave(TracedEvent exit) {
        boolean isOpen = !calls.isEmpty() && isLeftBy(calls.getLast(), exit);
        if (isOpen) {
            calls.removeLast();
        }
        return isOpen;
    }

    private static boolean isLeftBy(Call call, TracedEvent exit) {
        long address = exit.functionAddress();
        return address == 0 || (address == call.address() && exit.callSiteAddress() == call.callSite());
    }

    /** Negative if it is not there. */
    private int depthOfEntry(TracedEvent exit) {
        for (int depth = calls.size(); depth > Math.max(0, calls.size() - MAX_SEARCH); depth--) {
            if (isLeftBy(calls.get(depth - 1), exit)) {
                return depth;
            }
        }
        return -1;
    }

    /** Negative if it is not known. An inlined function has the call site of the function that it lies in. */
    private int depthOfCaller(TracedEvent entry) {
        Place site = entry.callSite;
        long siteAddress = entry.callSiteAddress();
        for (int depth = calls.size(); site != null && depth > Math.max(0, calls.size() - MAX_SEARCH); depth--) {
            Call call = calls.get(depth - 1);
            // The same function from the same site is inlined in itself, or has returned: a loss makes that likelier.
            boolean isRepeated = call.address() == entry.functionAddress() && entry.kind.feed.hasLost;
            if (call.callSite() == siteAddress && !isRepeated) {
                return depth;
            }
            if (call.function() != null && isInFunction(site, call.function())) {
                int kept = depth;
                while (kept < calls.size() && isInlinedIn(call, calls.get(kept))) {
                    kept++;
                }
                return kept;
            }
        }
        return -1;
    }

    private static boolean isInlinedIn(Call outer, Call inner) {
        return inner.callSite() == outer.callSite();
    }

    @SuppressWarnings("ReferenceEquality") // Equal modules are shared.
    private static boolean isInFunction(Place site, Place function) {
        if (site.module != function.module) {
            return false;
        }
        long start = startOf(site);
        return start != Frame.NO_ADDRESS && start == startOf(function);
    }

    private static long startOf(Place place) {
        List<Frame> frames = place.info().frames();
        return frames.isEmpty() ? Frame.NO_ADDRESS : frames.getLast().startAddress();
    }

    /** The name of the function that an event enters, or else its place or its address. */
    static String nameOf(TracedEvent entry) {
        DebugInfo info = entry.debugInfo();
        String name = info.frames().isEmpty() ? null : info.frames().getLast().function();
        return name != null ? name : info.bin().isEmpty() ? Unsigned.hex(entry.functionAddress()) : info.bin();
    }
}
