package dev.drover.placement.rules;

import dev.drover.core.HubObject;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import dev.drover.core.team.Teams;
import dev.drover.spi.Policy;
import java.util.Optional;
import java.util.Set;

/** The hub objects that no policy selects, as they belong to one cluster and would be wrong or harmful on another. */
public final class BuiltInExclusions {
    /** A bootstrap object, which only a policy that sends whole Namespaces may select. */
    static final ObjectKey DEFAULT_NAMESPACE = ObjectKey.ofNamespace("default");

    /** Why a rule that matches an object in a guarded namespace may still not select it. */
    public static final String GUARD =
            "in a kube-* namespace, only a rule that names the namespace or a Helm release counts";

    /** Why an admin's rule that matches an object in a team's namespace may still not select it. */
    public static final String TEAM_GUARD =
            "in a namespace that an EdgeGrant covers, only a rule that names the namespace counts";

    private static final Set<String> KINDS = Set.of(
            "Event",
            "Event.events.k8s.io",
            "Lease.coordination.k8s.io",
            "LeaseCandidate.coordination.k8s.io",
            "Node",
            "Endpoints",
            "EndpointSlice.discovery.k8s.io",
            Kind.MANIFEST_WORK.toString(),
            Kind.MAILBOX_INDEX.toString());

    private static final Set<String> BOOTSTRAP_OBJECTS = Set.of(
            DEFAULT_NAMESPACE.id(),
            "Service/default/kubernetes",
            "ServiceCIDR.networking.k8s.io//kubernetes",
            "PriorityClass.scheduling.k8s.io//system-cluster-critical",
            "PriorityClass.scheduling.k8s.io//system-node-critical",
            "ConfigMap/kube-system/extension-apiserver-authentication",
            "ConfigMap/kube-system/kube-apiserver-legacy-service-account-token-tracking");

    private static final Set<String> BOOTSTRAP_LABELS = Set.of(
            "kubernetes.io/bootstrapping",
            "kube-aggregator.kubernetes.io/automanaged",
            "ipaddress.kubernetes.io/managed-by");

    private static final Set<String> SECRET_TYPES = Set.of("kubernetes.io/service-account-token", "helm.sh/release.v1");

    private BuiltInExclusions() {}

    /** Whether every object of a kind is excluded. Such a kind is not even watched. */
    public static boolean excludes(Kind kind) {
        return KINDS.contains(kind.toString());
    }

    public static boolean excludes(HubObject object) {
        return reason(object).isPresent();
    }

    /** Why an object is excluded for one policy, if it is. */
    public static Optional<String> reason(HubObject object, Policy policy) {
        return object.key().equals(DEFAULT_NAMESPACE) && policy.sendsNamespaces() ? Optional.empty() : reason(object);
    }

    /** Why an object is excluded, if it is. */
    public static Optional<String> reason(HubObject object) {
        ObjectKey key = object.key();
        if (object.isDeleting()) {
            return Optional.of("it is being deleted");
        }
        if (excludes(key.kind())) {
            return Optional.of("objects of its kind belong to one cluster");
        }
        if (isDroverNamespace(key.namespace())) {
            return Optional.of("it is in a namespace of Drover's");
        }
        if (BOOTSTRAP_OBJECTS.contains(key.id()) || BOOTSTRAP_LABELS.stream().anyMatch(object.labels()::containsKey)) {
            return Optional.of("each API server makes its own");
        }
        return isGenerated(object) || object.labels().containsKey(Ownership.INSTALLED)
                ? Optional.of("Kubernetes, Helm or Drover makes it for one cluster")
                : Optional.empty();
    }

    /** Whether only a rule that names a namespace explicitly may select the objects in it. */
    public static boolean isGuarded(String namespace) {
        return namespace.startsWith("kube-");
    }

    private static boolean isDroverNamespace(String namespace) {
        return namespace.equals(Ownership.SYSTEM_NAMESPACE)
                || namespace.startsWith(Ownership.MAILBOX_PREFIX)
                || namespace.startsWith(Ownership.MIRROR_PREFIX);
    }

    private static boolean isGenerated(HubObject object) {
        String name = object.key().name();
        return switch (object.key().kind().toString()) {
            case "Namespace" -> isDroverNamespace(name) || isGuarded(name);
            case "ConfigMap" -> name.equals("kube-root-ca.crt");
            case "ServiceAccount" -> name.equals("default");
            case "RoleBinding.rbac.authorization.k8s.io" -> Teams.isBinding(object.key());
            case "Secret" -> SECRET_TYPES.contains(object.at("/type").asText());
            case "Pod", "ReplicaSet.apps", "ControllerRevision.apps", "Job.batch" ->
                object.at("/metadata/ownerReferences")
                        .valueStream()
                        .anyMatch(owner -> owner.path("controller").asBoolean());
            case "FlowSchema.flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io" ->
                !object.annotation("apf.kubernetes.io/autoupdate-spec").isEmpty();
            default -> false;
        };
    }
}
