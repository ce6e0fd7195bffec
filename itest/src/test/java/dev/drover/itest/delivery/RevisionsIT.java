package dev.drover.itest.delivery;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.FakeControllers;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.TestCluster;
import dev.drover.report.rules.Conditions;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests revisions across restarts. The canary edge-1 is a push edge, and edge-2 is a pull edge. */
@Tag("slow")
@PullEdges(gateway = "edge-2")
class RevisionsIT extends FleetTestBase {
    private static final ObjectRef STORED = new ObjectRef("v1", "ConfigMap", "drover-system", "");
    private static final ObjectRef PULL_EDGE = ObjectRef.ofEdge("edge-2");

    private final ObjectRef extra = settings.named("extra");

    private void setRollout(String fields) {
        String spec = "spec: {clusters: %s, objects: [%s], rollout: {waves: [{matchLabels: {name: edge-1}}], %s}}";
        hub.apply(policy, spec.formatted(EVERY_EDGE, wholeNamespace, fields));
    }

    private void awaitPassed(int revision) {
        eventually(() -> assertThat(hub.get(policy).at("/status/revisions"))
                .anyMatch(each -> each.path("revision").asInt() == revision
                        && each.path("passed").asBoolean()));
    }

    private void request(String fields) {
        ObjectRef request = new ObjectRef("drover.dev/v1alpha1", "RolloutRequest", "drover-system", ns);
        hub.apply(request, "spec: {policy: %s, %s}".formatted(ns, fields));
    }

    private void awaitImage(TestCluster edge, String image) {
        awaitField(edge, web, "/spec/template/spec/containers/0/image", image);
    }

    private List<ObjectRef> stored() {
        String uid = hub.uid(policy);
        return hub.listLike(STORED).stream()
                .map(each -> STORED.named(each.at("/metadata/name").asText()))
                .filter(ref -> ref.name().contains(uid))
                .toList();
    }

    private List<JsonNode> packsAndMailbox() {
        Stream<JsonNode> packs = stored().stream()
                .filter(ref -> ref.name().startsWith("revisions-"))
                .map(hub::get);
        Stream<JsonNode> mailbox =
                Stream.of(hub.get(ObjectRef.ofIndex("edge-2")).at("/spec/works"));
        return Stream.concat(packs, mailbox).toList();
    }

    @BeforeEach
    void releaseTheFirstRevision() {
        hub.apply(web, Manifests.deployment());
        hub.apply(service, Manifests.SERVICE);
        hub.apply(extra, Manifests.RED);
        setRollout("soak: 0");
        awaitPassed(1);
    }

    private void breakTheCanary() {
        hub.apply(web, Manifests.deployment(1, "web:broken"));
        hub.delete(extra);
        hub.delete(service);
        awaitImage(edge1, "web:broken");
        awaitOn(extra, edge2);
        awaitProblem(edge2, extra, "Held");
    }

    @Test
    void aRestartWritesNothingAndAReplacedEdgeGetsItsRevisionBack() {
        letDroverCatchUp();
        breakTheCanary();
        awaitProblem(edge1, web, "NotReady");
        List<JsonNode> before = packsAndMailbox();
        String uid = edge2.uid(service);

        drover.restart();

        setRollout("soak: 1ms");
        eventually(() -> assertThat(hub.get(policy).at("/status/observedGeneration"))
                .isEqualTo(hub.get(policy).at("/metadata/generation")));

        assertThat(packsAndMailbox()).isEqualTo(before);
        assertThat(edge2.uid(service)).isEqualTo(uid);
        edge2.delete(namespace);
        eventually(() -> assertThat(edge2.uid(service)).isNotEmpty().isNotEqualTo(uid));
        awaitImage(edge2, "web:1");
        awaitOn(extra, edge2);
    }

    @Test
    void whatIsLostWhileDroverIsDownLeavesAWaitingEdgeAsItIs() {
        breakTheCanary();
        drover.kill();
        stored().forEach(hub::delete);
        drover.start();

        awaitField(hub, policy, "/status/revisions/0/lost", "true");
        letDroverCatchUp();
        assertThat(edgesHolding(extra)).containsExactly(edge2);
        awaitImage(edge2, "web:1");

        hub.apply(web, Manifests.deployment(1, "web:2"));
        awaitImage(edge2, "web:2");
        awaitGone(extra);
        awaitPassed(3);
    }

    @Test
    void anUndoThatIsAskedForWhileDroverIsDownOutlastsTheLossOfItsRecord() {
        hub.apply(web, Manifests.deployment(1, "web:2"));
        hub.apply(settings, Manifests.BLUE);
        awaitPassed(2);
        drover.kill();
        request("action: Undo, revision: 2");
        drover.start();
        awaitImage(edge2, "web:1");
        awaitGone(settings);
        awaitTrue(policy, "RolledBack");

        drover.kill();
        stored().stream().filter(ref -> ref.name().startsWith("rollout-")).forEach(hub::delete);
        edge1.delete(web);
        drover.start();

        awaitImage(edge1, "web:1");
        letDroverCatchUp();
        assertThat(edgesHolding(settings)).isEmpty();
    }

    @Test
    void anUndoRunsNoJobThatTheHubHasDeletedAndWithdrawsNoStatefulSet() {
        ObjectRef job = new ObjectRef("batch/v1", "Job", ns, "migrate");
        ObjectRef database = new ObjectRef("apps/v1", "StatefulSet", ns, "database");
        hub.apply(job, "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'job:1'}]}}}");
        List.of(edge1, edge2).forEach(edge -> FakeControllers.endPods(edge, job, 1, "Succeeded"));
        awaitPassed(2);
        hub.delete(job);
        hub.apply(database, Manifests.deployment(0, "database:1"));
        hub.apply(web, Manifests.deployment(1, "web:2"));
        awaitPassed(3);

        String output = fleet.command("rollout", "undo", ns);

        awaitImage(edge2, "web:1");
        eventually(() -> assertThat(
                        Conditions.reason(Conditions.find(hub.get(policy).path("status"), "RollingOut")))
                .isEqualTo("RolledBack"));
        letDroverCatchUp();
        assertThat(output).contains("Job " + ns + "/migrate", "StatefulSet " + ns + "/database");
        assertThat(edgesHolding(job)).isEmpty();
        assertThat(edgesHolding(database)).containsExactly(edge1, edge2);
    }

    @Test
    void anAgentThatReturnsAfterItsWindowHasClosedWaitsForTheNext() {
        setRollout("approve: [2], windows: [{start: '0 %d * * *', duration: 3h}]"
                .formatted(ZonedDateTime.now(ZoneOffset.UTC).getHour()));
        awaitTrue(policy, "Ready");
        hub.apply(web, Manifests.deployment(1, "web:2"));
        awaitField(hub, policy, "/status/rollout/waiting/reason", "Approval");
        fleet.agent(edge2).kill();
        // The approval lets the change into the mailbox before Drover misses the agent.
        request("action: Approve, revision: 2, wave: 2");
        eventually(() ->
                assertThat(hub.get(ObjectRef.ofWork("edge-2", 1)).toString()).contains("web:2"));

        hub.patch(PULL_EDGE, "spec: {timeZone: Asia/Tokyo}");
        eventually(() -> assertThat(hub.get(ObjectRef.ofIndex("edge-2")).at("/spec/works/0/keep"))
                .hasSize(4));
        fleet.agent(edge2).start();

        eventually(() -> assertThat(awaitProblem(edge2, web, "Held")).contains("waits for a window, which opens at"));
        edge2.delete(web);
        awaitImage(edge2, "web:1");
        hub.patch(PULL_EDGE, "spec: {timeZone: null}");
        awaitImage(edge2, "web:2");
    }
}
