package dev.drover.routes;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.routes.support.MemoryHub;
import dev.drover.settings.Settings;
import dev.drover.spi.Dialect;
import dev.drover.spi.DialectSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One lint over all route files and kamelets. */
class CatalogTest {
    private static final Pattern PARAMETER = Pattern.compile("\\{\\{(\\w+)}}");

    private static List<Path> files(String folder) throws IOException {
        try (Stream<Path> files = Files.list(Path.of(folder))) {
            return files.filter(file -> file.toString().endsWith(".yaml")).toList();
        }
    }

    @Test
    void everyRouteFileIsLoadedByRunByTheAgentOrForADialect() throws IOException {
        Properties all = Settings.load(Map.of(), Map.of()).all();
        String loaded = all.getProperty("camel.main.routes-include-pattern") + "," + all.getProperty("agent.routes")
                + "," + all.getProperty("preview.routes");
        for (Dialect dialect : DialectSet.optional()) {
            loaded += ",classpath:drover/routes/" + dialect.name() + ".yaml";
        }
        assertThat(files("."))
                .map(file -> "classpath:drover/routes/" + file.getFileName())
                .hasSameElementsAs(List.of(loaded.split(",")));
    }

    /** Camel fills a placeholder that has no value from the environment, where OWNER or TIMEOUT may mean anything. */
    @Test
    void everyParameterOfAKameletHasADefault() throws IOException {
        assertThat(files("../kamelets")).isNotEmpty().allSatisfy(file -> {
            JsonNode kamelet = MemoryHub.yaml(Files.readString(file));
            assertThat(kamelet.at("/spec/definition/properties")).allMatch(property -> property.hasNonNull("default"));
            assertThat(kamelet.at("/spec/template").toString()).doesNotContain("{{?");
        });
    }

    @Test
    void everyKameletDescribesExactlyTheParametersThatItUses() throws IOException {
        assertThat(files("../kamelets")).hasSize(5).allSatisfy(file -> {
            JsonNode kamelet = MemoryHub.yaml(Files.readString(file));
            JsonNode properties = kamelet.at("/spec/definition/properties");
            List<String> used = PARAMETER
                    .matcher(kamelet.at("/spec/template").toString())
                    .results()
                    .map(found -> found.group(1))
                    .toList();
            assertThat(file).hasFileName(kamelet.at("/metadata/name").asText() + ".kamelet.yaml");
            assertThat(Json.strings(kamelet.at("/spec/dependencies")))
                    .contains("mvn:dev.drover:drover-kamelets:" + System.getProperty("project.version"));
            assertThat(properties.fieldNames()).toIterable().containsExactlyInAnyOrderElementsOf(used);
            assertThat(properties)
                    .allSatisfy(property ->
                            assertThat(property.fieldNames()).toIterable().contains("title", "description", "type"));
        });
    }
}
