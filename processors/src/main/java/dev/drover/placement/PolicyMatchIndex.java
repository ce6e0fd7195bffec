package dev.drover.placement;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.IdentityCaches;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.core.team.Teams;
import dev.drover.placement.rules.BuiltInExclusions;
import dev.drover.placement.rules.MatchingPolicies;
import dev.drover.placement.rules.PodTemplateReferences;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import dev.drover.state.ChangeLog;
import dev.drover.state.HubQueries;
import dev.drover.state.PolicyIndex;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Caches which policies select which hub objects. Any thread may call it, and a read recomputes an entry that is stale.
 *
 * <p>An entry is valid while its {@link Inputs} stay the same. No edit of another team's objects, policies or
 * EdgeGrants changes those.
 */
public final class PolicyMatchIndex {

    /** All that a policy's rules can read of an object. */
    private record ObjectVersion(
            String revision,
            String namespaceRevision,
            MatchResult inTeamNamespace,
            long helmEpoch,
            ApiResource resource) {

        /** Written out, since this runs for each copy, and a record's own {@code equals} is slow until compiled. */
        @SuppressWarnings("ReferenceEquality")
        boolean isSameAs(ObjectVersion other) {
            return revision.equals(other.revision)
                    && namespaceRevision.equals(other.namespaceRevision)
                    && inTeamNamespace == other.inTeamNamespace
                    && helmEpoch == other.helmEpoch
                    && (resource == other.resource || resource.equals(other.resource));
        }
    }

    /** All that an object's matches follow from. */
    private record Inputs(
            ObjectVersion object, PolicyIndex.Group admins, PolicyIndex.Group team, long dependencyVersion) {

        /** Compares the groups' versions, where {@code equals} would compare every policy. */
        boolean isSameAs(Inputs other) {
            return object.isSameAs(other.object)
                    && admins.version() == other.admins.version()
                    && team.version() == other.team.version()
                    && dependencyVersion == other.dependencyVersion;
        }
    }

    /** An object's entry: {@code direct} by the policies' rules alone, and {@code matches} also as a dependency. */
    private record CachedMatch(Inputs inputs, MatchingPolicies direct, MatchingPolicies matches) {}

    /** The policies that are new, edited or gone since an earlier version of a group, in each of their forms. */
    private record Difference(long toVersion, List<Policy> changed) {}

    /** The dependency version of an object that no policy could send as a dependency. */
    private static final long NO_DEPENDENCY = -1;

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

    /** The version of each team's policies for which all its objects have been matched. The admins' key is empty. */
    private final Map<String, Long> scanned = new ConcurrentHashMap<>();

    private final Cache<PolicyIndex.Group, Difference> differences = IdentityCaches.create();

    public PolicyMatchIndex(HubQueries hub) {
        this.hub = hub;
        this.dependencyChanges = hub.dependencies().newCursor();
    }

    /** The policies that select the object as the hub's cache has it now, and those for which that is unknown. */
    public MatchingPolicies of(ObjectKey key) {
        CachedMatch cached = cache.get(key);
        Inputs now = cached == null ? null : inputsOf(key, hub.get(key).orElse(null), namespaceOf(key));
        return cached != null && now != null && now.isSameAs(cached.inputs()) ? cached.matches() : refresh(key);
    }

    /** The policies that certainly select an object. */
    public List<ObjectKey> policiesSelecting(ObjectKey key) {
        return of(key).matching().stream().map(Policy::key).toList();
    }

    private @Nullable HubObject namespaceOf(ObjectKey key) {
        return hub.get(ObjectKey.ofNamespace(key.namespace())).orElse(null);
    }

    /** Null if no policy can select the object, as when the hub does not have it. */
    private @Nullable Inputs inputsOf(ObjectKey key, @Nullable HubObject object, @Nullable HubObject namespace) {
        ApiResource resource = hub.discovery().find(key.kind()).orElse(null);
        if (object == null || resource == null || (namespace == null && hub.isInDeletedNamespace(key))) {
            return null;
        }
        PolicyIndex.Group admins = hub.policyIndex().ofAdmins();
        PolicyIndex.Group team = hub.policyIndex().ofTeam(key.namespace());
        boolean mayBeNeeded =
                !(admins.withDependencies().isEmpty() && team.withDependencies().isEmpty())
                        && PodTemplateReferences.canBeDependency(key.kind());
        ObjectVersion version = new ObjectVersion(
                object.revision(),
                namespace == null ? "" : namespace.revision(),
                hub.isGranted(key.namespace()),
                hub.helmRecords().epochFor(key),
                resource);
        return new Inputs(
                version, admins, team, mayBeNeeded ? hub.dependencies().versionFor(key) : NO_DEPENDENCY);
    }

    private @Nullable CachedMatch compute(ObjectKey key, @Nullable CachedMatch known) {
        HubObject object = hub.get(key).orElse(null);
        HubObject namespace = namespaceOf(key);
        Inputs now = inputsOf(key, object, namespace);
        if (object == null || now == null) {
            return null;
        }
        if (known != null && now.isSameAs(known.inputs())) {
            return known;
        }
        SelectionCandidate candidate = MatchingPolicies.candidate(
                object, now.object().resource(), namespace, now.object().inTeamNamespace(), hub.helmRecords());
        // An edit of one policy in a thousand costs each object that policy's rules, and not all the others'.
        MatchingPolicies direct = known != null
                        && known.inputs().object().isSameAs(now.object())
                        && matchesNone(candidate, changed(known.inputs().admins(), now.admins()))
                        && matchesNone(candidate, changed(known.inputs().team(), now.team()))
                ? known.direct()
                : MatchingPolicies.of(
                        candidate,
                        PolicyIndex.join(now.admins().all(), now.team().all()),
                        hub.dialects());
        if (now.dependencyVersion() == NO_DEPENDENCY) {
            return new CachedMatch(now, direct, direct);
        }
        List<Policy> sending =
                PolicyIndex.join(now.admins().withDependencies(), now.team().withDependencies());
        return new CachedMatch(now, direct, withDependents(candidate, direct, sending));
    }

    private boolean matchesNone(SelectionCandidate candidate, List<Policy> policies) {
        return MatchingPolicies.of(candidate, policies, hub.dialects()).equals(MatchingPolicies.NONE);
    }

    /** Adds the policies that send the object because one of their own objects depends on it. */
    private MatchingPolicies withDependents(
            SelectionCandidate candidate, MatchingPolicies direct, List<Policy> sendingDependencies) {
        HubObject object = candidate.object();
        List<ObjectKey> dependents = hub.dependencies().dependentsOf(object.key());
        if (dependents.isEmpty()
                || BuiltInExclusions.excludes(object)
                || hub.dialects().excludes(object)) {
            return direct;
        }
        MatchingPolicies matches = direct;
        for (Policy policy : sendingDependencies) {
            MatchResult need = MatchResult.NO;
            for (int next = 0; need != MatchResult.YES && next < dependents.size(); next++) {
                need = need.or(of(dependents.get(next)).matchOf(policy.key()));
            }
            if (need != MatchResult.NO) {
                matches =
                        matches.with(policy, need.and(policy.excepts(candidate).not()));
            }
        }
        return matches;
    }

    private List<Policy> changed(PolicyIndex.Group from, PolicyIndex.Group to) {
        if (from.version() == to.version()) {
            return List.of();
        }
        Difference difference = differences.getIfPresent(from);
        if (difference == null || difference.toVersion() != to.version()) {
            Set<Policy> changed = Collections.newSetFromMap(new IdentityHashMap<>());
            changed.addAll(from.all());
            for (Policy policy : to.all()) {
                if (!changed.remove(policy)) {
                    changed.add(policy);
                }
            }
            difference = new Difference(to.version(), List.copyOf(changed));
            differences.put(from, difference);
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

    /**
     * The objects that a policy selects, or cannot tell about. After an edit of a team's policy, this matches that
     * team's objects again, and after an admin's all objects. It locks for one object at a time.
     */
    public List<ObjectKey> objectsOf(ObjectKey policy) {
        String team = Teams.teamOf(policy).orElse("");
        PolicyIndex.Group group = hub.policyIndex().groupOf(policy);
        if (scanned.getOrDefault(team, -1L) != group.version()) {
            (team.isEmpty() ? hub.keys() : hub.keysIn(team).stream()).forEach(this::of);
            scanned.compute(team, (same, old) -> group.all().isEmpty() ? null : group.version());
        }
        return indexedUnder(policy);
    }

    private synchronized List<ObjectKey> indexedUnder(ObjectKey policy) {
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

    /**
     * The objects that some policy has ceased to select, as far as this policy's team can select them. Each stays
     * listed until {@link #markPlaced}.
     */
    public synchronized List<ObjectKey> deselected(ObjectKey policy) {
        return deselected.stream()
                .filter(key -> !Teams.isTeamPolicy(policy) || key.namespace().equals(policy.namespace()))
                .toList();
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
        Stream<Policy> needing =
                hub.policyIndex().withDependencies(key.namespace()).isEmpty()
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
                                candidate, hub.policyIndex().concerning(key.namespace()), hub.dialects())
                        .policies())
                .filter(policy -> of(key).matchOf(policy.key()) == MatchResult.NO);
    }
}
