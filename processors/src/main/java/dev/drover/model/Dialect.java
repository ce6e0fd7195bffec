package dev.drover.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** A family of policy kinds, found by {@link ServiceLoader}. The engine knows policies only through it. */
public interface Dialect {
    /** Each object of these kinds is a policy. Until all are fully listed, no copy is unwanted. */
    Set<Kind> policyKinds();

    /** Must not throw: what it cannot evaluate, the policy answers as unknown. */
    Policy policy(HubObject object);

    /** Whether an object is one of the dialect's own, which no policy of any dialect may select. */
    boolean excludes(HubObject object);

    /** Changes a copy that one of its policies wants, before the user's transform sees it. */
    default void render(ObjectNode copy, List<Claim> claims) {}

    /** The choice of edges that a policy's status holds. */
    Set<String> savedChoice(HubObject policy);

    /** The status fields that hold a choice of edges. */
    ObjectNode choiceAsStatus(Set<String> edges);

    /** How far a policy's status says that its rollout had come. */
    default Optional<Rollout.Progress> savedProgress(HubObject policy) {
        return Optional.empty();
    }

    /** The whole status of a policy, with its saved choice left as it is. */
    ObjectNode status(HubObject policy, PolicySummary summary, Instant now);

    /** Route files on the class path that run beside the core's. */
    default List<String> routeFiles() {
        return List.of();
    }
}
