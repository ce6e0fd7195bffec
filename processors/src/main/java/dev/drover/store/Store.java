package dev.drover.store;

import dev.drover.model.CopyKey;
import dev.drover.model.Dialects;
import dev.drover.model.Ticker;

/** All that one run of the pipeline knows. Nothing in it outlives the process: a start lists everything again. */
public record Store(
        String hubId, Ticker ticker, Demand demand, Copies copies, EdgeStates edges, Feed hubFeed, Feed edgeFeed) {

    public Store(String hubId, Dialects dialects, Ticker ticker) {
        this(hubId, ticker, new Demand(new HubStore(dialects)), new Copies(), new EdgeStates(), new Feed(), new Feed());
    }

    public HubStore hub() {
        return demand.hub();
    }

    /** Whether a CRD defined a copy's kind on the hub, as its edge's ledger has it. */
    public boolean wasCustom(CopyKey copy) {
        return edges.get(copy.edge())
                .watched(copy.object().kind())
                .filter(EdgeState.Watched::isCustom)
                .isPresent();
    }
}
