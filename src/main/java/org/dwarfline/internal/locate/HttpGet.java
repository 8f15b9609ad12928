package org.dwarfline.internal.locate;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.HttpsURLConnection;
import org.jspecify.annotations.Nullable;

/** One request, followed through its redirects. Another thread may close it while it waits. */
final class HttpGet implements AutoCloseable {
    private static final int MAX_REDIRECTS = 20;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);

    private final Map<String, String> environment;
    private final int timeoutMillis;
    private volatile @Nullable URLConnection current;
    private volatile boolean isClosed;

    HttpGet(Map<String, String> environment, int timeoutMillis) {
        this.environment = environment;
        this.timeoutMillis = timeoutMillis;
    }

    /** The connection that has the file, with its headers read. */
    URLConnection send(String url) throws IOException {
        try {
            URI uri = new URI(url);
            if (!String.valueOf(uri.getScheme()).matches("(?i)https?|file")) {
                throw new Download.Final("not an http, https or file URL");
            }
            URLConnection reply =
                    uri.getScheme().equalsIgnoreCase("file") ? uri.toURL().openConnection() : follow(uri);
            reply.getInputStream();
            return reply;
        } catch (FileNotFoundException _) {
            throw new Download.NotOnServer();
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException _) {
            throw new Download.Final("not a usable URL or header");
        }
    }

    private HttpURLConnection follow(URI first) throws IOException, URISyntaxException {
        URI uri = first;
        for (int redirects = 0; redirects <= MAX_REDIRECTS && !isClosed; redirects++) {
            HttpURLConnection connection = prepare(uri.toURL(), first.toURL());
            current = connection;
            int status = connection.getResponseCode();
            if (status == HttpURLConnection.HTTP_OK || status == HttpURLConnection.HTTP_NOT_FOUND) {
                return connection;
            }
            String location = connection.getHeaderField("Location");
            if (location == null || !REDIRECTS.contains(status)) {
                throw new IOException("the " + (status == HttpURLConnection.HTTP_PROXY_AUTH ? "proxy" : "server")
                        + " replied with status " + status);
            }
            connection.disconnect();
            uri = uri.resolve(new URI(location.replace(" ", "%20")));
            if (!uri.getScheme().matches("(?i)https?")) {
                throw new Download.Final("it redirects to a URL that is not http or https");
            }
        }
        throw new Download.Final("it redirects more than " + MAX_REDIRECTS + " times");
    }

    private HttpURLConnection prepare(URL url, URL first) throws IOException {
        HttpURLConnection connection = open(url);
        // Java would send the user's secrets on to any host, and follows neither 308 nor a change of scheme.
        connection.setInstanceFollowRedirects(false);
        connection.setConnectTimeout(timeoutMillis);
        connection.setReadTimeout(timeoutMillis);
        connection.setRequestProperty("User-Agent", "dwarfline");
        connection.setRequestProperty("Accept-Encoding", "gzip");
        boolean isOwnServer = isSameServer(first, url);
        String login = loginOf(isOwnServer && url.getUserInfo() == null ? first : url);
        if (login != null) {
            connection.setRequestProperty("Authorization", login);
        }
        if (isOwnServer) {
            addUsersHeaders(connection);
        }
        return connection;
    }

    private HttpURLConnection open(URL url) throws IOException {
        Proxies.Route route = new Proxies(environment).routeTo(url);
        if (route == null) {
            return (HttpURLConnection) url.openConnection();
        }
        String login = route.login();
        if (login != null && url.getProtocol().equals("https")) {
            HttpsURLConnection secure = (HttpsURLConnection) url.openConnection(Proxy.NO_PROXY);
            secure.setSSLSocketFactory(new ProxyTunnels(secure.getSSLSocketFactory(), route, url));
            return secure;
        }
        HttpURLConnection connection = (HttpURLConnection) url.openConnection(route.proxy());
        if (login != null) {
            connection.setRequestProperty("Proxy-Authorization", login);
        }
        return connection;
    }

    /** Another port may be another owner's, unless it is the usual step from http to https. */
    private static boolean isSameServer(URL first, URL next) {
        boolean isSameService = first.getProtocol().equals(next.getProtocol()) && portOf(first) == portOf(next);
        boolean isUpgrade =
                portOf(first) == 80 && portOf(next) == 443 && next.getProtocol().equals("https");
        return first.getHost().equalsIgnoreCase(next.getHost()) && (isSameService || isUpgrade);
    }

    static int portOf(URL url) {
        return url.getPort() < 0 ? url.getDefaultPort() : url.getPort();
    }

    /** The header value for the {@code user:password@} of a URL; null if it has none. */
    static @Nullable String loginOf(URL url) {
        String escaped = url.getUserInfo();
        if (escaped == null) {
            return null;
        }
        String login = URLDecoder.decode(escaped.replace("+", "%2B"), StandardCharsets.UTF_8);
        byte[] pair = (escaped.contains(":") ? login : login + ":").getBytes(StandardCharsets.UTF_8);
        return "Basic " + Base64.getEncoder().encodeToString(pair);
    }

    private void addUsersHeaders(URLConnection connection) throws IOException {
        String file = environment.getOrDefault("DEBUGINFOD_HEADERS_FILE", "");
        if (file.isEmpty()) {
            return;
        }
        if (!Files.isReadable(Path.of(file))) {
            throw new Download.Final("cannot read DEBUGINFOD_HEADERS_FILE, " + file);
        }
        for (String line : Files.readAllLines(Path.of(file))) {
            int colon = line.indexOf(':');
            if (colon > 0) {
                connection.addRequestProperty(
                        line.substring(0, colon).replace("\uFEFF", "").strip(),
                        line.substring(colon + 1).strip());
            }
        }
    }

    @Override
    public void close() {
        isClosed = true;
        if (current instanceof HttpURLConnection http) {
            http.disconnect();
        }
    }
}
