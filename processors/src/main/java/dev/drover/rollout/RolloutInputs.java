package dev.drover.rollout;

import dev.drover.core.HubObject;
import dev.drover.revision.RevisionDraft;
import dev.drover.revision.RevisionStore;
import dev.drover.revision.StoredRollout;
import dev.drover.rollout.rules.Revision;
import dev.drover.spi.Policy;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutStrategy;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/**
 * What one reconcile of a policy's rollout reads, and the revisions that it can look up.
 *
 * @param object the policy on the hub
 * @param draft what the policy's next revision would be
 */
record RolloutInputs(
        Policy policy,
        HubObject object,
        RolloutStrategy rollout,
        EdgeRolloutProgress perEdge,
        StoredRollout stored,
        RevisionDraft draft,
        Instant now) {

    Set<String> chosenEdges() {
        return perEdge.snapshot().edges();
    }

    RevisionStore store() {
        return stored.store();
    }

    /** Empty if the history lacks the revision, or the revision's manifest is lost. */
    Optional<Revision> revision(RevisionHistory history, int number) {
        return history.find(number).flatMap(this::revision);
    }

    Optional<Revision> revision(RevisionHistory.Item item) {
        return isDraft(item) ? Optional.of(draft.revision()) : store().revision(item.digest());
    }

    /** Whether a revision has the very content that the hub holds now. */
    boolean isDraft(RevisionHistory.Item item) {
        return item.digest().equals(draft.revision().digest());
    }

    Optional<RevisionTarget> target(RevisionHistory history, int number, boolean isUndo) {
        return history.find(number)
                .flatMap(
                        item -> revision(item).map(revision -> new RevisionTarget(revision, isUndo, item.hasPassed())));
    }

    /** Whether a draft cannot become a revision, because the team has no room to store it. */
    boolean isOutOfRoomFor(RevisionDraft next) {
        return stored.quota().isExhausted() && store().lacksBlobsOf(next);
    }

    boolean isLost(RevisionHistory.Item item) {
        return !store().isWhole(item.digest());
    }
}
