package dev.drover.spi;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;

/** A custom resource kind that a dialect installs on the hub, with the role that the kind has in placement. */
public record DialectKind(Kind kind, String plural, Role role) {
    public enum Role {
        /** Each object is a policy. */
        POLICY,
        /** Policies read the kind to choose edges or render copies, so no decision is made before it has synced. */
        CONTROL,
        /** Like {@link #CONTROL}, but {@code install} leaves the CRD unchanged if another project has installed it. */
        THIRD_PARTY,
        /** The kind affects no copy, so nothing waits for it to sync. */
        INFORMATIONAL
    }

    /** The key of the kind's CRD. */
    public ObjectKey crdKey() {
        return new ObjectKey(Kind.CRD, "", plural + "." + kind.group());
    }
}
