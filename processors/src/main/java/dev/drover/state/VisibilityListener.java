package dev.drover.state;

import dev.drover.core.Kind;

/** Is told when Drover loses sight of the copies of a kind on an edge, and when it sees them again. */
public interface VisibilityListener {
    /** Must not block. The version is the one in which the kind was watched. */
    void changed(String edge, Kind kind, String version);
}
