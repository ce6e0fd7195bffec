package dev.drover.restart;

import dev.drover.camel.contract.Headers;
import dev.drover.core.CopyKey;
import dev.drover.core.ObjectKey;
import dev.drover.core.copy.DesiredState;
import dev.drover.hub.StatusWriter;
import dev.drover.spi.HubWrite;
import dev.drover.state.CopyIndex;
import dev.drover.state.CopyState;
import java.util.List;
import java.util.Optional;
import org.apache.camel.Message;

/** The Camel bean {@code restarts}: puts the digests of a workload's ConfigMaps and Secrets into its rendered copy. */
public record RestartBean(RestartPlanner planner, CopyIndex copies, RestartKey restartKey) {
    /** Replaces a {@code Put} in the body with one that has the digests, and records that as the copy's render. */
    public void annotate(Message message) {
        if (!(message.getBody() instanceof DesiredState.Put)) {
            return;
        }
        CopyKey key = Headers.copy(message.getExchange());
        boolean isFromRevision = message.getHeader(Headers.FROM_REVISION) != null;
        CopyState.Rendering last = renderingToAnnotate(key, isFromRevision).orElse(null);
        if (last == null) {
            return;
        }
        CopyState.Rendering next = planner.annotate(key, last);
        if (!next.settings().equals(last.settings())) {
            copies.recordRender(key, next, isFromRevision);
        }
        message.setBody(next.put());
    }

    /** The copy's last render, if that has digests or is to have them. */
    public Optional<CopyState.Rendering> renderingToAnnotate(CopyKey key, boolean isFromRevision) {
        return copies.get(key)
                .map(copy -> copy.rendering(isFromRevision))
                .filter(last -> !last.settings().isEmpty() || planner.isAskedFor(last.put()));
    }

    /** Whether a copy is of a workload that restarts on a change, or of a ConfigMap or Secret that such a one names. */
    public boolean concerns(CopyKey copy) {
        return planner.concerns(copy.object());
    }

    /** The workloads on the copy's edge that name the copy. */
    public List<CopyKey> readersOf(CopyKey copy) {
        return planner.afterReconcile(copy);
    }

    /** Whether the copy is of a workload that waits for the key. After a refusal, the route retries by itself. */
    public boolean awaitsKey(CopyKey copy) {
        return !restartKey.isRefused()
                && copies.get(copy)
                        .flatMap(SettingObserver::renderingOf)
                        .filter(RestartPlanner::lacksKey)
                        .isPresent();
    }

    /** Whether a hub object that has changed is the Secret with a key that is in use. */
    public boolean isKeyInUse(ObjectKey object) {
        return object.equals(RestartKey.SECRET) && restartKey.wasStored();
    }

    public boolean isKeyMissing() {
        return restartKey.isMissing();
    }

    public HubWrite.Write keyCreation() {
        return restartKey.creation();
    }

    /** Returns whether the hub has refused to store the key. A Secret of that name which exists is no refusal. */
    public boolean recordKeyResult(StatusWriter.Result result) {
        boolean isRefused =
                result.outcome() == StatusWriter.Outcome.FAILED || result.outcome() == StatusWriter.Outcome.INVALID;
        restartKey.recordRefusal(isRefused ? result.detail() : null);
        return isRefused;
    }
}
