package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutWait;
import dev.drover.status.rules.RevisionHistoryCodec;
import dev.drover.status.rules.RolloutStatus;
import dev.drover.status.rules.RolloutStatusCodec;
import java.util.List;
import java.util.Optional;

/**
 * What a policy's status says of its rollout. The fleet page, the metrics and the Events all read it, so they agree.
 *
 * @param revision the number of the present revision; 0 before the first is stored
 * @param waiting its message is that of the condition RollingOut, which adds the problem of an awaited edge
 * @param failed the edges that have missed the deadline, and have not passed since
 */
public record RolloutReport(
        int revision,
        List<RolloutProgress.WaveCounts> waves,
        Optional<RolloutWait> waiting,
        List<String> failed,
        Optional<RevisionHistory.Undo> undo) {

    /** Empty if the status has neither a rollout's progress nor a revision. */
    public static Optional<RolloutReport> read(JsonNode status) {
        Optional<RolloutProgress> progress = RolloutStatusCodec.read(status);
        RevisionHistory history = RevisionHistoryCodec.read(status);
        if (progress.isEmpty() && history.revisions().isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new RolloutReport(
                history.presentNumber(),
                progress.map(RolloutProgress::byWave).orElse(List.of()),
                progress.flatMap(RolloutProgress::waiting).map(wait -> explained(wait, status)),
                progress.map(RolloutProgress::failed).orElse(List.of()),
                history.undo()));
    }

    private static RolloutWait explained(RolloutWait wait, JsonNode status) {
        JsonNode condition = Conditions.find(status, RolloutStatus.ROLLING_OUT);
        return Conditions.isTrue(condition)
                ? new RolloutWait(wait.reason(), wait.wave(), Conditions.message(condition), wait.until())
                : wait;
    }

    /** The wave that waits, counted from 1; 0 if none does. */
    public int waitingWave() {
        return waiting.map(RolloutWait::wave).orElse(0);
    }
}
