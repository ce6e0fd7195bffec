package dev.drover.gateway.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.DroverException;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.http.CipherSuiteOrder;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSessionContext;
import javax.net.ssl.X509TrustManager;

/**
 * Makes each connection's TLS engine from the gateway's present certificate, since Vert.x keeps one context for a
 * server's life. Open connections keep the engine that they have. Event loops call it.
 */
final class GatewaySslContext extends SslContext {
    /** Sessions resume by tickets, which the clients hold. */
    private static final int CACHED_SESSIONS = 64;

    private record Built(ClientCertificate keyPair, SslContext context) {}

    private final Supplier<ClientCertificate> keyPair;

    @GuardedBy("this")
    private Built built;

    GatewaySslContext(Supplier<ClientCertificate> keyPair) {
        this.keyPair = keyPair;
        this.built = build(keyPair.get());
    }

    /**
     * Asks for a client certificate, names no authority, and takes any certificate or none. The handshake then only
     * proves that the client has the key, and whoever uses the certificate must verify it.
     */
    private static Built build(ClientCertificate keys) {
        try {
            return new Built(
                    keys,
                    SslContextBuilder.forServer(keys.getPrivateKey(""), keys.getCertificateChain(""))
                            .sslProvider(SslProvider.JDK)
                            .ciphers(CipherSuiteOrder.offered())
                            .sessionCacheSize(CACHED_SESSIONS)
                            .clientAuth(ClientAuth.OPTIONAL)
                            .trustManager(new DeferringTrustManager())
                            .build());
        } catch (SSLException | GeneralSecurityException e) {
            throw new DroverException("the gateway's certificate cannot be used: " + ClientExceptions.describe(e), e);
        }
    }

    private synchronized SslContext current() {
        ClientCertificate now = keyPair.get();
        if (!now.equals(built.keyPair())) {
            built = build(now);
        }
        return built.context();
    }

    /** The options that make a Vert.x server use this context. */
    JdkSSLEngineOptions engineOptions() {
        JdkSSLEngineOptions options = new JdkSSLEngineOptions() {
            @Override
            public JdkSSLEngineOptions copy() {
                return this;
            }

            @Override
            public SslContextFactory sslContextFactory() {
                return () -> GatewaySslContext.this;
            }
        };
        return options.setPooledHeapBuffers(true);
    }

    @Override
    public SSLEngine newEngine(ByteBufAllocator buffers, String host, int port) {
        return newEngine(buffers);
    }

    @Override
    public SSLEngine newEngine(ByteBufAllocator buffers) {
        return current().newEngine(buffers);
    }

    @Override
    public boolean isClient() {
        return false;
    }

    @Override
    public List<String> cipherSuites() {
        return current().cipherSuites();
    }

    @Override
    @SuppressWarnings("deprecation")
    public io.netty.handler.ssl.ApplicationProtocolNegotiator applicationProtocolNegotiator() {
        return current().applicationProtocolNegotiator();
    }

    @Override
    public SSLSessionContext sessionContext() {
        return current().sessionContext();
    }

    /** Leaves a client's certificate to be verified after the handshake, against the hub's authority. */
    private static final class DeferringTrustManager implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {
            // An agent may hold a certificate that is meant for a proxy, and must not be refused for it.
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
            throw new CertificateException("the gateway dials no server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
