package dev.drover.itest.support.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.support.TestCluster;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.sandbox.Ports;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Proxies one of the fleet's API servers on loopback, terminates its TLS, and injects faults on request. */
public final class FaultProxy implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
    private static final String PASSWORD = "for-this-test";

    /** A request, with the {@link System#nanoTime} at which it came. */
    public record Call(String method, String path, long time) {
        public boolean isWrite() {
            return !method.equals("GET");
        }

        /** Whether the request lists the copies of a kind, as the start of a watch does. */
        public boolean isListing() {
            return path.contains("labelSelector=") && !path.contains("watch=");
        }
    }

    /** What the proxy does with a request. */
    public sealed interface Fault {
        record None() implements Fault {}

        /** Forwards the request when the future completes. */
        record Delay(CompletableFuture<?> until) implements Fault {}

        /** Answers in place of the server. Each header must end in CRLF. */
        record Answer(int code, String headers) implements Fault {}

        /** Sends these bytes and no more, and leaves the connection open. */
        record Hang(String after) implements Fault {}
    }

    public static final Fault NONE = new Fault.None();
    public static final Fault HALF_AN_ANSWER = new Fault.Hang("HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n{");

    public final List<Call> calls = new CopyOnWriteArrayList<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getByName(Ports.LOOPBACK));
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final SSLContext front = SSLContext.getInstance("TLS");
    private final SSLContext back;
    private final URI server;
    private final Path folder;
    private final String authority;
    private final Path kubeconfig;
    private volatile Function<Call, Fault> faults = call -> NONE;
    private volatile boolean isShakingHands = true;
    private volatile boolean isCut;

    public FaultProxy(TestCluster cluster, Path folder) throws IOException, GeneralSecurityException {
        Config config = HubKubeconfig.load(Optional.of(cluster.kubeconfig()), Optional.empty(), Map.of());
        back = SSLUtils.sslContext(SSLUtils.keyManagers(config), SSLUtils.trustManagers(config));
        server = URI.create(config.getMasterUrl());
        this.folder = folder;
        authority = Base64.getEncoder().encodeToString(createCertificate(folder).getBytes(StandardCharsets.US_ASCII));
        kubeconfig = through(cluster.kubeconfig());
        threads.execute(() -> SocketErrors.ignore(this::accept));
    }

    /** Gives the proxy a key, and returns its certificate as PEM. */
    private String createCertificate(Path folder) throws IOException, GeneralSecurityException {
        Path file = folder.resolve("proxy.p12");
        if (!Files.exists(file)) {
            Stream<Object> keytool =
                    Stream.of(Path.of(System.getProperty("java.home"), "bin", "keytool"), "-keystore", file);
            String options = "-genkeypair -alias proxy -keyalg EC -dname CN=proxy -ext san=ip:%s -storepass %s";
            new ChildProcess(
                            Stream.concat(
                                    keytool,
                                    Stream.of(options.formatted(Ports.LOOPBACK, PASSWORD)
                                            .split(" "))),
                            Map.of())
                    .awaitExit()
                    .orFail();
        }
        KeyStore store = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, PASSWORD.toCharArray());
        front.init(keys.getKeyManagers(), null, null);
        return "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder()
                        .encodeToString(store.getCertificate("proxy").getEncoded())
                + "\n-----END CERTIFICATE-----\n";
    }

    /** Returns the cluster's admin kubeconfig with the proxy's address. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** Writes a copy of a kubeconfig for the same cluster, with the proxy's address. */
    public Path through(Path original) throws IOException {
        JsonNode config = TestCluster.yaml(Files.readString(original));
        ((ObjectNode) config.at("/clusters/0/cluster"))
                .put("server", "https://" + Ports.LOOPBACK + ":" + listener.getLocalPort())
                .put("certificate-authority-data", authority);
        return Files.writeString(Files.createTempFile(folder, "kubeconfig", ".json"), config.toString());
    }

    /** Hangs up on every connection, and on each new one. */
    public void cut() {
        isCut = true;
        connections.forEach(SocketErrors::ignore);
    }

    /** Makes every open connection hang, as when a NAT has forgotten it, and answers no new connection. */
    public void silence() {
        hangHandshakes();
        connections.forEach(connection -> connection.isDead = true);
    }

    public void inject(Function<Call, Fault> chosen) {
        faults = chosen;
    }

    /** Accepts new connections and then ignores them. */
    public void hangHandshakes() {
        isShakingHands = false;
    }

    /** Stops injecting faults. Connections that hang go on hanging. */
    public void heal() {
        isCut = false;
        faults = call -> NONE;
        isShakingHands = true;
    }

    /** Makes the watches that are open now carry nothing more, in either direction. */
    public void stallWatches() {
        connections.stream().filter(connection -> connection.isWatch).forEach(connection -> connection.isDead = true);
    }

    /** Tells the stalled watches that their version is too old, as a server would. */
    public void expireStalledWatches() {
        String event = "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"reason\":\"Expired\",\"code\":410}}";
        String chunk = Integer.toHexString(event.length() + 1) + "\r\n" + event + "\n\r\n";
        connections.stream()
                .filter(connection -> connection.isWatch && connection.isDead)
                .forEach(connection -> SocketErrors.ignore(() -> connection.sendToClient(chunk)));
    }

    /** Counts the connections on which nothing more will come, and that the client has yet to close. */
    public long hanging() {
        return connections.stream().filter(connection -> connection.isDead).count();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Connection connection = new Connection(listener.accept());
            connections.add(connection);
            threads.execute(() -> {
                SocketErrors.ignore(connection::serve);
                SocketErrors.ignore(connection);
            });
        }
    }

    @Override
    public void close() {
        SocketErrors.ignore(listener);
        connections.forEach(SocketErrors::ignore);
        threads.shutdownNow();
    }

    /** Forwards between one client's connection and a connection to the server. */
    private final class Connection implements Closeable {
        private final Socket plain;
        private volatile Socket client;
        private volatile Socket upstream;
        private volatile boolean isWatch;
        private volatile boolean isDead;

        Connection(Socket plain) {
            this.plain = plain;
        }

        void serve() throws IOException {
            if (isCut) {
                return;
            }
            if (!isShakingHands) {
                isDead = true;
                plain.getInputStream().transferTo(OutputStream.nullOutputStream());
                return;
            }
            client = front.getSocketFactory().createSocket(plain, null, true);
            InputStream in = new BufferedInputStream(client.getInputStream());
            while (!isDead && !isWatch) {
                handle(in);
            }
            pump(in, upstream == null ? OutputStream.nullOutputStream() : upstream.getOutputStream());
        }

        private void handle(InputStream in) throws IOException {
            String head = readHead(in);
            Matcher length = LENGTH.matcher(head);
            byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
            String[] words = head.split(" ", 3);
            Call call = new Call(words[0], words[1], System.nanoTime());
            calls.add(call);
            Fault fault = faults.apply(call);
            if (fault instanceof Fault.Hang hang) {
                isDead = true;
                sendToClient(hang.after());
            } else if (fault instanceof Fault.Answer answer) {
                sendToClient(
                        "HTTP/1.1 " + answer.code() + " No\r\n" + answer.headers() + "Content-Length: 2\r\n\r\nno");
            } else {
                if (fault instanceof Fault.Delay delay) {
                    delay.until().join();
                }
                isWatch = call.path().contains("allowWatchBookmarks");
                OutputStream out = dial().getOutputStream();
                out.write(head.getBytes(StandardCharsets.ISO_8859_1));
                out.write(body);
            }
        }

        private static String readHead(InputStream in) throws IOException {
            StringBuilder head = new StringBuilder();
            while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
                int next = in.read();
                if (next < 0) {
                    throw new EOFException();
                }
                head.append((char) next);
            }
            return head.toString();
        }

        private Socket dial() throws IOException {
            if (upstream == null) {
                upstream = back.getSocketFactory().createSocket(server.getHost(), server.getPort());
                upstream.setTcpNoDelay(true);
                threads.execute(() -> {
                    SocketErrors.ignore(() -> pump(upstream.getInputStream(), client.getOutputStream()));
                    if (!isDead) {
                        SocketErrors.ignore(this);
                    }
                });
            }
            return upstream;
        }

        private void pump(InputStream from, OutputStream to) throws IOException {
            byte[] bytes = new byte[1 << 16];
            for (int count = from.read(bytes); count >= 0; count = from.read(bytes)) {
                if (!isDead) {
                    to.write(bytes, 0, count);
                }
            }
        }

        void sendToClient(String text) throws IOException {
            client.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
        }

        @Override
        public void close() throws IOException {
            connections.remove(this);
            plain.close();
            if (upstream != null) {
                upstream.close();
            }
        }
    }
}
