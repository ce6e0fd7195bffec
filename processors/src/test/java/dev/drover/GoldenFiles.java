package dev.drover;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/**
 * Reads the files in {@code src/test/resources/golden}, which hold what Drover stores in clusters. Such data
 * outlives an upgrade, so when a golden test fails, correct the code and leave the file as it is.
 */
public final class GoldenFiles {
    private GoldenFiles() {}

    public static ObjectNode read(String name) {
        try (InputStream file = GoldenFiles.class.getResourceAsStream("/golden/" + name + ".json")) {
            byte[] bytes = Objects.requireNonNull(file, name).readAllBytes();
            return (ObjectNode) Json.parse(new String(bytes, StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Compares every string byte for byte. The order of an object's fields is ignored, as an API server ignores it. */
    public static void assertMatches(String name, JsonNode written) {
        assertThat(Json.write(written)).as("golden/%s.json", name).isEqualTo(Json.write(read(name)));
    }
}
