package dev.drover.forecast;

import dev.drover.model.Choice;
import dev.drover.model.Edge;
import dev.drover.model.Fleet;
import dev.drover.model.HubObject;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Objection;
import dev.drover.model.Policy;
import dev.drover.model.Reason;
import dev.drover.model.Subject;
import dev.drover.model.Text;
import dev.drover.placement.Exclusions;
import dev.drover.placement.Selection;
import dev.drover.store.EdgeState;
import dev.drover.store.FleetView;
import dev.drover.store.Store;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Asks the policies about one object, once they have chosen their edges. */
final class Explainer {
    private final Store store;
    private final ObjectKey key;
    private final Optional<HubObject> object;
    private final Selection selection;
    private final String excluded;
    private final Map<ObjectKey, Fleet> views = new HashMap<>();

    /** The object is empty if the hub has none of this key, as after a deletion that has yet to reach every edge. */
    Explainer(Store store, ObjectKey key, Optional<HubObject> object) {
        this.store = store;
        this.key = key;
        this.object = object;
        this.selection = store.demand().selections().of(key);
        this.excluded = object.flatMap(this::exclusion).orElse("");
    }

    private Optional<String> exclusion(HubObject subject) {
        if (store.hub().dialects().excludes(subject)) {
            return Optional.of("it is one of Drover's own objects");
        }
        if (store.hub().isInDeletedNamespace(key)) {
            return Optional.of("its Namespace has been deleted");
        }
        boolean isAsked = store.hub().policies().values().stream()
                .anyMatch(policy -> Exclusions.reason(subject, policy).isEmpty());
        return isAsked ? Optional.empty() : Exclusions.reason(subject);
    }

    Explanation explain(List<Prospect> copies) {
        Map<String, List<Prospect>> byEdge = copies.stream()
                .collect(Collectors.groupingBy(each -> each.copy().edge()));
        List<Explanation.Veto> passedOver =
                object.filter(each -> excluded.isEmpty()).flatMap(store.hub()::subject).stream()
                        .flatMap(subject -> store.hub().policies().values().stream()
                                .filter(policy -> selection.by(policy.key()) == Match.NO)
                                .map(policy -> veto(policy, objection(policy, subject))))
                        .toList();
        return new Explanation(
                key.toString(),
                excluded,
                passedOver,
                store.hub().edges().stream()
                        .sorted(Comparator.comparing(Edge::name))
                        .map(edge -> destination(edge, byEdge.getOrDefault(edge.name(), List.of())))
                        .toList());
    }

    /** An edge has two copies if one is in a renamed Namespace. The one that is not Ready then speaks for both. */
    private Explanation.Destination destination(Edge edge, List<Prospect> copies) {
        List<Prospect> wanted = copies.stream().filter(Prospect::isWanted).toList();
        boolean isWanted = !wanted.isEmpty();
        Prospect copy = (isWanted ? wanted : copies)
                .stream()
                        .min(Comparator.comparing(each -> each.state().equals("Ready")))
                        .orElse(null);
        List<ObjectKey> senders =
                copies.stream().flatMap(each -> each.policies().stream()).toList();
        List<Explanation.Veto> vetoes = selection
                .policies()
                .filter(policy -> !senders.contains(policy.key()))
                .map(policy -> veto(policy, objection(policy, edge)))
                .toList();
        EdgeState state = store.edges().get(edge.name());
        String absence = state.isOpen() ? "Absent" : Reason.UNREACHABLE.word();
        String silence = state.isOpen() ? "" : state.health().message();
        return new Explanation.Destination(
                edge.name(),
                isWanted,
                senders.stream().map(store.hub().dialects()::nameOf).toList(),
                isWanted ? wanted.stream().map(this::whySent).collect(Collectors.joining("; ")) : whyNot(vetoes),
                vetoes,
                copy == null ? absence : copy.state(),
                copy == null ? silence : copy.message());
    }

    private static Objection objection(Policy policy, Subject subject) {
        return Exclusions.reason(subject.object(), policy)
                .map(why -> new Objection("kind", "it never selects this object, since " + why))
                .orElseGet(() -> policy.objection(subject));
    }

    private Objection objection(Policy policy, Edge edge) {
        Choice choice = store.demand().choice(policy);
        if (choice instanceof Choice.Failed failed) {
            return new Objection("clusters", failed.reason());
        }
        if (choice.edges().contains(edge.name())) {
            return new Objection(
                    "spec",
                    policy.mistake().orElse("it cannot be evaluated for this object") + ", so a copy stays as it is");
        }
        Fleet fleet =
                views.computeIfAbsent(policy.key(), same -> new FleetView(store, policy, store.hub(), choice.edges()));
        return policy.objection(fleet, edge);
    }

    private String whySent(Prospect copy) {
        if (copy.policies().isEmpty()) {
            return "copies in it need it";
        }
        ObjectKey identity = copy.copy().object();
        return "by "
                + Text.few(copy.policies().stream()
                        .map(policy -> store.hub().dialects().nameOf(policy)
                                + (selection.neededBy().contains(policy) ? " (dependencies)" : ""))
                        .toList())
                + (identity.equals(key) ? "" : ", as " + identity);
    }

    private String whyNot(List<Explanation.Veto> vetoes) {
        if (object.isEmpty()) {
            return "it is not on the hub";
        }
        if (!excluded.isEmpty()) {
            return "it is never selected";
        }
        return vetoes.isEmpty()
                ? "no policy's objects select it"
                : Text.few(vetoes.stream()
                        .map(veto -> veto.policy() + ": " + veto.field() + " (" + veto.message() + ")")
                        .toList());
    }

    private Explanation.Veto veto(Policy policy, Objection objection) {
        return new Explanation.Veto(
                store.hub().dialects().nameOf(policy.key()), objection.field(), objection.message());
    }
}
