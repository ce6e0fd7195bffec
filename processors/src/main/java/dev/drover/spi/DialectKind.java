package dev.drover.spi;

import dev.drover.core.Kind;
import dev.drover.core.ObjectKey;

/** One of the kinds that a dialect brings to the hub. */
public record DialectKind(Kind kind, String plural, Role role) {
    public enum Role {
        /** Each object is a policy. */
        POLICY,
        /** Policies read it to choose edges or to shape copies, so nothing is decided before it is fully listed. */
        STEERING,
        /** Like {@link #STEERING}, but another project may have installed its CRD, which then stays as it is. */
        BORROWED,
        /** It sends no copy anywhere, so nothing waits for its listing to succeed. */
        RECORD
    }

    /** The name of its CRD. */
    public ObjectKey definition() {
        return new ObjectKey(Kind.DEFINITION, "", plural + "." + kind.group());
    }
}
