package dev.drover.placement.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.CanonicalJson;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.Optional;
import java.util.Set;

/** Finds the workload that a HorizontalPodAutoscaler or a KEDA ScaledObject scales, and its replicas field. */
public final class AutoscalerKinds {
    public static final Set<Kind> KINDS =
            Set.of(new Kind("autoscaling", "HorizontalPodAutoscaler"), new Kind("keda.sh", "ScaledObject"));

    /** Where Kubernetes' own workloads have their replicas. */
    public static final String REPLICAS = "/spec/replicas";

    private AutoscalerKinds() {}

    /** The workload in {@code spec.scaleTargetRef}, if the object is an autoscaler. The default is a Deployment. */
    public static Optional<ObjectKey> targetOf(ObjectKey key, CanonicalJson fields) {
        if (!KINDS.contains(key.kind())) {
            return Optional.empty();
        }
        JsonNode target = fields.tree().at("/spec/scaleTargetRef");
        Kind kind = Kind.of(
                target.path("apiVersion").asText("apps/v1"), target.path("kind").asText("Deployment"));
        String name = target.path("name").asText();
        return Optional.of(new ObjectKey(kind, key.namespace(), name));
    }

    /** The pointer to the replicas in a custom kind's objects. Empty if its CRD has no scale subresource. */
    public static Optional<String> replicasIn(HubObject definition) {
        return definition
                .at("/spec/versions")
                .valueStream()
                .map(each -> each.at("/subresources/scale/specReplicasPath").asText())
                .filter(path -> !path.isEmpty())
                .map(path -> path.replace('.', '/'))
                .findFirst();
    }
}
