package dev.drover.status;

import dev.drover.camel.contract.Headers;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.report.StatusControllers;
import dev.drover.rollout.RolloutReconciler;
import dev.drover.safety.PendingWithdrawals;
import dev.drover.spi.DialectContext;
import dev.drover.state.ChangeLog;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.time.Clock;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.apache.camel.Exchange;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code status}: from a key to the write that its status needs, if any. */
public final class StatusBean {
    /** The exchange property with the write that {@link #fold} decided on. */
    public static final String WRITE = "DroverStatusWrite";

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final StatusReconciler desk;
    private final StatusWriter writer;
    private final ChangeLog<ObjectKey>.Cursor deselectingPolicies;

    public StatusBean(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            ReportBuilder reports,
            PreviousPolicies previousPolicies,
            PendingWithdrawals withdrawals,
            Ticker ticker,
            StatusWriter writer,
            DialectContext fleet,
            PodDiagnosisCache pods,
            RolloutReconciler rollouts,
            Clock clock,
            Duration unreachableAfter,
            Predicate<String> isLoadedRoute) {
        this.hub = hub;
        this.placements = placements;
        this.writer = writer;
        this.deselectingPolicies = placements.selections().newDeselectionCursor();
        this.desk = new StatusReconciler(
                hub,
                placements,
                copies,
                edgeStates,
                jobRuns,
                reports,
                previousPolicies,
                withdrawals,
                ticker,
                writer,
                fleet,
                pods,
                rollouts,
                clock,
                unreachableAfter,
                isLoadedRoute);
    }

    /** The policies whose status tells of an object, or did until now. */
    public Set<ObjectKey> policiesOf(@Header(Headers.OBJECT) ObjectKey object) {
        PolicyMatchIndex policyMatches = placements.selections();
        Set<ObjectKey> policies = new HashSet<>(policyMatches.of(object).policyKeys());
        policies.addAll(deselectingPolicies.advance());
        if (object.is(Kind.EDGE)) { // Its problems are those of copies that stay behind, which policies list too.
            hub.policies().values().stream()
                    .filter(policy -> placements.choice(policy).edges().contains(object.name()))
                    .forEach(policy -> policies.add(policy.key()));
        }
        return policies;
    }

    public ObjectKey edgeCluster(@Header(Headers.EDGE) String edge) {
        return ObjectKey.ofEdge(edge);
    }

    /** The objects whose status may have changed hands, if this is the ConfigMap that lists the hub's controllers. */
    public List<ObjectKey> concernedByControllerList(ObjectKey configMap) {
        return configMap.equals(StatusControllers.CONFIG_MAP) ? StatusControllers.affectedByEdit(hub) : List.of();
    }

    /**
     * Says in a header whether to do nothing (None), Wait, Recheck, Write or Yield. For Recheck, another header says
     * when. For the last two, the body says what.
     */
    public void fold(Exchange exchange) {
        Message message = exchange.getMessage();
        ObjectKey key = message.getBody(ObjectKey.class);
        StatusReconciler.Decision decision = desk.decide(key);
        message.setHeader(Headers.OBJECT, key);
        Headers.setCase(message, decision);
        if (decision instanceof StatusReconciler.Decision.Write write) {
            exchange.setProperty(WRITE, write);
            message.setBody(write.write());
        } else if (decision instanceof StatusReconciler.Decision.Yield yielding) {
            message.setBody(yielding);
        } else if (decision instanceof StatusReconciler.Decision.Recheck recheck) {
            message.setHeader(Headers.DELAY, recheck.delay());
        }
    }

    /** Lists a controller of the hub in the ConfigMap of such controllers. Returns whether that worked. */
    public CompletableFuture<Boolean> listController(StatusReconciler.Decision.Yield yielding) {
        return writer.amend(yielding.listing(), Duration.ofSeconds(30))
                .thenApply(result -> result.verdict() == StatusWriter.Verdict.WRITTEN);
    }

    /** Whether this is a user's kind that the hub's ledger does not have yet. */
    public boolean isFirstOfKind(StatusWrite write) {
        Kind kind = write.object().key().kind();
        return !writer.isNoted(kind) && !hub.dialects().reportingKinds().contains(kind);
    }

    public CompletableFuture<StatusWrite> noteKind(StatusWrite write) {
        return writer.note(write.object().key().kind()).thenApply(noted -> write);
    }

    /** Remembers the hub's answer, and returns what to say of it if it was a refusal. */
    public String record(Exchange exchange) {
        StatusWriter.Result result = exchange.getMessage().getBody(StatusWriter.Result.class);
        StatusReconciler.Decision.Write decided = exchange.getProperty(WRITE, StatusReconciler.Decision.Write.class);
        desk.record(decided, result);
        StatusWrite write = decided.write();
        return MessageText.oneLine(
                "The hub did not take the status of " + write.object().key() + ": " + result.detail());
    }
}
