package dev.drover.dialect.kubestellar;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectContext;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SelectionCandidate;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Builds a BindingPolicy's Binding, which lists the selected objects and edges. No delivery waits for it. */
final class BindingBuilder {
    /** Exceeds the bytes of an entry beside its names, so that most Bindings are known to fit without being built. */
    private static final int ENTRY_OVERHEAD = 256;

    private static final int DESTINATION_OVERHEAD = Json.itemSize(Json.object().put("clusterId", ""));

    private static final Comparator<SelectionCandidate> ORDER = Comparator.comparing(
                    (SelectionCandidate each) -> each.resource().kind().group())
            .thenComparing(BindingBuilder::version)
            .thenComparing(each -> each.resource().plural())
            .thenComparing(each -> each.key().namespace())
            .thenComparing(each -> each.key().name());

    private final ObjectNode spec = Json.object();
    private int bytesLeft = GeneratedObjects.MAX_LIST_BYTES;
    private boolean isTruncated;

    private BindingBuilder(BindingPolicy policy, DialectContext context) {
        spec.putObject("workload");
        context.edgesOf(policy)
                .forEach(edge -> add("/destinations", Json.object().put("clusterId", edge)));
        HubView hub = context.hub();
        boolean hasChosen = context.decision(policy) instanceof PlacementDecision.Chosen;
        // An unknown match or decision neither adds an object to the list nor removes one.
        context.objectsOf(policy.key()).stream()
                .flatMap(key -> hub.get(key).flatMap(hub::candidate).stream())
                .filter(candidate -> (hasChosen && policy.selects(candidate) == MatchResult.YES)
                        || policy.storedBinding(hub).contains(candidate))
                .sorted(ORDER)
                .takeWhile(candidate -> !isTruncated)
                .forEach(candidate -> addObject(candidate, policy));
    }

    private void add(String list, ObjectNode entry) {
        bytesLeft -= Json.itemSize(entry);
        isTruncated = bytesLeft < 0;
        if (!isTruncated) {
            spec.withArray(list).add(entry);
        }
    }

    private void addObject(SelectionCandidate candidate, BindingPolicy policy) {
        ObjectKey key = candidate.key();
        ObjectNode entry = Json.object()
                .put("group", key.kind().group())
                .put("version", version(candidate))
                .put("resource", candidate.resource().plural())
                .put("name", key.name())
                .put("resourceVersion", candidate.object().resourceVersion());
        if (key.isNamespaced()) {
            entry.put("namespace", key.namespace());
        }
        policy.modulation(candidate).putInto(entry);
        add(candidate.resource().isNamespaced() ? "/workload/namespaceScope" : "/workload/clusterScope", entry);
    }

    private static String version(SelectionCandidate candidate) {
        return Kind.versionIn(candidate.object().apiVersion());
    }

    static ObjectKey keyOf(ObjectKey policy) {
        return new ObjectKey(KubeStellarKinds.BINDING, "", policy.name());
    }

    /** The error for a policy's status if its Binding is too large to list everything. */
    static Optional<String> truncationWarning(BindingPolicy policy, DialectContext context) {
        long each = ENTRY_OVERHEAD
                + 4L * String.join(",", policy.allModulations().collectors()).length();
        long upperBound = context.objectsOf(policy.key()).stream()
                        .mapToLong(key -> each + key.id().length())
                        .sum()
                + context.edgesOf(policy).stream()
                        .mapToLong(edge -> DESTINATION_OVERHEAD + edge.length())
                        .sum();
        boolean mayBeCut = policy.key().is(KubeStellarKinds.POLICY) && upperBound > GeneratedObjects.MAX_LIST_BYTES;
        return mayBeCut && new BindingBuilder(policy, context).isTruncated
                ? Optional.of("the Binding's lists are cut at 1 MiB; what they leave out is delivered all the same")
                : Optional.empty();
    }

    static HubWrite nextWrite(ObjectKey key, DialectContext context) {
        HubView hub = context.hub();
        if (!hub.hasSynced()) {
            return new HubWrite.Wait();
        }
        ObjectKey policyKey = new ObjectKey(KubeStellarKinds.POLICY, "", key.name());
        HubObject owner = hub.get(policyKey).orElse(null);
        BindingPolicy policy = BindingPolicy.find(hub, policyKey).orElse(null);
        HubObject stored = hub.get(key).orElse(null);
        if (owner == null || policy == null) {
            return stored != null && isOwnedByPolicy(stored) && !stored.isDeleting()
                    ? new HubWrite.Delete(stored, List.of())
                    : new HubWrite.None();
        }
        if (stored != null && context.decision(policy) instanceof PlacementDecision.Waiting) {
            return new HubWrite.Wait();
        }
        if (owner.isDeleting()) { // The garbage collector is deleting the Binding.
            return new HubWrite.None();
        }
        ObjectNode wanted = GeneratedObjects.blank(key).set("spec", new BindingBuilder(policy, context).spec);
        wanted.withArray("/metadata/ownerReferences")
                .add(GeneratedObjects.ownerReference(owner).put("controller", true));
        HubWrite write = GeneratedObjects.createOrPatch(wanted, Optional.ofNullable(stored), policyKey, "/spec");
        return stored == null || write instanceof HubWrite.Write ? write : copyPolicyStatus(owner, stored);
    }

    /** Drover must not delete a Binding that was written by hand, and has no policy of its name. */
    private static boolean isOwnedByPolicy(HubObject binding) {
        JsonNode owners = binding.at("/metadata/ownerReferences");
        return owners.findValuesAsText("kind").contains(KubeStellarKinds.POLICY.name());
    }

    /** Waits for a policy status that covers the current spec. The write of that status requeues the Binding. */
    private static HubWrite copyPolicyStatus(HubObject policy, HubObject binding) {
        ObjectNode status = policy.status().tree();
        if (status.path("observedGeneration").asLong() != policy.generation()) {
            return new HubWrite.None();
        }
        status.retain("errors", "conditions").put("observedGeneration", binding.generation());
        status.path("conditions").forEach(condition -> Json.remove(condition, "", "observedGeneration"));
        return HubWrite.Status.unlessStored(binding, CanonicalJson.of(status), List.of(policy.key()));
    }
}
