package dev.drover.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** A family of policy kinds, found by {@link ServiceLoader}. The engine knows policies only through it. */
public interface Dialect {
    /** As {@code install --dialect} and the hub's ledger spell it. */
    String name();

    /** Whether it is served only on a hub where it has been installed. */
    default boolean isOptional() {
        return true;
    }

    List<DialectKind> kinds();

    /** Other kinds whose objects its policies read when they say what they change in a copy. */
    default Set<Kind> consultedKinds() {
        return Set.of();
    }

    /** Must not throw: what it cannot evaluate, the policy answers as unknown. */
    Policy policy(HubObject object);

    /** Whether an object is the dialect's own, though not of its kinds. No policy of any dialect may select it. */
    default boolean excludes(HubObject object) {
        return false;
    }

    /** Takes the marks that it puts on hub objects off a copy, whichever policy wants that. */
    default void unmark(ObjectNode copy) {}

    /** Whether an object's marks say that its status was written at the wish of one of the dialect's policies. */
    default boolean hasMarkedStatus(HubObject object) {
        return false;
    }

    /**
     * Changes a copy that one of its policies wants, before the user's transform sees it.
     *
     * @param source the hub object, with all that was left out of the copy
     */
    default void render(ObjectNode copy, Document source, List<Claim> claims) {}

    /** The choice of edges that a policy's status holds. */
    default Set<String> savedChoice(HubObject policy) {
        return Set.copyOf(Json.strings(policy.status().tree().path("clusters")));
    }

    /** The status fields that hold a choice of edges. */
    default ObjectNode choiceAsStatus(Set<String> edges) {
        ObjectNode status = Json.object();
        edges.forEach(status.putArray("clusters")::add);
        return status;
    }

    /** How far a policy's status says that its rollout had come. */
    default Optional<Rollout.Progress> savedProgress(HubObject policy) {
        return Optional.empty();
    }

    /** The whole status of a policy, with its saved choice left as it is. */
    ObjectNode status(HubObject policy, PolicySummary summary, FleetState fleet, Instant now);

    /**
     * The bean of its own routes, which an optional dialect has. They are in {@code routes/NAME.yaml}, know the bean by
     * that name too, and are told at {@code direct:NAME} of each hub object whose status has been looked at.
     */
    default Optional<Object> bean(FleetState fleet) {
        return Optional.empty();
    }
}
