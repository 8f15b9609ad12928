package org.dwarfline.internal.batch;

import java.util.List;
import org.dwarfline.process.ModuleAddress;
import org.dwarfline.process.RuntimeResolution;
import org.jspecify.annotations.Nullable;

/** One record of a job: what it asks, and later its answers. */
final class Request {

    // Its bytes in the chunk, without the spaces around them.
    final int start;
    final int end;

    String module = "";
    List<ModuleAddress> addresses = List.of();
    boolean isStack;
    List<RuntimeResolution> results = List.of();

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

    /** From the first bytes of a line that is too long. */
    static Request tooLong(int start, int end) {
        Request request = new Request(start, end);
        request.fail("the line exceeds the limit of " + Chunk.MAX_LINE_LENGTH + " bytes; only its start is kept");
        return request;
    }

    void fail(String cause) {
        error = error != null ? error : cause;
    }
}
