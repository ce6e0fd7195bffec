package dev.drover.itest.support;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.process.ChildProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Is the base of tests that apply a file of {@code config/examples/guides}, and follow its guide. */
public abstract class GuideTestBase extends EdgeConnectionTestBase {
    public static final Path EXAMPLES = ChildProcess.PROJECT.resolve("config/examples/guides");

    private final List<Path> applied = new ArrayList<>();

    @AfterEach
    final void putEdgesBack() {
        applied.forEach(file ->
                hub.kubectl("delete", "--filename", file, "--wait=false").orFail());
        fleet.edges.forEach(edge -> setEdge(edge, """
                metadata: {labels: {ring: null, zone: null, shop: null, size: null}}
                spec: {suspend: false, weight: null, valuesSecretName: null}"""));
    }

    public void apply(String file) {
        applied.add(EXAMPLES.resolve(file));
        hub.kubectl("apply", "--filename", EXAMPLES.resolve(file)).orFail();
    }

    public void patch(ObjectRef ref, String file) {
        hub.kubectl("patch", ref.kind(), ref.name(), "--type", "merge", "--patch-file", EXAMPLES.resolve(file))
                .orFail();
    }

    public void setEdge(TestCluster edge, String patch) {
        hub.patch(ObjectRef.ofEdge(edge.name()), patch);
    }

    public void setImage(ObjectRef deployment, String image) {
        hub.kubectl("-n", deployment.namespace(), "set", "image", "deploy/" + deployment.name(), "main=" + image)
                .orFail();
    }

    public void awaitImage(TestCluster edge, ObjectRef deployment, String image) {
        awaitField(edge, deployment, "/spec/template/spec/containers/0/image", image);
    }

    public void awaitProblem(ObjectRef of, TestCluster edge, String reason, String words) {
        eventually(() -> assertThat(hub.get(of).at("/status/problems"))
                .anySatisfy(problem -> assertThat(problem.toString()).contains(edge.name(), reason, words)));
    }
}
