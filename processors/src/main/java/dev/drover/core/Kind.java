package dev.drover.core;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A Kubernetes API group and kind, without a version. The core group is the empty string. */
public record Kind(String group, String name) {
    public static final Kind NAMESPACE = new Kind("", "Namespace");
    public static final Kind SECRET = new Kind("", "Secret");
    public static final Kind CONFIG_MAP = new Kind("", "ConfigMap");
    public static final Kind SERVICE = new Kind("", "Service");
    public static final Kind POD = new Kind("", "Pod");
    public static final Kind PVC = new Kind("", "PersistentVolumeClaim");
    public static final Kind VOLUME = new Kind("", "PersistentVolume");
    public static final Kind INGRESS = new Kind("networking.k8s.io", "Ingress");
    public static final Kind SIGNING_REQUEST = new Kind("certificates.k8s.io", "CertificateSigningRequest");
    public static final Kind JOB = new Kind("batch", "Job");
    public static final Kind CRD = new Kind("apiextensions.k8s.io", "CustomResourceDefinition");
    public static final Kind ROLE = new Kind("rbac.authorization.k8s.io", "Role");
    public static final Kind ROLE_BINDING = new Kind("rbac.authorization.k8s.io", "RoleBinding");
    public static final Kind EDGE = new Kind("drover.dev", "EdgeCluster");
    public static final Kind PROPAGATION = new Kind("drover.dev", "Propagation");
    public static final Kind TEAM_PROPAGATION = new Kind("drover.dev", "TeamPropagation");
    public static final Kind EDGE_GRANT = new Kind("drover.dev", "EdgeGrant");
    public static final Kind ROLLOUT_REQUEST = new Kind("drover.dev", "RolloutRequest");
    public static final Kind MAILBOX_INDEX = new Kind("drover.dev", "MailboxIndex");
    public static final Kind MANIFEST_WORK = new Kind("work.open-cluster-management.io", "ManifestWork");

    /** Reads what {@link #toString} writes. */
    public static Kind parse(String text) {
        int dot = text.indexOf('.');
        return dot < 0 ? new Kind("", text) : new Kind(text.substring(dot + 1), text.substring(0, dot));
    }

    public static Kind of(String apiVersion, String name) {
        return new Kind(apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/'))), name);
    }

    /** Reads the {@code apiVersion} and {@code kind} of an object or an owner reference. */
    public static Kind of(JsonNode object) {
        return of(object.path("apiVersion").asText(), object.path("kind").asText());
    }

    /** The part of an API version after its group. */
    public static String versionIn(String apiVersion) {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    public String apiVersion(String version) {
        return group.isEmpty() ? version : group + "/" + version;
    }

    // Written out here and in the key classes: these run dozens of times for each copy, and a record's generated
    // methods are slow until fully compiled.
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Kind kind && name.equals(kind.name) && group.equals(kind.group));
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    /** As kubectl spells it: {@code Deployment.apps}, {@code ConfigMap}. */
    @Override
    public String toString() {
        return group.isEmpty() ? name : name + "." + group;
    }
}
