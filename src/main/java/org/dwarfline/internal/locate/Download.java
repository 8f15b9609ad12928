package org.dwarfline.internal.locate;

import java.io.EOFException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.DownloadListener;
import org.jspecify.annotations.Nullable;

/** One file from one debuginfod server, under the limits that the client's usual variables set. */
final class Download {
    /** A failure that asking again would not cure. */
    static class Final extends IOException {
        private static final long serialVersionUID = 1;

        Final(String message) {
            super(message);
        }
    }

    static final class NotOnServer extends Final {
        private static final long serialVersionUID = 1;

        NotOnServer() {
            super("the server does not have it");
        }
    }

    private static final int BUFFER_SIZE = 1 << 16;
    private static final long DEFAULT_TIMEOUT_SECONDS = 90;
    /** A server must send this much in every timeout. */
    private static final long MIN_PROGRESS = 100 << 10;

    private final String url;
    private final Map<String, String> environment;
    private final DownloadListener listener;
    private final long timeout;
    private final long longestTime;
    private final long largestSize;
    private final long start = System.nanoTime();

    Download(String url, Map<String, String> environment, DownloadListener listener) {
        this.url = url;
        this.environment = environment;
        this.listener = listener;
        timeout = limit("DEBUGINFOD_TIMEOUT", DEFAULT_TIMEOUT_SECONDS);
        longestTime = limit("DEBUGINFOD_MAXTIME", 0);
        largestSize = limit("DEBUGINFOD_MAXSIZE", 0);
    }

    /** Zero or less means no limit. */
    private long limit(String variable, long otherwise) {
        long value = setting(environment, variable, otherwise);
        return value > 0 ? value : Long.MAX_VALUE;
    }

    static long setting(Map<String, String> environment, String variable, long otherwise) {
        try {
            return Long.parseLong(environment.getOrDefault(variable, "").strip());
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    /** Without any password, even one whose slash was not escaped. */
    String shownUrl() {
        return url.replaceFirst("://(?:[^/:@\\[]*:(?!\\d*/)[^@]*/.*|[^/]*)@", "://");
    }

    void to(Path target, long retries) throws IOException {
        for (long attempt = 0; ; attempt++) {
            try {
                copyTo(target);
                return;
            } catch (SocketTimeoutException e) {
                throw tooSlow();
            } catch (UnknownHostException e) {
                throw new IOException("unknown host " + e.getMessage(), e);
            } catch (IOException e) {
                if (e instanceof Final || attempt >= retries) {
                    throw e;
                }
            }
        }
    }

    private void copyTo(Path target) throws IOException {
        int millis = (int) Math.min(Integer.MAX_VALUE, TimeUnit.SECONDS.toMillis(Math.min(timeout, longestTime)));
        try (HttpGet request = new HttpGet(environment, millis)) {
            URLConnection reply = replyInTime(request);
            try (Body body = new Body(reply);
                    InputStream in = decoded(body, reply.getContentEncoding());
                    FileOutputStream out = new FileOutputStream(target.toFile())) {
                copy(in, out);
                out.getFD().sync();
            } catch (EOFException e) {
                throw new IOException("the reply ended before its gzip stream did", e);
            }
        } finally {
            listener.ended(shownUrl());
        }
    }

    private static InputStream decoded(InputStream body, @Nullable String encoding) throws IOException {
        return switch (encoding == null ? "" : encoding.strip().toLowerCase(Locale.ROOT)) {
            case "", "identity" -> body;
            case "gzip", "x-gzip" -> new GZIPInputStream(body, BUFFER_SIZE);
            default -> throw new Final("the reply has an encoding that was not asked for");
        };
    }

    /** A read timeout alone lets a server trickle its headers for ever. */
    private URLConnection replyInTime(HttpGet request) throws IOException {
        FutureTask<URLConnection> reply = new FutureTask<>(() -> request.send(url));
        Parallel.start(reply);
        try {
            return reply.get(Math.min(timeout, longestTime), TimeUnit.SECONDS);
        } catch (TimeoutException e) {
            throw tooSlow();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException cause ? cause : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Final("interrupted");
        }
    }

    private void copy(InputStream in, FileOutputStream out) throws IOException {
        byte[] buffer = new byte[BUFFER_SIZE];
        long size = 0;
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            size += count;
            requireAllowedSize(size);
            out.write(buffer, 0, count);
        }
    }

    private void requireAllowedSize(long size) throws Final {
        if (size > largestSize) {
            throw new Final("it is larger than DEBUGINFOD_MAXSIZE");
        }
    }

    /** A reply's bytes as they arrive. It is timed here, since gzip may read for ever and give nothing. */
    private final class Body extends InputStream {
        private final InputStream in;
        private final long total;
        private long bytes;
        private long lastProgress = System.nanoTime();

        Body(URLConnection reply) throws IOException {
            in = reply.getInputStream();
            total = reply.getContentLengthLong();
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] buffer, int offset, int length) throws IOException {
            requireAllowedSize(total);
            int count = in.read(buffer, offset, length);
            if (count < 0 && bytes < total) {
                throw new IOException("the reply ended after " + bytes + " of " + total + " bytes");
            }
            if (count > 0) {
                long now = System.nanoTime();
                lastProgress = (bytes + count) / MIN_PROGRESS > bytes / MIN_PROGRESS ? now : lastProgress;
                bytes += count;
                if (TimeUnit.NANOSECONDS.toSeconds(now - lastProgress) >= timeout
                        || TimeUnit.NANOSECONDS.toSeconds(now - start) >= longestTime) {
                    throw tooSlow();
                }
                listener.progress(shownUrl(), bytes, total);
            }
            return count;
        }

        @Override
        public void close() throws IOException {
            in.close();
        }
    }

    private static Final tooSlow() {
        return new Final("timed out; see DEBUGINFOD_TIMEOUT and DEBUGINFOD_MAXTIME");
    }
}
