package dev.drover.gateway.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;
import dev.drover.kube.ApiResponse;
import dev.drover.kube.RequestFailedException;
import io.netty.handler.codec.http.HttpResponseStatus;

/** The paths, statuses and sizes that the gateway and its clients share. Agents of every version use them. */
public final class GatewayHttp {
    /** Followed by an edge's name, the path of its agent's WebSocket. */
    public static final String AGENTS = "/agents/";

    public static final String SNAPSHOTS = "/snapshots";

    /**
     * Followed by an edge's name, the root of that edge's API. Alone, the list of the edges that the caller may read.
     */
    public static final String EDGES = "/edges/";

    /**
     * A parameter of the list of edges: the path of a read. The list then has the edges on which that read is allowed.
     */
    public static final String INTENDED_READ = "for";

    /**
     * Like {@link #EDGES}, for {@code drover plan}. It also serves {@code /readyz}, and lists Secrets without values.
     */
    public static final String PREVIEWS = "/previews/";

    /** The reason in the Status of a 401 that the hub has confirmed. No proxy or API server gives this reason. */
    public static final String TOKEN_REFUSED = "AgentTokenRefused";

    public static final int FRAME_BYTES = 64 * 1024;

    private GatewayHttp() {}

    /** Starts the message of a failure whose cause is the edge or the way to it. */
    public static String cannotRead(String edge) {
        return "the edge " + edge + " cannot be read: ";
    }

    /** A failure that carries the response for the caller. */
    public static RequestFailedException refusal(int code, String message) {
        return new RequestFailedException(ApiResponse.of(code, message));
    }

    /** A Status with the code's usual reason, such as {@code NotFound}. */
    public static String status(int code, String message) {
        return status(code, HttpResponseStatus.valueOf(code).reasonPhrase().replace(" ", ""), message);
    }

    /** The body of a failure, in the form of a Kubernetes Status. */
    public static String status(int code, String reason, String message) {
        ObjectNode status = Json.object().put("apiVersion", "v1").put("kind", "Status");
        return Json.write(status.put("status", "Failure")
                .put("code", code)
                .put("reason", reason)
                .put("message", message));
    }
}
