package dev.drover.kube.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.core.Json;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.HubKubeconfig;
import dev.drover.kube.config.KubeconfigSamples;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** The base of tests that build a client from a kubeconfig. Names are looked up in {@link #hosts} only. */
public abstract class KubeClientTestBase {
    static final String TRUST = ", certificate-authority-data: " + KubeconfigSamples.data("server.crt");
    public static final ApiRequest READ = ApiRequest.get("/thing");
    static final ApiRequest WRITE = ApiRequest.mergePatch("/thing", Json.object());

    public final StubApiServer stub = new StubApiServer();
    final KubeClientFactory clients = new KubeClientFactory();
    final Map<String, String> env = new HashMap<>();
    final Map<String, List<String>> hosts = new HashMap<>(Map.of("edge.test", List.of("127.0.0.1")));
    final List<String> lookedUp = new CopyOnWriteArrayList<>();

    ConnectionMonitor.Limits pings = ConnectionMonitor.Limits.DEFAULT;

    @TempDir
    Path folder;

    @AfterEach
    final void end() {
        clients.close();
        stub.close();
    }

    /** The fields of a cluster at that port of 127.0.0.1. */
    public static String at(int port) {
        return "server: 'https://127.0.0.1:" + port + "'" + TRUST;
    }

    public KubeClient connect(String cluster, String user) {
        Path file = write("config", KubeconfigSamples.with(cluster, user));
        return connect(RestConfig.of(HubKubeconfig.load(Optional.of(file), Optional.empty(), env)));
    }

    KubeClient connect(RestConfig config) {
        return clients.connect(config, this::addressesOf, pings);
    }

    private InetAddress[] addressesOf(String host) throws UnknownHostException {
        lookedUp.add(host);
        if (!hosts.containsKey(host)) {
            throw new UnknownHostException(host);
        }
        return hosts.get(host).stream()
                .map(NetUtil::createInetAddressFromIpAddressString)
                .toArray(InetAddress[]::new);
    }

    Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void assertServed(KubeClient server, ApiRequest request) {
        ApiResponse response = server.send(request).join();
        assertThat(response.code()).as(response::message).isEqualTo(200);
    }

    /** Makes one request with Drover's own client, and one with fabric8's. */
    static void assertBothClientsAreServed(KubeClient server) {
        assertServed(server, READ);
        assertThat(server.fabric8Client()
                        .secrets()
                        .inNamespace("a")
                        .withName("b")
                        .get())
                .isNotNull();
    }

    static String failureOf(KubeClient server, ApiRequest request) {
        ApiResponse response = server.send(request).join();
        assertThat(response.code()).isZero();
        return response.message();
    }
}
