package dev.drover.mailbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.edge.Commons;
import dev.drover.kube.Request;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.ObjectKey;
import dev.drover.status.Conditions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a ManifestWork's status holds receipts: each as one feedback value of type String. It is a stored format. */
public final class WorkStatus {
    private static final String VALUE = "drover.dev/report";

    private WorkStatus() {}

    /** Whatever the status says of any other object is passed over. */
    static Map<ObjectKey, Receipt> read(JsonNode status, List<Letter> letters, Commons commons) {
        Map<ObjectKey, String> reports = new HashMap<>();
        for (JsonNode manifest : status.at("/resourceStatus/manifests")) {
            JsonNode meta = manifest.path("resourceMeta");
            JsonNode value = manifest.at("/statusFeedback/values/0");
            if (value.path("name").asText().equals(VALUE)) {
                reports.put(
                        new ObjectKey(
                                new Kind(
                                        meta.path("group").asText(),
                                        meta.path("kind").asText()),
                                meta.path("namespace").asText(),
                                meta.path("name").asText()),
                        value.at("/fieldValue/string").asText());
            }
        }
        Map<ObjectKey, Receipt> receipts = new HashMap<>();
        for (Letter letter : letters) {
            String text = reports.get(letter.key());
            if (text != null) {
                JsonNode report = Json.tryParse(text.length() > Receipt.LIMIT ? "" : text);
                receipts.put(
                        letter.key(),
                        commons.share(
                                report.isObject()
                                        ? Receipt.read(letter.key(), letter.source(), report)
                                        : Receipt.unreadable(letter)));
            }
        }
        return Map.copyOf(receipts);
    }

    /** The request that replaces a work's status. The conditions are for people and for other tools. */
    public static Request write(String edge, Work work, Map<ObjectKey, Receipt> receipts, Instant now) {
        ObjectNode patch = Json.object();
        ObjectNode status = patch.putObject("status");
        ArrayNode manifests = status.putObject("resourceStatus").putArray("manifests");
        int applied = 0;
        int available = 0;
        for (int ordinal = 0; ordinal < work.letters().size(); ordinal++) {
            Letter letter = work.letters().get(ordinal);
            Receipt receipt = receipts.get(letter.key());
            if (receipt != null) {
                manifests.add(entry(ordinal, letter, receipt));
                applied += receipt.isMet() && receipt.seal().equals(letter.seal()) ? 1 : 0;
                available += receipt.isMet() || receipt.seen() != null ? 1 : 0;
            }
        }
        status.putArray("conditions")
                .add(condition(work, "Applied", applied, "are as ordered", now))
                .add(condition(work, "Available", available, "are on the edge", now));
        return Request.mergePatch(Addresses.object(Addresses.WORKS, edge, work.name()) + "/status", patch)
                .forMetadata();
    }

    private static ObjectNode entry(int ordinal, Letter letter, Receipt receipt) {
        ObjectKey key = letter.key();
        ObjectNode entry = Json.object();
        entry.putObject("resourceMeta")
                .put("ordinal", ordinal)
                .put("group", key.kind().group())
                .put("version", letter.put().version())
                .put("kind", key.kind().name())
                .put("namespace", key.namespace())
                .put("name", key.name());
        entry.putArray("conditions");
        entry.putObject("statusFeedback")
                .putArray("values")
                .addObject()
                .put("name", VALUE)
                .putObject("fieldValue")
                .put("type", "String")
                .put("string", Json.write(receipt.write()));
        return entry;
    }

    private static ObjectNode condition(Work work, String type, int count, String state, Instant now) {
        int all = work.letters().size();
        ObjectNode condition = Conditions.of(
                type, count == all, count == all ? type : "Not" + type, count + " of " + all + " copies " + state);
        return Conditions.dated(condition, work.conditions().tree(), now)
                .put("observedGeneration", work.edition().generation());
    }
}
