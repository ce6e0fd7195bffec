package dev.drover.sandbox;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Holds the Kubernetes versions that are chosen for a sandbox's clusters. Any other cluster runs the default. */
public final class ClusterVersions {
    private static final String EVERY_CLUSTER = "";

    private final Map<String, KubernetesVersion> byCluster;

    private ClusterVersions(Map<String, KubernetesVersion> byCluster) {
        this.byCluster = byCluster;
    }

    /** Reads choices such as {@code edge-1=1.29.4}. A bare version is for the clusters that no other choice names. */
    public static ClusterVersions of(String... choices) {
        Map<String, KubernetesVersion> byCluster = new TreeMap<>();
        for (String choice : choices) {
            int separator = choice.indexOf('=');
            String cluster = separator < 0 ? EVERY_CLUSTER : choice.substring(0, separator);
            KubernetesVersion version = KubernetesVersion.parse(choice.substring(separator + 1));
            KubernetesVersion earlier = byCluster.put(cluster, version);
            if (earlier != null && !earlier.equals(version)) {
                throw new SandboxException("both Kubernetes " + earlier + " and " + version + " are chosen for "
                        + (cluster.isEmpty() ? "every cluster" : cluster) + "; choose one");
            }
        }
        return new ClusterVersions(byCluster);
    }

    /** The version of one cluster, such as {@code 1.29.4}, if one is chosen. */
    public Optional<String> chosenFor(String cluster) {
        return find(cluster).map(KubernetesVersion::toString);
    }

    /** The choices, in the form that {@link #of} reads. */
    public List<String> choices() {
        return byCluster.entrySet().stream()
                .map(choice -> (choice.getKey().isEmpty() ? "" : choice.getKey() + "=") + choice.getValue())
                .toList();
    }

    /** Fails if a choice names a cluster that a sandbox with so many edges does not have. */
    public void requireClusters(int edges) {
        List<String> clusters = Sandbox.clusterNames(edges);
        for (String cluster : byCluster.keySet()) {
            if (!cluster.equals(EVERY_CLUSTER) && !clusters.contains(cluster)) {
                throw new SandboxException("a Kubernetes version is chosen for '" + cluster
                        + "', but the sandbox's clusters are " + String.join(", ", clusters));
            }
        }
    }

    Optional<KubernetesVersion> find(String cluster) {
        return Optional.ofNullable(byCluster.getOrDefault(cluster, byCluster.get(EVERY_CLUSTER)));
    }
}
