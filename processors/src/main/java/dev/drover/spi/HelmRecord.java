package dev.drover.spi;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * One revision of a Helm release, decoded from the Secret in which Helm stores it.
 *
 * @param manifest the rendered templates, as YAML documents
 * @param hooks the YAML of each hook
 */
public record HelmRecord(String manifest, List<String> hooks) {
    /** Bounds the decompressed record. The compressed one is at most 1 MiB. */
    private static final int MAX_BYTES = 64 << 20;

    private static final Pattern DOCUMENT_SEPARATOR = Pattern.compile("(?md)^---");

    /** The objects that a record lists. They are not complete if one of its documents cannot be read. */
    public record Contents(Set<ObjectKey> objects, boolean isComplete) {
        public static final Contents UNREADABLE = new Contents(Set.of(), false);
    }

    /** Empty if the record is damaged. Helm compresses it and encodes it in base64, and the Secret encodes it again. */
    public static Optional<HelmRecord> read(JsonNode secret) {
        Base64.Decoder base64 = Base64.getDecoder();
        String encoded = secret.at("/data/release").asText();
        try (InputStream json = new GZIPInputStream(new ByteArrayInputStream(base64.decode(base64.decode(encoded))))) {
            byte[] bytes = json.readNBytes(MAX_BYTES);
            JsonNode release = Json.parse(bytes, 0, bytes.length);
            return Optional.of(new HelmRecord(
                    release.path("manifest").asText(), release.path("hooks").findValuesAsText("manifest")));
        } catch (IOException | IllegalArgumentException | DroverException damaged) {
            return Optional.empty();
        }
    }

    /** An object whose YAML has no namespace has none in its key, though Helm may put it in the release's. */
    public Contents contents() {
        Set<ObjectKey> objects = new HashSet<>();
        boolean isComplete = true;
        Stream<String> texts = Stream.concat(Stream.of(manifest), hooks.stream());
        for (String document : texts.flatMap(DOCUMENT_SEPARATOR::splitAsStream).toList()) {
            try {
                keysIn(parse(document)).forEach(objects::add);
            } catch (YamlEngineException | StackOverflowError unreadable) {
                isComplete = false;
            }
        }
        return new Contents(Set.copyOf(objects), isComplete);
    }

    private static @Nullable Object parse(String document) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setAllowDuplicateKeys(true)
                .setCodePointLimit(MAX_BYTES)
                .setBufferSize(document.length() + 1)
                .setMaxAliasesForCollections(1000)
                .build();
        return new Load(settings).loadFromString(document);
    }

    /** Helm applies the items of a list, such as a {@code ConfigMapList}, one by one. */
    private static Stream<ObjectKey> keysIn(@Nullable Object document) {
        Stream<?> objects =
                field(document, "items") instanceof List<?> items ? items.stream() : Stream.ofNullable(document);
        return objects.map(HelmRecord::keyOf);
    }

    private static ObjectKey keyOf(@Nullable Object object) {
        Kind kind = Kind.of(text(object, "apiVersion"), text(object, "kind"));
        Object metadata = field(object, "metadata");
        return new ObjectKey(
                kind, kind.equals(Kind.NAMESPACE) ? "" : text(metadata, "namespace"), text(metadata, "name"));
    }

    private static @Nullable Object field(@Nullable Object parent, String name) {
        return parent instanceof Map<?, ?> map ? map.get(name) : null;
    }

    private static String text(@Nullable Object parent, String name) {
        return field(parent, name) instanceof String text ? text : "";
    }

    /** Shows no content, since a manifest may hold a Secret. */
    @Override
    public String toString() {
        return "HelmRecord[" + manifest.length() + " characters]";
    }
}
