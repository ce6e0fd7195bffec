package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.report.rules.Conditions;
import dev.drover.revision.RevisionStore;
import dev.drover.rollout.rules.Revision;
import dev.drover.rollout.rules.RevisionRules;
import dev.drover.state.CopyState;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the copies how far each edge has come with a policy, and caches that for one snapshot of the policy. Only
 * the {@link RolloutReconciler} calls it, under its lock.
 */
final class EdgeRolloutProgress {
    private enum Standing {
        CURRENT,
        IN_PROGRESS,
        BEHIND
    }

    /** An edge's summaries by what they measure. They are valid while {@link CopyQueries#changedAt} stays the same. */
    private record Cached(long version, Map<Object, EdgeSummary> summaries) {}

    private final RolloutContext context;
    private final RolloutSnapshot snapshot;
    private final Map<String, Cached> cache = new HashMap<>();

    EdgeRolloutProgress(RolloutContext context, RolloutSnapshot snapshot) {
        this.context = context;
        this.snapshot = snapshot;
    }

    RolloutSnapshot snapshot() {
        return snapshot;
    }

    /** Drops what is cached for the edges whose copies have changed. Between two calls, each answer stays the same. */
    void dropStale() {
        cache.entrySet().removeIf(entry -> entry.getValue().version() != context.copies.changedAt(entry.getKey()));
    }

    private EdgeSummary cached(String edge, Object measure, Supplier<EdgeSummary> reader) {
        return cache.computeIfAbsent(edge, same -> new Cached(context.copies.changedAt(edge), new HashMap<>(2)))
                .summaries()
                .computeIfAbsent(measure, same -> reader.get());
    }

    /**
     * How far an edge has come with all that the hub holds now, hooks included. A copy that an admin's policy sends in
     * place of a team's only has to be there and ready, in whichever version.
     */
    EdgeSummary of(String edge) {
        return cached(edge, snapshot, () -> {
            Stream<HubObject> wanted = snapshot.edges().contains(edge) ? snapshot.objects().stream() : Stream.empty();
            return wanted.map(source ->
                            governs(edge, source.key()) ? ofPresent(edge, source) : ofAdminsCopy(edge, source))
                    .reduce(leftovers(edge, (key, copy) -> !snapshot.wants(edge, copy.source())), EdgeSummary::plus);
        });
    }

    EdgeSummary ofHook(String edge, HubObject hook) {
        return cached(edge, hook.key(), () -> governs(edge, hook.key()) ? ofPresent(edge, hook) : EdgeSummary.EMPTY);
    }

    private boolean governs(String edge, ObjectKey source) {
        return context.governs(snapshot.policy(), snapshot.copyOn(edge, source), source);
    }

    private EdgeSummary ofAdminsCopy(String edge, HubObject source) {
        EdgeSummary summary = ofPresent(edge, source);
        boolean exists =
                context.copies.observed(snapshot.copyOn(edge, source.key())).isPresent();
        return exists ? new EdgeSummary(0, false, false, summary.isUnready(), 0, 0) : summary;
    }

    /**
     * How far an edge has come with the policy's present revision.
     *
     * @param unstored the objects that have changed on the hub since that revision. The edge must be shown to hold the
     *     revision's own version of those, since the revision could otherwise pass untried
     */
    EdgeSummary atPresent(String edge, RevisionTarget target, RevisionStore store, Set<ObjectKey> unstored) {
        return cached(
                edge,
                List.of(target.revision(), unstored.isEmpty()),
                () -> sum(edge, target, key -> {
                    boolean hasChanged = unstored.contains(key.object());
                    return snapshot.object(key.object())
                            .filter(any -> !hasChanged)
                            .map(source -> ofPresent(edge, source))
                            .orElseGet(() -> ofEntry(key, target, store, hasChanged));
                }));
    }

    /** How far an edge has come with a revision that it is kept at, or that an undo sends. */
    EdgeSummary at(String edge, RevisionTarget target, RevisionStore store) {
        return cached(edge, target, () -> sum(edge, target, key -> ofEntry(key, target, store, false)));
    }

    private EdgeSummary sum(String edge, RevisionTarget target, Function<CopyKey, EdgeSummary> ofCopy) {
        boolean isChosen = snapshot.edges().contains(edge);
        Revision revision = target.revision();
        EdgeSummary leftovers = leftovers(
                edge,
                (key, copy) -> !(isChosen && revision.has(copy.source()))
                        && !context.isDeletedHook(copy)
                        && (!target.isUndo()
                                || RevisionRules.isWithdrawnByUndo(
                                        key.object().kind(), context.edgeStates.wasCustom(key))));
        Stream<ObjectKey> objects = isChosen ? revision.entries().keySet().stream() : Stream.empty();
        return objects.filter(object -> governs(edge, object))
                .map(object -> ofCopy.apply(snapshot.copyOn(edge, object)))
                .reduce(leftovers, EdgeSummary::plus);
    }

    private EdgeSummary ofEntry(CopyKey key, RevisionTarget target, RevisionStore store, boolean mustProve) {
        CopyState copy = context.copies.get(key).orElseGet(() -> CopyState.of(key.object()));
        RevisionResolver.Source source =
                context.resolver.resolve(snapshot.policy(), target, store, key, copy.observed() != null);
        Optional<HubObject> present = context.hub.get(key.object());
        if (source == RevisionResolver.Fixed.PRESENT && present.isPresent()) {
            return ofPresent(key.edge(), present.get());
        }
        if (!(source instanceof RevisionResolver.Stored stored)) {
            if (context.placements.isLeftByHelm(key.object(), key.edge())) {
                return EdgeSummary.EMPTY; // No wave would update it.
            }
            boolean isUnproven = mustProve && !key.object().is(Kind.SECRET);
            CopyReport report = context.reports.asLastReconciled(key, copy);
            return summary(copy, report, isUnproven ? Standing.IN_PROGRESS : Standing.CURRENT, null);
        }
        if (copy.fromRevision() == null && !mustProve && present.isPresent() && !target.isUndo()) {
            return ofPresent(key.edge(), present.get()); // The hub's newer object may make the very same copy.
        }
        CopyReport report = context.reports.of(key, copy, stored.wanted());
        CopyState.Rendering rendering = copy.rendering(true);
        if (report.isCurrent()
                || (copy.observed() != null && stored.wanted().options().isCreateOnly())) {
            return summary(copy, report, Standing.CURRENT, rendering);
        }
        boolean isOfOtherRevision =
                rendering != null && !rendering.inputs().equals(stored.wanted().renderInputs());
        boolean isBehind = isOfOtherRevision
                || copy.delivery().problem() != null
                || copy.delivery().isParkedForRollout();
        return summary(copy, report, isBehind ? Standing.BEHIND : Standing.IN_PROGRESS, null);
    }

    private EdgeSummary ofPresent(String edge, HubObject source) {
        CopyKey key = snapshot.copyOn(edge, source.key());
        CopyReport report = context.reports.of(key, source);
        CopyState copy = context.copies.get(key).orElseGet(() -> CopyState.of(source.key()));
        if (report.isCurrent()) {
            return summary(copy, report, Standing.CURRENT, copy.rendering());
        }
        boolean isBehind =
                !report.isInProgress() || copy.delivery().isParkedForRollout() || copy.fromRevision() != null;
        return summary(copy, report, isBehind ? Standing.BEHIND : Standing.IN_PROGRESS, null);
    }

    /** A Job that has run and gone keeps the hash of {@code inSync}, the render with which it is current. */
    private static EdgeSummary summary(
            CopyState copy, CopyReport report, Standing standing, CopyState.@Nullable Rendering inSync) {
        Optional<ObservedCopy> observed = Optional.ofNullable(copy.observed());
        Optional<String> hash = observed.map(each -> each.spec().hash())
                .or(() -> Optional.ofNullable(inSync).map(each -> each.put().hash()));
        Problem problem = report.problem();
        return new EdgeSummary(
                standing == Standing.BEHIND ? 1 : 0,
                standing == Standing.BEHIND && problem != null && problem.reason() != ProblemReason.HELD,
                standing == Standing.IN_PROGRESS,
                hash.isPresent() && report.statusDigest().notReadyReason() != null,
                hash.map(String::hashCode).orElse(0),
                observed.map(each -> each.provenance().count()).orElse(0L));
    }

    /** The copies on an edge that the policy has wanted and that are to go, among those that pass the test. */
    private EdgeSummary leftovers(String edge, BiPredicate<CopyKey, CopyState> test) {
        BiPredicate<ObjectKey, CopyState> isCounted = (object, copy) -> {
            CopyKey key = new CopyKey(edge, object);
            return copy.observed() != null && test.test(key, copy) && isLeftover(key, copy);
        };
        return context.copiesInReach(snapshot.policy(), edge, isCounted)
                .flatMap(key -> context.copies.get(key).stream())
                .map(EdgeRolloutProgress::ofLeftover)
                .reduce(EdgeSummary.EMPTY, EdgeSummary::plus);
    }

    private static EdgeSummary ofLeftover(CopyState copy) {
        ObservedCopy observed = copy.observed();
        if (observed == null) {
            return EdgeSummary.EMPTY;
        }
        boolean hasVerdict = copy.isUnwanted() || copy.problem() != null || copy.fromRevision() != null;
        long content = observed.spec().hash().hashCode();
        return new EdgeSummary(hasVerdict ? 1 : 0, false, !hasVerdict, false, content, 0);
    }

    /** Whether the policy has wanted a copy that is to go. A Namespace or CRD counts once its contents have gone. */
    private boolean isLeftover(CopyKey key, CopyState copy) {
        if (key.object().isContainer() && copy.desire() instanceof CopyState.Desire.Unknown) {
            return false;
        }
        if (context.placements
                .unknownIfNotInHelmRecord(copy.source(), key.edge())
                .isPresent()) {
            return false; // No wave would withdraw it.
        }
        if (RolloutContext.isKeptFromTeam(snapshot.policy(), copy)) {
            return true;
        }
        // The cheaper test comes first. Without a render, only the copy's own text names its policies.
        return copy.rendering() == null
                ? !isWanted(key, copy) && context.hasWanted(snapshot.policy(), key, copy)
                : context.hasWanted(snapshot.policy(), key, copy) && !isWanted(key, copy);
    }

    private boolean isWanted(CopyKey key, CopyState copy) {
        PlacementVerdict verdict = context.placements.verdict(key, copy.source(), context.edgeStates.wasCustom(key));
        return verdict instanceof PlacementVerdict.Wanted && !context.undos.overrules(verdict);
    }

    /** The last time at which a condition of any of an edge's copies changed, by the edge's clock. */
    Instant lastTransition(String edge) {
        return snapshot.objects().stream()
                .flatMap(source -> context.copies.observed(snapshot.copyOn(edge, source.key())).stream())
                .flatMap(copy -> Conditions.all(copy.statusDigest().status().tree()))
                .flatMap(condition -> Conditions.parseTime(Json.text(condition, Conditions.SINCE)).stream())
                .max(Comparator.naturalOrder())
                .orElse(Instant.EPOCH);
    }
}
