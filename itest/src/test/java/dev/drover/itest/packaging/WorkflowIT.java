package dev.drover.itest.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Checks the GitHub workflow with the real actionlint. */
class WorkflowIT {
    private static final Path WORKFLOW = ChildProcess.PROJECT.resolve(".github/workflows/containers.yaml");

    @Test
    void actionlintFindsNothing() {
        assertThat(lint(WORKFLOW).orFail()).isEmpty();
    }

    /** actionlint passes over the scripts in silence if it cannot run ShellCheck. */
    @Test
    void aMistakeInAScriptWouldBeFound(@TempDir Path folder) throws IOException {
        String unquoted = Files.readString(WORKFLOW).replace("\"$platform\"", "$PLATFORM");

        assertThat(lint(Files.writeString(folder.resolve("broken.yaml"), unquoted))
                        .out())
                .contains("SC2206");
    }

    private static ChildProcess.Exit lint(Path workflow) {
        return new ChildProcess(
                        Stream.of(
                                TestTool.ACTIONLINT.program(), "-shellcheck", TestTool.SHELLCHECK.program(), workflow),
                        Map.of())
                .awaitExit();
    }
}
