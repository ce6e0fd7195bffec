package dev.drover.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.Marks;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The policies that used to want a copy, and still exist. They keep a say in its removal. */
final class Formers {
    private final Store store;

    Formers(Store store) {
        this.store = store;
    }

    Optional<Policy> suspended(CopyKey key) {
        return find(key, Terms::isSuspended);
    }

    /** Whether an unwanted copy is to be released though it may record otherwise, as when one edit changed both. */
    boolean spares(CopyKey key) {
        if (store.hub()
                .edge(key.edge())
                .filter(edge -> edge.leaving() == Edge.Leaving.KEEP)
                .isPresent()) {
            return true;
        }
        Optional<Copy> copy = store.copies().get(key);
        String rule = copy.flatMap(each -> store.hub().get(each.source()))
                .map(HubObject::content)
                .or(() -> copy.map(Copy::seen).map(seen -> seen.stamp().tags()))
                .map(object -> Marks.annotation(object.tree(), Marks.ON_REMOVAL))
                .orElse("");
        return rule.isEmpty()
                ? find(key, terms -> terms.removal() == Removal.ORPHAN).isPresent()
                : Removal.parse(rule) == Removal.ORPHAN;
    }

    private Optional<Policy> find(CopyKey key, Predicate<Terms> test) {
        return store.copies()
                .get(key)
                .flatMap(copy -> store.hub().policies().values().stream()
                        .filter(policy -> test.test(policy.terms()) && wanted(policy, key, copy))
                        .findFirst());
    }

    private boolean wanted(Policy policy, CopyKey key, Copy copy) {
        if (copy.rendering() != null) {
            return copy.rendering().variant().recipe().policies().contains(policy.key());
        }
        if (copy.seen() == null) {
            return false;
        }
        // It has been unwanted since the start, so only the copy can tell.
        ObjectNode object = copy.seen().stamp().tags().tree();
        if (List.of(Marks.annotation(object, Marks.POLICIES).split(","))
                .contains(policy.key().id())) {
            return true;
        }
        // A policy that came after the copy's last write is not named on it.
        ObjectKey source = copy.source();
        object.put("apiVersion", source.kind().apiVersion("v1"))
                .put("kind", source.kind().name());
        object.withObjectProperty("metadata")
                .put("namespace", source.namespace())
                .put("name", source.name());
        Choice choice = store.demand().choice(policy);
        return (choice instanceof Choice.Waiting || choice.edges().contains(key.edge()))
                && store.hub()
                        .subject(HubObject.of(object))
                        .filter(subject -> policy.selects(subject) == Match.YES)
                        .isPresent();
    }
}
