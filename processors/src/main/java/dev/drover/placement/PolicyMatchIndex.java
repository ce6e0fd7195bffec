package dev.drover.placement;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.ChangeLog;
import dev.drover.state.HubQueries;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Caches which policies select which hub objects. Any thread may call it, and a read recomputes an entry that is stale.
 *
 * <p>An entry is valid while the revisions of the object and its Namespace, the object's API resource, the version of
 * Helm's records, the version of the dependency index and the identity of the hub's map of policies all stay the same.
 */
public final class PolicyMatchIndex {
    /** An object's entry: {@code direct} by the policies' rules alone, and {@code matches} also as a dependency. */
    private record CachedMatch(
            String revision,
            String namespaceRevision,
            MatchResult inTeamNamespace,
            long helmEpoch,
            ApiResource resource,
            Map<ObjectKey, Policy> policies,
            MatchingPolicies direct,
            long dependencyVersion,
            MatchingPolicies matches) {}

    /** The policies that are new, edited or gone, in each of their forms. */
    private record Difference(Map<ObjectKey, Policy> from, Map<ObjectKey, Policy> to, List<Policy> changed) {}

    private final HubQueries hub;
    private final Map<ObjectKey, CachedMatch> cache = new ConcurrentHashMap<>();

    @GuardedBy("this")
    private final Map<ObjectKey, Set<ObjectKey>> byPolicy = new HashMap<>();

    @GuardedBy("this")
    private final Set<ObjectKey> deselected = new HashSet<>();

    private final ChangeLog<ObjectKey> deselectingPolicies = new ChangeLog<>();
    private final ChangeLog<ObjectKey>.Cursor dependencyChanges;

    @GuardedBy("this")
    private final Set<ObjectKey> changedDependencies = new HashSet<>();

    @GuardedBy("this")
    private Map<ObjectKey, Policy> scanned = new HashMap<>();

    @GuardedBy("this")
    private Difference difference = new Difference(Map.of(), Map.of(), List.of());

    public PolicyMatchIndex(HubQueries hub) {
        this.hub = hub;
        this.dependencyChanges = hub.dependencies().newCursor();
    }

    /** The policies that select the object as the hub's cache has it now, and those for which that is unknown. */
    @SuppressWarnings("ReferenceEquality")
    public MatchingPolicies of(ObjectKey key) {
        CachedMatch cached = cache.get(key);
        return cached != null && cached.policies() == hub.policies() && cached == compute(key, cached)
                ? cached.matches()
                : refresh(key);
    }

    /** The policies that certainly select an object. */
    public List<ObjectKey> policiesSelecting(ObjectKey key) {
        return of(key).matching().stream().map(Policy::key).toList();
    }

    @SuppressWarnings("ReferenceEquality") // The hub's cache replaces its map whenever a policy changes.
    private @Nullable CachedMatch compute(ObjectKey key, @Nullable CachedMatch known) {
        HubObject object = hub.get(key).orElse(null);
        ApiResource resource = hub.discovery().find(key.kind()).orElse(null);
        if (object == null || resource == null || hub.isInDeletedNamespace(key)) {
            return null;
        }
        HubObject namespace = hub.get(ObjectKey.ofNamespace(key.namespace())).orElse(null);
        String namespaceRevision = namespace == null ? "" : namespace.revision();
        Map<ObjectKey, Policy> policies = hub.policies();
        boolean mayBeNeeded =
                !hub.policiesWithDependencies().isEmpty() && PodTemplateReferences.canBeDependency(key.kind());
        long dependencyVersion = mayBeNeeded ? hub.dependencies().version() : -1;
        MatchResult inTeamNamespace = hub.isGranted(key.namespace());
        long helmEpoch = hub.helmRecords().epochFor(key);
        boolean isObjectUnchanged = known != null
                && known.revision().equals(object.revision())
                && known.namespaceRevision().equals(namespaceRevision)
                && known.inTeamNamespace() == inTeamNamespace
                && known.helmEpoch() == helmEpoch
                && known.resource().equals(resource);
        CachedMatch reusable = isObjectUnchanged ? known : null;
        if (reusable != null && reusable.policies() == policies && reusable.dependencyVersion() == dependencyVersion) {
            return reusable;
        }
        SelectionCandidate candidate =
                MatchingPolicies.candidate(object, resource, namespace, inTeamNamespace, hub.helmRecords());
        // An edit of one policy in a thousand costs each object that policy's rules, and not all the others'.
        MatchingPolicies direct = reusable != null
                        && (reusable.policies() == policies
                                || matchesNone(candidate, changed(reusable.policies(), policies)))
                ? reusable.direct()
                : MatchingPolicies.of(candidate, policies.values(), hub.dialects());
        MatchingPolicies matches = dependencyVersion < 0 ? direct : withDependents(candidate, direct, policies);
        String revision = object.revision();
        return new CachedMatch(
                revision,
                namespaceRevision,
                inTeamNamespace,
                helmEpoch,
                resource,
                policies,
                direct,
                dependencyVersion,
                matches);
    }

    private boolean matchesNone(SelectionCandidate candidate, List<Policy> policies) {
        return MatchingPolicies.of(candidate, policies, hub.dialects()).equals(MatchingPolicies.NONE);
    }

    /** Adds the policies that send the object because one of their own objects depends on it. */
    private MatchingPolicies withDependents(
            SelectionCandidate candidate, MatchingPolicies direct, Map<ObjectKey, Policy> policies) {
        HubObject object = candidate.object();
        List<ObjectKey> dependents = hub.dependencies().dependentsOf(object.key());
        if (dependents.isEmpty()
                || BuiltInExclusions.excludes(object)
                || hub.dialects().excludes(object)) {
            return direct;
        }
        MatchingPolicies matches = direct;
        for (Policy policy : policies.values()) {
            MatchResult need = MatchResult.NO;
            for (int next = 0;
                    policy.sendsDependencies() && need != MatchResult.YES && next < dependents.size();
                    next++) {
                need = need.or(of(dependents.get(next)).matchOf(policy.key()));
            }
            if (need != MatchResult.NO) {
                matches =
                        matches.with(policy, need.and(policy.excepts(candidate).not()));
            }
        }
        return matches;
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized List<Policy> changed(Map<ObjectKey, Policy> from, Map<ObjectKey, Policy> to) {
        if (difference.from() != from || difference.to() != to) {
            List<Policy> changed = Stream.concat(
                            from.values().stream().filter(policy -> to.get(policy.key()) != policy),
                            to.values().stream().filter(policy -> from.get(policy.key()) != policy))
                    .toList();
            difference = new Difference(from, to, changed);
        }
        return difference.changed();
    }

    private synchronized MatchingPolicies refresh(ObjectKey key) {
        CachedMatch before = cache.get(key);
        CachedMatch after = compute(key, before);
        cache.compute(key, (same, old) -> after);
        MatchingPolicies matches = after == null ? MatchingPolicies.NONE : after.matches();
        MatchingPolicies previous = before == null ? MatchingPolicies.NONE : before.matches();
        if (matches.equals(previous)) {
            return matches;
        }
        if (!matches.neededBy().isEmpty() || !previous.neededBy().isEmpty()) {
            changedDependencies.add(key);
        }
        Set<ObjectKey> now = matches.policyKeys();
        now.forEach(policy ->
                byPolicy.computeIfAbsent(policy, same -> new HashSet<>()).add(key));
        for (ObjectKey policy : previous.policyKeys()) {
            if (!now.contains(policy)) {
                byPolicy.computeIfPresent(policy, (same, keys) -> keys.remove(key) && keys.isEmpty() ? null : keys);
                deselected.add(key);
                deselectingPolicies.append(List.of(policy));
            }
        }
        return matches;
    }

    /** The objects that a policy selects, or cannot tell about. */
    @SuppressWarnings("ReferenceEquality")
    public synchronized List<ObjectKey> objectsOf(ObjectKey policy) {
        Map<ObjectKey, Policy> policies = hub.policies();
        if (scanned != policies) {
            scanned = policies;
            hub.keys().forEach(this::refresh);
        }
        return List.copyOf(byPolicy.getOrDefault(policy, Set.of()));
    }

    /** Records that an object's copies are being requeued. */
    public synchronized void markPlaced(ObjectKey key) {
        deselected.remove(key);
        changedDependencies.remove(key);
    }

    /** The objects that have begun or ceased to be a dependency. Each stays listed until {@link #markPlaced}. */
    public synchronized List<ObjectKey> unplacedDependencies() {
        dependencyChanges.advance().forEach(this::refresh);
        return List.copyOf(changedDependencies);
    }

    /** The objects that some policy has ceased to select. Each stays listed until {@link #markPlaced}. */
    public synchronized List<ObjectKey> deselected() {
        return List.copyOf(deselected);
    }

    /** Follows the policies that cease to select an object. */
    public ChangeLog<ObjectKey>.Cursor newDeselectionCursor() {
        return deselectingPolicies.newCursor();
    }

    /**
     * The policies that would send an object if Helm's record of a release confirmed it. Such an object is not
     * selected, so that a forged annotation cannot hold a policy up. But a missing record withdraws no copy.
     */
    Stream<Policy> ifInHelmRecord(ObjectKey key) {
        return ifListed(key, Set.of(HelmRecords.Answer.UNCONFIRMED, HelmRecords.Answer.LEFT_BEHIND));
    }

    /** Whether a policy would send an object if the Helm records that are missing or unreadable were to confirm it. */
    boolean dependsOnMissingHelmRecord(ObjectKey key) {
        return ifListed(key, Set.of(HelmRecords.Answer.UNCONFIRMED)).findAny().isPresent();
    }

    private Stream<Policy> ifListed(ObjectKey key, Set<HelmRecords.Answer> answers) {
        Stream<Policy> needing = hub.policiesWithDependencies().isEmpty()
                ? Stream.empty()
                : hub.dependencies().dependentsOf(key).stream()
                        .flatMap(dependent -> selectingIfListed(dependent, answers))
                        .filter(policy -> policy.sendsDependencies() && !excepts(policy, key));
        return Stream.concat(selectingIfListed(key, answers), needing);
    }

    private boolean excepts(Policy policy, ObjectKey key) {
        return hub.get(key).flatMap(hub::candidate).map(policy::excepts).orElse(MatchResult.YES) == MatchResult.YES;
    }

    private Stream<Policy> selectingIfListed(ObjectKey key, Set<HelmRecords.Answer> answers) {
        if (!hub.helmRecords().namesRelease(key)) {
            return Stream.empty();
        }
        HelmRecords assumed = hub.helmRecords().assumingListed(answers);
        return hub.get(key).flatMap(hub::candidate).stream()
                .map(known -> known.with(assumed))
                .flatMap(candidate -> MatchingPolicies.of(
                                candidate, hub.policies().values(), hub.dialects())
                        .policies())
                .filter(policy -> of(key).matchOf(policy.key()) == MatchResult.NO);
    }
}
