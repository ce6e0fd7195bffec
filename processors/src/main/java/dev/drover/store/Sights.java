package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Kind;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Ticker;
import dev.drover.plan.Action;
import dev.drover.plan.Sight;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what the store knows of a copy's place on its edge, for the planner to decide on. */
public final class Sights {
    /** Longer than an empty Namespace takes to go, so that an ordinary withdrawal shows no problem. */
    private static final Duration OVERDUE = Duration.ofSeconds(15);

    private final Store store;

    public Sights(Store store) {
        this.store = store;
    }

    public Sight of(CopyKey key, Copy copy, Order order) {
        Ticker ticker = store.ticker();
        Progress progress = copy.progress();
        Progress.Write write = progress.write();
        Progress.Step step = progress.step();
        Problem problem = progress.problem();
        Set<Sight.Note> notes = EnumSet.noneOf(Sight.Note.class);
        if (copy.isAwaited(ticker)) {
            notes.add(Sight.Note.WATCH_BEHIND);
        }
        if (write != null
                && write.version() > 0
                && write.version() == copy.seenVersion()
                && write.order().equals(order)) {
            notes.add(Sight.Note.JUST_WRITTEN);
        }
        if (key.object().isNamespaced()
                && !store.copies()
                        .get(key.namespace())
                        .filter(Sights::isLookedFor)
                        .isPresent()) {
            notes.add(Sight.Note.NAMESPACE_PENDING);
        }
        if (problem != null && problem.reason() == Reason.CONFLICT) {
            notes.add(Sight.Note.STRANGER);
        }
        if (copy.wish() instanceof Copy.Wish.Unwanted unwanted && ticker.hasPassed(OVERDUE, unwanted.since())) {
            notes.add(Sight.Note.OVERDUE);
        }
        boolean followsOn =
                step != null && step.order().equals(order) && !ticker.hasPassed(Progress.PATIENCE, step.time());
        return new Sight(
                obstacle(key, order),
                copy.seen(),
                step != null && followsOn ? step.outcome() : null,
                progress.refusedFields(),
                notes);
    }

    /** Whether a Namespace is there, or has been tried and failed. Either way, its contents need wait no longer. */
    public static boolean isLookedFor(Copy namespace) {
        Progress.Proof proof = namespace.progress().proof();
        boolean isBorrowed = proof != null && proof.shape() == null;
        return namespace.seen() != null || isBorrowed || namespace.progress().problem() != null;
    }

    private Action.@Nullable Wait obstacle(CopyKey key, Order order) {
        EdgeState edge = store.edges().get(key.edge());
        Kind kind = key.object().kind();
        if (!edge.isConnected()) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        Optional<EdgeState.Watched> watched = edge.watched(kind);
        if (order instanceof Order.Put put) {
            if (!edge.catalog().serves(kind, put.version())) {
                String how = edge.catalog().find(kind).isPresent() ? " in any version that the hub serves" : "";
                return new Action.Wait(
                        Action.Need.KIND, new Problem(Reason.KIND_MISSING, "the edge does not serve " + kind + how));
            }
            watched = watched.filter(each -> each.version().equals(put.version()));
        }
        Listing listing = watched.map(EdgeState.Watched::listing).orElse(Listing.PENDING);
        return listing.isComplete() ? null : new Action.Wait(Action.Need.KIND, listing.problem());
    }
}
