package dev.drover.rollout.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.time.Instant;
import java.util.Comparator;

/**
 * A parsed RolloutRequest: an approval, an undo or a resume, for one revision of one policy.
 *
 * @param wave the wave that is approved; 0 for none
 * @param isNow whether the revision's windows are set aside
 * @param to the revision that an undo names; 0 for the default
 * @param created by the hub's clock
 */
public record RolloutRequest(
        HubObject object,
        ObjectKey policy,
        String action,
        int revision,
        int wave,
        boolean isNow,
        int to,
        Instant created,
        String result) {
    public static final String APPROVE = "Approve";
    public static final String UNDO = "Undo";
    public static final String RESUME = "Resume";
    public static final String ACCEPTED = "Accepted";
    public static final String REFUSED = "Refused";

    /** A creation time has whole seconds. Within one second, unanswered requests are in the order of their versions. */
    public static final Comparator<RolloutRequest> OLDEST_FIRST = Comparator.comparing(RolloutRequest::created)
            .thenComparing(request -> request.object.resourceVersion().length())
            .thenComparing(request -> request.object.resourceVersion());

    /** A request in {@code drover-system} names a Propagation, and any other a TeamPropagation of its own namespace. */
    public static RolloutRequest of(HubObject object) {
        JsonNode spec = object.at("/spec");
        String namespace = object.key().namespace();
        String name = Json.text(spec, "policy");
        return new RolloutRequest(
                object,
                namespace.equals(Ownership.SYSTEM_NAMESPACE)
                        ? new ObjectKey(Kind.PROPAGATION, "", name)
                        : new ObjectKey(Kind.TEAM_PROPAGATION, namespace, name),
                Json.text(spec, "action"),
                spec.path("revision").asInt(),
                spec.path("wave").asInt(),
                spec.path("now").asBoolean(),
                spec.path("to").asInt(),
                object.created(),
                Json.text(object.status().tree(), "result"));
    }

    public boolean isAnswered() {
        return !result.isEmpty();
    }

    public boolean isApprovalOf(int number) {
        return action.equals(APPROVE) && result.equals(ACCEPTED) && revision == number;
    }
}
