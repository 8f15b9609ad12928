package org.dwarfline.internal.locate;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MalformedURLException;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Picks a URL's proxy from the variables that curl reads, and so elfutils' client. */
final class Proxies {
    /** {@code login} is the value of a {@code Proxy-Authorization} header. */
    record Route(Proxy proxy, @Nullable String login) {}

    private static final int DEFAULT_PORT = 1080;

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Null if the variables say nothing of it, so that Java's own settings hold. */
    @Nullable
    Route routeTo(URL url) throws Download.Final {
        for (String pattern : StringUtils.split(variable("no_proxy"), ", \t")) {
            if (matches(plain(pattern), plain(url.getHost()))) {
                return new Route(Proxy.NO_PROXY, null);
            }
        }
        String name = url.getProtocol() + "_proxy";
        name = variable(name).isEmpty() ? "all_proxy" : name;
        return variable(name).isEmpty() ? null : parse(name, variable(name));
    }

    /** HTTP_PROXY is not read, because a CGI program gets it from a request's header. */
    private String variable(String name) {
        String value = environment.getOrDefault(name, "").strip();
        return !value.isEmpty() || name.equals("http_proxy")
                ? value
                : environment.getOrDefault(name.toUpperCase(Locale.ROOT), "").strip();
    }

    /** The messages leave out the value, which may hold a password. */
    private static Route parse(String name, String value) throws Download.Final {
        int schemeEnd = value.indexOf("://");
        String scheme = schemeEnd < 0 ? "http" : value.substring(0, schemeEnd).toLowerCase(Locale.ROOT);
        if (!scheme.matches("http|socks5h?")) {
            throw new Download.Final(name + " is not an http or socks5 proxy");
        }
        try {
            // Only a URL takes a host name that has an underscore.
            URL url = new URI("http://" + value.substring(schemeEnd < 0 ? 0 : schemeEnd + 3)).toURL();
            InetSocketAddress address =
                    new InetSocketAddress(url.getHost(), url.getPort() < 0 ? DEFAULT_PORT : url.getPort());
            if (url.getHost().isEmpty() || address.isUnresolved()) {
                throw new Download.Final("the host of " + name + " is unknown");
            }
            return scheme.equals("http")
                    ? new Route(new Proxy(Proxy.Type.HTTP, address), HttpGet.loginOf(url))
                    : new Route(new Proxy(Proxy.Type.SOCKS, address), null);
        } catch (URISyntaxException | MalformedURLException | IllegalArgumentException _) {
            throw new Download.Final(name + " is not a usable URL");
        }
    }

    private static String plain(String host) {
        return StringUtils.strip(host, ".[]").toLowerCase(Locale.ROOT);
    }

    /** A name stands for its subdomains too, and an address may have a prefix length. No name is looked up. */
    private static boolean matches(String pattern, String host) {
        if (pattern.equals("*")) {
            return true;
        }
        byte[] address = literal(host);
        if (address.length == 0) {
            return host.equals(pattern) || host.endsWith("." + pattern);
        }
        byte[] network = literal(StringUtils.substringBefore(pattern, '/'));
        int bits = Byte.SIZE * address.length;
        int prefix = pattern.contains("/") ? NumberUtils.toInt(StringUtils.substringAfter(pattern, '/'), -1) : bits;
        return network.length == address.length
                && prefix >= 0
                && new BigInteger(1, address).xor(new BigInteger(1, network)).bitLength() <= bits - prefix;
    }

    /** Empty for a name. */
    private static byte[] literal(String host) {
        try {
            return InetAddress.ofLiteral(host).getAddress();
        } catch (IllegalArgumentException _) {
            return new byte[0];
        }
    }
}
