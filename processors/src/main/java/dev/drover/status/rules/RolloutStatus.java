package dev.drover.status.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.MessageText;
import dev.drover.core.ProblemEntry;
import dev.drover.core.ProblemReason;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.PolicySummary;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutProgress;
import dev.drover.spi.RolloutSummary;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The part of a policy's status that its rollout gives: progress, revisions, and the conditions that explain them. */
public final class RolloutStatus {
    /** The condition that is True while a rollout is under way. Its reason says what the rollout waits for. */
    public static final String ROLLING_OUT = "RollingOut";

    /** The condition that is True while an undo is in force, and the reason for which the policy is not Ready then. */
    public static final String ROLLED_BACK = "RolledBack";

    private static final int MAX_LEFT = 20;

    private final ObjectNode stored;
    private final PolicySummary summary;
    private final Optional<RolloutSummary> rollout;
    private final Optional<RolloutProgress> progress;

    /** Until the rollout has been reconciled after a start, the stored status stands in for what is not yet known. */
    RolloutStatus(HubObject policy, PolicySummary summary) {
        this.stored = policy.status().tree();
        this.summary = summary;
        this.rollout = Optional.ofNullable(summary.rollout());
        this.progress = rollout.flatMap(RolloutSummary::progress).or(() -> RolloutStatusCodec.read(stored));
    }

    void putInto(ObjectNode status) {
        progress.ifPresent(each -> status.set(RolloutStatusCodec.ROLLOUT, RolloutStatusCodec.of(each)));
        RolloutSummary known = rollout.orElse(null);
        if (known == null) {
            status.setAll(stored.deepCopy().retain(RevisionHistoryCodec.REVISIONS, RevisionHistoryCodec.ROLLED_BACK));
            return;
        }
        RevisionHistoryCodec.putInto(status, known.history());
        for (JsonNode each : status.path(RevisionHistoryCodec.REVISIONS)) {
            int number = each.path("revision").asInt();
            ObjectNode revision =
                    ((ObjectNode) each).put("edges", known.edgesByRevision().getOrDefault(number, 0));
            if (known.lost().contains(number)) {
                revision.put("lost", true);
            }
        }
        known.leftByUndo().stream()
                .limit(MAX_LEFT)
                .forEach(left -> status.withObjectProperty(RevisionHistoryCodec.ROLLED_BACK)
                        .withArrayProperty("left")
                        .add(left));
    }

    Stream<ObjectNode> conditions() {
        return Stream.concat(rollingOut().stream(), rolledBack().stream());
    }

    private Optional<ObjectNode> rollingOut() {
        if (progress.isEmpty()
                || rollout.map(each -> each.history().revisions().isEmpty()).orElse(true)) {
            return storedCondition(ROLLING_OUT);
        }
        Optional<ObjectNode> ungranted = PolicyStatus.withoutGrant(ROLLING_OUT, summary);
        if (ungranted.isPresent()) {
            return ungranted;
        }
        if (waiting().isPresent()) {
            RolloutWait wait = waiting().get();
            return Optional.of(Conditions.of(ROLLING_OUT, true, wait.reason().text(), describe(wait)));
        }
        RevisionHistory history = rollout.orElseThrow().history();
        List<String> failed = progress.get().failed();
        String remark = failed.isEmpty() ? "" : ", though it failed on " + MessageText.firstFew(failed);
        String present = "revision " + history.presentNumber();
        if (history.undo().isPresent()) {
            return Optional.of(Conditions.of(ROLLING_OUT, false, ROLLED_BACK, "an undo holds " + present + " back"));
        }
        return Optional.of(
                history.present().orElseThrow().hasPassed()
                        ? Conditions.of(ROLLING_OUT, false, "Complete", present + " is rolled out" + remark)
                        : Conditions.of(ROLLING_OUT, false, "Idle", present + " has no object, or no edge to go to"));
    }

    private Optional<ObjectNode> rolledBack() {
        if (rollout.isEmpty()) {
            return storedCondition(ROLLED_BACK);
        }
        List<String> left = rollout.get().leftByUndo();
        return rollout.get().history().undo().map(undo -> {
            String cause = undo.isAutomatic() ? "missed its deadline" : "was undone";
            String message = "revision " + undo.from() + " " + cause + ", so every edge is sent revision " + undo.to()
                    + " until an object that was taken back changes again, or `drover rollout resume`"
                    + (left.isEmpty() ? "" : "; left as they are: " + MessageText.firstFew(left));
            return Conditions.of(ROLLED_BACK, true, undo.isAutomatic() ? "DeadlineMissed" : "Undo", message);
        });
    }

    private Optional<ObjectNode> storedCondition(String type) {
        return Conditions.find(stored, type) instanceof ObjectNode found ? Optional.of(found) : Optional.empty();
    }

    private Optional<RolloutWait> waiting() {
        return progress.flatMap(RolloutProgress::waiting);
    }

    /** What the rollout waits for, with the first problem of an edge that it waits for. */
    private String describe(RolloutWait wait) {
        Set<String> awaited = Set.copyOf(
                wait.reason() == Reason.FAILED
                        ? progress.orElseThrow().failed()
                        : progress.orElseThrow().waitingFor());
        boolean isAboutEdges =
                Set.of(Reason.NOT_READY, Reason.FAILED, Reason.UNREACHABLE).contains(wait.reason());
        return wait.message()
                + summary.problems().stream()
                        .filter(entry -> isAboutEdges && awaited.contains(entry.edge()))
                        .filter(entry -> entry.problem().reason() != ProblemReason.HELD)
                        .findFirst()
                        .map(entry -> "; " + entry)
                        .orElse("");
    }

    /** The explanation to give for a copy that the rollout holds, since that copy's own edge only waits. */
    Optional<String> explainHold(ProblemEntry blocker) {
        boolean isOwnHold = blocker.problem().reason() == ProblemReason.HELD
                && blocker.problem().message().contains(RolloutWait.HOLDER);
        return isOwnHold ? waiting().map(this::describe) : Optional.empty();
    }

    /** The condition Ready, if the rollout keeps the policy from being ready whatever its copies show. */
    Optional<ObjectNode> notReady(JsonNode byCopies) {
        Optional<ObjectNode> invalid =
                rollout.flatMap(RolloutSummary::invalid).map(cause -> notReady("Invalid", cause));
        Optional<String> unsaved = rollout.isEmpty()
                ? Optional.of("its rollout has yet to be evaluated")
                : rollout.get().unsaved();
        // Copies that are pending or held may be waiting for the very write that is due.
        boolean isUnsavedShown = Set.of("Ready", "Pending", "Held").contains(Conditions.reason(byCopies));
        return invalid.or(() -> PolicyStatus.withoutGrant("Ready", summary))
                .or(() -> rolledBack().map(undo -> notReady(ROLLED_BACK, Conditions.message(undo))))
                .or(() -> waiting()
                        .filter(wait -> wait.reason() == Reason.FAILED)
                        .map(wait -> notReady("RolloutFailed", describe(wait))))
                .or(() -> unsaved.filter(any -> isUnsavedShown).map(cause -> notReady("Pending", cause)));
    }

    private static ObjectNode notReady(String reason, String message) {
        return Conditions.of("Ready", false, reason, message);
    }
}
