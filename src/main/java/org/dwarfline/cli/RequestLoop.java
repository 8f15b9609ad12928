package org.dwarfline.cli;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads requests in batches: all the input that is waiting, and never more. So a client that waits for each answer
 * gets it at once, and a file of addresses is worked on in parallel.
 */
final class RequestLoop<R extends Protocol.Request> {
    /** The most input in one batch. A line that is longer is answered as an empty one. */
    private static final int BATCH_BYTES = 1 << 20;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final Protocol<R> protocol;
    private final Console console;
    private final BatchWriter<R> writer;

    RequestLoop(Protocol<R> protocol, Console console) {
        this.protocol = protocol;
        this.console = console;
        writer = new BatchWriter<>(protocol, console.out());
    }

    /** Answers the arguments, or standard input if there are none. */
    void run(List<String> arguments) throws IOException {
        if (arguments.isEmpty()) {
            answerInput(console.in());
            return;
        }
        List<R> requests = new ArrayList<>();
        for (String argument : arguments) {
            requests.add(protocol.parse(Line.of(argument)));
        }
        writer.answer(requests);
    }

    private void answerInput(InputStream in) throws IOException {
        byte[] buffer = new byte[BATCH_BYTES];
        List<R> requests = new ArrayList<>();
        int kept = 0;
        boolean overlong = false;
        for (int filled = fill(in, buffer, 0); filled > kept; filled = fill(in, buffer, kept)) {
            int start = 0;
            for (int end = lineEnd(buffer, kept, filled); end < filled; end = lineEnd(buffer, start, filled)) {
                requests.add(parse(buffer, overlong ? end : start, end));
                overlong = false;
                start = end + 1;
            }
            writer.answer(requests);
            requests.clear();
            overlong |= filled - start == buffer.length;
            kept = overlong ? 0 : filled - start;
            System.arraycopy(buffer, start, buffer, 0, kept);
        }
        if (kept > 0 || overlong) {
            writer.answer(List.of(parse(buffer, 0, kept)));
        }
    }

    /** Waits for some input, then takes what else is ready. Returns the new end, which at the end of input is the old. */
    private static int fill(InputStream in, byte[] buffer, int from) throws IOException {
        int filled = from;
        do {
            int count = in.read(buffer, filled, buffer.length - filled);
            if (count < 0) {
                break;
            }
            filled += count;
        } while (filled < buffer.length && in.available() > 0);
        return filled;
    }

    private static int lineEnd(byte[] buffer, int from, int limit) {
        int end = from;
        while (end < limit && buffer[end] != '\n') {
            end++;
        }
        return end;
    }

    private R parse(byte[] buffer, int start, int end) {
        int mark = BYTE_ORDER_MARK.length;
        boolean isMarked = end - start >= mark
                && buffer[start] == BYTE_ORDER_MARK[0]
                && Arrays.equals(buffer, start, start + mark, BYTE_ORDER_MARK, 0, mark);
        return protocol.parse(new Line(buffer, isMarked ? start + mark : start, end));
    }
}
