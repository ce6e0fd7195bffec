package dev.drover.rollout.rules;

import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.team.Teams;
import dev.drover.spi.Policy;
import dev.drover.spi.RolloutStrategy;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells whether approvals and windows let an edge start on a change, at one moment. One thread uses an instance. */
public final class StartRules {
    private final Policy policy;
    private final RolloutStrategy rollout;
    private final WindowSchedule windows;
    private final int revision;
    private final List<RolloutRequest> approvals;
    private final Instant now;
    private final Map<String, Optional<Instant>> openingsByZone = new HashMap<>();

    /** The policy must have a rollout. Only the requests that approve {@code revision} count. */
    public StartRules(Policy policy, WindowSchedule windows, int revision, List<RolloutRequest> requests, Instant now) {
        this.policy = policy;
        this.rollout = policy.rollout().orElseThrow();
        this.windows = windows;
        this.revision = revision;
        this.approvals = requests.stream()
                .filter(request -> request.isApprovalOf(revision))
                .toList();
        this.now = now;
    }

    /**
     * The rules for a hook, which is part of no revision. Only an approval that was given after the hook's creation
     * counts, or the approval of the last release would let the first hook of the next one pass. Both times have whole
     * seconds, and a tie does not count.
     */
    public StartRules forHook(Instant created) {
        List<RolloutRequest> later = approvals.stream()
                .filter(each -> each.created().isAfter(created))
                .toList();
        return new StartRules(policy, windows, revision, later, now);
    }

    /** Present if the wave needs an approval, and has none. */
    public Optional<RolloutWait> approval(int wave) {
        String namespaceOption =
                Teams.isTeamPolicy(policy.key()) ? " -n " + policy.key().namespace() : "";
        String message = "waits for the approval of wave " + wave + " for revision " + revision
                + "; run `drover rollout approve " + policy.key().name() + namespaceOption + "`";
        return rollout.approve().contains(wave) && approvals.stream().noneMatch(each -> each.wave() == wave)
                ? Optional.of(new RolloutWait(Reason.APPROVAL, wave, message))
                : Optional.empty();
    }

    public boolean hasWindows() {
        return !rollout.windows().isEmpty() && approvals.stream().noneMatch(RolloutRequest::isNow);
    }

    /** Present if the rollout has windows, and none is open on the edge. */
    public Optional<RolloutWait> window(EdgeClusterSpec edge) {
        if (!hasWindows()) {
            return Optional.empty();
        }
        int wave = rollout.waveOf(edge);
        Optional<Instant> opening = openingsByZone.computeIfAbsent(
                edge.timeZone(), same -> edge.zone().flatMap(zone -> windows.opening(zone, now)));
        if (opening.isEmpty()) {
            String cause = edge.zone().isEmpty() ? "the edge's time zone is invalid" : "each is invalid";
            return Optional.of(
                    new RolloutWait(Reason.WINDOW, wave, "waits for a window, and none opens since " + cause));
        }
        String local = opening.get()
                .atZone(edge.zone().orElseThrow())
                .toOffsetDateTime()
                .toString();
        return opening.get().isAfter(now)
                ? Optional.of(
                        new RolloutWait(Reason.WINDOW, wave, "waits for a window, which opens at " + local, opening))
                : Optional.empty();
    }

    /** A window, or the time zone of one of these edges, that cannot be evaluated. */
    public Optional<String> invalid(Stream<EdgeClusterSpec> edges) {
        return windows.error()
                .or(() -> edges.filter(edge ->
                                !rollout.windows().isEmpty() && edge.zone().isEmpty())
                        .min(Comparator.comparing(EdgeClusterSpec::name))
                        .map(edge -> "Drover knows no time zone " + edge.timeZone() + ", so no window opens on "
                                + edge.name()));
    }
}
