package dev.drover.gateway.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.TransportType;
import dev.drover.kube.ApiPaths;
import dev.drover.pull.format.MailboxResources;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;

/**
 * The stored format of a gateway edge's account: one Secret in drover-system, which the EdgeCluster owns. Its data has
 * the token, for a repeated join. The gateway reads only its metadata, which has the token's hash.
 */
public record GatewayAccount(String edge) {
    private static final String PREFIX = "drover-gateway.";
    private static final String TOKEN_HASH = "drover.dev/token-sha256";

    /** The account that a key names, if it names one. */
    public static Optional<GatewayAccount> at(ObjectKey key) {
        boolean isAccount = key.is(Kind.SECRET)
                && key.namespace().equals(Ownership.SYSTEM_NAMESPACE)
                && key.name().startsWith(PREFIX);
        return isAccount ? Optional.of(new GatewayAccount(key.name().substring(PREFIX.length()))) : Optional.empty();
    }

    public ObjectKey key() {
        return new ObjectKey(Kind.SECRET, Ownership.SYSTEM_NAMESPACE, PREFIX + edge);
    }

    public String path() {
        return ApiPaths.object("v1", "secrets", Ownership.SYSTEM_NAMESPACE, PREFIX + edge);
    }

    public ObjectNode secret(String edgeUid, String token) {
        ObjectNode secret = new MailboxResources(edge, edgeUid).owned(key());
        secret.withObjectProperty("metadata").putObject("annotations").put(TOKEN_HASH, AgentToken.hash(token));
        secret.putObject("data").put("token", Json.base64(token));
        return secret;
    }

    /** The token in the Secret, if the gateway would accept it for the EdgeCluster with this UID. */
    public static Optional<String> tokenIn(JsonNode secret, String edgeUid) {
        String token =
                new String(Base64.getDecoder().decode(secret.at("/data/token").asText()), UTF_8);
        return Optional.of(token).filter(AgentToken::isOne).filter(own -> holds(secret, edgeUid, AgentToken.hash(own)));
    }

    /** Whether a token with this hash opens the gateway for the EdgeCluster, given the metadata of its Secret. */
    public static boolean accepts(JsonNode edgeCluster, JsonNode secret, String tokenHash) {
        return TransportType.of(edgeCluster) == TransportType.GATEWAY
                && !isDeleting(edgeCluster)
                && holds(secret, edgeCluster.at("/metadata/uid").asText(), tokenHash);
    }

    /** The owner's UID keeps the token of a deleted EdgeCluster from opening a new one of the same name. */
    private static boolean holds(JsonNode secret, String edgeUid, String tokenHash) {
        byte[] stored = Ownership.annotation(secret, TOKEN_HASH).getBytes(UTF_8);
        return MessageDigest.isEqual(tokenHash.getBytes(UTF_8), stored)
                && !isDeleting(secret)
                && secret.at("/metadata/ownerReferences")
                        .findValuesAsText("uid")
                        .contains(edgeUid);
    }

    private static boolean isDeleting(JsonNode object) {
        return object.path("metadata").has("deletionTimestamp");
    }
}
