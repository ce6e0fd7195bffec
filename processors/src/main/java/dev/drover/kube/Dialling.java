package dev.drover.kube;

import dev.drover.model.Marks;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.Http2Settings;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import io.vertx.core.net.ProxyOptions;
import io.vertx.core.net.ProxyType;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.X509KeyManager;

/**
 * How to reach one API server, in Vert.x's terms. Over TLS it offers HTTP/2, with which all of a server's watches and
 * requests share one connection.
 *
 * @param prefix the path that the server's address ends in, as behind a gateway
 * @param headers those that every request carries
 */
record Dialling(HttpClientOptions options, String prefix, MultiMap headers) {
    private static final int CONNECT_MILLIS = 10_000;
    /** Flow control would otherwise let only 64 KiB be on its way, which slows a listing from afar. */
    private static final int WINDOW = 1 << 20;

    static Dialling of(Config config) throws GeneralSecurityException, IOException {
        URI server = URI.create(config.getMasterUrl());
        boolean isEncrypted = KubeconfigSettings.isEncrypted(config);
        HttpClientOptions options = new HttpClientOptions()
                .setDefaultHost(server.getHost())
                .setDefaultPort(server.getPort() >= 0 ? server.getPort() : isEncrypted ? 443 : 80)
                .setConnectTimeout(CONNECT_MILLIS)
                // The queues limit requests. These only leave room for a watch on each kind.
                .setMaxPoolSize(4096)
                .setHttp2MaxPoolSize(64)
                .setPoolCleanerPeriod(30_000)
                .setMaxChunkSize(1 << 16);
        if (isEncrypted) {
            secure(config, options);
        }
        Optional.ofNullable(config.getHttpsProxy()).map(Dialling::proxy).ifPresent(options::setProxyOptions);
        return new Dialling(options, server.getRawPath().replaceAll("/+$", ""), headers(config));
    }

    private static void secure(Config config, HttpClientOptions options) throws GeneralSecurityException, IOException {
        options.setSsl(true)
                .setSslEngineOptions(new JdkSSLEngineOptions().setPooledHeapBuffers(true))
                .setUseAlpn(true)
                .setProtocolVersion(HttpVersion.HTTP_2)
                .setInitialSettings(new Http2Settings().setPushEnabled(false).setInitialWindowSize(WINDOW))
                .setHttp2ConnectionWindowSize(WINDOW)
                .setTrustAll(config.isTrustCerts())
                .setVerifyHost(!config.isDisableHostnameVerification());
        Ciphers.offered().forEach(options::addEnabledCipherSuite);
        if (config.getCaCertData() != null) {
            Buffer pem = Buffer.buffer(Base64.getDecoder().decode(config.getCaCertData()));
            options.setTrustOptions(new PemTrustOptions().addCertValue(pem));
        }
        if (config.getClientCertData() != null) {
            options.setKeyCertOptions(KeyCertOptions.wrap((X509KeyManager) SSLUtils.keyManagers(config)[0]));
        }
    }

    private static ProxyOptions proxy(String address) {
        URI url = URI.create(address);
        ProxyOptions proxy = new ProxyOptions()
                .setType(url.getScheme().equalsIgnoreCase("socks5") ? ProxyType.SOCKS5 : ProxyType.HTTP)
                .setHost(url.getHost())
                .setPort(url.getPort());
        if (url.getUserInfo() != null) {
            String[] login = url.getUserInfo().split(":", 2);
            proxy.setUsername(login[0]).setPassword(login.length > 1 ? login[1] : "");
        }
        return proxy;
    }

    private static MultiMap headers(Config config) {
        MultiMap headers = MultiMap.caseInsensitiveMultiMap().set("user-agent", Marks.MANAGER);
        if (config.getOauthToken() != null) {
            headers.set("authorization", "Bearer " + config.getOauthToken());
        } else if (config.getUsername() != null) {
            headers.set("authorization", HttpClientUtils.basicCredentials(config.getUsername(), config.getPassword()));
        }
        if (config.getImpersonateUsername() != null) {
            headers.set("impersonate-user", config.getImpersonateUsername());
            List.of(config.getImpersonateGroups()).forEach(group -> headers.add("impersonate-group", group));
        }
        return headers;
    }

    /** Leaves the headers out, since they hold credentials. */
    @Override
    public String toString() {
        return options.getDefaultHost() + ":" + options.getDefaultPort();
    }
}
