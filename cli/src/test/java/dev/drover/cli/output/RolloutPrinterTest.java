package dev.drover.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.cli.output.RolloutOverview.Phase;
import dev.drover.cli.terminal.LiveRegion;
import dev.drover.cli.terminal.Terminal;
import dev.drover.core.Json;
import dev.drover.spi.RolloutProgress.WaveCounts;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the phase that a policy's conditions give, and how a rollout is shown on a terminal and elsewhere. */
class RolloutPrinterTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    private final StringWriter text = new StringWriter();
    private final PrintWriter out = new PrintWriter(text);

    private static RolloutOverview soaking(String message, WaveCounts... waves) {
        String until = NOW.plusSeconds(192).toString();
        return new RolloutOverview("shop", 2, Phase.PROGRESSING, "Soak", message, until, List.of(waves), List.of());
    }

    @ParameterizedTest
    @CsvSource({
        "Ready,         False, Complete,   False, COMPLETE",
        "NotReady,      False, Complete,   False, COMPLETE",
        "Pending,       False, Complete,   False, PENDING",
        "Invalid,       False, Complete,   False, PENDING",
        "NoEdges,       False, Idle,       False, PROGRESSING",
        "NoGrant,       False, NoGrant,    True,  PENDING",
        "Held,          True,  Approval,   False, PROGRESSING",
        "RolloutFailed, True,  Failed,     False, HALTED",
        "RolledBack,    True,  Updating,   True,  ROLLED_BACK"
    })
    void theConditionsGiveThePhase(String ready, String isRolling, String reason, String isUndone, Phase phase) {
        PolicyRolloutStatus status =
                new PolicyRolloutStatus(Json.parse("""
                {"status": {"conditions": [{"type": "Ready", "reason": "%s"},
                  {"type": "RollingOut", "status": "%s", "reason": "%s"}, {"type": "RolledBack", "status": "%s"}]}}
                """.formatted(ready, isRolling, reason, isUndone)));
        assertThat(RolloutOverview.of(status).phase()).isEqualTo(phase);
    }

    @Test
    void aLogGetsOneLineForEachChangeAndNoneAsTimePasses() {
        RolloutPrinter printer = new RolloutPrinter(new Terminal(out, ""), Optional.empty());
        WaveCounts canary = new WaveCounts(1, 1, 1, 0);
        printer.show(soaking("it soaks", canary, new WaveCounts(9, 3, 0, 0)), NOW);
        printer.show(soaking("it soaks", canary, new WaveCounts(9, 3, 0, 0)), NOW.plusSeconds(5));
        printer.show(soaking("it soaks", canary, new WaveCounts(9, 4, 0, 1)), NOW.plusSeconds(6));
        assertThat(text.toString().lines())
                .containsExactly(
                        "revision 2, wave 1: 1/1 updated, 1 passed",
                        "revision 2, wave 2: 3/9 updated, 0 passed",
                        "it soaks (3m12s left)",
                        "revision 2, wave 2: 4/9 updated, 0 passed, 1 failed");
    }

    @Test
    void aTerminalIsRedrawnOverAllTheRowsThatALongMessageTook() {
        RolloutPrinter printer = new RolloutPrinter(new Terminal(out, ""), Optional.of(new LiveRegion(out)));
        RolloutOverview rollout =
                soaking("\033[2J" + " word".repeat(20), new WaveCounts(1000, 700, 500, 1), new WaveCounts(0, 0, 0, 0));
        printer.show(rollout, NOW);
        printer.show(rollout, NOW.plusSeconds(190));
        assertThat(text.toString())
                .contains("wave 1 [##########!===......] 700/1000", "no edge", "\033[5A", "(2s left)")
                .doesNotContain("\033[2J");
    }
}
