package dev.drover.cli.read;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SequenceWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLGenerator;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.drover.cli.output.OutputOption;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.kube.http.KubeClient;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Prints one JSON or YAML list of {@code {cluster, object}}, an object at a time. As in kubectl, without managedFields.
 */
public final class DocumentFormat implements ObjectPrinter.Format {
    private final PrintWriter out;
    private final SequenceWriter list;

    private DocumentFormat(PrintWriter out, ObjectWriter writer) {
        this.out = out;
        try {
            this.list = writer.writeValuesAsArray(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static DocumentFormat json(PrintWriter out) {
        return new DocumentFormat(out, OutputOption.jsonWriter().without(JsonGenerator.Feature.AUTO_CLOSE_TARGET));
    }

    public static DocumentFormat yaml(PrintWriter out) {
        return new DocumentFormat(out, yamlWriter());
    }

    /** Quotes every text, so that no version of YAML reads one as a number or a boolean. */
    public static ObjectWriter yamlWriter() {
        return YAMLMapper.builder()
                .disable(YAMLGenerator.Feature.WRITE_DOC_START_MARKER, YAMLGenerator.Feature.SPLIT_LINES)
                .build()
                .writer()
                .without(JsonGenerator.Feature.AUTO_CLOSE_TARGET);
    }

    /** The items of a list, or else the one object. */
    static List<JsonNode> objectsIn(ObjectNode page) {
        return page.at("/metadata/name").isTextual()
                ? List.of(page)
                : page.path("items").valueStream().toList();
    }

    @Override
    public int add(String edge, ApiResource resource, ObjectNode page) {
        List<JsonNode> objects = objectsIn(page);
        try {
            for (JsonNode object : objects) {
                ObjectNode typed = KubeClient.withTypeMeta(Json.object(), resource, resource.preferredVersion());
                object.forEachEntry(typed::set);
                Json.remove(typed, "/metadata", "managedFields");
                list.write(Json.object().put("cluster", edge).set("object", typed));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return objects.size();
    }

    @Override
    public void flush() {
        out.flush();
    }

    @Override
    public void end() {
        try {
            list.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.println();
    }
}
