package dev.drover.mailbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Order;
import dev.drover.model.Removal;
import dev.drover.model.Terms;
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
public record Letter(ObjectKey key, ObjectKey source, String hub, Order.Put put, String seal, int size) {
    public static Letter of(Order.Put put) {
        String seal = new Document(put.body().text() + Json.write(terms(put))).hash();
        Letter read = read(manifest(put, seal)).orElseThrow();
        return new Letter(read.key, read.source, read.hub, read.put.with(put.body()), seal, read.size);
    }

    /** Takes the tree apart. Empty for a manifest that Drover did not write. */
    static Optional<Letter> read(JsonNode manifest) {
        JsonNode terms = Json.tryParse(Marks.annotation(manifest, Marks.LETTER));
        if (!terms.hasNonNull("seal")) {
            return Optional.empty();
        }
        int size = Json.write(manifest).getBytes(StandardCharsets.UTF_8).length;
        Json.remove(manifest, "/metadata/annotations", Marks.LETTER);
        ObjectKey key = ObjectKey.of(manifest);
        String apiVersion = manifest.path("apiVersion").asText();
        Order.Put put = new Order.Put(
                Document.of(manifest),
                Marks.annotation(manifest, Marks.HASH),
                new Terms(
                        terms.path("adopt").asBoolean(),
                        Removal.parse(terms.path("removal").asText()),
                        terms.path("createOnly").asBoolean(),
                        false,
                        Json.strings(terms.path("edgeOwned")),
                        terms.path("omitUnknown").asBoolean()),
                new Order.Origin(
                        terms.path("uid").asText(),
                        Ids.read(terms.path("policies")),
                        terms.path("recreate").asBoolean()),
                Kind.versionIn(apiVersion),
                terms.path("custom").asBoolean(),
                terms.path("verbatim").asBoolean());
        return Optional.of(new Letter(
                key,
                ObjectKey.parse(Marks.annotation(manifest, Marks.SOURCE)).orElse(key),
                Marks.label(manifest, Marks.HUB),
                put,
                terms.path("seal").asText(),
                size));
    }

    ObjectNode manifest() {
        return manifest(put, seal);
    }

    private static ObjectNode manifest(Order.Put put, String seal) {
        ObjectNode manifest = put.body().tree();
        manifest.withObjectProperty("metadata")
                .withObjectProperty("annotations")
                .put(Marks.LETTER, Json.write(terms(put).put("seal", seal)));
        return manifest;
    }

    private static ObjectNode terms(Order.Put put) {
        ObjectNode terms = Json.object()
                .put("uid", put.origin().uid())
                .put("removal", put.terms().removal().word())
                .put("adopt", put.terms().adopts())
                .put("createOnly", put.terms().isCreateOnly())
                .put("omitUnknown", put.terms().omitsUnknownFields())
                .put("recreate", put.origin().recreates())
                .put("custom", put.isCustom())
                .put("verbatim", put.isVerbatim())
                .set("policies", Ids.write(put.origin().policies()));
        put.terms().edgeOwned().forEach(terms.putArray("edgeOwned")::add);
        return Ids.trimmed(terms);
    }
}
