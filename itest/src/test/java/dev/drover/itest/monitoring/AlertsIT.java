package dev.drover.itest.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.itest.support.TestCluster;
import dev.drover.itest.support.process.ChildProcess;
import dev.drover.sandbox.TestTool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Checks the alert rules with the real promtool. */
class AlertsIT {
    static final Path MONITORING = ChildProcess.PROJECT.resolve("deploy/chart/monitoring");

    private static final Path RULES = MONITORING.resolve("alerts.yaml");
    private static final Path CASES = ChildProcess.PROJECT.resolve("itest/src/test/resources/alert-cases.yaml");

    static List<JsonNode> rules() throws IOException {
        List<JsonNode> rules = TestCluster.yaml(Files.readString(RULES)).findParents("alert");
        assertThat(rules).isNotEmpty();
        return rules;
    }

    @Test
    void theRulesAreValidAndFireWhenTheCasesSay() throws IOException {
        Path promtool = TestTool.PROMTOOL.program();

        assertThat(ChildProcess.run(promtool, "check", "rules", RULES)).contains(rules().size() + " rules found");
        assertThat(ChildProcess.run(promtool, "test", "rules", CASES)).contains("SUCCESS");
    }

    @Test
    void everyAlertHasACaseInWhichItFiresAndOneInWhichItDoesNot() throws IOException {
        List<JsonNode> cases = TestCluster.yaml(Files.readString(CASES)).findParents("alertname");

        assertThat(rules())
                .allSatisfy(rule -> assertThat(cases)
                        .filteredOn(each -> each.path("alertname").equals(rule.path("alert")))
                        .extracting(each -> each.path("exp_alerts").isEmpty())
                        .as("%s", rule.path("alert"))
                        .contains(true, false));
    }
}
