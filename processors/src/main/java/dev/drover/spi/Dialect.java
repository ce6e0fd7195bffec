package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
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

    /** What people call one of its policies. Another dialect's may have the same name, and even the same kind. */
    default String nameOf(ObjectKey policy) {
        return policy.kind().name() + "/" + policy.name();
    }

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

    /** Whether an object has any mark that the dialect would have to take off before it ceases to be served. */
    default boolean hasMarks(HubObject object) {
        return hasMarkedStatus(object);
    }

    /** Whether its own routes write an object's status, though that is not of its kinds. */
    default boolean writesStatusOf(HubObject object) {
        return false;
    }

    /** The objects of an edge's own that it asks to be shown. Only a push edge can show any. */
    default Optional<EdgeLocalObjects.Interest> interest(String edge, HubView hub) {
        return Optional.empty();
    }

    /** Whether it has a drain of its own, and that has begun on an edge. The brake exempts its policies' copies. */
    default boolean drains(String edge, HubView hub, Instant now) {
        return false;
    }

    /**
     * Changes a copy that one of its policies wants, before the user's transform sees it.
     *
     * @param source the hub object, with all that was left out of the copy
     */
    default void render(ObjectNode copy, CanonicalJson source, List<CopyRequest> claims) {}

    /** The choice of edges that a policy's status holds. */
    default Set<String> savedChoice(HubObject policy) {
        return Set.copyOf(Json.strings(policy.status().tree().path("clusters")));
    }

    /** The status fields that hold a choice, as a merge patch. */
    default ObjectNode choiceAsStatus(PlacementDecision decision) {
        ObjectNode status = Json.object();
        decision.edges().forEach(status.putArray("clusters")::add);
        return status;
    }

    /** Whether a policy's status holds this choice. */
    default boolean isSaved(HubObject policy, PlacementDecision decision) {
        return savedChoice(policy).equals(decision.edges());
    }

    /** How far a policy's status says that its rollout had come. */
    default Optional<RolloutStrategy.Progress> savedProgress(HubObject policy) {
        return Optional.empty();
    }

    /** The whole status of a policy, with its saved choice left as it is. */
    ObjectNode status(HubObject policy, PolicySummary summary, DialectContext fleet, Instant now);

    /** A policy's status for the commands and the page, to which {@code Ready} means that every copy is. */
    default JsonNode translate(JsonNode status) {
        return status;
    }

    /**
     * The bean of its own routes, which an optional dialect has. They are in {@code routes/NAME.yaml}, know the bean by
     * that name too, and are told at {@code direct:NAME} of each hub object whose status has been looked at.
     */
    default Optional<Object> bean(DialectContext fleet) {
        return Optional.empty();
    }
}
