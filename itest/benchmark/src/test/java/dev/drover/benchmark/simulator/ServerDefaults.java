package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;

/** Adds the default values that a real API server adds to a Namespace or a Deployment. */
final class ServerDefaults {
    private static final ObjectNode DEPLOYMENT = JsonBytes.parse("""
            {"status": {}, "spec": {
              "replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600,
              "strategy": {"type": "RollingUpdate", "rollingUpdate": {"maxUnavailable": "25%", "maxSurge": "25%"}},
              "template": {"spec": {
                "restartPolicy": "Always", "terminationGracePeriodSeconds": 30, "dnsPolicy": "ClusterFirst",
                "securityContext": {}, "schedulerName": "default-scheduler"}}}}
            """);
    private static final ObjectNode CONTAINER = JsonBytes.parse("""
            {"resources": {}, "imagePullPolicy": "IfNotPresent",
             "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File"}
            """);
    private static final ObjectNode PORT = JsonBytes.object().put("protocol", "TCP");
    private static final ObjectNode NAMESPACE = JsonBytes.parse("""
            {"spec": {"finalizers": ["kubernetes"]}, "status": {"phase": "Active"}}
            """);

    private ServerDefaults() {}

    static void add(RequestPath address, ObjectNode object) {
        if (address.type().equals(SimulatedResource.NAMESPACE)) {
            fill(object, NAMESPACE);
            object.withObject("/metadata/labels").put("kubernetes.io/metadata.name", address.name());
        } else if (address.type().equals(SimulatedResource.DEPLOYMENT)) {
            fill(object, DEPLOYMENT);
            for (JsonNode container : object.at("/spec/template/spec/containers")) {
                fill(container, CONTAINER);
                container.path("ports").forEach(port -> fill(port, PORT));
            }
        }
    }

    private static void fill(JsonNode target, JsonNode defaults) {
        if (target instanceof ObjectNode map) {
            defaults.forEachEntry((name, value) -> {
                if (map.has(name)) {
                    fill(map.get(name), value);
                } else {
                    map.set(name, value.deepCopy());
                }
            });
        }
    }
}
