package dev.drover.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Visit;
import dev.drover.mailbox.Mailroom;
import dev.drover.model.CopyKey;
import dev.drover.model.Order;
import dev.drover.plan.Action;
import dev.drover.plan.Contents;
import dev.drover.plan.Outcome;
import dev.drover.plan.Planner;
import dev.drover.plan.Sight;
import dev.drover.store.Copy;
import dev.drover.store.Deliveries;
import dev.drover.store.Sights;
import dev.drover.store.Store;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes a copy through the planner as delivery does, making each read that it asks for, as far as the first write. */
final class Walker {
    /** The change is there exactly when the walk has ended at a write, which is then the action. */
    record Walk(
            CopyKey key,
            Order order,
            Action action,
            @Nullable Change change) {}

    private final Store store;
    private final Map<String, Visit> visits;
    private final Mailroom mailroom;
    private final Planner planner;
    private final Sights sights;
    private final Deliveries deliveries;
    private final Changes changes = new Changes();

    Walker(Store store, Map<String, Visit> visits, Mailroom mailroom) {
        this.store = store;
        this.visits = visits;
        this.mailroom = mailroom;
        this.planner = new Planner(store.hubId());
        this.sights = new Sights(store);
        this.deliveries = new Deliveries(store);
    }

    /** The set has the copies that will have been released by the time that a container is surveyed. */
    Walk walk(CopyKey key, Order order, Set<CopyKey> released) {
        // As under --observe: no write will find a stranger, and neither a Namespace nor the ledger is waited for.
        Order observed = order instanceof Order.Keep ? order : new Order.Hold(order, "this is a plan", false);
        if (store.hub().isPull(key.edge())) {
            return byMailbox(key, order, observed, released);
        }
        Visit visit = Objects.requireNonNull(visits.get(key.edge()));
        visit.presumeLostJobs();
        while (true) {
            Copy copy = store.copies().track(key);
            Sight sight = sights.of(key, copy, observed);
            Action action = planner.decide(key.object(), order, sight);
            if (isWrite(action)) {
                Change change = changes.of(order, action, copy, () -> object(key, sight, visit));
                // A rollout counts an edge as behind once a copy there is known to need a write.
                deliveries.record(key, observed, sight, planner.decide(key.object(), observed, sight), null);
                return new Walk(key, order, action, change);
            }
            Outcome outcome = null;
            if (action instanceof Action.Inspect) {
                outcome = visit.inspect(key.object());
            } else if (action instanceof Action.Survey) {
                outcome = afterRemovals(key, visit.survey(key.object()), released::contains);
            } else if (action instanceof Action.Call read) {
                outcome = visit.read(key.object(), read);
            }
            Deliveries.Sequel sequel = deliveries.record(key, observed, sight, action, outcome);
            // The planner asks again for an object that has gone since the listing, until a watch shows that.
            if (sequel.next() != Deliveries.Next.AGAIN || Objects.equals(outcome, sight.previous())) {
                return new Walk(key, order, action, null);
            }
        }
    }

    /** An update is compared with the copy that the mailbox has. Only the agent can look for a stranger, or survey. */
    private Walk byMailbox(CopyKey key, Order order, Order observed, Set<CopyKey> released) {
        Copy copy = store.copies().track(key);
        Action action = mailroom.foresee(key, order, observed);
        if (!(action instanceof Action.Write)) {
            return new Walk(key, order, action, null);
        }
        if (action instanceof Action.Delete
                && key.object().isContainer()
                && released.stream().anyMatch(each -> holds(key, each))) {
            action = new Action.Release("", "");
        }
        Change change = action instanceof Action.Delete && key.object().isContainer()
                ? Change.of(
                        Change.Verb.DELETE, "its agent releases it instead if it holds objects that are not Drover's")
                : changes.of(order, action, copy, () -> mailroom.posted(key));
        return new Walk(key, order, action, change);
    }

    private boolean holds(CopyKey container, CopyKey copy) {
        Optional<CopyKey> definition = store.edges()
                .get(copy.edge())
                .catalog()
                .find(copy.object().kind())
                .map(resource -> new CopyKey(copy.edge(), resource.definition()));
        return copy.namespace().equals(container) || definition.equals(Optional.of(container));
    }

    /** A Job's create starts with a dry run or a write to the ledger. */
    private static boolean isWrite(Action action) {
        return action instanceof Action.Write
                || action instanceof Action.Vet
                || (action instanceof Action.Wait wait && wait.need() == Action.Need.INTENT);
    }

    private static Optional<ObjectNode> object(CopyKey key, Sight sight, Visit visit) {
        Outcome read = sight.previous() instanceof Outcome.Found known ? known : visit.inspect(key.object());
        return read instanceof Outcome.Found found ? Optional.of(found.object().tree()) : Optional.empty();
    }

    private static Outcome afterRemovals(CopyKey container, Outcome outcome, Predicate<CopyKey> isReleased) {
        if (!(outcome instanceof Outcome.Surveyed surveyed)) {
            return outcome;
        }
        return new Outcome.Surveyed(surveyed.items().stream()
                .filter(item -> item.fate() == Contents.Fate.STAYS
                        || isReleased.test(new CopyKey(container.edge(), item.key())))
                .map(item -> new Contents.Item(item.key(), Contents.Fate.STAYS))
                .toList());
    }
}
