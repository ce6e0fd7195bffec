package dev.drover.render.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.Kind;
import dev.drover.core.Ownership;
import dev.drover.core.fields.FieldSets;
import dev.drover.spi.HelmRecord;
import dev.drover.spi.HelmRelease;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Corrects the {@code managedFields} of an object that Helm has applied server-side. Charts often have a placeholder
 * for a field that the server fills in, as in {@code clusterIP: ""}. An apply owns such a field all the same, so the
 * hub's value would pass for the author's. The release's record tells them apart: only the author's is in its manifest.
 */
public final class HelmPlaceholders {
    private static final List<String> SPEC_FIELDS =
            List.of("clusterIP", "clusterIPs", "healthCheckNodePort", "storageClassName", "ingressClassName");
    private static final Set<Kind> KINDS = Set.of(Kind.SERVICE, Kind.PVC, Kind.INGRESS);
    private static final Pattern VALID_NAME = Pattern.compile("[a-z0-9]([a-z0-9.-]{0,51}[a-z0-9])?");

    /** A field that Helm owns: its step in a field set, and its value in the object. */
    private record OwnedField(ObjectNode set, String step, JsonNode value) {}

    private HelmPlaceholders() {}

    /** The release whose record must be read before an object is rendered. Empty for nearly every object. */
    public static Optional<HelmRelease> releaseToRead(CanonicalJson content, Kind kind) {
        if (!KINDS.contains(kind) || !content.text().contains(Ownership.HELM_RELEASE_NAME)) {
            return Optional.empty();
        }
        ObjectNode object = content.tree();
        String name = Ownership.annotation(object, Ownership.HELM_RELEASE_NAME);
        return VALID_NAME.matcher(name).matches() && !ownedFields(object).isEmpty()
                ? Optional.of(new HelmRelease(Ownership.annotation(object, Ownership.HELM_RELEASE_NAMESPACE), name))
                : Optional.empty();
    }

    /** The object, with Helm no longer owning what its manifest left to the server. Unchanged without a record. */
    public static CanonicalJson disown(CanonicalJson content, List<ObjectNode> records) {
        ObjectNode object = content.tree();
        records.stream()
                .max(Comparator.comparingInt(
                        secret -> secret.at("/metadata/labels/version").asInt()))
                .flatMap(HelmRecord::read)
                .map(HelmRecord::manifest)
                .ifPresent(manifest -> ownedFields(object).stream()
                        .filter(field -> !mentions(manifest, field.value()))
                        .forEach(field -> field.set().remove(field.step())));
        return CanonicalJson.of(object);
    }

    private static List<OwnedField> ownedFields(JsonNode object) {
        return object.at("/metadata/managedFields")
                .valueStream()
                .filter(entry -> entry.path("manager").asText().startsWith("helm")
                        && entry.path("operation").asText().equals("Apply"))
                .flatMap(entry -> fillable(entry.at("/fieldsV1/f:spec"), object.path("spec")))
                .toList();
    }

    private static Stream<OwnedField> fillable(JsonNode owned, JsonNode spec) {
        Stream<OwnedField> ofSpec = SPEC_FIELDS.stream().flatMap(field -> ownedField(owned, spec, field));
        JsonNode ports = spec.path("ports");
        Stream<OwnedField> ofPorts = owned.path("f:ports")
                .propertyStream()
                .flatMap(port -> ownedField(port.getValue(), FieldSets.child(ports, port.getKey()), "nodePort"));
        return Stream.concat(ofSpec, ofPorts);
    }

    private static Stream<OwnedField> ownedField(JsonNode owned, JsonNode map, String field) {
        return owned instanceof ObjectNode set && set.has("f:" + field) && map.has(field)
                ? Stream.of(new OwnedField(set, "f:" + field, map.path(field)))
                : Stream.empty();
    }

    private static boolean mentions(String manifest, JsonNode value) {
        String text = (value.isArray() ? value.path(0) : value).asText();
        Pattern whole = Pattern.compile("(?<![\\w.-])" + Pattern.quote(text) + "(?![\\w.-])");
        return whole.matcher(manifest).find();
    }
}
