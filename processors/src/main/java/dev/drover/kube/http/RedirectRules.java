package dev.drover.kube.http;

import dev.drover.core.DroverException;
import dev.drover.kube.auth.ServerUrl;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides which HTTP redirects are followed: those that stay on the server and keep the request as it is. kubectl
 * follows the others too, but an edge could use them to aim Drover's requests at any address in the hub's network.
 */
final class RedirectRules {
    private static final Set<Integer> KEEPING_METHOD = Set.of(307, 308);
    private static final Set<Integer> TO_GET = Set.of(301, 302, 303);
    private static final Pattern BY_HASH = Pattern.compile("/openapi/v3/.*\\?hash=.*");

    private RedirectRules() {}

    /**
     * Whether the response redirects to the same resource. A server that lacks the OpenAPI document with a given hash
     * redirects to a different document, at a path that omits any gateway's prefix.
     */
    static boolean isRedirect(String path, int code) {
        return (KEEPING_METHOD.contains(code) || TO_GET.contains(code))
                && !BY_HASH.matcher(path).matches();
    }

    /** The path and query to ask the same server for. Throws if the redirect is not to be followed. */
    static String target(ServerUrl server, String method, int code, String location) {
        String origin = location.replaceFirst("(?s)^((?:\\w+:)?//[^/?#]*)?.*", "$1");
        String path = location.substring(origin.length()).replaceFirst("#.*", "");
        Optional<ServerUrl> other = origin.isEmpty()
                ? Optional.of(server)
                : ServerUrl.parse(origin.startsWith("//") ? server.scheme() + ":" + origin : origin);
        if (other.isPresent() && !other.get().toString().equalsIgnoreCase(server.toString())) {
            throw new DroverException("the server redirects to " + other.get()
                    + ", which is not followed; if that is the API server, put its address in the kubeconfig");
        }
        if (other.isEmpty() || !path.matches("/[!-~]*")) {
            throw new DroverException("the server answers HTTP " + code + " with no valid Location");
        }
        if (TO_GET.contains(code) && !method.equals("GET")) {
            throw new DroverException("the server redirects a " + method + " with HTTP " + code
                    + ", which would turn it into a GET; have it use 307 or 308");
        }
        return path;
    }
}
