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
import java.util.function.Consumer;

/**
 * Runs the process behind a {@link BackgroundSandbox}, which starts the servers and writes the status of pods and
 * claims. It reports to the command that started it through files, since it outlives that command.
 */
final class SandboxDaemon {
    /** Names the file that has a line for each step of the start. */
    static final String PROGRESS = "progress";

    /** Names the file of a successful start, with lines for the number of edges, kubectl and each cluster's version. */
    static final String READY = "ready";

    /** Names the file with the port that the daemon keeps free for the gateway. */
    static final String GATEWAY_PORT = "gateway-port";

    /** Names the file of a failed start, which holds the cause. */
    static final String FAILED = "failed";

    private SandboxDaemon() {}

    /** Takes the sandbox's folder, the number of edges, and any choices of {@link ClusterVersions}. */
    public static void main(String[] args) throws IOException {
        SandboxDirectory directory = new SandboxDirectory(Path.of(args[0]));
        int edges = Integer.parseInt(args[1]);
        ClusterVersions versions = ClusterVersions.of(Arrays.copyOfRange(args, 2, args.length));
        Path progress = directory.state().resolve(PROGRESS);
        Consumer<String> report = line -> SandboxDirectory.write(progress, line + "\n", StandardOpenOption.APPEND);
        try (Sandbox sandbox = Sandbox.startIn(directory, edges, versions, report)) {
            SandboxGateway gateway = SandboxGateway.create(directory.gatewayCertificates());
            SandboxDirectory.write(directory.gatewayScript(), gateway.toScript());
            publish(directory, GATEWAY_PORT, Integer.toString(gateway.port()));
            String kubectl = sandbox.kubectl().toString();
            List<String> ready = new ArrayList<>(
                    List.of(Integer.toString(edges), kubectl, sandbox.hub().version()));
            sandbox.edges().forEach(edge -> ready.add(edge.version()));
            publish(directory, READY, String.join("\n", ready));
            // A signal normally ends the daemon. If someone clears the cache, the pid files go and no signal comes.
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
