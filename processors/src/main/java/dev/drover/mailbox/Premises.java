package dev.drover.mailbox;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Request;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.store.HubStore;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * A mailbox's Namespace, and the binding that lets its agent in. Both go with the EdgeCluster that has this UID.
 * {@code join} creates them, and the running Drover does so again whenever one is missing.
 */
public record Premises(String edge, String edgeUid) {
    private static final String RBAC = "rbac.authorization.k8s.io";

    /** The writes for the parts that complete listings of the hub lack. */
    static List<Errand> missing(String edge, HubStore hub) {
        Predicate<ObjectKey> isMissing =
                part -> hub.listing(part.kind()).isComplete() && hub.get(part).isEmpty();
        List<Errand> errands = new ArrayList<>();
        hub.get(ObjectKey.ofEdge(edge))
                .map(object -> new Premises(edge, object.uid()))
                .ifPresent(premises -> {
                    if (isMissing.test(premises.namespace())) {
                        errands.add(new Errand.Build(premises.createNamespace()));
                    }
                    if (isMissing.test(premises.binding())) {
                        errands.add(new Errand.Build(premises.createBinding()));
                    }
                });
        return errands;
    }

    public ObjectKey namespace() {
        return ObjectKey.ofNamespace(Addresses.namespace(edge));
    }

    public ObjectKey binding() {
        return new ObjectKey(new Kind(RBAC, "RoleBinding"), Addresses.namespace(edge), Addresses.AGENT);
    }

    public Request createNamespace() {
        return Request.create(ApiPaths.collection("v1", "namespaces", ""), owned(namespace()));
    }

    public Request createBinding() {
        ObjectNode binding = owned(binding());
        binding.putObject("roleRef")
                .put("apiGroup", RBAC)
                .put("kind", "ClusterRole")
                .put("name", Addresses.AGENT);
        binding.putArray("subjects")
                .addObject()
                .put("kind", "ServiceAccount")
                .put("namespace", Marks.SYSTEM_NAMESPACE)
                .put("name", Addresses.account(edge));
        return Request.create(ApiPaths.collection(RBAC + "/v1", "rolebindings", Addresses.namespace(edge)), binding);
    }

    /** An empty object in version v1, which the hub's garbage collector deletes once the EdgeCluster has gone. */
    public ObjectNode owned(ObjectKey key) {
        ObjectNode object = Json.object()
                .put("apiVersion", key.kind().apiVersion("v1"))
                .put("kind", key.kind().name());
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        metadata.putArray("ownerReferences")
                .addObject()
                .put("apiVersion", Kind.EDGE.apiVersion("v1alpha1"))
                .put("kind", Kind.EDGE.name())
                .put("name", edge)
                .put("uid", edgeUid);
        return object;
    }
}
