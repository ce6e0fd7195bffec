package dev.drover.restart;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.ObservedCopy;
import dev.drover.core.copy.PlacementVerdict;
import dev.drover.placement.PlacementIndex;
import dev.drover.render.rules.SettingDigests;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads from the caches what an edge holds of a ConfigMap or Secret, and whether more is due. Thread-safe. */
final class SettingObserver {
    private final PlacementIndex placements;
    private final CopyQueries copies;
    private final EdgeStateQueries edgeStates;
    private final RestartKey restartKey;

    /** The hash of the data of recent renders, by the hash of the copy. A newer render may have replaced them. */
    private final Cache<String, String> dataHashes =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    SettingObserver(PlacementIndex placements, CopyQueries copies, EdgeStateQueries edgeStates, RestartKey restartKey) {
        this.placements = placements;
        this.copies = copies;
        this.edgeStates = edgeStates;
        this.restartKey = restartKey;
    }

    /** The render that is being delivered. Empty if neither a policy nor the edge's revision wants the copy. */
    static Optional<CopyState.Rendering> renderingOf(CopyState copy) {
        return Optional.ofNullable(copy.renderingToDeliver())
                .filter(any -> copy.fromRevision() != null || copy.isWanted());
    }

    String digestOf(ObjectKey setting, DesiredState.Put put) {
        return SettingDigests.of(setting, hashOfData(put), restartKey::get);
    }

    private String hashOfData(DesiredState.Put put) {
        return dataHashes.get(put.hash(), same -> SettingDigests.hashOfData(put));
    }

    /** Empty if the edge has no copy, or one that no known render has made. */
    Optional<String> digestOfData(ObjectKey setting, CopyState copy) {
        Stream.of(false, true)
                .flatMap(isFromRevision -> Stream.ofNullable(copy.rendering(isFromRevision)))
                .forEach(rendering -> hashOfData(rendering.put()));
        return Optional.ofNullable(copy.observed())
                .map(observed -> dataHashes.getIfPresent(observed.spec().hash()))
                .map(hash -> SettingDigests.of(setting, hash, restartKey::get));
    }

    Optional<String> digestOfCopy(ObjectKey setting, CopyState copy) {
        return Optional.ofNullable(copy.observed())
                .map(observed -> SettingDigests.of(setting, observed.spec().hash(), restartKey::get));
    }

    /** The digest of a missing copy that is to be created together with a workload of these policies. */
    Optional<String> expectedDigest(CopyKey key, CopyState copy, List<ObjectKey> policies) {
        Problem problem = copy.delivery().problem();
        Predicate<DesiredState.Put> comesAlong = put -> !isBlocked(copy)
                || ((problem == null || problem.reason() == ProblemReason.HELD)
                        && put.origin().policies().stream().anyMatch(policies::contains));
        return renderingOf(copy)
                .map(CopyState.Rendering::put)
                .filter(put -> isListed(key) && comesAlong.test(put))
                .map(put -> digestOf(key.object(), put));
    }

    /** Whether the edge would have shown the copy by now, if it held one. */
    boolean isListed(CopyKey key) {
        return !edgeStates.hasNeverListed(key.edge(), key.object().kind())
                && edgeStates.get(key.edge()).agent().isListed();
    }

    /** Whether the edge is about to get other content, which nothing holds back or refuses. */
    boolean isArriving(CopyKey key) {
        CopyState copy = copies.get(key).orElse(null);
        if (copy != null && copy.fromRevision() != null) {
            return !isBlocked(copy) && !isDelivered(copy);
        }
        PlacementVerdict verdict = verdictOn(key);
        if (!(verdict instanceof PlacementVerdict.Wanted wanted)) {
            return copy != null && verdict.equals(PlacementVerdict.Unknown.PENDING);
        }
        if (copy == null) {
            return true;
        }
        Problem problem = copy.delivery().problem();
        boolean isRendered = renderingOf(copy)
                .filter(rendering -> rendering.inputs().equals(wanted.renderInputs()))
                .isPresent();
        return isRendered
                ? !isBlocked(copy) && !isDelivered(copy)
                : problem == null || problem.reason() != ProblemReason.RENDER_FAILED;
    }

    PlacementVerdict verdictOn(CopyKey key) {
        return placements.verdict(key, copies.sourceOf(key), false);
    }

    private static boolean isBlocked(CopyState copy) {
        Problem problem = copy.delivery().problem();
        return problem == null ? copy.delivery().isParkedForRollout() : problem.reason() != ProblemReason.UNREACHABLE;
    }

    static boolean isDelivered(CopyState copy) {
        ObservedCopy observed = copy.observed();
        return observed != null
                && renderingOf(copy)
                        .map(CopyState.Rendering::put)
                        .filter(put -> put.options().isCreateOnly()
                                || put.hash().equals(observed.spec().hash())
                                || copy.isInSyncWith(put))
                        .isPresent();
    }
}
