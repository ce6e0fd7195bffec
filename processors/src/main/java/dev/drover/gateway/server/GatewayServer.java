package dev.drover.gateway.server;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.core.Ticker;
import dev.drover.delivery.EdgeReaders;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.gateway.access.GatewayRequests;
import dev.drover.gateway.access.HubAccess;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.UnexpectedFailureLog;
import dev.drover.kube.VertxInternals;
import dev.drover.settings.GatewaySettings;
import dev.drover.state.HubQueries;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The gateway's TLS port. It listens for the life of the process, and answers 503 outside a term as leader. It has
 * event loops of its own, so that no handshake delays the hub's watches or the Lease. The main thread begins and ends
 * the terms.
 */
@SuppressWarnings("FutureReturnValueIgnored")
public final class GatewayServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(GatewayServer.class);
    private static final int EVENT_LOOPS =
            Math.min(8, Math.max(2, Runtime.getRuntime().availableProcessors()));
    private static final int ACCEPT_BACKLOG = 4096;
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(1);
    private static final Duration LOG_INTERVAL = Duration.ofMinutes(1);

    private final GatewaySettings settings;
    private final ListenerLimits limits;
    private final GatewayFiles files;
    private final ConnectionLimiter limiter;
    private final Vertx vertx;
    private final LongAdder failedHandshakes = new LongAdder();
    private volatile Optional<GatewayTerm> term = Optional.empty();

    /** Reads the certificate files, and throws if one cannot be used. */
    public GatewayServer(GatewaySettings settings, ListenerLimits limits, Ticker ticker) {
        this.settings = settings;
        this.limits = limits;
        this.files = new GatewayFiles(settings, ticker);
        this.limiter = new ConnectionLimiter(limits);
        VertxOptions options = new VertxOptions()
                .setEventLoopPoolSize(EVENT_LOOPS)
                .setUseDaemonThread(true)
                .setFileSystemOptions(
                        new FileSystemOptions().setFileCachingEnabled(false).setClassPathResolvingEnabled(false));
        BooleanSupplier isLeaderBusy = () -> term.filter(GatewayTerm::isBusy).isPresent();
        this.vertx = VertxInternals.newServerVertx(options, new ConnectionAcceptor(limits, limiter, isLeaderBusy))
                .exceptionHandler(failure -> UnexpectedFailureLog.report(failure, "the gateway"));
    }

    /** Returns the port, which the system chooses if the settings give 0. */
    public int listen() {
        HttpServerOptions options = serverOptions();
        int port = 0;
        try {
            for (int loop = 0; loop < EVENT_LOOPS; loop++) {
                port = listenOnNextLoop(options).join();
            }
        } catch (CompletionException e) {
            String cause = ClientExceptions.unwrap(e).getMessage();
            throw new DroverException(
                    MessageText.oneLine("the gateway cannot listen on " + settings.host() + ":" + settings.port() + " ("
                            + cause + "); choose another port with --gateway-port, or another address with "
                            + GatewaySettings.HOST),
                    e);
        }
        vertx.setPeriodic(REFRESH_INTERVAL.toMillis(), timer -> refresh());
        vertx.setPeriodic(LOG_INTERVAL.toMillis(), timer -> logLosses());
        LOG.info(
                "The gateway listens on {}:{} for up to {} connections, and is reached at {}",
                settings.host(),
                port,
                limits.connections(),
                settings.url());
        return port;
    }

    private HttpServerOptions serverOptions() {
        return new HttpServerOptions()
                .setSsl(true)
                .setSslEngineOptions(new GatewaySslContext(files::keyPair).engineOptions())
                // Vert.x insists on a key, although the engine options supply the one that is used.
                .setKeyCertOptions(KeyCertOptions.wrap(files.keyPair()))
                .setEnabledSecureTransportProtocols(Set.of("TLSv1.2", "TLSv1.3"))
                .setSslHandshakeTimeout(0) // AdmissionHandler limits the time, and knows of the wait for a turn.
                .setAcceptBacklog(ACCEPT_BACKLOG)
                .setTcpKeepAlive(true)
                .setMaxInitialLineLength(ListenerLimits.HEADER_BYTES) // A selector or a continue token can be long.
                .setMaxHeaderSize(ListenerLimits.HEADER_BYTES)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setMaxWebSocketFrameSize(GatewayHttp.FRAME_BYTES)
                .setMaxWebSocketMessageSize(GatewayHttp.FRAME_BYTES);
    }

    /** Vert.x deals a port's connections out to all servers of that port. They share a chosen port if given -1. */
    private CompletableFuture<Integer> listenOnNextLoop(HttpServerOptions options) {
        CompletableFuture<Integer> port = new CompletableFuture<>();
        VertxInternals.nextEventLoop(vertx)
                .runOnContext(unused -> Future.succeededFuture(options)
                        .compose(same -> vertx.createHttpServer(options)
                                .exceptionHandler(this::countFailure)
                                .connectionHandler(connection -> connection.exceptionHandler(this::countFailure))
                                .requestHandler(this::serve)
                                .listen(settings.port() == 0 ? -1 : settings.port(), settings.host()))
                        .onComplete(server -> port.complete(server.actualPort()), port::completeExceptionally));
        return port;
    }

    private void serve(HttpServerRequest request) {
        GatewayRequests.markBusy(request.connection());
        term.ifPresentOrElse(
                current -> current.serve(request),
                () -> GatewayRequests.unavailable(request, "this Drover is not the leader"));
    }

    /** Anyone can make a connection fail, so a failure gets no line of its own in the log. */
    private void countFailure(Throwable failure) {
        if (failure instanceof SSLException) {
            failedHandshakes.increment();
        } else if (UnexpectedFailureLog.isBug(failure)) {
            UnexpectedFailureLog.report(failure, "a connection to the gateway");
        }
    }

    private void logLosses() {
        long failed = failedHandshakes.sumThenReset();
        long turnedAway = limiter.takeTurnedAway();
        if (failed + turnedAway > 0) {
            LOG.info(
                    "In the last minute, {} TLS handshakes failed at the gateway, and its limits ended {} connections",
                    failed,
                    turnedAway);
        }
    }

    private void refresh() {
        files.keyPair(); // Has the files read again even while nobody dials.
        GatewayAddress address = files.address();
        term.ifPresent(current -> current.spread(address));
    }

    /** Publishes the gateway's address on the hub, unless it is there. A leader waits for this before any status. */
    public CompletableFuture<Void> publish(HubAccess hub) {
        return new AddressPublisher(hub).publish(files.address());
    }

    /** Starts to admit agents to a leader's sessions, and keeps the address published. */
    public void beginTerm(HubQueries cache, HubAccess hub, AgentSessions sessions, EdgeReaders readers) {
        endTerm();
        term = Optional.of(new GatewayTerm(cache, hub, sessions, readers, limits.proxy(), files.address()));
    }

    /** Closes every connection of the term. */
    public void endTerm() {
        Optional<GatewayTerm> ended = term;
        term = Optional.empty();
        ended.ifPresent(GatewayTerm::close);
    }

    @Override
    public void close() {
        endTerm();
        vertx.close();
    }
}
