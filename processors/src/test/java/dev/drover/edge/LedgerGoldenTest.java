package dev.drover.edge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.GoldenFiles;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.HubEpoch;
import dev.drover.core.copy.JobRun;
import dev.drover.hub.HubLedger;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientTestBase;
import dev.drover.kube.http.StubApiServer;
import dev.drover.ledger.EdgeLedgerCodec;
import dev.drover.ledger.HubLedgerCodec;
import dev.drover.ledger.JobRunCodec;
import dev.drover.ledger.JobRunPages;
import dev.drover.ledger.Ledger;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.safety.rules.PendingDeletion;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Pins the ConfigMaps that hold an edge's ledger and the hub's, as they are sent to an API server. */
class LedgerGoldenTest extends KubeClientTestBase {
    private static final String EDGE_LEDGER = "ledger-hub-1";
    private static final String JOB_PAGE = "jobs-hub-1-1";
    private static final String HUB_LEDGER = HubLedger.PREFIX + "hub-1";
    private static final long COUNTER = 1_767_225_600_000L;

    private static final Map<Kind, Ledger.Entry> KINDS = Map.of(
            Fixtures.DEPLOYMENT,
            new Ledger.Entry("v1", false),
            new Kind("example.com", "Widget"),
            new Ledger.Entry("v2", true));

    private static final Map<ObjectKey, JobRun> RUNS = Map.of(
            Fixtures.key("Job.batch/shop/intended"), new JobRun("uid-1", CanonicalJson.EMPTY, "42"),
            Fixtures.key("Job.batch/shop/running"), new JobRun("uid-2", CanonicalJson.EMPTY),
            Fixtures.key("Job.batch/shop/ended"), JobRun.of("uid-3", Fixtures.yaml("""
                    {startTime: '2026-01-01T00:00:00Z', completionTime: '2026-01-01T00:01:00Z', succeeded: 1, ready: 0,
                     conditions: [{type: Complete, status: 'True', reason: CompletionsReached, message: done}]}""")));

    private final Map<String, JsonNode> configMaps = new ConcurrentHashMap<>();
    private KubeClient server;

    @BeforeEach
    void serveConfigMaps() {
        stub.answer(request -> request.body().onSuccess(body -> answer(request, body.toString())));
        server = connect(at(stub.listen(StubApiServer.tls())), "token: t");
    }

    private void answer(HttpServerRequest request, String body) {
        String name = request.path().substring(request.path().lastIndexOf('/') + 1);
        if (!body.isEmpty()) {
            ObjectNode written = (ObjectNode) Json.parse(body);
            name = written.withObjectProperty("metadata")
                    .put("resourceVersion", "7")
                    .path("name")
                    .asText();
            configMaps.put(name, written);
        }
        JsonNode stored = configMaps.get(name);
        if (stored == null) {
            request.response().setStatusCode(404).end("{\"kind\":\"Status\",\"reason\":\"NotFound\"}");
        } else {
            request.response().end(Json.write(stored));
        }
    }

    /** Compares a ConfigMap that was written with a golden file, and then reads the ledger from that file. */
    private Ledger compareAndReadBack(String file, String name) {
        GoldenFiles.assertMatches(file, configMaps.get(name));
        configMaps.put(name, GoldenFiles.read(file));
        return Ledger.read(server, name, Duration.ofSeconds(30)).join();
    }

    @Test
    void anEdgesLedgerHoldsKindsCountAgentJobsAndUnsearchedGroups() {
        CopySearchBacklog backlog = new CopySearchBacklog();
        backlog.record(group -> true, new CopySearch.Result(Map.of(), Map.of("metrics.k8s.io", "down"), Set.of()));
        Ledger ledger =
                EdgeLedgerCodec.markServedByAgent(Ledger.blank(EDGE_LEDGER).withKinds("shop-17", KINDS));
        ledger = JobRunPages.withPageCount(JobRunCodec.with(EdgeLedgerCodec.withEpoch(ledger, COUNTER), RUNS), 1);
        backlog.saveIn(ledger).write(server).join();

        Ledger stored = compareAndReadBack("edge-ledger", EDGE_LEDGER);
        assertThat(stored.edgeCluster()).isEqualTo("shop-17");
        assertThat(stored.kinds()).isEqualTo(KINDS);
        assertThat(EdgeLedgerCodec.epoch(stored)).isEqualTo(COUNTER);
        assertThat(JobRunCodec.read(stored)).isEqualTo(RUNS);
        assertThat(EdgeLedgerCodec.takeover(stored)).isEmpty();
        CopySearchBacklog reloaded = new CopySearchBacklog();
        reloaded.load(stored);
        assertThat(reloaded.groups(false)).containsExactly("metrics.k8s.io");
        JobRunPages pages = new JobRunPages("hub-1");
        pages.read(server, stored).join();
        assertThat(pages.isAnyMissing())
                .as("the ledger counts a page that this edge lacks")
                .isTrue();
    }

    @Test
    void aDismissedAgentIsRecordedWithTheLedgersVersion() {
        Ledger serving =
                EdgeLedgerCodec.markServedByAgent(Ledger.blank(EDGE_LEDGER).withKinds("shop-17", KINDS));
        EdgeLedgerCodec.markTakenOver(serving.write(server).join())
                .write(server)
                .join();

        Ledger stored = compareAndReadBack("edge-ledger-dismissed", EDGE_LEDGER);
        assertThat(EdgeLedgerCodec.takeover(stored)).contains("dismissed at 7");
    }

    @Test
    void furtherJobRecordsAreInNumberedPages() {
        JobRunPages pages = new JobRunPages("hub-1");
        pages.createUpTo(server, 1).join();
        pages.write(server, List.of(RUNS)).join();

        compareAndReadBack("edge-ledger-job-page", JOB_PAGE);
        JobRunPages reloaded = new JobRunPages("hub-1");
        reloaded.read(server, JobRunPages.withPageCount(Ledger.blank(EDGE_LEDGER), 1))
                .join();
        assertThat(reloaded.runs()).containsExactly(RUNS);
    }

    @Test
    void theHubsLedgerHoldsKindsCounterAndBrake() {
        HubEpoch counter = new HubEpoch(COUNTER, List.of(new HubEpoch.Gap(0, 5), new HubEpoch.Gap(9, 20)));
        String settings = PendingDeletion.digest(Fixtures.key("ConfigMap/shop/settings"));
        String web = PendingDeletion.digest(Fixtures.key("Deployment.apps/shop/web"));
        DeletionBrake brake = new DeletionBrake(
                Map.of(settings, 10L),
                Map.of("shop-17", 10L),
                DeletionBrake.Limit.OBJECTS,
                new DeletionBrake.Scope(Set.of(settings, web), Set.of("shop-18"), 20, 0),
                0,
                new DeletionBrake.Scope(Set.of(web), Set.of("shop-19"), 15, 9));
        Ledger ledger = Ledger.blank(HUB_LEDGER).withKinds("", KINDS).withValue(HubLedger.RELEASE, "now");
        DeletionBrakes brakes = new DeletionBrakes(Map.of(DeletionBrakes.ADMINS, brake));
        HubLedgerCodec.with(HubLedgerCodec.with(ledger, counter), brakes)
                .write(server)
                .join();

        Ledger stored = compareAndReadBack("hub-ledger", HUB_LEDGER);
        assertThat(stored.kinds()).isEqualTo(KINDS);
        assertThat(HubLedgerCodec.epoch(stored)).isEqualTo(counter);
        assertThat(HubLedgerCodec.brakes(stored)).isEqualTo(brakes);
    }
}
