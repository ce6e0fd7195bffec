package dev.drover.collect;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.collect.rules.CollectDemand;
import dev.drover.collect.rules.CollectProblems;
import dev.drover.collect.rules.MirrorKey;
import dev.drover.collect.rules.WatchScope;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemEntry;
import dev.drover.core.TransportType;
import dev.drover.status.rules.TopProblems;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Holds all that is known of one edge's originals and mirrors, and tells which mirrors are due. The edge's exchange on
 * {@code work:collections} calls {@link #refresh}, and the exchanges on {@code work:mirrors} record their outcomes.
 */
final class EdgeCollection {
    /** How long the rules must have stood before a mirror goes, so that replacing a policy deletes nothing. */
    private static final Duration DELETION_GRACE = Duration.ofSeconds(2);

    private static final OriginalListing.Sighting UNWATCHED = new OriginalListing.Sighting("", Set.of());

    private final CollectContext context;
    private final MirrorQuota quota;
    private final String edge;
    private final Runnable onChange;

    @GuardedBy("this")
    private final Map<WatchScope, OriginalWatch> watches = new HashMap<>();

    /** The originals that a watch shows, and those that have a mirror, sorted. */
    @GuardedBy("this")
    private final Set<ObjectKey> originals = new TreeSet<>();

    @GuardedBy("this")
    private final Map<ObjectKey, MirrorOutcome> outcomes = new HashMap<>();

    @GuardedBy("this")
    private CollectDemand demand = CollectDemand.NONE;

    @GuardedBy("this")
    private long demandSince;

    @GuardedBy("this")
    private EdgeHealth.State health = EdgeHealth.State.UNHEARD;

    EdgeCollection(CollectContext context, MirrorQuota quota, String edge, Runnable onChange) {
        this.context = context;
        this.quota = quota;
        this.edge = edge;
        this.onChange = onChange;
        this.demandSince = context.ticker().nanos();
    }

    /** Whether the rules or the edge's health have changed since the last {@link #refresh}. */
    synchronized boolean isOutdated() {
        return health != context.healthOf(edge) || !demand.equals(context.demandOf(edge));
    }

    /** Follows the rules and the edge's health with the watches, and says when to do so again. */
    synchronized Duration refresh() {
        CollectDemand next = context.demandOf(edge);
        if (!next.equals(demand)) {
            demand = next;
            demandSince = context.ticker().nanos();
            replaceWatches();
        }
        health = context.healthOf(edge);
        // A mailbox edge is out of reach whatever its health, and its transport says so.
        boolean mayList = health == EdgeHealth.State.READY || context.hub().transport(edge) == TransportType.PULL;
        Duration delay = OriginalWatch.CHECK_INTERVAL;
        originals.clear();
        for (OriginalWatch watch : watches.values()) {
            if (mayList) {
                Duration own = watch.maintain();
                delay = own.compareTo(delay) < 0 ? own : delay;
            } else if (health == EdgeHealth.State.DOWN) {
                watch.suspend();
            }
            originals.addAll(watch.originals().toList());
        }
        originals.addAll(context.cachedMirrorsOf(edge).map(MirrorKey::original).toList());
        originals.addAll(quota.originalsOf(edge));
        outcomes.keySet().retainAll(originals);
        return delay;
    }

    @GuardedBy("this")
    private void replaceWatches() {
        List<WatchScope> wanted = MirrorKey.hasValidNamespace(edge)
                ? WatchScope.covering(demand.watched().rules())
                : List.of();
        watches.forEach((scope, watch) -> {
            if (!wanted.contains(scope)) {
                watch.close();
            }
        });
        watches.keySet().retainAll(wanted);
        for (WatchScope scope : wanted) {
            watches.computeIfAbsent(scope, same -> new OriginalWatch(context, edge, scope, onChange));
        }
    }

    /** The mirrors whose originals or rules have changed, or for which a limit has room by now, sorted. */
    synchronized List<MirrorKey> dueMirrors() {
        return originals.stream()
                .map(original -> new MirrorKey(edge, original))
                .filter(key ->
                        inputsOf(key).filter(inputs -> isDue(key, inputs)).isPresent())
                .toList();
    }

    private synchronized boolean isDue(MirrorKey key, MirrorOutcome.Inputs inputs) {
        MirrorOutcome last = outcomes.get(key.original());
        return last == null
                || !last.inputs().equals(inputs)
                || last.refusedBytes()
                        .filter(bytes -> quota.limitsOf(key).refusal(bytes).isEmpty())
                        .isPresent();
    }

    /** Empty while the mirror must stay as it is, as when its edge is lost or its policy is choosing edges. */
    private synchronized Optional<MirrorOutcome.Inputs> inputsOf(MirrorKey key) {
        CollectDemand concerning = demand.concerning(key.original());
        if (concerning.isEmpty()) {
            return Optional.of(new MirrorOutcome.Inputs(UNWATCHED, concerning));
        }
        if (concerning.chosen().isEmpty() || health != EdgeHealth.State.READY) {
            return Optional.empty();
        }
        return watches.entrySet().stream()
                .filter(each -> each.getKey().contains(key.original()))
                .findFirst()
                .flatMap(each -> each.getValue().sightingOf(key.original()))
                .map(sighting -> new MirrorOutcome.Inputs(sighting, concerning));
    }

    /**
     * The inputs with which to reconcile a mirror now. Empty if it is known to be right, or cannot be reconciled yet.
     * In the second case {@link #dueMirrors} names it as soon as it can be.
     */
    synchronized Optional<MirrorOutcome.Inputs> begin(MirrorKey key) {
        MirrorOutcome last = outcomes.get(key.original());
        String cachedVersion =
                context.hub().get(key.mirror()).map(HubObject::resourceVersion).orElse("");
        boolean isStale =
                last == null || last.mustRetry() || !last.mirrorVersion().equals(cachedVersion);
        boolean isKnown = originals.contains(key.original()) && context.isHubListed() && !isOutdated();
        Optional<MirrorOutcome.Inputs> inputs = isKnown ? inputsOf(key) : Optional.empty();
        if (inputs.isEmpty() && isStale) {
            outcomes.remove(key.original());
        }
        return inputs.filter(each -> isStale || isDue(key, each));
    }

    synchronized Optional<MirrorOutcome> outcomeOf(MirrorKey key) {
        return Optional.ofNullable(outcomes.get(key.original()));
    }

    synchronized void record(MirrorKey key, MirrorOutcome outcome) {
        outcomes.put(key.original(), outcome);
    }

    /** Whether the rules have stood for long enough to delete a mirror by them. */
    synchronized boolean mayDelete() {
        return context.ticker().hasPassed(DELETION_GRACE, demandSince) && context.isHubListed() && !isOutdated();
    }

    /** Whether every watch and every mirror has had its first result, so that {@link #problems} lacks none. */
    synchronized boolean hasReported() {
        return demand.watched().equals(demand.chosen())
                && watches.values().stream().allMatch(OriginalWatch::hasReported)
                && originals.stream()
                        .map(original -> new MirrorKey(edge, original))
                        .allMatch(key ->
                                outcomeOf(key).isPresent() || inputsOf(key).isEmpty());
    }

    /** The first problems of each policy that collects from the edge. */
    synchronized Map<ObjectKey, List<ProblemEntry>> problems() {
        Map<ObjectKey, TopProblems> found = new HashMap<>();
        CollectDemand watched = demand.watched();
        List<ObjectKey> all = watched.policies();
        all.forEach(policy -> found.put(policy, new TopProblems()));
        if (!MirrorKey.hasValidNamespace(edge)) {
            add(found, all, MirrorKey.namespaceOf(edge), Optional.of(CollectProblems.BAD_NAMESPACE));
        }
        watches.forEach((scope, watch) -> {
            CollectDemand served = watched.where(request -> scope.rules().contains(request.rule()));
            add(found, served.policies(), scope, watch.problem());
        });
        outcomes.forEach((original, outcome) -> {
            // A mirror that cannot be deleted has no policy of its own any more.
            List<ObjectKey> own = outcome.inputs().policies();
            add(found, own.isEmpty() ? all : own, original, outcome.problem());
        });
        Map<ObjectKey, List<ProblemEntry>> problems = new HashMap<>();
        found.forEach((policy, first) -> problems.put(policy, first.toList()));
        return problems;
    }

    private void add(
            Map<ObjectKey, TopProblems> found, List<ObjectKey> policies, Object subject, Optional<Problem> problem) {
        problem.ifPresent(cause -> policies.stream()
                .map(found::get)
                .filter(first -> first != null)
                .forEach(first -> first.add(new ProblemEntry(edge, subject.toString(), cause))));
    }

    /** Whether no rule concerns the edge, and no mirror of it is left. */
    synchronized boolean isEmpty() {
        return demand.isEmpty() && originals.isEmpty();
    }

    synchronized void close() {
        watches.values().forEach(OriginalWatch::close);
    }
}
