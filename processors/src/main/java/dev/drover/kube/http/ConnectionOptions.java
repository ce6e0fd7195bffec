package dev.drover.kube.http;

import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.auth.ServerUrl;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.vertx.core.MultiMap;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;

/**
 * The Vert.x client options and request headers for one API server. Over TLS they offer HTTP/2, with which all of a
 * server's watches and requests share one connection.
 *
 * @param server its path is a prefix of each request's path, as behind a gateway
 * @param headers the headers that every request carries
 */
record ConnectionOptions(HttpClientOptions options, ServerUrl server, MultiMap headers) {
    private static final int CONNECT_MILLIS = 10_000;
    /** By default, flow control allows only 64 KiB in flight, which slows a list from a distant server. */
    private static final int WINDOW = 1 << 20;
    /** What Drover holds of a response whose reader has stalled. */
    private static final int PACED_WINDOW = 1 << 16;

    /** Warnings, and the cookies of a load balancer, can exceed Vert.x's 8 KiB. */
    private static final int MAX_HEADERS = 1 << 20;

    static ConnectionOptions of(RestConfig config) {
        ServerUrl server = config.server();
        HttpClientOptions options = http1Options(config);
        if (server.isEncrypted()) {
            options.setUseAlpn(true)
                    .setProtocolVersion(HttpVersion.HTTP_2)
                    .setInitialSettings(new Http2Settings()
                            .setPushEnabled(false)
                            .setInitialWindowSize(WINDOW)
                            .setMaxHeaderListSize(MAX_HEADERS))
                    .setHttp2ConnectionWindowSize(WINDOW);
        }
        return new ConnectionOptions(options, server, headers(config));
    }

    /** A stream that is paused keeps its window, so the connection's window has room for those of all its streams. */
    ConnectionOptions forPacedReads() {
        HttpClientOptions paced = new HttpClientOptions(options).setHttp2ConnectionWindowSize(Integer.MAX_VALUE / 2);
        paced.getInitialSettings().setInitialWindowSize(PACED_WINDOW);
        return new ConnectionOptions(paced, server, headers);
    }

    static HttpClientOptions http1Options(RestConfig config) {
        ServerUrl server = config.server();
        return new HttpClientOptions()
                .setDefaultHost(server.bracketedHost())
                .setDefaultPort(server.port())
                .setSsl(server.isEncrypted())
                .setVerifyHost(!config.isTrustCerts())
                .setDecompressionSupported(!config.disableCompression)
                .setConnectTimeout(CONNECT_MILLIS)
                .setTcpKeepAlive(true)
                // The work queues limit requests. These sizes only leave room for a watch on each kind.
                .setMaxPoolSize(4096)
                .setHttp2MaxPoolSize(64)
                .setPoolCleanerPeriod(30_000)
                .setMaxHeaderSize(MAX_HEADERS)
                .setMaxChunkSize(1 << 16);
    }

    /** The Accept-Encoding header for a URI. A proxy that compressed a watch or a log would hold its lines back. */
    Optional<String> acceptedEncoding(String uri) {
        return options.isDecompressionSupported()
                ? Optional.of(uri.contains("watch=true") || uri.contains("follow=true") ? "identity" : "gzip")
                : Optional.empty();
    }

    private static MultiMap headers(RestConfig config) {
        MultiMap headers = MultiMap.caseInsensitiveMultiMap().set("user-agent", Ownership.MANAGER);
        if (config.getOauthToken() != null) {
            headers.set("authorization", "Bearer " + config.getOauthToken());
        } else if (config.getUsername() != null) {
            headers.set("authorization", HttpClientUtils.basicCredentials(config.getUsername(), config.getPassword()));
        }
        if (config.getImpersonateUsername() != null) {
            headers.set("impersonate-user", utf8(config.getImpersonateUsername()));
            config.impersonateUid.ifPresent(uid -> headers.set("impersonate-uid", utf8(uid)));
            List.of(config.getImpersonateGroups()).forEach(group -> headers.add("impersonate-group", utf8(group)));
            // The server decodes the key of an extra, which often has a slash that a header name may not have.
            config.getImpersonateExtras()
                    .forEach((key, values) -> values.forEach(
                            value -> headers.add("impersonate-extra-" + ApiPaths.escape(key), utf8(value))));
        }
        return headers;
    }

    /** Netty writes one byte for each character of a header or a SOCKS login, and the peer reads UTF-8. */
    static String utf8(String value) {
        return new String(value.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** Leaves the headers out, since they hold credentials. */
    @Override
    public String toString() {
        return options.getDefaultHost() + ":" + options.getDefaultPort();
    }
}
