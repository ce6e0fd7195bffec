package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.ActionPlanner;
import dev.drover.delivery.rules.EdgeFeedback;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.gateway.client.GatewayEdgeInspector;
import dev.drover.preview.DryRunApplier.Result;
import dev.drover.preview.PlannedChange.Verb;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Plans one copy on an edge with an agent. The agent's report says whether a write is due. On a gateway edge, the edge
 * itself is then read to learn what that write would do. The preview's threads call it at once, for different copies.
 */
record PullDryRunApplier(
        HubQueries hub,
        CopyIndex copies,
        EdgeStateQueries edgeStates,
        Map<TransportType, AgentSnapshotReader> agents,
        GatewayEdgeInspector gatewayEdges,
        ActionPlanner planner,
        DeliveryRecorder recorder,
        PlannedChangeMapper changes) {

    /** {@code held} is the desired state as it is recorded, under the hold of a plan. */
    Result dryRun(CopyKey key, DesiredState desired, DesiredState held, Set<CopyKey> released) {
        TransportType transport = hub.transport(key.edge());
        AgentSnapshotReader agent = Objects.requireNonNull(agents.get(transport));
        boolean isReadable = transport == TransportType.GATEWAY;
        CopyState copy = copies.track(key);
        Action action = agent.plan(key, desired, held);
        if (!(action instanceof Action.Write)) {
            return new Result(key, desired, action, null);
        }
        if (action instanceof Action.Delete && key.object().isContainer()) {
            return removeContainer(key, desired, copy, isReadable, released);
        }
        if (isReadable && action instanceof Action.Create create) {
            return create(key, desired, held, create, copy);
        }
        // The values of a Secret cannot be read, so the copy that was last sent stands for it.
        Supplier<Optional<ObjectNode>> before = () -> isReadable
                        && !key.object().is(Kind.SECRET)
                        && desired instanceof DesiredState.Put put
                        && gatewayEdges.inspect(key, put.version()) instanceof RequestOutcome.Found found
                ? Optional.of(found.object().tree())
                : agent.lastSent(key);
        return new Result(key, desired, action, changes.of(desired, action, copy, before));
    }

    /** Asks the planner what the agent will do with an object that has the copy's name. */
    private Result create(CopyKey key, DesiredState desired, DesiredState held, Action.Create create, CopyState copy) {
        RequestOutcome read = gatewayEdges.inspect(key, create.put().version());
        PlannerInput input = new PlannerInput(null, null, read, List.of(), null, Set.of(), EdgeFeedback.NONE);
        Action action = create;
        if (read instanceof RequestOutcome.Found) {
            action = planner.decide(key.object(), desired, input);
        } else if (read instanceof RequestOutcome.PrerequisiteMissing missing) {
            action = new Action.Wait(missing.need(), missing.problem());
        }
        if (!(action instanceof Action.Write)) {
            recorder.record(key, held, input, action, null);
            return new Result(key, desired, action, null);
        }
        Optional<ObjectNode> object = read instanceof RequestOutcome.Found found
                ? Optional.of(found.object().tree())
                : Optional.empty();
        PlannedChange change = object.isPresent() && key.object().is(Kind.SECRET)
                ? PlannedChange.of(
                        Verb.UPDATE,
                        "the Secret of this name on the edge is taken over; its values are not read for a diff")
                : changes.of(desired, action, copy, () -> object);
        if (read instanceof RequestOutcome.Refused refused) {
            change = change.withRemark("its name may be taken, since the edge was not read: "
                    + refused.problem().message());
        }
        return new Result(key, desired, action, change);
    }

    private Result removeContainer(
            CopyKey key, DesiredState desired, CopyState copy, boolean isReadable, Set<CopyKey> released) {
        RequestOutcome contents =
                isReadable ? DryRunApplier.afterRemovals(key, gatewayEdges.listContents(key), released) : null;
        boolean mustStay = contents instanceof RequestOutcome.ContentsListed listed
                ? !listed.items().isEmpty()
                : released.stream().anyMatch(each -> contains(key, each));
        Action action = mustStay ? new Action.Release("", "") : new Action.Delete("", "");
        PlannedChange change = mustStay || contents instanceof RequestOutcome.ContentsListed
                ? changes.of(desired, action, copy, Optional::empty)
                : PlannedChange.of(
                        Verb.DELETE, "its agent releases it instead if it holds objects that are not Drover's");
        return new Result(key, desired, action, change);
    }

    private boolean contains(CopyKey container, CopyKey copy) {
        ApiDiscovery served = edgeStates.get(copy.edge()).discovery();
        Optional<CopyKey> definition =
                served.find(copy.object().kind()).map(resource -> new CopyKey(copy.edge(), resource.crdKey()));
        return copy.namespace().equals(container) || definition.equals(Optional.of(container));
    }
}
