package dev.drover.placement.rules;

import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.MatchResult;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectSet;
import dev.drover.spi.HelmRecords;
import dev.drover.spi.Policy;
import dev.drover.spi.SelectionCandidate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The policies that select one hub object, and those that may.
 *
 * @param unknown the policies whose match is unknown
 * @param neededBy the policies that are in either list only because one of their objects depends on this object
 */
public record MatchingPolicies(List<Policy> matching, List<Policy> unknown, Set<ObjectKey> neededBy) {
    public static final MatchingPolicies NONE = new MatchingPolicies(List.of(), List.of(), Set.of());

    public static MatchingPolicies of(SelectionCandidate candidate, Collection<Policy> policies, DialectSet dialects) {
        HubObject object = candidate.object();
        boolean isDefault = object.key().equals(BuiltInExclusions.DEFAULT_NAMESPACE);
        if (policies.isEmpty() || (!isDefault && BuiltInExclusions.excludes(object)) || dialects.excludes(object)) {
            return NONE;
        }
        List<Policy> matching = new ArrayList<>();
        List<Policy> unknown = new ArrayList<>();
        for (Policy policy : policies) {
            MatchResult match = isDefault && !policy.sendsNamespaces() ? MatchResult.NO : policy.selects(candidate);
            if (match != MatchResult.NO) {
                (match == MatchResult.YES ? matching : unknown).add(policy);
            }
        }
        return new MatchingPolicies(List.copyOf(matching), List.copyOf(unknown), Set.of());
    }

    /** Builds the input of selectors. {@code namespace} is the object's Namespace, if it has one that is cached. */
    public static SelectionCandidate candidate(
            HubObject object,
            ApiResource resource,
            @Nullable HubObject namespace,
            MatchResult inTeamNamespace,
            HelmRecords helmRecords) {
        HubObject labelled = object.key().is(Kind.NAMESPACE) ? object : namespace;
        boolean isGuarded = BuiltInExclusions.isGuarded(object.key().namespace());
        return new SelectionCandidate(
                object, resource, labelled == null ? null : labelled.labels(), isGuarded, inTeamNamespace, helmRecords);
    }

    /** The matching policies, and then those whose match is unknown. */
    public Stream<Policy> policies() {
        return Stream.concat(matching.stream(), unknown.stream());
    }

    public Set<ObjectKey> policyKeys() {
        return policies().map(Policy::key).collect(Collectors.toUnmodifiableSet());
    }

    /** Keeps only the policies that pass a test. */
    public MatchingPolicies where(Predicate<Policy> test) {
        return matching.stream().allMatch(test) && unknown.stream().allMatch(test)
                ? this
                : new MatchingPolicies(
                        matching.stream().filter(test).toList(),
                        unknown.stream().filter(test).toList(),
                        neededBy);
    }

    public MatchResult matchOf(ObjectKey policy) {
        if (matching.stream().anyMatch(each -> each.key().equals(policy))) {
            return MatchResult.YES;
        }
        return unknown.stream().anyMatch(each -> each.key().equals(policy)) ? MatchResult.UNKNOWN : MatchResult.NO;
    }

    /** Adds a policy that sends the object as a dependency, or may. */
    public MatchingPolicies with(Policy policy, MatchResult need) {
        if (need.compareTo(matchOf(policy.key())) <= 0) {
            return this;
        }
        Set<ObjectKey> needers = new HashSet<>(neededBy);
        needers.add(policy.key());
        return new MatchingPolicies(
                withOrWithout(policy, matching, need == MatchResult.YES),
                withOrWithout(policy, unknown, need == MatchResult.UNKNOWN),
                Set.copyOf(needers));
    }

    /** Keeps the list sorted, since overrides are applied in the order of the policies' names. */
    private static List<Policy> withOrWithout(Policy policy, List<Policy> among, boolean isIn) {
        Stream<Policy> others = among.stream().filter(each -> !each.key().equals(policy.key()));
        return (isIn ? Stream.concat(others, Stream.of(policy)) : others)
                .sorted(Comparator.comparing(Policy::key))
                .toList();
    }
}
