package dev.drover.cli.install;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.core.ObjectKey;
import dev.drover.kube.ApiPaths;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Reads the CRDs and other manifests of config/ that are built into the jar. */
public final class BundledManifests {
    private static final String FOLDER = "/drover/config/";

    private BundledManifests() {}

    public static String text(String name) {
        try (InputStream in = Objects.requireNonNull(BundledManifests.class.getResourceAsStream(FOLDER + name))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<JsonNode> read(String name) {
        ObjectMapper mapper = new ObjectMapper();
        List<JsonNode> objects = new ArrayList<>();
        new Load(LoadSettings.builder().build())
                .loadAllFromString(text(name))
                .forEach(document -> objects.add(mapper.valueToTree(document)));
        return objects;
    }

    public static JsonNode definition(String plural) {
        return read("crds/" + plural + ".yaml").get(0);
    }

    /** The objects that are created with a dialect's CRD. Most have none. */
    static List<JsonNode> defaults(String dialect, String plural) {
        String name = "defaults/" + dialect + "/" + plural + ".yaml";
        return BundledManifests.class.getResource(FOLDER + name) == null ? List.of() : read(name);
    }

    /** The collection's path. It is right only for the bundled files, whose kinds all form their plural with an "s". */
    public static String collection(JsonNode object) {
        return ApiPaths.collection(
                object.path("apiVersion").asText(),
                object.path("kind").asText().toLowerCase(Locale.ROOT) + "s",
                object.at("/metadata/namespace").asText());
    }

    static String path(JsonNode object) {
        return collection(object) + "/" + ApiPaths.escape(ObjectKey.of(object).name());
    }
}
