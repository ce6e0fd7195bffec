package dev.drover.itest;

import dev.drover.kube.http.ApiPaths;
import java.util.Locale;

/** Names one object, in whichever cluster. The namespace of a cluster-scoped object is the empty string. */
public record Ref(String apiVersion, String kind, String namespace, String name) {
    public static Ref ofNamespace(String name) {
        return new Ref("v1", "Namespace", "", name);
    }

    public static Ref ofEdge(String name) {
        return new Ref("drover.dev/v1alpha1", "EdgeCluster", "", name);
    }

    public static Ref ofPolicy(String name) {
        return new Ref("drover.dev/v1alpha1", "Propagation", "", name);
    }

    public static Ref ofIndex(String edge) {
        return new Ref("drover.dev/v1alpha1", "MailboxIndex", "drover-edge-" + edge, "index");
    }

    public static Ref ofWork(String edge, int number) {
        return new Ref("work.open-cluster-management.io/v1", "ManifestWork", "drover-edge-" + edge, "copies-" + number);
    }

    public static Ref ofAgentLease(String edge) {
        return new Ref("coordination.k8s.io/v1", "Lease", "drover-edge-" + edge, "drover-agent");
    }

    public Ref named(String other) {
        return new Ref(apiVersion, kind, namespace, other);
    }

    public String plural() {
        return kind.toLowerCase(Locale.ROOT).replaceFirst("[sx]$", "$0e").replaceFirst("y$", "ie") + "s";
    }

    public String collection() {
        return ApiPaths.collection(apiVersion, plural(), namespace);
    }

    public String path() {
        return ApiPaths.object(apiVersion, plural(), namespace, name);
    }

    /** As problems name it: {@code Deployment shop/web}. */
    @Override
    public String toString() {
        return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }
}
