package dev.drover.dialect.kubestellar;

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
import java.util.stream.Stream;

/** The Binding of a BindingPolicy, which tells what goes where. No delivery waits for it; see also {@link StoredBinding}. */
final class Binding {
    /** More than an entry has beside its names, so that most policies are known to fit without listing anything. */
    private static final int ENTRY_BASE = 256;

    private static final Comparator<SelectionCandidate> ORDER = Comparator.comparing(
                    (SelectionCandidate each) -> each.resource().kind().group())
            .thenComparing(Binding::version)
            .thenComparing(each -> each.resource().plural())
            .thenComparing(each -> each.object().key().namespace())
            .thenComparing(each -> each.object().key().name());

    private final ObjectNode spec = Json.object();
    private int room = GeneratedObjects.ROOM;
    private boolean isCut;

    private Binding(BindingPolicy policy, DialectContext fleet) {
        spec.putObject("workload");
        fleet.edgesOf(policy).forEach(edge -> add("/destinations", Json.object().put("clusterId", edge)));
        HubView hub = fleet.hub();
        boolean hasChosen = fleet.choice(policy) instanceof PlacementDecision.Chosen;
        // Doubt takes no object off the list, and adds none.
        fleet.objectsOf(policy.key()).stream()
                .flatMap(key -> hub.get(key).flatMap(hub::subject).stream())
                .filter(candidate -> (hasChosen && policy.selects(candidate) == MatchResult.YES)
                        || policy.listed(hub).has(candidate))
                .sorted(ORDER)
                .takeWhile(candidate -> !isCut)
                .forEach(candidate -> add(
                        candidate.resource().isNamespaced() ? "/workload/namespaceScope" : "/workload/clusterScope",
                        entry(candidate, policy)));
    }

    private void add(String list, ObjectNode entry) {
        room -= GeneratedObjects.sizeOf(entry);
        isCut = room < 0;
        if (!isCut) {
            spec.withArray(list).add(entry);
        }
    }

    private static ObjectNode entry(SelectionCandidate candidate, BindingPolicy policy) {
        ObjectKey key = candidate.object().key();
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
        return entry;
    }

    private static String version(SelectionCandidate candidate) {
        return Kind.versionIn(candidate.object().apiVersion());
    }

    static ObjectKey keyOf(ObjectKey policy) {
        return new ObjectKey(KubeStellarKinds.BINDING, "", policy.name());
    }

    /** What a policy's status says if its Binding cannot list everything. */
    static Optional<String> shortfall(BindingPolicy policy, DialectContext fleet) {
        long each =
                ENTRY_BASE + 4L * String.join(",", policy.utmost().collectors()).length();
        long most = Stream.concat(
                        fleet.edgesOf(policy).stream(),
                        fleet.objectsOf(policy.key()).stream().map(ObjectKey::id))
                .mapToLong(names -> each + names.length())
                .sum();
        return policy.key().is(KubeStellarKinds.POLICY)
                        && most > GeneratedObjects.ROOM
                        && new Binding(policy, fleet).isCut
                ? Optional.of("the Binding's lists are cut at 1 MiB; what they leave out is delivered all the same")
                : Optional.empty();
    }

    /** The next write to the Binding with this key. */
    static HubWrite amend(ObjectKey key, DialectContext fleet) {
        HubView hub = fleet.hub();
        if (!hub.isSettled()) {
            return new HubWrite.Wait();
        }
        ObjectKey policyKey = new ObjectKey(KubeStellarKinds.POLICY, "", key.name());
        HubObject owner = hub.get(policyKey).orElse(null);
        BindingPolicy policy = BindingPolicy.find(hub, policyKey).orElse(null);
        HubObject stored = hub.get(key).orElse(null);
        if (owner == null || policy == null) {
            return stored != null && hadPolicy(stored) && !stored.isDeleting()
                    ? new HubWrite.Delete(stored, List.of())
                    : new HubWrite.None();
        }
        if (stored != null && fleet.choice(policy) instanceof PlacementDecision.Waiting) {
            return new HubWrite.Wait();
        }
        if (owner.isDeleting()) { // The garbage collector is at work on its Binding.
            return new HubWrite.None();
        }
        ObjectNode wanted = GeneratedObjects.blank(key).set("spec", new Binding(policy, fleet).spec);
        wanted.withArray("/metadata/ownerReferences")
                .add(GeneratedObjects.reference(owner).put("controller", true));
        HubWrite write = GeneratedObjects.converge(wanted, Optional.ofNullable(stored), policyKey, "/spec");
        return stored == null || write instanceof HubWrite.Write ? write : repeatStatus(owner, stored);
    }

    /** One that was written by hand, with no policy of its name, is not Drover's to delete. */
    private static boolean hadPolicy(HubObject binding) {
        return binding.at("/metadata/ownerReferences")
                .findValuesAsText("kind")
                .contains(KubeStellarKinds.POLICY.name());
    }

    /** The policy's status brings this back here once it speaks of the present spec. */
    private static HubWrite repeatStatus(HubObject policy, HubObject binding) {
        ObjectNode status = policy.status().tree();
        if (status.path("observedGeneration").asLong() != policy.generation()) {
            return new HubWrite.None();
        }
        status.retain("errors", "conditions").put("observedGeneration", binding.generation());
        status.path("conditions").forEach(condition -> Json.remove(condition, "", "observedGeneration"));
        return HubWrite.Status.unlessStored(binding, CanonicalJson.of(status), List.of(policy.key()));
    }
}
