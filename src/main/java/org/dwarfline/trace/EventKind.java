package org.dwarfline.trace;

import java.util.Objects;
import java.util.stream.IntStream;
import org.dwarfline.internal.format.ctf.Event;
import org.dwarfline.internal.format.ctf.Fields;
import org.dwarfline.internal.format.ctf.Metadata;
import org.dwarfline.internal.format.ctf.StructClass;
import org.dwarfline.model.Text;
import org.jspecify.annotations.Nullable;

/** What is the same for all events of one class, worked out from the first. An index is negative if there is no field. */
final class EventKind {
    final TraceFeed feed;
    final String name;
    final boolean isPicked;
    final boolean tellsOfModules;
    final boolean isEntry;
    final boolean isExit;

    // In the common context.
    final int ip;
    final int pid;
    final int tid;
    final int namespace;

    // In the payload of a function's entry or exit.
    final int addr;
    final int callSite;

    /** What a text listing has before the fields. */
    final Text heading;

    /** The same in JSON, once a listing has made it. */
    volatile byte @Nullable [] jsonHeading;

    // The members of each context that no context nearer to the event hides.
    final int[] ofPacket;
    final int[] ofStream;
    final int[] ofEvent;

    EventKind(Event first, TraceFeed feed, EventFilter filter) {
        this.feed = feed;
        name = Objects.requireNonNullElse(first.type().name(), "");
        isPicked = filter.picks(name);
        tellsOfModules = Enricher.tellsOfModules(name);
        isEntry = Enricher.isOfFunction(name) && name.endsWith(":func_entry");
        isExit = Enricher.isOfFunction(name) && name.endsWith(":func_exit");
        Fields common = first.commonContext();
        ip = indexOf(common, "ip");
        pid = indexOf(common, "vpid", "pid");
        tid = indexOf(common, "vtid", "tid", "pthread_id");
        namespace = indexOf(common, "pid_ns");
        addr = isOfFunction() ? indexOf(first.payload(), "addr") : -1;
        callSite = isOfFunction() ? indexOf(first.payload(), "call_site") : -1;
        heading = Text.of(originOf(first.trace()) + (first.type().name() == null ? "<unknown>" : name) + ": ");
        ofPacket = visible(first.packetContext(), common, first.specificContext());
        ofStream = visible(common, first.specificContext(), null);
        ofEvent = visible(first.specificContext(), null, null);
    }

    boolean isOfFunction() {
        return isEntry || isExit;
    }

    private static int indexOf(@Nullable Fields scope, String... names) {
        int index = -1;
        for (int i = 0; scope != null && index < 0 && i < names.length; i++) {
            index = scope.type().indexOfInteger(names[i]);
        }
        return index;
    }

    private static String originOf(Metadata trace) {
        StringBuilder origin = new StringBuilder();
        for (String name : new String[] {"hostname", "procname", "vpid"}) {
            Object value = trace.environment(name);
            if (value != null) {
                origin.append(origin.isEmpty() ? "" : ":").append(name.equals("vpid") ? "(" + value + ")" : value);
            }
        }
        return origin.isEmpty() ? "" : origin + " ";
    }

    private static int[] visible(@Nullable Fields scope, @Nullable Fields nearer, @Nullable Fields nearest) {
        if (scope == null) {
            return new int[0];
        }
        StructClass type = scope.type();
        return IntStream.range(0, type.size())
                .filter(i -> !type.member(i).type().isInternal()
                        && !has(nearer, type.member(i))
                        && !has(nearest, type.member(i)))
                .toArray();
    }

    private static boolean has(@Nullable Fields scope, StructClass.Member member) {
        return scope != null && scope.type().indexOf(member.key()) >= 0;
    }
}
