package dev.drover.benchmark.simulator;

import dev.drover.benchmark.workload.ObjectPaths;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A resource that the simulated edges serve. */
record SimulatedResource(String apiVersion, String kind, String plural, boolean isNamespaced, boolean hasStatus) {
    /** A line for each group. A kind is marked ! if it is cluster-scoped, and + if it has a status subresource. */
    private static final String TABLE = """
            v1 ConfigMap Event LimitRange Namespace!+ Node!+ PersistentVolume!+ PersistentVolumeClaim+ Pod+
            v1 PodTemplate ReplicationController+ ResourceQuota+ Secret Service+ ServiceAccount
            admissionregistration.k8s.io/v1 MutatingWebhookConfiguration! ValidatingWebhookConfiguration!
            admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy!+ ValidatingAdmissionPolicyBinding!
            apiextensions.k8s.io/v1 CustomResourceDefinition!+
            apiregistration.k8s.io/v1 APIService!+
            apps/v1 ControllerRevision DaemonSet+ Deployment+ ReplicaSet+ StatefulSet+
            authentication.k8s.io/v1 SelfSubjectReview! TokenReview!
            authorization.k8s.io/v1 LocalSubjectAccessReview SelfSubjectAccessReview! SelfSubjectRulesReview!
            authorization.k8s.io/v1 SubjectAccessReview!
            autoscaling/v2 HorizontalPodAutoscaler+
            batch/v1 CronJob+ Job+
            certificates.k8s.io/v1 CertificateSigningRequest!+
            coordination.k8s.io/v1 Lease
            discovery.k8s.io/v1 EndpointSlice
            events.k8s.io/v1 Event
            flowcontrol.apiserver.k8s.io/v1 FlowSchema!+ PriorityLevelConfiguration!+
            networking.k8s.io/v1 IPAddress! Ingress+ IngressClass! NetworkPolicy ServiceCIDR!+
            node.k8s.io/v1 RuntimeClass!
            policy/v1 PodDisruptionBudget+
            rbac.authorization.k8s.io/v1 ClusterRole! ClusterRoleBinding! Role RoleBinding
            resource.k8s.io/v1 DeviceClass! ResourceClaim+ ResourceClaimTemplate ResourceSlice!
            scheduling.k8s.io/v1 PriorityClass!
            storage.k8s.io/v1 CSIDriver! CSINode! CSIStorageCapacity StorageClass! VolumeAttachment!+
            storage.k8s.io/v1 VolumeAttributesClass!
            """;

    static final List<SimulatedResource> ALL = TABLE.lines()
            .map(line -> line.split(" "))
            .flatMap(words -> Stream.of(words).skip(1).map(kind -> read(words[0], kind)))
            .toList();

    private static final Map<String, SimulatedResource> BY_NAME =
            ALL.stream().collect(Collectors.toMap(type -> type.apiVersion + "/" + type.plural, type -> type));

    static final SimulatedResource NAMESPACE = BY_NAME.get("v1/namespaces");
    static final SimulatedResource CONFIG_MAP = BY_NAME.get("v1/configmaps");
    static final SimulatedResource DEPLOYMENT = BY_NAME.get("apps/v1/deployments");

    private static SimulatedResource read(String apiVersion, String word) {
        String kind = word.replaceAll("[!+]", "");
        return new SimulatedResource(
                apiVersion, kind, ObjectPaths.plural(kind), !word.contains("!"), word.contains("+"));
    }

    static Optional<SimulatedResource> find(String apiVersion, String plural) {
        return Optional.ofNullable(BY_NAME.get(apiVersion + "/" + plural));
    }

    String group() {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    String version() {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }
}
