package dev.drover.itest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.sandbox.TestTool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** One release of Drover's chart, as the real Helm makes it. With "drover" in its name, that starts its objects'. */
record Release(Site host, String namespace, String name) {
    static final Path CHART = Child.PROJECT.resolve("deploy/chart");
    private static final Path HELM = TestTool.HELM.program();

    /** Renders the chart with no cluster, as Argo CD does. */
    static Child.Exit template(Object... flags) {
        Stream<Object> command = Stream.of(HELM, "template", "drover", CHART);
        return new Child(Stream.concat(command, Stream.of(flags)), Map.of()).awaitExit();
    }

    /** The objects of a YAML stream. */
    static List<JsonNode> objects(String yaml) {
        ObjectMapper mapper = new ObjectMapper();
        List<JsonNode> objects = new ArrayList<>();
        new Load(LoadSettings.builder().build()).loadAllFromString(yaml).forEach(document -> {
            if (document != null) {
                objects.add(mapper.valueToTree(document));
            }
        });
        return objects;
    }

    /** Starts {@code helm install}, {@code upgrade} or {@code template}. */
    Child start(String verb, Object... flags) {
        return helm(Stream.concat(Stream.of(verb, name, CHART), Stream.of(flags)));
    }

    Child.Exit run(String verb, Object... flags) {
        return start(verb, flags).awaitExit();
    }

    void uninstall() {
        helm(Stream.of("uninstall", name)).awaitExit().orFail();
    }

    Ref ref(String apiVersion, String kind, String suffix) {
        return new Ref(apiVersion, kind, namespace, name + suffix);
    }

    Ref deployment(String suffix) {
        return ref("apps/v1", "Deployment", suffix);
    }

    Ref secret(String suffix) {
        return ref("v1", "Secret", suffix);
    }

    /** The text under one key of one of its Secrets. */
    String file(String suffix, String key) {
        String encoded = host.get(secret(suffix)).required("data").required(key).asText();
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    private Child helm(Stream<Object> arguments) {
        Stream<Object> command =
                Stream.of(HELM, "--kubeconfig", host.kubeconfig(), "--namespace", namespace, "--qps=500");
        return new Child(Stream.concat(command, arguments), Map.of());
    }
}
