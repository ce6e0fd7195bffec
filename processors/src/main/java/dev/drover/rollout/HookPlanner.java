package dev.drover.rollout;

import dev.drover.core.CopyKey;
import dev.drover.core.EdgeClusterSpec;
import dev.drover.core.HubObject;
import dev.drover.rollout.rules.StartRules;
import dev.drover.rollout.rules.WaveMember;
import dev.drover.rollout.rules.WaveMember.Slot;
import dev.drover.rollout.rules.WaveMember.State;
import dev.drover.rollout.rules.WavePlanner;
import dev.drover.rollout.rules.WavePlanner.WavePlan;
import dev.drover.spi.RolloutWait;
import dev.drover.spi.RolloutWait.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Takes each hook of Helm or Argo CD through a policy's waves by itself. A hook is judged by its own result alone, and
 * has no soak, so a broken canary never blocks the hook of the upgrade that mends it.
 */
record HookPlanner(RolloutContext context, RolloutInputs inputs, StartRules starts) {

    private static final Admission AWAY = new Admission("", "waits for the edge to answer within a window");

    /** The version of the hook that an edge may take. With none, the edge waits: for the cause, if one is known yet. */
    record Admission(String hookVersion, String cause) {
        static final Admission NONE = new Admission("", "");
    }

    /** The admission of each copy that has one, and what the first hook that some edge lacks waits for. */
    record Plan(Map<CopyKey, Admission> admissions, Optional<RolloutWait> waiting) {}

    Plan plan(Map<CopyKey, Admission> last) {
        Map<CopyKey, Admission> admissions = new HashMap<>();
        List<RolloutWait> waits = new ArrayList<>();
        for (HubObject hook : inputs.draft().hooks()) {
            StartRules own = starts.forHook(hook.created());
            Admission admitted = new Admission(hook.revision(), "");
            List<WaveMember> members = inputs.chosenEdges().stream()
                    .flatMap(edge -> context.hub.edge(edge).stream())
                    .map(edge ->
                            member(edge, hook, own, admitted.equals(last.get(new CopyKey(edge.name(), hook.key())))))
                    .toList();
            WavePlan waves = new WavePlanner(
                            inputs.rollout(),
                            inputs.policy().tolerance(),
                            member -> obstacle(member, own),
                            wave -> Optional.empty())
                    .plan(members);
            waves.admitted().forEach(edge -> admissions.put(new CopyKey(edge, hook.key()), admitted));
            waves.causes()
                    .forEach((edge, cause) -> admissions.put(new CopyKey(edge, hook.key()), new Admission("", cause)));
            // Only a hold with a cause takes a hook back from the mailbox of an agent that has not fetched it.
            inputs.chosenEdges().stream()
                    .filter(edge ->
                            needsWindow(own) && !context.edgeStates.get(edge).isOpen())
                    .forEach(edge -> admissions.putIfAbsent(new CopyKey(edge, hook.key()), AWAY));
            if (members.stream().anyMatch(WaveMember::isBehind)) {
                waves.waiting().ifPresent(wait -> waits.add(wait.withSubject("the hook " + hook.key())));
            }
        }
        return new Plan(admissions, waits.stream().min(Comparator.comparing(wait -> !isForApprovalOrWindow(wait))));
    }

    static boolean isForApprovalOrWindow(RolloutWait wait) {
        return wait.reason() == Reason.APPROVAL || wait.reason() == Reason.WINDOW;
    }

    private WaveMember member(EdgeClusterSpec edge, HubObject hook, StartRules own, boolean wasAdmitted) {
        boolean isOpen = context.edgeStates.get(edge.name()).isOpen();
        EdgeSummary summary = inputs.perEdge().ofHook(edge.name(), hook);
        State state = isOpen && summary.isKnown() ? EdgeObserver.stateOf(summary, true) : State.UNKNOWN;
        if (edge.isSuspended() || context.edgeStates.isDown(edge.name())) {
            state = edge.isSuspended() ? State.SUSPENDED : State.UNREACHABLE;
        }
        boolean mayStart = !needsWindow(own) || (isOpen && own.window(edge).isEmpty());
        Slot slot = wasAdmitted && mayStart ? Slot.THIS_CHANGE : Slot.NONE;
        return new WaveMember(edge.name(), inputs.rollout().waveOf(edge), state, slot, false, Optional.empty());
    }

    private boolean needsWindow(StartRules own) {
        return own.hasWindows() && !inputs.rollout().areHooksImmediate();
    }

    private Optional<RolloutWait> obstacle(WaveMember member, StartRules own) {
        return own.approval(member.wave())
                .or(() -> context.hub.edge(member.edge()).flatMap(own::window))
                .filter(any -> !inputs.rollout().areHooksImmediate())
                .map(wait -> new RolloutWait(
                        wait.reason(),
                        wait.wave(),
                        wait.message() + " (`hooks: Immediate` lets a hook pass)",
                        wait.until()));
    }
}
