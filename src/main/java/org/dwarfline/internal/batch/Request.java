package org.dwarfline.internal.batch;

import java.util.List;
import org.dwarfline.model.Resolution;
import org.jspecify.annotations.Nullable;

/** One record of a job: what it asks, and later its answers. */
final class Request {
    private static final long[] NO_ADDRESSES = {};

    // Its bytes in the chunk, without the spaces around them.
    final int start;
    final int end;

    @Nullable
    JobModule module;

    long[] addresses = NO_ADDRESSES;
    boolean isStack;
    Resolution[] results = {};

    /** Whether its text is a JSON object, which fields can be added to. */
    boolean isObject;

    boolean hasMembers;
    /** Why it is bad. */
    @Nullable
    String error;
    /** Where its own keys start that would clash with those of an answer, and with those of an error. */
    List<Integer> answerKeys = List.of();

    List<Integer> errorKeys = List.of();

    Request(int start, int end) {
        this.start = start;
        this.end = end;
    }

    void fail(String cause) {
        error = error != null ? error : cause;
    }
}
