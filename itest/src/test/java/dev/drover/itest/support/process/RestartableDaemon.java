package dev.drover.itest.support.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.kube.http.ApiResponse;
import dev.drover.sandbox.ConditionWaiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A command of Drover's that runs until it is ended and serves HTTP, through all its restarts. */
public abstract class RestartableDaemon {
    private final LoopbackHttp http = new LoopbackHttp();
    private final List<ChildProcess> lives = new CopyOnWriteArrayList<>();
    private List<Object> arguments = List.of();
    private int logStart;

    RestartableDaemon() {
        // After a test run that is broken off, it would wait for its servers for ever.
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    /** Does not wait. A process that already runs with these arguments is kept. */
    public final void launchWith(List<Object> command, Map<String, String> env) {
        List<Object> wanted = new ArrayList<>(command);
        wanted.addAll(List.of("--http-port", http.port));
        if (!wanted.equals(arguments) || !isAlive()) {
            kill();
            arguments = wanted;
            lives.add(ChildProcess.drover(arguments, env));
        }
    }

    public final void awaitReady() {
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !isAlive() || isReady());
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
        lives.forEach(ChildProcess::kill);
    }

    public final ChildProcess process() {
        return lives.get(lives.size() - 1);
    }

    /** The code is 0 if there is no answer. */
    public final ApiResponse get(String path) {
        return http.get(path);
    }

    /** The host and port of its HTTP endpoints. */
    public final String address() {
        return http.address();
    }

    /** What it has logged since {@link #clearLog}. */
    public final String log() {
        return lives.stream()
                .map(ChildProcess::output)
                .collect(Collectors.joining())
                .substring(logStart);
    }

    public final void clearLog() {
        logStart += log().length();
    }
}
