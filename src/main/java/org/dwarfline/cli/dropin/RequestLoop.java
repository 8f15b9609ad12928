package org.dwarfline.cli.dropin;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.dwarfline.Binary;
import org.dwarfline.Symbolizer;
import org.dwarfline.cli.Console;
import org.dwarfline.cli.Session;
import org.dwarfline.internal.collect.LongList;
import org.dwarfline.internal.concurrent.OrderedPipeline;
import org.dwarfline.internal.text.Line;
import org.dwarfline.internal.text.LineReader;
import org.jspecify.annotations.Nullable;

/**
 * Answers requests in batches of the input that is waiting. So a client that waits for each answer gets it at once,
 * and a file of addresses is worked on in parallel.
 *
 * <p>It first reads far ahead, and tells the binaries what is coming. All threads then share one small batch, and if more
 * input is waiting, each thread takes whole batches.
 */
final class RequestLoop<R extends Protocol.Request> {
    /** Batches are sized by their answers, since those for C and for Rust differ a hundredfold. */
    private static final long BATCH_ANSWER_BYTES = 1 << 20;

    private static final int SHARED_BATCH = 1 << 10;
    private static final int MAX_BATCH = 1 << 14;
    private static final int READ_AHEAD = 1 << 17;

    /** More than a pipe holds, so that input which stops after so many requests has probably ended. */
    private static final int WHOLE_JOB = 1 << 13;

    /** Binaries that take less have all their tables built sooner than a long job is read ahead. */
    private static final long MIN_PREPARED_BYTES = 24 << 20;

    private static final int LINES_PER_REFRESH = 256;

    private final Protocol<R> protocol;
    private final Symbolizer symbolizer;
    private final Console console;
    private final LineReader input;
    private final Queue<R> ahead = new ArrayDeque<>();
    private boolean readsInput;

    RequestLoop(Protocol<R> protocol, Session session) {
        this.protocol = protocol;
        symbolizer = session.symbolizer();
        console = session.console();
        input = new LineReader(console.in(), Line.MAX_LENGTH, null);
    }

    /** Answers the arguments, or standard input if there are none. */
    void run(List<String> arguments) throws IOException {
        RequestBatch<R> batch = new RequestBatch<>(protocol);
        protocol.refresh();
        for (String argument : arguments) {
            ahead.add(protocol.parse(Line.of(argument)));
        }
        readsInput = arguments.isEmpty();
        while (!ahead.isEmpty() || readAhead()) {
            boolean isPrepared = ahead.size() < MAX_BATCH || hasLargeBinaries();
            if (isPrepared) {
                prepare(!readsInput || (ahead.size() >= WHOLE_JOB && ahead.size() < READ_AHEAD));
            }
            fill(batch, Math.min(isPrepared ? SHARED_BATCH : MAX_BATCH, ahead.size()));
            batch.answer(true);
            int size = (int) Math.min(MAX_BATCH, 1 + BATCH_ANSWER_BYTES * batch.size() / batch.answerSize());
            batch.drainTo(console.out());
            if (!ahead.isEmpty() || !isPrepared) {
                OrderedPipeline.run(() -> runnerOfWaitingInput(size));
            }
        }
    }

    /** Waits for one request, and takes those that are waiting after it. Says whether there were any. */
    private boolean readAhead() throws IOException {
        for (R request = read(true); request != null; request = wantsMore() ? read(false) : null) {
            ahead.add(request);
        }
        return !ahead.isEmpty();
    }

    private boolean wantsMore() {
        return ahead.size() < READ_AHEAD && (ahead.size() != MAX_BATCH || hasLargeBinaries());
    }

    private boolean hasLargeBinaries() {
        return symbolizer.memoryUse().current() >= MIN_PREPARED_BYTES;
    }

    private @Nullable R read(boolean mayWait) throws IOException {
        Line line = readsInput ? input.nextWords(mayWait) : null;
        if (line != null && (mayWait || input.number() % LINES_PER_REFRESH == 0)) {
            protocol.refresh();
        }
        return line == null ? null : protocol.parse(line);
    }

    private void prepare(boolean isAll) {
        if (ahead.size() == 1) {
            return;
        }
        Map<Binary, LongList> addresses = new HashMap<>();
        for (R request : ahead) {
            Binary binary = request.binary();
            if (binary != null) {
                addresses.computeIfAbsent(binary, _ -> new LongList()).add(request.address());
            }
        }
        addresses.forEach((binary, own) -> binary.prepare(own.toArray(), isAll));
    }

    private OrderedPipeline.Runner runnerOfWaitingInput(int batchSize) {
        RequestBatch<R> batch = new RequestBatch<>(protocol);
        return new OrderedPipeline.Runner() {
            @Override
            public boolean read() throws IOException {
                return fill(batch, batchSize);
            }

            @Override
            public void work() {
                batch.answer(false);
            }

            @Override
            public void write() throws IOException {
                batch.drainTo(console.out());
            }
        };
    }

    /** Takes the requests that are waiting, and says whether there were any. */
    private boolean fill(RequestBatch<R> batch, int limit) throws IOException {
        for (R request; batch.size() < limit && (request = ahead.isEmpty() ? read(false) : ahead.remove()) != null; ) {
            batch.add(request);
        }
        return batch.size() > 0;
    }
}
