package dev.drover.pull.hub;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CopyKey;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.NamespaceFirstRule;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.PullActionPlanner;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.WorkManifest;
import dev.drover.safety.BrakeGate;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.util.Optional;
import java.util.Set;

/** Takes the orders for copies on pull edges: notes what each mailbox is to say, and how each copy stands. */
final class PullDeliveryRecorder {
    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final BrakeGate brakeGate;

    /** Edges that share a render share its letter. */
    private final Cache<DesiredState.Put, WorkManifest> manifests =
            Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

    PullDeliveryRecorder(
            HubQueries hub, CopyIndex copies, EdgeStateQueries edgeStates, JobRunIndex jobRuns, BrakeGate brakeGate) {
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.brakeGate = brakeGate;
    }

    DeliveryRecorder.Sequel post(DesiredMailbox desiredMailbox, CopyKey key, DesiredState desired) {
        if (copies.forgetIfWithdrawn(key)) {
            // Should the agent have created it after all, it will say so.
            if (desiredMailbox.of(key.object()).removal() == null) {
                desiredMailbox.put(key.object(), null);
            }
            return new DeliveryRecorder.Sequel(DeliveryRecorder.Next.COPY_GONE, null);
        }
        if (!desiredMailbox.isLoaded) {
            return new DeliveryRecorder.Sequel(DeliveryRecorder.Next.ON_EVENT, null);
        }
        CopyState copy = copies.track(key);
        MailboxEntry entry = skipExpiredHook(key, desired)
                .map(action -> action instanceof Action.Delete
                        ? new MailboxEntry(null, false, new DesiredState.Remove(false), null, Set.of())
                        : MailboxEntry.NONE)
                .orElseGet(() ->
                        desiredMailbox.of(key.object()).after(desired, facts(desiredMailbox, key, copy, desired)));
        desiredMailbox.put(key.object(), entry);
        DesiredState standing =
                entry.removal() != null && desired instanceof DesiredState.Keep ? entry.removal() : desired;
        record(desiredMailbox, key, standing, decide(desiredMailbox, key, standing));
        if (!(desired instanceof DesiredState.Put) || !NamespaceFirstRule.mustWaitOnPullEdge(copies, key)) {
            return new DeliveryRecorder.Sequel(DeliveryRecorder.Next.ON_EVENT, null);
        }
        NamespaceFirstRule.requireNamespace(copies, key);
        if (copy.seen() == null) {
            NamespaceFirstRule.park(copies, key);
        }
        return new DeliveryRecorder.Sequel(DeliveryRecorder.Next.ON_EVENT, Action.Need.NAMESPACE);
    }

    /** An agent is not told the status of hub objects, so the hub's side keeps an expired hook from it. */
    private Optional<Action> skipExpiredHook(CopyKey key, DesiredState desired) {
        return copies.get(key)
                .filter(copy -> hub.isExpiredHook(copy.source()))
                .flatMap(copy -> PullActionPlanner.skipExpiredHook(
                        desired, copy.seen(), jobRuns.spent(key).orElse(null)));
    }

    private MailboxEntry.Facts facts(DesiredMailbox desiredMailbox, CopyKey key, CopyState copy, DesiredState desired) {
        WorkManifest posted = desiredMailbox.of(key.object()).manifest();
        PullActionPlanner.AgentResult result = word(desiredMailbox, key, desired);
        return new MailboxEntry.Facts(
                desired.intent() instanceof DesiredState.Put put ? manifests.get(put, WorkManifest::of) : null,
                copy.seen(),
                desired.intent() instanceof DesiredState.Put put
                        && result.isInSync()
                        && PullActionPlanner.isInSync(key.object(), put, copy.seen(), result),
                posted != null
                        && desiredMailbox
                                .agentResult(key.object(), posted.digest())
                                .isCurrent(),
                desired instanceof DesiredState.Keep
                        && copy.wish() instanceof CopyState.Wish.Unwanted
                        && !brakeGate.holds(key),
                desired.intent() instanceof DesiredState.Put put && hasRun(desiredMailbox, key, put));
    }

    /** An agent tells of a Job's run in its report on the letter or, if there is no letter, in its Lease. */
    private boolean hasRun(DesiredMailbox desiredMailbox, CopyKey key, DesiredState.Put put) {
        String uid = put.origin().uid();
        return key.object().is(Kind.JOB)
                && (desiredMailbox.idleJobs.contains(uid) || jobRuns.isAt(JobRunIndex.Stage.SPENT, key, uid));
    }

    private PullActionPlanner.AgentResult word(DesiredMailbox desiredMailbox, CopyKey key, DesiredState desired) {
        return desiredMailbox.agentResult(
                key.object(),
                desired.intent() instanceof DesiredState.Put put
                        ? manifests.get(put, WorkManifest::of).digest()
                        : "");
    }

    /** The reports in a mailbox are of unknown age until its agent has been heard from. */
    Action decide(DesiredMailbox desiredMailbox, CopyKey key, DesiredState desired) {
        if (!(desired instanceof DesiredState.Keep)
                && edgeStates.get(key.edge()).connections() == 0) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        ObservedCopy observed = copies.get(key).map(CopyState::seen).orElse(null);
        return skipExpiredHook(key, desired)
                .orElseGet(() ->
                        PullActionPlanner.decide(key.object(), desired, observed, word(desiredMailbox, key, desired)));
    }

    void record(DesiredMailbox desiredMailbox, CopyKey key, DesiredState desired, Action action) {
        Problem reported = Optional.of(word(desiredMailbox, key, desired))
                .filter(PullActionPlanner.AgentResult::isCurrent)
                .map(PullActionPlanner.AgentResult::problem)
                .orElse(desiredMailbox.writeProblem);
        copies.recordPullDelivery(key, desired, action, reported);
    }
}
