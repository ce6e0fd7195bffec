package dev.drover.preview;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CopyKey;
import dev.drover.core.TransportType;
import dev.drover.core.copy.DesiredState;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.PlannerInputBuilder;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.ActionPlanner;
import dev.drover.delivery.rules.CascadeCheck;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.push.EdgeSnapshotReader;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes a copy through the planner as delivery does, making each read that it asks for, as far as the first write. */
final class DryRunApplier {
    /** The change is there exactly when the walk has ended at a write, which is then the action. */
    record Walk(
            CopyKey key,
            DesiredState order,
            Action action,
            @Nullable PlannedChange change) {}

    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateQueries edgeStates;
    private final Map<String, EdgeSnapshotReader> visits;
    private final Map<TransportType, AgentSnapshotReader> agents;
    private final ActionPlanner planner;
    private final PlannerInputBuilder plannerInputs;
    private final DeliveryRecorder recorder;
    private final PlannedChangeMapper changes = new PlannedChangeMapper();

    DryRunApplier(
            HubQueries hub,
            CopyIndex copies,
            EdgeStateQueries edgeStates,
            PlannerInputBuilder plannerInputs,
            DeliveryRecorder deliveryRecorder,
            Map<String, EdgeSnapshotReader> visits,
            Map<TransportType, AgentSnapshotReader> agents) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.visits = visits;
        this.agents = agents;
        this.planner = new ActionPlanner(hub.id());
        this.plannerInputs = plannerInputs;
        this.recorder = deliveryRecorder;
    }

    /** The set has the copies that will have been released by the time that a container is surveyed. */
    Walk walk(CopyKey key, DesiredState desired, Set<CopyKey> released) {
        // As under --observe: no write will find a stranger, and neither a Namespace nor the ledger is waited for.
        DesiredState observed = desired instanceof DesiredState.Keep
                ? desired
                : new DesiredState.Hold(desired, "this is a plan", false);
        AgentSnapshotReader agent = agents.get(hub.transport(key.edge()));
        if (agent != null) {
            return byAgent(agent, key, desired, observed, released);
        }
        EdgeSnapshotReader reader = Objects.requireNonNull(visits.get(key.edge()));
        reader.presumeLostJobs();
        while (true) {
            CopyState copy = copies.track(key);
            PlannerInput input = plannerInputs.of(key, copy, observed);
            Action action = planner.decide(key.object(), desired, input);
            if (isWrite(action)) {
                PlannedChange change = changes.of(desired, action, copy, () -> object(key, input, reader));
                // A rollout counts an edge as behind once a copy there is known to need a write.
                recorder.record(key, observed, input, planner.decide(key.object(), observed, input), null);
                return new Walk(key, desired, action, change);
            }
            RequestOutcome outcome = null;
            if (action instanceof Action.Inspect) {
                outcome = reader.inspect(key.object());
            } else if (action instanceof Action.Survey) {
                outcome = afterRemovals(key, reader.survey(key.object()), released::contains);
            } else if (action instanceof Action.Call read) {
                outcome = reader.read(key.object(), read);
            }
            DeliveryRecorder.Sequel sequel = recorder.record(key, observed, input, action, outcome);
            // The planner asks again for an object that has gone since the listing, until a watch shows that.
            if (sequel.next() != DeliveryRecorder.Next.IMMEDIATELY || Objects.equals(outcome, input.previous())) {
                return new Walk(key, desired, action, null);
            }
        }
    }

    /** An update is compared with the copy that the mailbox has. Only the agent can look for a stranger, or survey. */
    private Walk byAgent(
            AgentSnapshotReader agent,
            CopyKey key,
            DesiredState desired,
            DesiredState observed,
            Set<CopyKey> released) {
        CopyState copy = copies.track(key);
        Action action = agent.plan(key, desired, observed);
        if (!(action instanceof Action.Write)) {
            return new Walk(key, desired, action, null);
        }
        if (action instanceof Action.Delete
                && key.object().isContainer()
                && released.stream().anyMatch(each -> holds(key, each))) {
            action = new Action.Release("", "");
        }
        PlannedChange change = action instanceof Action.Delete && key.object().isContainer()
                ? PlannedChange.of(
                        PlannedChange.Verb.DELETE,
                        "its agent releases it instead if it holds objects that are not Drover's")
                : changes.of(desired, action, copy, () -> agent.lastSent(key));
        return new Walk(key, desired, action, change);
    }

    private boolean holds(CopyKey container, CopyKey copy) {
        Optional<CopyKey> definition = edgeStates
                .get(copy.edge())
                .catalog()
                .find(copy.object().kind())
                .map(resource -> new CopyKey(copy.edge(), resource.definition()));
        return copy.namespace().equals(container) || definition.equals(Optional.of(container));
    }

    /** A Job's create starts with a dry run or a write to the ledger. */
    private static boolean isWrite(Action action) {
        return action instanceof Action.Write
                || action instanceof Action.Vet
                || (action instanceof Action.Wait wait && wait.need() == Action.Need.JOB_RECORD);
    }

    private static Optional<ObjectNode> object(CopyKey key, PlannerInput input, EdgeSnapshotReader reader) {
        RequestOutcome read =
                input.previous() instanceof RequestOutcome.Found known ? known : reader.inspect(key.object());
        return read instanceof RequestOutcome.Found found
                ? Optional.of(found.object().tree())
                : Optional.empty();
    }

    private static RequestOutcome afterRemovals(
            CopyKey container, RequestOutcome outcome, Predicate<CopyKey> isReleased) {
        if (!(outcome instanceof RequestOutcome.Surveyed surveyed)) {
            return outcome;
        }
        return new RequestOutcome.Surveyed(surveyed.items().stream()
                .filter(item -> item.fate() == CascadeCheck.Fate.STAYS
                        || isReleased.test(new CopyKey(container.edge(), item.key())))
                .map(item -> new CascadeCheck.Item(item.key(), CascadeCheck.Fate.STAYS))
                .toList());
    }
}
