package dev.drover.dialect;

import dev.drover.core.CanonicalJson;
import dev.drover.core.CopyKey;
import dev.drover.core.EdgeHealth;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ticker;
import dev.drover.core.copy.CopyReport;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.hub.StatusWriter;
import dev.drover.placement.PlacementIndex;
import dev.drover.report.ReportBuilder;
import dev.drover.report.StatusTargets;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.DialectContext;
import dev.drover.spi.EdgeLocalObjects;
import dev.drover.spi.HubView;
import dev.drover.spi.HubWrite;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.Policy;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeLocalCache;
import dev.drover.state.EdgeStateQueries;
import dev.drover.state.HubQueries;
import dev.drover.status.StatusDebouncer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/**
 * Answers the dialects' queries from the engine's caches, and records which of their writes the hub has rejected. The
 * threads of {@code work:status} and of the dialects' queues call it; a queue runs one exchange per key at a time.
 */
public final class DefaultDialectContext implements DialectContext {
    /** Bounds a status time, in epoch seconds. An agent may report any number, and RFC 3339 ends here. */
    private static final long YEAR_10000 = 253_402_300_800L;

    /**
     * A key from a dialect's queue. The route tells apart two queues that hold the same hub object. It is empty for a
     * key of the dialect's own type, which may move between queues.
     */
    public record Job(String route, Object key) {}

    private record Rejection(List<ObjectKey> policies, String message) {}

    private final HubQueries hubCache;
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final EdgeLocalCache edgeLocalCache;
    private final ReportBuilder reports;
    private final StatusDebouncer debouncer;
    private final Map<Job, Rejection> rejections = new ConcurrentHashMap<>();

    public DefaultDialectContext(
            HubQueries hubCache,
            PlacementIndex placements,
            CopyQueries copies,
            EdgeStateQueries edgeStates,
            EdgeLocalCache edgeLocalCache,
            ReportBuilder reports,
            Ticker ticker,
            Duration unreachableAfter) {
        this.hubCache = hubCache;
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.edgeLocalCache = edgeLocalCache;
        this.reports = reports;
        this.debouncer = new StatusDebouncer(hubCache, edgeStates, ticker, unreachableAfter);
    }

    @Override
    public HubView hub() {
        return hubCache;
    }

    @Override
    public PlacementDecision decision(Policy policy) {
        return placements.decision(policy);
    }

    @Override
    public List<String> edgesOf(Policy policy) {
        PlacementDecision decision = decision(policy);
        if (decision instanceof PlacementDecision.Chosen) {
            return List.copyOf(decision.edges());
        }

        Optional<Set<String>> saved = hubCache.get(policy.key()).map(PlacementDecision::savedIn);
        return saved.orElse(Set.of()).stream().sorted().toList();
    }

    @Override
    public List<ObjectKey> objectsOf(ObjectKey policy) {
        return placements.policyMatches().objectsOf(policy);
    }

    @Override
    public List<Policy> policiesOf(ObjectKey object) {
        return placements.policyMatches().of(object).policies().toList();
    }

    @Override
    public Optional<List<Policy>> statusRequesters(HubObject object) {
        return Optional.of(StatusTargets.of(hubCache, placements, copies, object))
                .filter(StatusTargets::isCertain)
                .map(targets -> targets.requesters().matching());
    }

    @Override
    public int statusEdgeCount(HubObject object) {
        if (!StatusTargets.isDroversToWrite(object, hubCache)) {
            return 0;
        }
        StatusTargets targets = StatusTargets.of(hubCache, placements, copies, object);
        return targets.toAggregate().size();
    }

    @Override
    public Optional<List<CopyReport>> reports(Object job, Policy policy, HubObject object) {
        List<CopyReport> all = edgesOf(policy).stream()
                .map(edge -> reports.of(decision(policy).copyOn(edge, object.key()), object))
                .toList();
        Stream<CopyReport> inProgress = all.stream().filter(CopyReport::isInProgress);
        List<String> awaited = inProgress.map(CopyReport::edge).toList();
        BooleanSupplier isKnownWrong =
                () -> all.stream().anyMatch(report -> report.notReadyProblem().isPresent())
                        && (isPending(policy) || awaited.stream().anyMatch(this::isSilent));
        boolean shouldWait = debouncer.shouldWait(job, !awaited.isEmpty(), awaited.stream(), isKnownWrong);
        return shouldWait ? Optional.empty() : Optional.of(all);
    }

    /** Whether the policy's status has stopped waiting for an edge, and counts that edge's copies as missing. */
    private boolean isPending(Policy policy) {
        CanonicalJson status = hubCache.get(policy.key()).map(HubObject::status).orElse(CanonicalJson.EMPTY);
        return "Pending".equals(Json.text(Conditions.find(status.tree(), "Applied"), "reason"));
    }

    private boolean isSilent(String edge) {
        return edgeStates.get(edge).health().is(EdgeHealth.State.SILENT);
    }

    @Override
    public Optional<Instant> statusTime(CopyKey copy) {
        return copies.get(copy)
                .map(CopyState::observed)
                .map(ObservedCopy::statusTime)
                .filter(time -> time > 0 && time < YEAR_10000)
                .map(Instant::ofEpochSecond);
    }

    @Override
    public Map<String, EdgeLocalObjects> edgeLocalObjects() {
        return edgeLocalCache.byEdge();
    }

    @Override
    public List<String> rejections(ObjectKey policy) {
        return rejections.values().stream()
                .filter(rejection -> rejection.policies().contains(policy))
                .map(Rejection::message)
                .sorted()
                .toList();
    }

    /** Records the hub's answer to a write, and returns the policies whose status changes with that answer. */
    public Set<ObjectKey> recordResult(Job job, HubWrite.Write write, StatusWriter.Result result) {
        if (result.outcome() == StatusWriter.Outcome.STALE) {
            return Set.of();
        }
        if (result.outcome() == StatusWriter.Outcome.WRITTEN) {
            return recordInSync(job);
        }
        Rejection rejection = new Rejection(write.onBehalfOf(), describeFailure(write, result));
        Rejection before = rejections.put(job, rejection);
        Set<ObjectKey> affected = new HashSet<>(rejection.policies());
        affected.addAll(before == null ? List.of() : before.policies());
        return rejection.equals(before) ? Set.of() : affected;
    }

    /** Records that a job needs no write, and returns the policies whose status reports the job's last rejection. */
    public Set<ObjectKey> recordInSync(Job job) {
        debouncer.forget(job.key());
        Rejection before = rejections.remove(job);
        return before == null ? Set.of() : Set.copyOf(before.policies());
    }

    /** The API server's message may quote the object, so it is left out for a Secret. */
    public static String describeFailure(HubWrite.Write write, StatusWriter.Result result) {
        return MessageText.oneLine("the hub did not take a write to " + write.key()
                + (write.key().is(Kind.SECRET) ? "" : ": " + result.detail()));
    }
}
