package dev.drover.monitor.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ProblemReason;
import dev.drover.monitor.rules.ConditionEvents.Notice;
import dev.drover.report.rules.Conditions;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import dev.drover.status.rules.RolloutStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides which Events a status write causes on a policy that has a rollout. As edges take their turns in a wave, the
 * conditions go through the same reasons again and again. Each reason is announced once for each wave, so the number
 * of Events does not grow with the number of edges.
 */
public final class RolloutEventRules {
    /** Identifies what has been announced in one wave. */
    public record Topic(int wave, String condition, String reason) {}

    /** The Events of a write, and the topics to pass in with the policy's next write. */
    public record Decision(List<Notice> notices, Set<Topic> announced) {}

    /** The waits that stop a whole wave. After one of them has begun or ended, every reason is news again. */
    private static final Set<Reason> STOPS = Set.of(Reason.APPROVAL, Reason.WINDOW, Reason.BLOCKED, Reason.FAILED);

    /** The reasons of Ready and Applied that add nothing to the conditions RollingOut and RolledBack. */
    private static final Set<String> REPEATS = Set.of("Pending", "RolloutFailed", RolloutStatus.ROLLED_BACK);

    private static final RolloutReport NONE =
            new RolloutReport(0, List.of(), Optional.empty(), List.of(), Optional.empty());

    private RolloutEventRules() {}

    /** For a status without a rollout, the notices are those of {@link ConditionEvents#changes}. */
    public static Decision decide(JsonNode stored, JsonNode status, Set<Topic> announced) {
        RolloutReport now = RolloutReport.read(status).orElse(null);
        if (now == null) {
            // A rollout can hold a copy before its first revision is in the status, and can be another policy's.
            List<Notice> notices = ConditionEvents.changes(stored, status).stream()
                    .map(each ->
                            isHeldByRollout(each.condition(), NONE) ? new Notice(each.condition(), false, "") : each)
                    .toList();
            return new Decision(notices, Set.of());
        }
        RolloutReport before = RolloutReport.read(stored).orElse(NONE);
        List<Notice> notices = new ArrayList<>();
        for (JsonNode condition : status.path("conditions")) {
            JsonNode previous = Conditions.find(stored, Conditions.type(condition));
            Optional<Notice> notice =
                    switch (Conditions.type(condition)) {
                        case RolloutStatus.ROLLING_OUT -> ofWait(condition, previous, now, before);
                        case RolloutStatus.ROLLED_BACK ->
                            Optional.of(new Notice(condition, true, ""))
                                    .filter(any -> !now.undo().equals(before.undo()));
                        default -> ofCopies(condition, previous, now, before);
                    };
            notice.ifPresent(notices::add);
        }
        if (now.waiting().isEmpty()) {
            return new Decision(notices, Set.of());
        }
        boolean isSameRun = isSameRevision(now, before) && stop(now).equals(stop(before));
        Set<Topic> topics = new HashSet<>(isSameRun ? announced : Set.of());
        List<Notice> fresh = new ArrayList<>();
        for (Notice notice : notices) {
            JsonNode condition = notice.condition();
            if (topics.add(new Topic(now.waitingWave(), Conditions.type(condition), Conditions.reason(condition)))) {
                fresh.add(notice);
            }
        }
        return new Decision(fresh, Set.copyOf(topics));
    }

    private static Optional<Notice> ofWait(
            JsonNode condition, JsonNode previous, RolloutReport now, RolloutReport before) {
        boolean hasChanged = !Conditions.reason(condition).equals(Conditions.reason(previous))
                || now.waitingWave() != before.waitingWave()
                || !isSameRevision(now, before);
        String scope = now.waiting().isPresent() && now.undo().isEmpty() ? " for revision " + now.revision() : "";
        boolean isWarning = now.waiting().filter(RolloutEventRules::isUnhealthy).isPresent();
        return hasChanged ? Optional.of(new Notice(condition, isWarning, scope)) : Optional.empty();
    }

    private static boolean isUnhealthy(RolloutWait wait) {
        return switch (wait.reason()) {
            case UPDATING, NOT_READY, SOAK, APPROVAL -> false;
            case WINDOW -> wait.until().isEmpty(); // No window opens, since a schedule or a time zone is invalid.
            case UNREACHABLE, BLOCKED, FAILED -> true;
        };
    }

    /** Ready and Applied cause an Event only for what the rollout's own conditions do not say. */
    private static Optional<Notice> ofCopies(
            JsonNode condition, JsonNode previous, RolloutReport now, RolloutReport before) {
        boolean isRepeat = REPEATS.contains(Conditions.reason(condition))
                || isHeldByRollout(condition, now)
                || (now.waiting().isPresent() && ConditionEvents.isRoutine(condition));
        boolean hasChanged = ConditionEvents.hasChanged(condition, previous)
                || (!Conditions.isForKstatus(condition) && isHeldByRollout(previous, before));
        return hasChanged && !isRepeat ? Optional.of(Notice.of(condition)) : Optional.empty();
    }

    /** A hold has one reason whatever causes it, so only the message tells a rollout's from a suspension. */
    private static boolean isHeldByRollout(JsonNode condition, RolloutReport report) {
        String message = Conditions.message(condition);
        return Conditions.reason(condition).equals(ProblemReason.HELD.text())
                && (message.contains(RolloutWait.HOLDER)
                        || report.waiting()
                                .filter(wait -> message.contains(opening(wait.message())))
                                .isPresent());
    }

    /** A condition's message may be cut short, so only the first words of a wait's message are looked for in it. */
    private static String opening(String message) {
        return message.substring(0, Math.min(message.length(), 40));
    }

    private static boolean isSameRevision(RolloutReport now, RolloutReport before) {
        return now.revision() == before.revision() && now.undo().equals(before.undo());
    }

    private static Optional<Reason> stop(RolloutReport report) {
        return report.waiting().map(RolloutWait::reason).filter(STOPS::contains);
    }
}
