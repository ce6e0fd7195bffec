package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Kind;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Run;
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
        Progress progress = copy.progress();
        Progress.Step step = progress.step();
        Set<Sight.Note> notes = EnumSet.noneOf(Sight.Note.class);
        noteProgress(copy, order.intent(), notes);
        if (order instanceof Order.Hold hold) {
            notes.remove(Sight.Note.STRANGER);
            note(notes, Sight.Note.STRANGER, !hold.awaitsTurn()); // No write will find out.
        } else if (key.object().isNamespaced()
                && store.copies()
                        .get(key.namespace())
                        .filter(Sights::isLookedFor)
                        .isEmpty()) {
            notes.add(Sight.Note.NAMESPACE_PENDING);
        }
        note(notes, Sight.Note.EXPIRED_HOOK, copy.seen() == null && store.hub().isExpiredHook(copy.source()));
        Run run = null;
        if (key.object().is(Kind.JOB) && order.intent() instanceof Order.Put put) {
            run = store.runs().spent(key).orElse(null);
            note(
                    notes,
                    Sight.Note.INTENT_NOTED,
                    store.runs().isAt(Runs.Stage.NOTED, key, put.origin().uid()));
            note(
                    notes,
                    Sight.Note.INTENT_REVOKED,
                    store.runs().isAt(Runs.Stage.REVOKED, key, put.origin().uid()));
        }
        boolean followsOn =
                step != null && step.order().equals(order) && !store.ticker().hasPassed(Progress.PATIENCE, step.time());
        return new Sight(
                obstacle(key, order),
                copy.seen(),
                step != null && followsOn ? step.outcome() : null,
                progress.refusedFields(),
                run,
                notes,
                progress.feedback().about(order.intent()));
    }

    private void noteProgress(Copy copy, Order order, Set<Sight.Note> notes) {
        Ticker ticker = store.ticker();
        Progress.Write write = copy.progress().write();
        Reason reason = Optional.ofNullable(copy.progress().problem())
                .map(Problem::reason)
                .orElse(null);
        note(notes, Sight.Note.WATCH_BEHIND, copy.isAwaited(ticker));
        note(
                notes,
                Sight.Note.JUST_WRITTEN,
                write != null
                        && write.isWhole()
                        && write.version() > 0
                        && write.version() == copy.seenVersion()
                        && write.order().equals(order));
        note(notes, Sight.Note.STRANGER, reason == Reason.CONFLICT);
        note(notes, Sight.Note.REFUSED, reason == Reason.REJECTED || reason == Reason.FORBIDDEN);
        note(
                notes,
                Sight.Note.CONTESTED,
                copy.progress()
                        .repairsOf(order)
                        .filter(repairs -> repairs.isPaused(ticker.nanos()))
                        .isPresent());
        note(
                notes,
                Sight.Note.OVERDUE,
                copy.wish() instanceof Copy.Wish.Unwanted unwanted && ticker.hasPassed(OVERDUE, unwanted.since()));
    }

    private static void note(Set<Sight.Note> notes, Sight.Note note, boolean holds) {
        if (holds) {
            notes.add(note);
        }
    }

    /** Whether a Namespace is there, or has been tried and failed. Either way, its contents need wait no longer. */
    public static boolean isLookedFor(Copy namespace) {

        Problem problem = namespace.progress().problem();

        return namespace.seen() != null
                || namespace.progress().isMetWithoutCopy()
                || (problem != null && problem.reason() != Reason.HELD);
    }

    private Action.@Nullable Wait obstacle(CopyKey key, Order order) {
        EdgeState edge = store.edges().get(key.edge());
        Kind kind = key.object().kind();
        // Any kind may hold the copy which shows that the hub is behind, so all are listed before the first write.
        if (!edge.isOpen()) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        Optional<EdgeState.Watched> watched = edge.watched(kind);
        if (order.intent() instanceof Order.Put put && !edge.catalog().serves(kind, put.version())) {
            String how = edge.catalog().find(kind).isPresent() ? " in any version that the hub serves" : "";
            return new Action.Wait(
                    Action.Need.KIND, new Problem(Reason.KIND_MISSING, "the edge does not serve " + kind + how));
        }
        if (order instanceof Order.Hold && watched.isEmpty()) {
            return null; // A kind that the ledger lacks has no copies, and a hold is no reason to note it.
        }
        if (order instanceof Order.Put put) {
            watched = watched.filter(each -> each.version().equals(put.version()));
        }
        Listing listing = watched.map(EdgeState.Watched::listing).orElse(Listing.PENDING);
        return listing.isComplete() ? null : new Action.Wait(Action.Need.KIND, listing.problem());
    }
}
