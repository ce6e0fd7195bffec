package dev.drover.cli.command;

import dev.drover.cli.terminal.CliEnvironment;
import dev.drover.cli.terminal.LauncherInfo;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.DroverException;
import dev.drover.sandbox.BackgroundSandbox;
import dev.drover.sandbox.ClusterVersions;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code --sandbox-dir} flag of the commands that start or stop a sandbox. */
final class SandboxOptions {
    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    @Option(
            names = "--sandbox-dir",
            paramLabel = "DIR",
            description = "The sandbox's folder, new or empty. Default: drover/sandbox in your cache.")
    private @Nullable Path chosen;

    Path folder() {
        return chosen().orElseGet(() -> BackgroundSandbox.defaultFolder(CliEnvironment.variables(command)));
    }

    Optional<Path> chosen() {
        return Optional.ofNullable(chosen).map(Path::toAbsolutePath);
    }

    BackgroundSandbox sandbox() {
        return new BackgroundSandbox(folder(), CliEnvironment.variables(command));
    }

    String downCommand() {
        Optional<String> flag = chosen().map(folder -> " --sandbox-dir " + Terminal.quoted(folder));
        return LauncherInfo.current().line("sandbox down") + flag.orElse("");
    }

    /** Runs work that starts the sandbox. If the work fails, or the user presses Ctrl-C, nothing is left running. */
    static void runOrTearDown(BackgroundSandbox sandbox, Runnable work) {
        AtomicBoolean interrupted = new AtomicBoolean();
        Thread onSignal = new Thread(() -> {
            interrupted.set(true);
            sandbox.abandon();
        });
        Runtime.getRuntime().addShutdownHook(onSignal);
        try {
            work.run();
        } catch (RuntimeException e) {
            sandbox.abandon();
            throw interrupted.get() ? new DroverException("interrupted; the sandbox is down", e) : e;
        }
        if (!interrupted.get()) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
        }
    }

    /** The {@code --kubernetes-version} flag of the commands that start a sandbox. */
    static final class Versions {
        static final String FLAG = "--kubernetes-version";

        @Option(
                names = FLAG,
                paramLabel = "[CLUSTER=]VERSION",
                description = "The version of one cluster, as in edge-1=1.29.4, or of all the others. Repeatable.")
        private String[] choices = {};

        ClusterVersions versions() {
            return ClusterVersions.of(choices);
        }
    }
}
