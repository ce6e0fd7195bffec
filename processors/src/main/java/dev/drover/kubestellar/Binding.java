package dev.drover.kubestellar;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.Document;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The Binding of a BindingPolicy, which tells what goes where. No delivery waits for it; see also {@link Listed}. */
final class Binding {
    /** More than an entry has beside its names, so that most policies are known to fit without listing anything. */
    private static final int ENTRY_BASE = 256;

    private static final Comparator<Subject> ORDER = Comparator.comparing(
                    (Subject each) -> each.resource().kind().group())
            .thenComparing(Binding::version)
            .thenComparing(each -> each.resource().plural())
            .thenComparing(each -> each.object().key().namespace())
            .thenComparing(each -> each.object().key().name());

    private final ObjectNode spec = Json.object();
    private int room = Records.ROOM;
    private boolean isCut;

    private Binding(BindingPolicy policy, FleetState fleet) {
        spec.putObject("workload");
        fleet.edgesOf(policy).forEach(edge -> add("/destinations", Json.object().put("clusterId", edge)));
        HubView hub = fleet.hub();
        boolean hasChosen = fleet.choice(policy) instanceof Choice.Chosen;
        // Doubt takes no object off the list, and adds none.
        fleet.objectsOf(policy.key()).stream()
                .flatMap(key -> hub.get(key).flatMap(hub::subject).stream())
                .filter(subject -> (hasChosen && policy.selects(subject) == Match.YES)
                        || policy.listed(hub).has(subject))
                .sorted(ORDER)
                .takeWhile(subject -> !isCut)
                .forEach(subject -> add(
                        subject.resource().isNamespaced() ? "/workload/namespaceScope" : "/workload/clusterScope",
                        entry(subject, policy)));
    }

    private void add(String list, ObjectNode entry) {
        room -= Records.sizeOf(entry);
        isCut = room < 0;
        if (!isCut) {
            spec.withArray(list).add(entry);
        }
    }

    private static ObjectNode entry(Subject subject, BindingPolicy policy) {
        ObjectKey key = subject.object().key();
        ObjectNode entry = Json.object()
                .put("group", key.kind().group())
                .put("version", version(subject))
                .put("resource", subject.resource().plural())
                .put("name", key.name())
                .put("resourceVersion", subject.object().resourceVersion());
        if (key.isNamespaced()) {
            entry.put("namespace", key.namespace());
        }
        policy.modulation(subject).putInto(entry);
        return entry;
    }

    private static String version(Subject subject) {
        return Kind.versionIn(subject.object().apiVersion());
    }

    static ObjectKey keyOf(ObjectKey policy) {
        return new ObjectKey(Kinds.BINDING, "", policy.name());
    }

    /** What a policy's status says if its Binding cannot list everything. */
    static Optional<String> shortfall(BindingPolicy policy, FleetState fleet) {
        long each =
                ENTRY_BASE + 4L * String.join(",", policy.utmost().collectors()).length();
        long most = Stream.concat(
                        fleet.edgesOf(policy).stream(),
                        fleet.objectsOf(policy.key()).stream().map(ObjectKey::id))
                .mapToLong(names -> each + names.length())
                .sum();
        return policy.key().is(Kinds.POLICY) && most > Records.ROOM && new Binding(policy, fleet).isCut
                ? Optional.of("the Binding's lists are cut at 1 MiB; what they leave out is delivered all the same")
                : Optional.empty();
    }

    /** The next write to the Binding with this key. */
    static Amendment amend(ObjectKey key, FleetState fleet) {
        HubView hub = fleet.hub();
        if (!hub.isSettled()) {
            return new Amendment.Wait();
        }
        ObjectKey policyKey = new ObjectKey(Kinds.POLICY, "", key.name());
        HubObject owner = hub.get(policyKey).orElse(null);
        BindingPolicy policy = BindingPolicy.find(hub, policyKey).orElse(null);
        HubObject stored = hub.get(key).orElse(null);
        if (owner == null || policy == null) {
            return stored != null && hadPolicy(stored) && !stored.isDeleting()
                    ? new Amendment.Delete(stored, List.of())
                    : new Amendment.None();
        }
        if (stored != null && fleet.choice(policy) instanceof Choice.Waiting) {
            return new Amendment.Wait();
        }
        if (owner.isDeleting()) { // The garbage collector is at work on its Binding.
            return new Amendment.None();
        }
        ObjectNode wanted = Records.blank(key).set("spec", new Binding(policy, fleet).spec);
        wanted.withArray("/metadata/ownerReferences")
                .add(Records.reference(owner).put("controller", true));
        Amendment write = Records.converge(wanted, Optional.ofNullable(stored), policyKey, "/spec");
        return stored == null || write instanceof Amendment.Write ? write : repeatStatus(owner, stored);
    }

    /** One that was written by hand, with no policy of its name, is not Drover's to delete. */
    private static boolean hadPolicy(HubObject binding) {
        return binding.content()
                .tree()
                .at("/metadata/ownerReferences")
                .findValuesAsText("kind")
                .contains(Kinds.POLICY.name());
    }

    /** The policy's status brings this back here once it speaks of the present spec. */
    private static Amendment repeatStatus(HubObject policy, HubObject binding) {
        ObjectNode status = policy.status().tree();
        if (status.path("observedGeneration").asLong() != policy.generation()) {
            return new Amendment.None();
        }
        status.retain("errors", "conditions").put("observedGeneration", binding.generation());
        status.path("conditions").forEach(condition -> Json.remove(condition, "", "observedGeneration"));
        return Amendment.Status.unlessStored(binding, Document.of(status), List.of(policy.key()));
    }
}
