package org.dwarfline.internal.locate;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import javax.net.ssl.SSLSocketFactory;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * TLS through an HTTP proxy whose URL holds a password. Java's own tunnel sends one only after a setting is changed for
 * the whole JVM, which a library must not do. The TLS itself, and its checks, stay with the JVM's factory.
 */
final class ProxyTunnels extends SSLSocketFactory {
    private static final int MAX_REPLY_SIZE = 1 << 16;

    private final SSLSocketFactory tls;
    private final SocketAddress proxy;
    private final String request;

    ProxyTunnels(SSLSocketFactory tls, Proxies.Route route, URL url) {
        this.tls = tls;
        proxy = route.proxy().address();
        String server = url.getHost() + ":" + HttpGet.portOf(url);
        request = "CONNECT %s HTTP/1.1\r\nHost: %s\r\nProxy-Authorization: %s\r\n\r\n"
                .formatted(server, server, route.login());
    }

    /** A plain socket, which the connection connects and then gives back to be wrapped in TLS. */
    @Override
    public Socket createSocket() {
        return new Socket() {
            @Override
            public void connect(SocketAddress server, int timeout) throws IOException {
                try {
                    super.connect(proxy, timeout);
                    setSoTimeout(timeout);
                    getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
                    requireAccepted(getInputStream());
                } catch (IOException e) {
                    close();
                    throw e;
                }
            }
        };
    }

    /** Reads a byte at a time, since what follows the reply belongs to TLS. */
    private static void requireAccepted(InputStream in) throws IOException {
        StringBuilder reply = new StringBuilder();
        while (reply.indexOf("\r\n\r\n", reply.length() - 4) < 0) {
            int next = in.read();
            if (next < 0 || reply.length() == MAX_REPLY_SIZE) {
                throw new IOException("the proxy's reply is not HTTP");
            }
            reply.append((char) next);
        }
        int status = NumberUtils.toInt(
                StringUtils.substringBefore(StringUtils.substringBetween(reply + " \r", " ", "\r"), ' '));
        if (status / 100 != 2) {
            throw new Download.Final("the proxy replied with status " + status);
        }
    }

    @Override
    public Socket createSocket(Socket tunnel, String host, int port, boolean autoClose) throws IOException {
        return tls.createSocket(tunnel, host, port, autoClose);
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return tls.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return tls.getSupportedCipherSuites();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        throw direct();
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort) throws IOException {
        throw direct();
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        throw direct();
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) throws IOException {
        throw direct();
    }

    /** The connection asks for these only after the tunnel has failed, and they would pass the proxy by. */
    private static IOException direct() {
        return new IOException("the tunnel through the proxy failed");
    }
}
