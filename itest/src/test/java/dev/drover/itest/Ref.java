package dev.drover.itest;

import dev.drover.kube.ApiPaths;
import java.util.Locale;

/** Names one object, in whichever cluster. The namespace of a cluster-scoped object is the empty string. */
record Ref(String apiVersion, String kind, String namespace, String name) {
    static Ref ofNamespace(String name) {
        return new Ref("v1", "Namespace", "", name);
    }

    static Ref ofEdge(String name) {
        return new Ref("drover.dev/v1alpha1", "EdgeCluster", "", name);
    }

    static Ref ofPolicy(String name) {
        return new Ref("drover.dev/v1alpha1", "Propagation", "", name);
    }

    Ref named(String other) {
        return new Ref(apiVersion, kind, namespace, other);
    }

    String plural() {
        return kind.toLowerCase(Locale.ROOT).replaceFirst("s$", "se").replaceFirst("y$", "ie") + "s";
    }

    String collection() {
        return ApiPaths.collection(apiVersion, plural(), namespace);
    }

    String path() {
        return ApiPaths.object(apiVersion, plural(), namespace, name);
    }

    /** As problems name it: {@code Deployment shop/web}. */
    @Override
    public String toString() {
        return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }
}
