package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.mailbox.Addresses;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Marks;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;

/** What commands do to the hub's EdgeClusters. */
record Edges(Connection hub) {
    static final String PLURAL = "edgeclusters";

    /** What a join found. */
    enum Joined {
        NEW,
        KNOWN,
        /** It was reached in the other mode. */
        SWITCHED
    }

    /** Registers a push edge, or gives a known one new credentials and further labels. */
    Joined join(String name, String kubeconfig, Map<String, String> labels) {
        return join(name, Map.of("kubeconfig", kubeconfig), labels);
    }

    /** The same, with all the keys of the edge's Secret. */
    Joined join(String name, Map<String, String> credentials, Map<String, String> labels) {
        Joined joined = Joined.NEW;
        for (JsonNode other : hub.list(PLURAL)) {
            String otherName = other.at("/metadata/name").asText();
            if (otherName.equals(name)) {
                joined = isPull(other) ? Joined.SWITCHED : Joined.KNOWN;
            } else if (secretOf(other).equals(name)) {
                throw new DroverException("the Secret " + name + " holds the credentials of the edge " + otherName
                        + "; choose another name");
            }
        }
        storeCredentials(name, credentials);
        ObjectNode edge = described(name, labels);
        ObjectNode spec = edge.putObject("spec");
        spec.putObject("push").put("secretName", name);
        if (joined == Joined.NEW) {
            create(edge);
            return joined;
        }
        // An apply would drop the labels that an earlier join gave and this one does not.
        Runnable update = () -> new EdgeCluster(hub, name).patch(edge);
        if (joined == Joined.SWITCHED) {
            spec.putNull("pull");
            new Tenancy(hub, name).end(update);
        } else {
            update.run();
        }
        return joined;
    }

    /** An EdgeCluster without its spec. */
    static ObjectNode described(String name, Map<String, String> labels) {
        ObjectNode edge = Json.object().put("apiVersion", Connection.API).put("kind", "EdgeCluster");
        labels.forEach(edge.putObject("metadata").put("name", name).putObject("labels")::put);
        return edge;
    }

    ObjectNode create(ObjectNode edge) {
        return hub.call(Request.create(ApiPaths.collection(Connection.API, PLURAL, ""), edge));
    }

    static boolean isPull(JsonNode edge) {
        return edge.path("spec").has("pull");
    }

    /** Deletes the Secret that a push edge names, unless another edge names it too. */
    void dropCredentials(JsonNode edge) {
        String secret = secretOf(edge);
        long others = hub.list(PLURAL).stream()
                .filter(other -> secretOf(other).equals(secret))
                .filter(other -> !other.at("/metadata/name").equals(edge.at("/metadata/name")))
                .count();
        if (others == 0) {
            hub.delete(ApiPaths.object("v1", "secrets", Marks.SYSTEM_NAMESPACE, secret));
        }
    }

    private static String secretOf(JsonNode edge) {
        return isPull(edge)
                ? Addresses.account(edge.at("/metadata/name").asText())
                : edge.at("/spec/push/secretName").asText();
    }

    void cordon(String name) {
        change(name, Json.object().put("unschedulable", true));
    }

    void uncordon(String name) {
        ObjectNode patch = Departure.request(null);
        patch.putObject("spec").put("unschedulable", false).put("drain", false);
        new EdgeCluster(hub, name).patch(patch);
    }

    void drain(String name) {
        change(name, Json.object().put("drain", true));
    }

    /** Waits for Drover's word that the edge is empty. A hub that is away meanwhile is waited for too. */
    void awaitDrained(String name, Duration limit) {
        new EdgeCluster(hub, name)
                .await(
                        limit,
                        edge -> {
                            if (!edge.at("/spec/drain").asBoolean()) {
                                throw new DroverException(
                                        "the drain of " + name + " was called off; drain it again to go on");
                            }
                            return Condition.of(edge, "Drained");
                        },
                        obstacle -> name + " is not drained after " + limit.toSeconds() + " s (" + obstacle
                                + "); the drain goes on, and `drover status` shows what holds it up");
    }

    private void storeCredentials(String name, Map<String, String> credentials) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        secret.putObject("metadata").put("name", name).put("namespace", Marks.SYSTEM_NAMESPACE);
        ObjectNode data = secret.putObject("data");
        credentials.forEach((key, value) ->
                data.put(key, Base64.getEncoder().encodeToString(value.getBytes(StandardCharsets.UTF_8))));
        Reply reply = hub.send(Request.apply(ApiPaths.object("v1", "secrets", Marks.SYSTEM_NAMESPACE, name), secret));
        if (reply.isNotFound()) {
            throw new DroverException("the hub has no namespace " + Marks.SYSTEM_NAMESPACE + "; run `drover install`");
        }
        if (!reply.isOk()) {
            throw hub.failure(reply, secret);
        }
    }

    private void change(String name, ObjectNode spec) {
        new EdgeCluster(hub, name).patch(Json.object().set("spec", spec));
    }
}
