package dev.drover.itest.monitoring;

import static dev.drover.itest.support.AsyncAssertions.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Json;
import dev.drover.itest.support.FleetTestBase;
import dev.drover.itest.support.ObjectRef;
import dev.drover.itest.support.process.ChildProcess;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests the JSON log that {@code drover.log.format=json} turns on. */
class JsonLogIT extends FleetTestBase {
    private static final String TEXT = "🐑 \"a\"\\\nb {} %n ${env:HOME} {{x}}";

    @Override
    protected Object[] droverFlags() {
        return new Object[] {
            "--set=drover.log.format=json", "--routes", ChildProcess.PROJECT.resolve("itest/src/test/resources/logging")
        };
    }

    @Test
    void everyLineIsAnObjectWithTheUsersTextAsItWasAndNoSecret() {
        ObjectRef secret = new ObjectRef("v1", "Secret", ns, "login");
        hub.apply(secret, "data: {password: aHVudGVyMg==}");
        hub.apply(settings, "data: " + Json.write(Json.object().put("text", TEXT)));
        propagate(only(edge1));
        awaitOn(settings, edge1);
        awaitProblem(edge1, secret, "RenderFailed");

        String log = drover.process().output();
        List<JsonNode> lines = parse(log.substring(0, log.lastIndexOf('\n')));
        assertThat(lines).anyMatch(line -> line.path("message").asText().startsWith("Running"));
        assertThat(lines)
                .filteredOn(line -> line.path("message").asText().equals(TEXT))
                .extracting(line -> line.path("level").asText() + " "
                        + line.path("logger_name").asText())
                .containsOnly("WARN example.heard");
        assertThat(log).doesNotContain("aHVudGVyMg", "hunter2");
    }

    @Test
    void theLineThatEndsAFailedStartIsJsonTooAndLevelsCanBeSetAsForText() {
        Map<String, String> env = Map.of(
                "DROVER_LOG_FORMAT", "json",
                "DROVER_DEBUG", "1",
                "JDK_JAVA_OPTIONS", "-Dorg.slf4j.simpleLogger.log.io.netty=debug");

        ChildProcess.Exit exit = ChildProcess.drover(
                        List.of("run", "--kubeconfig", edge1.kubeconfig(), "--http-port", 0), env)
                .awaitExit();

        List<JsonNode> lines = parse(exit.err().replaceFirst("NOTE: Picked up .*\n", ""));
        assertThat(lines).anyMatch(line -> line.path("level").asText().equals("DEBUG"));
        assertThat(lines)
                .filteredOn(line -> line.path("level").asText().equals("ERROR"))
                .singleElement()
                .satisfies(line -> {
                    assertThat(line.path("message").asText()).contains("CRDs are not installed");
                    assertThat(line.path("stack_trace").asText()).contains("RunCommand");
                });
        assertThat(exit.out()).isEmpty();
        assertThat(exit.code()).isEqualTo(1);
    }

    @Test
    void anAgentLogsJsonToo() {
        ChildProcess agent = ChildProcess.drover(
                List.of("agent", ns, "--kubeconfig", hub.kubeconfig(), "--edge-kubeconfig", edge1.kubeconfig()),
                Map.of("DROVER_LOG_FORMAT", "json", "DROVER_HTTP_PORT", "0"));
        try {
            eventually(() -> assertThat(agent.output()).contains("Serving " + ns));
        } finally {
            agent.kill();
        }
        String log = agent.output();
        assertThat(parse(log.substring(0, log.lastIndexOf('\n')))).isNotEmpty();
    }

    private static List<JsonNode> parse(String log) {
        List<JsonNode> lines = log.lines().map(Json::parse).toList();
        assertThat(lines)
                .allSatisfy(line -> assertThat(
                                OffsetDateTime.parse(line.path("@timestamp").asText()))
                        .isInThePast());
        return lines;
    }
}
