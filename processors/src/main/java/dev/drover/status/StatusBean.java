package dev.drover.status;

import dev.drover.camel.contract.Headers;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.hub.StatusWrite;
import dev.drover.hub.StatusWriter;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.report.StatusControllers;
import dev.drover.spi.Policy;
import dev.drover.state.ChangeLog;
import dev.drover.state.HubQueries;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangeProperty;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code status}: the steps of {@code routes/status.yaml} that reconcile and write a hub object's status. */
public record StatusBean(
        HubQueries hub,
        PlacementIndex placements,
        ChangeLog<ObjectKey>.Cursor deselectingPolicies,
        ChangeLog<String>.Cursor stuckNamespaces,
        StatusReconciler reconciler,
        StatusWriter writer) {
    /** The exchange property with the {@link StatusDecision.Write} that {@link #reconcile} decided on. */
    public static final String WRITE = "DroverStatusWrite";

    /** The header with the copies that a policy has begun to list as not ready. */
    private static final String NEWLY_NOT_READY = "DroverNewlyNotReady";

    /** The policies whose status reports on an object. */
    public Set<ObjectKey> policiesOf(@Header(Headers.OBJECT) ObjectKey object) {
        Set<ObjectKey> policies =
                new HashSet<>(placements.policyMatches().of(object).policyKeys());
        // An edge's problems are those of unwanted copies, which policies list too. For teams, see advanceCursors.
        if (object.is(Kind.EDGE)) {
            hub.policyIndex().ofAdmins().all().stream()
                    .filter(policy -> placements.decision(policy).edges().contains(object.name()))
                    .forEach(policy -> policies.add(policy.key()));
        }
        if (PodTemplateReferences.isSetting(object)) { // Another policy may send it, or none.
            hub.dependencies().dependentsOf(object).stream()
                    .flatMap(workload -> placements.policyMatches().of(workload).matching().stream())
                    .filter(Policy::restartsOnChange)
                    .forEach(policy -> policies.add(policy.key()));
        }
        return policies;
    }

    /**
     * Returns the policies that have ceased to select an object since the last call, and those of the teams whose
     * unwanted copies have other problems now.
     */
    public Collection<ObjectKey> advanceCursors() {
        Stream<ObjectKey> ofTeams = stuckNamespaces.advance().stream()
                .flatMap(team -> hub.policyIndex().ofTeam(team).all().stream())
                .map(Policy::key);
        return Stream.concat(deselectingPolicies.advance().stream(), ofTeams).toList();
    }

    public ObjectKey edgeCluster(@Header(Headers.EDGE) String edge) {
        return ObjectKey.ofEdge(edge);
    }

    /** The objects whose status may have changed hands, if this is the ConfigMap that lists the hub's controllers. */
    public List<ObjectKey> affectedByControllerList(ObjectKey configMap) {
        return configMap.equals(StatusControllers.CONFIG_MAP) ? StatusControllers.affectedByEdit(hub) : List.of();
    }

    /** Puts the {@link StatusDecision} for the key into a header. After Write or Yield, the body is what to write. */
    public void reconcile(Exchange exchange) {
        Message message = exchange.getMessage();
        ObjectKey key = message.getBody(ObjectKey.class);
        StatusReconciler.Result result = reconciler.reconcile(key);
        message.setHeader(Headers.OBJECT, key);
        message.setHeader(NEWLY_NOT_READY, result.newlyNotReady());
        Headers.setCase(message, result.decision());
        if (result.decision() instanceof StatusDecision.Write write) {
            exchange.setProperty(WRITE, write);
            message.setBody(write.write());
        } else if (result.decision() instanceof StatusDecision.Yield yielding) {
            message.setBody(yielding);
        } else if (result.decision() instanceof StatusDecision.Recheck recheck) {
            message.setHeader(Headers.DELAY, recheck.delay());
        }
    }

    /** Adds a hub controller to the ConfigMap {@code status-controllers}. Returns whether that worked. */
    public CompletableFuture<Boolean> addToControllerList(StatusDecision.Yield yielding) {
        return writer.writeObject(yielding.listing(), Duration.ofSeconds(30))
                .thenApply(result -> result.outcome() == StatusWriter.Outcome.WRITTEN);
    }

    /** Whether this is a user's kind that the hub's ledger does not have yet. */
    public boolean isFirstOfKind(StatusWrite write) {
        Kind kind = write.object().key().kind();
        return !writer.isInLedger(kind) && !hub.dialects().reportingKinds().contains(kind);
    }

    public CompletableFuture<StatusWrite> addKindToLedger(StatusWrite write) {
        return writer.addToLedger(write.object().key().kind()).thenApply(added -> write);
    }

    /** Records the hub's answer, and returns the line to log if that was a refusal. */
    public String recordOutcome(StatusWriter.Result result, @ExchangeProperty(WRITE) StatusDecision.Write decided) {
        reconciler.recordOutcome(decided, result);
        ObjectKey key = decided.write().object().key();
        return MessageText.oneLine("The hub did not take the status of " + key + ": " + result.detail());
    }
}
