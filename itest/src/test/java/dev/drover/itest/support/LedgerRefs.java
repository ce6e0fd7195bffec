package dev.drover.itest.support;

import dev.drover.core.Ownership;

/** Where Drover keeps its records. */
public final class LedgerRefs {
    private LedgerRefs() {}

    /** This hub's ledger on any edge. */
    public static ObjectRef ofEdge(TestCluster hub) {
        return new ObjectRef(
                "v1",
                "ConfigMap",
                Ownership.SYSTEM_NAMESPACE,
                "ledger-" + hub.uid(ObjectRef.ofNamespace("kube-system")));
    }
}
