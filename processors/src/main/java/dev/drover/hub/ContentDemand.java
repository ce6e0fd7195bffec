package dev.drover.hub;

import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.placement.PlacementIndex;
import dev.drover.placement.PolicyMatchIndex;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.render.rules.HelmPlaceholders;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.HelmRelease;
import dev.drover.spi.Policy;
import dev.drover.state.HelmRecordIndex;
import dev.drover.state.HubQueries;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Tells of which hub objects the cache must hold the content, and not only the metadata. Any thread may call it.
 *
 * @param isNeededByRevision whether an edge's revision cannot be rendered without the hub's present object
 */
public record ContentDemand(HubQueries hub, PlacementIndex placements, Predicate<ObjectKey> isNeededByRevision) {
    private static final HelmRecords ALL_LISTED = (release, object) -> HelmRecords.Answer.LISTED;

    PolicyMatchIndex matches() {
        return placements.policyMatches();
    }

    /** Whether something needs the content of a cached object. A policy that only may select it makes no copy. */
    boolean isNeeded(HubObject object) {
        return isSelected(object.key())
                || isAlwaysNeeded(object)
                || currentRelease(object)
                        .filter(release -> isNamedByPolicy(release) || isStoredByRollout(release))
                        .isPresent()
                || isNeededByRevision.test(object.key());
    }

    /**
     * A guess at {@link #isNeeded} for an object that a watch has just brought, which spares most objects a second
     * read. It neither waits for the index of matches nor unpacks a Helm record, so an event loop may call it.
     */
    public boolean seemsNeeded(HubObject object) {
        ObjectKey key = object.key();
        if (isAlwaysNeeded(object)
                || currentRelease(object).filter(this::isNamedByPolicy).isPresent()) {
            return true;
        }
        List<Policy> policies = hub.policyIndex().concerning(key.namespace());
        boolean seemsSelected = hub.candidate(object)
                .map(candidate -> MatchingPolicies.of(candidate.with(ALL_LISTED), policies, hub.dialects()))
                .filter(found -> !found.matching().isEmpty())
                .isPresent();
        return seemsSelected || seemsToBeDependency(key);
    }

    private boolean seemsToBeDependency(ObjectKey key) {
        return !hub.policyIndex().withDependencies(key.namespace()).isEmpty()
                && hub.dependencies().dependentsOf(key).stream()
                        .flatMap(dependent -> hub.get(dependent).stream())
                        .anyMatch(HubObject::hasContent);
    }

    private boolean isSelected(ObjectKey key) {
        return !matches().of(key).matching().isEmpty();
    }

    /** What steers Drover or a dialect, what other objects are read by, and what a user's route is given. */
    private boolean isAlwaysNeeded(HubObject object) {
        ObjectKey key = object.key();
        return key.isContainer()
                || key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                || key.namespace().startsWith(Ownership.MAILBOX_PREFIX)
                || hub.dialects().excludes(object)
                || isReadByRoute(key.kind());
    }

    boolean isReadByRoute(Kind kind) {
        return hub.contentReaders().stream().anyMatch(reader -> reader.test(kind));
    }

    /** The release of which an object is a record that no later one has superseded. */
    private static Optional<HelmRelease> currentRelease(HubObject object) {
        return HelmRecordIndex.releaseRecordedIn(object.key())
                .filter(any -> !"superseded".equals(object.labels().get("status")));
    }

    private boolean isNamedByPolicy(HelmRelease release) {
        return hub.policyIndex().concerning(release.namespace()).stream()
                .anyMatch(policy -> policy.helmReleases().contains(release));
    }

    private boolean isStoredByRollout(HelmRelease release) {
        return !hub.policiesWithRollout().isEmpty()
                && hub.helmRecords()
                        .objectsNaming(release.name())
                        .anyMatch(key -> releaseToStore(key).equals(Optional.of(release)));
    }

    /** The release whose record a rollout reads as it stores an object in a revision. */
    private Optional<HelmRelease> releaseToStore(ObjectKey key) {
        if (!hub.helmRecords().namesRelease(key)
                || matches().of(key).matching().stream()
                        .allMatch(policy -> policy.rollout().isEmpty())) {
            return Optional.empty();
        }
        return hub.get(key).flatMap(object -> HelmPlaceholders.releaseToRead(object.content(), key.kind()));
    }

    /** The Helm records whose content may be needed because of an object, or of the policy that it is. */
    Stream<ObjectKey> recordsReadFor(ObjectKey key) {
        Stream<HelmRelease> named =
                Stream.ofNullable(hub.policies().get(key)).flatMap(each -> each.helmReleases().stream());
        return Stream.concat(named, releaseToStore(key).stream())
                .flatMap(release -> hub.helmRecords().recordsOf(release).stream());
    }
}
