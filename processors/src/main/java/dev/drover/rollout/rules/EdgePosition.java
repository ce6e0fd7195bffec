package dev.drover.rollout.rules;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The revision that one edge is on, and how far the edge has come with it.
 *
 * @param since when the deadline began to run
 * @param previous the revision to return to if the edge never begins on this one; 0 if that is not known
 * @param counter the highest hub counter on the edge's copies when it was admitted. A higher one shows it has begun
 */
public record EdgePosition(int revision, Stage stage, Instant since, int previous, long counter) {

    /** The stages. Their names are a stored format. */
    public enum Stage {
        /** The edge is only repaired to its revision. */
        SETTLED,
        /** The edge may take its revision, and has not been seen to begin. */
        ADMITTED,
        /** The edge was lost, or its window closed, before it was seen to begin. It stays as it is until it reports. */
        INTERRUPTED,
        /** The edge has part of the change, or all of it, and is to finish. */
        BEGUN,
        /** The edge has met the deadline, and has yet to pass. */
        BEEN_READY,
        /** The edge has missed the deadline, and has not passed since. */
        FAILED,
        /** An undo sends the edge its revision, past waves, approvals and windows. */
        UNDOING
    }

    /** What is known of an edge now, and of its copies as measured against the present revision. */
    public enum Fact {
        /** The edge answers, and has reported on all that it was sent. */
        CAUGHT_UP,
        /** The edge is lost or suspended, or its window is closed. */
        MUST_NOT_START,
        /** The edge answers and may be changed, so that its deadline runs. */
        DEADLINE_RUNS,
        /** The edge has only now got its chance to take the change, as after an outage. */
        DEADLINE_RESTARTS,
        CURRENT,
        READY,
        PASSED
    }

    public static EdgePosition settled(int revision) {
        return new EdgePosition(revision, Stage.SETTLED, Instant.EPOCH, 0, 0);
    }

    public static EdgePosition undoing(int revision) {
        return new EdgePosition(revision, Stage.UNDOING, Instant.EPOCH, 0, 0);
    }

    /** The position of an edge that is admitted to a revision now. */
    public static EdgePosition admitted(int revision, @Nullable EdgePosition before, long counter, Instant now) {
        int previous = before == null ? 0 : before.isUnbegun() ? before.previous : before.revision;
        return new EdgePosition(revision, Stage.ADMITTED, now, previous, counter);
    }

    /** Whether the edge was admitted to a revision, and has not passed since. */
    public boolean isInFlight() {
        return stage != Stage.SETTLED && stage != Stage.UNDOING;
    }

    private boolean isUnbegun() {
        return stage == Stage.ADMITTED || stage == Stage.INTERRUPTED;
    }

    /**
     * The position that follows from what the edge shows. Empty if it returns to a revision that is not known.
     *
     * @param seenCounter the highest hub counter on the edge's copies now
     */
    public Optional<EdgePosition> observe(
            int present, Set<Fact> facts, long seenCounter, Optional<Duration> deadline, Instant now) {
        EdgePosition next = this;
        if (isUnbegun() && (seenCounter > counter || (revision == present && facts.contains(Fact.CURRENT)))) {
            next = at(Stage.BEGUN, stage == Stage.INTERRUPTED ? now : since);
        } else if (stage == Stage.INTERRUPTED && facts.contains(Fact.CAUGHT_UP)) {
            return previous == 0 ? Optional.empty() : Optional.of(settled(previous));
        } else if (stage == Stage.INTERRUPTED || (stage == Stage.ADMITTED && facts.contains(Fact.MUST_NOT_START))) {
            return Optional.of(at(Stage.INTERRUPTED, since));
        }
        if (!isInFlight() || revision != present) {
            return Optional.of(next);
        }
        return Optional.of(facts.contains(Fact.PASSED) ? settled(revision) : next.judge(facts, deadline, now));
    }

    private EdgePosition judge(Set<Fact> facts, Optional<Duration> deadline, Instant now) {
        boolean isOverdue =
                deadline.filter(span -> !now.isBefore(since.plus(span))).isPresent();
        if (stage == Stage.FAILED) {
            return isOverdue ? this : at(Stage.BEGUN, since); // The policy's deadline has been extended.
        }
        if (deadline.isEmpty() || stage == Stage.BEEN_READY) {
            return this;
        }
        if (facts.contains(Fact.READY)) {
            return at(Stage.BEEN_READY, since);
        }
        if (facts.contains(Fact.DEADLINE_RESTARTS)) {
            return at(stage, now);
        }
        return isOverdue && facts.contains(Fact.DEADLINE_RUNS) ? at(Stage.FAILED, since) : this;
    }

    private EdgePosition at(Stage next, Instant nextSince) {
        boolean mayReturn = next == Stage.ADMITTED || next == Stage.INTERRUPTED;
        return new EdgePosition(revision, next, nextSince, mayReturn ? previous : 0, mayReturn ? counter : 0);
    }
}
