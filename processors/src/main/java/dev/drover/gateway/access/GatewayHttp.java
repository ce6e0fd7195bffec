package dev.drover.gateway.access;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.Json;

/** The paths, statuses and sizes that the gateway and its clients share. Agents of every version use them. */
public final class GatewayHttp {
    /** Followed by an edge's name, the path of its agent's WebSocket. */
    public static final String AGENTS = "/agents/";

    public static final String SNAPSHOTS = "/snapshots";

    /** The reason in the Status of a 401 that the hub has confirmed. No proxy or API server gives this reason. */
    public static final String TOKEN_REFUSED = "AgentTokenRefused";

    public static final int FRAME_BYTES = 64 * 1024;

    private GatewayHttp() {}

    /** The body of a failure, in the form of a Kubernetes Status. */
    public static String status(int code, String reason, String message) {
        ObjectNode status = Json.object().put("apiVersion", "v1").put("kind", "Status");
        return Json.write(status.put("status", "Failure")
                .put("code", code)
                .put("reason", reason)
                .put("message", message));
    }
}
