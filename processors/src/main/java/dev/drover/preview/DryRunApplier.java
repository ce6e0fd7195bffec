package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.team.Teams;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.PlannerInputBuilder;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.ActionPlanner;
import dev.drover.delivery.rules.CascadeCheck;
import dev.drover.delivery.rules.CascadeCheck.Fate;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.RequestOutcome.ContentsListed;
import dev.drover.delivery.rules.RequestOutcome.Found;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.gateway.client.GatewayEdgeInspector;
import dev.drover.preview.PlannedChange.Verb;
import dev.drover.push.EdgeSnapshotReader;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Runs the {@link ActionPlanner} on one copy as delivery does, and makes each read that it asks for, but stops before
 * the first write. The preview's threads call it at once, for different copies.
 */
public final class DryRunApplier {
    /** The last action for a copy. The change is present exactly when that action is a write. */
    record Result(
            CopyKey key,
            DesiredState desired,
            Action action,
            @Nullable PlannedChange change) {}

    private final HubQueries hub;
    private final CopyIndex copies;
    private final Map<String, EdgeSnapshotReader> pushEdges;
    private final PullDryRunApplier pullEdges;
    private final ActionPlanner planner;
    private final PlannerInputBuilder plannerInputs;
    private final DeliveryRecorder recorder;
    private final PlannedChangeMapper changes = new PlannedChangeMapper();

    public DryRunApplier(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateQueries edgeStates,
            PlannerInputBuilder plannerInputs,
            DeliveryRecorder recorder,
            Map<String, EdgeSnapshotReader> pushEdges,
            Map<TransportType, AgentSnapshotReader> agents,
            GatewayEdgeInspector gatewayEdges) {
        this.hub = hub;
        this.copies = copies;
        this.pushEdges = pushEdges;
        this.planner = new ActionPlanner(hub.id());
        this.plannerInputs = plannerInputs;
        this.recorder = recorder;
        this.pullEdges =
                new PullDryRunApplier(hub, copies, edgeStates, agents, gatewayEdges, planner, recorder, changes);
    }

    /** {@code released} has the copies that will be released before the contents of a container are listed. */
    Result dryRun(CopyKey key, DesiredState desired, Set<CopyKey> released) {
        // As under --observe: no write will meet an unmanaged object, and nothing waits for a Namespace or ledger.
        DesiredState held = desired instanceof DesiredState.Keep
                ? desired
                : new DesiredState.Hold(desired, "this is a plan", false);
        if (hub.transport(key.edge()) != TransportType.PUSH) {
            return pullEdges.dryRun(key, desired, held, released);
        }
        EdgeSnapshotReader reader = Objects.requireNonNull(pushEdges.get(key.edge()));
        reader.rebuildLostJobRuns();
        while (true) {
            CopyState copy = copies.track(key);
            PlannerInput input = plannerInputs.of(key, copy, held);
            Action action = planner.decide(key.object(), desired, input);
            // The planner reads nothing for a team's held copy. A plan reads as Drover, so it can look for a conflict.
            if (isWrite(action)
                    && TeamAccess.concerns(key.object(), desired)
                    && input.observed() == null
                    && input.previous() == null) {
                action = new Action.Get();
            }
            if (isWrite(action)) {
                PlannedChange change = changes.of(desired, action, copy, () -> readObject(key, input, reader));
                // A rollout counts an edge as behind once a copy there is known to need a write.
                recorder.record(key, held, input, planner.decide(key.object(), held, input), null);
                return new Result(key, desired, action, change);
            }
            RequestOutcome outcome = null;
            if (action instanceof Action.Get) {
                outcome = reader.inspect(key.object());
            } else if (action instanceof Action.ListContents) {
                outcome = afterRemovals(key, reader.listContents(key.object()), released);
            } else if (action instanceof Action.Call read) {
                outcome = reader.read(key.object(), read);
            }
            DeliveryRecorder.ReconcileResult result = recorder.record(key, held, input, action, outcome);
            // The planner asks again for an object that has gone since the listing, until a watch shows that.
            if (result.requeue() != DeliveryRecorder.Requeue.IMMEDIATELY || Objects.equals(outcome, input.previous())) {
                return new Result(key, desired, action, null);
            }
        }
    }

    /** What becomes of a team's copy or RoleBinding in a Namespace that the edge has not opened to the team. */
    Result inClosedNamespace(Result planned) {
        CopyKey key = planned.key();
        DesiredState desired = planned.desired();
        CopyState copy = copies.track(key);
        if (Teams.isBinding(key.object()) && copy.isInForce()) {
            PlannedChange change = PlannedChange.of(Verb.DELETE, "the edge has closed the Namespace to the team");
            return new Result(key, desired, new Action.Delete("", ""), change);
        }
        Action wait = new Action.Wait(Action.Need.TEAM_ACCESS, TeamAccess.conflict(hub.id()));
        recorder.record(key, desired, plannerInputs.of(key, copy, desired), wait, null);
        return new Result(key, desired, wait, null);
    }

    /** A Job's create starts with a dry run or a write to the ledger. */
    private static boolean isWrite(Action action) {
        return action instanceof Action.Write
                || action instanceof Action.DryRunCreate
                || (action instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD);
    }

    private static Optional<ObjectNode> readObject(CopyKey key, PlannerInput input, EdgeSnapshotReader reader) {
        RequestOutcome read = input.previous() instanceof Found known ? known : reader.inspect(key.object());
        return read instanceof Found found ? Optional.of(found.object().tree()) : Optional.empty();
    }

    /** The contents of a container that will still be there once the plan's removals are made. */
    static RequestOutcome afterRemovals(CopyKey container, RequestOutcome outcome, Set<CopyKey> released) {
        if (!(outcome instanceof ContentsListed listed)) {
            return outcome;
        }
        return new ContentsListed(listed.items().stream()
                .filter(item ->
                        item.fate() == Fate.MUST_STAY || released.contains(new CopyKey(container.edge(), item.key())))
                .map(item -> new CascadeCheck.Item(item.key(), Fate.MUST_STAY))
                .toList());
    }
}
