package dev.drover.placement;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.copy.CopyRequest;
import dev.drover.core.copy.SyncOptions;
import dev.drover.placement.rules.PlacementRules;
import dev.drover.spi.OverrideContext;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Asks a policy for the sync options and the overrides that it gives one object's copy on one edge. */
record OverrideResolver(
        HubQueries hub,
        Optional<SelectionCandidate> candidate,
        String edgeName,
        Function<Policy, PlacementDecision> decisions)
        implements PlacementRules.OverrideSource {
    @Override
    public SyncOptions syncOptions(Policy policy) {
        return candidate.map(policy::syncOptions).orElseGet(policy::syncOptions);
    }

    @Override
    public Optional<List<CanonicalJson>> changes(Policy policy, List<CopyRequest> earlier) {
        Optional<OverrideContext> context = hub.edge(edgeName).map(edge -> {
            HubObject values = edge.valuesSecret().flatMap(hub::get).orElse(null);
            return new OverrideContext(edge, values, earlier, decisions.apply(policy), hub);
        });
        return candidate.flatMap(each -> policy.changes(each, context));
    }
}
