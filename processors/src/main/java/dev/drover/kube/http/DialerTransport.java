package dev.drover.kube.http;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.socket.nio.NioChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.AttributeKey;
import io.vertx.core.impl.transports.JDKTransport;
import io.vertx.core.net.ClientOptionsBase;
import java.net.SocketAddress;
import jdk.net.ExtendedSocketOptions;

/**
 * The Vert.x transport that opens client sockets through a {@link Dialer}. Vert.x alone speaks no TLS to a proxy, tries
 * only a host's first address, and either asks DNS servers directly or blocks an event loop on a lookup.
 */
final class DialerTransport extends JDKTransport {
    static final AttributeKey<Dialer> DIALER = AttributeKey.valueOf(Dialer.class, "dialer");

    /** A host and a port. Netty passes an address of an unknown type on without resolving it. */
    static final class Destination extends SocketAddress {
        private static final long serialVersionUID = 1L;

        final String host;
        final int port;

        Destination(String host, int port) {
            this.host = host.replaceAll("[\\[\\]]", "");
            this.port = port;
        }
    }

    @Override
    public SocketAddress convert(io.vertx.core.net.SocketAddress address) {
        return address.isInetSocket() ? new Destination(address.host(), address.port()) : super.convert(address);
    }

    @Override
    public void configure(ClientOptionsBase options, boolean isDomainSocket, Bootstrap bootstrap) {
        super.configure(options, isDomainSocket, bootstrap);
        if (options.getSslEngineOptions() instanceof Dialer.EngineOptions own) {
            bootstrap.attr(DIALER, own.dialer);
        }
    }

    /** HTTP/1.1 has no pings, so TCP keepalive ends a dead connection: after 30 s of silence and 15 s of probing. */
    @Override
    public ChannelFactory<? extends Channel> channelFactory(boolean isDomainSocket) {
        return () -> {
            Channel channel = new NioSocketChannel();
            channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPIDLE), 30);
            channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPINTERVAL), 5);
            channel.config().setOption(NioChannelOption.of(ExtendedSocketOptions.TCP_KEEPCOUNT), 3);
            channel.pipeline().addLast(new DialHandler());
            return channel;
        };
    }
}
