package dev.drover.dialect.kcp;

import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.LabelSelectorList;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.spi.HubView;
import dev.drover.spi.PlacementDecision;
import dev.drover.spi.SchedulingContext;
import dev.drover.spi.SkipReason;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** Chooses one Placement's Location and SyncTarget, and keeps each for as long as it will do. */
record SyncTargetScheduler(
        ObjectKey placement, LabelSelectorList locations, SyncTargetIndex inventory, SchedulingContext fleet) {
    /** So long may a target fail to be Ready before another takes over. */
    static final Duration PATIENCE = Duration.ofSeconds(60);

    PlacementDecision choose() {
        if (!locations.faults().isEmpty()) {
            return new PlacementDecision.Failed(locations.faults().get(0));
        }
        List<Location> pool = pool();
        Optional<String> fault = pool.stream()
                .flatMap(each -> each.instances().faults().stream())
                .findFirst();
        if (fault.isPresent()) {
            return new PlacementDecision.Failed(fault.get());
        }
        Optional<SyncTarget> kept = saved().filter(target ->
                isIn(pool, target) && target.eviction(hub(), fleet::hasCome).isEmpty());
        Optional<String> mistake = kept.flatMap(SyncTarget::mistake);
        if (mistake.isPresent()) {
            return new PlacementDecision.Failed(KcpKinds.target(kept.get().name()) + " is invalid: " + mistake.get());
        }
        if (kept.isPresent() && !fleet.isDownFor(kept.get().name(), PATIENCE)) {
            return seat(pool, kept);
        }
        List<SyncTarget> open = inventory
                .targets(hub())
                .filter(target -> isIn(pool, target))
                .filter(target -> target.closure(hub(), fleet::hasCome).isEmpty())
                .toList();
        List<SyncTarget> ready = open.stream()
                .filter(target -> fleet.health(target.name()) == EdgeHealth.State.READY)
                .toList();
        // One that has yet to answer may be the only one, or hold the copies of a Placement that has been renamed.
        if (kept.isEmpty()
                && (ready.isEmpty() || fleet.saved().isEmpty())
                && open.stream().anyMatch(target -> fleet.health(target.name()) == EdgeHealth.State.UNHEARD)) {
            return new PlacementDecision.Waiting();
        }
        // A lost target gives way only to one that can do its work now.
        return seat(
                pool,
                ready.stream()
                        .filter(target -> kept.isEmpty() || !isSuspended(target))
                        .min(byMerit())
                        .or(() -> kept));
    }

    /** The Location that it has, if that still matches. Otherwise all that do. */
    private List<Location> pool() {
        Predicate<Location> matches = location -> locations.any(location.labels()) == MatchResult.YES;
        return hub().get(placement)
                .map(object -> SelectedTarget.locationIn(object.status().tree()))
                .flatMap(name -> inventory.location(name, hub()))
                .filter(matches)
                .map(List::of)
                .orElseGet(() -> inventory.locations(hub()).filter(matches).toList());
    }

    /** An exported Placement has lost its status, and has only the annotation to tell. */
    private Optional<SyncTarget> saved() {
        if (!fleet.saved().isEmpty()) {
            return inventory.target(fleet.saved().iterator().next(), hub());
        }
        return hub().get(placement)
                .filter(object -> !object.status().tree().has("clusters"))
                .map(object -> object.annotation(KcpLabels.CHOSEN))
                .flatMap(key -> inventory
                        .targets(hub())
                        .filter(target -> target.key().equals(key))
                        .findFirst());
    }

    private HubView hub() {
        return fleet.hub();
    }

    private static boolean isIn(List<Location> pool, SyncTarget target) {
        return pool.stream().anyMatch(location -> location.has(target));
    }

    private boolean isSuspended(SyncTarget target) {
        return hub().edge(target.name()).filter(EdgeClusterSpec::isSuspended).isPresent();
    }

    /** One that holds the copies comes first, so a rename moves nothing. The lot spreads Placements over the rest. */
    private Comparator<SyncTarget> byMerit() {
        Function<SyncTarget, SchedulingContext.Holding> holding =
                target -> fleet.holding(target.name(), target.address());
        return Comparator.<SyncTarget>comparingInt(
                        target -> -holding.apply(target).unclaimed())
                .thenComparing(target -> -holding.apply(target).held())
                .thenComparing(this::isSuspended)
                .thenComparing(target -> new CanonicalJson(placement.name() + "/" + target.name()).hash());
    }

    /** A Location is kept, so with no target to go by, one that has any is better than one that has none. */
    private PlacementDecision seat(List<Location> pool, Optional<SyncTarget> target) {
        Predicate<Location> isBest = location -> target.map(location::has)
                .orElseGet(() -> inventory.targets(hub()).anyMatch(location::has));
        return pool.stream()
                .filter(isBest)
                .findFirst()
                .or(() -> pool.stream().findFirst())
                .map(location -> new SelectedTarget(location.name(), location.path(), target.map(SyncTarget::address)))
                .orElse(SelectedTarget.NOWHERE)
                .asChoice();
    }

    /** Why it has not chosen an edge, given that it has not. */
    SkipReason objection(EdgeClusterSpec edge) {
        SyncTarget target = inventory.target(edge.name(), hub()).orElse(null);
        if (target == null) {
            return new SkipReason("locationResource", "the edge has no SyncTarget of its name");
        }
        SelectedTarget selected = SelectedTarget.of(choose());
        Location location = inventory.location(selected.location(), hub()).orElse(null);
        if (location == null) {
            return new SkipReason("locationSelectors", "no Location matches");
        }
        if (!location.has(target)) {
            return new SkipReason("instanceSelector", "the SyncTarget is not in its Location, " + location.name());
        }
        String otherwise = selected.target()
                .map(other -> "it takes one SyncTarget, and has " + other.name())
                .orElse("only a Ready SyncTarget is chosen");
        return target.closure(hub(), fleet::hasCome).orElse(new SkipReason("locationSelectors", otherwise));
    }
}
