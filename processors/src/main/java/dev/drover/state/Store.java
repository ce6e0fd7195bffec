package dev.drover.state;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Ticker;
import dev.drover.placement.PlacementIndex;
import dev.drover.safety.rules.DeletionBrake;
import dev.drover.spi.DialectSet;
import java.util.Optional;

/** All that one run of the pipeline knows. A start lists everything again, and reads the ledgers. */
public record Store(
        Caution caution,
        Ticker ticker,
        PlacementIndex demand,
        CopyIndex copies,
        EdgeStateIndex edges,
        JobRunIndex runs,
        EdgeLocalCache showcase,
        RestoreGuard counter,
        BrakeState brake,
        ChangeBus hubFeed,
        ChangeBus edgeFeed) {
    /** How careful the operator has asked Drover to be. */
    public record Caution(boolean isObserving, DeletionBrake.Limits limits) {}

    public Store(String hubId, Caution caution, DialectSet dialects, Ticker ticker) {
        this(caution, new HubCache(hubId, dialects), new CopyIndex(), ticker);
    }

    private Store(Caution caution, HubCache hub, CopyIndex copies, Ticker ticker) {
        this(
                caution,
                ticker,
                new PlacementIndex(hub, copies),
                copies,
                new EdgeStateIndex(ticker),
                new JobRunIndex(),
                new EdgeLocalCache(),
                new RestoreGuard(hub),
                new BrakeState(),
                new ChangeBus(),
                new ChangeBus());
    }

    public String hubId() {
        return hub().id();
    }

    public HubCache hub() {
        return demand.hub();
    }

    /** Drops what is known of an edge. The records of its copies go as each is judged. */
    public void forget(String edge) {
        edges.forget(edge);
        runs.forget(edge);
        counter.forget(edge);
        copies.on(edge, (key, copy) -> copy.seen() != null).toList().forEach(copies::lost);
    }

    /** Whether a CRD defined a copy's kind on the hub, as its edge's ledger has it. */
    public boolean wasCustom(CopyKey copy) {
        return edges.get(copy.edge())
                .watched(copy.object().kind())
                .filter(EdgeState.Watched::isCustom)
                .isPresent();
    }

    /** Whether the store has every copy on a draining edge, and no policy will add one. */
    public boolean isCounted(EdgeClusterSpec edge) {
        EdgeState state = edges.get(edge.name());
        return edge.isDraining()
                && state.isFullyListed()
                && state.unsearched().problem().isEmpty()
                && demand.isDecided()
                && hub().policies().values().stream()
                        .noneMatch(policy -> demand.choice(policy).edges().contains(edge.name()));
    }

    /** Why nothing at all may be written to an edge, not even Drover's own records. */
    public Optional<String> freeze(String edge) {
        if (caution.isObserving()) {
            return Optional.of("Drover runs with --observe");
        }
        return counter.isBehind(edge)
                ? Optional.of("the hub is behind this edge, as after a restore; see HubBehind")
                : Optional.empty();
    }
}
