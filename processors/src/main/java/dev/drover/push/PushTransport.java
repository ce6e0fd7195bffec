package dev.drover.push;

import dev.drover.core.DroverException;
import dev.drover.core.EdgeHealth;
import dev.drover.delivery.EdgeTransport;
import dev.drover.delivery.PodReader;
import dev.drover.edge.EdgeReconcilers;
import dev.drover.kube.http.ApiReader;
import dev.drover.state.EdgeState;
import dev.drover.state.EdgeStateQueries;

/** The transport of push edges, to whose API servers Drover connects itself. */
public record PushTransport(EdgeReconcilers reconcilers, EdgeStateQueries edgeStates, PodReader pods)
        implements EdgeTransport {
    /** Only an edge that has passed its probe is read, so a kubeconfig that points at the hub opens nothing. */
    @Override
    public ApiReader reader(String edge) {
        EdgeState state = edgeStates.get(edge);
        return reconcilers
                .find(edge)
                .filter(reconciler -> state.isConnected())
                .orElseThrow(() -> new DroverException(
                        state.health().is(EdgeHealth.State.READY)
                                ? "Drover is connecting to the edge again"
                                : state.health().message()))
                .connection()
                .server();
    }

    @Override
    public boolean forget(String edge) {
        return reconcilers.forget(edge);
    }
}
