package dev.drover.forecast;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiPaths;
import dev.drover.kube.ApiServer;
import dev.drover.kube.ApplyText;
import dev.drover.kube.Reply;
import dev.drover.kube.Request;
import dev.drover.model.DroverException;
import dev.drover.model.FieldSchema;
import dev.drover.model.Json;
import dev.drover.model.Kind;
import dev.drover.model.Marks;
import dev.drover.model.ObjectKey;
import dev.drover.model.Resource;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

/** Asks the hub what it would store for one manifest, with its defaults and its validation. It stores nothing. */
final class DryRuns {
    private static final String KUBECTL = "kubectl";
    private static final String CLIENT_SIDE = "kubectl-client-side-apply";

    /** Where an object is tried whose own Namespace is not on the hub yet. The second is for a name that is taken. */
    private static final List<String> STAND_INS = List.of("default", "kube-public");

    /** An object, and where the hub would keep it. */
    record Target(Resource resource, String version, ObjectNode object) {
        ObjectKey key() {
            return ObjectKey.of(object);
        }
    }

    private final ApiServer hub;
    private final Map<String, JsonNode> openApi = new ConcurrentHashMap<>();

    DryRuns(ApiServer hub) {
        this.hub = hub;
    }

    Reply create(Target target) {
        String collection = ApiPaths.collection(
                target.resource(), target.version(), target.key().namespace());
        return send("POST", collection, CLIENT_SIDE, "application/json", target.object());
    }

    /** The object in the answer has the stand-in's namespace. */
    Reply createElsewhere(Target target) {
        Reply reply = null;
        for (String namespace : STAND_INS) {
            if (reply == null || reply.isConflict()) {
                ObjectNode moved = target.object().deepCopy();
                moved.withObjectProperty("metadata").put("namespace", namespace);
                reply = create(new Target(target.resource(), target.version(), moved));
            }
        }
        return Objects.requireNonNull(reply);
    }

    /** Applies it in the way that it was last applied. Empty if it is plain that nothing would change. */
    Optional<Reply> apply(Target target, ObjectNode live, boolean isCustom) {
        String path = ApiPaths.object(target.resource(), target.version(), target.key());
        Optional<String> applier = serverSideManager(live);
        if (applier.isPresent()) {
            return Optional.of(send("PATCH", path, applier.get(), "application/apply-patch+yaml", target.object()));
        }
        ObjectNode patch = patch(target, live, isCustom ? FieldSchema.NONE : schema(target));
        String type = isCustom ? "application/merge-patch+json" : "application/strategic-merge-patch+json";
        if (patch.isEmpty()) {
            return Optional.empty();
        }
        Reply reply = send("PATCH", path, CLIENT_SIDE, type, patch);
        if (reply.code() == 422 || reply.code() == 500) {
            // Of a value of the wrong type, only the refusal of a create says which field has it.
            Reply decoded = create(target);
            return Optional.of(decoded.code() == 400 ? decoded : reply);
        }
        return Optional.of(reply);
    }

    static ObjectNode patch(Target target, ObjectNode live, FieldSchema schema) {
        ObjectNode last = Staging.withoutServersFields(lastApplied(live));
        ObjectNode manifest = target.object().deepCopy();
        manifest.withObjectProperty("metadata").withObjectProperty("annotations"); // kubectl's own is always there.
        ObjectNode stored = live.deepCopy();
        stored.withObjectProperty("metadata").withObjectProperty("annotations");
        return ApplyPatch.of(last, manifest, stored, schema);
    }

    private static ObjectNode lastApplied(JsonNode live) {
        try {
            return Json.parse(Marks.annotation(live, Marks.LAST_APPLIED)) instanceof ObjectNode last
                    ? last
                    : Json.object();
        } catch (DroverException damaged) {
            return Json.object();
        }
    }

    /** The tool that applies the object server-side, if one does. A controller that owns a few fields is not that. */
    private static Optional<String> serverSideManager(JsonNode live) {
        List<JsonNode> entries = live.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> !entry.has("subresource"))
                .toList();
        Predicate<JsonNode> applies = entry -> entry.path("operation").asText().equals("Apply");
        if (entries.stream()
                .anyMatch(applies.and(entry -> entry.path("manager").asText().equals(KUBECTL)))) {
            return Optional.of(KUBECTL);
        }
        return entries.stream()
                .max(Comparator.comparing(
                        entry -> Json.write(entry.path("fieldsV1")).length()))
                .filter(applies)
                .filter(entry -> lastApplied(live).isEmpty())
                .map(entry -> entry.path("manager").asText());
    }

    private FieldSchema schema(Target target) {
        Kind kind = target.resource().kind();
        String path = "/openapi/v3" + ApiPaths.groupVersion(kind.apiVersion(target.version()));
        return FieldSchema.of(
                openApi.computeIfAbsent(
                        path, same -> hub.send(Request.get(path)).join().orThrow()),
                kind);
    }

    private Reply send(String method, String path, String manager, String type, JsonNode body) {
        boolean isApply = type.endsWith("yaml");
        String query = "?dryRun=All&fieldValidation=Strict&fieldManager=" + ApiPaths.escape(manager)
                + (isApply ? "&force=true" : "");
        Request read = Request.get(path);
        String text = isApply ? ApplyText.of(Json.write(body)) : Json.write(body);
        return hub.send(new Request(method, path + query, read.accept(), type, text, read.timeout()))
                .join();
    }
}
