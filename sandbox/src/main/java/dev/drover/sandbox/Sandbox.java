package dev.drover.sandbox;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a hub and edges on loopback until they are closed, or until this JVM ends.
 *
 * <pre>{@code
 * try (Sandbox sandbox = Sandbox.start(2)) {
 *     Path kubeconfig = sandbox.hub().kubeconfig();
 * }
 * }</pre>
 */
public final class Sandbox implements AutoCloseable {
    public static final int MAX_EDGES = 50;

    static final String HUB = "hub";

    private final SandboxDirectory directory;
    private final ChildProcesses servers;
    private final boolean ownsFolder;
    private final Thread onExit = new Thread(this::end, "sandbox-end");
    private volatile @Nullable SandboxBackend backend;
    private List<Cluster> clusters = List.of();

    private Sandbox(SandboxDirectory directory, boolean ownsFolder) {
        this.directory = directory;
        this.servers = directory.servers();
        this.ownsFolder = ownsFolder;
    }

    /** Starts a sandbox in a temporary folder, and waits until it is ready. The flags go to the hub's API server. */
    public static Sandbox start(int edges, String... hubFlags) {
        return start(edges, ClusterVersions.of(), hubFlags);
    }

    /** As {@link #start(int, String...)}, with chosen Kubernetes versions. Each is installed on its first use. */
    public static Sandbox start(int edges, ClusterVersions versions, String... hubFlags) {
        requireEdges(edges);
        versions.requireClusters(edges);
        SandboxDirectory directory;
        try {
            directory = new SandboxDirectory(Files.createTempDirectory("drover-sandbox-"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        directory.claim();
        return new Sandbox(directory, true)
                .run(edges, versions, List.of(hubFlags), LoggerFactory.getLogger(Sandbox.class)::info);
    }

    /** Starts in a folder that another process has claimed, and will remove. */
    static Sandbox startIn(SandboxDirectory directory, int edges, ClusterVersions versions, Consumer<String> progress) {
        return new Sandbox(directory, false).run(edges, versions, List.of(), progress);
    }

    public Cluster hub() {
        return clusters.get(0);
    }

    public List<Cluster> edges() {
        return clusters.subList(1, clusters.size());
    }

    public Path kubectl() {
        return Objects.requireNonNull(backend).kubectl();
    }

    /**
     * Returns etcd, kube-apiserver, kube-controller-manager and kubectl of the default version by name, or none if
     * containers run the servers.
     */
    public Map<String, Path> programs() {
        return backend instanceof ProcessBackend plain ? plain.programs().byName() : Map.of();
    }

    /** From now on a Job's pods run until the caller ends them. Where containers run, this changes nothing. */
    public void keepJobsRunning() {
        if (backend instanceof ProcessBackend plain) {
            plain.keepJobsRunning();
        }
    }

    /** Returns the folder of the servers' logs, which is deleted when the sandbox is closed. */
    public Path logs() {
        return directory.logs();
    }

    /** Ends every server and removes the files. Safe to repeat. */
    @Override
    public void close() {
        end();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException e) {
            LoggerFactory.getLogger(Sandbox.class).debug("The JVM is already ending", e);
        }
    }

    static String edgeName(int number) {
        return "edge-" + number;
    }

    /** The hub's name, and then each edge's. */
    static List<String> clusterNames(int edges) {
        return IntStream.rangeClosed(0, edges)
                .mapToObj(number -> number == 0 ? HUB : edgeName(number))
                .toList();
    }

    static void requireEdges(int edges) {
        if (edges < 0 || edges > MAX_EDGES) {
            throw new SandboxException("a sandbox cannot have " + edges + " edges; ask for 0 to " + MAX_EDGES);
        }
    }

    private Sandbox run(int edges, ClusterVersions versions, List<String> hubFlags, Consumer<String> progress) {
        Runtime.getRuntime().addShutdownHook(onExit);
        try {
            SandboxBackend chosen =
                    SandboxBackend.choose(new HostEnvironment(System.getenv()), directory, servers, progress);
            backend = chosen;
            clusters = chosen.start(edges, versions, hubFlags);
            return this;
        } finally {
            if (clusters.isEmpty()) {
                close();
            }
        }
    }

    private synchronized void end() {
        // An interrupted thread could neither read the pid files nor wait, and would leave the servers running.
        boolean interrupted = Thread.interrupted();
        SandboxBackend running = backend;
        if (running != null) {
            running.close();
        }
        servers.endAll(Duration.ZERO);
        if (ownsFolder) {
            directory.remove();
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
