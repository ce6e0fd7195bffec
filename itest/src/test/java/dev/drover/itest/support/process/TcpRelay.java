package dev.drover.itest.support.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.TestCluster;
import dev.drover.sandbox.Ports;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Stands for the network between an agent and its server, on loopback. It passes TLS through, and can be cut, silent or
 * slow. With several servers it is a load balancer without health checks, which gives them the connections in turn.
 */
public final class TcpRelay implements AutoCloseable {
    private static final int CHUNK_BYTES = 1024;

    /** More than a ping or its answer takes. */
    private static final int PING_BYTES = 48;

    private static final Duration IDLE_AFTER = Duration.ofMillis(700);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getByName(Ports.LOOPBACK));
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final List<Integer> serverPorts;
    private final AtomicInteger accepted = new AtomicInteger();
    private final Direction toServer = new Direction();
    private final Direction toClient = new Direction();

    private volatile boolean isCut;
    private volatile boolean isSilent;
    private volatile boolean isSlow;

    /** One direction of all connections. On a slow link, each chunk needs a permit. */
    private static final class Direction {
        final Semaphore permits = new Semaphore(0);
        final AtomicLong bytes = new AtomicLong();
    }

    public TcpRelay(List<Integer> serverPorts) throws IOException {
        this.serverPorts = serverPorts;
        threads.execute(() -> SocketErrors.ignore(this::accept));
    }

    /** A relay to the server of a kubeconfig, which must be on loopback. */
    public static TcpRelay before(Path kubeconfig) throws IOException {
        JsonNode server = TestCluster.yaml(Files.readString(kubeconfig)).at("/clusters/0/cluster/server");
        return new TcpRelay(List.of(URI.create(server.asText()).getPort()));
    }

    /** Writes a copy of a kubeconfig beside it, with the relay's address. */
    public Path through(Path original) throws IOException {
        JsonNode config = TestCluster.yaml(Files.readString(original));
        ((ObjectNode) config.at("/clusters/0/cluster"))
                .put("server", "https://" + Ports.LOOPBACK + ":" + listener.getLocalPort());
        return Files.writeString(Files.createTempFile(original.getParent(), "relayed", ".json"), config.toString());
    }

    /** Hangs up on every connection, and on each new one. */
    public void cut() {
        isCut = true;
        connections.forEach(SocketErrors::ignore);
    }

    /** Makes every connection, open or new, carry nothing more. Neither end learns even that the other has hung up. */
    public void silence() {
        isSilent = true;
        connections.forEach(connection -> connection.isDead = true);
    }

    /** From now on carries at most this much in each direction. */
    public void slowTo(int kibPerSecond) {
        clock.scheduleAtFixedRate(
                () -> List.of(toServer, toClient).stream()
                        .filter(direction -> direction.permits.availablePermits() == 0)
                        .forEach(direction -> direction.permits.release()),
                0,
                1_000_000 / kibPerSecond,
                TimeUnit.MICROSECONDS);
        isSlow = true;
    }

    /** Ends a cut or a silence for new connections. Those that are silent stay so. */
    public void heal() {
        isCut = false;
        isSilent = false;
    }

    public int connectionsAccepted() {
        return accepted.get();
    }

    public long bytesToClient() {
        return toClient.bytes.get();
    }

    /** Whether a connection has outlasted a moment in which it carried nothing but pings. */
    public boolean isIdleAndOpen() {
        return connections.stream()
                .anyMatch(connection -> !connection.isDead
                        && connection.hasAnswered
                        && System.nanoTime() - connection.busyAt > IDLE_AFTER.toNanos());
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Connection connection = new Connection(listener.accept());
            int port = serverPorts.get(accepted.getAndIncrement() % serverPorts.size());
            connections.add(connection);
            threads.execute(() -> connection.serve(port));
        }
    }

    @Override
    public void close() {
        SocketErrors.ignore(listener);
        connections.forEach(SocketErrors::ignore);
        clock.shutdownNow();
        threads.shutdownNow();
    }

    private final class Connection implements Closeable {
        private final Socket client;
        private final Socket server = new Socket();
        private volatile boolean isDead;
        private volatile boolean hasAnswered;
        private volatile long busyAt = System.nanoTime();

        Connection(Socket client) {
            this.client = client;
        }

        void serve(int port) {
            if (isSilent) {
                isDead = true;
            }
            SocketErrors.ignore(() -> {
                if (isDead) {
                    client.getInputStream().transferTo(OutputStream.nullOutputStream());
                } else if (!isCut) {
                    server.connect(new InetSocketAddress(Ports.LOOPBACK, port));
                    server.setTcpNoDelay(true);
                    client.setTcpNoDelay(true);
                    threads.execute(() -> {
                        SocketErrors.ignore(() -> pump(server, client, toClient));
                        hangUp();
                    });
                    pump(client, server, toServer);
                }
            });
            hangUp();
        }

        private void hangUp() {
            if (!isDead) {
                SocketErrors.ignore(this);
            }
        }

        private void pump(Socket from, Socket to, Direction direction) throws IOException {
            byte[] bytes = new byte[CHUNK_BYTES];
            for (int count; (count = from.getInputStream().read(bytes)) >= 0; ) {
                if (isSlow && !acquire(direction.permits)) {
                    return;
                }
                if (!isDead) {
                    busyAt = count > PING_BYTES ? System.nanoTime() : busyAt;
                    if (from == server) {
                        hasAnswered = true;
                    }
                    direction.bytes.addAndGet(count);
                    to.getOutputStream().write(bytes, 0, count);
                }
            }
        }

        private static boolean acquire(Semaphore permits) {
            try {
                permits.acquire();
                return true;
            } catch (InterruptedException closed) {
                Thread.currentThread().interrupt();
                return false;
            }
        }

        @Override
        public void close() throws IOException {
            connections.remove(this);
            try (server) {
                client.close();
            }
        }
    }
}
