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
import dev.drover.core.team.TeamRights;
import dev.drover.delivery.rules.TeamAccess;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/**
 * One manifest in a ManifestWork: a copy, with the agent's instructions in an annotation. It is a stored format.
 *
 * @param hub the id that the copy is marked with
 * @param put never suspended, since the index says what is held
 * @param digest of the copy and its instructions. It is stored, since the hub's API server may respell a number
 * @param size of the manifest, in bytes; 0 for a {@link #header}
 */
public record WorkManifest(ObjectKey key, ObjectKey source, String hub, DesiredState.Put put, String digest, int size) {
    public static WorkManifest of(DesiredState.Put put) {
        String digest = new CanonicalJson(put.body().text() + Json.write(instructions(put))).hash();
        WorkManifest read =
                read(toJson(put, instructions(put).put("seal", digest))).orElseThrow();
        return new WorkManifest(read.key, read.source, read.hub, read.put.with(put.body()), digest, read.size);
    }

    /** Reads what {@link #toText} writes. */
    public static Optional<WorkManifest> read(String text) {
        return read(Json.tryParse(text));
    }

    /** Modifies the given tree. Empty for a manifest that Drover did not write. */
    static Optional<WorkManifest> read(JsonNode manifest) {
        JsonNode instructions = Json.tryParse(Ownership.annotation(manifest, Ownership.WORK_OPTIONS));
        if (!instructions.hasNonNull("seal")) {
            return Optional.empty();
        }
        int size = instructions.path("header").asBoolean()
                ? 0
                : Json.write(manifest).getBytes(StandardCharsets.UTF_8).length;
        Json.remove(manifest, "/metadata/annotations", Ownership.WORK_OPTIONS);
        ObjectKey key = ObjectKey.of(manifest);

        DesiredState.Put put = new DesiredState.Put(
                CanonicalJson.of(manifest),
                Ownership.annotation(manifest, Ownership.HASH),
                new SyncOptions(
                        instructions.path("adopt").asBoolean(),
                        DeletionPolicy.parse(instructions.path("removal").asText()),
                        instructions.path("createOnly").asBoolean(),
                        false,
                        Json.strings(instructions.path("edgeOwned")),
                        instructions.path("omitUnknown").asBoolean(),
                        instructions.has("team") ? TeamRights.read(instructions.path("team")) : null),
                new DesiredState.Origin(
                        instructions.path("uid").asText(),
                        MailboxCodecs.readKeys(instructions.path("policies")),
                        instructions.path("recreate").asBoolean()),
                Kind.versionIn(manifest.path("apiVersion").asText()),
                instructions.path("custom").asBoolean(),
                instructions.path("verbatim").asBoolean());
        String source = Ownership.annotation(manifest, Ownership.SOURCE);
        String hub = Ownership.label(manifest, Ownership.HUB);
        String digest = instructions.path("seal").asText();
        return Optional.of(new WorkManifest(key, ObjectKey.parse(source).orElse(key), hub, put, digest, size));
    }

    /** Whether only an agent that impersonates may be given this manifest. */
    public boolean needsImpersonation() {
        return TeamAccess.concerns(key, put);
    }

    /**
     * This manifest without its object's content. The gateway stores nothing, so after a restart it knows an agent's
     * manifests only in this form. A header is never sent to an agent.
     */
    public WorkManifest header() {
        ObjectNode object = put.body().tree().retain("apiVersion", "kind", "metadata");
        ObjectNode metadata =
                object.withObjectProperty("metadata").retain("name", "namespace", "labels", "annotations");
        metadata.withObjectProperty("labels").retain(Ownership.HUB);
        metadata.withObjectProperty("annotations").retain(Ownership.HASH, Ownership.SOURCE);
        return new WorkManifest(key, source, hub, put.with(CanonicalJson.of(object)), digest, 0);
    }

    public boolean isHeader() {
        return size == 0;
    }

    /** The manifest as one line of JSON. */
    public String toText() {
        return Json.write(toJson());
    }

    ObjectNode toJson() {
        ObjectNode instructions = instructions(put).put("seal", digest);
        return toJson(put, isHeader() ? instructions.put("header", true) : instructions);
    }

    private static ObjectNode toJson(DesiredState.Put put, ObjectNode instructions) {
        ObjectNode manifest = put.body().tree();
        manifest.withObjectProperty("metadata")
                .withObjectProperty("annotations")
                .put(Ownership.WORK_OPTIONS, Json.write(instructions));
        return manifest;
    }

    private static ObjectNode instructions(DesiredState.Put put) {

        ObjectNode instructions = Json.object()
                .put("uid", put.origin().uid())
                .put("removal", put.options().deletionPolicy().apiValue())
                .put("adopt", put.options().adopts())
                .put("createOnly", put.options().isCreateOnly())
                .put("omitUnknown", put.options().omitsUnknownFields())
                .put("recreate", put.origin().recreates())
                .put("custom", put.isCustom())
                .put("verbatim", put.isVerbatim())
                .set("policies", MailboxCodecs.writeKeys(put.origin().policies()));
        put.options().edgeOwned().forEach(instructions.putArray("edgeOwned")::add);
        Optional.ofNullable(put.options().team()).ifPresent(rights -> instructions.set("team", rights.toJson()));
        return MailboxCodecs.withoutEmptyFields(instructions);
    }
}
