package dev.drover.cli.rollout;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Creates a RolloutRequest, and waits briefly for Drover's answer and for the policy's status to show its effect. */
public record RequestSender(PolicyReader reader) {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    /**
     * What has become of a request. The component names are the field names of {@code -o json}.
     *
     * @param request the name of the RolloutRequest
     * @param result Accepted, or Pending if the command has seen no answer
     * @param left the first of the objects that an undo leaves as they are
     */
    public record Outcome(String request, int revision, String result, String message, List<String> left) {}

    /** {@code before} is the status from which the request was made. Throws if Drover refuses the request. */
    public Outcome send(RequestSpec spec, PolicyRolloutStatus before) {
        String name = create(spec);
        ApiResponse answer = awaitAnswer(name);
        JsonNode status = answer.isOk() ? answer.json().path("status") : Json.object();
        String message = Json.text(status, "message");
        if (Json.text(status, "result").equals(RolloutRequest.REFUSED)) {
            throw new DroverException("Drover refused to " + spec.purpose() + ": " + message);
        }
        boolean isAccepted = Json.text(status, "result").equals(RolloutRequest.ACCEPTED);
        boolean isUnreadable = answer.code() == 403;
        // Without the answer, only a status that has changed shows that Drover has acted.
        Optional<PolicyRolloutStatus> after =
                isAccepted || (isUnreadable && !spec.isShownBy(before)) ? awaitEffect(spec) : Optional.empty();
        if (isAccepted || after.isPresent()) {
            List<String> left = after.filter(any -> spec.to() > 0)
                    .map(PolicyRolloutStatus::leftByUndo)
                    .orElse(List.of());
            String text = isAccepted ? message : "Drover has accepted the request to " + spec.purpose();
            return new Outcome(name, spec.revision(), RolloutRequest.ACCEPTED, text, left);
        }
        String asks = "the RolloutRequest " + name + " asks Drover to " + spec.purpose();
        String cause = isUnreadable ? "This account may not read the answer" : "Drover has not answered";
        String text = asks + ". " + cause + ". If Drover is not running, the request stays, and is carried out later";
        return new Outcome(name, spec.revision(), "Pending", text, List.of());
    }

    /** A request in a team's namespace means the TeamPropagation there, and one in drover-system a Propagation. */
    private String requests() {
        String namespace = Teams.teamOf(reader.key()).orElse(Ownership.SYSTEM_NAMESPACE);
        return ApiPaths.collection(BlockingKubeClient.API, "rolloutrequests", namespace);
    }

    private String create(RequestSpec spec) {
        ApiResponse response = reader.hub().send(ApiRequest.create(requests(), spec.manifest()));
        if (response.isAbsent(ObjectKey.ofNamespace(Ownership.SYSTEM_NAMESPACE))) {
            throw BlockingKubeClient.noSystemNamespace();
        }
        if (response.isNotFound()) {
            throw new DroverException("the hub has no RolloutRequest CRD; run `drover install`");
        }
        return reader.hub().require(response).at("/metadata/name").asText();
    }

    /** The last response to a read of the request. */
    private ApiResponse awaitAnswer(String name) {
        AtomicReference<ApiResponse> last = new AtomicReference<>();
        ConditionWaiter.until(PATIENCE, () -> {
            ApiResponse response = reader.hub().get(requests() + "/" + ApiPaths.escape(name));
            last.set(response);
            return response.code() == 403
                    || (response.isOk() && response.json().path("status").has("result"));
        });
        return Objects.requireNonNull(last.get());
    }

    /** The status follows the answer. A command that came next would otherwise read the state before the request. */
    private Optional<PolicyRolloutStatus> awaitEffect(RequestSpec spec) {
        Predicate<PolicyRolloutStatus> isReplaced = status -> status.history().presentNumber() != spec.revision();
        AtomicReference<PolicyRolloutStatus> decisive = new AtomicReference<>();
        ConditionWaiter.until(PATIENCE, () -> {
            reader.poll().filter(isReplaced.or(spec::isShownBy)).ifPresent(decisive::set);
            return decisive.get() != null;
        });
        return Optional.ofNullable(decisive.get()).filter(isReplaced.negate());
    }
}
