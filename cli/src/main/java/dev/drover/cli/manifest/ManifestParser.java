package dev.drover.cli.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.cli.manifest.YamlDocuments.SizeLimit;
import dev.drover.core.DroverException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Parses the YAML or JSON files of one {@code plan -f}. A parser's errors can quote a Secret, so none is shown. */
final class ManifestParser {
    /** A document, and the line on which it starts. */
    record Parsed(JsonNode value, int line) {}

    private static final Pattern OPENS_AS_JSON = Pattern.compile("\\s*+[\\[{]");
    private static final Pattern QUOTED_KEY = Pattern.compile("[\\s\\[{]++\"");

    private final boolean allowsRepeatedKeys;
    private final SizeLimit sizeLimit = new SizeLimit();
    private final ObjectMapper json = new ObjectMapper(JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(SizeLimit.MAX_DEPTH)
                    .maxTokenCount(SizeLimit.MAX_VALUES)
                    .maxNameLength(ManifestFiles.MAX_BYTES)
                    .maxStringLength(ManifestFiles.MAX_BYTES)
                    .build())
            .build());

    /** Where a YAML map may repeat a key, the last value counts. */
    ManifestParser(boolean allowsRepeatedKeys) {
        this.allowsRepeatedKeys = allowsRepeatedKeys;
    }

    /** As in kubectl, text that opens like JSON is tried as JSON first: YAML accepts neither tabs nor a JSON stream. */
    List<Parsed> read(String text, String name) {
        if (!OPENS_AS_JSON.matcher(text).lookingAt()) {
            return new YamlDocuments(text, name, sizeLimit, allowsRepeatedKeys).read();
        }
        List<Parsed> documents = new ArrayList<>();
        try (JsonParser parser = json.createParser(text)) {
            while (parser.nextToken() != null) {
                int line = parser.currentTokenLocation().getLineNr();
                documents.add(new Parsed(json.readTree(parser), line));
            }
            return documents;
        } catch (StreamConstraintsException e) {
            throw SizeLimit.exceeded(name);
        } catch (JsonProcessingException notJson) {
            return asYaml(text, name, notJson.getLocation().getLineNr());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<Parsed> asYaml(String text, String name, int jsonLine) {
        try {
            return new YamlDocuments(text, name, sizeLimit, allowsRepeatedKeys).read();
        } catch (DroverException notYaml) {
            boolean isMeantAsJson = QUOTED_KEY.matcher(text).lookingAt() && !text.contains("\n---");
            throw isMeantAsJson
                    ? new DroverException(
                            name + ", line " + jsonLine + ": this is not valid JSON; check its commas and quotes,"
                                    + " and that it has no comment or repeated key")
                    : notYaml;
        }
    }
}
