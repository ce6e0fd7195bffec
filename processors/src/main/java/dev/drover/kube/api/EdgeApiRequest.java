package dev.drover.kube.api;

/**
 * What a GET of an edge's API server would read. A {@link Read} has a path that is built anew from the parts which were
 * understood, so that the edge cannot take it to mean anything else than the hub has authorized.
 */
public sealed interface EdgeApiRequest {
    String NO_READ = "only gets, lists, watches, discovery and pods' logs are served";

    /** What a caller is told who asks for a Secret. */
    String NO_SECRETS = "Secrets cannot be read from the hub; a Propagation's collect can mirror one";

    /** The path and the query are as the caller sent them, still escaped. */
    static EdgeApiRequest parse(String pathAndQuery) {
        return EdgeApiPaths.parse(pathAndQuery);
    }

    /** A path that is malformed, or names something that no caller may reach. */
    record Refused(String cause) implements EdgeApiRequest {}

    /** A request that changes nothing, and runs nothing. */
    sealed interface Read extends EdgeApiRequest {
        /** With the query, and escaped. */
        String path();
    }

    /** The server's version, its kinds, or their schemas. */
    record Discovery(String path) implements Read {}

    /** The server's {@code /readyz}, which tells whether its discovery is complete. */
    record Readiness(String path) implements Read {}

    /**
     * A get, list or watch, with the attributes that an API server gives its authorizer. An empty namespace or name
     * stands for all.
     *
     * @param subresource empty, or {@code log}
     * @param isFollowing whether the response may be silent for long, as a watch or a followed log may
     */
    record OfResource(
            String path,
            String verb,
            String group,
            String resource,
            String subresource,
            String namespace,
            String name,
            boolean isFollowing)
            implements Read {
        public boolean isOfSecrets() {
            return group.isEmpty() && resource.equals("secrets");
        }
    }
}
