package dev.drover.placement;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import dev.drover.core.CopyKey;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.core.copy.SyncOptions;
import dev.drover.placement.rules.AutoscalerKinds;
import dev.drover.placement.rules.TeamRules;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import dev.drover.state.HubCache;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Leaves a workload's {@code replicas} field to each edge that gets the workload's autoscaler, or still has it. */
final class AutoscaledReplicas {
    private final HubCache hub;
    private final CopyIndex copies;
    private final BiPredicate<ObjectKey, CopyKey> isTarget;
    private final Predicate<CopyKey> isSentByAdmin;
    private final Cache<HubObject, Optional<String>> pointersByDefinition = IdentityCaches.create();

    AutoscaledReplicas(
            HubCache hub,
            CopyIndex copies,
            BiPredicate<ObjectKey, CopyKey> isTarget,
            Predicate<CopyKey> isSentByAdmin) {
        this.hub = hub;
        this.copies = copies;
        this.isTarget = isTarget;
        this.isSentByAdmin = isSentByAdmin;
    }

    PlacementVerdict apply(PlacementVerdict.Wanted wanted, CopyKey copy) {
        ObjectKey workload = wanted.source().key();
        for (ObjectKey autoscaler : hub.scaleTargets().autoscalersOf(workload)) {
            CopyKey beside = new CopyKey(
                    copy.edge(), autoscaler.withNamespace(copy.object().namespace()));
            if ((isHeld(beside) || isTarget.test(autoscaler, beside)) && counts(beside, wanted)) {
                return leavingReplicas(wanted);
            }
        }
        for (CopyKey autoscaler : copies.autoscalersOf(copy)) {
            if (isHeld(autoscaler)
                    && counts(autoscaler, wanted)
                    && hub.get(copies.sourceOf(autoscaler)).isEmpty()) {
                return leavingReplicas(wanted);
            }
        }
        for (Kind kind : AutoscalerKinds.KINDS) {
            Problem unlisted = hub.syncState(kind).problem();
            if (unlisted != null && !hub.hasListed(kind) && mayBeScaled(wanted.source(), copy, kind)) {
                return PlacementVerdict.Unknown.because(
                        "an autoscaler may own its replicas, and " + unlisted.message());
            }
        }
        return wanted;
    }

    /** Whether {@link #apply} leaves each copy of an object as it is, unless that copy {@link #hasAutoscaler}. */
    boolean isAlikeOnAllEdges(ObjectKey workload) {
        return hub.scaleTargets().autoscalersOf(workload).isEmpty()
                && AutoscalerKinds.KINDS.stream()
                        .allMatch(kind -> hub.syncState(kind).problem() == null || hub.hasListed(kind));
    }

    boolean hasAutoscaler(CopyKey copy) {
        return !copies.autoscalersOf(copy).isEmpty();
    }

    /** A team's autoscaler has no say in the replicas of a workload that an admin's policy sends. */
    private boolean counts(CopyKey autoscaler, PlacementVerdict.Wanted workload) {
        return TeamRules.isTeams(workload)
                || hub.isGranted(autoscaler.object().namespace()) == MatchResult.NO
                || isSentByAdmin.test(autoscaler)
                || copies.observed(autoscaler)
                        .filter(copy -> copy.provenance().team().isEmpty())
                        .isPresent();
    }

    private PlacementVerdict leavingReplicas(PlacementVerdict.Wanted wanted) {
        Optional<String> replicas = pointer(wanted.source().key().kind());
        SyncOptions options = replicas.map(wanted.options()::withEdgeOwned).orElse(wanted.options());
        return new PlacementVerdict.Wanted(wanted.source(), wanted.requests(), options, wanted.share());
    }

    private boolean isHeld(CopyKey key) {
        return copies.observed(key).isPresent();
    }

    private Optional<String> pointer(Kind kind) {
        if (!hub.isCustom(kind)) {
            return Optional.of(AutoscalerKinds.REPLICAS);
        }
        return hub.discovery()
                .find(kind)
                .flatMap(resource -> hub.get(resource.crdKey()))
                .flatMap(definition -> pointersByDefinition.get(definition, AutoscalerKinds::replicasIn));
    }

    private boolean mayBeScaled(HubObject source, CopyKey copy, Kind autoscaler) {
        String namespace = copy.object().namespace();
        BiPredicate<ObjectKey, CopyState> isAutoscaler =
                (key, each) -> key.is(autoscaler) && key.namespace().equals(namespace);
        Optional<JsonNode> replicas = pointer(source.key().kind()).map(source::at);
        return replicas.filter(JsonNode::isNumber).isPresent()
                && copies.on(copy.edge(), isAutoscaler).anyMatch(this::isHeld);
    }

    /** The workloads' copies to requeue once an object has been placed, if that object is an autoscaler. */
    List<CopyKey> afterPlacement(ObjectKey object) {
        if (!AutoscalerKinds.KINDS.contains(object.kind())) {
            return List.of();
        }
        List<ObjectKey> workloads = hub.scaleTargets().workloadsOf(object);
        forgetIfGone(object);
        return workloads.stream().map(copies::of).flatMap(List::stream).toList();
    }

    /**
     * The workloads' copies to requeue once a copy has gone, if it was an autoscaler. The last copy to go brings those
     * of all edges, since another edge's copy may be reconciled only after the autoscaler is forgotten.
     */
    List<CopyKey> afterWithdrawal(CopyKey copy) {
        if (!AutoscalerKinds.KINDS.contains(copy.object().kind())) {
            return List.of();
        }
        ObjectKey autoscaler = copies.sourceOf(copy);
        List<ObjectKey> workloads = hub.scaleTargets().workloadsOf(autoscaler);
        boolean wasLast = forgetIfGone(autoscaler);
        Stream<CopyKey> byHub = workloads.stream()
                .flatMap(workload -> copies.of(workload).stream())
                .filter(each -> wasLast || each.edge().equals(copy.edge()));
        Stream<CopyKey> byEdge =
                copies.forgetAutoscaler(copy).filter(each -> copies.get(each).isPresent()).stream();
        return Stream.concat(byHub, byEdge).distinct().toList();
    }

    private boolean forgetIfGone(ObjectKey autoscaler) {
        return copies.changedAt(autoscaler) == 0 && hub.forgetIfDeleted(autoscaler);
    }
}
