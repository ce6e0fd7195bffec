package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.team.Teams;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;

/**
 * The gate that withdraws a team's RoleBinding ahead of its copies, once no EdgeGrant gives the team an edge. The
 * reconcile of the RoleBinding requeues the copies when it has gone.
 */
public record TeamBindingGate(HubQueries hub, CopyQueries copies) implements Gate {
    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        boolean mustWait = desired instanceof DesiredState.Remove
                && copies.matches(key, copy -> copy.team().isPresent())
                && copies.matches(Teams.bindingBeside(key), CopyState::isInForce)
                && hub.grantFor(key.object().namespace(), key.edge()).isDenied();
        return mustWait ? new DesiredState.Keep(null) : desired;
    }
}
