package dev.drover.render.rules;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.copy.DesiredState;
import dev.drover.core.fields.EdgeOwnedFields;
import dev.drover.placement.rules.PodTemplateReferences;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The pod templates of a rendered copy whose change restarts pods, each with the ConfigMaps and Secrets that it names.
 * Jobs and bare Pods cannot be changed so, a CronJob's next run reads the new content anyway, and a ReplicaSet leaves
 * its pods alone when its template changes. Copies of those kinds have no such template.
 */
public record RestartTemplates(Map<JsonPointer, List<ObjectKey>> byPointer) {
    public static final RestartTemplates NONE = new RestartTemplates(Map.of());

    private static final Set<String> BUILT_IN = Set.of("Deployment.apps", "StatefulSet.apps", "DaemonSet.apps");
    private static final String KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields";
    private static final int LONGEST_NAME = 63;

    /** Whether copies of a kind can have such templates. */
    public static boolean mayBeIn(Kind kind, boolean isCustom) {
        return isCustom ? !kind.name().endsWith("Job") : BUILT_IN.contains(kind.toString());
    }

    /** {@code crd} is the CRD of a custom kind. A template for which its schema allows no annotations is left out. */
    public static RestartTemplates of(DesiredState.Put put, JsonNode crd) {
        ObjectNode copy = put.body().tree();
        ObjectKey key = ObjectKey.of(copy);
        if (!key.isNamespaced() || !mayBeIn(key.kind(), put.isCustom())) {
            return NONE;
        }
        Map<JsonPointer, List<ObjectKey>> found = new HashMap<>();
        for (JsonPointer template :
                find(copy.path("spec"), JsonPointer.compile("/spec")).toList()) {
            JsonPointer annotations = template.append(JsonPointer.compile("/metadata/annotations"));
            if (!put.isCustom() || allows(schemaOf(crd, put.version()), annotations)) {
                found.put(
                        template,
                        PodTemplateReferences.settingsOf(copy.at(template).path("spec"), key.namespace()));
            }
        }
        return new RestartTemplates(Map.copyOf(found));
    }

    /** Pods that run to completion belong to something like a Job, whatever its kind is called. */
    private static Stream<JsonPointer> find(JsonNode node, JsonPointer at) {
        if (node.at("/spec/containers").isArray()) {
            return node.at("/spec/restartPolicy").asText("Always").equals("Always") ? Stream.of(at) : Stream.empty();
        }
        return node.isArray()
                ? IntStream.range(0, node.size()).boxed().flatMap(index -> find(node.get(index), at.appendIndex(index)))
                : node.propertyStream().flatMap(field -> find(field.getValue(), at.appendProperty(field.getKey())));
    }

    private static JsonNode schemaOf(JsonNode crd, String version) {
        return crd.at("/spec/versions")
                .valueStream()
                .filter(each -> Json.text(each, "name").equals(version))
                .findFirst()
                .orElseGet(Json::object)
                .at("/schema/openAPIV3Schema");
    }

    private static boolean allows(JsonNode schema, JsonPointer field) {
        if (field.matches()) {
            return schema.has("additionalProperties")
                    || schema.path(KEEPS_UNKNOWN).asBoolean();
        }
        String name = field.getMatchingProperty();
        if (name.equals("metadata")
                && schema.path("x-kubernetes-embedded-resource").asBoolean()) {
            return true;
        }
        return Stream.of(
                        schema.path("properties").path(name), schema.path("items"), schema.path("additionalProperties"))
                .filter(JsonNode::isObject)
                .findFirst()
                .map(child -> allows(child, field.tail()))
                .orElseGet(() -> schema.path(KEEPS_UNKNOWN).asBoolean());
    }

    /** The ConfigMaps and Secrets that any of the templates names. */
    public List<ObjectKey> settings() {
        return byPointer.values().stream().flatMap(List::stream).distinct().toList();
    }

    /** The annotation that holds the digest of a ConfigMap or Secret. Clusters store it, so it must never change. */
    public static String annotationFor(ObjectKey setting) {
        String name = setting.name();
        String shortened =
                name.length() <= LONGEST_NAME ? name : name.substring(0, 30) + "_" + new CanonicalJson(name).hash();
        return (setting.is(Kind.SECRET) ? "secret" : "configmap") + ".drover.dev/" + shortened;
    }

    /**
     * The copy with each digest on the templates that name its object, and with a hash that covers the digests. The
     * copy's own annotations repeat the digests, because an edge reports those and not the templates.
     */
    public DesiredState.Put annotate(DesiredState.Put put, Map<ObjectKey, String> digests) {
        ObjectNode copy = put.body().tree();
        byPointer.forEach((pointer, named) -> named.stream()
                .filter(digests::containsKey)
                .forEach(setting -> {
                    annotationsOf(copy.at(pointer)).put(annotationFor(setting), digests.get(setting));
                    annotationsOf(copy).put(annotationFor(setting), digests.get(setting));
                }));
        ObjectNode unmarked = copy.deepCopy();
        ObjectSanitizer.trim(unmarked);
        String hash = CanonicalJson.of(
                        EdgeOwnedFields.without(unmarked, put.options().edgeOwned()))
                .hash();
        annotationsOf(copy).put(Ownership.HASH, hash);
        return new DesiredState.Put(
                CanonicalJson.of(copy),
                hash,
                put.options(),
                put.origin(),
                put.version(),
                put.isCustom(),
                put.isVerbatim());
    }

    private static ObjectNode annotationsOf(JsonNode object) {
        return ((ObjectNode) object).withObjectProperty("metadata").withObjectProperty("annotations");
    }
}
