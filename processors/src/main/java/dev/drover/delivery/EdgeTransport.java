package dev.drover.delivery;

import dev.drover.kube.http.ApiReader;

/**
 * One way in which copies reach edges: push or pull. This interface has what Java asks of a transport. The delivery and
 * the health check are routes, which render.yaml and edges.yaml choose by the header {@code DroverTransport}.
 */
public interface EdgeTransport {
    /** Reads the pod diagnoses of the copies that this transport delivers. */
    PodReader pods();

    /**
     * A client for reads from the edge's API server. Its requests fail once the present connection has ended. Throws a
     * {@code DroverException} that says why, if the edge cannot be read now.
     */
    ApiReader reader(String edge);

    /**
     * Drops this transport's state for an edge that is deleted or uses another transport. Nothing on the edge changes.
     *
     * @return whether this transport had any state for the edge
     */
    boolean forget(String edge);

    /** Called when an edge has switched to this transport from another, before this transport's route runs for it. */
    default void takeOver(String edge) {}
}
