package dev.drover.itest.support.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.AsyncAssertions;
import dev.drover.kube.ApiResponse;
import dev.drover.sandbox.ConditionWaiter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** Runs a long-lived Drover command with HTTP endpoints, and keeps its port and its log across restarts. */
public abstract class RestartableDaemon {
    private final LoopbackHttp http = new LoopbackHttp();
    private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();
    private List<Object> arguments = List.of();
    private int logStart;

    RestartableDaemon() {
        // After a test run that is broken off, the process would wait for its servers for ever.
        Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
    }

    /** Starts the process and does not wait. A process that already runs with these arguments is kept. */
    public final void launchWith(List<Object> command, Map<String, String> env) {
        List<Object> wanted = new ArrayList<>(command);
        wanted.addAll(List.of("--http-port", http.port));
        if (!wanted.equals(arguments) || !isAlive()) {
            kill();
            arguments = wanted;
            processes.add(ChildProcess.drover(arguments, env));
        }
    }

    public final void awaitReady() {
        ConditionWaiter.until(AsyncAssertions.LIMIT, () -> !isAlive() || isReady());
        assertThat(get("/readyz").code())
                .as(() -> "/readyz, after\n" + process().output())
                .isEqualTo(200);
    }

    public final boolean isAlive() {
        return !processes.isEmpty() && process().isAlive();
    }

    public final boolean isReady() {
        return get("/readyz").isOk();
    }

    /** Sends SIGKILL, and returns once the process is gone. */
    public final void kill() {
        processes.forEach(ChildProcess::kill);
    }

    public final ChildProcess process() {
        return processes.get(processes.size() - 1);
    }

    /** The code is 0 if there is no answer. */
    public final ApiResponse get(String path) {
        return http.get(path);
    }

    /** Returns the host and port of the HTTP endpoints. */
    public final String address() {
        return http.address();
    }

    /** Returns what all of the processes have logged since {@link #clearLog}. */
    public final String log() {
        return processes.stream()
                .map(ChildProcess::output)
                .collect(Collectors.joining())
                .substring(logStart);
    }

    public final void clearLog() {
        logStart += log().length();
    }
}
