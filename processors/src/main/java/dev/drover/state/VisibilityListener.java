package dev.drover.state;

import dev.drover.core.Kind;

/** Is told when Drover ceases to be able to watch the copies of a kind on an edge, and when it can again. */
public interface VisibilityListener {
    /** Runs under the lock of the {@link EdgeStateIndex}, and must not block. The version is the one being watched. */
    void changed(String edge, Kind kind, String version);
}
