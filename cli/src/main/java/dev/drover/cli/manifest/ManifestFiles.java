package dev.drover.cli.manifest;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectLimits;
import dev.drover.core.copy.HookAnnotations;
import dev.drover.kube.ApiPaths;
import dev.drover.preview.InputManifest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/** Reads the objects in files, folders and standard input, as {@code kubectl apply -f} or Helm takes them. */
public final class ManifestFiles {
    static final int MAX_BYTES = 64 << 20;

    private static final Pattern MANIFEST = Pattern.compile("(?is)[^.].*\\.(ya?ml|json)");

    /** The comment in which Helm names a file of the chart. A chart's own comments can start the same way. */
    private static final Pattern SOURCE_COMMENT = Pattern.compile("# Source: ((?:[^:]*/)?(?:crds|templates)/.*)");

    private final InputStream standardInput;
    private final boolean isRecursive;
    private final boolean isChart;
    private final ManifestParser parser;
    private final List<InputManifest> manifests = new ArrayList<>();
    private int bytesLeft = MAX_BYTES;

    public ManifestFiles(InputStream standardInput, boolean isRecursive) {
        this(standardInput, isRecursive, false);
    }

    private ManifestFiles(InputStream standardInput, boolean isRecursive, boolean isChart) {
        this.standardInput = standardInput;
        this.isRecursive = isRecursive;
        this.isChart = isChart;
        this.parser = new ManifestParser(isChart);
    }

    /** For the output of {@code helm template}. As in Helm, a map may repeat a key, and a chart may render nothing. */
    public static ManifestFiles ofChart(InputStream standardInput, boolean isRecursive) {
        return new ManifestFiles(standardInput, isRecursive, true);
    }

    /** Reads the manifest that Helm has stored for a revision of a release. */
    public static List<InputManifest> parseHelmRecord(String manifest) {
        ManifestFiles reader = ofChart(InputStream.nullInputStream(), false);
        reader.parse(manifest, "the manifest in Helm's record of the release");
        return List.copyOf(reader.manifests);
    }

    public List<InputManifest> read(List<Path> paths) {
        for (Path path : paths) {
            boolean isStandardInput = path.toString().equals("-");
            String name = isStandardInput ? "standard input" : path.toString();
            if (name.isEmpty()) {
                throw new DroverException("-f is empty; give it a file, a folder, or - for standard input");
            }
            try {
                if (isStandardInput) {
                    read(standardInput, name);
                } else {
                    readFiles(path);
                }
            } catch (UncheckedIOException e) {
                throw unreadable(name, Objects.requireNonNull(e.getCause()));
            } catch (IOException e) {
                throw unreadable(name, e);
            }
        }
        // Helm prints a line break for a chart that renders nothing, and nothing at all when it fails.
        if (isChart && bytesLeft == MAX_BYTES) {
            throw new DroverException("the input is empty, as when `helm template` has failed or a folder needs -R;"
                    + " to plan a release with no object, give a blank line");
        }
        if (!isChart && manifests.isEmpty() && !paths.isEmpty()) {
            throw new DroverException("the input holds no object; a folder's files count if they end in .yaml, .yml or"
                    + " .json, and its folders with -R");
        }
        return List.copyOf(manifests);
    }

    private static DroverException unreadable(String name, IOException cause) {
        if (cause instanceof NoSuchFileException missing) {
            return new DroverException(missing.getFile() + " does not exist; check the path", cause);
        }
        return cause instanceof AccessDeniedException denied
                ? new DroverException(denied.getFile() + " may not be read by this user; check its permissions", cause)
                : new DroverException(name + " cannot be read (" + cause.getMessage() + "); check the path", cause);
    }

    private void readFiles(Path path) throws IOException {
        for (Path file : Files.isDirectory(path) ? filesIn(path) : List.of(path)) {
            try (InputStream in = Files.newInputStream(file)) {
                read(in, file.toString());
            }
        }
    }

    /** The folder may be a symbolic link. Links inside it are followed to files only, so none can make a loop. */
    private List<Path> filesIn(Path folder) throws IOException {
        List<Path> files = new ArrayList<>();
        try (Stream<Path> entries = Files.list(folder)) {
            for (Path entry : entries.sorted().toList()) {
                String name = entry.getFileName().toString();
                if (!Files.isDirectory(entry) && MANIFEST.matcher(name).matches()) {
                    files.add(entry);
                } else if (isRecursive && !name.startsWith(".") && Files.isDirectory(entry, NOFOLLOW_LINKS)) {
                    files.addAll(filesIn(entry));
                }
            }
        }
        return files;
    }

    private void read(InputStream in, String name) throws IOException {
        byte[] bytes = in.readNBytes(bytesLeft + 1);
        bytesLeft -= bytes.length;
        if (bytesLeft < 0) {
            throw new DroverException(name + " makes the input larger than 64 MiB; plan it in parts");
        }
        StringWriter text = new StringWriter(bytes.length);
        try {
            new YamlUnicodeReader(new ByteArrayInputStream(bytes)).transferTo(text);
        } catch (CharacterCodingException e) {
            throw new DroverException(name + " is not UTF-8 text; save it as UTF-8");
        }
        parse(text.toString(), name);
    }

    /** Helm prints one Source comment for a file from crds/, however many documents the file has. */
    private void parse(String text, String name) {
        NavigableMap<Integer, String> chartFiles = new TreeMap<>();
        List<String> lines = isChart ? text.lines().toList() : List.of();
        for (int index = 0; index < lines.size(); index++) {
            Matcher comment = SOURCE_COMMENT.matcher(lines.get(index));
            if (comment.matches()) {
                chartFiles.put(index + 1, comment.group(1));
            }
        }
        for (ManifestParser.Parsed document : parser.read(text, name)) {
            Map.Entry<Integer, String> comment = chartFiles.floorEntry(document.line());
            add(document.value(), name + ", line " + document.line(), comment == null ? "" : comment.getValue());
        }
    }

    private void add(JsonNode value, String where, String chartFile) {
        String kind = value.path("kind").asText();
        boolean isList = kind.endsWith("List") && value.has("items");
        JsonNode items = isList ? value.path("items") : value;
        if (items.isArray()) {
            for (int index = 0; index < items.size(); index++) {
                JsonNode item = items.path(index);
                if (isList && item instanceof ObjectNode object && !object.has("kind")) {
                    // An API server's list of a built-in kind names the kind only on the list.
                    object.put("kind", kind.replaceFirst("List$", "")).set("apiVersion", value.path("apiVersion"));
                }
                add(item, where + ", item " + (index + 1), chartFile);
            }
        } else if (!items.isNull()) {
            CanonicalJson object = CanonicalJson.of(checked(withHookName(items), where));
            if (object.text().length() > ObjectLimits.MAX_SIZE) {
                throw new DroverException(
                        where + ": this object " + ObjectLimits.TOO_LARGE + "; an API server takes 3 MiB by default");
            }
            manifests.add(new InputManifest(where, object, chartFile));
        }
    }

    /** Helm and Argo CD, unlike {@code kubectl apply}, create a hook that has only a {@code generateName}. */
    private static JsonNode withHookName(JsonNode object) {
        if (object.path("metadata") instanceof ObjectNode metadata
                && !metadata.hasNonNull("name")
                && metadata.path("generateName").isTextual()
                && HookAnnotations.isHook(CanonicalJson.of(object))) {
            metadata.put("name", metadata.path("generateName").asText() + "xxxxx");
        }
        return object;
    }

    private static JsonNode checked(JsonNode object, String where) {
        for (String field : List.of("apiVersion", "kind", "metadata.name")) {
            JsonNode value = object.at("/" + field.replace('.', '/'));
            if (value.asText("").isEmpty()) {
                throw new DroverException(where + ": this is no Kubernetes object, since it has no " + field);
            }
            if (!value.isTextual()) {
                throw new DroverException(where + ": its " + field + " must be text; put it in quotes");
            }
        }
        for (String field : List.of("name", "namespace")) {
            if (!ApiPaths.isSegment(object.path("metadata").path(field).asText())) {
                throw new DroverException(where + ": its metadata." + field + " is wrong; " + ApiPaths.SEGMENT_RULE);
            }
        }
        for (String field : List.of("labels", "annotations")) {
            JsonNode map = object.path("metadata").path(field);
            if (!map.isObject() && !map.isMissingNode() && !map.isNull()) {
                throw new DroverException(where + ": its metadata." + field + " must be a map");
            }
        }
        return object;
    }
}
