package dev.drover.safety;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.team.Teams;
import dev.drover.gate.GateChain;
import dev.drover.placement.VerdictResolver;
import dev.drover.safety.rules.DeletionBrakes;
import dev.drover.safety.rules.PendingDeletion;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectHooks;
import dev.drover.spi.DialectSet;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.HubQueries;
import dev.drover.state.UndoIndex;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Describes an unwanted copy to the deletion brake, as a {@link PendingDeletion}. The brake does not count a deletion
 * that one of the gates before it, {@code earlierGates}, pauses.
 */
public record PendingDeletionBuilder(
        HubQueries hub, CopyQueries copies, VerdictResolver verdicts, UndoIndex undos, GateChain earlierGates) {
    /** The owner of the brake that counts a copy. A team's Namespace is the team's, unless an admin sent it. */
    static String ownerOf(CopyState copy) {
        ObservedCopy observed = copy.observed();
        boolean isTeamNamespace = copy.source().is(Kind.NAMESPACE)
                && observed != null
                && observed.provenance().policies().isEmpty()
                && !Ownership.label(observed.provenance().metadata().tree(), Teams.NAMESPACE_LABEL)
                        .isEmpty();
        return isTeamNamespace ? copy.source().name() : copy.team().orElse(DeletionBrakes.ADMINS);
    }

    /** The owner of the brake that counts a policy's copies. */
    static String ownerOf(ObjectKey policy) {
        return Teams.teamOf(policy).orElse(DeletionBrakes.ADMINS);
    }

    /**
     * False for a copy that is not to be deleted, and for any on an edge that is draining. Also false for a team's
     * RoleBinding, since nothing may delay the end of a team's rights.
     */
    boolean isPending(CopyKey key, CopyState copy, long now) {
        ObservedCopy observed = copy.observed();
        return observed != null
                && !observed.spec().isDeleting()
                && copy.isToBeDeleted()
                && copy.isUnwanted()
                && !Teams.isBinding(key.object())
                && !hub.edge(key.edge()).map(EdgeClusterSpec::isDraining).orElse(true)
                && !isDrainedByDialect(key.edge(), observed, now);
    }

    Batch newBatch(LongUnaryOperator tickerToMillis, long now) {
        return new Batch(tickerToMillis, now);
    }

    /** Builds deletions on one thread. There can be millions, so they share what they have in common. */
    final class Batch {
        private final LongUnaryOperator tickerToMillis;
        private final long now;
        private final Map<ObjectKey, String> digests = new HashMap<>();
        private final Map<CopyKey, List<String>> containers = new HashMap<>();
        private final Map<Set<PendingDeletion.Trait>, Set<PendingDeletion.Trait>> traitSets = new HashMap<>();

        private Batch(LongUnaryOperator tickerToMillis, long now) {
            this.tickerToMillis = tickerToMillis;
            this.now = now;
        }

        /** Empty unless the copy {@link #isPending}. */
        Optional<PendingDeletion> build(CopyKey key, CopyState copy) {
            if (!isPending(key, copy, now)) {
                return Optional.empty();
            }
            ObservedCopy observed = Objects.requireNonNull(copy.observed());
            OptionalLong wantedUntil = copy.desire().wantedUntil();
            return Optional.of(new PendingDeletion(
                    digestOf(copy.source()),
                    key.edge(),
                    containersOf(key),
                    wantedUntil.isPresent() ? tickerToMillis.applyAsLong(wantedUntil.getAsLong()) : 0,
                    observed.provenance().count(),
                    traitSets.computeIfAbsent(traitsOf(key, copy, observed), same -> same)));
        }

        private String digestOf(ObjectKey object) {
            return digests.computeIfAbsent(object, PendingDeletion::digest);
        }

        /** An edge's copies of one kind in one namespace have the same containers. */
        private List<String> containersOf(CopyKey key) {
            ObjectKey alike = new ObjectKey(key.object().kind(), key.object().ownNamespace(), "");
            return containers.computeIfAbsent(
                    new CopyKey(key.edge(), alike),
                    same -> verdicts.containersOf(key).stream()
                            .map(container -> digestOf(copies.sourceOf(container)))
                            .toList());
        }
    }

    private Set<PendingDeletion.Trait> traitsOf(CopyKey key, CopyState copy, ObservedCopy observed) {
        Set<PendingDeletion.Trait> traits = EnumSet.noneOf(PendingDeletion.Trait.class);
        if (key.object().isContainer()) {
            traits.add(PendingDeletion.Trait.CONTAINER);
        }
        if (earlierGates.pausesDeletion(key)) {
            traits.add(PendingDeletion.Trait.PAUSED);
        }
        if (isStillOnHub(copy, observed) && !isWithdrawnByUndo(key, copy)) {
            traits.add(PendingDeletion.Trait.ON_HUB);
        }
        return traits;
    }

    /** An undo accounts only for the copies of its policy's owner, and a team's only while its grant lasts. */
    private boolean isWithdrawnByUndo(CopyKey key, CopyState copy) {
        return undos.policiesWithdrawing(copy.source())
                .filter(policy -> ownerOf(policy).equals(ownerOf(copy)))
                .flatMap(policy -> Stream.ofNullable(hub.policies().get(policy)))
                .anyMatch(policy -> verdicts.placements().hasSay(policy, key, copy.source()));
    }

    /** Whether each policy that wanted a copy is of a dialect which drains the edge in its own way. */
    private boolean isDrainedByDialect(String edge, ObservedCopy observed, long now) {
        DialectSet dialects = hub.dialects();
        Predicate<Dialect> drains = dialect ->
                dialect instanceof DialectHooks.Drain drain && drain.isDraining(edge, hub, Instant.ofEpochMilli(now));
        List<ObjectKey> policies =
                dialects.all().stream().anyMatch(drains) ? observed.provenance().policies() : List.of();
        return !policies.isEmpty()
                && policies.stream()
                        .allMatch(policy ->
                                dialects.of(policy.kind()).filter(drains).isPresent());
    }

    /** A Namespace that only its contents needed goes because they have gone, whether or not the hub has its own. */
    private boolean isStillOnHub(CopyState copy, ObservedCopy observed) {
        boolean wasImplied = copy.source().is(Kind.NAMESPACE)
                && (copy.rendering() == null
                        ? observed.provenance().policies().isEmpty()
                        : copy.rendering().inputs().policies().isEmpty());
        return !wasImplied
                && !hub.isInDeletedNamespace(copy.source())
                && hub.get(copy.source()).filter(object -> !object.isDeleting()).isPresent();
    }
}
