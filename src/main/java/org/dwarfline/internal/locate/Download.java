package org.dwarfline.internal.locate;

import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLConnection;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.dwarfline.internal.concurrent.Parallel;
import org.dwarfline.model.DownloadListener;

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

    Download(String server, String id, Map<String, String> environment, DownloadListener listener) {
        url = (server.contains("://") ? "" : "http://") + server + (server.endsWith("/") ? "" : "/") + "buildid/" + id
                + "/debuginfo";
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

    /** Without any password. */
    String shownUrl() {
        return url.replaceFirst("://[^/]*@", "://");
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
        URLConnection connection = prepare();
        try (InputStream in = replyInTime(connection);
                FileOutputStream out = new FileOutputStream(target.toFile())) {
            copy(in, out, connection.getContentLengthLong());
            out.getFD().sync();
        } finally {
            listener.ended(shownUrl());
            if (connection instanceof HttpURLConnection http) {
                http.disconnect();
            }
        }
    }

    private URLConnection prepare() throws IOException {
        try {
            URI uri = new URI(url);
            if (!String.valueOf(uri.getScheme()).matches("https?|file")) {
                throw new Final("not an http, https or file URL");
            }
            URLConnection connection = uri.toURL().openConnection();
            int millis = (int) Math.min(Integer.MAX_VALUE, TimeUnit.SECONDS.toMillis(Math.min(timeout, longestTime)));
            connection.setConnectTimeout(millis);
            connection.setReadTimeout(millis);
            connection.setRequestProperty("User-Agent", "dwarfline");
            if (uri.getUserInfo() != null) {
                byte[] credentials = uri.getUserInfo().getBytes(StandardCharsets.UTF_8);
                addSecret(
                        connection,
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString(credentials));
            }
            addHeaders(connection);
            return connection;
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new Final("not a usable URL or header");
        }
    }

    private void addHeaders(URLConnection connection) throws IOException {
        String file = environment.getOrDefault("DEBUGINFOD_HEADERS_FILE", "");
        if (file.isEmpty()) {
            return;
        }
        if (!Files.isReadable(Path.of(file))) {
            throw new Final("cannot read DEBUGINFOD_HEADERS_FILE, " + file);
        }
        for (String line : Files.readAllLines(Path.of(file))) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                addSecret(
                        connection,
                        line.substring(0, colon).replace("\uFEFF", "").strip(),
                        line.substring(colon + 1).strip());
            }
        }
    }

    /** Java would send the header on to any host that a redirect names. */
    private static void addSecret(URLConnection connection, String name, String value) {
        connection.addRequestProperty(name, value);
        if (connection instanceof HttpURLConnection http) {
            http.setInstanceFollowRedirects(false);
        }
    }

    /** A read timeout alone lets a server trickle its headers for ever. */
    private InputStream replyInTime(URLConnection connection) throws IOException {
        FutureTask<InputStream> reply = new FutureTask<>(() -> reply(connection));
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

    private static InputStream reply(URLConnection connection) throws IOException {
        try {
            int status =
                    connection instanceof HttpURLConnection http ? http.getResponseCode() : HttpURLConnection.HTTP_OK;
            if (status != HttpURLConnection.HTTP_OK && status != HttpURLConnection.HTTP_NOT_FOUND) {
                throw new IOException("the server replied with status " + status);
            }
            return connection.getInputStream();
        } catch (FileNotFoundException e) {
            throw new NotOnServer();
        } catch (IllegalArgumentException e) {
            throw new Final("not a usable URL: " + e.getMessage());
        }
    }

    private void copy(InputStream in, FileOutputStream out, long total) throws IOException {
        byte[] buffer = new byte[1 << 16];
        long lastProgress = System.nanoTime();
        long bytes = 0;
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            if (Math.max(total, bytes + count) > largestSize) {
                throw new Final("it is larger than DEBUGINFOD_MAXSIZE");
            }
            out.write(buffer, 0, count);
            long now = System.nanoTime();
            lastProgress = (bytes + count) / MIN_PROGRESS > bytes / MIN_PROGRESS ? now : lastProgress;
            bytes += count;
            if (TimeUnit.NANOSECONDS.toSeconds(now - lastProgress) >= timeout
                    || TimeUnit.NANOSECONDS.toSeconds(now - start) >= longestTime) {
                throw tooSlow();
            }
            listener.progress(shownUrl(), bytes, total);
        }
        if (bytes < total) {
            throw new IOException("the reply ended after " + bytes + " of " + total + " bytes");
        }
    }

    private static Final tooSlow() {
        return new Final("timed out; see DEBUGINFOD_TIMEOUT and DEBUGINFOD_MAXTIME");
    }
}
