package dev.drover.benchmark.process;

import dev.drover.sandbox.Cluster;
import dev.drover.sandbox.Ports;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs Drover's commands through the {@code drover} launcher script, as a user would. */
public final class DroverLauncher {
    private static final String JAVA_OPTS = "DROVER_JAVA_OPTS";
    private static final Pattern ARGUMENT = Pattern.compile("(?m)^argv\\[\\d+] = (.*)$");

    private final Path script;
    private final Path folder;

    public DroverLauncher(Path script, Path folder) {
        this.script = script.toAbsolutePath();
        this.folder = folder;
    }

    public void install(Path kubeconfig) {
        runToCompletion(List.of("install", "--kubeconfig", kubeconfig.toString()));
    }

    public void joinPush(Path kubeconfig, Cluster edge) {
        runToCompletion(
                List.of("join", edge.name(), "--edge-kubeconfig=" + edge.kubeconfig(), "--kubeconfig=" + kubeconfig));
    }

    public void joinPull(Path kubeconfig, String edge, Path credentials) {
        runToCompletion(
                List.of("join", edge, "--pull", "--agent-kubeconfig=" + credentials, "--kubeconfig=" + kubeconfig));
    }

    private void runToCompletion(List<String> arguments) {
        ProcessBuilder builder = command(arguments);
        // The user's JVM options are meant for profiling `drover run`.
        builder.environment().remove(JAVA_OPTS);
        new BenchProcess(builder, folder.resolve(arguments.get(0) + ".log")).awaitSuccess();
    }

    public BenchProcess get(Path kubeconfig, String namespace, List<String> more, Path output) {
        List<String> arguments = new ArrayList<>(List.of("get", "--kubeconfig=" + kubeconfig, "-n", namespace));
        arguments.addAll(more);
        ProcessBuilder builder = command(arguments);
        builder.environment().remove(JAVA_OPTS);
        return new BenchProcess(builder, output);
    }

    public BenchProcess agent(Cluster edge, Path credentials, String options, Path log) {
        ProcessBuilder builder = command(List.of(
                "agent",
                edge.name(),
                "--kubeconfig=" + credentials,
                "--edge-kubeconfig=" + edge.kubeconfig(),
                "--http-port=" + Ports.free(1).get(0)));
        builder.environment().put(JAVA_OPTS, options);
        return new BenchProcess(builder, log);
    }

    public BenchProcess run(Path kubeconfig, int httpPort, String options, Map<String, String> properties, Path log) {
        List<String> arguments = new ArrayList<>(List.of("run", "--kubeconfig", kubeconfig.toString()));
        arguments.addAll(List.of("--http-port", Integer.toString(httpPort)));
        properties.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
        ProcessBuilder builder = command(arguments);
        builder.environment().merge(JAVA_OPTS, options, (profiling, common) -> common + " " + profiling);
        return new BenchProcess(builder, log);
    }

    /**
     * Returns the JVM flags of {@code drover run}, by making Java print its arguments and stop before the main class.
     */
    public List<String> javaFlags(String options) {
        ProcessBuilder builder = command(List.of("run"));
        builder.environment().putAll(Map.of(JAVA_OPTS, options + " --dry-run", "_JAVA_LAUNCHER_DEBUG", "1"));
        List<String> all = ARGUMENT.matcher(new BenchProcess(builder, folder.resolve("flags.log")).awaitSuccess())
                .results()
                .map(line -> line.group(1))
                .toList();
        // The archive of classes fits Drover's class path only.
        return all.subList(1, all.indexOf("--dry-run")).stream()
                .filter(flag -> !flag.matches("-Ddrover\\..*|-XX:SharedArchiveFile=.*|-Xlog:cds.*"))
                .toList();
    }

    private ProcessBuilder command(List<String> arguments) {
        return new ProcessBuilder(
                Stream.concat(Stream.of(script.toString()), arguments.stream()).toList());
    }
}
