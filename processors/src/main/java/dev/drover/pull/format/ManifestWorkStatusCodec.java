package dev.drover.pull.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.edge.watch.ValueInterner;
import dev.drover.kube.ApiRequest;
import dev.drover.report.rules.Conditions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads and writes a ManifestWork's status, which has each report as one feedback value. It is a stored format. */
public final class ManifestWorkStatusCodec {
    private static final String VALUE = "drover.dev/report";

    private ManifestWorkStatusCodec() {}

    /** Ignores reports on objects that are not among these manifests. */
    static Map<ObjectKey, AgentCopyStatus> read(JsonNode status, List<WorkManifest> manifests, ValueInterner interner) {
        Map<ObjectKey, String> reports = new HashMap<>();
        for (JsonNode manifest : status.at("/resourceStatus/manifests")) {
            JsonNode meta = manifest.path("resourceMeta");
            JsonNode value = manifest.at("/statusFeedback/values/0");
            if (value.path("name").asText().equals(VALUE)) {
                Kind kind = new Kind(Json.text(meta, "group"), Json.text(meta, "kind"));
                ObjectKey key = new ObjectKey(kind, Json.text(meta, "namespace"), Json.text(meta, "name"));
                reports.put(key, value.at("/fieldValue/string").asText());
            }
        }
        Map<ObjectKey, AgentCopyStatus> statuses = new HashMap<>();
        for (WorkManifest manifest : manifests) {
            String text = reports.get(manifest.key());
            if (text != null) {
                JsonNode report = Json.tryParse(text.length() > AgentCopyStatus.MAX_CHARS ? "" : text);
                AgentCopyStatus parsed = report.isObject()
                        ? AgentCopyStatus.read(manifest.key(), manifest.source(), report)
                        : AgentCopyStatus.unreadable(manifest.key(), manifest.digest());
                statuses.put(manifest.key(), interner.intern(parsed));
            }
        }
        return Map.copyOf(statuses);
    }

    /** The request that replaces a work's status. The conditions are for people and for other tools. */
    public static ApiRequest write(
            String edge, ManifestWork work, Map<ObjectKey, AgentCopyStatus> statuses, Instant now) {
        ObjectNode patch = Json.object();
        ObjectNode status = patch.putObject("status");
        ArrayNode manifests = status.putObject("resourceStatus").putArray("manifests");
        int applied = 0;
        int available = 0;
        for (int ordinal = 0; ordinal < work.manifests().size(); ordinal++) {
            WorkManifest manifest = work.manifests().get(ordinal);
            AgentCopyStatus copyStatus = statuses.get(manifest.key());
            if (copyStatus != null) {
                manifests.add(entry(ordinal, manifest, copyStatus));
                applied += copyStatus.isInSync() && copyStatus.digest().equals(manifest.digest()) ? 1 : 0;
                available += copyStatus.isInSync() || copyStatus.observed() != null ? 1 : 0;
            }
        }
        status.putArray("conditions")
                .add(condition(work, "Applied", applied, "are as ordered", now))
                .add(condition(work, "Available", available, "are on the edge", now));
        return ApiRequest.mergePatch(MailboxNames.object(MailboxNames.WORKS, edge, work.name()) + "/status", patch)
                .forMetadata();
    }

    private static ObjectNode entry(int ordinal, WorkManifest manifest, AgentCopyStatus copyStatus) {
        ObjectKey key = manifest.key();
        ObjectNode entry = Json.object();
        entry.putObject("resourceMeta")
                .put("ordinal", ordinal)
                .put("group", key.kind().group())
                .put("version", manifest.put().version())
                .put("kind", key.kind().name())
                .put("namespace", key.namespace())
                .put("name", key.name());
        entry.putArray("conditions");
        ArrayNode values = entry.putObject("statusFeedback").putArray("values");
        ObjectNode fieldValue = values.addObject().put("name", VALUE).putObject("fieldValue");
        fieldValue.put("type", "String").put("string", Json.write(copyStatus.write()));
        return entry;
    }

    private static ObjectNode condition(ManifestWork work, String type, int count, String state, Instant now) {
        int all = work.manifests().size();
        ObjectNode condition = Conditions.of(
                type, count == all, count == all ? type : "Not" + type, count + " of " + all + " copies " + state);
        return Conditions.withTransitionTime(condition, work.conditions().tree(), now)
                .put("observedGeneration", work.specVersion().generation());
    }
}
