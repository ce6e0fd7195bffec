package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.delivery.rules.Action;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PreviousPolicies;
import dev.drover.report.ReportBuilder;
import dev.drover.report.rules.Conditions;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads from the copies how far each edge has come with one snapshot of a policy, and caches that per edge. Only the
 * {@link RolloutReconciler} calls it, under its lock.
 */
final class EdgeRolloutProgress {
    /**
     * One edge's copies, summed up.
     *
     * @param behind how many copies are known to need a write
     * @param isInProgress whether any other copy has yet to get a verdict, or to be observed after a write
     * @param isUnready whether any copy that the edge holds is not ready, in whichever version
     * @param content a digest that changes whenever the edge's copies do
     * @param hubCounter the highest count on the copies that the edge is meant to hold
     */
    record EdgeSummary(int behind, boolean isInProgress, boolean isUnready, long content, long hubCounter) {
        boolean isCurrent() {
            return behind == 0 && !isInProgress;
        }

        boolean isReady() {
            return isCurrent() && !isUnready;
        }
    }

    /** Valid while {@link CopyQueries#changedAt(String)} gives the same version. */
    private record Cached(long version, EdgeSummary summary) {}

    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final ReportBuilder reports;
    private final PreviousPolicies previousPolicies;
    private final RolloutSnapshot snapshot;
    private final Map<String, Cached> cache = new HashMap<>();

    EdgeRolloutProgress(ReportBuilder reports, PreviousPolicies previousPolicies, RolloutSnapshot snapshot) {
        this.placements = reports.placements();
        this.copies = reports.copies();
        this.reports = reports;
        this.previousPolicies = previousPolicies;
        this.snapshot = snapshot;
    }

    RolloutSnapshot snapshot() {
        return snapshot;
    }

    /** Drops what is cached for the edges whose copies have changed. Between two calls, each answer stays the same. */
    void dropStale() {
        cache.entrySet().removeIf(entry -> entry.getValue().version() != copies.changedAt(entry.getKey()));
    }

    EdgeSummary of(String edge) {
        return cache.computeIfAbsent(edge, same -> new Cached(copies.changedAt(edge), read(edge)))
                .summary();
    }

    private EdgeSummary read(String edge) {
        List<EdgeSummary> parts = new ArrayList<>();
        if (snapshot.edges().contains(edge)) {
            snapshot.objects().forEach(source -> parts.add(ofWanted(edge, source)));
        }
        copies.forEach(edge, (key, copy) -> {
            ObservedCopy observed = copy.observed();
            if (observed != null && !snapshot.wants(edge, copy.source()) && isLeftover(key, copy)) {
                boolean hasVerdict = copy.isUnwanted() || copy.problem() != null;
                long content = observed.spec().hash().hashCode();
                parts.add(new EdgeSummary(hasVerdict ? 1 : 0, !hasVerdict, false, content, 0));
            }
        });
        return new EdgeSummary(
                parts.stream().mapToInt(EdgeSummary::behind).sum(),
                parts.stream().anyMatch(EdgeSummary::isInProgress),
                parts.stream().anyMatch(EdgeSummary::isUnready),
                parts.stream().mapToLong(EdgeSummary::content).sum(),
                parts.stream().mapToLong(EdgeSummary::hubCounter).max().orElse(0));
    }

    private EdgeSummary ofWanted(String edge, HubObject source) {
        CopyKey key = snapshot.copyOn(edge, source.key());
        CopyReport report = reports.of(key, source);
        Optional<CopyState> copy = copies.get(key);
        Optional<ObservedCopy> observed = copy.map(CopyState::observed);
        Optional<CopyState.Rendering> current = copy.map(CopyState::rendering).filter(any -> report.isCurrent());
        // A Job that has run and gone keeps the hash of its render.
        Optional<String> hash = observed.map(each -> each.spec().hash())
                .or(() -> current.map(each -> each.put().hash()));
        boolean isParked = copy.isPresent() && copy.get().delivery().parkedFor() == Action.Need.ROLLOUT_ADMISSION;
        boolean isInProgress = report.isInProgress() && !isParked;
        return new EdgeSummary(
                report.isCurrent() || isInProgress ? 0 : 1,
                isInProgress,
                hash.isPresent() && report.statusDigest().notReadyReason() != null,
                hash.map(String::hashCode).orElse(0),
                observed.map(each -> each.provenance().count()).orElse(0L));
    }

    /** The last time at which a condition of any of an edge's copies changed, by the edge's clock. */
    Instant lastTransition(String edge) {
        return snapshot.objects().stream()
                .flatMap(source -> copies.observed(snapshot.copyOn(edge, source.key())).stream())
                .flatMap(copy -> Conditions.all(copy.statusDigest().status().tree()))
                .map(condition -> parseTime(Json.text(condition, Conditions.SINCE)))
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }

    private static Instant parseTime(String text) {
        try {
            return Instant.parse(text);
        } catch (DateTimeParseException e) {
            return Instant.EPOCH;
        }
    }

    /** Whether the policy has wanted a copy that is to go. A Namespace or CRD counts once its contents have gone. */
    private boolean isLeftover(CopyKey key, CopyState copy) {
        if (key.object().isContainer() && copy.desire() instanceof CopyState.Desire.Unknown) {
            return false;
        }
        if (placements.unknownIfNotInHelmRecord(copy.source(), key.edge()).isPresent()) {
            return false; // No wave would withdraw it.
        }
        // The cheaper test comes first. Without a render, only the copy's own text names its policies.
        return copy.rendering() == null
                ? !isWanted(key, copy) && previousPolicies.wanted(snapshot.policy(), key, copy)
                : previousPolicies.wanted(snapshot.policy(), key, copy) && !isWanted(key, copy);
    }

    private boolean isWanted(CopyKey key, CopyState copy) {
        boolean wasCustom = reports.edgeStates().wasCustom(key);
        return placements.verdict(key, copy.source(), wasCustom) instanceof PlacementVerdict.Wanted;
    }
}
