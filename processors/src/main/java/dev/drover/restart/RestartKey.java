package dev.drover.restart;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.Problem;
import dev.drover.spi.HubWrite;
import dev.drover.state.HubQueries;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The random key with which the digests of Secrets are computed. It is stored in a Secret on the hub and remembered,
 * so that the same key is stored again if that Secret is deleted. Any thread may call it.
 */
public final class RestartKey {
    public static final ObjectKey SECRET = new ObjectKey(Kind.SECRET, Ownership.SYSTEM_NAMESPACE, "drover-restart-key");

    private record Stored(String revision, String key) {}

    private final HubQueries hub;
    private volatile @Nullable Stored last;
    private volatile @Nullable String refusal;

    public RestartKey(HubQueries hub) {
        this.hub = hub;
    }

    /** The key in base64. Empty until the hub has stored one. */
    Optional<String> get() {
        Stored known = last;
        HubObject secret = hub.get(SECRET).orElse(null);
        if (secret != null && (known == null || !known.revision().equals(secret.revision()))) {
            known = new Stored(secret.revision(), secret.at("/data/key").asText(""));
            last = known;
        }
        return Optional.ofNullable(known).map(Stored::key).filter(key -> !key.isEmpty());
    }

    boolean isMissing() {
        return hub.hasListed(Kind.SECRET) && hub.get(SECRET).isEmpty();
    }

    boolean isRefused() {
        return refusal != null;
    }

    /** Whether the key has been read since the start. */
    boolean wasStored() {
        return last != null;
    }

    HubWrite.Create creation() {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        secret.putObject("metadata").put("namespace", SECRET.namespace()).put("name", SECRET.name());
        secret.putObject("data").put("key", get().orElseGet(RestartKey::generate));
        return new HubWrite.Create(SECRET, CanonicalJson.of(secret), List.of());
    }

    private static String generate() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return Base64.getEncoder().encodeToString(key);
    }

    /** Records why the hub has not stored the key, or null if it has. */
    void recordRefusal(@Nullable String message) {
        refusal = message;
    }

    /** Why there is no key, if that will not pass by itself. */
    public Optional<String> problem() {
        String need = "restartOnChange needs a key in " + SECRET;
        Problem unlisted = hub.syncState(Kind.SECRET).problem();
        if (unlisted != null) {
            return Optional.of(need + ", and " + unlisted.message());
        }
        return hub.get(SECRET).isPresent()
                ? Optional.of(need + ", which has none; delete that Secret").filter(any -> get().isEmpty())
                : Optional.ofNullable(refusal).map(message -> need + ", which the hub refuses: " + message);
    }
}
