package dev.drover.hub;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Amendment;
import dev.drover.model.Choice;
import dev.drover.model.Dialect;
import dev.drover.model.Document;
import dev.drover.model.Edge;
import dev.drover.model.Finding;
import dev.drover.model.FleetState;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.PolicySummary;
import dev.drover.model.Report;
import dev.drover.model.StatusManagers;
import dev.drover.model.StatusWish;
import dev.drover.model.Text;
import dev.drover.placement.Selection;
import dev.drover.status.EarlyStatus;
import dev.drover.status.PolicyTally;
import dev.drover.status.StatusFold;
import dev.drover.status.StatusSchema;
import dev.drover.status.UndeliveredStatus;
import dev.drover.store.Askers;
import dev.drover.store.Listing;
import dev.drover.store.Reports;
import dev.drover.store.Rollouts;
import dev.drover.store.StatusControllers;
import dev.drover.store.Store;
import dev.drover.store.Tallies;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out which status a hub object should have now, and whether that takes a write. */
public final class StatusDesk {
    public sealed interface Decision {
        record None() implements Decision {}

        /** A change is on its way to the edges. Saying so at once would make the status flicker on every edit. */
        record Wait() implements Decision {}

        /** A route or a controller keeps the status, and has this much longer to bring it up to date. */
        record Recheck(Duration delay) implements Decision {}

        /** The rest is how long the next status may be put off, unless that one is ready. */
        record Write(StatusWrite write, Duration rest) implements Decision {}

        /** A controller of the hub has turned out to keep the status, and is to be listed as such on the hub. */
        record Yield(Amendment.Write listing, String notice) implements Decision {}
    }

    private final Store store;
    private final StatusWriter writer;
    private final StatusMemory memory = new StatusMemory();
    private final FleetState fleet;
    private final PodNotes pods;
    private final Rollouts rollouts;
    private final StatusSchemas schemas;
    private final Reports reports;
    private final Clock clock;
    private final Patience patience;
    private final Pace pace;
    private final Tallies tallies;
    private final StatusConflictDetector conflicts;
    private final AbandonedStatusDetector abandoned;
    private final Predicate<String> isLoadedRoute;
    private final ObservedVersions versions;

    /**
     * After a start, status waits for each target's first listing, or until that edge counts as unreachable.
     *
     * @param isLoadedRoute whether a field manager is that of a {@code status-sink} in this process
     */
    public StatusDesk(
            Store store,
            StatusWriter writer,
            FleetState fleet,
            PodNotes pods,
            Rollouts rollouts,
            Clock clock,
            Duration unreachableAfter,
            Predicate<String> isLoadedRoute) {
        this.store = store;
        this.writer = writer;
        this.fleet = fleet;
        this.pods = pods;
        this.rollouts = rollouts;
        this.schemas = new StatusSchemas(store.hub());
        this.reports = new Reports(store);
        this.clock = clock;
        this.tallies = new Tallies(store);
        this.conflicts = new StatusConflictDetector(store.ticker());
        this.abandoned = new AbandonedStatusDetector(store.ticker());
        this.isLoadedRoute = isLoadedRoute;
        this.versions = new ObservedVersions(store, clock);
        this.pace = new Pace(store.ticker());
        this.patience = new Patience(store, unreachableAfter);
    }

    public Decision decide(ObjectKey key) {
        HubObject object = store.hub().get(key).orElse(null);
        if (object == null) {
            memory.forget(key);
            pods.forget(key);
            patience.forget(key);
            pace.forget(key);
            tallies.forget(key);
            conflicts.forget(key);
            abandoned.forget(key);
            versions.forget(key);
            return new Decision.None();
        }
        if (key.is(Kind.EDGE)) {
            return ofEdge(object);
        }
        Policy policy = store.hub().policies().get(key);
        return policy == null ? ofWorkload(object) : ofPolicy(object, policy);
    }

    /** Takes the hub's answer to a write that was decided on. */
    public void record(Decision.Write decided, StatusWriter.Result result) {
        memory.record(decided.write(), result);
        if (result.verdict() == StatusWriter.Verdict.WRITTEN) {
            pace.told(decided.write().object(), decided.rest());
            conflicts.recordWrite(decided.write().object(), result.detail());
            abandoned.recordWrite(decided.write().object().key());
        }
    }

    private Decision ofEdge(HubObject object) {
        boolean wasRejudging = isRejudging(object);
        return reports.of(Edge.of(object))
                .toStatus(object, clock.instant())
                .map(status -> writeUnlessPremature(object, status, wasRejudging, Duration.ZERO))
                .orElseGet(Decision.None::new);
    }

    /** Copies are listed and judged while a status is put together, so this is asked both before and after. */
    private boolean isRejudging(HubObject object) {
        return patience.isEarly() && Rejudging.isUnderWay(object.status().tree(), store.copies(), patience::isListing);
    }

    private Decision writeUnlessPremature(HubObject object, ObjectNode status, boolean wasRejudging, Duration rest) {
        return (wasRejudging || isRejudging(object))
                        && !Rejudging.hasNews(object.status().tree(), status)
                ? new Decision.Wait()
                : write(object, List.of(Document.of(status)), rest);
    }

    private Decision ofPolicy(HubObject object, Policy policy) {
        if (!store.hub().isSettled() && patience.lasts(object.key(), true, Stream.empty())) {
            return new Decision.Wait();
        }
        Choice choice = store.demand().choice(policy);
        List<ObjectKey> objects = store.demand().selections().objectsOf(policy.key());
        if (pace.isResting(object) && !tallies.areAllReady(policy, choice, objects)) {
            return new Decision.Wait();
        }
        boolean wasRejudging = isRejudging(object);
        ObservedVersions.Inputs inputs = versions.read(policy, choice, objects);
        PolicyTally tally = tallies.of(policy, choice, objects);
        if (patience.lasts(
                object.key(),
                choice instanceof Choice.Waiting
                        || tally.isInMotion()
                        || !store.hub().isSettled(),
                choice.edges().stream(),
                () -> EarlyStatus.isDue(object, tally))) {
            return new Decision.Wait();
        }
        Duration rest = tally.isReady()
                ? Duration.ZERO
                : Pace.PER_COPY_OF_A_POLICY.multipliedBy(
                        (long) objects.size() * choice.edges().size());
        for (ObjectKey key : objects) {
            memory.refusal(key)
                    .ifPresent(problem -> choice.edges().stream()
                            .findFirst()
                            .ifPresent(edge -> tally.note(new Finding(choice.copyOn(edge, key), problem))));
        }
        pods.explain(object, tally);
        Dialect dialect = store.hub().dialects().of(object.key().kind()).orElseThrow();
        PolicySummary summary = tally.summary(
                choice,
                objects.size(),
                tallies.excused(policy, choice),
                rollouts.progress(policy.key()).orElse(null));
        ObjectNode status = dialect.status(object, summary, fleet, clock.instant());
        boolean isComplete = versions.addTo(status, object, inputs);
        Decision decision = writeUnlessPremature(object, status, wasRejudging, rest);
        return isComplete || decision instanceof Decision.Write ? decision : new Decision.Wait();
    }

    private Decision ofWorkload(HubObject object) {
        ObjectKey key = object.key();
        StatusManagers managers = object.statusManagers();
        if (!Askers.canHave(object, store.hub())) {
            conflicts.forget(key);
            if (Askers.hasWritableStatus(object, store.hub()) && mayBeAbandoned(managers)) {
                return ofKeptStatus(object);
            }
            boolean mayProveCustom =
                    managers.hasDrover() && store.hub().listing(Kind.DEFINITION).isPending();
            return mayProveCustom ? new Decision.Wait() : new Decision.None();
        }
        boolean isDrovers = managers.hasDrover() && writer.isNoted(key.kind());
        if (!store.hub().isSteeringComplete()) {
            boolean isSelected = !store.demand().selections().of(key).equals(Selection.NONE);
            return isDrovers || isSelected ? new Decision.Wait() : new Decision.None();
        }
        Listing controllers = store.hub().listing(StatusControllers.CONFIG_MAP.kind());
        if (!managers.unclassified().isEmpty() && controllers.isPending()) {
            return new Decision.Wait();
        }
        return conflicts
                .controllerOf(object)
                .map(manager -> controllers.isComplete() ? yieldTo(manager, key.kind()) : new Decision.None())
                .orElseGet(() -> fold(object, isDrovers));
    }

    /** A component of Kubernetes stays, a finalizer goes with its controller, and a loaded route is known to run. */
    private boolean mayBeAbandoned(StatusManagers managers) {
        return !managers.hasController() && managers.routes().stream().noneMatch(isLoadedRoute);
    }

    /** Takes a status back from a route or a listed controller that seems to have been removed. */
    private Decision ofKeptStatus(HubObject object) {
        ObjectKey key = object.key();
        Askers askers = Askers.of(store, object);
        if (!askers.isCertain()) {
            return new Decision.None();
        }
        if (askers.wish() == StatusWish.NEVER) {
            abandoned.forget(key);
            return new Decision.None();
        }
        Duration left = abandoned
                .timeLeft(object, reports.of(object, askers), store.hub().hasStatusSubresource(key.kind()))
                .orElse(null);
        if (left == null) {
            return new Decision.None();
        }
        if (!left.isZero()) {
            return new Decision.Recheck(left);
        }
        return store.hub().isSteeringComplete() ? fold(object, true) : new Decision.Wait();
    }

    private Decision yieldTo(String manager, Kind kind) {
        return new Decision.Yield(
                StatusControllers.adding(kind, manager, store.hub()),
                Text.oneLine("The hub's controller " + manager + " keeps writing the status of " + kind
                        + ", so Drover leaves the status that it writes alone; see " + StatusControllers.CONFIG_MAP));
    }

    private Decision fold(HubObject object, boolean isDrovers) {
        ObjectKey key = object.key();
        Askers askers = Askers.of(store, object);
        if (pace.isResting(object) && !reports.areAllReady(object, askers)) {
            return new Decision.Wait();
        }
        List<Report> targets = reports.of(object, askers);
        if (patience.lasts(
                key,
                targets.stream().anyMatch(Report::isInMotion),
                targets.stream().filter(Report::isInMotion).map(Report::edge),
                () -> EarlyStatus.isDue(object, targets))) {
            return new Decision.Wait();
        }
        boolean hasSubresource = store.hub().hasStatusSubresource(key.kind());
        StatusSchema schema = schemas.of(key.kind());
        boolean isAskedFor = askers.wish() != StatusWish.NEVER && !askers.wantEmptied(store, object);
        UndeliveredStatus undelivered = new UndeliveredStatus(object, hasSubresource, schema);
        boolean isUndelivered = isAskedFor
                && (targets.isEmpty() || !targets.stream().allMatch(Report::isCurrent))
                && undelivered.isNeeded();
        boolean isEdited =
                isAskedFor && hasSubresource && object.statusManagers().hasManualEdit();
        if (!isDrovers
                && !isUndelivered
                && !isEdited
                && targets.stream()
                        .allMatch(target -> target.condition().status().isEmpty())) {
            return new Decision.None(); // There is nothing to tell, and nothing of Drover's to take back.
        }
        Duration rest = targets.stream().allMatch(Report::isReady)
                ? Duration.ZERO
                : Pace.PER_EDGE_OF_A_WORKLOAD.multipliedBy(targets.size());
        List<Document> candidates =
                StatusFold.candidates(object, targets, askers.wantVerbatim(), hasSubresource, schema, clock.instant());
        if (isUndelivered) {
            return write(object, undelivered.lead(candidates, targets, clock.instant()), rest);
        }
        boolean isEmptied = askers.wantEmptied(store, object);
        return write(
                object,
                isEmptied ? StatusFold.emptied(key.kind(), store.hub().isCustom(key.kind()), candidates) : candidates,
                rest);
    }

    private Decision write(HubObject object, List<Document> candidates, Duration rest) {
        boolean isCustom = store.hub().isCustom(object.key().kind());
        Optional<Document> news =
                memory.choose(object, candidates).filter(status -> !StatusFold.isStored(status, object, isCustom));
        if (news.isPresent()) {
            return new Decision.Write(new StatusWrite(object, news.get(), false), rest);
        }
        pace.told(object, rest);
        return new Decision.None();
    }
}
