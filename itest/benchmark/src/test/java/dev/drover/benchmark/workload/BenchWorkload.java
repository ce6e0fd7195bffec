package dev.drover.benchmark.workload;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Builds the benchmark's objects in one namespace: a tenth are Deployments, and the rest are ConfigMaps of 1 KiB. */
public record BenchWorkload(String namespace, int size) {
    /** The annotation that an edit changes. */
    public static final String REV = "rev";

    private static final String DEPLOYMENT = """
            {"replicas": 1, "selector": {"matchLabels": {"app": "%1$s"}},
             "template": {"metadata": {"labels": {"app": "%1$s"}}, "spec": {"containers": [{
               "name": "web", "image": "web:1", "ports": [{"containerPort": 8080}],
               "env": [{"name": "MODE", "value": "bench"}], "resources": {"requests": {"cpu": "10m"}}}]}}}
            """;

    public List<ObjectNode> objects() {
        return IntStream.range(0, size).mapToObj(index -> object(index, 0)).toList();
    }

    public ObjectNode object(int index, int rev) {
        boolean isDeployment = index % 10 == 9;
        String name = (isDeployment ? "d" : "c") + index;
        ObjectNode object = isDeployment
                ? named("apps/v1", "Deployment", namespace, name)
                        .set("spec", JsonBytes.parse(DEPLOYMENT.formatted(name)))
                : configMap(namespace, name, 1024);
        object.withObject("/metadata/labels").put("bench", "yes");
        object.withObject("/metadata/annotations").put(REV, Integer.toString(rev));
        return object;
    }

    /** Builds an edit of the first Deployment that replaces its pods. The workload must have at least ten objects. */
    public ObjectNode withNewImage(int rev) {
        ObjectNode deployment = object(9, rev);
        deployment.withObject("/spec/template/spec/containers/0").put("image", "web:" + rev);
        return deployment;
    }

    public static ObjectNode configMap(String namespace, String name, int bytes) {
        ObjectNode configMap = named("v1", "ConfigMap", namespace, name);
        configMap.putObject("data").put("text", "x".repeat(bytes));
        return configMap;
    }

    public static ObjectNode namespace(String name) {
        return named("v1", "Namespace", "", name);
    }

    /** Builds a Propagation that sends a namespace to the edges with these labels, and is named after the namespace. */
    public static ObjectNode policy(String namespace, Map<String, String> edgeLabels) {
        ObjectNode policy = named("drover.dev/v1alpha1", "Propagation", "", namespace);
        edgeLabels.forEach(policy.withObject("/spec/clusters/selector/matchLabels")::put);
        policy.withArray("/spec/objects").addObject().putArray("namespaces").add(namespace);
        return policy;
    }

    /** Builds an EdgeGrant that gives a namespace every edge, and is named after the namespace. */
    public static ObjectNode grant(String namespace) {
        ObjectNode grant = named("drover.dev/v1alpha1", "EdgeGrant", "", namespace);
        grant.withArray("/spec/namespaces").add(namespace);
        grant.withObject("/spec/clusters");
        return grant;
    }

    /** Builds a TeamPropagation that sends all of its namespace to every edge that it may. */
    public static ObjectNode teamPolicy(String namespace) {
        ObjectNode policy = named("drover.dev/v1alpha1", "TeamPropagation", namespace, "app");
        policy.putObject("spec");
        return policy;
    }

    public static ObjectNode named(String apiVersion, String kind, String namespace, String name) {
        ObjectNode object = JsonBytes.object().put("apiVersion", apiVersion).put("kind", kind);
        ObjectNode metadata = object.putObject("metadata").put("name", name);
        if (!namespace.isEmpty()) {
            metadata.put("namespace", namespace);
        }
        return object;
    }
}
