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

/** Stands on loopback in front of one of the fleet's API servers, ends its TLS, and misbehaves on request. */
public final class FaultProxy implements AutoCloseable {
    private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: *(\\d+)");
    private static final String PASSWORD = "for-this-test";

    /** A request, and when it came by {@link System#nanoTime}. */
    public record Call(String method, String path, long time) {
        public boolean isWrite() {
            return !method.equals("GET");
        }

        /** Whether it lists the copies of a kind, as the start of a watch does. */
        public boolean isListing() {
            return path.contains("labelSelector=") && !path.contains("watch=");
        }
    }

    /** What becomes of a request. */
    public sealed interface Fault {
        record None() implements Fault {}

        /** It is passed on when the future ends. */
        record Delay(CompletableFuture<?> until) implements Fault {}

        /** Each header ends in CRLF. */
        record Answer(int code, String headers) implements Fault {}

        /** These bytes are sent, and no more, while the connection stays open. */
        record Hang(String after) implements Fault {}
    }

    public static final Fault NONE = new Fault.None();
    public static final Fault HALF_AN_ANSWER = new Fault.Hang("HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\n{");

    public final List<Call> calls = new CopyOnWriteArrayList<>();

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getByName(Ports.LOOPBACK));
    private final Set<Wire> wires = ConcurrentHashMap.newKeySet();
    private final SSLContext front = SSLContext.getInstance("TLS");
    private final SSLContext back;
    private final URI server;
    private final Path folder;
    private final String authority;
    private final Path kubeconfig;
    private volatile Function<Call, Fault> faults = call -> NONE;
    private volatile boolean isShakingHands = true;
    private volatile boolean isCut;

    public FaultProxy(TestCluster site, Path folder) throws IOException, GeneralSecurityException {
        Config config = HubKubeconfig.load(Optional.of(site.kubeconfig()), Optional.empty(), Map.of());
        back = SSLUtils.sslContext(SSLUtils.keyManagers(config), SSLUtils.trustManagers(config));
        server = URI.create(config.getMasterUrl());
        this.folder = folder;
        authority = Base64.getEncoder().encodeToString(certify(folder).getBytes(StandardCharsets.US_ASCII));
        kubeconfig = through(site.kubeconfig());
        threads.execute(() -> quietly(this::accept));
    }

    /** Gives the proxy a key, and returns its certificate as PEM. */
    private String certify(Path folder) throws IOException, GeneralSecurityException {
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

    /** The site's own, but for the address. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** A copy of a kubeconfig for the same site, with the proxy's address. */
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
        wires.forEach(FaultProxy::quietly);
    }

    /** Every connection goes on hanging, as when a NAT has forgotten it, and no new one is answered. */
    public void silence() {
        hangHandshakes();
        wires.forEach(wire -> wire.isDead = true);
    }

    public void inflict(Function<Call, Fault> chosen) {
        faults = chosen;
    }

    /** New connections are accepted and then ignored. */
    public void hangHandshakes() {
        isShakingHands = false;
    }

    /** Connections that hang go on hanging. */
    public void heal() {
        isCut = false;
        faults = call -> NONE;
        isShakingHands = true;
    }

    /** The watches that are open now carry nothing more, either way. */
    public void stallWatches() {
        wires.stream().filter(wire -> wire.isWatch).forEach(wire -> wire.isDead = true);
    }

    /** Tells the stalled watches that their version is too old, as a server would. */
    public void expireStalledWatches() {
        String event = "{\"type\":\"ERROR\",\"object\":{\"kind\":\"Status\",\"reason\":\"Expired\",\"code\":410}}";
        String chunk = Integer.toHexString(event.length() + 1) + "\r\n" + event + "\n\r\n";
        wires.stream().filter(wire -> wire.isWatch && wire.isDead).forEach(wire -> quietly(() -> wire.tell(chunk)));
    }

    /** Connections on which nothing more will come, and that the client has yet to close. */
    public long hanging() {
        return wires.stream().filter(wire -> wire.isDead).count();
    }

    private void accept() throws IOException {
        while (!listener.isClosed()) {
            Wire wire = new Wire(listener.accept());
            wires.add(wire);
            threads.execute(() -> {
                quietly(wire::serve);
                quietly(wire);
            });
        }
    }

    private static void quietly(Closeable step) {
        try {
            step.close();
        } catch (IOException ended) {
            // One side has hung up, which is how every connection ends.
        }
    }

    @Override
    public void close() {
        quietly(listener);
        wires.forEach(FaultProxy::quietly);
        threads.shutdownNow();
    }

    /** One client's connection, and its twin to the server. */
    private final class Wire implements Closeable {
        private final Socket plain;
        private volatile Socket client;
        private volatile Socket upstream;
        private volatile boolean isWatch;
        private volatile boolean isDead;

        Wire(Socket plain) {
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
                tell(hang.after());
            } else if (fault instanceof Fault.Answer answer) {
                tell("HTTP/1.1 " + answer.code() + " No\r\n" + answer.headers() + "Content-Length: 2\r\n\r\nno");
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
                    quietly(() -> pump(upstream.getInputStream(), client.getOutputStream()));
                    if (!isDead) {
                        quietly(this);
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

        void tell(String text) throws IOException {
            client.getOutputStream().write(text.getBytes(StandardCharsets.ISO_8859_1));
        }

        @Override
        public void close() throws IOException {
            wires.remove(this);
            plain.close();
            if (upstream != null) {
                upstream.close();
            }
        }
    }
}
