package dev.drover.itest.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests what happens when a user's route uses up the heap of a plain {@code java -jar}, and Camel catches the error.
 */
@Tag("slow")
class OutOfMemoryIT extends FleetTestBase {
    /** One allocation that is too large, while much of the heap is free. */
    private static final String AT_ONCE = """
            [{setBody: {constant: x}}, {loop: {constant: 40, steps: [{setBody: {simple: "${body}${body}"}}]}}]""";

    /** The heap fills with values that stay in use, and the route hides the error from Drover. */
    private static final String BY_DEGREES = """
            [{setBody: {constant: x}}, {loop: {constant: 17, steps: [{setBody: {simple: "${body}${body}"}}]}},
             {setVariable: {name: "global:all", simple: "${empty(list)}"}},
             {doTry: {steps: [{loop: {constant: 9999, steps: [
                        {script: {simple: "${variable.global:all.add(${body.toUpperCase()})}"}}]}}],
                      doCatch: [{exception: [java.lang.Throwable], steps: [{stop: {}}]}]}}]""";

    @ParameterizedTest(name = "{index}")
    @ValueSource(strings = {AT_ONCE, BY_DEGREES})
    void theProcessExits(String steps, @TempDir Path routes) throws IOException {
        Files.writeString(
                routes.resolve("greedy.yaml"),
                "[{from: {uri: 'kamelet:hub-source?kinds=Namespace', steps: %s}}]".formatted(steps));

        drover.launchWith(
                List.of("run", "--kubeconfig", hub.kubeconfig(), "--routes", routes),
                Map.of("JAVA_TOOL_OPTIONS", "-Xmx128m"));

        ChildProcess.Exit exit = drover.process().awaitExit();
        assertThat(exit.code()).as(exit.err()).isEqualTo(3);
        assertThat(exit.err()).contains("drover: out of memory");
    }
}
