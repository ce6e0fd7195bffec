package dev.drover.itest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.kube.http.ApiResponse;
import dev.drover.sandbox.ConditionWaiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A command of Drover's that runs until it is ended and serves HTTP, through all its restarts. */
public abstract class Lives {
    private final Http http = new Http();
    private final List<Child> lives = new CopyOnWriteArrayList<>();
    private List<Object> arguments = List.of();
    private int logStart;

    Lives() {
        // After a test run that is broken off, it would wait for its servers for ever.
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    /** Does not wait. A process that already runs with these arguments is kept. */
    final void launchWith(List<Object> command, Map<String, String> env) {
        List<Object> wanted = new ArrayList<>(command);
        wanted.addAll(List.of("--http-port", http.port));
        if (!wanted.equals(arguments) || !isAlive()) {
            kill();
            arguments = wanted;
            lives.add(Child.drover(arguments, env));
        }
    }

    final void awaitReady() {
        ConditionWaiter.until(Waits.LIMIT, () -> !isAlive() || isReady());
        assertThat(get("/readyz").code())
                .as(() -> "/readyz, after\n" + process().output())
                .isEqualTo(200);
    }

    public final boolean isAlive() {
        return !lives.isEmpty() && process().isAlive();
    }

    public final boolean isReady() {
        return get("/readyz").isOk();
    }

    /** Sends SIGKILL, and returns once the process is gone. */
    public final void kill() {
        lives.forEach(Child::kill);
    }

    final Child process() {
        return lives.get(lives.size() - 1);
    }

    /** The code is 0 if there is no answer. */
    final ApiResponse get(String path) {
        return http.get(path);
    }

    /** The host and port of its HTTP endpoints. */
    final String address() {
        return http.address();
    }

    /** What it has logged since {@link #clearLog}. */
    public final String log() {
        return lives.stream().map(Child::output).collect(Collectors.joining()).substring(logStart);
    }

    final void clearLog() {
        logStart += log().length();
    }
}
