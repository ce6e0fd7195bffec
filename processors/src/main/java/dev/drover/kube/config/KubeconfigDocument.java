package dev.drover.kube.config;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * Parses a kubeconfig's YAML or JSON into a tree whose leaves are all text, so that a token of digits stays as typed.
 * Only an extension keeps its numbers and booleans, since an exec plugin receives it as JSON. A parser's errors quote
 * the lines around the mistake, which may hold credentials, so none is passed on, not even as a cause.
 */
final class KubeconfigDocument {
    static final int MAX_BYTES = 8 << 20;
    private static final int MAX_NODES = 200_000;
    private static final int MAX_DEPTH = 50;
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    private final String displayName;
    private int nodes;

    private KubeconfigDocument(String displayName) {
        this.displayName = displayName;
    }

    /** Reads a kubeconfig, or a file that a kubeconfig refers to. */
    static byte[] read(Path file, String displayName) {
        try (InputStream in = Files.newInputStream(file)) {
            return limited(in.readNBytes(MAX_BYTES + 1), displayName);
        } catch (NoSuchFileException e) {
            throw new DroverException(displayName + " does not exist; check the path", e);
        } catch (AccessDeniedException e) {
            throw new DroverException(displayName + " may not be read by this user; check its permissions", e);
        } catch (IOException e) {
            throw new DroverException(displayName + " cannot be read (" + e.getMessage() + "); check the path", e);
        }
    }

    /** The one document in {@code bytes}; an empty object if there is none. */
    static JsonNode parse(byte[] bytes, String displayName) {
        List<Node> documents = compose(withoutJsonIndent(limited(bytes, displayName)), displayName);
        if (documents.isEmpty()) {
            return Json.object();
        }
        if (documents.size() > 1) {
            throw new DroverException(displayName + " holds several YAML documents; keep one kubeconfig in it");
        }
        if (!(documents.get(0) instanceof MappingNode)) {
            throw new DroverException(displayName + " is not a kubeconfig; it must have clusters, users and contexts");
        }
        return new KubeconfigDocument(displayName).convert(documents.get(0), 0, false);
    }

    private static byte[] limited(byte[] bytes, String displayName) {
        if (bytes.length > MAX_BYTES) {
            throw new DroverException(displayName + " is larger than 8 MiB; check that it is the right file");
        }
        return bytes;
    }

    /** Compacts JSON, since the YAML parser refuses JSON that is indented with tabs. Returns other text unchanged. */
    private static byte[] withoutJsonIndent(byte[] bytes) {
        try {
            JsonNode document = JSON.readTree(bytes);
            return document instanceof ObjectNode ? document.toString().getBytes(StandardCharsets.UTF_8) : bytes;
        } catch (IOException notJson) {
            return bytes;
        }
    }

    private static List<Node> compose(byte[] bytes, String displayName) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                .setCodePointLimit(MAX_BYTES)
                // With a small buffer, the time to scan one long value grows with the square of its length.
                .setBufferSize(bytes.length + 1)
                .build();
        String remedy = "; `kubectl config view --raw --minify --flatten` writes a good one";
        List<Node> documents = new ArrayList<>();
        try {
            for (Node node : new Compose(settings).composeAllFromInputStream(new ByteArrayInputStream(bytes))) {
                if (!isNull(node)) {
                    documents.add(node);
                }
            }
            return documents;
        } catch (MarkedYamlEngineException e) {
            String where = e.getProblemMark()
                    .map(mark -> " at line " + (mark.getLine() + 1))
                    .orElse("");
            throw new DroverException(displayName + " is not valid YAML or JSON" + where + remedy);
        } catch (YamlEngineException | IllegalArgumentException | StackOverflowError e) {
            throw new DroverException(displayName + " is not YAML or JSON text, or nests or repeats too much" + remedy);
        }
    }

    private static boolean isNull(Node node) {
        return Tag.NULL.equals(node.getTag());
    }

    private JsonNode convert(Node node, int depth, boolean keepsTypes) {
        // Aliases are expanded here, and a few of them can stand for billions of values.
        if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
            throw new DroverException(displayName + " nests or repeats too much; write it without YAML aliases");
        }
        if (node instanceof MappingNode mapping) {
            ObjectNode object = Json.object();
            for (NodeTuple entry : mapping.getValue()) {
                String key = entry.getKeyNode() instanceof ScalarNode name ? name.getValue() : "";
                JsonNode value = convert(entry.getValueNode(), depth + 1, keepsTypes || key.equals("extension"));
                if (key.equals("<<")) {
                    // A YAML merge key: the mapping's own fields win, and then the earlier of several mappings.
                    (value.isArray() ? value.valueStream() : Stream.of(value))
                            .forEach(merged -> merged.forEachEntry(object::putIfAbsent));
                } else if (keepsTypes || !isNull(entry.getValueNode())) {
                    object.set(key, value);
                }
            }
            return object;
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.array();
            sequence.getValue().forEach(item -> array.add(convert(item, depth + 1, keepsTypes)));
            return array;
        }
        String text = node instanceof ScalarNode scalar ? scalar.getValue() : "";
        JsonNode typed = keepsTypes ? typed(node.getTag(), text) : MissingNode.getInstance();
        return typed.isMissingNode() ? JsonNodeFactory.instance.textNode(text) : typed;
    }

    /** Parses a null, boolean or number. Returns a missing node for text, and for a number that JSON cannot spell. */
    private static JsonNode typed(Tag tag, String text) {
        if (Tag.NULL.equals(tag)) {
            return JsonNodeFactory.instance.nullNode();
        }
        boolean isTyped = List.of(Tag.BOOL, Tag.INT, Tag.FLOAT).contains(tag);
        return isTyped ? Json.tryParse(text.toLowerCase(Locale.ROOT)) : MissingNode.getInstance();
    }
}
