package dev.drover.itest.pull;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static dev.drover.itest.support.Manifests.BLUE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.itest.support.Manifests;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.PullEdges;
import dev.drover.itest.support.process.AgentProcess;
import dev.drover.itest.support.process.FaultProxy;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests an edge with a mailbox: one that is missing, outdated or malformed, and what its agent writes on the hub. */
@PullEdges(value = "edge-2", isFixed = true)
class MailboxIT extends AgentTestBase {
    private static final String MAILBOX = "drover-edge-edge-2";
    private static final ObjectRef INDEX = ObjectRef.ofIndex("edge-2");
    private static final ObjectRef WORK = ObjectRef.ofWork("edge-2", 1);
    private static final ObjectRef LEASE = ObjectRef.ofAgentLease("edge-2");

    @Test
    void aDeletedMailboxTakesNothingAwayAndIsBuiltAgainWithWhatChangedMeanwhile() {
        deliver();
        String uid = edge2.uid(settings);
        drover.kill();
        hub.delete(extra);
        hub.delete(ObjectRef.ofNamespace(MAILBOX));
        eventually(() -> assertThat(hub.has(ObjectRef.ofNamespace(MAILBOX))).isFalse());
        eventually(() -> assertThat(fleet.agent(edge2).log()).contains("The hub refuses the agent's credentials"));
        assertThat(edgesHolding(extra)).contains(edge2);

        drover.start();
        awaitGone(extra);
        hub.apply(settings, BLUE);
        awaitField(edge2, settings, "/data/colour", "blue");
        assertThat(edge2.uid(settings)).isEqualTo(uid);
    }

    @Test
    void anOlderMailboxOrOneInAnotherFormatIsNotObeyed() {
        deliver();
        letDroverCatchUp(); // What earlier tests left goes first, and the counter need not rise for the next edit.
        Map<ObjectRef, JsonNode> older = new LinkedHashMap<>();
        eventually(() -> assertThat(hub.get(INDEX).path("spec").has("withdraw")).isFalse());
        hub.listLike(WORK)
                .forEach(work -> older.put(WORK.named(work.at("/metadata/name").asText()), work.path("spec")));
        older.put(INDEX, hub.get(INDEX).path("spec"));
        hub.apply(settings, BLUE);
        awaitField(edge2, settings, "/data/colour", "blue");
        drover.kill();

        older.forEach(this::replaceSpec);
        eventually(() -> assertThat(fleet.agent(edge2).log()).contains("older than what the edge has had"));
        expectRepairTo("blue");

        // A backup can fall between two writes. The hub is still told what the edge holds.
        older.keySet().stream().filter(ref -> !ref.equals(INDEX)).forEach(hub::delete);
        eventually(() -> assertThat(hub.get(LEASE).at("/metadata/annotations").has("drover.dev/strays"))
                .isTrue());

        ObjectNode strange = older.get(INDEX).deepCopy();
        strange.put("format", 99)
                .put("count", Long.MAX_VALUE)
                .putArray("withdraw")
                .add("ConfigMap/" + ns + "/extra");
        replaceSpec(INDEX, strange);
        eventually(() -> assertThat(hub.get(LEASE).toString()).contains("UnknownFormat"));
        expectRepairTo("blue");
        assertThat(edgesHolding(extra)).contains(edge2);
    }

    @Test
    void aPlanReadsTheMailboxAndKnowsThatAReleasedCopyKeepsItsNamespace() {
        hub.apply(settings, "metadata: {annotations: {drover.dev/on-removal: Orphan}}");
        propagate(only(edge2));
        awaitTrue(policy, "Ready");
        drover.kill();
        hub.delete(policy);
        assertThat(Json.parse(fleet.command("plan", "-o", "json")).valueStream())
                .map(step ->
                        step.path("action").asText() + " " + step.path("object").asText())
                .filteredOn(step -> step.contains(ns))
                .containsExactlyInAnyOrder("release " + settings, "release " + namespace);
        emptyEdgesLater();
    }

    private void replaceSpec(ObjectRef ref, JsonNode spec) {
        ArrayNode patch = Json.array();
        patch.addObject().put("op", "replace").put("path", "/spec").set("value", spec);
        assertThat(hub.write("PATCH", ref.path(), "application/json-patch+json", patch)
                        .isOk())
                .isTrue();
    }

    @Test
    void restartsRewriteNothingAndAnIdleAgentOnlyRenewsItsLease(@TempDir Path folder) throws Exception {
        hub.apply(web, Manifests.deployment());
        deliver();
        AgentProcess agent = fleet.agent(edge2);
        eventually(() -> assertThat(
                        fleet.command("status", "--edge", edge2.name()).lines().skip(1))
                .allMatch(line -> line.contains(ns) && line.contains(" Ready ")));
        eventually(() -> assertThat(hub.get(INDEX).path("spec").has("withdraw")).isFalse());
        List<JsonNode> mailbox = Stream.concat(hub.listLike(WORK).stream(), Stream.of(hub.get(INDEX)))
                .toList();
        Map<String, Long> writes = edge2.writes("");
        try (FaultProxy link = new FaultProxy(hub, folder)) {
            agent.startAs(link.through(agent.credentials()));
            drover.restart();
            eventually(() -> assertThat(drover.process().output()).contains("Edge edge-2 is Ready"));
            int before = link.calls.size();
            eventually(() -> assertThat(link.calls).hasSizeGreaterThan(before + 1));
            assertThat(link.calls.stream().skip(before))
                    .allMatch(call -> call.isWrite() && call.path().contains("/leases/"));
        }
        assertThat(Stream.concat(hub.listLike(WORK).stream(), Stream.of(hub.get(INDEX))))
                .isEqualTo(mailbox);
        for (String plural : List.of("secrets", "configmaps", "deployments")) {
            assertThat(edge2.writes("").get(plural)).as("writes of %s", plural).isEqualTo(writes.get(plural));
        }
    }
}
