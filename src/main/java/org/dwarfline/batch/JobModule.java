package org.dwarfline.batch;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.dwarfline.model.Address;
import org.dwarfline.model.Miss;
import org.dwarfline.model.Resolution;
import org.dwarfline.process.AddressKind;
import org.dwarfline.process.NativeModule;
import org.jspecify.annotations.Nullable;

/** A module as records name it, and those of its addresses that are waiting for answers. */
final class JobModule {
    final NativeModule code;
    final List<Request> waiting = new ArrayList<>();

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

    /** Why it cannot be opened; null if it can. */
    @Nullable
    Miss failure() {
        return code.binary().isPresent()
                ? null
                : code.resolve(binary -> Address.of(0), AddressKind.EXACT).miss();
    }

    void answerWaiting() {
        long[] addresses = new long[addressCount()];
        int at = 0;
        for (Request request : waiting) {
            System.arraycopy(request.addresses, 0, addresses, at, request.addresses.length);
            at += request.addresses.length;
        }
        Miss failure = failure();
        List<Resolution> answers = failure != null
                ? Collections.nCopies(addresses.length, Resolution.missed(failure))
                : code.binary().orElseThrow().resolve(addresses);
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
