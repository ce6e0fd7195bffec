package dev.drover.dialect.drover;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.DroverException;
import dev.drover.core.Json;

/**
 * Limits the work that a team's overrides cause for one copy, since all teams and admins share the threads that render.
 * Each override, and each operation of a patch, costs the size of the copy at that step.
 */
final class OverrideBudget {
    private static final long LIMIT = 32 << 20;

    private long spent;

    /** Throws if the next step on this copy would exceed the limit. */
    void charge(ObjectNode copy) {
        spent += Json.write(copy).length();
        if (spent > LIMIT) {
            throw new DroverException(
                    "the copy's size times the number of overrides and patch operations is over 32 MiB,"
                            + " which is the limit for a team");
        }
    }
}
