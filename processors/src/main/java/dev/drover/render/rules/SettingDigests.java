package dev.drover.render.rules;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.fields.EdgeOwnedFields;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Computes the digest of a ConfigMap or Secret that a pod template carries under {@code restartOnChange}. */
public final class SettingDigests {
    /** Takes the place of a Secret's digest while there is no key. No copy is delivered with it. */
    public static final String NO_KEY = "unknown";

    private static final int LENGTH = 16;
    private static final String MAC = "HmacSHA256";

    /**
     * What is known of one ConfigMap or Secret on one edge, and of one workload there that names it.
     *
     * @param loaded the digest that the workload's copy on the edge carries
     * @param ofData the digest of the data on the edge. Empty if no render is known that made the copy
     * @param ofCopy the digest of the hash of the copy on the edge. Empty if the edge has no such copy
     * @param remembered the digest in the workload's last render, if the edge does not hold the workload
     * @param expected the digest of the data that the edge is about to get, if the edge does not hold the workload
     */
    public record Facts(
            Optional<String> loaded,
            Optional<String> ofData,
            Optional<String> ofCopy,
            Optional<String> remembered,
            Optional<String> expected) {}

    private SettingDigests() {}

    /**
     * The digest for the workload's pod template. It changes only when the edge is known to hold other data, so neither
     * a withdrawal, nor a copy that is held as it is, nor a restart of Drover restarts a workload.
     */
    public static Optional<String> choose(Facts facts) {
        if (facts.ofCopy().isEmpty()) {
            return facts.loaded().or(facts::expected);
        }
        return facts.loaded().equals(facts.ofCopy())
                ? facts.loaded()
                : facts.ofData().or(facts::loaded).or(facts::remembered).or(facts::ofCopy);
    }

    /** A hash of a rendered copy's data, without the fields that the edge owns. For a Secret, it must not be shown. */
    public static String hashOfData(DesiredState.Put put) {
        ObjectNode data =
                EdgeOwnedFields.without(put.body().tree(), put.options().edgeOwned());
        data.retain("data", "binaryData").removeIf(Json::isEmpty);
        return CanonicalJson.of(data).hash();
    }

    /**
     * Turns a hash into a digest that anyone may see. That of a Secret is keyed, so that no value can be guessed from
     * it, and covers the Secret's name, so that no Secret elsewhere can be compared with it.
     */
    public static String of(ObjectKey setting, String hash, Supplier<Optional<String>> key) {
        return setting.is(Kind.SECRET)
                ? key.get().map(each -> mac(each, setting.id() + " " + hash)).orElse(NO_KEY)
                : hash.substring(0, Math.min(LENGTH, hash.length()));
    }

    private static String mac(String key, String text) {
        try {
            Mac mac = Mac.getInstance(MAC);
            mac.init(new SecretKeySpec(key.getBytes(StandardCharsets.UTF_8), MAC));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(StandardCharsets.UTF_8)), 0, LENGTH / 2);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
