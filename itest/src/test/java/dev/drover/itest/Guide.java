package dev.drover.itest;

import static dev.drover.itest.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A test that applies one file of {@code config/examples/guides}, and follows its guide. */
abstract class Guide extends EdgeScenario {
    static final Path EXAMPLES = Child.PROJECT.resolve("config/examples/guides");

    private final List<Path> applied = new ArrayList<>();

    @AfterEach
    final void putEdgesBack() {
        applied.forEach(file ->
                hub.kubectl("delete", "--filename", file, "--wait=false").orFail());
        fleet.edges.forEach(edge -> setEdge(edge, """
                metadata: {labels: {ring: null, zone: null, shop: null, size: null}}
                spec: {suspend: false, weight: null, valuesSecretName: null}"""));
    }

    void apply(String file) {
        applied.add(EXAMPLES.resolve(file));
        hub.kubectl("apply", "--filename", EXAMPLES.resolve(file)).orFail();
    }

    void patch(Ref ref, String file) {
        hub.kubectl("patch", ref.kind(), ref.name(), "--type", "merge", "--patch-file", EXAMPLES.resolve(file))
                .orFail();
    }

    void setEdge(Site edge, String patch) {
        hub.patch(Ref.ofEdge(edge.name()), patch);
    }

    void setImage(Ref deployment, String image) {
        hub.kubectl("-n", deployment.namespace(), "set", "image", "deploy/" + deployment.name(), "main=" + image)
                .orFail();
    }

    void awaitImage(Site edge, Ref deployment, String image) {
        awaitField(edge, deployment, "/spec/template/spec/containers/0/image", image);
    }

    void awaitProblem(Ref of, Site edge, String reason, String words) {
        eventually(() -> assertThat(hub.get(of).at("/status/problems"))
                .anySatisfy(problem -> assertThat(problem.toString()).contains(edge.name(), reason, words)));
    }
}
