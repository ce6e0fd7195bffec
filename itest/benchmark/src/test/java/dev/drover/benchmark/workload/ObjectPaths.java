package dev.drover.benchmark.workload;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/** Builds the URL paths of the Kubernetes objects that the benchmark reads and writes. */
public final class ObjectPaths {
    public static final String EDGES = "/apis/drover.dev/v1alpha1/edgeclusters";
    public static final String POLICIES = "/apis/drover.dev/v1alpha1/propagations";

    public static final String TEAM_POLICIES = "/apis/drover.dev/v1alpha1/teampropagations";

    private ObjectPaths() {}

    public static String of(JsonNode object) {
        String collection = collection(
                object.path("apiVersion").asText(),
                object.path("kind").asText(),
                object.at("/metadata/namespace").asText());
        return collection + "/" + object.at("/metadata/name").asText();
    }

    /** The namespace is empty for a cluster-scoped kind. */
    public static String collection(String apiVersion, String kind, String namespace) {
        return (apiVersion.contains("/") ? "/apis/" : "/api/")
                + apiVersion
                + (namespace.isEmpty() ? "" : "/namespaces/" + namespace)
                + "/"
                + plural(kind);
    }

    public static String plural(String kind) {
        return kind.toLowerCase(Locale.ROOT).replaceFirst("[sx]$", "$0e").replaceFirst("y$", "ie") + "s";
    }
}
