package dev.drover.sandbox;

import java.util.ArrayList;
import java.util.List;

/** Lists the flags and controllers of a hub's and an edge's servers. The Helm chart gives its hub the same settings. */
final class ClusterFlags {
    /** These plugins would check or change an object by classes, accounts, limits or policies meant for edges. */
    private static final List<String> EDGE_ADMISSION_PLUGINS = List.of(
            "DefaultIngressClass",
            "DefaultStorageClass",
            "DefaultTolerationSeconds",
            "LimitRanger",
            "MutatingAdmissionWebhook",
            "PersistentVolumeClaimResize",
            "PodSecurity",
            "Priority",
            "ResourceQuota",
            "RuntimeClass",
            "ServiceAccount",
            "ValidatingAdmissionPolicy",
            "ValidatingAdmissionWebhook");

    private ClusterFlags() {}

    /** The flags that let a hub's API server accept whatever an edge would. */
    static List<String> hubApiServer(KubernetesVersion version) {
        List<String> plugins = new ArrayList<>(EDGE_ADMISSION_PLUGINS);
        // An API server refuses to start with the name of a plugin that it does not have.
        if (version.minor() >= 32) {
            plugins.add("MutatingAdmissionPolicy");
        }
        return List.of(
                "--disable-admission-plugins=" + String.join(",", plugins),
                // A conversion webhook's Service has no endpoints on a hub, so its cluster IP is never dialled.
                "--enable-aggregator-routing=true");
    }

    /** Lists the hub's controllers, which do housekeeping such as garbage collection. None of them runs a workload. */
    static String hubControllers(KubernetesVersion version) {
        return "namespace,garbagecollector,serviceaccount,serviceaccount-token,root-ca-cert-publisher,"
                + "clusterrole-aggregation,pvc-protection,pv-protection"
                + (version.minor() >= 32 ? ",volumeattributesclass-protection-controller" : "");
    }

    static String edgeControllers(KubernetesVersion version) {
        return hubControllers(version)
                + ",deployment,replicaset,replicationcontroller,statefulset,daemonset,"
                + "job,cronjob,endpoint,endpointslice";
    }
}
