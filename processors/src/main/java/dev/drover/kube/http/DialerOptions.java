package dev.drover.kube.http;

import io.netty.buffer.ByteBufAllocator;
import io.netty.handler.ssl.SslContext;
import io.vertx.core.net.JdkSSLEngineOptions;
import io.vertx.core.spi.tls.SslContextFactory;
import java.util.List;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSessionContext;

/**
 * Carries a client's {@link Dialer} and TLS engines through Vert.x's options. The SSL engine options are the only part
 * of those options that reaches {@link DialerTransport} as the object that was set.
 */
final class DialerOptions extends JdkSSLEngineOptions {
    private final Dialer dialer;
    private final boolean offersHttp2;

    DialerOptions(Dialer dialer, boolean offersHttp2) {
        this.dialer = dialer;
        this.offersHttp2 = offersHttp2;
        setPooledHeapBuffers(true);
    }

    Dialer dialer() {
        return dialer;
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
