package dev.drover.hub;

import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.CopyKey;
import dev.drover.model.Dialect;
import dev.drover.model.FleetState;
import dev.drover.model.Health;
import dev.drover.model.HubObject;
import dev.drover.model.HubView;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Originals;
import dev.drover.model.Policy;
import dev.drover.model.Report;
import dev.drover.model.Seen;
import dev.drover.model.Text;
import dev.drover.status.Conditions;
import dev.drover.store.Askers;
import dev.drover.store.Copy;
import dev.drover.store.Reports;
import dev.drover.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;

/** Answers the dialects from the store, and remembers which of their amendments the hub has refused. */
public final class DialectDesk implements FleetState {
    /** An agent may report any number, and RFC 3339 ends here. */
    private static final long YEAR_10000 = 253_402_300_800L;

    /** What a dialect's route had on its queue. Two dialects may each have the same object on theirs. */
    public record Job(String route, Object key) {}

    private record Refusal(List<ObjectKey> policies, String message) {}

    private final Store store;
    private final Reports reports;
    private final Patience patience;
    private final Map<Job, Refusal> refusals = new ConcurrentHashMap<>();

    public DialectDesk(Store store, Duration unreachableAfter) {
        this.store = store;
        this.reports = new Reports(store);
        this.patience = new Patience(store, unreachableAfter);
    }

    @Override
    public HubView hub() {
        return store.hub();
    }

    @Override
    public Choice choice(Policy policy) {
        return store.demand().choice(policy);
    }

    @Override
    public List<String> edgesOf(Policy policy) {
        Choice choice = choice(policy);
        if (choice instanceof Choice.Chosen) {
            return List.copyOf(choice.edges());
        }
        Dialect dialect = store.hub().dialects().of(policy.key().kind()).orElseThrow();
        return store.hub().get(policy.key()).stream()
                .flatMap(object -> dialect.savedChoice(object).stream())
                .sorted()
                .toList();
    }

    @Override
    public List<ObjectKey> objectsOf(ObjectKey policy) {
        return store.demand().selections().objectsOf(policy);
    }

    @Override
    public List<Policy> policiesOf(ObjectKey object) {
        return store.demand().selections().of(object).policies().toList();
    }

    @Override
    public Optional<List<Policy>> askers(HubObject object) {
        return Optional.of(Askers.of(store, object))
                .filter(Askers::isCertain)
                .map(askers -> askers.selection().matching());
    }

    @Override
    public int edgesShownBy(HubObject object) {
        return Askers.canHave(object, store.hub())
                ? Askers.of(store, object).shown().size()
                : 0;
    }

    @Override
    public Optional<List<Report>> reports(Object job, Policy policy, HubObject object) {
        List<Report> all = edgesOf(policy).stream()
                .map(edge -> reports.of(choice(policy).copyOn(edge, object.key()), object))
                .toList();
        List<String> awaited =
                all.stream().filter(Report::isInMotion).map(Report::edge).toList();
        BooleanSupplier isKnownWrong =
                () -> all.stream().anyMatch(report -> report.obstacle().isPresent())
                        && (isPending(policy) || awaited.stream().anyMatch(this::isSilent));
        return patience.lasts(job, !awaited.isEmpty(), awaited.stream(), isKnownWrong)
                ? Optional.empty()
                : Optional.of(all);
    }

    /** Whether the policy's own status has stopped waiting for an edge, and counts that edge's copies as missing. */
    private boolean isPending(Policy policy) {
        return store.hub()
                .get(policy.key())
                .map(object -> Conditions.find(object.status().tree(), "Applied")
                        .path("reason")
                        .asText())
                .filter("Pending"::equals)
                .isPresent();
    }

    private boolean isSilent(String edge) {
        return store.edges().get(edge).health().is(Health.State.SILENT);
    }

    @Override
    public Optional<Instant> statusTime(CopyKey copy) {
        return store.copies()
                .get(copy)
                .map(Copy::seen)
                .map(Seen::statusTime)
                .filter(time -> time > 0 && time < YEAR_10000)
                .map(Instant::ofEpochSecond);
    }

    @Override
    public Map<String, Originals> originals() {
        return store.showcase().byEdge();
    }

    @Override
    public List<String> refusals(ObjectKey policy) {
        return refusals.values().stream()
                .filter(refusal -> refusal.policies().contains(policy))
                .map(Refusal::message)
                .sorted()
                .toList();
    }

    /** Takes the hub's answer to an amendment, and returns the policies for whose status that is news. */
    public Set<ObjectKey> record(Job job, Amendment.Write write, StatusWriter.Result result) {
        if (result.verdict() == StatusWriter.Verdict.STALE) {
            return Set.of();
        }
        if (result.verdict() == StatusWriter.Verdict.WRITTEN) {
            return settle(job);
        }
        Refusal refusal = new Refusal(write.onBehalfOf(), describe(write, result));
        Refusal before = refusals.put(job, refusal);
        Set<ObjectKey> concerned = new HashSet<>();
        if (!refusal.equals(before)) {
            concerned.addAll(refusal.policies());
            Optional.ofNullable(before).map(Refusal::policies).ifPresent(concerned::addAll);
        }
        return concerned;
    }

    /** Notes that a job has nothing left to write, and returns likewise. */
    public Set<ObjectKey> settle(Job job) {
        patience.forget(job.key());
        Refusal before = refusals.remove(job);
        return before == null ? Set.of() : Set.copyOf(before.policies());
    }

    /** The hub's own words may quote the object, so those about a Secret are left out. */
    public static String describe(Amendment.Write write, StatusWriter.Result result) {
        return Text.oneLine("the hub did not take a write to " + write.key()
                + (write.key().is(Kind.SECRET) ? "" : ": " + result.detail()));
    }
}
