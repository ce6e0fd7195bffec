package dev.drover.app;

import dev.drover.core.DroverException;
import dev.drover.core.MessageText;
import dev.drover.kube.ClientExceptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Reads the YAML route files of {@code run --routes}. Any fault stops the start, because running without the user's
 * transform would rewrite every copy in the fleet.
 */
public final class UserRouteReader {
    private static final long LIMIT = 1024 * 1024;
    private static final Pattern YAML_FILE = Pattern.compile("(?i)[^.].*\\.ya?ml");

    /** One YAML document, preceded by blank lines so that line numbers are those of its file. */
    public record Source(Path file, String yaml) {
        Resource asResource() {
            return ResourceHelper.fromString(file.getFileName().toString().replaceAll("\\W", "-") + ".yaml", yaml);
        }

        DroverException broken(String cause) {
            return UserRouteReader.broken(file, cause);
        }
    }

    private UserRouteReader() {}

    public static List<Source> read(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new DroverException(
                    "the routes folder " + folder + " is not there, or is no folder; correct --routes");
        }
        List<Source> sources;
        try (Stream<Path> files = Files.list(folder)) {
            sources = files.filter(file ->
                            YAML_FILE.matcher(file.getFileName().toString()).matches())
                    .sorted()
                    .flatMap(file -> documents(file).stream())
                    .toList();
        } catch (IOException e) {
            throw new DroverException("the routes folder " + folder + " cannot be read; check its permissions", e);
        }
        if (sources.isEmpty()) {
            throw new DroverException(
                    "the routes folder " + folder + " has no .yaml file with a route; add one, or leave --routes out");
        }
        return sources;
    }

    /** Splits a file into its documents. Camel reads only one document from a file, and fails on an empty one. */
    private static List<Source> documents(Path file) {
        try {
            if (Files.size(file) > LIMIT) {
                throw broken(file, "it is larger than 1 MiB");
            }
            StringWriter read = new StringWriter();
            new YamlUnicodeReader(new ByteArrayInputStream(Files.readAllBytes(file))).transferTo(read);
            String text = read.toString();
            RouteFileLimits limits = new RouteFileLimits();
            limits.checkText(text);
            List<Source> sources = new ArrayList<>();
            for (Node node : new Compose(LoadSettings.builder().build()).composeAllFromString(text)) {
                limits.checkAliases(node);
                if (node instanceof SequenceNode list && !list.getValue().isEmpty()) {
                    sources.add(new Source(
                            file,
                            cut(
                                    text,
                                    node.getStartMark().orElseThrow(),
                                    node.getEndMark().orElseThrow())));
                } else if (!(node instanceof SequenceNode) && !node.getTag().equals(Tag.NULL)) {
                    throw broken(file, "it must be a list whose items start with '- route:' or '- from:'");
                }
            }
            return sources;
        } catch (IOException | YamlEngineException e) {
            throw broken(file, describe(e));
        }
    }

    private static String cut(String text, Mark start, Mark end) {
        return "\n".repeat(start.getLine())
                + " ".repeat(start.getColumn())
                + text.substring(
                        text.offsetByCodePoints(0, start.getIndex()), text.offsetByCodePoints(0, end.getIndex()));
    }

    /** The cause of a failure to load a route, without the parser's excerpt of the file. */
    static String describe(Throwable failure) {
        Throwable innermost = null;
        for (Throwable each = failure; each != null; each = each.getCause()) {
            innermost = each instanceof MarkedYamlEngineException ? each : innermost;
        }
        if (innermost instanceof MarkedYamlEngineException marked) {
            String line = marked.getProblemMark()
                    .map(mark -> "line " + (mark.getLine() + 1) + ": ")
                    .orElse("");
            return line
                    + (marked.getCause() == null ? marked.getProblem() : ClientExceptions.describe(marked.getCause()));
        }
        return failure instanceof CharacterCodingException
                ? "it is not UTF-8 text"
                : ClientExceptions.describe(failure);
    }

    private static DroverException broken(Path file, String cause) {
        return new DroverException(
                MessageText.oneLine("the route file " + file + " is broken: " + cause.replaceFirst("\\.\\s*$", ""))
                        + "; correct or remove it");
    }
}
