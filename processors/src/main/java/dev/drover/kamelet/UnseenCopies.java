package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the copies that one {@code edge-source} must report as unreachable although it has never seen them, because
 * their edge has been failing since the start. A route may have copied their status to the hub before that start.
 */
public final class UnseenCopies {
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final KindFilter kinds;
    private final ExpectedCopies expected;
    private Set<ExpectedCopies.Entry> reported = Set.of();

    public UnseenCopies(CopyQueries copies, EdgeStateQueries edgeStates, KindFilter kinds, ExpectedCopies expected) {
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.kinds = kinds;
        this.expected = expected;
    }

    /** Those that the previous call did not find. */
    public synchronized List<ExpectedCopies.Entry> takeNew() {
        Set<ExpectedCopies.Entry> before = reported;
        reported = edgeStates.failingSinceStart().stream()
                .flatMap(expected::on)
                .filter(entry -> isUnseen(entry.copy()))
                .collect(Collectors.toSet());
        return reported.stream().filter(entry -> !before.contains(entry)).toList();
    }

    /** Whether a copy that was found is still one to report. */
    public synchronized boolean isDue(ExpectedCopies.Entry entry) {
        return reported.contains(entry) && isUnseen(entry.copy());
    }

    private boolean isUnseen(CopyKey copy) {
        Kind kind = copy.object().kind();
        return kinds.admits(kind)
                && edgeStates.hasNeverListed(copy.edge(), kind)
                && edgeStates.get(copy.edge()).isOutOfSight(kind)
                && copies.get(copy).map(CopyState::seen).isEmpty();
    }
}
