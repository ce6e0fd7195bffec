package dev.drover.benchmark.simulator;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.benchmark.workload.JsonBytes;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.Map;

/** Simulates an edge's Deployment controller, which reports a new spec as in progress and a second later as ready. */
public final class SimulatedDeploymentController {
    static final String REVISION = "deployment.kubernetes.io/revision";
    private static final int NOTICE_MILLIS = 10;
    private static final int START_MILLIS = 1000;

    private final Vertx vertx;
    private final EdgeStorage storage;
    /** The generation of each Deployment's latest spec, while its pods are starting. */
    private final Map<RequestPath, Integer> starting = new HashMap<>();

    SimulatedDeploymentController(Vertx vertx, EdgeStorage storage) {
        this.vertx = vertx;
        this.storage = storage;
    }

    /** Without a new spec no pod restarts, and only the observed generation moves. */
    void reconcile(RequestPath deployment, int generation, boolean hasNewSpec) {
        vertx.setTimer(NOTICE_MILLIS, timer -> report(deployment));
        if (hasNewSpec) {
            starting.put(deployment, generation);
            vertx.setTimer(START_MILLIS, timer -> {
                if (starting.remove(deployment, generation)) {
                    report(deployment);
                }
            });
        }
    }

    private void report(RequestPath address) {
        StoredObject current = storage.find(address);
        if (current == null) {
            return;
        }
        ObjectNode deployment = current.tree();
        ObjectNode written = JsonBytes.object();
        written.withObject("/metadata/annotations").put(REVISION, "1");
        written.set("status", status(deployment, !starting.containsKey(address)));
        deployment.withObject("/metadata/annotations").put(REVISION, "1");
        deployment.set("status", written.get("status"));
        ManagedFieldsWriter.setEntry(deployment, "kube-controller-manager", "Update", ManagedFieldsWriter.of(written))
                .put("time", ManagedFieldsWriter.now())
                .put("subresource", "status");
        storage.put(address, deployment);
    }

    public static ObjectNode status(ObjectNode deployment, boolean isReady) {
        int replicas = deployment.at("/spec/replicas").asInt();
        ObjectNode status = JsonBytes.object()
                .put("observedGeneration", deployment.at("/metadata/generation").asInt())
                .put("replicas", replicas)
                .put("updatedReplicas", replicas);
        String replicaSet = "ReplicaSet \"" + deployment.at("/metadata/name").asText() + "-5d8f7c6b94\"";
        ArrayNode conditions = status.putArray("conditions");
        if (isReady) {
            status.put("readyReplicas", replicas).put("availableReplicas", replicas);
            add(conditions, "Available", "True", "MinimumReplicasAvailable", "Deployment has minimum availability.");
            add(conditions, "Progressing", "True", "NewReplicaSetAvailable", replicaSet + " has progressed.");
        } else {
            status.put("unavailableReplicas", replicas);
            add(conditions, "Available", "False", "MinimumReplicasUnavailable", "Deployment lacks availability.");
            add(conditions, "Progressing", "True", "ReplicaSetUpdated", replicaSet + " is progressing.");
        }
        // Conditions keep their times until they change.
        JsonNode before = deployment.at("/status/conditions");
        return before.findValues("reason").equals(conditions.findValues("reason"))
                ? status.set("conditions", before)
                : status;
    }

    private static void add(ArrayNode conditions, String type, String status, String reason, String message) {
        String now = ManagedFieldsWriter.now();
        conditions
                .addObject()
                .put("type", type)
                .put("status", status)
                .put("lastUpdateTime", now)
                .put("lastTransitionTime", now)
                .put("reason", reason)
                .put("message", message);
    }
}
