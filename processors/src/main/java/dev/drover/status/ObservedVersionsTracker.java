package dev.drover.status;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.placement.CachedSchedulingContext;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.rules.Conditions;
import dev.drover.safety.PendingWithdrawals;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Adds {@code status.observedVersions} to a Ready policy: the digests of the hub objects for which it is Ready, from
 * {@link PolicyInputDigester}. The status queue calls it, for one policy from one thread at a time.
 */
public final class ObservedVersionsTracker {
    /** A policy that stays Ready through a stream of edits costs the hub one status write in this time. */
    private static final Duration INTERVAL = Duration.ofSeconds(2);

    /** The inputs of one status. They are read before its copies are counted, so the count is at least as new. */
    record Inputs(Policy policy, PlacementDecision decision, Set<ObjectKey> objects, Map<String, String> digests) {}

    /** What has happened to a policy since its digests were last up to date. */
    private static final class History {
        final Set<ObjectKey> objects = new HashSet<>();
        final Set<String> edges = new HashSet<>();
        long publishedAt;

        /** The EdgeClusters' digest when the chosen edges were last verified. Null before the first time. */
        @Nullable
        String checkedEdges;
    }

    private final HubQueries hub;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final JobRunIndex jobRuns;
    private final Ticker ticker;
    private final PolicyInputDigester digester;
    private final PendingWithdrawals withdrawals;
    private final Map<ObjectKey, History> histories = new ConcurrentHashMap<>();

    public ObservedVersionsTracker(
            HubQueries hub,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            JobRunIndex jobRuns,
            PendingWithdrawals withdrawals,
            Ticker ticker) {
        this.hub = hub;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.jobRuns = jobRuns;
        this.ticker = ticker;
        this.digester = new PolicyInputDigester(hub, placements);
        this.withdrawals = withdrawals;
    }

    Inputs readInputs(Policy policy, PlacementDecision decision, List<ObjectKey> objects) {
        if (!policy.supportsWait()) {
            return new Inputs(policy, decision, Set.of(), Map.of());
        }
        History history = historyOf(policy);
        history.objects.addAll(objects);
        history.edges.addAll(decision.edges());
        Map<String, String> digests = digester.digests(policy, objects);
        // The list can still have an object that has just been deleted, and that the digests leave out.
        Set<ObjectKey> selected = objects.stream()
                .filter(key -> placements.policyMatches().of(key).matchOf(policy.key()) != MatchResult.NO)
                .collect(Collectors.toSet());
        return new Inputs(policy, decision, selected, digests);
    }

    private History historyOf(Policy policy) {
        return histories.computeIfAbsent(policy.key(), same -> new History());
    }

    /** Returns false if the status is Ready but cannot have the digests yet. No event follows, so the caller polls. */
    boolean addTo(ObjectNode status, HubObject stored, Inputs inputs) {
        if (!inputs.policy().supportsWait() || !Conditions.isTrue(status, "Ready")) {
            return true;
        }
        History history = historyOf(inputs.policy());
        Map<String, String> before = Json.stringMap(stored.status().tree().path(PolicyInputDigester.STATUS_FIELD));
        boolean hasChanged = !before.equals(inputs.digests());
        if (hasChanged && (!isDecisionCurrent(inputs, history) || hasPendingWithdrawals(inputs, history))) {
            return false;
        }
        boolean isTooSoon = hasChanged
                && !before.isEmpty()
                && history.checkedEdges != null
                && !ticker.hasPassed(INTERVAL, history.publishedAt);
        (isTooSoon ? before : inputs.digests()).forEach(status.putObject(PolicyInputDigester.STATUS_FIELD)::put);
        if (!isTooSoon && (hasChanged || history.checkedEdges == null)) {
            history.publishedAt = ticker.nanos();
        }
        history.objects.retainAll(inputs.objects());
        history.edges.retainAll(inputs.decision().edges());
        history.checkedEdges = inputs.digests().get(Kind.EDGE.toString());
        return !isTooSoon;
    }

    /** Whether the chosen edges follow from the present EdgeClusters. A policy chooses a moment after those change. */
    private boolean isDecisionCurrent(Inputs inputs, History history) {
        Policy policy = inputs.policy();
        if (Objects.equals(history.checkedEdges, inputs.digests().get(Kind.EDGE.toString()))) {
            return true;
        }
        Set<String> edges = inputs.decision().edges();
        return policy.choose(new CachedSchedulingContext(placements, copies, edgeStates, jobRuns, policy, hub, edges))
                .equals(inputs.decision());
    }

    /** The search is costly, so it is made only after a start, or when the policy has lost an object or an edge. */
    private boolean hasPendingWithdrawals(Inputs inputs, History history) {
        boolean mayHaveAny = history.checkedEdges == null
                || history.objects.size() > inputs.objects().size()
                || history.edges.size() > inputs.decision().edges().size();
        return mayHaveAny && withdrawals.exist(inputs.policy(), inputs.decision(), inputs.objects());
    }

    void forget(ObjectKey policy) {
        histories.remove(policy);
    }
}
