package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.Clients;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DialectKind;
import dev.drover.model.Document;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.model.SecretMask;
import io.fabric8.kubernetes.client.Config;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An API server as a short command uses it: each call waits, and a failure comes with its remedy. */
final class Connection implements AutoCloseable {
    static final String API = "drover.dev/v1alpha1";

    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final int MOST_ATTEMPTS = 10;

    private final Clients clients = new Clients();
    private final ApiServer server;
    private final String subject;
    private final String namespace;

    /** {@code name} is what messages call the server, as in "the hub". */
    Connection(String name, Config config) {
        this.server = clients.connect(config);
        this.subject = name + " at " + server.address();
        this.namespace = Objects.requireNonNullElse(config.getNamespace(), "default");
    }

    /** The one that a flag gives, or else the kubeconfig's context, or else the default one. */
    String namespace(@Nullable String given) {
        return given == null || given.isBlank() ? namespace : given.strip();
    }

    String address() {
        return server.address();
    }

    ApiServer server() {
        return server;
    }

    Clients clients() {
        return clients;
    }

    /** Sends a write again after a 429, once the server's pause is over. {@link ApiServer} repeats only reads. */
    Reply send(Request request) {
        long start = System.nanoTime();
        int attemptsLeft = request.method().equals("GET") ? 1 : MOST_ATTEMPTS;
        Reply reply;
        do {
            reply = server.send(request.within(PATIENCE)).join();
        } while (reply.code() == 429 && --attemptsLeft > 0 && System.nanoTime() - start < PATIENCE.toNanos());
        return reply;
    }

    ObjectNode call(Request request) {
        return require(send(request));
    }

    ObjectNode require(Reply reply) {
        if (reply.isOk() && reply.json() instanceof ObjectNode object) {
            return object;
        }
        throw failure(reply);
    }

    /** Empty if there is no such object. */
    Optional<ObjectNode> find(String path) {
        Reply reply = send(Request.get(path));
        return reply.isNotFound() ? Optional.empty() : Optional.of(require(reply));
    }

    /** Harmless if there is no such object. */
    void delete(String path) {
        Reply reply = send(Request.delete(path));
        if (!reply.isNotFound()) {
            require(reply);
        }
    }

    /** Every object of one of Drover's own kinds. */
    List<JsonNode> list(String plural) {
        return list(query -> page(plural, query));
    }

    /** Every object of a dialect's kind. There is none if the hub lacks the kind, or the account may not list it. */
    List<JsonNode> list(DialectKind kind) {
        return find("/apis/" + kind.kind().group())
                .map(group -> group.at("/preferredVersion/groupVersion").asText())
                .map(api -> list(query -> {
                    Reply reply = send(Request.get(ApiPaths.collection(api, kind.plural(), "") + query));
                    return reply.isNotFound() || reply.code() == 403 ? Json.object() : require(reply);
                }))
                .orElse(List.of());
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

    void requireInstalled(String plural) {
        page(plural, "?limit=1");
    }

    private ObjectNode page(String plural, String query) {
        Reply reply = send(Request.get(ApiPaths.collection(API, plural, "") + query));
        if (reply.isNotFound()) {
            throw notInstalled();
        }
        ObjectNode page = require(reply);
        if (!page.has("items")) {
            throw failure(reply);
        }
        return page;
    }

    DroverException notInstalled() {
        return new DroverException("Drover's CRDs are not installed on " + subject + "; run `drover install`");
    }

    /** For a write of a Secret: an admission policy's refusal can quote what it was given. */
    DroverException failure(Reply reply, ObjectNode secret) {
        String message = String.valueOf(failure(reply).getMessage());
        return new DroverException(SecretMask.apply(message, ObjectKey.of(secret), Document.of(secret)));
    }

    DroverException failure(Reply reply) {
        String why = " (" + reply.message() + "); ";
        return new DroverException(
                switch (reply.code()) {
                    case 0 -> "cannot reach " + subject + why + "check that it runs, and the kubeconfig";
                    case 200 -> "cannot use " + subject + why + "check the kubeconfig's server";
                    case 401 -> subject + " refused the credentials; renew those in the kubeconfig";
                    case 403 -> subject + " forbids this" + why + "use an account that has the right";
                    default ->
                        reply.isOutage()
                                ? subject + " is not serving" + why + "try again"
                                : subject + " refused the request: " + reply.message();
                });
    }

    @Override
    public void close() {
        server.close();
        clients.close();
    }
}
