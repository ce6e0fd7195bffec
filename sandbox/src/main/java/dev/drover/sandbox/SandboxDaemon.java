package dev.drover.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * The process that holds a {@link BackgroundSandbox} open: it marks pods, and owns any containers. It speaks to the
 * command that started it through files, since that command will be gone long before it.
 */
final class SandboxDaemon {
    /** One line for each step. */
    static final String PROGRESS = "progress";

    /** Appears at the end of a good start, with lines for the number of edges, kubectl and each cluster's version. */
    static final String READY = "ready";

    /** Appears at the end of a bad one, with the cause. */
    static final String FAILED = "failed";

    private SandboxDaemon() {}

    /** Takes the sandbox's folder, the number of edges, and any choices of {@link ClusterVersions}. */
    public static void main(String[] args) throws IOException {
        SandboxDirectory directory = new SandboxDirectory(Path.of(args[0]));
        int edges = Integer.parseInt(args[1]);
        ClusterVersions versions = ClusterVersions.of(Arrays.copyOfRange(args, 2, args.length));
        Path progress = directory.state().resolve(PROGRESS);
        try (Sandbox sandbox = Sandbox.startIn(
                directory,
                edges,
                versions,
                line -> SandboxDirectory.write(progress, line + "\n", StandardOpenOption.APPEND))) {
            List<String> ready = new ArrayList<>(List.of(
                    Integer.toString(edges),
                    sandbox.kubectl().toString(),
                    sandbox.hub().version()));
            sandbox.edges().forEach(edge -> ready.add(edge.version()));
            publish(directory, READY, String.join("\n", ready));
            // It waits for a signal. But someone who clears the cache takes the records too, and none would come.
            ConditionWaiter.until(Duration.ofDays(36_500), () -> !directory.isClaimed());
        } catch (RuntimeException e) {
            publish(directory, FAILED, Objects.requireNonNullElse(e.getMessage(), e.toString()));
            throw e;
        } finally {
            ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        }
    }

    private static void publish(SandboxDirectory directory, String name, String text) throws IOException {
        Path draft = directory.state().resolve(name + ".draft");
        SandboxDirectory.write(draft, text);
        Files.move(draft, directory.state().resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
}
