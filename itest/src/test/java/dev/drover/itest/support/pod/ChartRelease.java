package dev.drover.itest.support.pod;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.TestTool;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Installs, upgrades and reads one release of Drover's chart with the real Helm. The release's name must contain
 * "drover", so that the names of its objects start with it.
 */
public record ChartRelease(TestCluster host, String namespace, String name) {
    public static final Path CHART = ChildProcess.PROJECT.resolve("deploy/chart");
    private static final Path HELM = TestTool.HELM.program();

    /** Renders the chart with no cluster, as Argo CD does. */
    public static ChildProcess.Exit template(Object... flags) {
        Stream<Object> command = Stream.of(HELM, "template", "drover", CHART);
        return new ChildProcess(Stream.concat(command, Stream.of(flags)), Map.of()).awaitExit();
    }

    /** Parses the objects of a YAML stream. */
    public static List<JsonNode> objects(String yaml) {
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
    public ChildProcess start(String verb, Object... flags) {
        return helm(Stream.concat(Stream.of(verb, name, CHART), Stream.of(flags)));
    }

    public ChildProcess.Exit run(String verb, Object... flags) {
        return start(verb, flags).awaitExit();
    }

    public void uninstall() {
        helm(Stream.of("uninstall", name)).awaitExit().orFail();
    }

    public ObjectRef ref(String apiVersion, String kind, String suffix) {
        return new ObjectRef(apiVersion, kind, namespace, name + suffix);
    }

    public ObjectRef deployment(String suffix) {
        return ref("apps/v1", "Deployment", suffix);
    }

    public ObjectRef secret(String suffix) {
        return ref("v1", "Secret", suffix);
    }

    /** Returns the text under one key of one of the release's Secrets. */
    public String file(String suffix, String key) {
        String encoded = host.get(secret(suffix)).required("data").required(key).asText();
        return new String(Base64.getDecoder().decode(encoded), UTF_8);
    }

    private ChildProcess helm(Stream<Object> arguments) {
        Stream<Object> command =
                Stream.of(HELM, "--kubeconfig", host.kubeconfig(), "--namespace", namespace, "--qps=500");
        return new ChildProcess(Stream.concat(command, arguments), Map.of());
    }
}
