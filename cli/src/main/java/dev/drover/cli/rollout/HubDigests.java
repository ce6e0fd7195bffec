package dev.drover.cli.rollout;

import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.spi.RevisionHistory;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** The digests that a revision of a policy's hub objects would have had, at any time since the command started. */
record HubDigests(Coverage coverage, Set<String> digests) {
    static final HubDigests LISTING = new HubDigests(Coverage.LISTING, Set.of());
    static final HubDigests UNREADABLE = new HubDigests(Coverage.PARTIAL, Set.of());

    /** How long a change takes to show in a policy's status: the quiet before a revision is cut, and two writes. */
    private static final Duration STATUS_DELAY = Duration.ofSeconds(4);

    /** Drover cuts a revision within 10 s, so a policy that is Pending for longer waits for something else. */
    static final Duration LONGEST_CUT = Duration.ofSeconds(12);

    /** Whether the command has listed every kind that the policy can select, and can tell which objects it does. */
    enum Coverage {
        LISTING,
        PARTIAL,
        WHOLE
    }

    /**
     * Compares a status with the hub.
     *
     * @param firstSeen the revision that was the present one when the command started
     * @param byKinds what the status's digests of single kinds say, if it has any that can be compared
     */
    Freshness compare(PolicyRolloutStatus status, int firstSeen, Duration elapsed, Optional<Freshness> byKinds) {
        RevisionHistory history = status.history();
        // Under steady edits, Drover can cut a state that no poll saw. The second new revision is newer than the start.
        if (history.present().filter(each -> digests.contains(each.digest())).isPresent()
                || history.presentNumber() > firstSeen + 1) {
            return Freshness.CURRENT;
        }
        return switch (coverage) {
            case LISTING -> Freshness.UNKNOWN;
            case WHOLE -> Freshness.OUTDATED;
            case PARTIAL -> byKinds.orElseGet(() -> byStatusAlone(status, elapsed));
        };
    }

    private static Freshness byStatusAlone(PolicyRolloutStatus status, Duration elapsed) {
        if (!status.isSpecObserved() || status.history().present().isEmpty()) {
            return Freshness.OUTDATED;
        }
        boolean isPending = status.condition("Ready").reason().equals("Pending");
        return elapsed.compareTo(isPending ? LONGEST_CUT : STATUS_DELAY) < 0 ? Freshness.UNKNOWN : Freshness.CURRENT;
    }
}
