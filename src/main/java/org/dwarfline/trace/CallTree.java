package org.dwarfline.trace;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A function as it was reached through one chain of calls, summed over all threads. The root stands for no function.
 * Calls more than 1,024 deep count as time in their caller at that depth.
 */
public final class CallTree {
    private static final int MAX_DEPTH = 1024;

    /** Where one thread is in the tree. */
    private static final class Cursor {
        final CallStack stack = new CallStack();
        /** The root, and a node for each open call up to the limit. */
        final List<CallTree> path = new ArrayList<>();

        long time;

        Cursor(CallTree root, long time) {
            path.add(root);
            this.time = time;
        }

        /** The time before a call that ended unseen is its caller's, since nothing says how long the call went on. */
        void take(TracedEvent event) {
            if (event.kind.isOfFunction() && stack.closeLost(event) > 0) {
                shorten();
            }
            path.getLast().selfNanos += path.size() > 1 ? Math.max(0, event.time() - time) : 0;
            time = Math.max(time, event.time());
            if (event.kind.isEntry) {
                stack.enter(event);
                if (stack.depth() <= MAX_DEPTH) {
                    path.add(path.getLast().enter(event));
                }
            } else if (event.kind.isExit && stack.leave(event)) {
                shorten();
            }
        }

        private void shorten() {
            while (path.size() > stack.depth() + 1) {
                path.removeLast();
            }
        }
    }

    private final String name;
    private final DebugInfo function;
    /** By place, or by address for a function in no module. */
    private final Map<Object, CallTree> callees = new LinkedHashMap<>();

    private long calls;
    private long selfNanos;

    private CallTree(String name, DebugInfo function) {
        this.name = name;
        this.function = function;
    }

    static CallTree of(EventQueue events) {
        CallTree root = new CallTree("", Describer.NO_ADDRESS);
        Map<ThreadId, Cursor> cursors = new HashMap<>();
        ThreadId thread = null;
        Cursor cursor = null;
        for (TracedEvent event = events.next(true); event != null; event = events.next(true)) {
            if (thread == null || cursor == null || !thread.isOf(event)) {
                long time = event.time();
                thread = ThreadId.of(event);
                cursor = cursors.computeIfAbsent(thread, _ -> new Cursor(root, time));
            }
            cursor.take(event);
            if (event.kind.isEntry) {
                events.notes.lacksThreads |= event.kind.tid < 0;
                events.notes.count(event);
            }
        }
        return root;
    }

    private CallTree enter(TracedEvent entry) {
        Object key = entry.ip != null && entry.ip.module != null ? entry.ip : (Object) entry.functionAddress();
        CallTree callee = callees.get(key);
        if (callee == null) {
            callee = new CallTree(CallStack.nameOf(entry), entry.debugInfo());
            callees.put(key, callee);
        }
        callee.calls++;
        return callee;
    }

    /** The function's name, or else its module and offset, or else its address. */
    public String name() {
        return name;
    }

    /** What is known of the function's first instruction. */
    public DebugInfo function() {
        return function;
    }

    /** How often it was entered. */
    public long calls() {
        return calls;
    }

    /** The time that passed in it, whether its thread ran or waited, without that in its callees. */
    public long selfNanos() {
        return selfNanos;
    }

    /** In the order of their first calls. */
    public Collection<CallTree> callees() {
        return Collections.unmodifiableCollection(callees.values());
    }
}
