package dev.drover.plan;

import static dev.drover.Fixtures.key;
import static dev.drover.Fixtures.object;
import static dev.drover.Fixtures.yaml;

import dev.drover.Fixtures;
import dev.drover.model.Document;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Run;
import dev.drover.model.Seen;
import dev.drover.model.Terms;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Builds the order and the sight for one decision. By default a policy wants a copy that the edge lacks. */
final class Situation {
    private final String id;
    private final Set<Sight.Note> notes = new HashSet<>();
    private Terms terms = Fixtures.REFUSE;
    private Order.Origin origin = Fixtures.ORIGIN;
    private Seen copy;
    private Outcome previous;
    private Run run;

    Situation(String id) {
        this.id = id;
    }

    Situation terms(Removal removal, boolean isCreateOnly) {
        terms = new Terms(false, removal, isCreateOnly, false);
        return this;
    }

    Situation origin(Order.Origin next) {
        origin = next;
        return this;
    }

    /** The hash {@code new} is the order's. */
    Situation holding(String hash, String sourceUid) {
        Seen.Shape shape = new Seen.Shape("u", hash, Removal.DELETE, Document.of(yaml("f:data: {f:a: [true]}")), false);
        copy = new Seen(
                key(id), "7", shape, List.of(), Seen.Condition.NONE, new Seen.Stamp(1, sourceUid, Fixtures.TAGS), 0);
        return this;
    }

    Situation after(Outcome outcome) {
        previous = outcome;
        return this;
    }

    Situation finding(String metadata) {
        return after(new Outcome.Found(
                Document.of(object(id, "metadata: {uid: u, resourceVersion: '7', " + metadata + "}"))));
    }

    Situation run(String uid, String status) {
        run = Run.of(uid, yaml(status));
        return this;
    }

    Situation intent(String uid) {
        run = new Run(uid, Document.EMPTY, "42");
        return this;
    }

    Situation noting(Sight.Note note) {
        notes.add(note);
        return this;
    }

    Order.Put put() {
        return new Order.Put(Document.of(yaml("data: {a: b}")), "new", terms, origin, "v1", false, true);
    }

    Action decide() {
        return decide(put());
    }

    Action decide(Order order) {
        return new Planner(Fixtures.HUB_ID)
                .decide(key(id), order, new Sight(null, copy, previous, List.of(), run, notes));
    }
}
