package dev.drover.push;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.AsyncCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.drover.core.Json;
import dev.drover.core.Problem;
import dev.drover.core.ProblemReason;
import dev.drover.delivery.rules.Action;
import dev.drover.delivery.rules.RequestOutcome;
import dev.drover.edge.ResponseClassifier;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.http.KubeClient;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out whether an edge really limits a user that Drover impersonates. A proxy that drops the header, or a server
 * that authorizes everything, would otherwise give a team Drover's own rights without any sign. Thread-safe.
 */
final class ImpersonationCheck {
    private static final String REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";
    private static final Duration VALIDITY = Duration.ofMinutes(10);

    private record Subject(KubeClient server, String user) {}

    private final AsyncCache<Subject, ApiResponse> reviews = Caffeine.newBuilder()
            .expireAfterWrite(VALIDITY)
            .executor(Runnable::run)
            .buildAsync();

    /** Completes with the outcome that takes the place of the user's request, or empty if the request may be sent. */
    CompletableFuture<Optional<RequestOutcome>> refusal(KubeClient server, String user, Duration timeout) {
        Subject subject = new Subject(server, user);
        CompletableFuture<ApiResponse> review = reviews.get(
                subject, (same, executor) -> server.send(request(user).withTimeout(timeout)));
        return review.thenApply(response -> {
            Optional<RequestOutcome> refusal = read(response, user);
            refusal.ifPresent(any -> reviews.asMap().remove(subject, review));
            return refusal;
        });
    }

    /** Asks, as the user, for a right that Drover has and no role in a namespace gives: to impersonate the user. */
    private static ApiRequest request(String user) {
        ObjectNode review =
                Json.object().put("apiVersion", "authorization.k8s.io/v1").put("kind", "SelfSubjectAccessReview");
        review.putObject("spec")
                .putObject("resourceAttributes")
                .put("verb", "impersonate")
                .put("resource", "users")
                .put("name", user);
        return ApiRequest.create(REVIEWS, review).as(Optional.of(user));
    }

    private static Optional<RequestOutcome> read(ApiResponse response, String user) {
        if (response.isOutage()) {
            return Optional.of(new RequestOutcome.PrerequisiteMissing(
                    Action.Need.EDGE, new Problem(ProblemReason.UNREACHABLE, response.message())));
        }
        JsonNode allowed = response.json().at("/status/allowed");
        if (response.isOk() && allowed.isBoolean() && !allowed.asBoolean()) {
            return Optional.empty();
        }
        String cause = response.isOk() && allowed.asBoolean()
                ? "the edge gives that user Drover's own rights; a proxy may drop the header Impersonate-User"
                : response.message();
        return Optional.of(
                ResponseClassifier.refused(ProblemReason.FORBIDDEN, "Drover cannot act as " + user + ": " + cause));
    }
}
