package dev.drover.pull.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CopyKey;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.RemovalMode;
import dev.drover.delivery.DeliveryRecorder;
import dev.drover.delivery.NamespaceFirstRule;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.PullActionPlanner;
import dev.drover.delivery.rules.TeamAccess;
import dev.drover.pull.format.MailboxEntry;
import dev.drover.pull.format.WorkManifest;
import dev.drover.safety.BrakeGate;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles one copy on a pull edge: records what the mailbox is to say of the copy, and compares the desired state
 * with the agent's last report. The queues {@code copies} and {@code gateway} call it, and it takes the edge's lock.
 */
public final class PullDeliveryRecorder {
    private static final DesiredState AWAITING_NEWER_AGENT = new DesiredState.Keep(new Problem(
            ProblemReason.HELD,
            "the edge's agent has not reported that it impersonates teams, so it gets no team's copy;"
                    + " an admin of the fleet must upgrade the agent"));

    private final DesiredMailboxes transport;
    private final HubQueries hub;
    private final CopyIndex copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final BrakeGate brakeGate;

    /** Edges that share a render share its manifest, and the entry that applies it. */
    private final Cache<DesiredState.Put, MailboxEntry> applying = IdentityCaches.create();

    public PullDeliveryRecorder(
            DesiredMailboxes transport,
            HubQueries hub,
            CopyIndex copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            BrakeGate brakeGate) {
        this.transport = transport;
        this.hub = hub;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.brakeGate = brakeGate;
    }

    public DeliveryRecorder.ReconcileResult record(CopyKey key, DesiredState desired) {
        return transport.withMailbox(key.edge(), mailbox -> record(mailbox, key, forAgent(mailbox, key, desired)));
    }

    /** An agent that does not impersonate would write a team's copy with its own rights, and force no deletion. */
    private static DesiredState forAgent(DesiredMailbox mailbox, CopyKey key, DesiredState desired) {
        if (mailbox.impersonates) {
            return desired;
        }
        if (desired instanceof DesiredState.Remove remove && remove.mode() == RemovalMode.DELETE) {
            return new DesiredState.Remove(RemovalMode.AS_RECORDED);
        }
        return TeamAccess.concerns(key.object(), desired) ? AWAITING_NEWER_AGENT : desired;
    }

    /** For a preview: returns the action that {@code desired} needs, and records the copy against {@code recorded}. */
    public Action plan(CopyKey key, DesiredState desired, DesiredState recorded) {
        return transport.withMailbox(key.edge(), mailbox -> {
            recordDelivery(mailbox, key, forAgent(mailbox, key, recorded), skipExpiredHook(mailbox, key, recorded));
            copies.forgetIfWithdrawn(key);
            DesiredState asked = forAgent(mailbox, key, desired);
            return decide(key, asked, skipExpiredHook(mailbox, key, desired), agentResult(mailbox, key, asked));
        });
    }

    /** The copy as its agent was last given it, if that is known. */
    public Optional<ObjectNode> lastSent(CopyKey key) {
        MailboxEntry entry = transport.withMailbox(key.edge(), mailbox -> mailbox.of(key.object()));
        return Optional.ofNullable(entry.manifest())
                .filter(sent -> !sent.isHeader())
                .map(sent -> sent.put().body().tree());
    }

    private DeliveryRecorder.ReconcileResult record(DesiredMailbox mailbox, CopyKey key, DesiredState desired) {
        if (copies.forgetIfWithdrawn(key)) {
            // If the agent has created the copy after all, the agent will report it.
            if (mailbox.of(key.object()).removal() == null) {
                mailbox.put(key.object(), null);
            }
            return new DeliveryRecorder.ReconcileResult(DeliveryRecorder.Requeue.COPY_GONE, null);
        }
        if (!mailbox.isLoaded) {
            return new DeliveryRecorder.ReconcileResult(DeliveryRecorder.Requeue.ON_EVENT, null);
        }
        CopyState copy = copies.track(key);
        Action hookAction = skipExpiredHook(mailbox, key, desired);
        MailboxEntry entry = MailboxEntry.NONE;
        if (hookAction == null && desired instanceof DesiredState.Put put) {
            entry = applying(put);
        } else if (hookAction == null) {
            entry = mailbox.of(key.object()).after(desired, facts(mailbox, key, copy, desired));
        } else if (hookAction instanceof Action.Delete) {
            entry = MailboxEntry.removing(new DesiredState.Remove(RemovalMode.AS_RECORDED));
        }
        if (!mailbox.impersonates && entry.needsImpersonation()) { // The agent has been replaced by an older one.
            entry = MailboxEntry.NONE;
        }
        mailbox.put(key.object(), entry);
        DesiredState effective =
                entry.removal() != null && desired instanceof DesiredState.Keep ? entry.removal() : desired;
        recordDelivery(mailbox, key, effective, hookAction);
        boolean isWritten = desired instanceof DesiredState.Put || entry.rule() != null;
        Action.Need access = isWritten && TeamAccess.concerns(key.object(), desired) ? Action.Need.TEAM_ACCESS : null;
        if (!(desired instanceof DesiredState.Put) || !NamespaceFirstRule.mustWaitOnPullEdge(copies, key)) {
            return new DeliveryRecorder.ReconcileResult(DeliveryRecorder.Requeue.ON_EVENT, access);
        }
        NamespaceFirstRule.requireNamespace(copies, key);
        if (copy.observed() == null) {
            NamespaceFirstRule.park(copies, key);
        }
        return new DeliveryRecorder.ReconcileResult(
                DeliveryRecorder.Requeue.ON_EVENT, access == null ? Action.Need.NAMESPACE : access);
    }

    /**
     * An agent is not told the status of hub objects, so the hub keeps an expired hook out of the mailbox.
     *
     * @return null if the ordinary rules apply
     */
    private @Nullable Action skipExpiredHook(DesiredMailbox mailbox, CopyKey key, DesiredState desired) {
        return copies.get(key)
                .filter(copy -> hub.isExpiredHook(copy.source()))
                .flatMap(copy -> PullActionPlanner.skipExpiredHook(
                        desired, copy.observed(), jobRuns.startedRun(key).orElse(null), hasRun(mailbox, key, desired)))
                .orElse(null);
    }

    private MailboxEntry.Facts facts(DesiredMailbox mailbox, CopyKey key, CopyState copy, DesiredState desired) {
        DesiredState.Put put = desired.withoutHold() instanceof DesiredState.Put wanted ? wanted : null;
        WorkManifest current = mailbox.of(key.object()).manifest();
        PullActionPlanner.AgentResult result = agentResult(mailbox, key, desired);
        WorkManifest manifest = put == null ? null : applying(put).manifest();
        ObservedCopy observed = copy.observed();
        boolean isInSync =
                put != null && result.isInSync() && PullActionPlanner.isInSync(key.object(), put, observed, result);
        boolean isAcknowledged = current != null
                && mailbox.agentResult(key.object(), current.digest()).isCurrent();
        boolean isUnwanted = copy.desire() instanceof CopyState.Desire.Unwanted;
        boolean mayBeRemoved = desired instanceof DesiredState.Keep && isUnwanted && !brakeGate.holds(key);
        return new MailboxEntry.Facts(
                manifest, observed, isInSync, isAcknowledged, mayBeRemoved, hasRun(mailbox, key, desired));
    }

    private MailboxEntry applying(DesiredState.Put put) {
        return applying.get(put, same -> MailboxEntry.applying(WorkManifest.of(put), false));
    }

    /** An agent reports a Job's run in the status of the Job's manifest or, if there is no manifest, in its Lease. */
    private boolean hasRun(DesiredMailbox mailbox, CopyKey key, DesiredState desired) {
        if (!key.object().is(Kind.JOB) || !(desired.withoutHold() instanceof DesiredState.Put put)) {
            return false;
        }
        String uid = put.origin().uid();
        return mailbox.idleJobs.contains(uid) || jobRuns.isAt(JobRunIndex.Stage.STARTED, key, uid);
    }

    private PullActionPlanner.AgentResult agentResult(DesiredMailbox mailbox, CopyKey key, DesiredState desired) {
        String digest = desired.withoutHold() instanceof DesiredState.Put put
                ? Objects.requireNonNull(applying(put).manifest()).digest()
                : "";
        return mailbox.agentResult(key.object(), digest);
    }

    /** The reports in a mailbox are of unknown age until its agent has been seen to renew its Lease. */
    private Action decide(
            CopyKey key, DesiredState desired, @Nullable Action hookAction, PullActionPlanner.AgentResult result) {
        if (!(desired instanceof DesiredState.Keep)
                && edgeStates.get(key.edge()).connections() == 0) {
            return new Action.Wait(Action.Need.EDGE, null);
        }
        ObservedCopy observed = copies.observed(key).orElse(null);
        return hookAction != null ? hookAction : PullActionPlanner.decide(key.object(), desired, observed, result);
    }

    private void recordDelivery(
            DesiredMailbox mailbox, CopyKey key, DesiredState desired, @Nullable Action hookAction) {
        PullActionPlanner.AgentResult result = agentResult(mailbox, key, desired);
        Action action = decide(key, desired, hookAction, result);
        Problem problem = result.isCurrent() && result.problem() != null ? result.problem() : mailbox.writeProblem;
        copies.recordPullDelivery(key, desired, action, problem);
    }
}
