package dev.drover.mailbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Commons;
import dev.drover.model.Document;
import dev.drover.model.Json;
import dev.drover.model.ObjectKey;
import dev.drover.store.Copies;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One ManifestWork of a mailbox, as the hub holds it.
 *
 * @param edition its UID and generation, which are new whenever its spec is
 * @param hash of its manifests, as the index lists it
 * @param receipts none but for its own letters
 * @param conditions those that its agent last wrote
 */
public record Work(
        String name,
        Edition edition,
        long version,
        String hash,
        List<Letter> letters,
        Map<ObjectKey, Receipt> receipts,
        Document conditions) {
    private static final int CONDITIONS = 2048;

    public record Edition(String uid, long generation) {
        static Edition of(JsonNode object) {
            return new Edition(
                    object.at("/metadata/uid").asText(),
                    object.at("/metadata/generation").asLong());
        }
    }

    /** Takes the tree apart. The manifests are not read again if they are those of the earlier value. */
    public static Work read(ObjectNode object, @Nullable Work earlier, Commons commons) {
        Edition edition = Edition.of(object);
        JsonNode workload = object.at("/spec/workload");
        String hash = Document.of(workload).hash();
        List<Letter> letters = earlier != null && earlier.hash.equals(hash)
                ? earlier.letters
                : workload.path("manifests")
                        .valueStream()
                        .flatMap(manifest -> Letter.read(manifest).stream())
                        .map(commons::share)
                        .toList();
        JsonNode status = object.path("status");
        Document conditions = Document.of(Json.object().set("conditions", status.path("conditions")));
        return new Work(
                object.at("/metadata/name").asText(),
                edition,
                Copies.versionOf(object.at("/metadata/resourceVersion").asText()),
                hash,
                letters,
                WorkStatus.read(status, letters, commons),
                conditions.text().length() > CONDITIONS ? Document.EMPTY : conditions);
    }

    /** The spec of a ManifestWork with these letters. Should another agent ever serve it, that one deletes nothing. */
    public static ObjectNode spec(List<Letter> letters) {
        ObjectNode spec = Json.object();
        spec.putObject("deleteOption").put("propagationPolicy", "Orphan");
        ArrayNode manifests = spec.putObject("workload").putArray("manifests");
        letters.forEach(letter -> manifests.add(letter.manifest()));
        return spec;
    }

    /** Whether its status speaks of its present spec. */
    public boolean isAnswered() {
        return conditions.tree().at("/conditions/0/observedGeneration").asLong() == edition.generation();
    }
}
