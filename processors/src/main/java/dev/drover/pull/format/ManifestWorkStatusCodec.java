package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.http.ApiRequest;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How a ManifestWork's status holds receipts: each as one feedback value of type String. It is a stored format. */
public final class ManifestWorkStatusCodec {
    private static final String VALUE = "drover.dev/report";

    private ManifestWorkStatusCodec() {}

    /** Whatever the status says of any other object is passed over. */
    static Map<ObjectKey, AgentCopyStatus> read(JsonNode status, List<WorkManifest> letters, ValueInterner interner) {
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
        Map<ObjectKey, AgentCopyStatus> receipts = new HashMap<>();
        for (WorkManifest letter : letters) {
            String text = reports.get(letter.key());
            if (text != null) {
                JsonNode report = Json.tryParse(text.length() > AgentCopyStatus.LIMIT ? "" : text);
                receipts.put(
                        letter.key(),
                        interner.share(
                                report.isObject()
                                        ? AgentCopyStatus.read(letter.key(), letter.source(), report)
                                        : AgentCopyStatus.unreadable(letter)));
            }
        }
        return Map.copyOf(receipts);
    }

    /** The request that replaces a work's status. The conditions are for people and for other tools. */
    public static ApiRequest write(
            String edge, ManifestWork work, Map<ObjectKey, AgentCopyStatus> receipts, Instant now) {
        ObjectNode patch = Json.object();
        ObjectNode status = patch.putObject("status");
        ArrayNode manifests = status.putObject("resourceStatus").putArray("manifests");
        int applied = 0;
        int available = 0;
        for (int ordinal = 0; ordinal < work.letters().size(); ordinal++) {
            WorkManifest letter = work.letters().get(ordinal);
            AgentCopyStatus copyStatus = receipts.get(letter.key());
            if (copyStatus != null) {
                manifests.add(entry(ordinal, letter, copyStatus));
                applied += copyStatus.isMet() && copyStatus.seal().equals(letter.seal()) ? 1 : 0;
                available += copyStatus.isMet() || copyStatus.seen() != null ? 1 : 0;
            }
        }
        status.putArray("conditions")
                .add(condition(work, "Applied", applied, "are as ordered", now))
                .add(condition(work, "Available", available, "are on the edge", now));
        return ApiRequest.mergePatch(MailboxNames.object(MailboxNames.WORKS, edge, work.name()) + "/status", patch)
                .forMetadata();
    }

    private static ObjectNode entry(int ordinal, WorkManifest letter, AgentCopyStatus copyStatus) {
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
                .put("string", Json.write(copyStatus.write()));
        return entry;
    }

    private static ObjectNode condition(ManifestWork work, String type, int count, String state, Instant now) {
        int all = work.letters().size();
        ObjectNode condition = Conditions.of(
                type, count == all, count == all ? type : "Not" + type, count + " of " + all + " copies " + state);
        return Conditions.dated(condition, work.conditions().tree(), now)
                .put("observedGeneration", work.edition().generation());
    }
}
