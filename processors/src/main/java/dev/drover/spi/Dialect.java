package dev.drover.spi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.CopyRequest;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * A policy API that Drover serves: Propagation, KubeStellar's or kcp's. A dialect turns its hub objects into {@link
 * Policy} values, and writes their status. {@link ServiceLoader} finds each dialect, and the engine calls it from many
 * threads. {@link OptionalDialect} and {@link DialectHooks} have what only some dialects need.
 */
public interface Dialect {
    /** The name in {@code install --dialect} and in the hub's ledger. */
    String name();

    List<DialectKind> kinds();

    /** Parses a policy, and never throws. The policy answers with unknown wherever its spec cannot be evaluated. */
    Policy policy(HubObject object);

    /** The name of a policy as users see it. Two dialects may have policies of the same name, and even kind. */
    default String nameOf(ObjectKey policy) {
        return policy.kind().name() + "/" + policy.name();
    }

    /** Whether an object of another kind is reserved for the dialect, so that no policy of any dialect selects it. */
    boolean excludes(HubObject object);

    /**
     * Applies the changes that the dialect's policies request to a copy, before the user's transform runs.
     *
     * @param source the hub object, with the fields that were removed from the copy
     */
    void render(ObjectNode copy, CanonicalJson source, List<CopyRequest> requests);

    /** The merge patch that saves a decision in a policy's status, for {@link PlacementDecision#savedIn} to read. */
    default ObjectNode decisionAsStatus(PlacementDecision decision) {
        // The null removes the rest of an earlier choice that had more edges.
        ObjectNode status = Json.object().putNull(EdgeListCodec.restOf(PlacementDecision.STATUS_FIELD));
        EdgeListCodec.putNames(status, PlacementDecision.STATUS_FIELD, decision.edges());
        return status;
    }

    /** Whether a policy's status already holds this decision. */
    default boolean isSaved(HubObject policy, PlacementDecision decision) {
        return PlacementDecision.savedIn(policy).equals(decision.edges());
    }

    /** Reads the rollout progress that a policy's status holds. */
    default Optional<RolloutProgress> savedProgress(HubObject policy) {
        return Optional.empty();
    }

    /** Reads the revisions that a policy's status lists, from which a lost rollout record is rebuilt. */
    default RevisionHistory savedHistory(HubObject policy) {
        return RevisionHistory.EMPTY;
    }

    /** Builds the whole status of a policy, and leaves the saved decision in it unchanged. */
    ObjectNode status(HubObject policy, PolicySummary summary, DialectContext context, Instant now);
}
