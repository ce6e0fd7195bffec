package dev.drover.gateway.server;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.config.KubeconfigSamples;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Answers a {@link MemoryHub}'s TokenReviews and SubjectAccessReviews. */
public final class MemoryReviews implements Function<ApiRequest, CompletableFuture<ApiResponse>> {
    /** The spec of each SubjectAccessReview. */
    public final List<JsonNode> reviews = new CopyOnWriteArrayList<>();

    /** A user and {@code *}, or a user and a verb, a resource, and any subresource, name and namespace. */
    public final Set<String> rights = ConcurrentHashMap.newKeySet();

    @Override
    public CompletableFuture<ApiResponse> apply(ApiRequest request) {
        return answer(request)
                .map(body -> completedFuture(new ApiResponse(200, body)))
                .orElse(null);
    }

    /** Each token is its user's name, except "expired". The hub's client certificates come from ec.crt. */
    private Optional<String> answer(ApiRequest request) {
        ObjectNode answer = Json.object();
        JsonNode spec = Json.tryParse(String.valueOf(request.body())).path("spec");
        if (request.path().contains("tokenreviews")) {
            ObjectNode status = answer.putObject("status")
                    .put("authenticated", !Json.text(spec, "token").equals("expired"));
            status.putObject("user")
                    .put("username", Json.text(spec, "token"))
                    .putArray("groups")
                    .add("staff");
        } else if (request.path().contains("subjectaccessreviews")) {
            reviews.add(spec);
            JsonNode right = spec.path("resourceAttributes");
            String words = Stream.of("verb", "resource", "subresource", "name", "namespace")
                    .map(field -> Json.text(right, field))
                    .filter(word -> !word.isEmpty())
                    .collect(Collectors.joining(" ", Json.text(spec, "user") + " ", ""));
            answer.putObject("status")
                    .put("allowed", rights.contains(words) || rights.contains(Json.text(spec, "user") + " *"));
        } else if (request.path().contains("kube-system")) {
            answer.putArray("items")
                    .addObject()
                    .putObject("data")
                    .put("client-ca-file", KubeconfigSamples.text("ec.crt"));
        }
        return answer.isEmpty() ? Optional.empty() : Optional.of(Json.write(answer));
    }
}
