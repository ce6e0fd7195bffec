package dev.drover.push;

import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.PodReader;
import dev.drover.edge.EdgeReconcilers;

/** The transport of push edges, to whose API servers Drover connects itself. */
public record PushTransport(EdgeReconcilers reconcilers, PodReader pods) implements EdgeTransport {
    @Override
    public boolean forget(String edge) {
        return reconcilers.forget(edge);
    }
}
