package org.dwarfline.trace;

/**
 * Tells the threads of several traces apart.
 *
 * @param namespace 0 if it is not recorded
 * @param pid {@link TracedEvent#UNKNOWN} if it is not recorded
 * @param tid the same as {@code pid} if it is not recorded
 */
record ThreadId(String host, long namespace, long pid, long tid) {
    static ThreadId of(TracedEvent event) {
        return new ThreadId(event.kind.feed.host, event.namespace, event.pid, tidOf(event));
    }

    private static long tidOf(TracedEvent event) {
        return event.kind.tid < 0 ? event.pid : event.threadId();
    }

    /** Saves making and hashing one for each event. */
    boolean isOf(TracedEvent event) {
        return tid == tidOf(event)
                && pid == event.pid
                && namespace == event.namespace
                && host.equals(event.kind.feed.host);
    }

    /** That of its process's first thread. */
    ThreadId leader() {
        return new ThreadId(host, namespace, pid, pid);
    }
}
