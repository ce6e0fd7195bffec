package dev.drover.kube;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.impl.VertxBuilder;
import io.vertx.core.impl.VertxInternal;
import io.vertx.core.impl.transports.JDKTransport;
import io.vertx.core.net.NetServerOptions;
import io.vertx.core.net.impl.ConnectionBase;
import io.vertx.core.net.impl.pkcs1.PrivateKeyParser;
import io.vertx.core.spi.transport.Transport;
import java.security.spec.KeySpec;
import java.security.spec.PKCS8EncodedKeySpec;

/**
 * Wraps the calls into Vert.x's {@code impl} packages, which are no API and can change when Camel upgrades Vert.x. The
 * only other class that touches those packages is {@code DialerTransport}, which extends one of their classes.
 */
public final class VertxInternals {
    private VertxInternals() {}

    public static Vertx newVertx(VertxOptions options, Transport transport) {
        return new VertxBuilder(options).findTransport(transport).init().vertx();
    }

    /** A Vert.x whose servers pass each accepted channel to a handler, before an event loop or TLS has seen it. */
    public static Vertx newServerVertx(VertxOptions options, ChannelHandler acceptor) {
        return newVertx(options, new JDKTransport() {
            @Override
            public void configure(NetServerOptions server, boolean isDomainSocket, ServerBootstrap bootstrap) {
                super.configure(server, isDomainSocket, bootstrap);
                bootstrap.handler(acceptor);
            }
        });
    }

    /** The public API gives a calling thread one event loop, on which all of that thread's servers would land. */
    public static Context nextEventLoop(Vertx vertx) {
        return ((VertxInternal) vertx).createEventLoopContext();
    }

    /** The place of Vert.x's own handler in the connection's Netty pipeline. */
    public static ChannelHandlerContext handlerContext(HttpConnection connection) {
        return ((ConnectionBase) connection).channelHandlerContext();
    }

    /** Reads a private key whose PEM header names the type "RSA" (PKCS #1), "EC" (SEC 1) or none (PKCS #8). */
    public static KeySpec keySpec(String type, byte[] der) {
        return switch (type) {
            case "RSA" -> PrivateKeyParser.getRSAKeySpec(der);
            case "EC" -> PrivateKeyParser.getECKeySpec(der);
            default -> new PKCS8EncodedKeySpec(der);
        };
    }
}
