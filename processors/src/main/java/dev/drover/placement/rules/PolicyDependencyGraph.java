package dev.drover.placement.rules;

import dev.drover.core.ObjectKey;
import dev.drover.spi.Policy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows the {@code after} field from policy to policy, to find a policy's prerequisites and any cycle among them. */
public final class PolicyDependencyGraph {
    private PolicyDependencyGraph() {}

    /** Every policy that must be ready before this one, each with the policy that names it. */
    public static Map<ObjectKey, ObjectKey> before(Policy policy, Map<ObjectKey, Policy> policies) {
        Map<ObjectKey, ObjectKey> namedBy = new HashMap<>();
        Deque<Policy> open = new ArrayDeque<>(List.of(policy));
        while (!open.isEmpty()) {
            Policy next = open.remove();
            for (ObjectKey earlier : next.after()) {
                if (namedBy.putIfAbsent(earlier, next.key()) == null) {
                    Optional.ofNullable(policies.get(earlier)).ifPresent(open::add);
                }
            }
        }
        return namedBy;
    }

    /** Describes the cycle by which a policy comes after itself, if there is one. */
    public static Optional<String> cycle(Policy policy, Map<ObjectKey, Policy> policies) {
        Map<ObjectKey, ObjectKey> namedBy = before(policy, policies);
        Deque<String> names = new ArrayDeque<>(List.of(policy.key().name()));
        for (ObjectKey at = namedBy.get(policy.key()); at != null; at = namedBy.get(at)) {
            names.addFirst(at.name());
            if (at.equals(policy.key())) {
                return Optional.of("its policies wait for each other in a cycle: " + String.join(" after ", names));
            }
        }
        return Optional.empty();
    }
}
