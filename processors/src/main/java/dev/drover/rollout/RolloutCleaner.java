package dev.drover.rollout;

import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import dev.drover.rollout.RolloutWrite.Purpose;
import dev.drover.rollout.rules.RequestRules;
import dev.drover.rollout.rules.RolloutRequest;
import dev.drover.spi.HubWrite;
import dev.drover.spi.RevisionHistory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what the hub still stores for a policy that is gone, has no rollout any more, or was made again. */
record RolloutCleaner(RolloutContext context) {
    /** How long a refused request stays, so that its author can read why. */
    private static final Duration REFUSAL_LIFE = Duration.ofMinutes(10);

    /** The next write, given the policy on the hub if it has a rollout. */
    Optional<RolloutWrite> next(ObjectKey policy, Optional<HubObject> live, RolloutWriteTracker writes) {
        if (!context.storedRollouts.isListed() || writes.isWatchBehind()) {
            return Optional.empty();
        }
        List<RolloutRequest> requests = strayRequests(policy, live);
        Optional<RolloutWrite> refusal = requests.stream()
                .filter(request -> !request.isAnswered() && !writes.isBackingOff(Purpose.ANSWER))
                .findFirst()
                .map(request -> new RolloutWrite(
                        Purpose.ANSWER, new HubWrite.Status(request.object(), refusal(policy), List.of())));
        Stream<HubObject> spent = requests.stream()
                .filter(request -> request.result().equals(RolloutRequest.ACCEPTED)
                        || request.created().plus(REFUSAL_LIFE).isBefore(context.now()))
                .map(RolloutRequest::object)
                .filter(object -> !object.isDeleting());
        return refusal.or(() -> Stream.concat(strayConfigMaps(policy, live).stream(), spent)
                .filter(any -> !writes.isBackingOff(Purpose.PRUNE))
                .findFirst()
                .map(object -> new RolloutWrite(Purpose.PRUNE, new HubWrite.Delete(object, List.of()))));
    }

    /** Whether anything is left that {@link #next} will delete one day. */
    boolean hasWork(ObjectKey policy) {
        return !context.storedRollouts.isListed()
                || !strayConfigMaps(policy, Optional.empty()).isEmpty()
                || !strayRequests(policy, Optional.empty()).isEmpty();
    }

    private List<HubObject> strayConfigMaps(ObjectKey policy, Optional<HubObject> live) {
        return context.storedRollouts.configMapsOfOthers(
                policy, live.map(HubObject::uid).orElse(""));
    }

    private List<RolloutRequest> strayRequests(ObjectKey policy, Optional<HubObject> live) {
        return context.storedRollouts.requestsOf(policy).stream()
                .filter(request -> live.filter(object -> !request.created().isBefore(object.created()))
                        .isEmpty())
                .toList();
    }

    private static CanonicalJson refusal(ObjectKey policy) {
        String hint = Teams.isTeamPolicy(policy)
                ? "; a request for a Propagation belongs in the namespace " + Ownership.SYSTEM_NAMESPACE
                : "";
        String message = "there was no " + policy + " with a rollout when the request was made" + hint;
        return new RequestRules.Answer(false, message, RevisionHistory.EMPTY).asStatus();
    }
}
