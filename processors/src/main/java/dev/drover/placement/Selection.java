package dev.drover.placement;

import dev.drover.model.Dialects;
import dev.drover.model.HubObject;
import dev.drover.model.Kind;
import dev.drover.model.Match;
import dev.drover.model.ObjectKey;
import dev.drover.model.Policy;
import dev.drover.model.Resource;
import dev.drover.model.Subject;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The policies that select one hub object.
 *
 * @param doubtful those that cannot tell
 */
public record Selection(List<Policy> matching, List<Policy> doubtful) {
    public static final Selection NONE = new Selection(List.of(), List.of());

    /** The namespace is that of the object, if it has one and it has been seen. */
    public static Selection of(
            HubObject object,
            Resource resource,
            @Nullable HubObject namespace,
            Collection<Policy> policies,
            Dialects dialects) {
        if (policies.isEmpty() || Exclusions.excludes(object) || dialects.excludes(object)) {
            return NONE;
        }
        Subject subject = subject(object, resource, namespace);
        List<Policy> matching = new ArrayList<>();
        List<Policy> doubtful = new ArrayList<>();
        for (Policy policy : policies) {
            Match match = policy.selects(subject);
            if (match != Match.NO) {
                (match == Match.YES ? matching : doubtful).add(policy);
            }
        }
        return new Selection(List.copyOf(matching), List.copyOf(doubtful));
    }

    public static Subject subject(HubObject object, Resource resource, @Nullable HubObject namespace) {
        HubObject labelled = object.key().is(Kind.NAMESPACE) ? object : namespace;
        return new Subject(
                object,
                resource,
                labelled == null ? null : labelled.labels(),
                Exclusions.isGuarded(object.key().namespace()));
    }

    /** The keys of all policies concerned, doubtful ones too. */
    public Set<ObjectKey> policyKeys() {
        return Stream.concat(matching.stream(), doubtful.stream())
                .map(Policy::key)
                .collect(Collectors.toUnmodifiableSet());
    }
}
