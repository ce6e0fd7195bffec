package dev.drover.itest.support.process;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Starts, restarts and kills the fleet's one {@code drover run}. */
public final class DroverProcess extends RestartableDaemon {
    /**
     * Turns the brake off, or one test's deletions would count against the next. A test's {@code --set} outranks this.
     */
    private static final Map<String, String> NO_BRAKE =
            Map.of("DROVER_BRAKE_OBJECTS", "off", "DROVER_BRAKE_EDGES", "off");

    private final Path admin;
    private final List<String> fixedFlags;

    /** A Drover without a gateway. */
    public DroverProcess(Path admin) {
        this(admin, List.of());
    }

    /** {@code fixedFlags} go before those of each start. */
    public DroverProcess(Path admin, List<String> fixedFlags) {
        this.admin = admin;
        this.fixedFlags = fixedFlags;
    }

    /** Returns once a Drover with these further flags is ready. A Drover that already runs with them is kept. */
    public void start(Object... flags) {
        startAs(admin, flags);
    }

    public void startAs(Path kubeconfig, Object... flags) {
        launchAs(kubeconfig, flags);
        awaitReady();
    }

    /** Starts Drover and does not wait for it. */
    public void launch(Object... flags) {
        launchAs(admin, flags);
    }

    /** Whether Drover has exited because the hub was down when it started. */
    public boolean hasExitedWithoutHub() {
        return !isAlive()
                && process().output().matches("drover: (cannot reach the hub|the hub .* is not serving).*\\R");
    }

    private void launchAs(Path kubeconfig, Object... flags) {
        List<Object> command = new ArrayList<>(List.of("run", "--kubeconfig", kubeconfig));
        command.addAll(List.of("--set", "drover.edge.unreachable-after=10s"));
        command.addAll(fixedFlags);
        command.addAll(List.of(flags));
        launchWith(command, NO_BRAKE);
    }

    public void restart() {
        kill();
        start();
    }
}
