package dev.drover.dialect.kcp;

import dev.drover.core.CanonicalJson;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.EdgeHealth;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.placement.rules.LabelSelectorList;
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
import java.util.stream.Stream;

/** Chooses the Location and the SyncTarget of one kcp Placement, and keeps each for as long as it qualifies. */
record SyncTargetScheduler(
        ObjectKey placement, LabelSelectorList locations, SyncTargetIndex index, SchedulingContext scheduling) {
    /** How long a SyncTarget may be not Ready before another takes over. */
    static final Duration FAILOVER_AFTER = Duration.ofSeconds(60);

    PlacementDecision choose() {
        if (!locations.errors().isEmpty()) {
            return new PlacementDecision.Failed(locations.errors().get(0));
        }
        List<Location> pool = eligibleLocations();
        Stream<String> errors = pool.stream().flatMap(each -> each.instances().errors().stream());
        Optional<String> error = errors.findFirst();
        if (error.isPresent()) {
            return new PlacementDecision.Failed(error.get());
        }
        Optional<SyncTarget> kept = savedTarget()
                .filter(target -> isIn(pool, target)
                        && target.whyEvicted(hub(), scheduling::hasPassed).isEmpty());
        Optional<String> specError = kept.flatMap(SyncTarget::specError);
        if (specError.isPresent()) {
            return new PlacementDecision.Failed(KcpKinds.target(kept.get().name()) + " is invalid: " + specError.get());
        }
        if (kept.isPresent() && !scheduling.isDownFor(kept.get().name(), FAILOVER_AFTER)) {
            return decide(pool, kept);
        }
        List<SyncTarget> open = index.targets(hub())
                .filter(target -> isIn(pool, target)
                        && target.whyUnschedulable(hub(), scheduling::hasPassed).isEmpty())
                .toList();
        List<SyncTarget> ready = open.stream()
                .filter(target -> scheduling.health(target.name()) == EdgeHealth.State.READY)
                .toList();
        // An edge that has yet to answer may be the only candidate, or hold the copies of a renamed Placement.
        if (kept.isEmpty()
                && (ready.isEmpty() || scheduling.savedEdges().isEmpty())
                && open.stream().anyMatch(target -> scheduling.health(target.name()) == EdgeHealth.State.UNHEARD)) {
            return new PlacementDecision.Waiting();
        }
        // A lost target gives way only to one that can do its work now.
        Stream<SyncTarget> usable = ready.stream().filter(target -> kept.isEmpty() || !isSuspended(target));
        return decide(pool, usable.min(byPreference()).or(() -> kept));
    }

    /** The saved Location, if that still matches. Otherwise all the Locations that match. */
    private List<Location> eligibleLocations() {
        Predicate<Location> matches = location -> locations.any(location.labels()) == MatchResult.YES;
        return hub().get(placement)
                .map(object -> SelectedTarget.locationIn(object.status().tree()))
                .flatMap(name -> index.location(name, hub()))
                .filter(matches)
                .map(List::of)
                .orElseGet(() -> index.locations(hub()).filter(matches).toList());
    }

    /** The saved SyncTarget. An exported Placement has lost its status, so its annotation is read instead. */
    private Optional<SyncTarget> savedTarget() {
        if (!scheduling.savedEdges().isEmpty()) {
            return index.target(scheduling.savedEdges().iterator().next(), hub());
        }
        return hub().get(placement)
                .filter(object -> !object.status().tree().has("clusters"))
                .map(object -> object.annotation(KcpLabels.CHOSEN_TARGET))
                .flatMap(key -> index.targets(hub())
                        .filter(target -> target.key().equals(key))
                        .findFirst());
    }

    private HubView hub() {
        return scheduling.hub();
    }

    private static boolean isIn(List<Location> pool, SyncTarget target) {
        return pool.stream().anyMatch(location -> location.contains(target));
    }

    private boolean isSuspended(SyncTarget target) {
        Optional<EdgeClusterSpec> edge = hub().edge(target.name());
        return edge.filter(EdgeClusterSpec::isSuspended).isPresent();
    }

    /** Prefers a target that has the copies, so a rename moves nothing. A hash spreads Placements over the rest. */
    private Comparator<SyncTarget> byPreference() {
        Function<SyncTarget, SchedulingContext.HeldCopies> held =
                target -> scheduling.heldCopies(target.name(), target.naming());
        return Comparator.<SyncTarget>comparingInt(target -> -held.apply(target).unclaimed())
                .thenComparing(target -> -held.apply(target).held())
                .thenComparing(this::isSuspended)
                .thenComparing(target -> new CanonicalJson(placement.name() + "/" + target.name()).hash());
    }

    /** With no target chosen, prefers a Location that has SyncTargets, since the Placement keeps its Location. */
    private PlacementDecision decide(List<Location> pool, Optional<SyncTarget> target) {
        Predicate<Location> isBest = location -> target.map(location::contains)
                .orElseGet(() -> index.targets(hub()).anyMatch(location::contains));
        Stream<Location> bestFirst = Stream.concat(pool.stream().filter(isBest), pool.stream());
        Stream<SelectedTarget> options =
                bestFirst.map(each -> new SelectedTarget(each.name(), each.path(), target.map(SyncTarget::naming)));
        return options.findFirst().orElse(SelectedTarget.NONE).asDecision();
    }

    /** Explains why the Placement has not chosen an edge. Call it only for such an edge. */
    SkipReason whySkipped(EdgeClusterSpec edge) {
        SyncTarget target = index.target(edge.name(), hub()).orElse(null);
        if (target == null) {
            return new SkipReason("locationResource", "the edge has no SyncTarget of its name");
        }
        SelectedTarget selected = SelectedTarget.of(choose());
        Location location = index.location(selected.location(), hub()).orElse(null);
        if (location == null) {
            return new SkipReason("locationSelectors", "no Location matches");
        }
        if (!location.contains(target)) {
            return new SkipReason("instanceSelector", "the SyncTarget is not in its Location, " + location.name());
        }
        String otherwise = selected.target()
                .map(other -> "it takes one SyncTarget, and has " + other.name())
                .orElse("only a Ready SyncTarget is chosen");
        return target.whyUnschedulable(hub(), scheduling::hasPassed)
                .orElse(new SkipReason("locationSelectors", otherwise));
    }
}
