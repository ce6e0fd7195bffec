package dev.drover.rollout.rules;

import java.time.Instant;
import java.util.Optional;

/**
 * One edge of a rollout, as the {@link WavePlanner} sees it.
 *
 * @param wave counted from 1
 * @param isDeparting whether the policy has let go of the edge, which is there only to lose its copies
 * @param soakEnds when the edge will have passed, if it is soaking
 */
public record WaveMember(
        String edge, int wave, State state, Slot slot, boolean isDeparting, Optional<Instant> soakEnds) {

    public enum State {
        /** The edge has the change, and has been ready with it for the soak. */
        PASSED,
        /** The edge has the change, and is ready with it. */
        SOAKING,
        /** The edge has the change, and is not ready. */
        NOT_READY,
        /** The edge lacks a change, or holds a copy that should go. */
        BEHIND,
        /** The edge is behind, and a copy has a problem that is not the rollout's hold. */
        STUCK,
        /** The edge has missed the deadline. */
        FAILED,
        /** The edge does not answer just now, or a write to it is under way. */
        UNKNOWN,
        /** The edge has not reported since the start, so it may be in flight. */
        NOT_REPORTED,
        UNREACHABLE,
        SUSPENDED
    }

    /** The change, if any, to which the edge was admitted, and with which it has not passed yet. */
    public enum Slot {
        NONE,
        EARLIER_CHANGE,
        THIS_CHANGE
    }

    public boolean is(State other) {
        return state == other;
    }

    public boolean hasChange() {
        return is(State.PASSED) || is(State.SOAKING) || is(State.NOT_READY);
    }

    public boolean isBehind() {
        return is(State.BEHIND) || is(State.STUCK);
    }

    /** Whether the edge can be given a change now. */
    public boolean isActive() {
        return !is(State.UNREACHABLE) && !is(State.SUSPENDED);
    }

    public boolean keepsSlot() {
        return slot != Slot.NONE && !is(State.PASSED) && !is(State.FAILED) && isActive();
    }

    boolean isInFlight() {
        return is(State.SOAKING) || is(State.NOT_READY) || is(State.NOT_REPORTED) || keepsSlot();
    }
}
