package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.Reply;
import dev.drover.sandbox.Waiting;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The fleet's one {@code drover run}, through all its restarts. */
public final class RunningDrover {
    /** One test's deletions would count against the next. A test's own {@code --set} outranks these. */
    private static final Map<String, String> NO_BRAKE =
            Map.of("DROVER_BRAKE_OBJECTS", "off", "DROVER_BRAKE_EDGES", "off");

    private final Http http = new Http();
    private final Path admin;
    private final List<Child> lives = new CopyOnWriteArrayList<>();
    private List<Object> arguments = List.of();
    private int logStart;

    RunningDrover(Path admin) {
        this.admin = admin;
        // After a test run that is broken off, it would wait for its hub for ever.
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    /** Returns once a Drover with these further flags is ready. One that already runs with them is kept. */
    public void start(Object... flags) {
        startAs(admin, flags);
    }

    void startAs(Path kubeconfig, Object... flags) {
        launchAs(kubeconfig, flags);
        Waiting.until(Waits.LIMIT, () -> !isAlive() || isReady());
        assertThat(get("/readyz").code()).as("/readyz").isEqualTo(200);
    }

    /** Starts it and does not wait. */
    public void launch() {
        launchAs(admin);
    }

    public boolean isAlive() {
        return process().isAlive();
    }

    /** Whether it has exited because the hub was away when it started. */
    public boolean hasMissedTheHub() {
        return !isAlive()
                && process().output().matches("drover: (cannot reach the hub|the hub .* is not serving).*\\R");
    }

    public boolean isReady() {
        return get("/readyz").isOk();
    }

    private void launchAs(Path kubeconfig, Object... flags) {
        List<Object> wanted = new ArrayList<>(List.of("run", "--kubeconfig", kubeconfig, "--http-port", http.port));
        wanted.addAll(List.of("--set", "drover.edge.unreachable-after=10s"));
        wanted.addAll(List.of(flags));
        if (!wanted.equals(arguments) || !process().isAlive()) {
            kill();
            arguments = wanted;
            lives.add(Child.drover(arguments, NO_BRAKE));
        }
    }

    public void kill() {
        lives.forEach(Child::kill);
    }

    void restart() {
        kill();
        start();
    }

    Child process() {
        return lives.get(lives.size() - 1);
    }

    /** The code is 0 if there is no answer. */
    Reply get(String path) {
        return http.get(path);
    }

    /** The host and port of its HTTP endpoints. */
    String address() {
        return http.address();
    }

    /** What it has logged since {@link #clearLog}. */
    public String log() {
        return lives.stream().map(Child::output).collect(Collectors.joining()).substring(logStart);
    }

    void clearLog() {
        logStart += log().length();
    }
}
