package dev.drover.sandbox;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Starts, finds and stops a sandbox that outlives the command that starts it. All of its state is in its folder. The
 * command's thread calls this class, and a shutdown hook may call {@link #abandon} at the same time.
 */
public final class BackgroundSandbox {
    private static final String DAEMON = "sandbox";
    private static final Duration START_TIMEOUT = Duration.ofHours(1);
    private static final Duration GRACE = Duration.ofSeconds(15);

    /** The name, version and kubeconfig of one running cluster. */
    public record RunningCluster(String name, String version, Path kubeconfig) {}

    /** What a user needs to work with a running sandbox. */
    public record RunningSandbox(RunningCluster hub, List<RunningCluster> edges, Path kubectl) {}

    private final SandboxDirectory directory;
    private final ChildProcesses background;
    private final HostEnvironment host;

    @GuardedBy("this")
    private boolean claimed;

    @GuardedBy("this")
    private boolean abandoned;

    public BackgroundSandbox(Path folder, Map<String, String> env) {
        this.directory = new SandboxDirectory(folder);
        this.background = this.directory.background();
        this.host = new HostEnvironment(env);
    }

    public static Path defaultFolder(Map<String, String> env) {
        return new HostEnvironment(env).cache().resolve("sandbox");
    }

    public Optional<RunningSandbox> running() {
        List<String> ready = lines(SandboxDaemon.READY);
        if (ready.isEmpty() || !background.isRunning(DAEMON)) {
            return Optional.empty();
        }
        List<String> names = Sandbox.clusterNames(Integer.parseInt(ready.get(0)));
        List<String> versions = ready.subList(2, ready.size());
        List<RunningCluster> clusters = IntStream.range(0, names.size())
                .mapToObj(index -> new RunningCluster(
                        names.get(index),
                        index < versions.size() ? versions.get(index) : "unknown",
                        directory.kubeconfig(names.get(index))))
                .toList();
        return Optional.of(
                new RunningSandbox(clusters.get(0), clusters.subList(1, clusters.size()), Path.of(ready.get(1))));
    }

    /** Empty for a sandbox that a release without the gateway has started. */
    public Optional<SandboxGateway> gateway() {
        GatewayCertificates certificates = new GatewayCertificates(directory.gatewayCertificates());
        return lines(SandboxDaemon.GATEWAY_PORT).stream()
                .findFirst()
                .map(port -> new SandboxGateway(Integer.parseInt(port), certificates));
    }

    /** The file that a shell sources for the settings of {@link #gateway}. */
    public Path gatewayScript() {
        return directory.gatewayScript();
    }

    /** A place for a private file, which {@link #down} removes. */
    public Path privateFile(String name) {
        return directory.state().resolve(name);
    }

    /** Starts the sandbox. Whether this fails or not, {@link #abandon} undoes it. */
    public RunningSandbox up(int edges, ClusterVersions versions, Consumer<String> progress) {
        Sandbox.requireEdges(edges);
        versions.requireClusters(edges);
        launch(edges, versions);
        AtomicInteger shown = new AtomicInteger();
        ConditionWaiter.until(START_TIMEOUT, () -> {
            boolean over =
                    !background.isRunning(DAEMON) || !lines(SandboxDaemon.READY).isEmpty();
            List<String> steps = lines(SandboxDaemon.PROGRESS);
            steps.stream().skip(shown.getAndSet(steps.size())).forEach(progress);
            return over;
        });
        return running()
                .orElseThrow(() -> new SandboxException(lines(SandboxDaemon.FAILED).stream()
                        .findFirst()
                        .orElseGet(() -> "the sandbox did not start: " + lastLogLine(DAEMON))));
    }

    /** Runs a main class of this program in a JVM of its own, which {@link #down} ends before the clusters. */
    public void spawn(String name, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>();
        // Both keep the JVM alive when the terminal closes. setsid also shields it from a later Ctrl-C.
        host.onPath("setsid").or(() -> host.onPath("nohup")).ifPresent(each -> command.add(each.toString()));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-Xms16m"));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().putAll(host.env());
        // Settings that are meant for the user's real hub must not steer anything in the sandbox.
        builder.environment().keySet().removeIf(variable -> variable.startsWith("DROVER_"));
        background.start(name, builder);
    }

    public boolean isRunning(String name) {
        return background.isRunning(name);
    }

    public Path log(String name) {
        return background.log(name);
    }

    public String lastLogLine(String name) {
        return background.lastLogLine(name);
    }

    /** Ends the recorded processes and removes the sandbox's files. Returns whether there was a sandbox. */
    public synchronized boolean down() {
        return clear(background);
    }

    /** Takes down what this object's {@link #up} started, and never a sandbox that was there before. */
    public synchronized void abandon() {
        abandoned = true;
        if (claimed) {
            down();
            claimed = false;
        }
    }

    private synchronized void launch(int edges, ClusterVersions versions) {
        if (abandoned) {
            throw new SandboxException("the sandbox was ended before it started");
        }
        if (directory.isClaimedByAnother() || background.isRunning(DAEMON)) {
            throw new SandboxException(
                    "a sandbox already runs in " + directory.root() + "; end it first with `drover sandbox down`");
        }
        // Clears what a reboot or a killed daemon has left.
        clear(directory.background());
        directory.claim();
        claimed = true;
        List<String> arguments = new ArrayList<>(List.of(directory.root().toString(), Integer.toString(edges)));
        arguments.addAll(versions.choices());
        spawn(DAEMON, SandboxDaemon.class, arguments);
    }

    private boolean clear(ChildProcesses first) {
        if (!directory.isClaimed()) {
            return false;
        }
        first.endAll(GRACE);
        directory.servers().endAll(Duration.ZERO);
        directory.remove();
        return true;
    }

    private List<String> lines(String name) {
        try {
            return Files.readAllLines(directory.state().resolve(name));
        } catch (FileSystemException e) {
            return List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
