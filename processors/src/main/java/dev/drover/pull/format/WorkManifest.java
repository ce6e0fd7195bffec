package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DeletionPolicy;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.copy.SyncOptions;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * One order to hold a copy, as a ManifestWork carries it: the copy, with its terms in one more annotation. It is a
 * stored format.
 *
 * @param hub the id that the copy is marked with
 * @param put never suspended, since the index says what is held
 * @param seal names the copy and its terms together. It is carried and not computed again, since the hub's server may
 *     respell a number
 * @param size of its manifest, in bytes
 */
public record WorkManifest(ObjectKey key, ObjectKey source, String hub, DesiredState.Put put, String seal, int size) {
    public static WorkManifest of(DesiredState.Put put) {
        String seal = new CanonicalJson(put.body().text() + Json.write(terms(put))).hash();
        WorkManifest read = read(manifest(put, seal)).orElseThrow();
        return new WorkManifest(read.key, read.source, read.hub, read.put.with(put.body()), seal, read.size);
    }

    /** Takes the tree apart. Empty for a manifest that Drover did not write. */
    static Optional<WorkManifest> read(JsonNode manifest) {
        JsonNode terms = Json.tryParse(Ownership.annotation(manifest, Ownership.LETTER));
        if (!terms.hasNonNull("seal")) {
            return Optional.empty();
        }
        int size = Json.write(manifest).getBytes(StandardCharsets.UTF_8).length;
        Json.remove(manifest, "/metadata/annotations", Ownership.LETTER);
        ObjectKey key = ObjectKey.of(manifest);
        String apiVersion = manifest.path("apiVersion").asText();
        DesiredState.Put put = new DesiredState.Put(
                CanonicalJson.of(manifest),
                Ownership.annotation(manifest, Ownership.HASH),
                new SyncOptions(
                        terms.path("adopt").asBoolean(),
                        DeletionPolicy.parse(terms.path("removal").asText()),
                        terms.path("createOnly").asBoolean(),
                        false,
                        Json.strings(terms.path("edgeOwned")),
                        terms.path("omitUnknown").asBoolean()),
                new DesiredState.Origin(
                        terms.path("uid").asText(),
                        MailboxCodecs.read(terms.path("policies")),
                        terms.path("recreate").asBoolean()),
                Kind.versionIn(apiVersion),
                terms.path("custom").asBoolean(),
                terms.path("verbatim").asBoolean());
        return Optional.of(new WorkManifest(
                key,
                ObjectKey.parse(Ownership.annotation(manifest, Ownership.SOURCE))
                        .orElse(key),
                Ownership.label(manifest, Ownership.HUB),
                put,
                terms.path("seal").asText(),
                size));
    }

    ObjectNode manifest() {
        return manifest(put, seal);
    }

    private static ObjectNode manifest(DesiredState.Put put, String seal) {
        ObjectNode manifest = put.body().tree();
        manifest.withObjectProperty("metadata")
                .withObjectProperty("annotations")
                .put(Ownership.LETTER, Json.write(terms(put).put("seal", seal)));
        return manifest;
    }

    private static ObjectNode terms(DesiredState.Put put) {
        ObjectNode terms = Json.object()
                .put("uid", put.origin().uid())
                .put("removal", put.terms().removal().word())
                .put("adopt", put.terms().adopts())
                .put("createOnly", put.terms().isCreateOnly())
                .put("omitUnknown", put.terms().omitsUnknownFields())
                .put("recreate", put.origin().recreates())
                .put("custom", put.isCustom())
                .put("verbatim", put.isVerbatim())
                .set("policies", MailboxCodecs.write(put.origin().policies()));
        put.terms().edgeOwned().forEach(terms.putArray("edgeOwned")::add);
        return MailboxCodecs.trimmed(terms);
    }
}
