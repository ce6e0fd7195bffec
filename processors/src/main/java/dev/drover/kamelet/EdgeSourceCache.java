package dev.drover.kamelet;

import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import java.util.Set;
import java.util.stream.Collectors;

/** The caches from which one {@code edge-source} reads: the copies seen on the edges, and those expected there. */
public record EdgeSourceCache(CopyQueries copies, EdgeStateQueries edgeStates, ExpectedCopies expected) {
    /**
     * The expected copies that have never been observed, because their edge has been failing since the start. They are
     * reported as unreachable all the same, since a route may have copied their status to the hub before that start.
     */
    public Set<ExpectedCopies.Entry> unreachableSinceStart(KindFilter kinds) {
        return edgeStates.failingSinceStart().stream()
                .flatMap(expected::on)
                .filter(entry -> kinds.admits(entry.copy().object().kind()) && isUnreachableSinceStart(entry.copy()))
                .collect(Collectors.toSet());
    }

    public boolean isUnreachableSinceStart(CopyKey copy) {
        Kind kind = copy.object().kind();
        return edgeStates.hasNeverListed(copy.edge(), kind)
                && edgeStates.get(copy.edge()).isUnobservable(kind)
                && copies.get(copy).map(CopyState::observed).isEmpty();
    }
}
