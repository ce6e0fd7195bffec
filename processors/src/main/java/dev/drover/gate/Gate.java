package dev.drover.gate;

import dev.drover.core.CopyKey;
import dev.drover.core.copy.DesiredState;

/** A reason to hold an order back. Every order passes all gates on its way to delivery. */
@FunctionalInterface
public interface Gate {
    /** The same order, or one that holds it back: a {@link DesiredState.Hold} or a {@link DesiredState.Keep}. */
    DesiredState pass(CopyKey copy, DesiredState desired);
}
