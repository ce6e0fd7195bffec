package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.MessageText;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.restart.RestartKey;
import dev.drover.restart.RestartPlanner;
import dev.drover.state.CopyQueries;
import dev.drover.state.CopyState;
import dev.drover.state.EdgeStateQueries;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The gate for {@code restartOnChange}: holds a workload's write while a ConfigMap or Secret that it names is on its
 * way to the edge, so that the pods start once, and with the new content.
 *
 * @param earlierGates the gates before this one, which tell whether a setting that they held may now go
 * @param hasNewRevision whether a rollout has admitted a copy to other content than it was last rendered with
 */
public record RestartGate(
        RestartPlanner planner,
        RestartKey restartKey,
        CopyQueries copies,
        EdgeStateQueries edgeStates,
        GateChain earlierGates,
        Predicate<CopyKey> hasNewRevision,
        Clock clock)
        implements Gate {
    /** One {@code kubectl apply} may create a workload this long before its settings. */
    private static final Duration APPLY_TIME = Duration.ofSeconds(2);

    /** A setting's reconcile requeues its workloads, but no event tells of the key or of a missing setting. */
    private static final Duration RECHECK = Duration.ofSeconds(1);

    @Override
    public DesiredState pass(CopyKey key, DesiredState desired) {
        if (!(desired instanceof DesiredState.Put put) || !planner.isAskedFor(put)) {
            return desired;
        }
        CopyState.Rendering rendering =
                copies.get(key).map(CopyState::renderingToDeliver).orElse(null);
        List<CopyKey> settings = rendering == null ? List.of() : planner.settingsOf(key, rendering);
        if (rendering == null || settings.isEmpty()) {
            return desired;
        }
        if (planner.isPreview()) {
            return planner.onlyRestarts(key, rendering) ? heldWithSettings(put, settings) : desired;
        }
        if (rendering.put().equals(put)
                && planner.isKnown(key, settings)
                && settings.stream().noneMatch(setting -> isDue(key, setting))
                && planner.isCurrent(key, rendering)) {
            return desired;
        }
        String cause = RestartPlanner.lacksKey(rendering) ? restartKey.problem().orElse("") : "";
        Instant retryAt = edgeStates.get(key.edge()).isOpen() ? clock.instant().plus(RECHECK) : null;
        return new DesiredState.Hold(desired, cause, true, true, retryAt);
    }

    /** Whether a setting is about to be written, though its own record does not say so yet. */
    private boolean isDue(CopyKey workload, CopyKey setting) {
        return planner.isNewAndMissing(workload, setting, APPLY_TIME)
                || hasNewRevision.test(setting)
                || recheckHold(setting)
                        .filter(DesiredState.Put.class::isInstance)
                        .isPresent();
    }

    /** What the earlier gates now make of a setting whose change they last held. Empty for any other setting. */
    private Optional<DesiredState> recheckHold(CopyKey setting) {
        return planner.heldRender(setting).map(put -> earlierGates.pass(setting, put));
    }

    /** In a preview, a restart is held if every change that would cause it is. */
    private DesiredState heldWithSettings(DesiredState.Put put, List<CopyKey> settings) {
        Map<ObjectKey, DesiredState> changes = new LinkedHashMap<>();
        settings.forEach(setting -> recheckHold(setting).ifPresent(change -> changes.put(setting.object(), change)));
        boolean areAllHeld =
                !changes.isEmpty() && changes.values().stream().noneMatch(DesiredState.Put.class::isInstance);
        String names = MessageText.firstFew(changes.keySet());
        return areAllHeld
                ? new DesiredState.Hold(put, "it restarts only after the held change of " + names, true)
                : put;
    }
}
