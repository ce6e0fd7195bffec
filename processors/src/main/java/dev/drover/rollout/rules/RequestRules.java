package dev.drover.rollout.rules;

import dev.drover.core.CanonicalJson;
import dev.drover.core.Json;
import dev.drover.core.ObjectKey;
import dev.drover.spi.RevisionHistory;
import dev.drover.spi.RolloutStrategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;

/** Decides what a RolloutRequest does to a policy's revisions, and which requests are old enough to delete. */
public final class RequestRules {
    /** How many answered requests stay for people to look at, besides the approvals that are in force. */
    private static final int ANSWERED_TO_KEEP = 5;

    /** The answer to a request, and the history once the request has been carried out. Doing so twice is safe. */
    public record Answer(boolean isAccepted, String message, RevisionHistory history) {
        public CanonicalJson asStatus() {
            String result = isAccepted ? RolloutRequest.ACCEPTED : RolloutRequest.REFUSED;
            return CanonicalJson.of(Json.object().put("result", result).put("message", message));
        }
    }

    private RequestRules() {}

    /** {@code isLost} tells whether the stored content of a revision is damaged or missing. */
    public static Answer answer(
            RolloutRequest request, RevisionHistory history, RolloutStrategy rollout, IntPredicate isLost) {
        int present = history.presentNumber();
        if (request.revision() != present) {
            String message = "the present revision is " + present + ", and not " + request.revision();
            return new Answer(false, present == 0 ? "the policy has no revision yet" : message, history);
        }
        return switch (request.action()) {
            case RolloutRequest.APPROVE -> approve(request, history, rollout);
            case RolloutRequest.UNDO -> undo(request, history, isLost);
            case RolloutRequest.RESUME -> new Answer(true, "no undo is in force now", history.withoutUndo());
            default -> new Answer(false, "this version of Drover does not know that action", history);
        };
    }

    private static Answer approve(RolloutRequest request, RevisionHistory history, RolloutStrategy rollout) {
        if (request.wave() > rollout.waves().size() + 1) {
            return new Answer(false, "the rollout has no wave " + request.wave(), history);
        }
        List<String> effects = new ArrayList<>();
        if (request.wave() > 0) {
            effects.add("wave " + request.wave() + " is approved");
        }
        if (request.isNow()) {
            effects.add("the windows are set aside");
        }
        return new Answer(true, String.join(" and ", effects) + " for revision " + request.revision(), history);
    }

    private static Answer undo(RolloutRequest request, RevisionHistory history, IntPredicate isLost) {
        int from = request.revision();
        int to = request.to() > 0
                ? request.to()
                : history.lastGoodBefore(from).map(RevisionHistory.Item::number).orElse(0);
        if (to == 0) {
            return new Answer(false, "no earlier revision has passed", history);
        }
        if (to >= from || history.find(to).isEmpty()) {
            return new Answer(false, "revision " + to + " is not among the stored earlier revisions", history);
        }
        if (isLost.test(to)) {
            return new Answer(false, "the stored content of revision " + to + " is damaged or missing", history);
        }
        RevisionHistory.Undo undo = new RevisionHistory.Undo(from, to, false);
        return new Answer(true, "every edge is sent revision " + to, history.with(undo));
    }

    /**
     * The answered requests to delete, given all of a policy's requests, oldest first. Of the approvals that say the
     * same, only the newest is in force, since it covers every hook that the others do.
     */
    public static List<RolloutRequest> obsolete(List<RolloutRequest> requests, int present) {
        Map<List<Object>, ObjectKey> inForce = new HashMap<>();
        requests.stream()
                .filter(request -> request.isApprovalOf(present))
                .forEach(each -> inForce.put(
                        List.of(each.wave(), each.isNow()), each.object().key()));
        List<RolloutRequest> spent = requests.stream()
                .filter(request -> request.isAnswered()
                        && !inForce.containsValue(request.object().key()))
                .toList();
        return spent.subList(0, Math.max(0, spent.size() - ANSWERED_TO_KEEP));
    }
}
