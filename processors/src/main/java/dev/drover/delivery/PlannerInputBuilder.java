package dev.drover.delivery;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.Ticker;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.JobRun;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.state.CacheSyncState;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.DeliveryState;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gathers what the store knows of a copy's place on its edge, for the planner to decide on. */
public final class PlannerInputBuilder {
    /** Longer than an empty Namespace takes to go, so that an ordinary withdrawal shows no problem. */
    private static final Duration OVERDUE = Duration.ofSeconds(15);

    private final HubQueries hub;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final Ticker ticker;

    public PlannerInputBuilder(
            HubQueries hub, CopyQueries copies, EdgeStateQueries edgeStates, JobRunIndex jobRuns, Ticker ticker) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.ticker = ticker;
    }

    public PlannerInput of(CopyKey key, CopyState copy, DesiredState desired) {
        DeliveryState progress = copy.progress();
        DeliveryState.Step step = progress.step();
        Set<PlannerInput.Note> notes = EnumSet.noneOf(PlannerInput.Note.class);
        noteProgress(copy, desired.intent(), notes);
        if (desired instanceof DesiredState.Hold hold) {
            notes.remove(PlannerInput.Note.STRANGER);
            note(notes, PlannerInput.Note.STRANGER, !hold.awaitsTurn()); // No write will find out.
        } else if (NamespaceFirstRule.mustWait(copies, key)) {
            notes.add(PlannerInput.Note.NAMESPACE_PENDING);
        }
        note(notes, PlannerInput.Note.EXPIRED_HOOK, copy.seen() == null && hub.isExpiredHook(copy.source()));
        JobRun run = null;
        if (key.object().is(Kind.JOB) && desired.intent() instanceof DesiredState.Put put) {
            run = jobRuns.spent(key).orElse(null);
            note(
                    notes,
                    PlannerInput.Note.INTENT_NOTED,
                    jobRuns.isAt(JobRunIndex.Stage.NOTED, key, put.origin().uid()));
            note(
                    notes,
                    PlannerInput.Note.INTENT_REVOKED,
                    jobRuns.isAt(JobRunIndex.Stage.REVOKED, key, put.origin().uid()));
        }
        boolean followsOn =
                step != null && step.order().equals(desired) && !ticker.hasPassed(DeliveryState.PATIENCE, step.time());
        return new PlannerInput(
                obstacle(key, desired),
                copy.seen(),
                step != null && followsOn ? step.outcome() : null,
                progress.refusedFields(),
                run,
                notes,
                progress.feedback().about(desired.intent()));
    }

    private void noteProgress(CopyState copy, DesiredState desired, Set<PlannerInput.Note> notes) {
        DeliveryState.Write write = copy.progress().write();
        ProblemReason reason = Optional.ofNullable(copy.progress().problem())
                .map(Problem::reason)
                .orElse(null);
        note(notes, PlannerInput.Note.WATCH_BEHIND, copy.isAwaited(ticker));
        note(
                notes,
                PlannerInput.Note.JUST_WRITTEN,
                write != null
                        && write.isWhole()
                        && write.version() > 0
                        && write.version() == copy.seenVersion()
                        && write.order().equals(desired));
        note(notes, PlannerInput.Note.STRANGER, reason == ProblemReason.CONFLICT);
        note(notes, PlannerInput.Note.REFUSED, reason == ProblemReason.REJECTED || reason == ProblemReason.FORBIDDEN);
        note(
                notes,
                PlannerInput.Note.CONTESTED,
                copy.progress()
                        .repairsOf(desired)
                        .filter(driftBackoff -> driftBackoff.isPaused(ticker.nanos()))
                        .isPresent());
        note(
                notes,
                PlannerInput.Note.OVERDUE,
                copy.wish() instanceof CopyState.Wish.Unwanted unwanted && ticker.hasPassed(OVERDUE, unwanted.since()));
    }

    private static void note(Set<PlannerInput.Note> notes, PlannerInput.Note note, boolean holds) {
        if (holds) {
            notes.add(note);
        }
    }

    private Action.@Nullable Wait obstacle(CopyKey key, DesiredState desired) {
        EdgeState edge = edgeStates.get(key.edge());
        Kind kind = key.object().kind();
        // Any kind may hold the copy which shows that the hub is behind, so all are listed before the first write.
        if (!edge.isOpen()) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        Optional<EdgeState.Watched> watched = edge.watched(kind);
        if (desired.intent() instanceof DesiredState.Put put && !edge.catalog().serves(kind, put.version())) {
            String how = edge.catalog().find(kind).isPresent() ? " in any version that the hub serves" : "";
            return new Action.Wait(
                    Action.Need.KIND, new Problem(ProblemReason.KIND_MISSING, "the edge does not serve " + kind + how));
        }
        if (desired instanceof DesiredState.Hold && watched.isEmpty()) {
            return null; // A kind that the ledger lacks has no copies, and a hold is no reason to note it.
        }
        if (desired instanceof DesiredState.Put put) {
            watched = watched.filter(each -> each.version().equals(put.version()));
        }
        CacheSyncState listing = watched.map(EdgeState.Watched::listing).orElse(CacheSyncState.PENDING);
        return listing.isComplete() ? null : new Action.Wait(Action.Need.KIND, listing.problem());
    }
}
