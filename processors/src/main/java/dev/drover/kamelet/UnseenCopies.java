package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.state.CopyState;
import dev.drover.state.Store;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds the copies that one {@code edge-source} must report as unreachable although it has never seen them, because
 * their edge has been failing since the start. A route may have copied their status to the hub before that start.
 */
public final class UnseenCopies {
    private final Store store;
    private final KindFilter kinds;
    private final ExpectedCopies expected;
    private Set<ExpectedCopies.Entry> reported = Set.of();

    public UnseenCopies(Store store, KindFilter kinds, ExpectedCopies expected) {
        this.store = store;
        this.kinds = kinds;
        this.expected = expected;
    }

    /** Those that the previous call did not find. */
    public synchronized List<ExpectedCopies.Entry> takeNew() {
        Set<ExpectedCopies.Entry> before = reported;
        reported = store.edges().failingSinceStart().stream()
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
                && store.edges().hasNeverListed(copy.edge(), kind)
                && store.edges().get(copy.edge()).isOutOfSight(kind)
                && store.copies().get(copy).map(CopyState::seen).isEmpty();
    }
}
