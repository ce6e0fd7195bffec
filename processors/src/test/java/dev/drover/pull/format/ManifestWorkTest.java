package dev.drover.pull.format;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.put;
import static dev.drover.Fixtures.yaml;
import static dev.drover.pull.format.WorkManifestFixtures.inSync;
import static dev.drover.pull.format.WorkManifestFixtures.manifest;
import static dev.drover.pull.format.WorkManifestFixtures.status;
import static dev.drover.pull.format.WorkManifestFixtures.work;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.SyncOptions;
import dev.drover.core.team.PodSecurityLevel;
import dev.drover.core.team.TeamRights;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ManifestWorkTest {
    private static final String REPORT = "/resourceStatus/manifests/0/statusFeedback/values/0/fieldValue";

    private final WorkManifest mine = manifest("mine", "red");

    @Test
    void aManifestArrivesWithEveryOptionAndEveryField() {
        DesiredState.Put put = put(
                object("Gadget.example.com/shop/lamp", "spec: {none: null, empty: [], big: 123456789012345678}"),
                new SyncOptions(true, DeletionPolicy.ORPHAN, true, false, List.of("/spec/big"), true)
                        .with(new TeamRights("admin", PodSecurityLevel.RESTRICTED)));
        WorkManifest sent = WorkManifest.of(put);
        assertThat(work(List.of(sent), Json.object()).manifests()).containsExactly(sent);
        assertThat(sent.put()).isEqualTo(put);
    }

    @Test
    void theDigestFollowsTheOptionsButNotASuspension() {
        ObjectNode object = object("ConfigMap/shop/mine", "data: {colour: red}");
        assertThat(WorkManifest.of(put(object, new SyncOptions(false, DeletionPolicy.DELETE, false, true)))
                        .digest())
                .isEqualTo(mine.digest());
        assertThat(WorkManifest.of(put(object, new SyncOptions(true, DeletionPolicy.DELETE, false, false)))
                        .digest())
                .isNotEqualTo(mine.digest());
    }

    @Test
    void aWorkOfTheFirstFormatIsRead() {
        ManifestWork work = ManifestWork.read(yaml("""
                metadata: {name: copies-1}
                spec:
                  workload:
                    manifests:
                    - {apiVersion: v1, kind: Secret, metadata: {name: not-drovers}}
                    - apiVersion: apps/v1
                      kind: Deployment
                      metadata:
                        name: web
                        namespace: shop
                        labels: {drover.dev/hub: hub-1}
                        annotations:
                          drover.dev/hash: h
                          drover.dev/source: Deployment.apps/shop/web
                          drover.dev/letter: '{"seal":"s","uid":"u","removal":"Delete","adopt":true,"recreate":true,
                            "policies":["Propagation.drover.dev//p"],"edgeOwned":["/spec/replicas"]}'
                status:
                  resourceStatus:
                    manifests:
                    - resourceMeta: {group: apps, kind: Deployment, namespace: shop, name: web}
                      statusFeedback:
                        values:
                        - name: drover.dev/report
                          fieldValue:
                            string: '{"seal":"s","met":true,"pod":"p","copy":{"hash":"h","removal":"Delete","count":5,
                              "replicas":2,"observed":true,"waitsFor":"w","status":{"readyReplicas":1}}}'
                """), null, new ValueInterner());
        assertThat(work.manifests()).singleElement().satisfies(manifest -> {
            assertThat(manifest.put().options())
                    .isEqualTo(new SyncOptions(
                            true, DeletionPolicy.DELETE, false, false, List.of("/spec/replicas"), false));
            assertThat(manifest.put().origin())
                    .isEqualTo(new DesiredState.Origin("u", List.of(key("Propagation.drover.dev//p")), true));
            assertThat(List.of(
                            manifest.hub(),
                            manifest.digest(),
                            manifest.put().hash(),
                            manifest.put().version()))
                    .containsExactly("hub-1", "s", "h", "v1");
        });
        AgentCopyStatus copyStatus = work.statuses().get(key("Deployment.apps/shop/web"));
        assertThat(copyStatus.isInSync()).isTrue();
        assertThat(copyStatus.observed().statusDigest())
                .isEqualTo(new ObservedCopy.StatusDigest(new CanonicalJson("{\"readyReplicas\":1}"), 2, true, "w"));
    }

    @Test
    void aReportCountsOnlyForTheManifestsOfItsWork() {
        WorkManifest others = manifest("others", "red");
        ObjectNode status = status(List.of(mine, others), inSync(mine), inSync(others));
        assertThat(work(List.of(mine), status).statuses()).isEqualTo(Map.of(mine.key(), inSync(mine)));
    }

    @Test
    void aReportThatIsTooLargeOrNotJsonIsAProblemAndNeverInSync() {
        for (String text : List.of(
                "{\"met\":true,\"pod\":\"" + "x".repeat(AgentCopyStatus.MAX_CHARS) + "\"}", "met", "[".repeat(5000))) {
            ObjectNode status = status(List.of(mine), inSync(mine));
            ((ObjectNode) status.at(REPORT)).put("string", text);
            AgentCopyStatus read = work(List.of(mine), status).statuses().get(mine.key());
            assertThat(read.isInSync()).isFalse();
            assertThat(read.problem().message()).contains("64 KiB");
        }
    }

    @Test
    void anAgentCutsALargeStatusDownToItsSmallFields() {
        ObservedCopy small = WorkManifestFixtures.observed(mine.put(), DeletionPolicy.DELETE);
        CanonicalJson status = CanonicalJson.of(yaml("{phase: Up, log: " + "x".repeat(100_000) + "}"));
        ObservedCopy large = new ObservedCopy(
                small.source(),
                "9",
                small.spec(),
                List.of(),
                new ObservedCopy.StatusDigest(status, 0, true, null),
                small.provenance(),
                0);
        CopyState copy = new CopyState(
                mine.source(), new CopyState.Desire.Wanted(false), null, null, large, 9, DeliveryState.NONE);
        AgentCopyStatus sent = AgentCopyStatus.of(mine.key(), mine.digest(), true, copy, null, "", 1000);
        AgentCopyStatus read =
                work(List.of(mine), status(List.of(mine), sent)).statuses().get(mine.key());
        assertThat(read).isEqualTo(sent);
        assertThat(read.observed().statusDigest().status().text()).isEqualTo("{\"phase\":\"Up\"}");
    }
}
