package org.dwarfline.internal.batch;

import java.util.Arrays;
import java.util.List;
import org.dwarfline.internal.io.Output;
import org.dwarfline.internal.json.JsonOutput;
import org.dwarfline.process.RuntimeResolution;

/** Writes records back as they came, with our fields after their own. Each thread has its own. */
final class RecordWriter {
    final Output out = new Output();

    private final JsonOutput json = new JsonOutput(out);

    void write(Request request, byte[] input, long lineNumber) {
        String error = request.error;
        if (request.isObject) {
            copyOwnFields(request, input, error == null ? request.answerKeys : request.errorKeys);
        } else {
            json.open('{');
            json.key("input").string(Arrays.copyOfRange(input, request.start, request.end));
        }
        if (error != null) {
            json.key("error").string(error);
            json.key("line").unsigned(lineNumber);
        } else if (request.isStack) {
            json.key("results").open('[');
            for (RuntimeResolution result : request.results) {
                json.open('{');
                json.answer(result.frames(), result.miss());
                json.close('}');
            }
            json.close(']');
        } else {
            json.answer(
                    request.results.getFirst().frames(),
                    request.results.getFirst().miss());
        }
        json.endLine();
    }

    /** Leaves the object open. */
    private void copyOwnFields(Request request, byte[] input, List<Integer> clashingKeys) {
        int copied = request.start;
        for (int i = 0; i < clashingKeys.size(); i++) {
            out.write(input, copied, clashingKeys.get(i) - copied);
            out.ascii(RequestParser.OWN_PREFIX);
            copied = clashingKeys.get(i);
        }
        out.write(input, copied, request.end - 1 - copied);
        json.resume(request.hasMembers);
    }
}
