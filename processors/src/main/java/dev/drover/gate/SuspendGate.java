package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.placement.PreviousPolicies;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import dev.drover.state.WriteFreeze;
import java.util.Optional;

/** The gate that holds every change under {@code --observe}, {@code suspend}, or a hub that is behind the edge. */
public record SuspendGate(
        HubQueries hub, CopyQueries copies, WriteFreeze writeFreeze, PreviousPolicies previousPolicies)
        implements Gate {

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (hub.edge(key.edge()).isEmpty()) {
            return new DesiredState.Keep(null); // The EdgeCluster is gone, and the copy is about to be forgotten.
        }
        Optional<String> frozen = writeFreeze.reason(key.edge());
        if (frozen.isPresent()) {
            return new DesiredState.Hold(desired, frozen.get(), false);
        }
        Optional<String> cause = suspension(key, desired);
        return cause.isEmpty() ? desired : new DesiredState.Hold(withHolderNamed(key, desired), cause.get(), true);
    }

    /**
     * A suspended policy may have let go of a copy before its name was recorded there, as when the edge was away. The
     * copy's last render is then held in place of its removal. That records the name, so the hold survives a restart.
     */
    private DesiredState withHolderNamed(CopyKey key, DesiredState desired) {
        CopyState copy =
                desired instanceof DesiredState.Remove ? copies.get(key).orElse(null) : null;
        CopyState.Rendering last = copy == null ? null : copy.rendering();
        ObservedCopy observed = copy == null ? null : copy.observed();
        if (last == null || observed == null || observed.spec().isDeleting()) {
            return desired;
        }
        Policy holder = previousPolicies.suspended(key).orElse(null);
        boolean isUnnamed = holder != null && !observed.provenance().namesPolicy(holder.key());
        return isUnnamed ? last.put().suspended() : desired;
    }

    private Optional<String> suspension(CopyKey key, DesiredState desired) {
        if (hub.isSuspended(key.edge())) {
            return Optional.of("the edge is suspended");
        }
        if (desired instanceof DesiredState.Put put && !put.options().isSuspended()) {
            return Optional.empty();
        }
        Optional<String> named = previousPolicies.suspended(key).map(policy -> policy.key() + " is suspended");
        return desired instanceof DesiredState.Put
                ? named.or(() -> Optional.of("a policy that needs it is suspended"))
                : named;
    }
}
