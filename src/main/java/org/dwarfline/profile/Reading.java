package org.dwarfline.profile;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What a reader of one input works with.
 *
 * @param event the one that the user chose; null for the input's first
 * @param pids the processes that the user chose; empty for all
 * @param notes hears of whatever is left out, or is missing from the input
 * @param progress hears how many samples have been read
 */
record Reading(
        Modules modules,
        Locations locations,
        @Nullable Path kallsyms,
        @Nullable String event,
        Set<Long> pids,
        Consumer<String> notes,
        LongConsumer progress) {

    /** For a format that does not tell processes apart. */
    void requireNoPids() throws IOException {
        if (!pids.isEmpty()) {
            throw new IOException("it does not say which process a sample is of, so none can be chosen");
        }
    }

    /** For a format whose samples have a value for each event: which of them is the weight. */
    int chosenAmong(List<Samples.ValueType> types, int otherwise) throws IOException {
        List<String> names = types.stream().map(Samples.ValueType::name).toList();
        if (event != null && !names.contains(event)) {
            throw noSuchEvent(names);
        }
        return event == null ? otherwise : names.indexOf(event);
    }

    IOException noSuchEvent(Collection<String> events) {
        return new IOException("it has no event '" + event + "', only " + String.join(", ", events));
    }

    void noteOtherEvent(String name, long count) {
        notes.accept(count + " samples of the event " + name + " were left out");
    }
}
