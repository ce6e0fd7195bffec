package dev.drover.gateway.proxy;

import dev.drover.core.LabelSyntax;
import dev.drover.gateway.access.GatewayHttp;
import dev.drover.kube.api.EdgeApiRequest;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a path under {@code /edges/} or {@code /previews/} asks for.
 *
 * @param edge as the caller wrote it; empty for the list of edges
 * @param path the path on the edge, still escaped
 */
public record ProxyTarget(boolean isPreview, String edge, String path) {
    private static final Pattern PATH =
            Pattern.compile("(?s)(" + GatewayHttp.EDGES + "|" + GatewayHttp.PREVIEWS + ")([^/]*)(.*)");

    /** Empty for any other path of the gateway. */
    public static Optional<ProxyTarget> of(String path) {
        Matcher parts = PATH.matcher(GatewayHttp.EDGES.equals(path + "/") ? GatewayHttp.EDGES : path);
        return parts.matches()
                ? Optional.of(
                        new ProxyTarget(parts.group(1).equals(GatewayHttp.PREVIEWS), parts.group(2), parts.group(3)))
                : Optional.empty();
    }

    boolean isEdgeList() {
        return !isPreview && edge.isEmpty() && path.isEmpty();
    }

    /** The read that a request makes. Throws the refusal if the request is one that nobody may make. */
    EdgeApiRequest.Read read(String query) {
        if (!LabelSyntax.isDomain(edge)) {
            throw GatewayHttp.refusal(403, "the path names no edge");
        }
        return requireServed(EdgeApiRequest.parse((path.isEmpty() ? "/" : path) + "?" + query), isPreview);
    }

    /** A preview also gets {@code /readyz}, and lists of Secrets, whose values the proxy leaves out. */
    public static EdgeApiRequest.Read requireServed(EdgeApiRequest request, boolean isPreview) {
        if (request instanceof EdgeApiRequest.Refused refused) {
            throw GatewayHttp.refusal(403, refused.cause());
        }
        if (request instanceof EdgeApiRequest.Readiness && !isPreview) {
            throw GatewayHttp.refusal(403, EdgeApiRequest.NO_READ);
        }
        if (request instanceof EdgeApiRequest.OfResource read
                && read.isOfSecrets()
                && !(isPreview && read.verb().equals("list"))) {
            throw GatewayHttp.refusal(403, EdgeApiRequest.NO_SECRETS);
        }
        return (EdgeApiRequest.Read) request;
    }
}
