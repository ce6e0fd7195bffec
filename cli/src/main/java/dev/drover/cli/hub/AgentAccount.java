package dev.drover.cli.hub;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiRequest;
import dev.drover.kube.ApiResponse;
import dev.drover.pull.format.MailboxNames;
import dev.drover.pull.format.MailboxResources;
import dev.drover.sandbox.ConditionWaiter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Manages a pull agent's access to the hub: its ServiceAccount, its token Secret, and the mailbox that it is bound to.
 * Deleting the ServiceAccount or the Secret revokes the token.
 */
public final class AgentAccount {
    public record Token(String value, boolean revokedAnother) {
        @Override
        public String toString() {
            return "a token";
        }
    }

    private static final Kind ACCOUNT = new Kind("", "ServiceAccount");
    private static final Duration TOKEN_LIFETIME = Duration.ofDays(3650);
    private static final Duration FILL_TIMEOUT = Duration.ofSeconds(20);
    private static final String FILLED_TYPE = "kubernetes.io/service-account-token";
    private static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";
    private static final String ACCOUNT_UID = "kubernetes.io/service-account.uid";

    private final BlockingKubeClient hub;
    private final String edge;
    private final String name;
    private final String secretPath;
    private final String accountPath;

    public AgentAccount(BlockingKubeClient hub, String edge) {
        this.hub = hub;
        this.edge = edge;
        this.name = MailboxNames.account(edge);
        this.secretPath = path("secrets", name);
        this.accountPath = path("serviceaccounts", name);
    }

    public void requireNoUnmanagedObject() {
        for (String path : List.of(secretPath, accountPath)) {
            hub.find(path).filter(found -> owner(found).isEmpty()).ifPresent(found -> {
                throw unmanaged(ObjectKey.of(found));
            });
        }
    }

    static DroverException unmanaged(ObjectKey key) {
        return new DroverException(
                "the " + key + " is not one that `join --pull` made; delete it, or give the edge another name");
    }

    /** Returns the stored token, or issues a new one if the stored one is to be rotated or cannot work any more. */
    public Token token(MailboxResources resources, boolean rotate) {
        Optional<ObjectNode> account = current(accountPath, resources);
        Optional<ObjectNode> secret = current(secretPath, resources);
        Optional<String> stored = account.flatMap(owner -> secret.filter(
                        found -> Ownership.annotation(found, ACCOUNT_UID).equals(uid(owner))))
                .flatMap(AgentAccount::tokenIn);
        if (stored.isPresent()) {
            if (!rotate) {
                return new Token(stored.get(), false);
            }
            requireRenewable(resources, account.orElseThrow(), secret.orElseThrow());
        }
        // The account is replaced too, since the token controller would sign the same token for the same account.
        revoke();
        ObjectNode fresh = create("serviceaccounts", resources.owned(key(ACCOUNT, name)));
        return new Token(
                issue(resources, fresh), secret.flatMap(AgentAccount::tokenIn).isPresent());
    }

    private void revoke() {
        for (String path : List.of(secretPath, accountPath)) {
            if (hub.find(path).flatMap(this::owner).isPresent()) {
                hub.delete(path);
            }
        }
    }

    /** Throws if the hub would issue no new token, before the old token is revoked. */
    private void requireRenewable(MailboxResources resources, JsonNode account, JsonNode secret) {
        if (request(secret).isEmpty()) {
            String trial = name + "." + UUID.randomUUID();
            fill(secret(resources, account, trial));
            hub.delete(path("secrets", trial));
        }
    }

    private String issue(MailboxResources resources, JsonNode account) {
        ObjectNode secret = create("secrets", secret(resources, account, name));
        Optional<String> token = request(secret);
        if (token.isEmpty()) {
            hub.delete(secretPath);
            return fill(secret(resources, account, name));
        }
        secret.putObject("data").put("token", Json.base64(token.get()));
        ObjectNode patch = secret.deepCopy().retain("data");
        patch.putObject("metadata").put("uid", uid(secret));
        ApiResponse response = hub.send(ApiRequest.mergePatch(secretPath, patch));
        if (!response.isOk()) {
            throw hub.failure(response, secret);
        }
        return token.get();
    }

    /** Requests a token that is bound to a Secret. Empty if the hub shortens its life, as managed clouds do. */
    private Optional<String> request(JsonNode secret) {
        ObjectNode request =
                Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "TokenRequest");
        ObjectNode spec = request.putObject("spec").put("expirationSeconds", TOKEN_LIFETIME.toSeconds());
        ObjectNode boundTo = spec.putObject("boundObjectRef").put("apiVersion", "v1");
        boundTo.put("kind", "Secret").put("name", name).put("uid", uid(secret));
        ObjectNode issued = hub.call(ApiRequest.create(accountPath + "/token", request));
        return issued.at("/spec/expirationSeconds").asLong() < TOKEN_LIFETIME.toSeconds()
                ? Optional.empty()
                : Optional.of(issued.at("/status/token").asText());
    }

    /** Has the hub's token controller fill the Secret with a token that does not expire. */
    private String fill(ObjectNode secret) {
        String path = path("secrets", secret.at("/metadata/name").asText());
        create("secrets", secret.put("type", FILLED_TYPE));
        Supplier<Optional<String>> read = () -> hub.find(path).flatMap(AgentAccount::tokenIn);
        ConditionWaiter.until(FILL_TIMEOUT, () -> read.get().isPresent());
        Optional<String> token = read.get();
        if (token.isEmpty()) {
            hub.delete(path);
            throw new DroverException("the hub gives no token that would outlast a long outage: it limits their life,"
                    + " and filled no Secret of type " + FILLED_TYPE + " in " + FILL_TIMEOUT.toSeconds()
                    + " s; drop its --service-account-max-token-expiration,"
                    + " or run its controller serviceaccount-token");
        }
        return token.get();
    }

    private ObjectNode secret(MailboxResources resources, JsonNode account, String secretName) {
        ObjectNode secret = resources.owned(key(Kind.SECRET, secretName));
        ObjectNode annotations = secret.withObjectProperty("metadata").putObject("annotations");
        annotations.put(ACCOUNT_NAME, name).put(ACCOUNT_UID, uid(account));
        return secret;
    }

    /** Finds the object, unless it is terminating or belongs to an earlier EdgeCluster of this name. */
    private Optional<ObjectNode> current(String path, MailboxResources resources) {
        return hub.find(path)
                .filter(found -> owner(found).equals(Optional.of(resources.edgeUid())))
                .filter(found -> !found.path("metadata").has("deletionTimestamp"));
    }

    private ObjectNode create(String plural, ObjectNode object) {
        return hub.call(ApiRequest.create(ApiPaths.collection("v1", plural, Ownership.SYSTEM_NAMESPACE), object));
    }

    private static Optional<String> tokenIn(JsonNode secret) {
        byte[] token = Base64.getDecoder().decode(secret.at("/data/token").asText());
        return Optional.of(new String(token, StandardCharsets.UTF_8)).filter(text -> !text.isEmpty());
    }

    private static String uid(JsonNode object) {
        return object.at("/metadata/uid").asText();
    }

    private static ObjectKey key(Kind kind, String name) {
        return new ObjectKey(kind, Ownership.SYSTEM_NAMESPACE, name);
    }

    static String path(String plural, String name) {
        return ApiPaths.object("v1", plural, Ownership.SYSTEM_NAMESPACE, name);
    }

    /** Creates the Namespace and RoleBinding. If they are terminating, Drover creates them once they have gone. */
    public void createMailbox(MailboxResources resources) {
        hub.callUnless(resources.createNamespace(), ApiResponse::isConflict);
        hub.callUnless(
                resources.createBinding(),
                response -> response.isConflict()
                        || response.isAbsent(resources.namespace())
                        || response.json().findValuesAsText("reason").contains("NamespaceTerminating"));
    }

    /**
     * Deletes the agent's credentials and the mailbox.
     *
     * @param leave takes the edge out of pull mode; until then Drover would create the mailbox again
     */
    public void deleteWithMailbox(Runnable leave) {
        revoke();
        leave.run();
        String path = ApiPaths.namespace(MailboxNames.namespace(edge));
        if (hub.find(path).flatMap(this::owner).isPresent()) {
            // The garbage collector may have been quicker.
            hub.callUnless(ApiRequest.delete(path), response -> response.isNotFound() || response.isConflict());
        }
    }

    private Optional<String> owner(JsonNode object) {
        return ownerUid(object, edge);
    }

    /** The UID of the object's owner, if that is a past or present EdgeCluster of this name. */
    static Optional<String> ownerUid(JsonNode object, String edge) {
        return object.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> owner.path("kind").asText().equals(Kind.EDGE.name())
                        && owner.path("name").asText().equals(edge))
                .map(owner -> owner.path("uid").asText())
                .findFirst();
    }
}
