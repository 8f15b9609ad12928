package org.dwarfline;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.dwarfline.internal.locate.Debuginfod;
import org.dwarfline.model.Resolution;
import org.dwarfline.testing.Chains;
import org.dwarfline.testing.Fixture;
import org.dwarfline.testing.Tools;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Policies, redirects, proxies and encodings. Every server and proxy here is started by the test, on loopback. */
@Timeout(120)
class DebuginfodNetworkTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    /** The example of RFC 7617. */
    private static final String USER = "//Aladdin:open%20sesame@";

    private static final String LOGIN = "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==";
    private static final SSLSocketFactory USUAL_TLS = HttpsURLConnection.getDefaultSSLSocketFactory();
    private static SSLContext tls;

    private final Fixture whole = Fixture.mixed("g++ -g -O2 -Wl,--build-id=0xabcdef01");
    private final Map<String, String> environment = new HashMap<>();
    private final List<AutoCloseable> servers = new ArrayList<>();
    private final List<HttpExchange> requests = new CopyOnWriteArrayList<>();
    private final List<String> tunnels = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    @BeforeAll
    static void trustOwnCertificate(@TempDir Path keys) throws Exception {
        Path file = keys.resolve("keys.p12");
        Tools.run(
                Path.of(System.getProperty("java.home"), "bin/keytool")
                        + " -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass testing -keystore",
                file);
        KeyStore store = KeyStore.getInstance(file.toFile(), "testing".toCharArray());
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(store, "testing".toCharArray());
        TrustManagerFactory trusted = TrustManagerFactory.getInstance("PKIX");
        trusted.init(store);
        tls = SSLContext.getInstance("TLS");
        tls.init(own.getKeyManagers(), trusted.getTrustManagers(), null);
        HttpsURLConnection.setDefaultSSLSocketFactory(tls.getSocketFactory());
    }

    @AfterAll
    static void trustAsUsual() {
        HttpsURLConnection.setDefaultSSLSocketFactory(USUAL_TLS);
    }

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable server : servers) {
            server.close();
        }
    }

    private String serve(String scheme, HttpHandler handler) throws IOException {
        HttpServer server = scheme.equals("https") ? HttpsServer.create() : HttpServer.create();
        if (server instanceof HttpsServer secure) {
            secure.setHttpsConfigurator(new HttpsConfigurator(tls));
        }
        server.bind(new InetSocketAddress(LOOPBACK, 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange);
            try (exchange) {
                handler.handle(exchange);
            }
        });
        server.start();
        servers.add(() -> server.stop(0));
        return scheme + "://127.0.0.1:" + server.getAddress().getPort();
    }

    private void sendFile(HttpExchange exchange) throws IOException {
        exchange.sendResponseHeaders(200, 0);
        exchange.getResponseBody().write(whole.bytes());
    }

    private static HttpHandler redirect(int status, String location) {
        return exchange -> {
            exchange.getResponseHeaders().add("Location", location);
            exchange.sendResponseHeaders(status, -1);
        };
    }

    /** A proxy that notes each CONNECT request, and joins it to one of this test's servers. */
    private String tunnelTo(String server) throws IOException {
        ServerSocket proxy = new ServerSocket(0, 0, LOOPBACK);
        servers.add(proxy);
        Thread.ofVirtual().start(() -> {
            try (Socket client = proxy.accept();
                    Socket target = new Socket(LOOPBACK, URI.create(server).getPort())) {
                StringBuilder request = new StringBuilder();
                while (request.indexOf("\r\n\r\n") < 0) {
                    request.append((char) client.getInputStream().read());
                }
                tunnels.add(request.toString());
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(StandardCharsets.UTF_8));
                Thread.ofVirtual()
                        .start(new FutureTask<>(() -> target.getInputStream().transferTo(client.getOutputStream())));
                client.getInputStream().transferTo(target.getOutputStream());
            } catch (IOException _) {
                // The test has ended.
            }
        });
        return "http://127.0.0.1:" + proxy.getLocalPort();
    }

    private Path cache() {
        return folder.resolve("cache");
    }

    /** The chain of main, and the miss if there is one. */
    private String ask(String urls) throws IOException {
        Path app = folder.resolve("app");
        Tools.run("objcopy --strip-all", whole.path(), app);
        environment.put("DEBUGINFOD_CACHE_PATH", cache().toString());
        environment.put("DEBUGINFOD_URLS", urls);
        try (Symbolizer symbolizer =
                Symbolizer.builder().environment(environment).build()) {
            Binary binary = symbolizer.open(app);
            Resolution answer = binary.resolve(whole.symbol("main").start());
            assertThat(binary.account().toString()).doesNotContain("sesame");
            return answer.miss() == null ? Chains.of(answer) : answer.miss().detail();
        }
    }

    private void assertFetches(String urls) throws IOException {
        assertThat(ask(urls)).contains("main shapes.cc:");
        assertThat(cache().resolve("abcdef01/debuginfo")).hasSameBinaryContentAs(whole.path());
    }

    private void assertFailsAndLeavesNothing(String urls, String cause) throws IOException {
        assertThat(ask(urls)).contains(cause);
        assertThat(Files.createDirectories(cache())).isEmptyDirectory();
    }

    private List<String> headers(String name) {
        return requests.stream()
                .map(request -> String.valueOf(request.getRequestHeaders().getFirst(name)))
                .toList();
    }

    @Test
    void aServerUnderImaEnforcingIsNotAsked() throws IOException {
        String server = serve("http", this::sendFile);
        assertFailsAndLeavesNothing("ima:enforcing " + server + " ima:ignore", "ima:enforcing");
        assertFailsAndLeavesNothing("ima:enforcing ima:unknown " + server, "ima:enforcing");
        assertFailsAndLeavesNothing("ima:ignore", "no debug information");
        assertThat(requests).isEmpty();
        // A miss that was noted would keep gdb from asking the server whose signatures it can check.
        assertFailsAndLeavesNothing(
                serve("http", exchange -> exchange.sendResponseHeaders(404, -1)) + " ima:enforcing " + server,
                "ima:enforcing");
        assertFetches("ima:enforcing " + server + " ima:ignore " + serve("http", this::sendFile));
        assertThat(requests).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(ints = {301, 302, 303, 307, 308})
    void followsARedirectToHttps(int status) throws IOException {
        assertFetches(serve("http", redirect(status, serve("https", this::sendFile) + "/file")));
    }

    @Test
    void secretsGoOnlyToTheirOwnServer() throws IOException {
        environment.put(
                "DEBUGINFOD_HEADERS_FILE",
                Files.writeString(folder.resolve("headers"), "X-Token: 7\n").toString());
        String other = serve("http", this::sendFile);
        String own = serve(
                "http",
                exchange ->
                        redirect(302, requests.size() == 1 ? "../moved" : other).handle(exchange));
        assertFetches(own.replace("//", USER));
        assertThat(headers("Authorization")).containsExactly(LOGIN, LOGIN, "null");
        assertThat(headers("X-Token")).containsExactly("7", "7", "null");
    }

    @Test
    void aBadRedirectOrAServersErrorLeavesNothing() throws IOException {
        assertFailsAndLeavesNothing(serve("http", redirect(302, "/again")), "redirects more than 20 times");
        assertFailsAndLeavesNothing(
                serve("http", redirect(302, whole.path().toUri().toString())), "not http or https");
        assertFailsAndLeavesNothing(serve("http", exchange -> exchange.sendResponseHeaders(503, -1)), "status 503");
    }

    private String serveGzip(int bytesLeftOut) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(packed)) {
            out.write(whole.bytes());
        }
        return serve("http", exchange -> {
            exchange.getResponseHeaders().add("Content-Encoding", "gzip");
            exchange.sendResponseHeaders(200, packed.size() - bytesLeftOut);
            exchange.getResponseBody().write(packed.toByteArray(), 0, packed.size() - bytesLeftOut);
        });
    }

    @Test
    void asksForGzipAndReadsIt() throws IOException {
        assertFailsAndLeavesNothing(serveGzip(3), "the reply ended");
        environment.put("DEBUGINFOD_MAXSIZE", String.valueOf(whole.bytes().length - 1));
        assertFailsAndLeavesNothing(serveGzip(0), "DEBUGINFOD_MAXSIZE");
        environment.remove("DEBUGINFOD_MAXSIZE");
        assertFetches(serveGzip(0));
        assertThat(headers("Accept-Encoding")).containsOnly("gzip");
    }

    @ParameterizedTest
    @ValueSource(strings = {"http_proxy", "ALL_PROXY"})
    void httpGoesThroughItsProxy(String variable) throws IOException {
        String server = serve("http", exchange -> exchange.sendResponseHeaders(500, -1));
        environment.put(variable, serve("http", this::sendFile).replace("//", USER));
        environment.put("no_proxy", "0.0.1, 127.0.0.2/32");
        assertFetches(server);
        assertThat(requests.getFirst().getRequestURI()).hasToString(server + "/buildid/abcdef01/debuginfo");
        assertThat(headers("Proxy-Authorization")).containsExactly(LOGIN);
    }

    @ParameterizedTest
    @CsvSource({"https_proxy, //", "HTTPS_PROXY, " + USER})
    void httpsGoesThroughATunnel(String variable, String user) throws IOException {
        String server = serve("https", this::sendFile);
        environment.put(variable, tunnelTo(server).replace("//", user));
        assertFetches(server);
        assertThat(tunnels).singleElement().asString().startsWith("CONNECT " + server.replace("https://", ""));
        assertThat(tunnels.getFirst().contains("Proxy-Authorization: " + LOGIN)).isEqualTo(user.equals(USER));
        assertThat(headers("Proxy-Authorization")).containsExactly("null");
    }

    @Test
    void aTunnelStillChecksTheCertificatesName() throws IOException {
        String server = serve("https", this::sendFile);
        environment.put("https_proxy", tunnelTo(server).replace("//", USER));
        environment.put("DEBUGINFOD_RETRY_LIMIT", "0");
        assertFailsAndLeavesNothing(server.replace("127.0.0.1", "localhost"), "localhost");
        assertThat(tunnels).hasSize(1);
        assertThat(requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"no_proxy, *, 127.0.0.1", "NO_PROXY, 'other, .LocalHost', localhost", "no_proxy, 127.0.0.0/8, 127.0.0.1"
    })
    void noProxyGoesPastIt(String variable, String patterns, String host) throws IOException {
        environment.put("http_proxy", serve("http", exchange -> exchange.sendResponseHeaders(502, -1)));
        environment.put(variable, patterns);
        assertFetches(serve("http", this::sendFile).replace("127.0.0.1", host));
    }

    @Test
    void aProxyThatCannotBeUsedIsNotPassedBy() throws IOException {
        environment.put("http_proxy", serve("https", this::sendFile).replace("//", USER));
        assertFailsAndLeavesNothing(serve("http", this::sendFile), "http_proxy is not an http or socks5 proxy");
        assertThat(requests).isEmpty();
    }

    @Test
    void anExecutableIsFetchedOnlyWithItsCode() throws IOException {
        Tools.run("objcopy --only-keep-debug", whole.path(), folder.resolve("debug"));
        String wrong = serve("http", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            Files.copy(folder.resolve("debug"), exchange.getResponseBody());
        });
        environment.put("DEBUGINFOD_CACHE_PATH", cache().toString());
        Path found = new Debuginfod(List.of(wrong, serve("http", this::sendFile)), environment, (_, _, _) -> {})
                .executable("abcdef01");
        assertThat(found).isEqualTo(cache().resolve("abcdef01/executable")).hasSameBinaryContentAs(whole.path());
        assertThat(requests.getLast().getRequestURI()).hasPath("/buildid/abcdef01/executable");
    }
}
