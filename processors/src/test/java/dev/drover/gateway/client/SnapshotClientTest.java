package dev.drover.gateway.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.gateway.access.GatewayAddress;
import dev.drover.gateway.access.SnapshotCodec;
import dev.drover.gateway.server.MemoryReviews;
import dev.drover.gateway.server.TestGateway;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.auth.RestConfig;
import dev.drover.kube.config.KubeconfigSamples;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how a command reads snapshots through a real gateway, and whom the gateway serves. */
class SnapshotClientTest {
    private final MemoryReviews hub = new MemoryReviews();
    private final List<JsonNode> reviews = hub.reviews;
    private final Set<String> rights = hub.rights;
    private TestGateway gateway;

    @BeforeEach
    void start(@TempDir Path folder) {
        gateway = new TestGateway(folder).lead();
        gateway.sessions.snapshots.put("a", new byte[] {1, 2});
        gateway.hub.answers = hub;
        rights.add("alice list manifestworks");
    }

    @AfterEach
    void stop() {
        gateway.close();
    }

    @Test
    void manyAndLargeSnapshotsArriveWholeAndOtherEdgesAreLeftOut() {
        List<String> edges =
                IntStream.range(0, 600).mapToObj(number -> "edge-" + number).toList();
        edges.stream().skip(1).forEach(edge -> gateway.sessions.snapshots.put(edge, edge.getBytes(UTF_8)));
        byte[] large = new byte[8 << 20];
        new Random(1).nextBytes(large);
        gateway.sessions.snapshots.put("edge-7", large);

        Map<String, byte[]> read = read(gateway.config("alice"), edges);

        assertThat(read.keySet()).containsExactlyElementsOf(edges.subList(1, 600));
        assertThat(Arrays.equals(read.get("edge-7"), large)).isTrue();
        assertThat(read.get("edge-599")).asString(UTF_8).isEqualTo("edge-599");
        assertThat(reviews.get(0).at("/resourceAttributes/namespace").asText()).isEmpty();
        assertThat(Json.strings(reviews.get(0).path("groups"))).containsExactly("staff");
    }

    @Test
    void whoeverMayNotListAllMailboxesGetsNothing() {
        assertThatThrownBy(() -> read(gateway.config("bob"))).hasMessageContaining("bob may not list manifestworks");
        assertThatThrownBy(() -> read(gateway.config("expired"))).hasMessageContaining("does not accept this token");
        assertThatThrownBy(() -> read(gateway.config(null))).hasMessageContaining("no token or client certificate");
        assertThatThrownBy(() -> read(gateway.config(TestGateway.TOKEN))).hasMessageContaining("an agent's token");
    }

    @Test
    void aClientCertificateCountsOnlyIfTheHubsAuthoritySignedIt() {
        rights.addAll(List.of("carol list manifestworks", "test list manifestworks"));

        assertThat(read(withCertificate("user.crt", "rsa-pkcs1.key"))).containsOnlyKeys("a");
        assertThat(Json.strings(reviews.get(0).path("groups")))
                .containsExactlyInAnyOrder("ops", "dev, eu", "system:authenticated");
        assertThatThrownBy(() -> read(withCertificate("rsa.crt", "rsa-pkcs1.key")))
                .hasMessageContaining("does not vouch");
    }

    @Test
    void aCertificateThatIsMeantForAProxyStopsNeitherAUserNorAnAgent() {
        RestConfig config = withCertificate("ed25519.crt", "ed25519.key");
        config.setOauthToken("alice");
        assertThat(read(config)).containsOnlyKeys("a");

        config.setOauthToken(TestGateway.TOKEN);
        assertThat(gateway.dial("a", config)).succeedsWithin(Duration.ofSeconds(20));
    }

    @Test
    void aUserImpersonatesOnlyWithTheHubsConsent() {
        RestConfig config = gateway.config("bob");
        config.setImpersonateUsername("alice");
        config.setImpersonateGroups("admins");
        rights.add("bob impersonate users alice");
        assertThatThrownBy(() -> read(config)).hasMessageContaining("bob may not impersonate groups admins");

        rights.add("bob impersonate groups admins");
        assertThat(read(config)).containsOnlyKeys("a");
        assertThat(Json.strings(reviews.get(reviews.size() - 1).path("groups")))
                .containsExactly("admins", "system:authenticated");
    }

    @Test
    void aCommandDialsAgainUntilTheHubCanCheckItsCaller() {
        Function<ApiRequest, CompletableFuture<ApiResponse>> usual = gateway.hub.answers;
        AtomicInteger outages = new AtomicInteger(3);
        gateway.hub.answers = request -> request.path().contains("tokenreviews") && outages.getAndDecrement() > 0
                ? completedFuture(new ApiResponse(0, "lost"))
                : usual.apply(request);

        assertThat(read(gateway.config("alice"))).containsOnlyKeys("a");
        assertThat(outages).hasValue(-1);
    }

    @Test
    void aStandbyAMissingRightAndAClosedPortAreEachNamed() {
        gateway.hub.answers = request -> completedFuture(ApiResponse.of(403, "no"));
        assertThatThrownBy(() -> read(gateway.config("alice"))).hasMessageContaining("may not create tokenreviews");

        gateway.server.endTerm();
        RestConfig config = gateway.config("alice");
        SnapshotClient impatient =
                new SnapshotClient(gateway.clients, config, () -> GatewayAddress.of(config), Duration.ZERO);
        assertThatThrownBy(() -> impatient.read(List.of("a"), (edge, bytes) -> {}))
                .hasMessageContaining("not the leader");

        gateway.server.close();
        await().untilAsserted(() -> assertThatThrownBy(() -> impatient.read(List.of("a"), (edge, bytes) -> {}))
                .hasMessageContainingAll("cannot reach the gateway at " + gateway.url(), "drover.gateway.url"));
    }

    @Test
    void aResponseThatIsCutShortIsNotTakenForAnEmptyFleet() {
        byte[] whole = SnapshotCodec.entry("a", new byte[9])
                .appendBuffer(SnapshotCodec.end())
                .getBytes();

        assertThat(SnapshotCodec.read(whole).orElseThrow()).containsOnlyKeys("a");
        for (int length = 0; length < whole.length; length++) {
            assertThat(SnapshotCodec.read(Arrays.copyOf(whole, length))).isEmpty();
        }
    }

    private RestConfig withCertificate(String certificate, String key) {
        RestConfig config = gateway.config(null);
        config.setClientCertData(KubeconfigSamples.data(certificate));
        config.setClientKeyData(KubeconfigSamples.data(key));
        return config;
    }

    private Map<String, byte[]> read(RestConfig config) {
        return read(config, List.of("a"));
    }

    private Map<String, byte[]> read(RestConfig config, List<String> edges) {
        Map<String, byte[]> snapshots = new LinkedHashMap<>();
        new SnapshotClient(gateway.clients, config, () -> GatewayAddress.of(config), GatewayReader.PATIENCE)
                .read(edges, snapshots::put);
        return snapshots;
    }
}
