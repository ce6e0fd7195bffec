package dev.drover.cli.hub;

import static dev.drover.core.Ownership.SYSTEM_NAMESPACE;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.TransportType;
import dev.drover.gateway.access.GatewayAccount;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxNames;
import dev.drover.sandbox.ConditionWaiter;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Joins, cordons, drains and unjoins one edge, through its EdgeCluster and credentials Secret on the hub. */
public record EdgeClusterClient(BlockingKubeClient hub, String name) {
    public static final String PLURAL = "edgeclusters";

    /** Whether a join found the EdgeCluster already there. */
    public enum Joined {
        NEW,
        KNOWN,
        /** The edge existed with another transport. */
        SWITCHED
    }

    /** Registers a push edge, or gives a known edge new credentials and further labels. */
    public Joined join(Map<String, String> credentials, Map<String, String> labels) {
        Joined joined = Joined.NEW;
        TransportType before = TransportType.PUSH;
        for (JsonNode other : hub.list(PLURAL)) {
            String otherName = other.at("/metadata/name").asText();
            if (otherName.equals(name)) {
                before = TransportType.of(other);
                joined = hasAgent(other) ? Joined.SWITCHED : Joined.KNOWN;
            } else if (secretOf(other).equals(name)) {
                throw new DroverException("the Secret " + name + " holds the credentials of the edge " + otherName
                        + "; choose another name");
            }
        }
        storeCredentials(credentials);
        ObjectNode edge = manifest(labels);
        ObjectNode spec = edge.putObject("spec");
        spec.putObject("push").put("secretName", name);
        // A known edge is patched, since an apply would drop the labels that only an earlier join gave.
        if (joined == Joined.NEW) {
            create(edge);
        } else if (joined == Joined.SWITCHED) {
            spec.putNull("pull");
            deleteAccount(before, () -> patch(edge));
        } else {
            patch(edge);
        }
        return joined;
    }

    /** The EdgeCluster's manifest, without a spec. */
    public ObjectNode manifest(Map<String, String> labels) {
        ObjectNode edge =
                Json.object().put("apiVersion", BlockingKubeClient.API).put("kind", "EdgeCluster");
        labels.forEach(edge.putObject("metadata").put("name", name).putObject("labels")::put);
        return edge;
    }

    public ObjectNode create(ObjectNode edge) {
        ApiRequest create = ApiRequest.create(ApiPaths.collection(BlockingKubeClient.API, PLURAL, ""), edge);
        return hub.require(write(create, edge));
    }

    /** The CRD of an earlier release would drop {@code spec.pull.gateway}, and so give the edge a mailbox. */
    private ApiResponse write(ApiRequest request, JsonNode edge) {
        if (TransportType.of(edge) != TransportType.GATEWAY) {
            return hub.send(request);
        }
        ApiResponse response = hub.send(request.withStrictValidation());
        if (!response.isOk() && response.message().contains("unknown field \"spec.pull.gateway\"")) {
            throw new DroverException("the hub at " + hub.address() + " has the CRDs of a release without the gateway;"
                    + " run `drover install`");
        }
        return response;
    }

    /**
     * Deletes an agent's credentials, and its mailbox if it has one.
     *
     * @param leave takes the edge off that transport
     */
    public void deleteAccount(TransportType transport, Runnable leave) {
        if (transport == TransportType.GATEWAY) {
            new GatewayAccountClient(hub, name).revoke();
            leave.run();
        } else {
            new AgentAccount(hub, name).deleteWithMailbox(leave);
        }
    }

    public static boolean hasAgent(JsonNode edge) {
        return TransportType.of(edge).hasAgent();
    }

    /** Deletes the Secret that a push edge names, unless another edge names it too. */
    public void deleteCredentials(JsonNode edge) {
        String secret = secretOf(edge);
        long others = hub.list(PLURAL).stream()
                .filter(other -> secretOf(other).equals(secret))
                .filter(other -> !other.at("/metadata/name").equals(edge.at("/metadata/name")))
                .count();
        if (others == 0) {
            hub.delete(AgentAccount.path("secrets", secret));
        }
    }

    private static String secretOf(JsonNode edge) {
        String edgeName = edge.at("/metadata/name").asText();
        return switch (TransportType.of(edge)) {
            case PUSH -> edge.at("/spec/push/secretName").asText();
            case PULL -> MailboxNames.account(edgeName);
            case GATEWAY -> new GatewayAccount(edgeName).key().name();
        };
    }

    public void cordon() {
        enable("unschedulable");
    }

    public void uncordon() {
        ObjectNode patch = unjoinPatch(null);
        patch.putObject("spec").put("unschedulable", false).put("drain", false);
        patch(patch);
    }

    public void drain() {
        enable("drain");
    }

    /** Waits for the Drained condition. */
    public void awaitDrained(Duration limit) {
        UnaryOperator<String> timeoutMessage = lastMessage -> name + " is not drained after " + limit.toSeconds()
                + " s (" + lastMessage + "); the drain goes on, and `drover status` shows what holds it up";
        await(limit, this::drained, timeoutMessage);
    }

    private StatusCondition drained(JsonNode edge) {
        if (!edge.at("/spec/drain").asBoolean()) {
            throw new DroverException("the drain of " + name + " was called off; drain it again to go on");
        }
        return StatusCondition.of(edge, "Drained");
    }

    private void storeCredentials(Map<String, String> credentials) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        secret.putObject("metadata").put("name", name).put("namespace", SYSTEM_NAMESPACE);
        ObjectNode data = secret.putObject("data");
        credentials.forEach((key, value) -> data.put(key, Json.base64(value)));
        ApiResponse response = hub.send(ApiRequest.apply(AgentAccount.path("secrets", name), secret));
        if (response.isNotFound()) {
            throw BlockingKubeClient.noSystemNamespace();
        }
        if (!response.isOk()) {
            throw hub.failure(response, secret);
        }
    }

    private void enable(String specField) {
        patch(Json.object().set("spec", Json.object().put(specField, true)));
    }

    public String path() {
        return ApiPaths.object(BlockingKubeClient.API, PLURAL, "", name);
    }

    public ObjectNode read() {
        return require(hub.get(path()));
    }

    public void patch(JsonNode patch) {
        require(write(ApiRequest.mergePatch(path(), patch), patch));
    }

    /**
     * Waits for a condition in the EdgeCluster's status, even through an outage of the hub.
     *
     * @param pick picks the condition that must turn True
     * @param timeoutMessage builds the error from the last message of the condition or the outage
     */
    private void await(Duration limit, Function<JsonNode, StatusCondition> pick, UnaryOperator<String> timeoutMessage) {
        AtomicReference<String> lastMessage = new AtomicReference<>("");
        boolean isDone = ConditionWaiter.until(limit, () -> {
            ApiResponse response = hub.get(path());
            if (response.isOutage()) {
                lastMessage.set(String.valueOf(hub.failure(response).getMessage()));
                return false;
            }
            StatusCondition condition = pick.apply(require(response));
            lastMessage.set(condition.message());
            return condition.isTrue();
        });
        if (!isDone) {
            throw new DroverException(timeoutMessage.apply(lastMessage.get()));
        }
    }

    private ObjectNode require(ApiResponse response) {
        if (!response.isNotFound()) {
            return hub.require(response);
        }
        throw response.isAbsent(ObjectKey.ofEdge(name))
                ? new DroverException("the hub has no edge " + name + "; `drover status` lists those it has")
                : hub.notInstalled();
    }

    /** Annotates the EdgeCluster with an unjoin request, and returns whether Drover has anything to clear. */
    public boolean beginUnjoin(EdgeClusterSpec.UnjoinMode how) {
        ObjectNode edge = read();
        if (StatusCondition.of(edge, "Ready").reason().equals("Duplicate")) {
            return false; // Nothing was written through a duplicate, and the ledger there is another edge's.
        }
        if (edge.at("/spec/suspend").asBoolean()) {
            throw new DroverException(
                    name + " is suspended, so nothing on it can change; set its spec.suspend to false first");
        }
        patch(unjoinPatch(how.name().toLowerCase(Locale.ROOT)));
        return true;
    }

    /** The patch that sets the unjoin annotation or, given null, removes it. */
    private static ObjectNode unjoinPatch(@Nullable String how) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("annotations").put(Ownership.UNJOIN, how);
        return patch;
    }

    public void awaitUnjoined(Duration limit) {
        String remains = hasAgent() ? "EdgeCluster" : "EdgeCluster and Secret";
        UnaryOperator<String> timeoutMessage = lastMessage -> name + " has not left after " + limit.toSeconds() + " s ("
                + lastMessage + "); unjoin it again or, if it is gone for good, delete its " + remains;
        await(limit, this::unjoined, timeoutMessage);
    }

    private StatusCondition unjoined(JsonNode edge) {
        if (Ownership.annotation(edge, Ownership.UNJOIN).isBlank()) {
            throw new DroverException("the unjoin of " + name + " was called off; unjoin it again to go on");
        }
        // A drained edge is often switched off next, and the removal of its ledger alone is not worth waiting for.
        return StatusCondition.of(
                edge, StatusCondition.of(edge, "Ready").status().equals("False") ? "Drained" : "Unjoined");
    }

    /** Why Drover cannot reach the edge, if the Ready condition is False. */
    public Optional<String> outage() {
        StatusCondition ready = StatusCondition.of(read(), "Ready");
        return ready.status().equals("False") ? Optional.of(ready.message()) : Optional.empty();
    }

    /** Deletes the credentials and then the EdgeCluster. An interruption in the other order would orphan them. */
    public void deleteFromHub() {
        ObjectNode edge = read();
        if (hasAgent(edge)) {
            deleteAccount(TransportType.of(edge), () -> hub.delete(path()));
        } else {
            deleteCredentials(edge);
            hub.delete(path());
        }
    }

    public boolean hasAgent() {
        return hasAgent(read());
    }
}
