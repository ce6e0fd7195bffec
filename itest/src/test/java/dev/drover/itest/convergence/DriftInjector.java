package dev.drover.itest.convergence;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.itest.convergence.generator.ObjectGenerator;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.JobResult;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.convergence.model.TestStep;
import dev.drover.itest.convergence.oracle.AllowedOutcomes;
import dev.drover.itest.convergence.oracle.CheckpointInterval;
import dev.drover.itest.convergence.oracle.PlacementBounds;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.kube.http.ApiResponse;
import java.util.Set;

/** Acts as an edge's admin, and tells the round what came of it. Each method says whether it did anything. */
record DriftInjector(TestCluster edge, CheckpointInterval round, CopyMetadata marks) {
    private static final String JSON = "application/json";

    /** The object or its Namespace has just gone, come, changed or begun to terminate. */
    private static final Set<Integer> LOST_RACE = Set.of(403, 404, 409);

    boolean meddle(TestStep.Meddling how, ObjectRef ref) {
        CopyId spot = new CopyId(edge.name(), ref);
        if (round.cleared.contains(spot.home())) {
            return false; // What is still in there is about to go.
        }
        return switch (how) {
            case DRIFT -> patch(spot, "", drift(spot.sort()));
            case ADD_A_NOTE -> patch(spot, "", "metadata: {annotations: {%s: mine}}".formatted(CopyMetadata.NOTE));
            case REPORT_READY -> patch(spot, "/status", "status: {conditions: [{type: Ready, status: 'True'}]}");
            case REPORT_UNREADY -> patch(spot, "/status", "status: {conditions: [{type: Ready, status: 'False'}]}");
            case DELETE -> delete(spot);
            case EXPIRE_AN_ENDED_JOB -> JobResult.of(edge.get(ref)).isPresent() && delete(spot);
            case PLANT -> plant(spot, stranger(ref));
            case PLANT_ANOTHER_HUBS -> plant(spot, anotherHubs(ref));
            case PLANT_A_CHILD -> plantChild(spot);
            case SWAP_FOR_A_STRANGER -> delete(spot) && plant(spot, stranger(ref));
        };
    }

    boolean endJob(ObjectRef ref, JobResult end) {
        CopyId spot = new CopyId(edge.name(), ref);
        JsonNode copy = edge.get(ref);
        boolean isDone = !round.cleared.contains(spot.home())
                && JobResult.of(copy).isEmpty()
                && patch(spot, copy, "/status", end.statusYaml(copy));
        if (isDone) {
            round.jobs.noteEnd(spot, copy, end);
        }
        return isDone;
    }

    boolean deleteLedger() {
        boolean isDone = isDone(edge.write("DELETE", marks.edgeLedger().path(), JSON, TestCluster.yaml("{}")));
        if (isDone) {
            round.lostLedgers.add(edge.name());
        }
        return isDone;
    }

    /** Changes or removes only what every body sets, since a field that Drover never set would rightly stay. */
    private static String drift(TestKind sort) {
        return switch (sort) {
            case CONFIG_MAP -> "data: {colour: drifted}";
            case SECRET -> "data: {colour: null}";
            case GADGET -> "spec: {colour: drifted}";
            case SERVICE -> "spec: {selector: {colour: drifted}}";
            case DEPLOYMENT -> "spec: {replicas: 4}";
            case CLUSTER_ROLE -> "rules: [{apiGroups: [''], resources: [pods], verbs: [drifted]}]";
            case NAMESPACE, CLAIM, JOB -> "metadata: {labels: {%s: drifted}}".formatted(ObjectGenerator.TEAM);
        };
    }

    private boolean patch(CopyId spot, String subresource, String yaml) {
        return patch(spot, edge.get(spot.ref()), subresource, yaml);
    }

    private boolean patch(CopyId spot, JsonNode copy, String subresource, String yaml) {
        if (!marks.isOurs(spot.ref(), copy) || CopyMetadata.isDeleting(copy)) {
            return false;
        }
        ObjectNode patch = (ObjectNode) TestCluster.yaml(yaml);
        patch.withObjectProperty("metadata").put("resourceVersion", CopyMetadata.version(copy));
        String path = spot.ref().path() + subresource + "?fieldManager=kubectl-patch";
        return write(spot, edge.write("PATCH", path, "application/merge-patch+json", patch));
    }

    private boolean delete(CopyId spot) {
        JsonNode options = TestCluster.yaml("propagationPolicy: Background");
        boolean isDone = isDone(edge.write("DELETE", spot.ref().path(), JSON, options));
        if (isDone) {
            round.deleted(spot);
        }
        return isDone;
    }

    /** As a controller makes one: with the labels and annotations of a copy, and another name. */
    private boolean plantChild(CopyId parent) {
        JsonNode copy = edge.get(parent.ref());
        if (!marks.isOurs(parent.ref(), copy)) {
            return false;
        }
        ObjectRef ref = parent.ref().named(parent.ref().name() + "-child");
        ObjectNode child = stranger(ref);
        child.withObjectProperty("metadata").set("labels", copy.at("/metadata/labels"));
        child.withObjectProperty("metadata").set("annotations", copy.at("/metadata/annotations"));
        return plant(new CopyId(edge.name(), ref), child);
    }

    private boolean plant(CopyId spot, ObjectNode object) {
        CopyId home = spot.home();
        if (!spot.sort().isNamespaced()) {
            return create(spot, object);
        }
        create(home, stranger(home.ref()));
        JsonNode before = edge.get(home.ref());
        if (!create(spot, object)) {
            return false;
        }
        JsonNode after = edge.get(home.ref());
        boolean isSafe = CopyMetadata.uid(before).equals(CopyMetadata.uid(after))
                && !CopyMetadata.isDeleting(after)
                && (!marks.isOurs(home.ref(), after)
                        || !new AllowedOutcomes(home, round, new PlacementBounds(round)).mayWithdraw);
        if (!isSafe) {
            round.plantedLate.put(spot, CopyMetadata.uid(before));
        }
        return true;
    }

    private boolean create(CopyId spot, ObjectNode object) {
        String path = spot.ref().collection() + "?fieldManager=kubectl-create";
        boolean isDone = write(spot, edge.write("POST", path, JSON, object));
        if (isDone) {
            round.planted.add(spot);
        }
        return isDone;
    }

    /** It has the fields that a body may lack, which adoption must then remove. */
    private static ObjectNode stranger(ObjectRef ref) {
        ObjectNode object =
                (ObjectNode) TestCluster.yaml(ObjectGenerator.content(TestKind.of(ref), 0, "foreign", true));
        object.put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
        object.putObject("metadata").put("name", ref.name());
        return object;
    }

    private static ObjectNode anotherHubs(ObjectRef ref) {
        ObjectNode object = stranger(ref);
        object.withObject("/metadata/labels").put(CopyMetadata.HUB, "another-hub");
        object.withObject("/metadata/annotations")
                .put(CopyMetadata.OBJECT, CopyMetadata.identity(ref))
                .put(CopyMetadata.REMOVAL, ExpectedRemoval.DELETE.word);
        return object;
    }

    private boolean write(CopyId spot, ApiResponse response) {
        boolean isDone = isDone(response);
        if (isDone) {
            round.wrote(spot, response.json());
        }
        return isDone;
    }

    private boolean isDone(ApiResponse response) {
        assertThat(response.isOk() || LOST_RACE.contains(response.code()))
                .withFailMessage(() -> edge + " answered " + response + ": " + response.message())
                .isTrue();
        return response.isOk();
    }
}
