package dev.drover.dialect.kubestellar;

import dev.drover.InMemoryHubState;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.spi.PlacementDecision;
import java.util.Set;

/** An in-memory hub state that serves the KubeStellar dialect. */
final class KubeStellarHubFixtures extends InMemoryHubState {
    static final String POLICY = KubeStellarKinds.POLICY + "//p";
    static final String PLACEMENT = KubeStellarKinds.PLACEMENT + "//p";

    final KubeStellarDialect dialect;

    KubeStellarHubFixtures() {
        this(new KubeStellarDialect());
    }

    private KubeStellarHubFixtures(KubeStellarDialect dialect) {
        super(dialect);
        this.dialect = dialect;
    }

    BindingPolicy policy(String id, String spec) {
        return BindingPolicy.find(hub, put(id, "spec: " + spec).key()).orElseThrow();
    }

    PlacementDecision choose(BindingPolicy policy) {
        return policy.choose(new CachedSchedulingContext(
                wiring.placements, wiring.copies, wiring.edgeStates, wiring.jobRuns, policy, hub, Set.of()));
    }
}
