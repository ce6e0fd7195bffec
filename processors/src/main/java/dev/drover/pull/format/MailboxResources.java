package dev.drover.pull.format;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.state.HubQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Builds a mailbox's Namespace and its agent's RoleBinding, both owned by the EdgeCluster with this UID. {@code join}
 * creates them, and the running Drover does so again whenever one is missing.
 */
public record MailboxResources(String edge, String edgeUid) {
    private static final String RBAC = "rbac.authorization.k8s.io";

    /** The writes that create the resources which the hub's complete lists lack. */
    public static List<MailboxWrite> missing(String edge, HubQueries hub) {
        Predicate<ObjectKey> isMissing =
                part -> hub.syncState(part.kind()).isComplete() && hub.get(part).isEmpty();
        List<MailboxWrite> writes = new ArrayList<>();
        hub.get(ObjectKey.ofEdge(edge)).ifPresent(edgeCluster -> {
            MailboxResources resources = new MailboxResources(edge, edgeCluster.uid());
            if (isMissing.test(resources.namespace())) {
                writes.add(new MailboxWrite.CreateResource(resources.createNamespace()));
            }
            if (isMissing.test(resources.binding())) {
                writes.add(new MailboxWrite.CreateResource(resources.createBinding()));
            }
        });
        return writes;
    }

    /** The write that deletes the agent's RoleBinding, if the EdgeCluster that owns the RoleBinding has gone. */
    public static List<MailboxWrite> revocation(String edge, HubQueries hub) {
        boolean isGone = hub.syncState(Kind.EDGE).isComplete()
                && hub.get(ObjectKey.ofEdge(edge)).isEmpty();
        return hub.get(bindingOf(edge)).stream()
                .filter(binding -> isGone && ownerKinds(binding).equals(List.of(Kind.EDGE.name())))
                .<MailboxWrite>map(MailboxWrite.DeleteBinding::new)
                .toList();
    }

    private static List<String> ownerKinds(HubObject object) {
        return object.at("/metadata/ownerReferences").findValuesAsText("kind");
    }

    public ObjectKey namespace() {
        return ObjectKey.ofNamespace(MailboxNames.namespace(edge));
    }

    public ObjectKey binding() {
        return bindingOf(edge);
    }

    private static ObjectKey bindingOf(String edge) {
        return new ObjectKey(new Kind(RBAC, "RoleBinding"), MailboxNames.namespace(edge), MailboxNames.AGENT);
    }

    public ApiRequest createNamespace() {
        return ApiRequest.create(ApiPaths.collection("v1", "namespaces", ""), owned(namespace()));
    }

    public ApiRequest createBinding() {
        ObjectNode binding = owned(binding());
        binding.putObject("roleRef")
                .put("apiGroup", RBAC)
                .put("kind", "ClusterRole")
                .put("name", MailboxNames.AGENT);
        ObjectNode subject = binding.putArray("subjects").addObject().put("kind", "ServiceAccount");
        subject.put("namespace", Ownership.SYSTEM_NAMESPACE).put("name", MailboxNames.account(edge));
        return ApiRequest.create(
                ApiPaths.collection(RBAC + "/v1", "rolebindings", MailboxNames.namespace(edge)), binding);
    }

    /** An empty object in version v1, which the hub's garbage collector deletes once the EdgeCluster has gone. */
    public ObjectNode owned(ObjectKey key) {
        ObjectNode object = MailboxCodecs.newObject(key.kind(), "v1");
        ObjectNode metadata = object.putObject("metadata").put("name", key.name());
        if (key.isNamespaced()) {
            metadata.put("namespace", key.namespace());
        }
        ObjectNode owner = MailboxCodecs.newObject(Kind.EDGE, "v1alpha1");
        metadata.putArray("ownerReferences").add(owner.put("name", edge).put("uid", edgeUid));
        return object;
    }
}
