package dev.drover.itest.support;

import dev.drover.core.Ownership;

/** Names the ConfigMaps in which Drover keeps its ledgers. */
public final class LedgerRefs {
    private LedgerRefs() {}

    /** Names this hub's ledger, which has the same name on every edge. */
    public static ObjectRef ofEdge(TestCluster hub) {
        return new ObjectRef(
                "v1",
                "ConfigMap",
                Ownership.SYSTEM_NAMESPACE,
                "ledger-" + hub.uid(ObjectRef.ofNamespace("kube-system")));
    }
}
