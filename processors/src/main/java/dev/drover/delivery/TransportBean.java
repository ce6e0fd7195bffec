package dev.drover.delivery;

import dev.drover.camel.contract.Headers;
import dev.drover.core.TransportType;
import dev.drover.state.CopyIndex;
import dev.drover.state.EdgeStateIndex;
import dev.drover.state.HubQueries;
import dev.drover.state.JobRunIndex;
import dev.drover.state.RestoreGuard;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Header;
import org.apache.camel.Message;

/** The bean {@code transports}: finds each edge's {@link EdgeTransport}, and handles a switch from one to another. */
public record TransportBean(
        Map<TransportType, EdgeTransport> transports,
        HubQueries hub,
        CopyIndex copies,
        EdgeStateIndex edgeStates,
        JobRunIndex jobRuns,
        RestoreGuard restoreGuard) {

    /** Clears an edge's cached state if its EdgeCluster is deleted, or has switched to another transport. */
    public void resetIfSwitched(@Header(Headers.EDGE) String edge) {
        EdgeTransport current =
                hub.edge(edge).map(spec -> transports.get(spec.transport())).orElse(null);
        boolean hasSwitched = false;
        for (EdgeTransport transport : transports.values()) {
            hasSwitched |= !transport.equals(current) && transport.forget(edge);
        }
        if (hasSwitched || current == null) {
            edgeStates.forget(edge);
            jobRuns.forget(edge);
            restoreGuard.forget(edge);
            copies.on(edge, (key, copy) -> copy.observed() != null).toList().forEach(copies::recordGone);
        }
        if (current == null) {
            copies.forgetNamespaceNames(edge);
        } else if (hasSwitched) {
            current.takeOver(edge);
        }
    }

    /** Sets the header {@code DroverTransport}, unless the edge has no EdgeCluster. */
    public void select(@Header(Headers.EDGE) String edge, Message message) {
        hub.edge(edge).ifPresent(spec -> Headers.setCase(message, spec.transport()));
    }

    /** A reader that asks the transport of each copy's edge. */
    public static PodReader podReader(Map<TransportType, EdgeTransport> transports, HubQueries hub) {
        return copy -> Objects.requireNonNull(transports.get(hub.transport(copy.edge())))
                .pods()
                .diagnose(copy);
    }
}
