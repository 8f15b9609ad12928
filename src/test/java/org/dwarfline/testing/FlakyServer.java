package org.dwarfline.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import org.dwarfline.internal.concurrent.Parallel;

/** A debuginfod server on loopback that can be made to fail, or to stall. */
public final class FlakyServer implements AutoCloseable {
    public enum Mood {
        SERVING,
        UNAVAILABLE,
        CUTTING_SHORT,
        STALLING
    }

    public final AtomicInteger requests = new AtomicInteger();
    public volatile Mood mood = Mood.SERVING;

    private final Map<String, byte[]> files = new HashMap<>();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    public FlakyServer(Fixture... served) throws IOException {
        for (Fixture fixture : served) {
            files.put("/buildid/" + fixture.buildId() + "/debuginfo", fixture.bytes());
        }
        server.setExecutor(threads);
        server.createContext("/", this::reply);
        server.start();
    }

    private void reply(HttpExchange exchange) throws IOException {
        try (exchange) {
            requests.incrementAndGet();
            while (mood == Mood.STALLING) {
                Parallel.pause(Duration.ofMillis(10));
            }
            Mood now = mood;
            byte[] file = files.get(exchange.getRequestURI().getPath());
            if (now == Mood.UNAVAILABLE || file == null) {
                exchange.sendResponseHeaders(now == Mood.UNAVAILABLE ? 503 : 404, -1);
            } else {
                exchange.sendResponseHeaders(200, file.length);
                exchange.getResponseBody().write(file, 0, now == Mood.CUTTING_SHORT ? file.length / 2 : file.length);
            }
        }
    }

    public Map<String, String> environment(Path cache) {
        String url = "http://" + InetAddress.getLoopbackAddress().getHostAddress() + ":"
                + server.getAddress().getPort();
        return Map.of("DEBUGINFOD_URLS", url, "DEBUGINFOD_CACHE_PATH", cache.toString(), "DEBUGINFOD_RETRY_LIMIT", "0");
    }

    @Override
    public void close() {
        mood = Mood.UNAVAILABLE;
        server.stop(0);
        threads.close();
    }
}
