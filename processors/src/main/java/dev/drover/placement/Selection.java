package dev.drover.placement;

import dev.drover.model.Dialects;
import dev.drover.model.HelmRecords;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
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
 * The policies that select one hub object.
 *
 * @param doubtful those that cannot tell
 * @param neededBy the policies that match, or cannot tell, only because one of their objects depends on it
 */
public record Selection(List<Policy> matching, List<Policy> doubtful, Set<ObjectKey> neededBy) {
    public static final Selection NONE = new Selection(List.of(), List.of(), Set.of());

    public static Selection of(Subject subject, Collection<Policy> policies, Dialects dialects) {
        HubObject object = subject.object();
        boolean isDefault = object.key().equals(Exclusions.DEFAULT_NAMESPACE);
        if (policies.isEmpty() || (!isDefault && Exclusions.excludes(object)) || dialects.excludes(object)) {
            return NONE;
        }
        List<Policy> matching = new ArrayList<>();
        List<Policy> doubtful = new ArrayList<>();
        for (Policy policy : policies) {
            Match match = isDefault && !policy.sendsNamespaces() ? Match.NO : policy.selects(subject);
            if (match != Match.NO) {
                (match == Match.YES ? matching : doubtful).add(policy);
            }
        }
        return new Selection(List.copyOf(matching), List.copyOf(doubtful), Set.of());
    }

    /** The namespace is that of the object, if it has one and it has been seen. */
    public static Subject subject(
            HubObject object, Resource resource, @Nullable HubObject namespace, HelmRecords helmRecords) {
        HubObject labelled = object.key().is(Kind.NAMESPACE) ? object : namespace;
        return new Subject(
                object,
                resource,
                labelled == null ? null : labelled.labels(),
                Exclusions.isGuarded(object.key().namespace()),
                helmRecords);
    }

    /** All policies concerned, doubtful ones too. */
    public Stream<Policy> policies() {
        return Stream.concat(matching.stream(), doubtful.stream());
    }

    public Set<ObjectKey> policyKeys() {
        return policies().map(Policy::key).collect(Collectors.toUnmodifiableSet());
    }

    /** With only the policies that pass a test. */
    public Selection where(Predicate<Policy> test) {
        return matching.stream().allMatch(test) && doubtful.stream().allMatch(test)
                ? this
                : new Selection(
                        matching.stream().filter(test).toList(),
                        doubtful.stream().filter(test).toList(),
                        neededBy);
    }

    public Match by(ObjectKey policy) {
        if (matching.stream().anyMatch(each -> each.key().equals(policy))) {
            return Match.YES;
        }
        return doubtful.stream().anyMatch(each -> each.key().equals(policy)) ? Match.UNKNOWN : Match.NO;
    }

    /** With a policy that sends the object as a dependency, or may. */
    public Selection with(Policy policy, Match need) {
        if (need.compareTo(by(policy.key())) <= 0) {
            return this;
        }
        Set<ObjectKey> needers = new HashSet<>(neededBy);
        needers.add(policy.key());
        return new Selection(
                placing(policy, matching, need == Match.YES),
                placing(policy, doubtful, need == Match.UNKNOWN),
                Set.copyOf(needers));
    }

    /** Overrides are applied in the order of the policies' names. */
    private static List<Policy> placing(Policy policy, List<Policy> among, boolean isIn) {
        return Stream.concat(
                        among.stream().filter(each -> !each.key().equals(policy.key())),
                        Stream.of(policy).filter(each -> isIn))
                .sorted(Comparator.comparing(Policy::key))
                .toList();
    }
}
