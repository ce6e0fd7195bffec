package dev.drover.itest.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Checks that the YAML in the guides is taken from the example files, which the integration tests apply. */
class GuideExcerptsTest {
    private static final Pattern YAML_BLOCK =
            Pattern.compile("(?ms)^( *<!-- not an example file -->\\n+)?( *)```yaml\\n(.*?)^ *```");

    @Test
    void eachYamlBlockInAGuideIsFromAnExampleFileOrSaysThatItIsNot() throws IOException {
        List<String> examples = new ArrayList<>();
        for (Path file : ProjectFiles.under("config/examples", ".*\\.(yaml|sh)")) {
            examples.add(Files.readString(file));
        }
        List<String> excerpts = new ArrayList<>();
        for (Path guide : ProjectFiles.under("docs/guides", ".*\\.md")) {
            YAML_BLOCK
                    .matcher(Files.readString(guide))
                    .results()
                    .filter(block -> block.group(1) == null)
                    .forEach(block ->
                            excerpts.add(block.group(3).indent(-block.group(2).length())));
        }
        assertThat(excerpts)
                .isNotEmpty()
                .filteredOn(excerpt -> examples.stream().noneMatch(example -> example.contains(excerpt)))
                .as("the YAML blocks that are in no file under config/examples")
                .isEmpty();
    }
}
