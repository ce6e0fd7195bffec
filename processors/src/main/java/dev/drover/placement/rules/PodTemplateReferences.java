package dev.drover.placement.rules;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.ApiResource;
import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds an object's dependencies: the ConfigMaps, Secrets and other objects that its pod templates name. */
public final class PodTemplateReferences {

    private static final Kind ACCOUNT = new Kind("", "ServiceAccount");
    private static final Kind DEVICE_CLAIM = new Kind("resource.k8s.io", "ResourceClaim");
    private static final Kind DEVICE_TEMPLATE = new Kind("resource.k8s.io", "ResourceClaimTemplate");

    /** Each place in a pod's spec that names an object, by the last two keys that lead to the name. */
    private static final Map<String, Kind> PLACES = Map.ofEntries(
            Map.entry("/serviceAccountName", ACCOUNT),
            Map.entry("/serviceAccount", ACCOUNT),
            Map.entry("imagePullSecrets/name", Kind.SECRET),
            Map.entry("configMapKeyRef/name", Kind.CONFIG_MAP),
            Map.entry("configMapRef/name", Kind.CONFIG_MAP),
            Map.entry("configMap/name", Kind.CONFIG_MAP),
            Map.entry("secretKeyRef/name", Kind.SECRET),
            Map.entry("secretRef/name", Kind.SECRET),
            Map.entry("secret/name", Kind.SECRET),
            Map.entry("secret/secretName", Kind.SECRET),
            Map.entry("azureFile/secretName", Kind.SECRET),
            Map.entry("nodePublishSecretRef/name", Kind.SECRET),
            Map.entry("persistentVolumeClaim/claimName", Kind.PVC),
            Map.entry("dataSource/name", Kind.PVC),
            Map.entry("dataSourceRef/name", Kind.PVC),
            Map.entry("resourceClaims/resourceClaimName", DEVICE_CLAIM),
            Map.entry("resourceClaims/resourceClaimTemplateName", DEVICE_TEMPLATE));

    private static final Set<Kind> NAMED = Set.copyOf(PLACES.values());
    private static final Set<String> WORKLOADS = Set.of(
            "Pod",
            "PodTemplate",
            "ReplicationController",
            "Deployment.apps",
            "ReplicaSet.apps",
            "StatefulSet.apps",
            "DaemonSet.apps",
            "Job.batch",
            "CronJob.batch");

    private PodTemplateReferences() {}

    /** Whether an object of this kind can be another's dependency. */
    public static boolean canBeDependency(Kind kind) {
        return NAMED.contains(kind) || kind.equals(Kind.CRD);
    }

    public static boolean isWorkload(Kind kind) {
        return WORKLOADS.contains(kind.toString());
    }

    /** Whether a kind's objects could depend on this object. Any third-party kind may hold a pod template. */
    public static boolean canDependOn(ApiResource resource, ObjectKey needed) {
        if (needed.is(Kind.CRD)) {
            return resource.crdKey().equals(needed);
        }
        String group = resource.kind().group();
        return NAMED.contains(needed.kind())
                && resource.isNamespaced()
                && (isWorkload(resource.kind()) || (group.contains(".") && !group.endsWith(".k8s.io")));
    }

    /** A pod's spec is any map with a list of {@code containers}, so those in custom objects count too. */
    public static Set<ObjectKey> of(HubObject object) {
        if (!object.key().isNamespaced() || !object.content().text().contains("\"containers\":[")) {
            return Set.of();
        }
        Set<ObjectKey> named = new HashSet<>();
        for (JsonNode spec : object.content().tree().findParents("containers")) {
            if (spec.path("containers").isArray()) {
                collect("", spec, object.key().namespace(), named);
            }
        }
        return Set.copyOf(named);
    }

    /** The ConfigMaps and Secrets that one pod's spec names. */
    public static List<ObjectKey> settingsOf(JsonNode podSpec, String namespace) {
        Set<ObjectKey> named = new HashSet<>();
        collect("", podSpec, namespace, named);
        return named.stream().filter(PodTemplateReferences::isSetting).sorted().toList();
    }

    public static boolean isSetting(ObjectKey object) {
        return isSettingKind(object.kind());
    }

    /** Whether a kind is ConfigMap or Secret. Drover calls such an object a setting of the pods that name it. */
    public static boolean isSettingKind(Kind kind) {
        return kind.equals(Kind.CONFIG_MAP) || kind.equals(Kind.SECRET);
    }

    private static void collect(String key, JsonNode value, String namespace, Set<ObjectKey> named) {
        if (value.isArray()) {
            value.forEach(item -> collect(key, item, namespace, named));
        }
        value.forEachEntry((name, field) -> {
            Kind kind = PLACES.get(key + "/" + name);
            if (kind != null && field.isTextual() && isLocal(value, kind, namespace)) {
                named.add(new ObjectKey(kind, namespace, field.asText()));
            } else {
                collect(name, field, namespace, named);
            }
        });
    }

    /** A volume's data source may be of another kind, or in another namespace. */
    private static boolean isLocal(JsonNode reference, Kind kind, String namespace) {
        return reference.path("kind").asText(kind.name()).equals(kind.name())
                && reference.path("namespace").asText(namespace).equals(namespace);
    }
}
