package dev.drover.dialect.kcp;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.core.Ownership;
import dev.drover.spi.HubView;
import java.util.List;

/** kcp's labels, annotations and finalizers. A SyncTarget's key follows one that ends in a slash or dash. */
final class KcpLabels {
    /** Label, on a hub object: {@link #SYNC} for each of its targets, or {@link #UPSYNC} on a mirror. */
    static final String STATE = "state.workload.kcp.io/";

    static final String SYNC = "Sync";
    static final String UPSYNC = "Upsync";

    /** Label, on a SyncTarget: the SyncTarget's key. */
    static final String TARGET_KEY = "internal.workload.kcp.io/key";

    /** Label, on an edge's object: the key of its SyncTarget. */
    static final String ON_TARGET = "internal.workload.kcp.io/cluster";

    /** Annotation, on a Placement: the key of the chosen SyncTarget. */
    static final String CHOSEN_TARGET = "internal.workload.kcp.io/synctarget";

    /** Annotation, on a hub Namespace: present while a Placement that has a Location selects the Namespace. */
    static final String PLACED = "scheduling.kcp.io/placement";

    /** Annotation, on a Location: its labels as one text, for a column of {@code kubectl get}. */
    static final String LOCATION_LABELS = "scheduling.kcp.io/labels";

    /** Annotation: the workspace that an object was exported from. */
    static final String CLUSTER = "kcp.io/cluster";

    /** Annotation, on an isolated Namespace: the SyncTarget and the hub Namespace that it stands for. */
    static final String LOCATOR = "kcp.io/namespace-locator";

    static final String SPEC_DIFF = "experimental.spec-diff.workload.kcp.io/";
    static final String SYNCER_FINALIZER = "workload.kcp.io/syncer-";
    static final String BINDING_FINALIZER = "apis.kcp.io/apibinding-finalizer";

    /** Annotation, on a SyncTarget: {@code isolated} renames its Namespaces. */
    static final String NAMESPACE_MODE = "drover.dev/namespaces";

    /** Annotation, on a SyncTarget: {@code persistentvolumes} lets its edge's volumes be mirrored. */
    static final String UPSYNC_REQUEST = "drover.dev/upsync";

    /** Annotation, on a mirror: the SyncTarget's name, a slash, and the edge volume's UID. This format is stored. */
    static final String MIRROR_OF = "drover.dev/mirror-of";

    private static final List<String> HUB_ONLY_PREFIXES = List.of(
            SPEC_DIFF,
            "deletion.internal.workload.kcp.io/",
            "finalizers.workload.kcp.io/",
            "diff.syncer.internal.kcp.io/",
            "experimental.summarizing.workload.kcp.io");

    private KcpLabels() {}

    static boolean isHubOnly(String annotation) {
        return annotation.equals(PLACED)
                || annotation.equals(CLUSTER)
                || HUB_ONLY_PREFIXES.stream().anyMatch(annotation::startsWith);
    }

    /** The name of the kcp workspace that an object was exported from, or else the hub's id. */
    static String workspaceOf(JsonNode object, HubView hub) {
        String cluster = Ownership.annotation(object, CLUSTER);
        return cluster.isEmpty() ? hub.id() : cluster;
    }
}
