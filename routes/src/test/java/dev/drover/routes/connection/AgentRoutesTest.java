package dev.drover.routes.connection;

import static dev.drover.routes.support.ConnectedRouteTestBase.LEDGER;
import static dev.drover.routes.support.ConnectedRouteTestBase.expectColour;
import static dev.drover.routes.support.RouteTestBase.SETTINGS;
import static dev.drover.routes.support.RouteTestBase.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.app.AgentApplication;
import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeHealth;
import dev.drover.core.Json;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.pull.agent.AgentClients;
import dev.drover.pull.agent.OfflineMailboxStore;
import dev.drover.pull.format.AgentCopyStatus;
import dev.drover.pull.format.AgentHeartbeat;
import dev.drover.pull.format.MailboxIndex;
import dev.drover.pull.format.ManifestWork;
import dev.drover.routes.support.MemoryApiServer;
import dev.drover.routes.support.MemoryHub;
import dev.drover.settings.Settings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.CamelContext;
import org.apache.camel.test.junit5.CamelTestSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs all the routes of {@code drover agent} for the edge a. The test writes the mailbox, as Drover would. */
class AgentRoutesTest extends CamelTestSupport {
    private static final String WORK = "ManifestWork.work.open-cluster-management.io/drover-edge-a/copies-1";
    private static final String INDEX = "MailboxIndex.drover.dev/drover-edge-a/index";
    private static final String LEASE = "Lease.coordination.k8s.io/drover-edge-a/drover-agent";
    private static final String CACHE = "Secret/drover-system/mailbox.a";

    private final MemoryApiServer hub = new MemoryApiServer();
    private final MemoryApiServer edge = new MemoryApiServer();
    private final KubeClientFactory clients = new KubeClientFactory();
    private AgentApplication agent;

    /** The edge starts as push left it: with a ledger that has the kinds, and no agent's claim. */
    @Override
    protected CamelContext createCamelContext() {
        hub.serve("ManifestWork.work.open-cluster-management.io", "v1", "manifestworks", true);
        hub.serve("MailboxIndex.drover.dev", "v1alpha1", "mailboxindexes", true);
        hub.serve("Lease.coordination.k8s.io", "v1", "leases", true);
        hub.put("Namespace//drover-edge-a", "{}");
        edge.put("Namespace//drover-system", "{}");
        edge.put("Namespace//shop", "{}");
        putLedger("", 3);
        agent = startAgent(MailboxIndex.read(indexSpec(1, "red")));
        return agent.camelContext();
    }

    @AfterEach
    void stop() {
        agent.close();
        clients.close();
        hub.close();
        edge.close();
    }

    private AgentClients connect() {
        return new AgentClients(
                "a", "9.9", clients, hub.connect(clients), edge.connect(clients), Optional.empty(), true);
    }

    private AgentApplication startAgent(Optional<MailboxIndex> index) {
        return new AgentApplication(connect(), index, Settings.load(Map.of(), Map.of()), new SimpleMeterRegistry());
    }

    private static ObjectNode workSpec(String colour) {
        ObjectNode copy = MemoryHub.yaml("""
                apiVersion: v1
                kind: ConfigMap
                metadata:
                  name: settings
                  namespace: shop
                  labels: {drover.dev/hub: hub-1}
                  annotations:
                    drover.dev/object: ConfigMap/shop/settings
                    drover.dev/source: ConfigMap/shop/settings
                    drover.dev/hash: %1$s
                    drover.dev/removal: Delete
                    drover.dev/letter: '{"seal": "%1$s", "uid": "1", "removal": "Delete"}'
                data: {colour: %1$s}
                """.formatted(colour));
        ObjectNode namespace = MemoryHub.yaml("""
                {apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {drover.dev/hub: hub-1},
                 annotations: {drover.dev/hash: shop, drover.dev/letter: '{"seal": "shop", "uid": "2"}'}}}
                """);
        ObjectNode spec = Json.object();
        spec.putObject("workload").putArray("manifests").add(namespace).add(copy);
        // As Drover spells it, so that the stored work has the same hash.
        return ManifestWork.spec(ManifestWork.read(Json.object().set("spec", spec), null, new ValueInterner())
                .manifests());
    }

    private static ObjectNode indexSpec(int serial, String colour) {
        String hash = CanonicalJson.of(workSpec(colour).path("workload")).hash();
        return MemoryHub.yaml("""
                {format: 1, hub: hub-1, cluster: hub-uid, count: 5, serial: %d, unreachableAfterSeconds: 8,
                 works: [{name: copies-1, hash: '%s'}]}
                """.formatted(serial, hash));
    }

    private void putWork(String colour) {
        hub.put(WORK, "spec: " + Json.write(workSpec(colour)));
    }

    private void putIndex(int serial, String colour) {
        hub.put(INDEX, "spec: " + Json.write(indexSpec(serial, colour)));
    }

    private void putLedger(String agentNote, int count) {
        edge.put(LEDGER, """
                data: {format: '1', edgeCluster: a, agent: '%s', count: '%d',
                       kinds: '{"ConfigMap": {"version": "v1"}, "Namespace": {"version": "v1"}}'}
                """.formatted(agentNote, count));
    }

    private String agentNote() {
        return edge.get(LEDGER).at("/data/agent").asText();
    }

    /** Push dismisses only an agent that has claimed the ledger. Its next removal writes a higher count there. */
    private void takeOverByPush() {
        putLedger(agentNote().equals("serving") ? "dismissed at 1" : "", 9);
    }

    private void deliverRed() {
        putWork("red");
        putIndex(1, "red");
        expectColour(edge, "red");
    }

    private AgentHeartbeat heartbeat() {
        return AgentHeartbeat.read(hub.get(LEASE));
    }

    private Optional<Long> storedSerial() {
        return new OfflineMailboxStore(edge.connect(clients), "a")
                .readIndex(Duration.ofSeconds(5))
                .join()
                .map(MailboxIndex::serial);
    }

    /** Lets the agent probe its edge twice. It looks at its mailbox after each probe. */
    private void awaitTwoProbes() {
        edge.requests.clear();
        eventually(() -> assertThat(edge.requests)
                .filteredOn(line -> line.matches("GET .*/ledger-hub-1"))
                .hasSizeGreaterThan(1));
    }

    @Test
    void aCompleteMailboxIsStoredOnTheEdgeAndThenApplied() {
        deliverRed();

        List<String> writes = edge.requests.stream()
                .filter(line -> line.matches("(POST|PATCH) .*/(secrets|shop/configmaps).*"))
                .toList();
        assertThat(writes.get(0)).contains("/secrets/mailbox.a.");
        assertThat(writes.get(1)).endsWith("/secrets/mailbox.a");
        assertThat(writes.get(2)).contains("/shop/configmaps");
        assertThat(storedSerial()).contains(1L);
    }

    @Test
    void anIncompleteMailboxIsNeitherStoredNorApplied() {
        deliverRed();
        putIndex(2, "green");
        putWork("blue");
        awaitTwoProbes();
        expectColour(edge, "red");
        assertThat(storedSerial()).contains(1L);

        putWork("green");
        expectColour(edge, "green");
        assertThat(storedSerial()).contains(2L);
    }

    @Test
    void theReportsAndTheLeaseGoBackToTheHub() {
        deliverRed();

        eventually(() -> {
            ManifestWork work = ManifestWork.read((ObjectNode) hub.get(WORK), null, new ValueInterner());
            assertThat(work.statuses().values())
                    .filteredOn(AgentCopyStatus::isInSync)
                    .extracting(AgentCopyStatus::digest)
                    .containsExactlyInAnyOrder("shop", "red");
            assertThat(heartbeat().health()).isEqualTo(EdgeHealth.READY);
        });
        assertThat(heartbeat().identity().agentVersion()).isEqualTo("9.9");
        assertThat(heartbeat().count()).isEqualTo(5);
        assertThat(heartbeat().serial()).isEqualTo(1);
    }

    @Test
    void withoutTheHubAnAgentStartsFromTheStoredMailbox() {
        deliverRed();
        agent.close();
        hub.goDown();
        edge.delete(SETTINGS);

        agent = startAgent(connect().findIndex());
        expectColour(edge, "red");
    }

    @Test
    void afterATakeoverByPushTheAgentErasesItsStoreAndChangesNothing() {
        deliverRed();
        eventually(() -> assertThat(agentNote()).isEqualTo("serving"));
        putLedger("dismissed at 1", 5);
        eventually(() -> assertThat(edge.get(CACHE).isMissingNode()).isTrue());

        edge.delete(SETTINGS);
        awaitTwoProbes();
        assertThat(edge.get(SETTINGS).isMissingNode()).isTrue();
        assertThat(agentNote()).isEqualTo("dismissed at 1");
    }

    @Test
    void aDismissedAgentAlsoErasesAStoreThatItCannotRead() {
        agent.close();
        edge.put(CACHE, "{metadata: {labels: {drover.dev/cache: a}}, data: {gzip: ZGFtYWdlZA==}}");
        putLedger("dismissed at 1", 5);

        agent = startAgent(MailboxIndex.read(indexSpec(1, "red")));

        eventually(() -> assertThat(edge.get(CACHE).isMissingNode()).isTrue());
    }

    @Test
    void aTakeoverRightAfterTheFirstMailboxIsStoredStillDismissesTheAgent() {
        agent.close();
        putLedger("", 3);
        putWork("red");
        putIndex(1, "red");
        AtomicBoolean isTakenOver = new AtomicBoolean();
        edge.refuse(
                line -> {
                    if (line.matches("PATCH .*/secrets/mailbox.a") && !isTakenOver.getAndSet(true)) {
                        takeOverByPush();
                    }
                    return false;
                },
                0);
        agent = startAgent(connect().findIndex());

        eventually(() -> assertThat(isTakenOver).isTrue());
        eventually(() -> assertThat(edge.get(CACHE).isMissingNode()).isTrue());
    }
}
