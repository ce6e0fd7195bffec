package dev.drover.kube;

import dev.drover.core.ApiResource;
import dev.drover.core.DroverException;
import dev.drover.core.ObjectKey;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;

/** Builds the URL paths of Kubernetes objects. A name may hold almost any character, so each name is escaped. */
public final class ApiPaths {
    public static final String SEGMENT_RULE = "it may not hold '/', nor be '.' or '..'";

    private ApiPaths() {}

    /** The root of an API version, such as {@code /api/v1} or {@code /apis/apps/v1}. */
    public static String groupVersion(String apiVersion) {
        return (apiVersion.contains("/") ? "/apis/" : "/api/") + apiVersion;
    }

    /** The path of a collection in one namespace or, if the namespace is empty, in the whole cluster. */
    public static String collection(String apiVersion, String plural, String namespace) {
        return groupVersion(apiVersion) + (namespace.isEmpty() ? "" : "/namespaces/" + segment(namespace)) + "/"
                + escape(plural);
    }

    public static String collection(ApiResource resource, String version, String namespace) {
        return collection(resource.kind().apiVersion(version), resource.plural(), namespace);
    }

    public static String object(String apiVersion, String plural, String namespace, String name) {
        return collection(apiVersion, plural, namespace) + "/" + segment(name);
    }

    public static String object(ApiResource resource, String version, ObjectKey key) {
        return object(resource.kind().apiVersion(version), resource.plural(), key.namespace(), key.name());
    }

    /**
     * The parameters of a list for a label selector and a field selector, each followed by {@code &}. Either may be
     * empty.
     */
    public static String selectors(String labels, String fields) {
        return (labels.isEmpty() ? "" : "labelSelector=" + escape(labels) + "&")
                + (fields.isEmpty() ? "" : "fieldSelector=" + escape(fields) + "&");
    }

    public static String namespace(String name) {
        return object("v1", "namespaces", "", name);
    }

    /** An API server unescapes a path before routing it, so other names would reach another resource, even a proxy. */
    public static boolean isSegment(String name) {
        return !name.contains("/") && !name.equals(".") && !name.equals("..");
    }

    private static String segment(String name) {
        if (!isSegment(name)) {
            throw new DroverException("'" + name + "' cannot be a name or a namespace; " + SEGMENT_RULE);
        }
        return escape(name);
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }
}
