package dev.drover.itest.support;

import dev.drover.kube.ApiPaths;
import java.util.Locale;

/** Names one object, in whichever cluster. The namespace of a cluster-scoped object is the empty string. */
public record ObjectRef(String apiVersion, String kind, String namespace, String name) {
    public static ObjectRef ofNamespace(String name) {
        return new ObjectRef("v1", "Namespace", "", name);
    }

    public static ObjectRef ofEdge(String name) {
        return new ObjectRef("drover.dev/v1alpha1", "EdgeCluster", "", name);
    }

    public static ObjectRef ofPolicy(String name) {
        return new ObjectRef("drover.dev/v1alpha1", "Propagation", "", name);
    }

    public static ObjectRef ofIndex(String edge) {
        return new ObjectRef("drover.dev/v1alpha1", "MailboxIndex", "drover-edge-" + edge, "index");
    }

    public static ObjectRef ofWork(String edge, int number) {
        return new ObjectRef(
                "work.open-cluster-management.io/v1", "ManifestWork", "drover-edge-" + edge, "copies-" + number);
    }

    public static ObjectRef ofAgentLease(String edge) {
        return new ObjectRef("coordination.k8s.io/v1", "Lease", "drover-edge-" + edge, "drover-agent");
    }

    public ObjectRef named(String other) {
        return new ObjectRef(apiVersion, kind, namespace, other);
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

    /** Formats the name as Drover's problems do, as in {@code Deployment shop/web}. */
    @Override
    public String toString() {
        return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }
}
