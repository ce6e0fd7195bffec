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
import dev.drover.kube.ApiResponse;
import java.util.Set;

/**
 * Changes an edge as its admin might, and records each change in the current round. Each action returns whether it had
 * any effect.
 */
record DriftInjector(TestCluster edge, CheckpointInterval round, CopyMetadata ownership) {
    private static final String JSON = "application/json";

    /** These codes mean that the object or its Namespace has just been created, changed or deleted. */
    private static final Set<Integer> LOST_RACE = Set.of(403, 404, 409);

    boolean perform(TestStep.EdgeActionType how, ObjectRef ref) {
        CopyId copyId = new CopyId(edge.name(), ref);
        if (round.cleared.contains(copyId.namespaceId())) {
            // The contents of a deleted Namespace are about to be deleted too.
            return false;
        }
        return switch (how) {
            case DRIFT -> patch(copyId, "", drift(copyId.kind()));
            case ADD_A_NOTE -> patch(copyId, "", "metadata: {annotations: {%s: mine}}".formatted(CopyMetadata.NOTE));
            case REPORT_READY -> patch(copyId, "/status", "status: {conditions: [{type: Ready, status: 'True'}]}");
            case REPORT_UNREADY -> patch(copyId, "/status", "status: {conditions: [{type: Ready, status: 'False'}]}");
            case DELETE -> delete(copyId);
            case EXPIRE_AN_ENDED_JOB -> JobResult.of(edge.get(ref)).isPresent() && delete(copyId);
            case CREATE_UNMANAGED -> createUnmanaged(copyId, unmanaged(ref));
            case CREATE_OTHER_HUBS_COPY -> createUnmanaged(copyId, otherHubsCopy(ref));
            case CREATE_CHILD -> createChild(copyId);
            case REPLACE_WITH_UNMANAGED -> delete(copyId) && createUnmanaged(copyId, unmanaged(ref));
        };
    }

    boolean endJob(ObjectRef ref, JobResult end) {
        CopyId copyId = new CopyId(edge.name(), ref);
        JsonNode copy = edge.get(ref);
        boolean isDone = !round.cleared.contains(copyId.namespaceId())
                && JobResult.of(copy).isEmpty()
                && patch(copyId, copy, "/status", end.statusYaml(copy));
        if (isDone) {
            round.jobs.noteEnd(copyId, copy, end);
        }
        return isDone;
    }

    boolean deleteLedger() {
        boolean isDone = isDone(edge.write("DELETE", ownership.edgeLedger().path(), JSON, TestCluster.yaml("{}")));
        if (isDone) {
            round.lostLedgers.add(edge.name());
        }
        return isDone;
    }

    /** Changes or removes only what every body sets, since a field that Drover never set would rightly stay. */
    private static String drift(TestKind kind) {
        return switch (kind) {
            case CONFIG_MAP -> "data: {colour: drifted}";
            case SECRET -> "data: {colour: null}";
            case GADGET -> "spec: {colour: drifted}";
            case SERVICE -> "spec: {selector: {colour: drifted}}";
            case DEPLOYMENT -> "spec: {replicas: 4}";
            case CLUSTER_ROLE -> "rules: [{apiGroups: [''], resources: [pods], verbs: [drifted]}]";
            case NAMESPACE, CLAIM, JOB -> "metadata: {labels: {%s: drifted}}".formatted(ObjectGenerator.TEAM);
        };
    }

    private boolean patch(CopyId copyId, String subresource, String yaml) {
        return patch(copyId, edge.get(copyId.ref()), subresource, yaml);
    }

    private boolean patch(CopyId copyId, JsonNode copy, String subresource, String yaml) {
        if (!ownership.isOurs(copyId.ref(), copy) || CopyMetadata.isDeleting(copy)) {
            return false;
        }
        ObjectNode patch = (ObjectNode) TestCluster.yaml(yaml);
        patch.withObjectProperty("metadata").put("resourceVersion", CopyMetadata.version(copy));
        String path = copyId.ref().path() + subresource + "?fieldManager=kubectl-patch";
        return write(copyId, edge.write("PATCH", path, "application/merge-patch+json", patch));
    }

    private boolean delete(CopyId copyId) {
        JsonNode options = TestCluster.yaml("propagationPolicy: Background");
        boolean isDone = isDone(edge.write("DELETE", copyId.ref().path(), JSON, options));
        if (isDone) {
            round.deleted(copyId);
        }
        return isDone;
    }

    /** Creates an object as a controller would: with the labels and annotations of a copy, and another name. */
    private boolean createChild(CopyId parent) {
        JsonNode copy = edge.get(parent.ref());
        if (!ownership.isOurs(parent.ref(), copy)) {
            return false;
        }
        ObjectRef ref = parent.ref().named(parent.ref().name() + "-child");
        ObjectNode child = unmanaged(ref);
        child.withObjectProperty("metadata").set("labels", copy.at("/metadata/labels"));
        child.withObjectProperty("metadata").set("annotations", copy.at("/metadata/annotations"));
        return createUnmanaged(new CopyId(edge.name(), ref), child);
    }

    private boolean createUnmanaged(CopyId copyId, ObjectNode object) {
        CopyId namespaceId = copyId.namespaceId();
        if (!copyId.kind().isNamespaced()) {
            return create(copyId, object);
        }
        create(namespaceId, unmanaged(namespaceId.ref()));
        JsonNode before = edge.get(namespaceId.ref());
        if (!create(copyId, object)) {
            return false;
        }
        JsonNode after = edge.get(namespaceId.ref());
        boolean isSafe = CopyMetadata.uid(before).equals(CopyMetadata.uid(after))
                && !CopyMetadata.isDeleting(after)
                && (!ownership.isOurs(namespaceId.ref(), after)
                        || !new AllowedOutcomes(namespaceId, round, new PlacementBounds(round)).mayWithdraw);
        if (!isSafe) {
            round.unmanagedCreatedLate.put(copyId, CopyMetadata.uid(before));
        }
        return true;
    }

    private boolean create(CopyId copyId, ObjectNode object) {
        String path = copyId.ref().collection() + "?fieldManager=kubectl-create";
        boolean isDone = write(copyId, edge.write("POST", path, JSON, object));
        if (isDone) {
            round.unmanagedCreated.add(copyId);
        }
        return isDone;
    }

    /** Builds an unmanaged object that has all the optional fields, which an adoption must then remove. */
    private static ObjectNode unmanaged(ObjectRef ref) {
        ObjectNode object =
                (ObjectNode) TestCluster.yaml(ObjectGenerator.content(TestKind.of(ref), 0, "foreign", true));
        object.put("apiVersion", ref.apiVersion()).put("kind", ref.kind());
        object.putObject("metadata").put("name", ref.name());
        return object;
    }

    private static ObjectNode otherHubsCopy(ObjectRef ref) {
        ObjectNode object = unmanaged(ref);
        object.withObject("/metadata/labels").put(CopyMetadata.HUB, "another-hub");
        object.withObject("/metadata/annotations")
                .put(CopyMetadata.OBJECT, CopyMetadata.identity(ref))
                .put(CopyMetadata.REMOVAL, ExpectedRemoval.DELETE.text);
        return object;
    }

    private boolean write(CopyId copyId, ApiResponse response) {
        boolean isDone = isDone(response);
        if (isDone) {
            round.wrote(copyId, response.json());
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
