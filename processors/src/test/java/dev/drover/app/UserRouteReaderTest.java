package dev.drover.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserRouteReaderTest {
    private static final String ROUTE = "- from:\n    uri: direct:a\n    steps: []\n";

    @TempDir
    Path folder;

    private List<UserRouteReader.Source> read(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text);
        return UserRouteReader.read(folder);
    }

    @Test
    void aFileAsWindowsSavesItReadsLikeACleanOneAndKeepsItsLineNumbers() throws IOException {
        String saved = ("\ufeff---\n# 🐑\n---\n" + ROUTE + "---\n").replace("\n", "\r\n");
        assertThat(read("Route.YML", saved))
                .singleElement()
                .satisfies(source -> assertThat(source.yaml().replace("\r", "")).isEqualTo("\n\n\n" + ROUTE));
    }

    @Test
    void everyDocumentOfAFileIsLoaded() throws IOException {
        assertThat(read("two.yaml", ROUTE + "---\n" + ROUTE)).hasSize(2);
    }

    @Test
    void aFolderWithoutARouteStopsTheStart() {
        assertThatThrownBy(() -> UserRouteReader.read(folder.resolve("absent"))).hasMessageContaining("is not there");
        assertThatThrownBy(() -> read("empty.yaml", "# nothing yet\n"))
                .hasMessageContaining("has no .yaml file with a route");
    }

    @Test
    void aFileThatNestsWithoutEndIsRefusedInOneLine() {
        assertThatThrownBy(() -> read("a.yaml", "\n" + "[".repeat(100_000)))
                .hasMessageContainingAll("a.yaml", "line 2: it nests more than 200 levels deep");
        assertThatThrownBy(() -> read("a.yaml", "- from: {uri: 'direct:a', steps: &a [{filter: {steps: *a}}]}"))
                .hasMessageContaining("its aliases nest more than 200");
    }

    @Test
    void aBrokenFileIsNamedWithItsFault() {
        assertThatThrownBy(() -> read("a.yaml", ROUTE + "  - : [\n")).hasMessageContainingAll("a.yaml", "line 4");
        assertThatThrownBy(() -> read("a.yaml", "route: {}")).hasMessageContaining("must be a list");
        assertThatThrownBy(() -> read("a.yaml", "#".repeat(2 << 20))).hasMessageContaining("larger than 1 MiB");
    }
}
