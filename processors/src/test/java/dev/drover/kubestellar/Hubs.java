package dev.drover.kubestellar;

import dev.drover.ServedHub;
import dev.drover.model.Choice;
import dev.drover.store.FleetView;
import java.util.Set;

/** A store that serves KubeStellar's dialect. */
final class Hubs extends ServedHub {
    static final String POLICY = Kinds.POLICY + "//p";
    static final String PLACEMENT = Kinds.PLACEMENT + "//p";

    final KubeStellarDialect dialect;

    Hubs() {
        this(new KubeStellarDialect());
    }

    private Hubs(KubeStellarDialect dialect) {
        super(dialect);
        this.dialect = dialect;
    }

    BindingPolicy policy(String id, String spec) {
        return BindingPolicy.find(hub, put(id, "spec: " + spec).key()).orElseThrow();
    }

    Choice choose(BindingPolicy policy) {
        return policy.choose(new FleetView(store, policy, hub, Set.of()));
    }
}
