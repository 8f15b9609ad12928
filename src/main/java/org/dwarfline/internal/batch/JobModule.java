package org.dwarfline.internal.batch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.dwarfline.Binary;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** A module as records name it, and those of its addresses that are waiting for answers. */
final class JobModule {
    final NativeModule code;
    final List<Request> waiting = new ArrayList<>();

    /** Why it could not be opened, or read again after an eviction. */
    @Nullable
    Miss failure;

    boolean isReported;
    /** When it was last worked on, in any unit. */
    long lastTurn;

    JobModule(NativeModule code) {
        this.code = code;
    }

    int addressCount() {
        int count = 0;
        for (Request request : waiting) {
            count += request.addresses.length;
        }
        return count;
    }

    void answerWaiting() {
        long[] addresses = new long[addressCount()];
        int at = 0;
        for (Request request : waiting) {
            System.arraycopy(request.addresses, 0, addresses, at, request.addresses.length);
            at += request.addresses.length;
        }
        Binary binary = code.binary().orElse(null);
        Miss unopened = code.miss().orElse(null);
        List<Resolution> answers = binary != null
                ? binary.resolve(addresses)
                : Collections.nCopies(addresses.length, new Resolution(List.of(), unopened));
        Miss first = answers.isEmpty() ? null : answers.get(0).miss();
        failure = first != null && first.reason() == Miss.Reason.NO_BINARY ? first : unopened;
        at = 0;
        for (Request request : waiting) {
            request.results = new Resolution[request.addresses.length];
            for (int i = 0; i < request.results.length; i++) {
                request.results[i] = answers.get(at++);
            }
        }
        waiting.clear();
    }
}
