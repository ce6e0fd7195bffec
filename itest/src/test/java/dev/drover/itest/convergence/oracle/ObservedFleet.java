package dev.drover.itest.convergence.oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.drover.itest.convergence.model.CopyId;
import dev.drover.itest.convergence.model.CopyMetadata;
import dev.drover.itest.convergence.model.ExpectedRemoval;
import dev.drover.itest.convergence.model.ModelPolicy;
import dev.drover.itest.convergence.model.RevisionModel;
import dev.drover.itest.convergence.model.TestKind;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.TestFleet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A snapshot of the real servers: each object with one of the test's names, or with an ownership label of Drover's. */
public record ObservedFleet(Map<ObjectRef, JsonNode> hub, Map<CopyId, JsonNode> edges) {
    public static final ObservedFleet EMPTY = new ObservedFleet(Map.of(), Map.of());

    public static ObservedFleet of(TestFleet fleet) {
        Map<CopyId, JsonNode> edges = new HashMap<>();
        for (TestCluster edge : fleet.edges) {
            read(edge).forEach((ref, object) -> edges.put(new CopyId(edge.name(), ref), object));
        }
        Map<ObjectRef, JsonNode> hub = read(fleet.hub);
        hub.putAll(list(fleet.hub, ObjectRef.ofPolicy("")));
        hub.putAll(list(fleet.hub, ObjectRef.ofEdge("")));
        return new ObservedFleet(hub, edges);
    }

    public JsonNode at(CopyId copyId) {
        return edges.getOrDefault(copyId, MissingNode.getInstance());
    }

    Stream<CopyId> copies(CopyMetadata ownership) {
        return edges.keySet().stream().filter(copyId -> ownership.isOurs(copyId.ref(), at(copyId)));
    }

    public JsonNode onHub(ObjectRef ref) {
        return hub.getOrDefault(ref, MissingNode.getInstance());
    }

    /** Whether an edge shows WithdrawalHeld. {@link BrakeChecks} checks that it has cause to. */
    public boolean isBraked(String edge) {
        return TestFleet.hasTrueCondition(onHub(ObjectRef.ofEdge(edge)), "WithdrawalHeld");
    }

    /** Whether the brake keeps an unwanted copy. The brake holds no drain, and no copy that is to be released. */
    boolean isHeldByTheBrake(CopyId copyId) {
        return isBraked(copyId.edge())
                && !onHub(ObjectRef.ofEdge(copyId.edge())).at("/spec/drain").asBoolean()
                && CopyMetadata.annotation(at(copyId), CopyMetadata.REMOVAL).equals(ExpectedRemoval.DELETE.text);
    }

    /** Returns the edges that a policy's status lists. {@link PlacementBounds} checks that the choice was allowed. */
    public List<String> chosenBy(ModelPolicy policy) {
        return onHub(ObjectRef.ofPolicy(policy.name()))
                .at("/status/clusters")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    private static Map<ObjectRef, JsonNode> read(TestCluster cluster) {
        Map<ObjectRef, JsonNode> objects = new HashMap<>();
        for (TestKind kind : TestKind.values()) {
            objects.putAll(list(cluster, kind.ref("", "")));
        }
        objects.entrySet().removeIf(each -> !matters(each.getKey(), each.getValue()));
        return objects;
    }

    private static boolean matters(ObjectRef ref, JsonNode object) {
        boolean isMarked = CopyMetadata.hasAnOwner(ref, object)
                || !CopyMetadata.label(object, CopyMetadata.RELEASED_BY).isEmpty();
        boolean isNamed =
                ref.namespace().startsWith(TestKind.PREFIX) || ref.name().startsWith(TestKind.PREFIX);
        return !RevisionModel.owns(ref) && (isMarked || (isNamed && !ref.name().equals("kube-root-ca.crt")));
    }

    private static Map<ObjectRef, JsonNode> list(TestCluster cluster, ObjectRef like) {
        Map<ObjectRef, JsonNode> objects = new HashMap<>();
        for (JsonNode object : cluster.listLike(like)) {
            String namespace = object.at("/metadata/namespace").asText();
            String name = object.at("/metadata/name").asText();
            objects.put(new ObjectRef(like.apiVersion(), like.kind(), namespace, name), object);
        }
        return objects;
    }
}
