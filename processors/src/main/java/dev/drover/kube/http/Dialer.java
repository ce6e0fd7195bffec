package dev.drover.kube.http;

import dev.drover.kube.auth.ClientCertificate;
import dev.drover.kube.auth.ProxyServer;
import dev.drover.kube.auth.RestConfig;
import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSessionContext;

/** What one client needs to open a socket to its API server: its DNS resolver, its proxy and its TLS settings. */
record Dialer(HostResolver resolver, Optional<ProxyServer> proxy, boolean isEncrypted, Optional<TlsEngines> engines) {
    static Dialer of(RestConfig config, HostResolver resolver) throws GeneralSecurityException {
        Optional<ProxyServer> proxy = config.proxy();
        boolean isEncrypted = config.server().isEncrypted();
        boolean needsTls =
                isEncrypted || proxy.filter(each -> each.url().isEncrypted()).isPresent();
        return new Dialer(
                resolver, proxy, isEncrypted, needsTls ? Optional.of(new TlsEngines(config)) : Optional.empty());
    }

    /** The HTTP proxy of an {@code http://} server. It gets whole requests, since most refuse to tunnel plain HTTP. */
    Optional<ProxyServer> forwardingProxy() {
        return proxy.filter(each -> !isEncrypted && each.url().isHttp());
    }

    TlsEngines tls() {
        return engines.orElseThrow(() -> new IllegalStateException("neither the server nor its proxy speaks TLS"));
    }

    Optional<ClientCertificate> certificate() {
        return engines.flatMap(TlsEngines::certificate);
    }

    /**
     * Carries a dialer and its TLS engines through Vert.x's options. The SSL engine options are the only part of those
     * options that reaches {@link DialerTransport} as the object that was set.
     */
    static final class EngineOptions extends JdkSSLEngineOptions {
        final Dialer dialer;
        private final boolean offersHttp2;

        EngineOptions(Dialer dialer, boolean offersHttp2) {
            this.dialer = dialer;
            this.offersHttp2 = offersHttp2;
            setPooledHeapBuffers(true);
        }

        @Override
        public JdkSSLEngineOptions copy() {
            return this;
        }

        @Override
        public SslContextFactory sslContextFactory() {
            return RotatingContext::new;
        }

        /** Looks up the current TLS context for each connection, since Vert.x keeps one context for a client's life. */
        private final class RotatingContext extends SslContext {
            @Override
            public SSLEngine newEngine(ByteBufAllocator buffers, String host, int port) {
                return dialer.tls().forServer(buffers, host, port, offersHttp2);
            }

            @Override
            public SSLEngine newEngine(ByteBufAllocator buffers) {
                throw new UnsupportedOperationException("a client's engine needs the server's name");
            }

            @Override
            public boolean isClient() {
                return true;
            }

            @Override
            public List<String> cipherSuites() {
                return dialer.tls().context(offersHttp2).cipherSuites();
            }

            @Override
            @SuppressWarnings("deprecation")
            public io.netty.handler.ssl.ApplicationProtocolNegotiator applicationProtocolNegotiator() {
                return dialer.tls().context(offersHttp2).applicationProtocolNegotiator();
            }

            @Override
            public SSLSessionContext sessionContext() {
                return dialer.tls().context(offersHttp2).sessionContext();
            }
        }
    }
}
