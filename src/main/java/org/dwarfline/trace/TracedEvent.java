package org.dwarfline.trace;

import java.util.Optional;
import java.util.OptionalLong;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.Fields;
import org.jspecify.annotations.Nullable;

/**
 * An event that a {@link TraceReader} has read. It may be kept, and used by any thread. Its addresses are resolved when
 * they are first asked for, which needs the symbolizer to be open.
 */
public final class TracedEvent {
    /** The time of an event whose stream has no clock. */
    public static final long NO_TIME = Event.NO_TIME;

    static final long UNKNOWN = Long.MIN_VALUE;

    private static final int OWN_WEIGHT = 128;

    final Event raw;
    final EventKind kind;
    final long pid;
    /** Its pid namespace; 0 if that is not known. */
    final long namespace;

    // While it is queued.
    @Nullable
    TracedProcess process;

    long lookAheadEnd;
    long weightBefore;

    // Null where it has no such address, or its process is not known.
    @Nullable
    Place ip;

    @Nullable
    Place addr;

    @Nullable
    Place callSite;

    TracedEvent(Event raw, EventKind kind, long pid, long namespace, @Nullable TracedProcess process) {
        this.raw = raw;
        this.kind = kind;
        this.pid = pid;
        this.namespace = namespace;
        this.process = process;
    }

    static long integer(@Nullable Fields scope, int index, long otherwise) {
        return scope == null || index < 0 ? otherwise : scope.integer(index);
    }

    /** Roughly how many bytes of memory it takes. */
    long weight() {
        return OWN_WEIGHT + raw.weight();
    }

    long threadId() {
        return integer(raw.commonContext(), kind.tid, UNKNOWN);
    }

    /** That of the function which was entered or left; 0 if it is not known. */
    long functionAddress() {
        return integer(raw.payload(), kind.addr, integer(raw.commonContext(), kind.ip, 0));
    }

    /** 0 if it has none. */
    long callSiteAddress() {
        return integer(raw.payload(), kind.callSite, 0);
    }

    /** Finds its places, once its process's modules are known. */
    void locate(boolean withCallSite) {
        TracedProcess modules = process;
        process = null;
        if (modules == null || (kind.ip < 0 && kind.addr < 0)) {
            return;
        }
        // A function's entry and exit have its own address as their ip, so either stands for the other.
        long address = integer(raw.commonContext(), kind.ip, integer(raw.payload(), kind.addr, 0));
        Place.Use use = kind.isOfFunction() ? Place.Use.INSTRUCTION : Place.Use.TRACEPOINT;
        ip = modules.placeAt(address, use, time(), false);
        if (withCallSite && kind.addr >= 0) {
            addr = functionAddress() == address ? ip : modules.placeAt(functionAddress(), use, time(), false);
        }
        if (withCallSite && kind.callSite >= 0) {
            callSite = modules.placeAt(callSiteAddress(), Place.Use.CALL, time(), false);
        }
    }

    /** Such as "my_app:here"; empty if the trace gives none. */
    public String name() {
        return kind.name;
    }

    /** Nanoseconds from its clock's origin, which for LTTng is the Unix epoch; or {@link #NO_TIME}. */
    public long time() {
        return raw.time();
    }

    /** The same time as its clock counted it, with no offset. */
    public long cycles() {
        return raw.cycles();
    }

    /** Its {@code vpid} or {@code pid} context, or the process that a per-process trace belongs to. */
    public OptionalLong pid() {
        return pid == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(pid);
    }

    /** Its {@code vtid}, {@code tid} or {@code pthread_id} context. */
    public OptionalLong tid() {
        return kind.tid < 0 ? OptionalLong.empty() : OptionalLong.of(threadId());
    }

    /** Its payload. */
    public EventFields fields() {
        return new EventFields(raw.payload());
    }

    /** The contexts of its packet, its stream and itself. Of fields with one name, the nearest to the event counts. */
    public EventFields context() {
        return new EventFields(raw.packetContext(), raw.commonContext(), raw.specificContext());
    }

    /** Where it was recorded. For an event with no address or no process, that is a miss. */
    public DebugInfo debugInfo() {
        return ip == null ? Describer.NO_ADDRESS : ip.info();
    }

    /** The function that a function-tracing event entered or left. */
    public Optional<DebugInfo> addr() {
        return Optional.ofNullable(addr).map(Place::info);
    }

    /** The call of that function. */
    public Optional<DebugInfo> callSite() {
        return Optional.ofNullable(callSite).map(Place::info);
    }

    @Override
    public String toString() {
        return name() + " " + fields();
    }
}
