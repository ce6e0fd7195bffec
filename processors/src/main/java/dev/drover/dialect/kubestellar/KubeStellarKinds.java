package dev.drover.dialect.kubestellar;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;
import dev.drover.spi.DialectKind;
import java.util.List;

/** The custom resource kinds of the KubeStellar dialect, and the two hub namespaces that it reserves. */
final class KubeStellarKinds {
    private static final String CONTROL = "control.kubestellar.io";

    static final Kind POLICY = new Kind(CONTROL, "BindingPolicy");
    static final Kind BINDING = new Kind(CONTROL, "Binding");
    static final Kind TRANSFORM = new Kind(CONTROL, "CustomTransform");
    static final Kind COLLECTOR = new Kind(CONTROL, "StatusCollector");
    static final Kind COMBINED = new Kind(CONTROL, "CombinedStatus");
    static final Kind PLACEMENT = new Kind("edge.kubestellar.io", "Placement");
    static final Kind CLUSTER = new Kind("cluster.open-cluster-management.io", "ManagedCluster");

    /** Holds a ConfigMap of properties for each edge. */
    static final String PROPERTIES = "customization-properties";

    /** Holds the CombinedStatuses of cluster-scoped objects. */
    static final String REPORTS = "kubestellar-report";

    static final List<DialectKind> ALL = List.of(
            new DialectKind(CLUSTER, "managedclusters", DialectKind.Role.THIRD_PARTY),
            new DialectKind(TRANSFORM, "customtransforms", DialectKind.Role.CONTROL),
            new DialectKind(COLLECTOR, "statuscollectors", DialectKind.Role.INFORMATIONAL),
            new DialectKind(COMBINED, "combinedstatuses", DialectKind.Role.INFORMATIONAL),
            new DialectKind(BINDING, "bindings", DialectKind.Role.INFORMATIONAL),
            new DialectKind(POLICY, "bindingpolicies", DialectKind.Role.POLICY),
            new DialectKind(PLACEMENT, "placements", DialectKind.Role.POLICY));

    private KubeStellarKinds() {}

    static boolean isPolicy(ObjectKey key) {
        return key.is(POLICY) || key.is(PLACEMENT);
    }
}
