package dev.drover.policy;

import dev.drover.hub.StatusWriter;
import dev.drover.restart.RestartKey;

/** The Camel bean {@code restartKey}: records whether the hub has stored the key of {@code restartOnChange}. */
public record RestartKeyBean(RestartKey key) {
    /** Returns whether the hub refused. A Secret of that name which exists already is no refusal. */
    public boolean recordResult(StatusWriter.Result result) {
        boolean isRefused =
                result.outcome() == StatusWriter.Outcome.FAILED || result.outcome() == StatusWriter.Outcome.INVALID;
        key.recordRefusal(isRefused ? result.detail() : null);
        return isRefused;
    }
}
