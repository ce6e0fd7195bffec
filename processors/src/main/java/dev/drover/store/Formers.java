package dev.drover.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.CopyKey;
import dev.drover.model.Dialect;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.HubObject;
import dev.drover.model.Marks;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
import java.util.Optional;
import java.util.function.Predicate;

/** The policies that used to want a copy, and still exist. They keep a say in its removal. */
final class Formers {
    private final Store store;

    Formers(Store store) {
        this.store = store;
    }

    /**
     * A suspended policy that wanted the copy. The names on the copy count too: a drain or an edit reaches policies and
     * objects one by one, so the last render may have been for another policy alone, or for a Namespace's contents.
     */
    Optional<Policy> suspended(CopyKey key) {
        return find(key, Terms::isSuspended)
                .or(() -> store.copies()
                        .get(key)
                        .map(Copy::seen)
                        .flatMap(seen -> store.hub().policies().values().stream()
                                .filter(policy -> policy.terms().isSuspended()
                                        && seen.stamp().names(policy.key()))
                                .findFirst()));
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
        Optional<Removal> asked = copy.flatMap(each -> store.hub().get(each.source()))
                .map(HubObject::content)
                .flatMap(Formers::ownRule);
        if (asked.isPresent()) {
            return asked.get() == Removal.ORPHAN;
        }
        // An object's own rule outranks its policies, and is in the copy's record already.
        boolean hadOwnRule = copy.map(Copy::seen)
                .flatMap(seen -> ownRule(seen.stamp().tags()))
                .isPresent();
        return !hadOwnRule
                && find(key, terms -> terms.removal() == Removal.ORPHAN).isPresent();
    }

    private static Optional<Removal> ownRule(Document object) {
        return Optional.of(Marks.annotation(object.tree(), Marks.ON_REMOVAL))
                .filter(rule -> !rule.isEmpty())
                .map(Removal::parse);
    }

    private Optional<Policy> find(CopyKey key, Predicate<Terms> test) {
        return store.copies()
                .get(key)
                .flatMap(copy -> store.hub().policies().values().stream()
                        .filter(policy -> test.test(policy.terms()) && wanted(policy, key, copy))
                        .findFirst());
    }

    boolean wanted(Policy policy, CopyKey key, Copy copy) {
        if (copy.rendering() != null) {
            return copy.rendering().variant().recipe().policies().contains(policy.key());
        }
        if (copy.seen() == null) {
            return false;
        }
        // It has been unwanted since the start, so only the copy or its mailbox can tell.
        if (copy.seen().stamp().names(policy.key()) || store.copies().wasPostedFor(key, policy.key())) {
            return true;
        }
        // A policy that came while Drover was not running, or the edge was away, is not named on it.
        return wouldSelect(policy, key, copy);
    }

    /** Whether a policy has the copy's edge, and would select a hub object with the copy's name and labels. */
    boolean wouldSelect(Policy policy, CopyKey key, Copy copy) {
        ObjectKey source = copy.source();
        ObjectNode object =
                (copy.seen() == null ? Document.EMPTY : copy.seen().stamp().tags()).tree();
        object.put("apiVersion", source.kind().apiVersion("v1"))
                .put("kind", source.kind().name());
        object.withObjectProperty("metadata")
                .put("namespace", source.namespace())
                .put("name", source.name());
        return hasChosen(policy, key.edge())
                && store.hub()
                        .subject(HubObject.of(object))
                        .filter(subject -> policy.selects(subject) == Match.YES)
                        .isPresent();
    }

    /** The saved choice, since this is asked before the first one is in force. */
    private boolean hasChosen(Policy policy, String edge) {
        Dialect dialect = store.hub().dialects().of(policy.key().kind()).orElseThrow();
        return store.hub()
                .get(policy.key())
                .filter(object -> dialect.savedChoice(object).contains(edge))
                .isPresent();
    }
}
