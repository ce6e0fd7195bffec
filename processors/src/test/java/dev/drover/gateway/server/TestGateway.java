package dev.drover.gateway.server;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.delivery.EdgeReaders;
import dev.drover.gateway.access.AgentToken;
import dev.drover.gateway.access.GatewayAccount;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.api.AgentSessions;
import dev.drover.gateway.client.FixedAddressDialer;
import dev.drover.hub.HubEventHandler;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.KubeconfigSamples;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.settings.GatewaySettings;
import dev.drover.spi.DialectSet;
import dev.drover.state.CacheSyncState;
import dev.drover.state.HubCache;
import io.vertx.core.http.WebSocketBase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;

/** Runs a real gateway on loopback, with a hub and an engine in memory, and with its certificate files in a folder. */
public final class TestGateway implements AutoCloseable {
    public static final String TOKEN = AgentToken.generate();

    public final KubeClientFactory clients = new KubeClientFactory();
    public final HubCache cache = new HubCache("hub", new DialectSet(List.of()));
    public final MemoryHub hub = new MemoryHub();
    public final RecordingSessions sessions = new RecordingSessions();
    public volatile EdgeReaders readers = edge -> {
        throw new DroverException("no edge is connected");
    };
    public final GatewayServer server;
    public final int port;

    /** Every address that the gateway has announced to the sockets of {@link #dial}. */
    public final List<GatewayAddress> announced = new CopyOnWriteArrayList<>();

    private final Path folder;
    private final AtomicLong now = new AtomicLong();

    public TestGateway(Path folder) {
        this(folder, ListenerLimits.standard(), "https://gateway.test");
    }

    /** The edge "a" has joined with {@link #TOKEN}. No term has begun. */
    public TestGateway(Path folder, ListenerLimits limits, String publishedUrl) {
        this.folder = folder;
        write("tls.crt", KubeconfigSamples.text("server.crt"));
        write("tls.key", KubeconfigSamples.text("server.key"));
        write("ca.crt", KubeconfigSamples.text("server.crt"));
        server = new GatewayServer(settings(folder, 0, publishedUrl), limits, now::get);
        port = server.listen();
        List.of(Kind.EDGE, Kind.SECRET, Kind.CONFIG_MAP)
                .forEach(kind -> cache.setListing(kind, CacheSyncState.COMPLETE));
        join("a", TOKEN);
    }

    static GatewaySettings settings(Path folder, int port, String url) {
        return new GatewaySettings(
                "127.0.0.1",
                port,
                folder.resolve("tls.crt"),
                folder.resolve("tls.key"),
                url,
                Optional.of(folder.resolve("ca.crt")));
    }

    public TestGateway lead() {
        server.beginTerm(cache, hub.access(), sessions, edge -> readers.of(edge));
        return this;
    }

    public void write(String file, String text) {
        try {
            Files.writeString(Files.createDirectories(folder).resolve(file), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes a reread of the certificate files due. */
    public void letFilesAge() {
        now.addAndGet(Duration.ofMinutes(1).toNanos());
    }

    public static ObjectNode edge(String name, String uid) {
        ObjectNode edge = Json.object().put("apiVersion", "drover.dev/v1alpha1").put("kind", "EdgeCluster");
        edge.putObject("metadata").put("name", name).put("uid", uid);
        edge.putObject("spec").putObject("pull").put("gateway", true);
        return edge;
    }

    public void join(String name, String token) {
        store(edge(name, "uid-" + name));
        store(new GatewayAccount(name).secret("uid-" + name, token));
    }

    /** Writes an object to the hub, and shows the cache all of it but its data. */
    public void store(ObjectNode object) {
        ObjectKey key = ObjectKey.of(object);
        new HubEventHandler(cache, key.kind()).onUpsert(key, hub.put(object).without("data"));
    }

    public void delete(ObjectKey key) {
        hub.remove(key);
        new HubEventHandler(cache, key.kind()).onDelete(key);
    }

    public String url() {
        return "https://127.0.0.1:" + port;
    }

    /** The settings of a client that trusts the first certificate. */
    public RestConfig config(String token) {
        RestConfig config = new GatewayAddress(url(), KubeconfigSamples.text("server.crt")).applyTo(new RestConfig());
        config.setOauthToken(token);
        return config;
    }

    public CompletableFuture<WebSocketBase> dial(String edge, RestConfig config) {
        return new FixedAddressDialer(clients, config, edge, announced::add).dial();
    }

    @Override
    public void close() {
        server.close();
        clients.close();
    }

    /** Records which edges have an open session, and echoes their binary frames. */
    public static final class RecordingSessions implements AgentSessions {
        public final List<String> open = new CopyOnWriteArrayList<>();
        public final Set<String> threads = ConcurrentHashMap.newKeySet();
        public final Map<String, byte[]> snapshots = new ConcurrentHashMap<>();
        public volatile boolean hasCapacity = true;

        @Override
        public boolean hasCapacity() {
            return hasCapacity;
        }

        @Override
        public Runnable open(String edge, WebSocketBase socket) {
            open.add(edge);
            threads.add(Thread.currentThread().getName());
            socket.frameHandler(frame -> {
                if (frame.isBinary()) {
                    socket.writeFinalBinaryFrame(frame.binaryData());
                }
            });
            return () -> open.remove(edge);
        }

        @Override
        public Optional<byte[]> snapshot(String edge) {
            return Optional.ofNullable(snapshots.get(edge));
        }
    }
}
