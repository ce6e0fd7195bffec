package dev.drover.rollout;

import dev.drover.core.Ticker;
import dev.drover.revision.RevisionDraft;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Decides when a policy's changes become a revision: after 2 s of quiet, so that one {@code helm upgrade} makes one
 * revision, and within 10 s. Only the {@link RolloutReconciler} calls it, under its lock.
 */
final class RevisionCutTimer {
    private static final Duration QUIET = Duration.ofSeconds(2);

    /** Leaves time to notice the first change, and to store the revision. */
    private static final Duration LONGEST = Duration.ofSeconds(8);

    private final Ticker ticker;
    private String lastDigest = "";
    private long changedAt;
    private OptionalLong differsSince = OptionalLong.empty();

    /** A draft that needs several writes stays the same meanwhile, or steady edits could keep it from being stored. */
    private Optional<RevisionDraft> beingStored = Optional.empty();

    RevisionCutTimer(Ticker ticker) {
        this.ticker = ticker;
    }

    /** The draft to store as the next revision now, if any, given the digest of the present revision. */
    Optional<RevisionDraft> due(RevisionDraft draft, String present) {
        if (beingStored.filter(each -> each.revision().digest().equals(present)).isPresent()) {
            beingStored = Optional.empty();
            differsSince = OptionalLong.empty();
        }
        String digest = draft.revision().digest();
        if (!digest.equals(lastDigest)) {
            lastDigest = digest;
            changedAt = ticker.nanos();
        }
        differsSince =
                digest.equals(present) ? OptionalLong.empty() : OptionalLong.of(differsSince.orElse(ticker.nanos()));
        if (beingStored.isEmpty()
                && timeLeft().filter(left -> left.isNegative() || left.isZero()).isPresent()) {
            beingStored = Optional.of(draft);
        }
        return beingStored;
    }

    boolean isStoring() {
        return beingStored.isPresent()
                || timeLeft().filter(Duration::isNegative).isPresent();
    }

    /** After a write has failed, the next attempt takes the newest draft. */
    void abandon() {
        beingStored = Optional.empty();
    }

    /** How soon a revision is due. Empty if the hub holds the present revision. */
    Optional<Duration> timeLeft() {
        return differsSince.stream()
                .mapToObj(since -> Collections.min(
                        List.of(QUIET.minus(ticker.since(changedAt)), LONGEST.minus(ticker.since(since)))))
                .findAny();
    }
}
