package dev.drover.itest;

import dev.drover.core.Ownership;

/** Where Drover keeps its records. */
final class Ledgers {
    private Ledgers() {}

    /** This hub's ledger on any edge. */
    static Ref ofEdge(Site hub) {
        return new Ref(
                "v1", "ConfigMap", Ownership.SYSTEM_NAMESPACE, "ledger-" + hub.uid(Ref.ofNamespace("kube-system")));
    }
}
