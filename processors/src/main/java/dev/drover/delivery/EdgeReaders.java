package dev.drover.delivery;

import dev.drover.core.DroverException;
import dev.drover.core.TransportType;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import dev.drover.kube.http.ApiReader;
import dev.drover.state.HubQueries;
import java.util.Map;

/**
 * Gives the gateway's proxy, {@code collect} and a preview a client of an edge's API server. Any thread may call it.
 */
@FunctionalInterface
public interface EdgeReaders {
    /** The HTTP status for an edge that cannot be read until it is set up otherwise, as one with a mailbox. */
    int OUT_OF_REACH = 501;

    /** Throws a {@link DroverException} that says why, if the edge cannot be read now. */
    ApiReader of(String edge);

    /** A failure that is no outage. {@link ClientExceptions#code} gives its HTTP status. */
    static DroverException refusal(int code, String cause) {
        return new DroverException(cause, new RequestFailedException(ApiResponse.of(code, cause)));
    }

    /** Asks the transport of each edge. */
    static EdgeReaders through(Map<TransportType, EdgeTransport> transports, HubQueries hub) {
        return edge -> hub.edge(edge)
                .map(spec -> transports.get(spec.transport()))
                .orElseThrow(() -> new DroverException("it has no EdgeCluster"))
                .reader(edge);
    }
}
