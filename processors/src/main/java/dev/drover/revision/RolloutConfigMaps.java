package dev.drover.revision;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.core.HubObject;
import dev.drover.core.Json;
import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.core.Ownership;
import java.util.UUID;

/** The names, the label and the annotation of the ConfigMaps in which the hub stores a rollout. None may change. */
public final class RolloutConfigMaps {
    /** Label: the UID of the policy. A policy that is made again under the same name starts without revisions. */
    public static final String POLICY_UID = "drover.dev/policy-uid";

    /** Annotation: the id of the policy, by which the ConfigMaps of a deleted policy are found. */
    static final String POLICY = "drover.dev/policy";

    private RolloutConfigMaps() {}

    /** The ConfigMap with the policy's rollout record. */
    static ObjectKey record(String policyUid) {
        return key("rollout-" + policyUid);
    }

    /** A new ConfigMap for blobs of the policy's revisions. */
    static ObjectKey newPack(String policyUid) {
        return key("revisions-" + policyUid + "-" + UUID.randomUUID().toString().substring(0, 8));
    }

    private static ObjectKey key(String name) {
        return new ObjectKey(Kind.CONFIG_MAP, Ownership.SYSTEM_NAMESPACE, name);
    }

    static ObjectNode build(ObjectKey key, HubObject policy, ObjectNode binaryData) {
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        ObjectNode metadata = configMap
                .putObject("metadata")
                .put("namespace", key.namespace())
                .put("name", key.name());
        metadata.putObject("labels").put(POLICY_UID, policy.uid());
        metadata.putObject("annotations").put(POLICY, policy.key().id());
        return configMap.set("binaryData", binaryData);
    }
}
