package dev.drover.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.mailbox.Addresses;
import dev.drover.mailbox.Premises;
import dev.drover.model.DroverException;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.sandbox.Waiting;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** An agent's ServiceAccount on the hub, and the Secret that holds its token. The token dies with either. */
final class AgentAccount {
    record Token(String value, boolean revokedAnother) {
        @Override
        public String toString() {
            return "a token";
        }
    }

    private static final Kind ACCOUNT = new Kind("", "ServiceAccount");
    private static final Duration LIFE = Duration.ofDays(3650);
    private static final Duration FILLING = Duration.ofSeconds(20);
    private static final String FILLED_TYPE = "kubernetes.io/service-account-token";
    private static final String ACCOUNT_NAME = "kubernetes.io/service-account.name";
    private static final String ACCOUNT_UID = "kubernetes.io/service-account.uid";

    private final Connection hub;
    private final Tenancy tenancy;
    private final String name;
    private final String secretPath;
    private final String accountPath;

    AgentAccount(Connection hub, String edge) {
        this.hub = hub;
        this.tenancy = new Tenancy(hub, edge);
        this.name = Addresses.account(edge);
        this.secretPath = path("secrets", name);
        this.accountPath = path("serviceaccounts", name);
    }

    void requireNoStranger() {
        for (String path : List.of(secretPath, accountPath)) {
            hub.find(path).filter(found -> tenancy.owner(found).isEmpty()).ifPresent(stranger -> {
                throw new DroverException("the " + ObjectKey.of(stranger) + " is not one that `join --pull` made;"
                        + " delete it, or give the edge another name");
            });
        }
    }

    /** The stored token, unless it is to be rotated or cannot work any more. */
    Token token(Premises premises, boolean rotate) {
        Optional<ObjectNode> account = current(accountPath, premises);
        Optional<ObjectNode> secret = current(secretPath, premises);
        Optional<String> stored = account.flatMap(owner -> secret.filter(
                        found -> Marks.annotation(found, ACCOUNT_UID).equals(uid(owner))))
                .flatMap(AgentAccount::tokenIn);
        if (stored.isPresent()) {
            if (!rotate) {
                return new Token(stored.get(), false);
            }
            requireRenewable(premises, account.orElseThrow(), secret.orElseThrow());
        }
        // The account is replaced too: for the same one, the token controller would sign the very same token again.
        revoke();
        ObjectNode fresh = create("serviceaccounts", premises.owned(key(ACCOUNT, name)));
        return new Token(
                issue(premises, fresh), secret.flatMap(AgentAccount::tokenIn).isPresent());
    }

    void revoke() {
        for (String path : List.of(secretPath, accountPath)) {
            if (hub.find(path).flatMap(tenancy::owner).isPresent()) {
                hub.delete(path);
            }
        }
    }

    /** Finds out that the hub will give no new token while the old one still works. */
    private void requireRenewable(Premises premises, JsonNode account, JsonNode secret) {
        if (request(secret).isEmpty()) {
            String trial = name + "." + UUID.randomUUID();
            fill(secret(premises, account, trial));
            hub.delete(path("secrets", trial));
        }
    }

    private String issue(Premises premises, JsonNode account) {
        ObjectNode secret = create("secrets", secret(premises, account, name));
        Optional<String> token = request(secret);
        if (token.isEmpty()) {
            hub.delete(secretPath);
            return fill(secret(premises, account, name));
        }
        secret.putObject("data")
                .put("token", Base64.getEncoder().encodeToString(token.get().getBytes(StandardCharsets.UTF_8)));
        ObjectNode patch = secret.deepCopy().retain("data");
        patch.putObject("metadata").put("uid", uid(secret));
        Reply reply = hub.send(Request.mergePatch(secretPath, patch));
        if (!reply.isOk()) {
            throw hub.failure(reply, secret);
        }
        return token.get();
    }

    /** A token that is bound to a Secret. Empty if the hub cuts its life short, as managed clouds do. */
    private Optional<String> request(JsonNode secret) {
        ObjectNode request =
                Json.object().put("apiVersion", "authentication.k8s.io/v1").put("kind", "TokenRequest");
        request.putObject("spec")
                .put("expirationSeconds", LIFE.toSeconds())
                .putObject("boundObjectRef")
                .put("apiVersion", "v1")
                .put("kind", "Secret")
                .put("name", name)
                .put("uid", uid(secret));
        ObjectNode answer = hub.call(Request.create(accountPath + "/token", request));
        return answer.at("/spec/expirationSeconds").asLong() < LIFE.toSeconds()
                ? Optional.empty()
                : Optional.of(answer.at("/status/token").asText());
    }

    /** Has the hub's token controller put in a token that does not expire. */
    private String fill(ObjectNode secret) {
        String path = path("secrets", secret.at("/metadata/name").asText());
        create("secrets", secret.put("type", FILLED_TYPE));
        Waiting.until(
                FILLING, () -> hub.find(path).flatMap(AgentAccount::tokenIn).isPresent());
        Optional<String> token = hub.find(path).flatMap(AgentAccount::tokenIn);
        if (token.isEmpty()) {
            hub.delete(path);
            throw new DroverException("the hub gives no token that would outlast a long outage: it limits their life,"
                    + " and filled no Secret of type " + FILLED_TYPE + " in " + FILLING.toSeconds() + " s; drop its"
                    + " --service-account-max-token-expiration, or run its controller serviceaccount-token");
        }
        return token.get();
    }

    private ObjectNode secret(Premises premises, JsonNode account, String secretName) {
        ObjectNode secret = premises.owned(key(Kind.SECRET, secretName));
        secret.withObjectProperty("metadata")
                .putObject("annotations")
                .put(ACCOUNT_NAME, name)
                .put(ACCOUNT_UID, uid(account));
        return secret;
    }

    /** Not one that an earlier EdgeCluster of this name has left to the garbage collector. */
    private Optional<ObjectNode> current(String path, Premises premises) {
        return hub.find(path)
                .filter(found -> tenancy.owner(found).equals(Optional.of(premises.edgeUid())))
                .filter(found -> !found.path("metadata").has("deletionTimestamp"));
    }

    private ObjectNode create(String plural, ObjectNode object) {
        return hub.call(Request.create(ApiPaths.collection("v1", plural, Marks.SYSTEM_NAMESPACE), object));
    }

    private static Optional<String> tokenIn(JsonNode secret) {
        byte[] token = Base64.getDecoder().decode(secret.at("/data/token").asText());
        return Optional.of(new String(token, StandardCharsets.UTF_8)).filter(text -> !text.isEmpty());
    }

    private static String uid(JsonNode object) {
        return object.at("/metadata/uid").asText();
    }

    private static ObjectKey key(Kind kind, String name) {
        return new ObjectKey(kind, Marks.SYSTEM_NAMESPACE, name);
    }

    private static String path(String plural, String name) {
        return ApiPaths.object("v1", plural, Marks.SYSTEM_NAMESPACE, name);
    }
}
