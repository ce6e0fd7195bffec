package dev.drover.kamelet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiDiscovery;
import dev.drover.core.ApiResource;
import dev.drover.core.CopyKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.NamespaceFirstRule;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.ActionPlanner;
import dev.drover.delivery.rules.EdgeFeedback;
import dev.drover.delivery.rules.PlannerInput;
import dev.drover.delivery.rules.PlannerInput.Flag;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.delivery.rules.RequestOutcome.Written;
import dev.drover.edge.watch.ObservedCopyMapper;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.push.EdgeRequests;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Applies or removes one object of a user's route on an edge, on the route's own thread. It loops over the pipeline's
 * {@link ActionPlanner}, and so has the same guards. No watch covers such an object, so a read follows each write. An
 * instance serves one message.
 */
final class BlockingApplier {
    /** The longest sequence of requests, a delete and a new create, takes about ten. */
    private static final int MAX_STEPS = 16;

    private final EdgeRequests requests;
    private final ApiDiscovery discovery;
    private final RouteOwnerId owner;
    private final CopyKey key;
    private final SinkObject sinkObject;
    private final ApiResource resource;

    /** A route has no ledger in which to record a Job, and no later reconcile in which to wait for a Namespace. */
    private final Set<Flag> flags = EnumSet.of(Flag.INTENT_RECORDED, Flag.OVERDUE);

    private @Nullable ObservedCopy copy;
    private SinkResult result = SinkResult.UNCHANGED;

    BlockingApplier(
            EdgeRequests requests, ApiDiscovery discovery, RouteOwnerId owner, String edge, SinkObject sinkObject) {
        this.requests = requests;
        this.discovery = discovery;
        this.owner = owner;
        this.key = new CopyKey(edge, sinkObject.key());
        this.sinkObject = sinkObject;
        this.resource = sinkObject.resourceIn(discovery, key);
    }

    SinkResult run(DesiredState desired) {
        boolean isRemoval = desired instanceof DesiredState.Remove;
        ActionPlanner planner = new ActionPlanner(owner.id());
        RequestOutcome previous = perform(new Action.Get());
        EdgeFeedback feedback = EdgeFeedback.NONE;
        for (int step = 0; step < MAX_STEPS; step++) {
            if (isRemoval && copy != null && copy.spec().isDeleting()) {
                return SinkResult.DELETED;
            }
            // An object that has gone since it was written, as a Job may, is not created a second time.
            if (flags.contains(Flag.JUST_WRITTEN) && copy == null) {
                return result;
            }
            Action action = planner.decide(
                    key.object(), desired, new PlannerInput(null, copy, previous, List.of(), null, flags, feedback));
            if (!(action instanceof Action.Call call)) {
                problemOf(action).ifPresent(problem -> {
                    throw new SinkException(key, problem);
                });
                return result;
            }
            previous = perform(call);
            feedback = feedback.after(desired, previous);
            if (previous instanceof Written && isRemoval) {
                return call instanceof Action.Release ? SinkResult.RELEASED : SinkResult.DELETED;
            }
            previous = readBack(call, previous);
        }
        throw new SinkException(key, ProblemReason.CONTESTED, "something on the edge keeps changing it");
    }

    private static Optional<Problem> problemOf(Action action) {
        if (action instanceof Action.InSync inSync) {
            return Optional.ofNullable(inSync.dropped());
        }
        if (action instanceof Action.Wait wait) {
            return Optional.ofNullable(wait.problem());
        }
        return action instanceof Action.NoOp noOp ? Optional.ofNullable(noOp.problem()) : Optional.empty();
    }

    /** Returns the outcome for the next decision. After a write, that is a read of what the edge has stored. */
    private RequestOutcome readBack(Action.Call call, RequestOutcome outcome) {
        Optional<CopyKey> missingNamespace = NamespaceFirstRule.missingNamespace(key, outcome);
        if (outcome instanceof Written && (call instanceof Action.Create || call instanceof Action.Update)) {
            result = call instanceof Action.Create ? SinkResult.CREATED : SinkResult.UPDATED;
            flags.add(Flag.JUST_WRITTEN);
        } else if (missingNamespace.isPresent()) {
            SinkObject namespace =
                    SinkObject.ofNamespace(missingNamespace.get().object().name());
            new BlockingApplier(requests, discovery, owner, key.edge(), namespace).run(namespace.desiredState(owner));
        } else if (!(outcome instanceof Written || outcome instanceof RequestOutcome.Stale)) {
            return outcome;
        }
        return perform(new Action.Get());
    }

    /** Sends one request. Every failure is thrown, except for a missing Namespace, which the caller creates. */
    private RequestOutcome perform(Action.Call call) {
        RequestOutcome outcome = requests.perform(resource, sinkObject.version(), key.object(), call)
                .join();
        if (outcome instanceof RequestOutcome.Refused refused) {
            throw new SinkException(key, refused.problem());
        }
        if (outcome instanceof RequestOutcome.NoResponse unanswered) {
            throw new SinkException(key, unanswered.problem());
        }
        if (outcome instanceof RequestOutcome.PrerequisiteMissing missing
                && NamespaceFirstRule.missingNamespace(key, outcome).isEmpty()) {
            throw new SinkException(key, missing.problem());
        }
        if (call instanceof Action.Get) {
            ObjectNode object = outcome instanceof RequestOutcome.Found found
                    ? found.object().tree()
                    : null;
            copy = object != null && Ownership.isOwnedBy(owner.id(), object)
                    ? ObservedCopyMapper.of(key.object(), object, new ValueInterner())
                    : null;
        }
        return outcome;
    }
}
