package dev.drover.render.rules;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.Fixtures;
import dev.drover.GoldenFiles;
import dev.drover.core.Json;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.HubEpoch;
import dev.drover.delivery.fields.UnknownFields;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Pins the marks and the hash on a rendered copy. A different hash would make an upgrade rewrite every copy. */
class CopyMarksGoldenTest {
    private static final long COUNTER = 1_767_225_600_000L;

    private static final String DEPLOYMENT = """
            metadata: {uid: uid-1, resourceVersion: '12', labels: {app: web}, annotations: {note: "gr\\xfcn"}}
            spec:
              replicas: 2
              selector: {matchLabels: {app: web}}
              template:
                metadata: {labels: {app: web}}
                spec: {hostUsers: false, containers: [{name: web, image: 'web:1', ports: [{containerPort: 80}]}]}
            status: {replicas: 2}""";

    private static DesiredState.Put render(String id, String fields) {
        return Fixtures.put(Fixtures.object(id, fields), Fixtures.REFUSE);
    }

    private static void assertWrittenAndReadBack(String file, DesiredState.Put put, DeletionPolicy removal) {
        GoldenFiles.assertMatches(file, put.stamped(COUNTER));

        ObjectNode stored = GoldenFiles.read(file);
        assertThat(Ownership.owner(stored)).contains(Fixtures.HUB_ID);
        assertThat(Ownership.annotation(stored, Ownership.HASH)).isEqualTo(put.hash());
        assertThat(HubEpoch.parse(Ownership.annotation(stored, Ownership.COUNT)))
                .isEqualTo(COUNTER);
        assertThat(DeletionPolicy.parse(Ownership.annotation(stored, Ownership.REMOVAL)))
                .isEqualTo(removal);
    }

    @Test
    void aDeploymentHasTheUsualMarks() {
        assertWrittenAndReadBack(
                "copy-deployment", render("Deployment.apps/shop/web", DEPLOYMENT), DeletionPolicy.DELETE);
    }

    @Test
    void theHashLeavesOutEdgeOwnedFieldsAndIncludesOmittedOnes() {
        DesiredState.Put whole = Fixtures.put(
                Fixtures.object("Deployment.apps/shop/web", DEPLOYMENT),
                Fixtures.REFUSE.withEdgeOwned("/spec/replicas"));
        UnknownFields unknown = new UnknownFields("schema", List.of("/spec/template/spec/hostUsers"));

        assertWrittenAndReadBack("copy-omitted-fields", unknown.omitFrom(whole), DeletionPolicy.DELETE);
    }

    @Test
    void aJobNamesTheUidOfTheHubsJob() {
        String job = "spec: {template: {spec: {restartPolicy: Never, containers: [{name: run, image: 'run:1'}]}}}";

        assertWrittenAndReadBack("copy-job", render("Job.batch/shop/migrate", job), DeletionPolicy.DELETE);
    }

    @Test
    void aPodHasTheHashesOfItsSpec() {
        String pod = "spec: {containers: [{name: run, image: 'run:1'}], tolerations: [{key: gpu, operator: Exists}]}";

        assertWrittenAndReadBack("copy-pod", render("Pod/shop/tool", pod), DeletionPolicy.DELETE);
    }

    @Test
    void aClaimIsMarkedToBeOrphaned() {
        String claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}";

        assertWrittenAndReadBack("copy-claim", render("PersistentVolumeClaim/shop/data", claim), DeletionPolicy.ORPHAN);
    }

    @Test
    void theMarksKeepTheirNames() {
        ObjectNode names = Json.object();
        Ownership.LABELS.stream().sorted().forEach(names.putArray("labels")::add);
        Ownership.ANNOTATIONS.stream().sorted().forEach(names.putArray("annotations")::add);

        GoldenFiles.assertMatches("mark-names", names);
    }
}
