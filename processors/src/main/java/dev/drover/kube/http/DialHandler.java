package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.auth.ProxyServer;
import dev.drover.kube.http.DialerTransport.Destination;
import dev.drover.kube.http.HostResolver.Address;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyConnectException;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.NetUtil;
import io.netty.util.concurrent.Future;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The Netty handler that connects one channel: it resolves the host, and goes through the proxy if there is one. It
 * runs on the channel's event loop. Vert.x's handlers see no event until the channel is connected, since they would
 * take the proxy's TLS handshake for the server's.
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class DialHandler extends ChannelDuplexHandler {
    /** The time to connect is shared among a host's addresses, but each gets at least this. */
    private static final int SHORTEST_ATTEMPT_MILLIS = 2000;

    private Optional<ProxyServer> proxy = Optional.empty();
    private @Nullable ChannelPromise connected;

    @Override
    public void connect(ChannelHandlerContext context, SocketAddress remote, SocketAddress local, ChannelPromise done) {
        Dialer dialer = context.channel().attr(DialerTransport.DIALER).get();
        if (dialer == null || !(remote instanceof Destination server)) {
            done.setFailure(
                    new IllegalStateException("this Vert.x dials only for the clients that KubeClientFactory makes"));
            return;
        }
        connected = done;
        proxy = dialer.proxy();
        Function<Throwable, Void> onFailure = failure -> {
            fail(context, failure);
            return null;
        };
        dialer.resolver()
                .resolve(proxy.map(each -> each.url().host()).orElse(server.host))
                .thenAcceptAsync(target -> dial(context, dialer, target, server), context.executor())
                .exceptionallyAsync(onFailure, context.executor());
    }

    private void dial(ChannelHandlerContext context, Dialer dialer, Address target, Destination server) {
        int port = proxy.map(each -> each.url().port()).orElse(server.port);
        InetSocketAddress next = new InetSocketAddress(target.address(), port);
        int share = context.channel().config().getConnectTimeoutMillis() / target.total();
        context.channel().config().setConnectTimeoutMillis(Math.max(SHORTEST_ATTEMPT_MILLIS, share));
        Future<?> lastStep = null;
        if (proxy.isPresent() && proxy.get().url().isEncrypted()) {
            SslHandler tls = new SslHandler(
                    dialer.tls().forProxy(context.alloc(), proxy.get().url()));
            lastStep = addStep(context, tls, tls.handshakeFuture());
        }
        if (proxy.isPresent() && dialer.forwardingProxy().isEmpty()) {
            ProxyHandler tunnel = tunnelHandler(proxy.get(), next);
            lastStep = addStep(context, tunnel, tunnel.connectFuture());
            // The proxy resolves the server's name, which may mean nothing on this side of it.
            InetAddress literal = NetUtil.createInetAddressFromIpAddressString(server.host);
            next = literal == null
                    ? InetSocketAddress.createUnresolved(server.host, server.port)
                    : new InetSocketAddress(literal, server.port);
        }
        Future<?> socket = context.connect(next).addListener(result -> {
            if (!result.isSuccess()) {
                dialer.resolver().markFailed(target.address());
                fail(context, result.cause());
            }
        });
        (lastStep == null ? socket : lastStep).addListener(result -> {
            if (result.isSuccess()) {
                // Deferred, so that the last step's events pass through this handler first.
                context.executor().execute(() -> handOver(context));
            }
        });
    }

    private static ProxyHandler tunnelHandler(ProxyServer proxy, InetSocketAddress address) {
        if (!proxy.url().isHttp()) {
            return new Socks5ProxyHandler(
                    address, ConnectionOptions.utf8(proxy.user()), ConnectionOptions.utf8(proxy.password()));
        }
        return proxy.user().isEmpty()
                ? new HttpProxyHandler(address)
                : new HttpProxyHandler(address, proxy.user(), proxy.password());
    }

    private Future<?> addStep(ChannelHandlerContext context, ChannelHandler handler, Future<?> outcome) {
        context.pipeline().addBefore(context.name(), null, handler);
        return outcome.addListener(result -> {
            if (!result.isSuccess()) {
                fail(context, result.cause());
            }
        });
    }

    private void handOver(ChannelHandlerContext context) {
        ChannelPromise waiting = connected;
        if (waiting == null) {
            return;
        }
        if (!context.channel().isActive()) {
            fail(context, new DroverException("the connection was closed at once"));
            return;
        }
        connected = null;
        context.pipeline().remove(this);
        context.fireChannelActive();
        waiting.trySuccess();
    }

    /** Tells Vert.x only after the close, since it would end its TLS session on an open channel and so fail twice. */
    private void fail(ChannelHandlerContext context, Throwable cause) {
        ChannelPromise waiting = connected;
        connected = null;
        if (waiting != null) {
            Throwable named =
                    proxy.isEmpty() ? cause : new DroverException(proxy.get() + " failed: " + reason(cause), cause);
            context.close().addListener(closed -> waiting.tryFailure(named));
        }
    }

    /** Strips the protocol and the two addresses with which Netty starts its message. */
    private static String reason(Throwable cause) {
        String message = ClientExceptions.describe(cause);
        return cause instanceof ProxyConnectException ? message.replaceFirst(".* => \\S+, ", "") : message;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        // handOver fires this event later.
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        // The steps' futures report the same events.
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        fail(context, new DroverException("the connection was closed at once"));
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        fail(context, cause);
    }
}
