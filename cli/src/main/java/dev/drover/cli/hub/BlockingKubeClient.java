package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.SecretMask;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.ClientExceptions;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.http.KubeClient;
import dev.drover.kube.http.KubeClientFactory;
import dev.drover.spi.DialectKind;
import io.fabric8.kubernetes.client.Config;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Wraps a {@link KubeClient} for CLI commands: each call blocks, and a failure's message names its remedy. */
public final class BlockingKubeClient implements AutoCloseable {
    public static final String API = "drover.dev/v1alpha1";

    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final int MAX_ATTEMPTS = 10;

    private final KubeClientFactory clients = new KubeClientFactory();
    private final KubeClient server;
    private final String displayName;
    private final String namespace;

    /** {@code name} is what messages call the server, as in "the hub". */
    public BlockingKubeClient(String name, Config config) {
        this.server = clients.connect(config);
        this.displayName = name + " at " + server.address();
        this.namespace = Objects.requireNonNullElse(config.getNamespace(), "default");
    }

    /** The namespace that a flag gives, or else that of the kubeconfig's context, or else "default". */
    public String namespace(@Nullable String given) {
        return given == null || given.isBlank() ? namespace : given.strip();
    }

    public String address() {
        return server.address();
    }

    public KubeClient server() {
        return server;
    }

    public KubeClientFactory clients() {
        return clients;
    }

    /** Sends a write again after a 429, once the server's pause is over. {@link KubeClient} repeats only reads. */
    public ApiResponse send(ApiRequest request) {
        long start = System.nanoTime();
        int attemptsLeft = request.method().equals("GET") ? 1 : MAX_ATTEMPTS;
        ApiResponse response;
        do {
            response = server.send(request.withTimeout(TIMEOUT)).join();
        } while (response.code() == 429 && --attemptsLeft > 0 && System.nanoTime() - start < TIMEOUT.toNanos());
        return response;
    }

    /** Waits for an asynchronous call to this server. */
    public <T> T await(CompletableFuture<T> call) {
        try {
            return call.join();
        } catch (CompletionException e) {
            throw failure(e);
        }
    }

    public ApiResponse get(String path) {
        return send(ApiRequest.get(path));
    }

    public ObjectNode call(ApiRequest request) {
        return require(send(request));
    }

    public ObjectNode require(ApiResponse response) {
        if (response.isOk() && response.json() instanceof ObjectNode object) {
            return object;
        }
        throw failure(response);
    }

    /** Empty if there is no such object. */
    public Optional<ObjectNode> find(String path) {
        ApiResponse response = get(path);
        return response.isNotFound() ? Optional.empty() : Optional.of(require(response));
    }

    /** Deletes the object, if it exists. */
    public void delete(String path) {
        callUnless(ApiRequest.delete(path), ApiResponse::isNotFound);
    }

    /** Sends a request that must succeed, unless the test accepts its failure. */
    void callUnless(ApiRequest request, Predicate<ApiResponse> isHarmless) {
        ApiResponse response = send(request);
        if (!isHarmless.test(response)) {
            require(response);
        }
    }

    /** Every object of one of Drover's own kinds. */
    public List<JsonNode> list(String plural) {
        return list(plural, "");
    }

    /** The objects of one of Drover's own kinds in a namespace, or in all if the namespace is empty. */
    public List<JsonNode> list(String plural, String inNamespace) {
        return list(query -> page(plural, inNamespace, query));
    }

    /** Every object of a dialect's kind. There is none if the hub lacks the kind, or the account may not list it. */
    public List<JsonNode> list(DialectKind kind) {
        return find("/apis/" + kind.kind().group())
                .map(group -> group.at("/preferredVersion/groupVersion").asText())
                .map(api -> list(query -> {
                    ApiResponse response = get(ApiPaths.collection(api, kind.plural(), "") + query);
                    return response.isNotFound() || response.code() == 403 ? Json.object() : require(response);
                }))
                .orElse(List.of());
    }

    /** The objects of a collection that have a label with this value. */
    public List<JsonNode> listLabelled(String collection, String label, String value) {
        String selector = "&labelSelector=" + ApiPaths.escape(label + "=" + value);
        return list(query -> call(ApiRequest.get(collection + query + selector)));
    }

    private static List<JsonNode> list(Function<String, ObjectNode> pages) {
        List<JsonNode> items = new ArrayList<>();
        String from = "";
        do {
            ObjectNode page = pages.apply("?limit=500&continue=" + ApiPaths.escape(from));
            page.path("items").forEach(items::add);
            from = page.at("/metadata/continue").asText();
        } while (!from.isEmpty());
        return items;
    }

    public void requireInstalled(String plural) {
        requireInstalled(plural, "");
    }

    /** Throws unless the account may list one of Drover's own kinds in a namespace, or in all if that is empty. */
    public void requireInstalled(String plural, String inNamespace) {
        page(plural, inNamespace, "?limit=1");
    }

    private ObjectNode page(String plural, String inNamespace, String query) {
        ApiResponse response = get(ApiPaths.collection(API, plural, inNamespace) + query);
        if (response.isNotFound()) {
            throw notInstalled();
        }
        ObjectNode page = require(response);
        if (!page.has("items")) {
            throw failure(response);
        }
        return page;
    }

    public static DroverException noSystemNamespace() {
        return new DroverException("the hub has no namespace " + Ownership.SYSTEM_NAMESPACE + "; run `drover install`");
    }

    public DroverException notInstalled() {
        return new DroverException("Drover's CRDs are not installed on " + displayName + "; run `drover install`");
    }

    /** The error for a write of a Secret, with its values masked: an admission policy's refusal can quote them. */
    DroverException failure(ApiResponse response, ObjectNode secret) {
        String message = String.valueOf(failure(response).getMessage());
        return new DroverException(SecretMask.apply(message, ObjectKey.of(secret), CanonicalJson.of(secret)));
    }

    /** The error for an asynchronous call to this server that has failed. */
    public DroverException failure(CompletionException thrown) {
        return thrown.getCause() instanceof RequestFailedException failed
                ? failure(failed.response())
                : new DroverException(ClientExceptions.describe(thrown), thrown);
    }

    public DroverException failure(ApiResponse response) {
        String why = " (" + response.message() + "); ";
        return new DroverException(
                switch (response.code()) {
                    case 0 -> "cannot reach " + displayName + why + "check that it runs, and the kubeconfig";
                    case 200 -> "cannot use " + displayName + why + "check the kubeconfig's server";
                    case 401 -> displayName + " refused the credentials; renew those in the kubeconfig";
                    case 403 -> displayName + " forbids this" + why + "use an account that has the right";
                    default ->
                        response.isOutage()
                                ? displayName + " is not serving" + why + "try again"
                                : displayName + " refused the request: " + response.message();
                });
    }

    @Override
    public void close() {
        clients.close();
    }
}
