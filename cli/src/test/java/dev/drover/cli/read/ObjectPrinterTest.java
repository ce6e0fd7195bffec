package dev.drover.cli.read;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.ApiResource;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ObjectPrinterTest {
    private static final ApiResource PODS =
            new ApiResource(Kind.POD, "pods", List.of(), true, List.of("v1"), Set.of(), true);

    private final StringWriter out = new StringWriter();

    private static ObjectNode json(String text) {
        return (ObjectNode) Json.parse(text.replace('\'', '"'));
    }

    private static ObjectNode table(String column, String name, String cell) {
        return json("""
                {'columnDefinitions': [{'name': 'Name', 'format': 'name'}, {'name': '%s'},
                                       {'name': 'IP', 'priority': 1}],
                 'rows': [{'cells': ['%s', %s, '10.0.0.1'], 'object': {'metadata': {'namespace': 'shop'}}}]}
                """.formatted(column, name, cell));
    }

    private ObjectPrinter tables(boolean isTerminal, TableFormat.Options options) {
        return new ObjectPrinter(new PrintWriter(out), isTerminal, to -> new TableFormat(to, options));
    }

    @Test
    void rowsArePrintedAsEdgesAnswerAndOtherColumnsGetANewHeader() {
        ObjectPrinter printer = tables(false, new TableFormat.Options(false, false, false));
        printer.add("edge-10", PODS, table("Ready", "web", "null"));
        printer.add("edge-9", PODS, table("Ready", "web-longer", "'a\\u001b[2J\\nb'"));
        printer.flush("waiting");
        assertThat(out).hasToString("""
                EDGE      NAME         READY
                edge-9    web-longer   a [2J b
                edge-10   web          <none>
                """);

        printer.add("old", PODS, table("Phase", "web", "1"));
        printer.add("slow", PODS, table("Ready", "web", "true"));
        printer.flush("");
        assertThat(printer.end()).isEqualTo(4);
        assertThat(out.toString()).endsWith("""
                slow      web          true

                EDGE   NAME   PHASE
                old    web    1
                """);
    }

    @Test
    void onATerminalTheProgressMakesWayForRowsAndIsGoneAtTheEnd() {
        ObjectPrinter printer = tables(true, new TableFormat.Options(true, true, true));
        printer.flush("0 of 2");
        printer.add("a", PODS, table("Ready", "web", "1"));
        printer.flush("1 of 2");
        printer.flush("");
        assertThat(out.toString().replace("\r\033[1A\033[J", "<erased>").replaceAll("\\e\\[(J|\\?7.)", ""))
                .isEqualTo("""
                0 of 2
                <erased>EDGE   NAMESPACE   NAME      READY   IP
                a      shop        pod/web   1       10.0.0.1
                1 of 2
                <erased>""");
    }

    @Test
    void jsonIsOneListWhateverArrives() {
        ObjectPrinter printer = new ObjectPrinter(new PrintWriter(out), false, DocumentFormat::json);
        printer.add("a", PODS, json("{'items': [{'metadata': {'name': 'x', 'managedFields': [{}]}}]}"));
        printer.add("b", PODS, json("{'items': []}"));
        printer.add("c", PODS, json("{'metadata': {'name': 'x'}}"));
        printer.end();
        String object = "{'apiVersion': 'v1', 'kind': 'Pod', 'metadata': {'name': 'x'}}";
        assertThat(Json.parse(out.toString()))
                .containsExactly(
                        json("{'cluster': 'a', 'object': %s}".formatted(object)),
                        json("{'cluster': 'c', 'object': %s}".formatted(object)));

        out.getBuffer().setLength(0);
        new ObjectPrinter(new PrintWriter(out), false, DocumentFormat::json).end();
        assertThat(out).hasToString("[]\n");
    }
}
