package dev.drover.cli.rollout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.cli.hub.BlockingKubeClient;
import dev.drover.cli.hub.PolicyRolloutStatus;
import dev.drover.core.DroverException;
import dev.drover.core.Json;
import dev.drover.core.MessageText;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutWait;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A RolloutRequest that a command is about to create. Each factory throws for a request that Drover would refuse, since
 * Drover may not be running, and the account may have no right to read the answer.
 *
 * @param wave the wave to approve; 0 for none
 * @param to the revision that an undo goes back to; 0 for another action
 */
public record RequestSpec(String policy, String action, int revision, int wave, boolean isNow, int to) {
    private static final int MAX_NAME_PREFIX = 40;

    public static RequestSpec approve(PolicyRolloutStatus status, Optional<Integer> wave, boolean isNow) {
        if (wave.filter(number -> number < 1 || number > status.lastPossibleWave())
                .isPresent()) {
            throw new DroverException("the rollout of " + status.title() + " has no wave " + wave.get()
                    + "; its waves count from 1 to " + status.lastPossibleWave());
        }
        Optional<Integer> chosen = wave.or(() -> status.waiting()
                .filter(wait -> wait.reason() == RolloutWait.Reason.APPROVAL)
                .map(RolloutWait::wave));
        if (chosen.isEmpty() && !isNow) {
            throw new DroverException("no wave of " + status.title() + " waits for an approval" + remedy(status));
        }
        return new RequestSpec(status.name(), RolloutRequest.APPROVE, present(status), chosen.orElse(0), isNow, 0);
    }

    private static String remedy(PolicyRolloutStatus status) {
        RolloutWait wait = status.waiting().orElse(null);
        if (wait == null) {
            return "; `drover rollout status " + status.title() + "` shows where the rollout is";
        }
        String hint = wait.reason() == RolloutWait.Reason.WINDOW
                ? "; --now sets the windows aside"
                : status.wavesToApprove().stream()
                        .filter(number -> number > wait.wave())
                        .findFirst()
                        .map(number -> "; --wave " + number + " approves that wave in advance")
                        .orElse("");
        return ": " + wait.message() + hint;
    }

    public static RequestSpec undo(PolicyRolloutStatus status, Optional<Integer> to) {
        int present = present(status);
        int target = to.or(() -> status.history().lastGoodBefore(present).map(RevisionHistory.Item::number))
                .orElseThrow(() -> noTarget(status));
        if (status.requireRevision(target).lost()) {
            throw status.lostRevision(target);
        }
        if (target == present) {
            throw new DroverException("revision " + target + " is the present revision of " + status.title()
                    + "; name an earlier one, or end an undo with `drover rollout resume " + status.title() + "`");
        }
        return new RequestSpec(status.name(), RolloutRequest.UNDO, present, 0, false, target);
    }

    private static DroverException noTarget(PolicyRolloutStatus status) {
        int present = present(status);
        List<Integer> earlier = status.history().revisions().stream()
                .map(RevisionHistory.Item::number)
                .filter(number -> number < present)
                .toList();
        return new DroverException(status.title() + " has no revision before " + present + " that has passed"
                + (earlier.isEmpty() ? "" : "; --to can name one that has not: " + MessageText.firstFew(earlier)));
    }

    public static RequestSpec resume(PolicyRolloutStatus status) {
        return new RequestSpec(status.name(), RolloutRequest.RESUME, present(status), 0, false, 0);
    }

    private static int present(PolicyRolloutStatus status) {
        return status.history().present().orElseThrow(status::noRevision).number();
    }

    /** Whether a policy's status shows the effect of the request. */
    public boolean isShownBy(PolicyRolloutStatus status) {
        Optional<RevisionHistory.Undo> undo = status.history().undo();
        return switch (action) {
            case RolloutRequest.UNDO ->
                undo.filter(each -> each.from() == revision && each.to() == to).isPresent();
            case RolloutRequest.RESUME -> undo.isEmpty();
            default -> status.waiting().filter(this::ends).isEmpty();
        };
    }

    private boolean ends(RolloutWait wait) {
        return (wait.reason() == RolloutWait.Reason.APPROVAL && wait.wave() == wave)
                || (wait.reason() == RolloutWait.Reason.WINDOW && isNow);
    }

    /** What the request asks for, in words that follow "asks Drover to". */
    public String purpose() {
        String windows = "set the windows aside for revision " + revision;
        return switch (action) {
            case RolloutRequest.UNDO -> "undo revision " + revision + ", and send every edge revision " + to;
            case RolloutRequest.RESUME -> "end any undo, and roll revision " + revision + " out";
            default ->
                wave == 0
                        ? windows
                        : "approve wave " + wave + (isNow ? " and " + windows : " for revision " + revision);
        };
    }

    ObjectNode manifest() {
        // The name is only for people. It has no dot, since a name that is cut short may not end in one.
        String prefix =
                policy.substring(0, Math.min(policy.length(), MAX_NAME_PREFIX)).replace('.', '-');
        ObjectNode request =
                Json.object().put("apiVersion", BlockingKubeClient.API).put("kind", "RolloutRequest");
        request.putObject("metadata").put("generateName", prefix + "-" + action.toLowerCase(Locale.ROOT) + "-");
        ObjectNode spec = request.putObject("spec")
                .put("policy", policy)
                .put("action", action)
                .put("revision", revision);
        if (wave > 0) {
            spec.put("wave", wave);
        }
        if (isNow) {
            spec.put("now", true);
        }
        if (to > 0) {
            spec.put("to", to);
        }
        return request;
    }
}
