package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.SameAnswers;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Every server here is started by the test, on loopback. */
@Timeout(60)
class DebuginfodTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final Fixture whole = Fixture.mixed("g++ -g -O2 -Wl,--build-id=0xabcdef01");
    private final Map<String, String> environment = new HashMap<>();
    private final List<HttpServer> servers = new ArrayList<>();
    private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private Path app;

    @BeforeEach
    void strip() {
        app = folder.resolve("app");
        Tools.run("objcopy --strip-all", whole.path(), app);
        environment.put("DEBUGINFOD_CACHE_PATH", folder.resolve("cache").toString());
    }

    @AfterEach
    void stop() {
        servers.forEach(server -> server.stop(0));
    }

    private static String url(int port) {
        return "http://" + LOOPBACK.getHostAddress() + ":" + port;
    }

    private String serve(HttpHandler handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(LOOPBACK, 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange);
            try (exchange) {
                handler.handle(exchange);
            }
        });
        server.start();
        servers.add(server);
        return url(server.getAddress().getPort());
    }

    private String serve(byte[] file, int statedLength) throws IOException {
        return serve(exchange -> {
            exchange.sendResponseHeaders(200, statedLength);
            exchange.getResponseBody().write(file);
        });
    }

    private Symbolizer.Builder asking(String urls) {
        environment.put("DEBUGINFOD_URLS", urls);
        return Symbolizer.builder().environment(environment);
    }

    private void assertMisses(String urls, String cause) throws IOException {
        Resolution answer =
                asking(urls).build().open(app).resolve(whole.symbol("main").start());
        assertThat(answer.frames()).isEmpty();
        assertThat(answer.miss().detail()).contains(cause);
        try (Stream<Path> cached = Files.walk(folder.resolve("cache"))) {
            assertThat(cached.filter(
                            path -> Files.isRegularFile(path) && path.toFile().length() > 0))
                    .isEmpty();
        }
    }

    @Test
    void fetchesADebugFileAndItsDwzFileFromTheRealServer() throws Exception {
        Path served = Files.createDirectory(folder.resolve("served"));
        Path copy = Files.copy(whole.path(), served.resolve("app.debug"));
        Tools.run("dwz -M /no/such/file -m", served.resolve("common"), copy, Files.copy(copy, served.resolve("twin")));
        int port;
        try (ServerSocket free = new ServerSocket(0, 0, LOOPBACK)) {
            port = free.getLocalPort();
        }
        Path log = folder.resolve("log");
        Process server = Tools.start(Tools.prepare(Tools.words("debuginfod -d :memory: -p " + port + " -F", served))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile()));
        try {
            while (!isServed(url(port))) {
                assertThat(server.isAlive()).as(Files.readString(log)).isTrue();
                Thread.sleep(50);
            }
            SameAnswers.as(whole, app, asking(url(port)));
        } finally {
            server.destroyForcibly().waitFor();
        }
        // The server has stopped, so elfutils' own client can only be finding our file in the shared cache.
        Tools.Result found = Tools.attempt(environment, "", Tools.words("debuginfod-find debuginfo abcdef01"));
        assertThat(Path.of(found.out().strip())).hasSameBinaryContentAs(copy);
        SameAnswers.as(whole, app, asking(url(port)));
    }

    /** Asks through a cache of its own, which may remember that the server had not scanned its folder yet. */
    private boolean isServed(String url) throws IOException {
        Map<String, String> variables = Map.of(
                "DEBUGINFOD_CACHE_PATH",
                Files.createTempDirectory(folder, "probe").toString());
        try (Symbolizer probe = Symbolizer.builder()
                .environment(variables)
                .debuginfod(List.of(url))
                .build()) {
            return probe.open(app).account().advice().isEmpty();
        }
    }

    @Test
    void contactsNothingUnlessAsked() throws IOException {
        asking(serve(whole.bytes(), 0)).debuginfod(List.of()).build().open(app);
        asking(serve(whole.bytes(), 0)).build().open(whole.path());
        assertThat(requests).isEmpty();
        assertThat(folder.resolve("cache")).doesNotExist();
    }

    @Test
    void aServerThatIsDownIsPassedOver() throws IOException {
        try (Socket bound = new Socket()) {
            bound.bind(new InetSocketAddress(LOOPBACK, 0));
            assertMisses(url(bound.getLocalPort()), "refused");
            SameAnswers.as(whole, app, asking(url(bound.getLocalPort()) + " " + serve(whole.bytes(), 0)));
        }
    }

    @Test
    void aServerThatStallsTimesOut() throws IOException {
        environment.put("DEBUGINFOD_TIMEOUT", "1");
        try (ServerSocket silent = new ServerSocket(0, 0, LOOPBACK)) {
            assertMisses(url(silent.getLocalPort()), "timed out");
        }
    }

    @Test
    void aShortWrongOrOversizedReplyIsNotKept() throws IOException {
        byte[] file = whole.bytes();
        assertMisses(serve(file, file.length + 100), "debuginfo: ");
        assertMisses(serve(Fixture.demo().bytes(), 0), "not abcdef01");
        assertMisses(serve(new byte[] {'<', 'h', '1', '>'}, 0), "not recognized");
        assertMisses(serve(Files.readAllBytes(app), 0), "it has no DWARF");
        environment.put("DEBUGINFOD_MAXSIZE", "1000");
        assertMisses(serve(file, 0), "DEBUGINFOD_MAXSIZE");
    }

    @Test
    void aMissIsRememberedForAWhile() throws IOException {
        String url = serve(exchange -> exchange.sendResponseHeaders(404, -1));
        assertMisses(url, "does not have it");
        assertMisses(url, "a short while ago");
        assertThat(requests).hasSize(1);
        Files.writeString(folder.resolve("cache/cache_miss_s"), "0\n");
        SameAnswers.as(whole, app, asking(serve(whole.bytes(), 0)));
    }

    @Test
    void sendsTheUsersHeadersAndReportsProgress() throws IOException {
        environment.put(
                "DEBUGINFOD_HEADERS_FILE",
                Files.writeString(folder.resolve("headers"), "\uFEFFX-Team: tracing\r\n\r\n")
                        .toString());
        List<Long> progress = new ArrayList<>();
        asking(serve(whole.bytes(), whole.bytes().length))
                .downloadListener((url, bytes, total) -> progress.add(total - bytes))
                .build()
                .openBuildId("abcdef01");
        assertThat(requests.get(0).getRequestURI()).hasPath("/buildid/abcdef01/debuginfo");
        assertThat(requests.get(0).getRequestHeaders().getFirst("X-Team")).isEqualTo("tracing");
        assertThat(progress).endsWith(0L);
    }

    @Test
    void aPasswordIsSentAndNeverShown() throws IOException {
        Binary binary = asking(serve(whole.bytes(), 0).replace("//", "//Aladdin:open%20sesame@"))
                .build()
                .open(app);
        // The example of RFC 7617.
        assertThat(requests.get(0).getRequestHeaders().getFirst("Authorization"))
                .isEqualTo("Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==");
        assertThat(binary.account().toString()).doesNotContain("sesame");
    }
}
