package dev.drover.forecast;

import dev.drover.hub.HubLedger;
import dev.drover.hub.Safeguards;
import dev.drover.model.CopyKey;
import dev.drover.model.Health;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Problem;
import dev.drover.model.Reason;
import dev.drover.model.Report;
import dev.drover.model.Verdict;
import dev.drover.plan.Action;
import dev.drover.store.Braking;
import dev.drover.store.Copy;
import dev.drover.store.Permits;
import dev.drover.store.Reports;
import dev.drover.store.Store;
import dev.drover.store.Verdicts;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Takes every copy through the pipeline's steps once. Where the pipeline would come back to a copy after another's
 * write, as to a Namespace once its contents have gone, that write is made in the store.
 */
final class Forecaster {
    private final Store store;
    private final Steps steps;
    private final Walker walker;
    private final Permits permits;
    private final Safeguards safeguards;
    private final Map<CopyKey, Walker.Walk> walks = new HashMap<>();
    private final Map<CopyKey, Prospect> prospects = new HashMap<>();

    Forecaster(Store store, Steps steps, Walker walker, HubLedger ledger) {
        this.store = store;
        this.steps = steps;
        this.walker = walker;
        this.permits = new Permits(store);
        this.safeguards = new Safeguards(store, ledger, new Braking(store, Clock.systemUTC()));
    }

    Collection<Prospect> run() {
        steps.place();
        walk(copies((object, copy) -> object.is(Kind.DEFINITION))).forEach(this::serveKind);
        walk(copies((object, copy) -> !object.isContainer())).forEach(this::needNamespace);
        walk(copies((object, copy) -> object.is(Kind.NAMESPACE)));
        steps.review();
        walks.values().forEach(this::awaitNamespace);
        safeguards.review(List.of()).join(); // A release may be waiting, or the brake be due to let go.
        conclude(List.copyOf(walks.values()));

        Map<CopyKey, String> late = withdrawContents();
        List<Walker.Walk> containers = walk(copies((object, copy) -> object.isContainer() && !copy.isWanted()));
        conclude(containers);
        late.forEach((container, cause) -> prospects.computeIfPresent(container, (same, each) -> held(each, cause)));
        return prospects.values();
    }

    private List<CopyKey> copies(BiPredicate<ObjectKey, Copy> test) {
        return store.copies()
                .all(test)
                .filter(key -> store.hub().edge(key.edge()).isPresent())
                .toList();
    }

    /** The reads run side by side, a few to an edge. */
    private List<Walker.Walk> walk(List<CopyKey> keys) {
        Map<CopyKey, Order> orders = new ConcurrentHashMap<>();
        Crew.each(keys, steps.ordersAtOnce(), key -> orders.put(key, steps.order(key)));
        Set<CopyKey> released = walks.values().stream()
                .filter(walk -> walk.action() instanceof Action.Release)
                .map(Walker.Walk::key)
                .collect(Collectors.toSet());
        Collection<List<CopyKey>> lanes = keys.stream()
                .collect(Collectors.groupingBy(
                        key -> List.of(key.edge(), Math.floorMod(key.object().hashCode(), Crew.FEW))))
                .values();
        List<Walker.Walk> done = Crew.map(
                        lanes,
                        Crew.MANY,
                        lane -> lane.stream()
                                .map(key -> walker.walk(key, Objects.requireNonNull(orders.get(key)), released))
                                .toList())
                .stream()
                .flatMap(List::stream)
                .toList();
        done.forEach(walk -> walks.put(walk.key(), walk));
        return done;
    }

    /** An edge that gets a CRD goes on to serve its kind. */
    private void serveKind(Walker.Walk walk) {
        if (walk.change() != null && walk.order() instanceof Order.Put put) {
            store.edges()
                    .update(
                            walk.key().edge(),
                            state -> state.with(
                                    Definitions.with(state.catalog(), put.body().tree()), state.version()));
        }
    }

    private void needNamespace(Walker.Walk walk) {
        CopyKey key = walk.key();
        if (isNewInNamespace(walk)) {
            store.copies().track(key.namespace());
        }
    }

    /** A copy that nothing holds back gets its Namespace out of turn. */
    private void awaitNamespace(Walker.Walk walk) {
        if (isNewInNamespace(walk) && hold(walk).isEmpty()) {
            store.copies().update(walk.key(), copy -> copy.with(copy.progress().parked(Action.Need.NAMESPACE)));
        }
    }

    private boolean isNewInNamespace(Walker.Walk walk) {
        return walk.key().object().isNamespaced()
                && walk.change() != null
                && store.copies().get(walk.key()).map(Copy::seen).isEmpty();
    }

    /** Has the brake count the removals, and the gates say what waits. */
    private void conclude(List<Walker.Walk> done) {
        List<CopyKey> removals = new ArrayList<>();
        for (Walker.Walk walk : done) {
            if (walk.change() != null && walk.order() instanceof Order.Remove && isFree(walk)) {
                removals.add(walk.key());
            }
        }
        if (!removals.isEmpty()) {
            safeguards.review(removals).join();
        }
        Map<CopyKey, Report> reports = new HashMap<>();
        Reports reader = new Reports(store);
        done.stream()
                .flatMap(walk -> store.copies().get(walk.key()).stream())
                .map(Copy::source)
                .distinct()
                .flatMap(source -> store.hub().get(source).stream())
                .flatMap(source ->
                        store.demand().targets(source.key()).stream().map(target -> reader.of(target, source)))
                .forEach(report -> reports.put(report.copy(), report));
        for (Walker.Walk walk : done) {
            prospects.remove(walk.key());
            store.copies()
                    .get(walk.key())
                    .ifPresent(copy -> prospects.put(walk.key(), prospect(walk, copy, reports.get(walk.key()))));
        }
    }

    /** The listing that has just been made stands for the grace and the fresh read. */
    private boolean isFree(Walker.Walk removal) {
        Copy copy = store.copies().get(removal.key()).orElseThrow();
        if (copy.wish() instanceof Copy.Wish.Unwanted wish) {
            permits.grant(new Permits.Due(removal.key(), copy.source(), wish));
        }
        return hold(removal).isEmpty();
    }

    private String hold(Walker.Walk walk) {
        Order passed = steps.pass(walk.key(), walk.order());
        if (passed instanceof Order.Hold hold) {
            String cause = hold.cause().isEmpty() ? "its edge has yet to be given its turn" : hold.cause();
            return hold.keepsRecord() && walk.action() instanceof Action.Mark ? "" : cause;
        }
        if (passed instanceof Order.Keep keep) {
            return keep.problem() == null ? "it has to wait" : keep.problem().message();
        }
        return "";
    }

    private Prospect prospect(Walker.Walk walk, Copy copy, @Nullable Report report) {
        Change change = walk.change();
        List<ObjectKey> policies =
                store.demand().verdict(walk.key(), copy.source(), false) instanceof Verdict.Wanted wanted
                        ? wanted.recipe().policies()
                        : List.of();
        return new Prospect(
                walk.key(),
                copy.source(),
                copy.isWanted(),
                policies,
                change == null ? null : change.heldBy(hold(walk)),
                change == null ? problem(walk, copy, report) : null);
    }

    private @Nullable Problem problem(Walker.Walk walk, Copy copy, @Nullable Report report) {
        Health health = store.edges().get(walk.key().edge()).health();
        Problem own = copy.progress().problem();
        if (own != null) {
            return own;
        }
        if (health.is(Health.State.DOWN)) {
            return new Problem(Reason.UNREACHABLE, health.message());
        }
        if (walk.action() instanceof Action.Right || walk.action() instanceof Action.Borrow) {
            return report == null ? null : report.obstacle().orElse(null);
        }
        if (walk.order() instanceof Order.Remove) {
            return null;
        }
        return new Problem(
                Reason.HELD,
                walk.order() instanceof Order.Keep && walk.key().object().isContainer()
                        ? "it stays for the copies that need it"
                        : "it changed while it was being read; look again");
    }

    /** Takes the copies that are to go out of the store. Returns the containers of those that a hold keeps for now. */
    private Map<CopyKey, String> withdrawContents() {
        Verdicts verdicts = new Verdicts(store);
        Map<CopyKey, String> late = new HashMap<>();
        for (Prospect each : prospects.values()) {
            CopyKey key = each.copy();
            if (!key.object().isContainer() && !each.isWanted() && each.problem() == null) {
                Change change = each.change();
                if (change != null && change.isHeld()) {
                    verdicts.containersOf(key).forEach(container -> late.put(container, change.hold()));
                }
                store.copies().forgetIf(key, copy -> true);
            }
        }
        return late;
    }

    private static Prospect held(Prospect container, String cause) {
        Change change = container.change();
        return container.isWanted() || change == null
                ? container
                : new Prospect(container.copy(), container.source(), false, List.of(), change.heldBy(cause), null);
    }
}
