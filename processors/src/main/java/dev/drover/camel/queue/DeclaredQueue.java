package dev.drover.camel.queue;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Every {@code work:} queue, with the key that it holds. A route that names any other queue fails to start. The names
 * are label values of the metric {@code drover_queue_depth}, so they cannot change.
 */
public enum DeclaredQueue {
    COPIES, // A copy to reconcile.
    TRANSFORMS, // A copy that waits for the user's transform.
    UNWANTED, // A copy that waits for its deletion to be confirmed.
    POLICIES, // A policy whose edges are to be chosen.
    ROLLOUTS, // A policy whose rollout is to be evaluated.
    RESTART_KEY, // One key: the key of restartOnChange is to be stored.
    FLEET, // One key: the edges have changed, so every policy chooses again.
    GRANTS, // One key: the EdgeGrants that cover some namespace may have changed.
    STATUS, // A hub object whose status is to be computed.
    PODS, // A copy that is not ready, and whose pods are to be read.
    EVENTS, // A Kubernetes Event to create on a policy or an EdgeCluster.
    OBJECT_PROBLEMS, // A hub object whose first problem may have changed.
    OBJECT_EVENTS, // A hub object that is due an Event.
    STORED_EVENTS, // One key: the Events of earlier terms are to be read.
    CENSUS, // One key: the gauges are to be refreshed.
    SAFEGUARDS, // One key: the brake and the hub's counter are to be reconciled.
    DISCOVERY, // One key: the hub is to be probed.
    CONTENTS, // A kind of which some hub objects' content is to be read.
    CONTENT_SWEEP, // One key: the content that the cache holds is to be checked against what is needed.
    HUB_NAMESPACES, // A hub Namespace whose deletion may be stuck.
    EDGES, // An edge to probe.
    EDGE_NAMESPACES, // A copy of a Namespace whose deletion may be stuck.
    MAILROOM, // One key: the hub's watches of the mailboxes are to be checked.
    MAILBOXES, // A pull edge whose mailbox the hub is to write.
    GATEWAY, // A gateway edge that has sent messages, or has copies to reconcile or orders to get.
    GATEWAY_STATUS, // One key: hub objects have copies on gateway edges that have changed.
    GATEWAY_UNWANTED, // One key: copies on gateway edges wait for their deletion to be confirmed.
    GATEWAY_HEALTH, // One key: the gateway's connections are to be checked for silence.
    COLLECTORS, // One key: the policies that collect, or their edges, may have changed.
    COLLECTIONS, // An edge whose originals are to be watched, and compared with their mirrors.
    MIRRORS, // An original whose mirror is to be reconciled.
    MIRROR_NAMESPACES, // An edge whose Namespace of mirrors may no longer be needed.
    MAILBOX, // One key, in an agent: its mailbox is to be read.
    REPORTS, // One key, in an agent: the status of its ManifestWorks is to be written.
    LEASE, // One key, in an agent: its Lease is to be renewed.
    // The dialects' route files describe these.
    KCP_LOCATIONS,
    KCP_MARKS,
    KCP_RECORDS,
    KCP_VOLUMES,
    KUBESTELLAR_COSTLY_QUERIES,
    KUBESTELLAR_QUERIES,
    KUBESTELLAR_RECORDS,
    KUBESTELLAR_TRANSFORMS;

    /** The name in a URI, as in {@code work:hub-namespaces}. */
    public String uriName() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Optional<DeclaredQueue> named(String uriName) {
        return Stream.of(values())
                .filter(each -> each.uriName().equals(uriName))
                .findFirst();
    }
}
