package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Dialects;
import dev.drover.model.Edge;
import dev.drover.model.Ticker;
import dev.drover.plan.Brake;
import java.util.Optional;

/** All that one run of the pipeline knows. A start lists everything again, and reads the ledgers. */
public record Store(
        Caution caution,
        Ticker ticker,
        Demand demand,
        Copies copies,
        EdgeStates edges,
        Runs runs,
        Showcase showcase,
        Counter counter,
        BrakeInForce brake,
        Feed hubFeed,
        Feed edgeFeed) {
    /** How careful the operator has asked Drover to be. */
    public record Caution(boolean isObserving, Brake.Limits limits) {}

    public Store(String hubId, Caution caution, Dialects dialects, Ticker ticker) {
        this(caution, new HubStore(hubId, dialects), new Copies(), ticker);
    }

    private Store(Caution caution, HubStore hub, Copies copies, Ticker ticker) {
        this(
                caution,
                ticker,
                new Demand(hub, copies),
                copies,
                new EdgeStates(ticker),
                new Runs(),
                new Showcase(),
                new Counter(hub),
                new BrakeInForce(),
                new Feed(),
                new Feed());
    }

    public String hubId() {
        return hub().id();
    }

    public HubStore hub() {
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
    public boolean isCounted(Edge edge) {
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
