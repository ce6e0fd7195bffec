package dev.drover.model;

import java.util.Collection;
import java.util.Set;

/** The edges, as one policy sees them when it chooses. */
public interface Fleet {
    /**
     * How much of a policy's objects an edge holds already. Namespaces do not count, since policies share them.
     *
     * @param unclaimed the held copies that no other policy wants there
     */
    record Holding(int selected, int held, int unclaimed) {}

    Collection<Edge> edges();

    /** The policy's last choice. */
    Set<String> saved();

    Health.State health(String edge);

    /** Takes time in proportion to the policy's objects. */
    Holding holding(String edge);
}
